"""What a page becomes in Word."""

import io

import pytest
from PIL import Image

from tests.plugin.export.word.reading import attribute, cells, every, text, values
from tests.plugin.sites import CT, EXTENSIONS, RATINGS, block, words

NUMBERED = "---\nnumbering: true\n---\n"


def test_prose_has_its_numbers_and_none_of_the_controls(site, export):
    site.configure(markdown_extensions=[*EXTENSIONS, {"toc": {"permalink": True}}])
    shown = block("id: ct", RATINGS, "show: [summary, curve, explorer, report]")
    paper = export("# Scans\n\n## Results\n", shown, "The AUC was `roc:ct.auc:.3f`. <!-- hush -->")
    assert "The AUC was 0.893." in paper.text
    assert paper.in_style("Title") == ["Scans"] and paper.in_style("Heading1") == ["Results"]
    for control in ("Download", "Reproduce", "reproduce.zip", "¶", "Prevalence", "hush"):
        assert control not in paper.text
    assert not every(paper.body, ".//w:hyperlink")
    assert len(list(paper.pictures())) == 2 and len(paper.tables) == 1
    assert paper.in_style("ImageCaption")[-1].startswith("ROC curve of")


def test_tables_and_paragraphs_say_what_the_built_page_says(site, export):
    site.configure({"style": {"decimal_mark": ","}})
    paper = export(block(RATINGS, "show: [summary, cutoffs, confusion, thresholds, report]"))
    page = site.built()
    assert list(map(cells, paper.tables)) == [
        [list(map(words, row.select("th, td"))) for row in table.select("tr")]
        for table in page.select("table")
    ]
    assert cells(paper.tables[0])[1][1] == "0,893"
    assert paper.in_style("TableCaption") == list(map(words, page.select("caption")))
    assert all(words(p) in paper.text for p in page.select(".roc-prose p, .roc-warnings p"))


def test_a_small_table_stays_whole_between_its_title_and_its_notes(export):
    paper = export(CT)
    [table], order = paper.tables, [e for e in paper.body if not e.tag.endswith("bookmarkStart")]
    title, note = (order[order.index(table) + step] for step in (-1, 1))
    assert text(title).startswith("Area under") and "DeLong" in text(note)
    assert all(map(paper.is_kept_with_next, [title, *every(table, ".//w:p")]))
    head, row = every(table, "w:tr")
    assert every(head, "w:trPr/w:tblHeader") and not every(row, "w:trPr/w:tblHeader")
    assert [values(c, ".//w:jc") == ["right"] for c in every(row, "w:tc")[:2]] == [False, True]


def test_a_long_table_may_break_and_words_stay_left(export):
    paper = export("| Who | Where | Age |\n|-|-|-|\n" + "| A | north | <40 |\n" * 60)
    rows = every(paper.tables[0], "w:tr")
    kept = [paper.is_kept_with_next(every(row, ".//w:p")[0]) for row in rows]
    assert kept[0] and kept[1] and not any(kept[2:-2])
    assert [values(c, ".//w:jc") == ["right"] for c in every(rows[1], "w:tc")] == [0, 0, 1]


def test_a_table_too_wide_goes_on_below_with_its_row_names(export):
    header, row = ["Who", *(f"c{i}" for i in range(12))], ["A", *(f"0.12345{i}" for i in range(12))]
    paper = export("\n".join("|".join(line) for line in (header, "-" * 13, row)))
    first, second = map(cells, paper.tables)
    assert [second[0][0], second[1][0]] == ["Who", "A"]
    assert [first[0] + second[0][1:], first[1] + second[1][1:]] == [header, row]


@pytest.mark.parametrize(("columns", "breaks"), [("[Sensitivity, Specificity]", 0), ("null", 1)])
def test_intervals_stand_whole_beside_their_estimates_or_all_below(site, export, columns, breaks):
    site.configure({"style": "ama"})
    cutoffs = "cutoffs: {rule: {value: 4, prespecified: true}}"
    paper = export(block(RATINGS, cutoffs, "show: [rates]", f"tables: {{columns: {columns}}}"))
    rates = [cell for cell in every(paper.tables[0], "w:tr[2]/w:tc") if "%-" in text(cell)]
    assert {len(every(cell, ".//w:br")) for cell in rates} == {breaks}


def test_a_level_is_indented_by_its_style(site, export):
    site.write("data/sexes.csv", "sex\n" + "Female\nMale\n" * 9)
    paper = export(block("method: describe", "data: data/sexes.csv", "columns: [sex]"))
    assert paper.in_style("TableLevelKept") == ["Female", "Male"]


def test_references_link_to_their_figure_but_not_to_another_page(site, export):
    site.page(NUMBERED, CT, name="other.md")
    paper = export(
        NUMBERED,
        "See `roc:own.ref.curve`, `roc:own.ref.counts`, `roc:other.md#ct.ref.summary`, "
        "[that](other.md) and [this](https://example.org/).\n",
        block(
            "id: own",
            RATINGS,
            "show: [summary, curve, counts]",
            "outputs: {curve: {title: The curve., caption: 'Of `roc:own.n` *scans*.'}}",
        ),
    )
    assert "See Figure 1, Table 2, Table 1, that and this." in paper.text
    links = {text(a): attribute(a, "w:anchor") for a in every(paper.body, ".//w:hyperlink")}
    assert list(links) == ["Figure 1", "Table 2", "this"]
    assert all(paper.after_bookmark(links[name]).startswith(name) for name in list(links)[:2])
    assert paper.in_style("ImageCaption")[0].startswith("Figure 1. The curve. Of 109 scans.")


