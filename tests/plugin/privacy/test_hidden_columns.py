"""A score that stands only in a column which `columns` hides does not leave."""

import statistics

import numpy as np
import pytest

from roc_docs_plugin.api import Rules, Subject
from roc_docs_plugin.config.presentation import FigureKeys, Labels
from roc_docs_plugin.render.views.choices import with_columns
from roc_docs_plugin.render.views.citing import Cited, citations_in
from roc_docs_plugin.render.views.formatting import tabled
from roc_docs_plugin.render.views.parts import Table
from roc_engine.results.record import Record
from tests.plugin.methods.reading import table_rows
from tests.plugin.privacy.study import (
    IS_ILL,
    MARKER,
    MEASURED,
    OUTCOME,
    RISK,
    remove_data,
    stored_records,
    write_data,
)
from tests.plugin.privacy.test_curious_reader import all_that_leaves, on_scale, published
from tests.plugin.sites import block, words

TABLE = ["id: a", "method: describe", "columns: [marker]"]
BINS = ["id: a", "method: calibration", *RISK, "bins: 4"]
MEDIANS = {
    prefix: statistics.median(MEASURED["marker"][among])
    for prefix, among in {"": slice(None), "cases.": IS_ILL, "controls.": ~IS_ILL}.items()
}


@pytest.fixture
def site(site):
    return write_data(site)


def let_out(site):
    return on_scale(stored_records(site)["a"])


def builds_alike_without_the_data(site, page):
    remove_data(site)
    return str(site.built()) == str(page)


def test_only_the_medians_of_a_kept_column_leave(site):
    parent = block("id: p", *MARKER, "show: []", "labels: {cases: patients}")
    page = published(
        site, parent, block(*TABLE, "from: p", "tables: {medians: [marker], columns: [Patients]}")
    )
    assert table_rows(page)["Characteristic"] == ["Patients (n = 30)"]
    assert let_out(site).keys() == {f"cases.marker.{name}" for name in ("median", "q1", "q3")}
    text = all_that_leaves(site)
    assert [prefix for prefix, median in MEDIANS.items() if f"{median:.2f}" in text] == ["cases."]
    assert builds_alike_without_the_data(site, page)


def test_a_table_of_means_lets_no_median_out(site):
    published(site, block(*TABLE, *OUTCOME))
    assert {name.rpartition(".")[2] for name in let_out(site)} == {"mean", "sd"}


def test_a_group_is_kept_by_the_authors_label(site):
    keys = "group: site", "figure: {curves: {south: Leeds}}", "tables: {columns: [Leeds]}"
    published(site, block(*TABLE, *OUTCOME, *keys))
    assert let_out(site).keys() == {"south.marker.mean", "south.marker.sd"}


def test_a_hidden_median_leaves_to_the_digits_of_its_quote(site):
    keys = "outputs: {summary: {medians: [marker], columns: [All]}}"
    page = published(site, block(*TABLE, *OUTCOME, keys), "`roc:a.cases.marker.median:.0f`")
    assert let_out(site)["cases.marker.median"] == round(MEDIANS["cases."])
    assert builds_alike_without_the_data(site, page)


@pytest.mark.parametrize("show", ["bins", "bins, curve"])
def test_hidden_mean_risks_leave_only_if_they_are_drawn(site, show):
    page = published(site, block(*BINS, f"show: [{show}]", "tables: {columns: [Observed]}"))
    ends = np.cumsum([stored_records(site)["a"]["values"][f"bin.{at}.n"][0] for at in (1, 2, 3)])
    means = [each.mean().round(3) for each in np.split(np.sort(MEASURED["risk"]), ends)]
    assert list(let_out(site).values()) == (means if "curve" in show else [])
    assert "withheld" not in words(page) and builds_alike_without_the_data(site, page)


def test_the_limits_of_a_cutoff_can_be_hidden(site):
    keys = "optimism: true", "resamples: 50", "show: [optimism]", "tables: {columns: [Sensitivity]}"
    page = published(site, block("id: a", *MARKER, *keys))
    assert let_out(site).keys() == {"at.youden.threshold"}
    assert builds_alike_without_the_data(site, page)


def test_showing_a_hidden_column_needs_the_data(site):
    published(site, block(*BINS, "show: [bins]", "tables: {columns: [Observed]}"))
    remove_data(site)
    site.page(block(*BINS, "show: [bins]"))
    assert "now prints a score, or digits of one, that were not stored" in site.failure()


def test_a_hidden_score_that_a_note_prints_is_kept():
    noted, other = (tabled(Cited(n, "score", name=name)) for name, n in (("a", 1.5), ("b", 2.5)))
    table = Table("t", "", ["", "N", "A", "B"], [["row", "9", noted, other]], [f"A: {noted}"])
    assert citations_in(with_columns(table, ["N"])) == {"a": {".3f"}}


def test_a_score_that_a_view_only_looks_at_is_not_printed():
    record = Record(
        "m", {name: Cited(1.5, "score", name=name) for name in "ab"}, [], [], {}, {}, ""
    )
    subject = Subject(None, record, Labels(), FigureKeys())
    drawn = [subject.number("a")] if subject.number("b") > 1 else []
    assert citations_in(Rules(x=drawn)) == {"a": {".3f"}}


@pytest.mark.parametrize("annotate", ["true", "false"])
def test_the_cutoffs_of_four_curves_leave_only_if_they_are_marked(site, annotate):
    keys = "score: [marker, other, risk, years]", f"figure: {{annotate: {annotate}}}"
    page = published(site, block("id: a", *OUTCOME, *keys, "show: [curve]"))
    assert len(let_out(site)) == (4 if annotate == "true" else 0)
    assert "withheld" not in words(page) and builds_alike_without_the_data(site, page)
