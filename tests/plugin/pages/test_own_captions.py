"""An author's own figures and tables, in one sequence with ours."""

import pytest

from tests.plugin.sites import EXTENSIONS, RATINGS, block, words

OURS = block("id: a", RATINGS, "show: [summary, curve]")
TABLE = (
    "| Assay | n |\n|---|---|\n| A | 2 |\n\n/// table-caption | #assays\nAssays\n\nA note.\n///\n"
)
PICTURE = "![](https://example.org/a.png)\n/// figure-caption\n    attrs: {id: scan}\nA scan\n///\n"


@pytest.fixture
def site(site):
    extensions = [*EXTENSIONS, "pymdownx.blocks.caption"]
    site.configure({"numbering": True}, markdown_extensions=extensions)
    return site


def labels(content):
    return [words(each).split(".")[0] for each in content.select("caption, figcaption")]


def test_all_join_one_sequence_and_can_be_cited(site):
    prose = "`roc:assays.ref` `roc:scan.ref` `roc:a.ref.summary` `roc:a.ref.curve`\n"
    content = site.page(prose, TABLE, OURS, PICTURE).built()
    assert labels(content) == ["Table 1", "Table 2", "Figure 1", "Figure 2"]
    links = content.select("a.roc-ref")
    assert [link.text for link in links] == ["Table 1", "Figure 2", "Table 2", "Figure 1"]
    for link in links:
        assert labels(content.select_one(link["href"])) == [link.text]
    parts = content.select("#assays > *")
    assert [words(parts[0]), words(parts[-1])] == ["Table 1. Assays", "A note."]


def test_a_supplement_has_its_prefix_also_from_another_page(site):
    site.write("part.md", PICTURE)
    site.page("---\nnumbering: S\n---", OURS, '--8<-- "part.md"', name="more.md")
    content = site.page("`roc:more.md#scan.ref`, `roc:more.md#a.ref.summary`").built()
    links = [(link.text, link["href"]) for link in content.select("a.roc-ref")]
    assert links == [("Figure S2", "more/#scan"), ("Table S1", "more/#roc-a--summary")]
    assert labels(site.html("more/index.html")) == ["Table S1", "Figure S1", "Figure S2"]


def test_examples_and_sentences_are_not_counted(site):
    text = "As shown in\nTable 1. Then more.\n\nTable 1 has the area.\n"
    content = site.page(f"```\n{TABLE}```\n", text, OURS).built()
    assert labels(content) == ["Table 1", "Figure 1"]


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        (["**Table 1.** Assays\n", OURS], ":1: “Table 1” is also the label at docs/index.md:3"),
        ([TABLE, TABLE], ":15: `#assays` is at docs/index.md:5 too"),
        ([TABLE.replace("#assays", "4")], ":5: this page numbers its captions"),
        (["`roc:asays.ref`\n", TABLE], ":1: no caption in `index.md` has the id `asays`. Did you"),
        (["`roc:a.ref`\n", OURS], ":1: `a` is a block"),
        (["---\nnumbering: true\ntitle: Marker X: a study\n---", OURS], ":3: the front matter"),
        (["---\ntitle: X: a study\n---", OURS], 'needs quotes: title: "X: a study"'),
        (["---\nnumbering: 'true'\n---", OURS], ":2: `numbering` is"),
    ],
)
def test_faults(site, parts, message):
    assert message in site.page(*parts).failure()


def test_a_caption_needs_its_extension(site):
    site.configure({"numbering": True})
    assert "list `pymdownx.blocks.caption`" in site.page(TABLE).failure()


@pytest.mark.parametrize(
    "worded",
    [
        block("from: a", "show: [summary]", "outputs: {summary: {title: 'AUC, with LEVEL CIs'}}"),
        block("from: a", "figure: {caption: Bars are LEVEL confidence intervals.}"),
        block("method: panels", "panels: [a.curve]", "outputs: {panels: {notes: LEVEL CIs}}"),
        "| | Range |\n|-|-|\n| AUC | `roc:a.auc.ci` |\n\n/// table-caption\nWith LEVEL CIs\n///",
    ],
)
def test_a_level_in_a_title_or_caption_is_checked(site, worded):
    ninety = block("id: a", RATINGS, "level: 0.9", "show: []")
    site.page(ninety, worded.replace("LEVEL", "95%")).cli("lock")
    assert "two-sided 90% interval. Write 90%" in site.cli("check", status=1).output
    site.page(ninety, worded.replace("LEVEL", "90%")).cli("check")