def test_each_figure_is_its_own_chart_at_print_resolution(export):
    looks = ["width: 80", "width: 120", "width: 300", "greyscale: true, width: 80"]
    paper = export(*(block(RATINGS, "show: [curve]", f"figure: {{{look}}}") for look in looks))
    pictures = list(paper.pictures())
    narrow, middling, widest, grey = (round(width) for _, width in pictures)
    assert (narrow, middling, grey) == (80, 120, 80) and 140 < widest <= 160
    assert all(image.width / (width / 25.4) > 599 for image, width in pictures)
    assert [image.mode for image, _ in pictures] == ["RGB", "RGB", "RGB", "L"]


def test_panels_are_one_picture(export):
    paper = export(
        block("id: a", RATINGS, "show: []"),
        block("method: panels", "panels: [a.curve, a.distribution]", "figure: {title: Both}"),
    )
    assert len(list(paper.pictures())) == 1 and "left out" not in export.said


def test_a_figure_in_letters_that_our_font_lacks_is_a_png_too(export):
    paper = export(block(RATINGS, "show: [curve]", "labels: {marker: 标志物}"))
    assert [image.format for image, _ in paper.pictures()] == ["PNG"]
    assert "drawn with this computer's fonts" in export.said


@pytest.mark.parametrize("is_generic", [True, False])
def test_formulas_are_equations(site, export, is_generic):
    site.configure(markdown_extensions=[{"pymdownx.arithmatex": {"generic": is_generic}}])
    paper = export(CT, "So $a < `roc:ct.auc:.3f`$.\n\n$$\n\\frac{x}{`roc:ct.n`}\n$$\n")
    assert list(map(text, every(paper.body, ".//m:oMath"))) == ["a<0.893", "x109"]
    assert len(every(paper.body, ".//m:oMathPara//m:f")) == 1 and "\\" not in paper.text


def test_footnotes_are_words_own_and_a_repeated_one_prints_once(export):
    paper = export(CT, "One[^a] two[^b][^a].\n\n[^a]: Of `roc:ct.n`.\n[^b]: With $x$.\n")
    notes = filter(None, map(text, paper.xml("word/footnotes.xml")))
    assert list(notes) == ["Of 109.", "With x."]
    assert len(every(paper.body, ".//w:footnoteReference")) == 2
    [field] = every(paper.body, ".//w:fldSimple")
    assert text(field) == "1" and paper.after_bookmark(attribute(field, "w:instr").split()[1])


def test_citations_under_a_heading_are_a_list_of_references(site, export):
    site.write(
        "refs.bib",
        "@book{a, author={Ann Abel}, title={First}, publisher={P}, year=1982}\n"
        "@book{b, author={Bo Best}, title={Second}, publisher={P}, year=1988}\n",
    )
    site.configure(plugins=[{"bibtex": {"bib_file": "refs.bib"}}, "roc-docs"])
    cited = block(RATINGS, "show: [summary]", "outputs: {summary: {caption: 'After[@b].'}}")
    paper = export("As shown[@a; @b].\n", cited, "## References\n")
    assert "As shown1,2." in paper.text and paper.in_style("TableNote")[0].startswith("After2.")
    assert paper.in_style("Bibliography") == [
        "Ann Abel. First. P, 1982.",
        "Bo Best. Second. P, 1988.",
    ]
    anchors = [attribute(link, "w:anchor") for link in every(paper.body, ".//w:hyperlink")]
    assert [paper.after_bookmark(name)[:2] for name in anchors] == ["An", "Bo", "Bo"]


@pytest.mark.parametrize("is_alternate", [True, False])
def test_what_a_reader_would_open_is_laid_flat(site, export, is_alternate):
    tabs = {"pymdownx.tabbed": {"alternate_style": is_alternate}}
    site.configure(markdown_extensions=[*EXTENSIONS[:-1], tabs], plugins=["macros", "roc-docs"])
    site.write("part.md", "Included.")
    paper = export("""
        # T
        !!! note "Mind"
            Boxed {{ 6 * 7 }}.

        ??? tip "Folded"
            Inside.

        === "First"
            One.

        === "Second"
            ```python linenums="5"
            a < b
            ```

        --8<-- "part.md"
        """)
    assert paper.text == "T Mind Boxed 42. Folded Inside. First One. Second a < b Included."
    assert paper.in_style("BoxTitle") == ["Mind", "Folded"]
    assert set(values(paper.body, ".//w:pStyle")) <= set(paper.styles)


@pytest.mark.parametrize("kind", ["png", "webp"])
def test_an_image_of_the_site_is_embedded(site, export, kind):
    Image.new("RGB", (40, 30)).save(saved := io.BytesIO(), kind)
    site.write(f"docs/img/a scan.{kind}", saved.getvalue())
    site.configure(site_url="https://example.org/under/")
    paper = export(f"![Scan](<img/a scan.{kind}>) ![Scan](</under/img/a scan.{kind}>)")
    assert [(image.size, image.format) for image, _ in paper.pictures()] == [((40, 30), "PNG")] * 2
