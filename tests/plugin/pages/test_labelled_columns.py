"""Names under `labels.columns` and `labels.units`."""

import pytest

from tests.plugin.sites import RATINGS, STUDY, block, study_csv, words

TABLE = ["method: describe", "columns: [other]"]


@pytest.fixture
def site(site):
    site.write("data/study.csv", study_csv())
    return site


@pytest.mark.parametrize("key", ["columns", "units"])
def test_a_misspelt_name_is_an_error_at_its_line(site, key):
    site.page(block(*STUDY, "labels:", f"  {key}:", "    status: a", "    markre: b"))
    for said in (site.failure(), site.cli("check", status=2).output):
        assert f"docs/index.md:9: `labels.{key}` names `markre`" in said
        assert "Did you mean `marker`?" in said and "`status`" not in said


@pytest.mark.parametrize(
    ("keys", "name"),
    [
        (STUDY, "Marker"),
        ([*STUDY, "where: {site: north}"], "site"),
        ([*STUDY, "subgroups: [site]", "show: [forest]"], "site"),
        ([*STUDY[:3], "score: {a: marker, b: other}"], "B"),
        ([*STUDY, "samples: {a: {where: {site: north}}, b: {where: {site: south}}}"], "site"),
        ([*STUDY[:3], "method: model", "predictors: [log(marker)]", "resamples: 20"], "marker"),
        ([*STUDY, *TABLE], "OTHER"),
        ([RATINGS], "rating"),
    ],
)
def test_any_column_in_use_can_be_labelled(site, keys, name):
    page = site.page(block(*keys, f"labels: {{columns: {{{name}: ferritin}}}}")).built()
    assert "ferritin" in words(page).lower()


def test_labels_pass_between_blocks_that_use_other_columns(site):
    labels = "labels: {columns: {marker: Ferritin, other: Iron}}"
    site.page(block("id: a", *STUDY, labels), block("id: b", "from: a", "show: []"))
    site.page(block("from: index.md#b", "score: null", *TABLE), name="table.md")
    assert "Iron, mean (SD)" in words(site.built("table/index.html"))
    site.cli("lock")
    (site.root / "data/study.csv").unlink()
    site.built()


def test_an_inherited_slip_is_reported_once(site):
    parent = block("id: a", *STUDY, "labels: {columns: {ohter: Iron}}")
    failure = site.page(parent, block("from: a", *TABLE)).failure()
    assert failure.count("`ohter`") == 1 and "docs/index.md:7:" in failure
    assert "Did you mean `other`?" in failure


def test_a_failing_block_does_not_make_its_columns_unknown(site):
    parent = block("id: a", *STUDY, "labels: {columns: {other: Iron}}")
    failure = site.page(parent, block("from: a", *TABLE, "group: cite")).failure()
    assert "no column `cite`" in failure and "labels" not in failure


def test_blocks_that_start_from_each_other_are_still_a_cycle(site):
    first = block("id: a", "from: b", "labels: {columns: {x: y}}")
    assert "this is a cycle" in site.page(first, block("id: b", "from: a")).failure()
