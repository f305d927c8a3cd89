"""Numbered figures and tables, with their own titles and captions."""

import csv
import io
import re
from xml.etree import ElementTree

import pytest

from tests.plugin.methods.every_method import DATA
from tests.plugin.sites import CT, RATINGS, STUDY, block, study_csv, words

BOTH = block("id: a", RATINGS, "show: [summary, curve]")


@pytest.fixture
def site(site):
    site.configure({"numbering": True}, validation={"anchors": "warn"})
    return site


def download(site, name):
    return site.downloads()[name].decode("utf-8-sig")


def test_numbers_run_in_page_order_and_references_follow_them(site):
    second = block("id: b", RATINGS, "show: [distribution, summary]")
    prose = "`roc:b.ref.distribution`, `roc:b.ref.summary`, `roc:a.ref.curve`"
    for blocks, expected in (
        ([BOTH, second], ["Figure 2", "Table 2", "Figure 1"]),
        ([second, BOTH], ["Figure 1", "Table 1", "Figure 2"]),
    ):
        content = site.page(prose, *blocks).built()
        links = content.select("a.roc-ref")
        assert [link.text for link in links] == expected
        for link in links:
            caption = content.select_one(link["href"]).select_one("caption, figcaption")
            assert words(caption).startswith(f"{link.text}. ")


def test_a_reference_from_another_page(site):
    site.page(BOTH, name="paper/results.md").page("`roc:paper/results.md#a.ref.curve`")
    link = site.built().select_one("a.roc-ref")
    assert (link.text, link["href"]) == ("Figure 1", "paper/results/#roc-a--curve")


def test_front_matter_overrides_the_option(site):
    assert "Table 1" not in site.page("---\nnumbering: false\n---", BOTH).built().text
    site.configure()
    assert "Table 1" in site.page("---\nnumbering: true\n---", BOTH).built().text


@pytest.mark.parametrize(
    ("options", "reference", "message"),
    [
        ({}, "curve", "Add `numbering: true`"),
        ({"numbering": True}, "curv", "Did you mean `curve`?"),
        ({"numbering": True}, "cutoffs", "shows no figure or table `cutoffs`"),
    ],
)
def test_a_reference_to_what_has_no_number_is_refused(site, options, reference, message):
    site.configure(options)
    failure = site.page(f"`roc:a.ref.{reference}`", BOTH).failure()
    assert "docs/index.md:1: " in failure and message in failure


def test_captions_are_markdown_with_values_footnotes_and_citations(site):
    site.write(
        "refs.bib", "@article{h, author={Hanley, J}, title={Area}, journal={R}, year={1982}}"
    )
    plugins = [{"bibtex": {"bib_file": "refs.bib"}}, {"roc-docs": {"numbering": True}}]
    site.configure(plugins=plugins)
    own = (
        "outputs: {summary: {title: The *area*, caption: 'See `roc:a.ref.curve`.[^n]'}, "
        "curve: {title: Age <40, caption: 'AUC `roc:a.auc:.2f` [@h] <img src=x>'}}"
    )
    site.page(block("id: a", RATINGS, "show: [summary, curve]", own), "[^n]: A note.")
    site.cli("lock")
    content = site.built()
    assert words(content.caption) == "Table 1. The area" and content.caption.em.text == "area"
    assert re.match(r"Figure 1. Age <40. AUC 0.89 \d <img src=x>", words(content.figcaption))
    notes = [content.find(id=link["href"][1:]).text for link in content.select(".roc-block sup a")]
    assert "A note." in notes[0] and "Hanley" in notes[1] and not content.select("img")


def test_a_table_takes_a_choice_of_columns_and_digits(site):
    table = site.page(block(RATINGS, "show: [summary]", "tables: {columns: [AUC], digits: 2}"))
    cells = [words(cell) for cell in table.built().select("td, thead th")]
    assert "0.89" in cells and "SE" not in cells
    site.edit("docs/index.md", "[AUC]", "[AUK]")
    assert "Did you mean `AUC`?" in site.failure()


def test_a_table_can_show_the_midpoint(site):
    # pROC's `coords(roc, "best")` gives 3.5 for these ratings.
    site.page(block(RATINGS, "show: [cutoffs]", "tables: {threshold: midpoint}"))
    assert "3.5" in words(site.built().select_one("tbody th"))


