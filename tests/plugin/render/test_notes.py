"""Readers get facts, the author gets advice, and the author's notes replace ours."""

import pytest

from roc_docs_plugin.compute.stored_notes import with_advice_apart
from roc_docs_plugin.config.project import load_project
from roc_docs_plugin.hosts.build import Build
from roc_engine.results.record import Note, Record
from tests.plugin.sites import RATINGS, block, words

REVERSED = ["id: ct", RATINGS, "direction: lower", "cutoffs: {}"]
FACT, ADVICE = "The AUC is clearly below 0.5", "Check the direction"


def test_a_table_has_the_fact_and_only_the_terminal_has_the_advice(site, caplog):
    caplog.set_level("INFO", "mkdocs.plugins.roc-docs")
    content = site.page(block(*REVERSED, "show: [summary, report]")).built()
    assert FACT in words(content.select_one(".roc-table .roc-note"))
    assert ADVICE not in words(content)
    for said in (caplog.text, site.cli("check").stderr):
        assert f"docs/index.md:1: advice: {FACT}" in said
        assert ADVICE in said


def test_the_preview_has_the_advice_even_of_a_hidden_block(site):
    site.page(block(*REVERSED, "show: []"))
    build = Build(load_project(site.root / "mkdocs.yml"), site.root / "site", is_serving=True)
    build.library.all()
    assert ADVICE in build.with_notice("index.md", "")


def test_a_figure_holds_its_legend_and_its_caption_the_facts(site):
    figure = site.page(block(*REVERSED, "show: [curve]")).built().select_one("figure")
    assert "AUC" in words(figure.svg)
    for fact in (FACT, "51 cases and 58 controls"):
        assert fact in words(figure.figcaption)
        assert fact not in " ".join(map(words, figure.select("svg text")))


@pytest.mark.parametrize(
    ("output", "place"), [("summary", ".roc-table .roc-note"), ("curve", "figcaption")]
)
def test_the_authors_notes_replace_ours(site, output, place):
    own = f"outputs: {{{output}: {{caption: Ours, notes: 'Of *all* `roc:ct.n` scans.'}}}}"
    found = site.page(block(*REVERSED, f"show: [{output}]", own)).built().select_one(place)
    assert words(found).partition(" Download")[0].partition("Download")[0] == (
        "Ours. Of all 109 scans."
    )
    assert found.em.text == "all"


@pytest.mark.parametrize(
    ("fact", "advice", "joint"),
    [
        ("The test is clearly worse than chance", "Check which result is positive.", ". "),
        ("That is unlikely to hold in new data", "check that the score was not used.", "; "),
        ("The curve cannot use them", "Do not round risks.", ". "),
        ("This is its apparent performance", "Report the model's corrected figures.", ". "),
    ],
)
def test_a_released_note_is_split(fact, advice, joint):
    old = Record("roc", {}, [], [Note("any", fact + joint + advice, "warning")], {}, {}, "0.2.0")
    [note] = with_advice_apart(old).notes
    assert (note.text, note.advice.lower()) == (f"{fact}.", advice.lower())
