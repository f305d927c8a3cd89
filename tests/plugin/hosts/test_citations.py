"""Citations and the list of references."""

import pytest

from roc_docs_plugin.hosts.citations import USUAL_STYLE
from tests.plugin.sites import RATINGS, block, words

BIB = "".join(
    f"@article{{{key}, author={{{key.title()}, Ann B and Lee, C}}, title={{Age <40}}, "
    "journal={Radiology}, year={1982}, volume={143}, pages={29--36}}\n"
    for key in ("ames", "bell", "cole", "dunn")
)


@pytest.fixture
def site(site, program):
    program("pandoc")
    site.write("refs.bib", BIB)
    site.configure({"bibliography": "refs.bib"}, validation={"anchors": "warn"})
    return site


def test_citations_are_numbered_in_reading_order_as_the_ama_sets_them(site):
    table = block(RATINGS, "show: [summary]", "outputs: {summary: {caption: 'After [@ames].'}}")
    text = "Third [@bell; @ames; @dunn], and `[@cole]` is code."
    content = site.page("First [@dunn].", table, text, "\n## References\n\n## Appendix").built()
    assert [words(mark) for mark in content.select(".roc-cited sup")] == ["1", "2", "1–3"]
    assert words(content.p) == "First.1" and "Third,1–3 and [@cole]" in words(content)
    listing = content.select_one("#references + .roc-references")
    # The pattern for an article in the AMA Manual of Style.
    first = "1. Dunn AB, Lee C. Age <40. Radiology. 1982;143:29-36."
    assert words(listing.select_one(".csl-entry")) == first
    assert len(listing.select(".csl-entry")) == 3


def test_citations_side_by_side_are_one(site):
    assert words(site.page("So [@ames][@bell] [@dunn].").built().p) == "So.1–3"


def test_an_entry_cannot_link_to_a_script(site):
    site.write("refs.bib", "@misc{a, title={<script>}, url={javascript://run()}}")
    listing = site.page("So [@a].").built().select_one(".roc-references")
    assert "javascript://run()" in listing.text and not listing.select("script, [href]")


def test_a_journals_own_style(site):
    style = USUAL_STYLE.read_text("utf-8").replace('vertical-align="sup"', 'prefix="[" suffix="]"')
    site.write("journal.csl", style)
    site.configure({"bibliography": "refs.bib", "csl": "journal.csl"})
    assert words(site.page("First [@dunn].").built().p) == "First [1]."


def test_addresses_and_links_are_not_citations(site):
    text = "[ann@example.org] or [@ann](https://example.org)"
    assert words(site.page(text).built()) == "[ann@example.org] or @ann"


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("docs/index.md", "\n\nSee [@amez].", "docs/index.md:3: `refs.bib` has no entry `amez`"),
        ("refs.bib", f"{BIB}@article{{x, author=", "refs.bib:5: "),
        ("journal.csl", "<html><p>", "journal.csl:1: this is not a CSL style"),
        ("journal.csl", '<link href="PARENT" rel="independent-parent"/>', "that one, from PARENT"),
        ("other.csl", "", "`journal.csl` cannot be read"),
    ],
)
def test_faults_have_their_place(site, name, content, message):
    site.page("See [@ames].").write(name, content)
    if name.endswith(".csl"):
        site.configure({"bibliography": "refs.bib", "csl": "journal.csl"})
    assert message in site.failure()


def test_without_pandoc_the_page_builds_with_a_warning(site, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert "apt install pandoc" in site.page("See [@ames].").build()