def test_a_download_has_one_number_a_cell_with_all_its_digits(site):
    site.page(CT).built()
    [row] = csv.DictReader(io.StringIO(download(site, "index-table-1.csv")))
    assert float(row["AUC"]) == pytest.approx(2642 / (51 * 58), rel=1e-14)
    limits = [float(cell) for name, cell in row.items() if re.search("95% CI (low|upp)er", name)]
    assert limits == pytest.approx([0.832952, 0.953390], abs=1e-6)  # pROC's


def test_each_of_the_explorers_charts_has_its_own_download(site):
    offers = site.page(block(RATINGS, "show: [explorer]")).built().select(".roc-downloads")
    names = [[link["download"] for link in offer.select("a")] for offer in offers]
    assert names == [["index-explorer.svg"], ["index-distribution.svg"]]


def test_panels_are_one_figure_and_one_download(site):
    site.write("data/study.csv", study_csv())
    site.page(block("id: s", *STUDY, "show: []"), name="b.md")
    panels = block("id: p", "method: panels", "panels: [a.curve, b.md#s.distribution]")
    site.page(block("id: a", RATINGS, "show: []"), panels, "`roc:p.ref.panels`").cli("lock")
    content = site.built()
    [figure] = content.select("figure")
    assert len(figure.select(".roc-narrow svg")) == 2
    assert content.select_one(".roc-ref").text == "Figure 1"
    texts = [each.text for each in ElementTree.fromstring(download(site, "panels.svg")).iter()]
    assert "A" in texts and "B" in texts
    (site.root / "data/study.csv").unlink()
    assert str(site.built().figure) == str(figure)


@pytest.mark.parametrize(
    ("panel", "message"),
    [("ct.summary", "this is a table"), ("ct.curv", "Did you mean `curve`?"), ("c.curve", "`ct`")],
)
def test_a_panel_must_be_a_figure(site, panel, message):
    assert message in site.page(CT, block("method: panels", f"panels: [{panel}]")).failure()


def test_a_panel_says_which_of_three_horizons_it_is(site):
    site.write("data/study.csv", (DATA / "simulated-follow-up.csv").read_bytes())
    keys = ["id: t", "method: time-dependent", "data: data/study.csv", "time: years", "show: []"]
    keys += ["outcome: status", "positive: relapse", "competing: death", "score: marker"]
    lender = block(*keys, "time_unit: years", "horizons: {a: 1.5, b: 2, c: 3}")
    failure = site.page(lender, block("method: panels", "panels: [t.curve]")).failure()
    assert "docs/index.md:17:" in failure and "`curve-1`, `curve-2`, `curve-3`" in failure
    content = site.page(lender, block("method: panels", "panels: [t.curve-3, t.curve-1]")).built()
    late, early = content.select(".roc-narrow svg")
    assert "by 3 years" in late["aria-label"] and "by 1.5 years" in early["aria-label"]


def test_a_journals_figure(site):
    from PIL import Image

    keys = (
        "figure: {width: 85, dpi: 300, downloads: [tiff], greyscale: true, percent: true, "
        "x_label: False alarms, annotations: [{x: 0.5, y: 0.2, text: ER+ <40}]}"
    )
    texts = [text.text for text in site.page(block(RATINGS, keys)).built().select("svg text")]
    assert {"False alarms", "ER+ <40", "100%"} <= {*texts}
    [path] = (site.root / "site").rglob("*.tiff")
    with Image.open(path) as image:
        assert abs(image.width - 85 / 25.4 * 300) < 2 and image.info["dpi"] == (300, 300)
        assert all(r == g == b for _, (r, g, b) in image.convert("RGB").getcolors(2**24))


def test_untitled_panels_are_named_after_their_figures(site):
    panels = block("method: panels", "panels: [ct.curve, ct.distribution]")
    assert re.match(
        r"Figure 1. \(A\) .*ROC.*; \(B\) ", words(site.page(CT, panels).built().figcaption)
    )


def test_code_in_a_caption_keeps_its_signs(site):
    own = "outputs: {summary: {caption: 'If `a<b`, ``<i>`` or \\` <u>x</u> `'}}"
    note = site.page(block(RATINGS, "show: [summary]", own)).built().select_one(".roc-note")
    assert [code.text for code in note.select("code")] == ["a<b", "<i>"]
    assert "<u>x</u>" in note.text


def test_an_outputs_second_table_has_a_name_of_its_own(site):
    own = "outputs: {cutoffs-2: {title: Ratios}}"
    site.page("`roc:a.ref.cutoffs-2`", block("id: a", RATINGS, "show: [cutoffs]", own))
    content = site.built()
    target = content.select_one(content.select_one(".roc-ref")["href"])
    assert words(target.caption) == "Table 2. Ratios"
    site.edit("docs/index.md", "{cutoffs-2", "{cutoffs-3")
    assert "It has `cutoffs`, `cutoffs-2`." in site.failure()


def test_an_annotation_off_the_plot_is_refused(site):
    keys = "figure: {percent: true, annotations: [{x: 0.5, y: 20, text: Lost}]}"
    assert "`y` runs from 0 to 1" in site.page(block(RATINGS, keys)).failure()


def test_groups_that_name_their_column_do_not_repeat_it(site):
    rows = (
        f"{n % 2},{n},ER{'+' if n % 3 else '-'},{'Sexton' if n % 3 else 'F'}" for n in range(90)
    )
    site.write("data/er.csv", "\n".join(["ill,marker,er,sex", *rows]))
    keys = "data: data/er.csv", "outcome: ill", "score: marker", "show: [report]"
    text = words(site.page(block(*keys, "group: er"), block(*keys, "group: sex")).built())
    assert "For the ER+ group, the AUC" in text and "For the “Sexton” group, the AUC" in text


@pytest.mark.parametrize("front", ["", "---\nnumbering: false\n---"])
@pytest.mark.parametrize("title", ["", "outputs: {curve: {title: Discrimination}}"])
def test_a_caption_says_once_what_its_figure_shows(site, front, title):
    site.write("data/study.csv", study_csv())
    figure = block(*STUDY, "group: site", "show: [curve]", title)
    caption = site.page(*filter(None, [front, figure])).built().select_one("figcaption")
    assert words(caption).count("marker by site") == 1


def test_a_cutoffs_mark_is_not_listed_beside_one_curve(site):
    keys = "dataset: wdbc", "score: [mean_radius, mean_area, mean_texture]", "show: [curve]"
    labels = "figure: {curves: {mean_radius: R, mean_area: A, mean_texture: T}}"
    cutoffs = "cutoffs: {a: youden, b: {sensitivity: 0.9}, c: {specificity: 0.9}}"
    texts = site.page(block(*keys, labels, cutoffs)).built().select("svg text")
    curves = {text["y"] for text in texts if ": AUC" in text.text}
    marks = {text["y"] for text in texts if text.text.startswith("Cut-off")}
    assert curves and marks and not curves & marks


@pytest.mark.parametrize("show", ["[curve]", "[]", "[explorer]", "[calculator]"])
def test_a_lent_figure_does_not_take_the_main_figures_words(site, show):
    keys = "figure: {x_label: False alarms, title: Main, annotations: [{x: 0.5, y: 1, text: Here}]}"
    panels = block("method: panels", "panels: [a.curve, a.distribution]")
    content = site.page(block("id: a", RATINGS, f"show: {show}", keys), panels).built()
    curve, bars = content.select("figure")[-1].select(".roc-narrow svg")
    own = {"False alarms", "Main", "Here"}
    assert own <= {text.text for text in curve.select("text")}
    assert not own & {text.text for text in bars.select("text")}


def test_a_block_with_a_choice_of_columns_can_lend_a_figure(site):
    lender = block("id: a", RATINGS, "show: [summary]", "tables: {columns: [AUC]}")
    assert site.page(lender, block("method: panels", "panels: [a.curve]")).built().select("svg")


def test_numbering_in_quotes_is_refused(site):
    failure = site.page('---\nnumbering: "no"\n---', BOTH).failure()
    assert "docs/index.md:2: `numbering` is `true` or `false`" in failure
