"""A manuscript as a journal takes it: several pages, its template, and a valid file."""

import re
import zipfile
from pathlib import Path

import pytest
from openxml_audit import OpenXmlValidator
from PIL import Image

from tests.plugin.export.word.reading import Docx, attribute, every, text, values
from tests.plugin.sites import RATINGS, block

TABLE = block("id: a", RATINGS, "show: [summary]")
SVG = """<svg xmlns="http://www.w3.org/2000/svg" width="80mm" height="20mm" viewBox="0 0 4 1">
<rect width="2" height="1" fill="red"/></svg>"""
PAPER = f"""# Paper

See `roc:more.md#own.ref` [@ames].[^n] So $x^2$.

[^n]: First.

{TABLE}
![Boxes](boxes.svg)
/// figure-caption
Boxes
///

## References
"""
SUPPLEMENT = """---
numbering: S
---
# More

See `roc:index.md#a.ref.summary`.[^n]

[^n]: Second.

| A | B |
|---|---|
| x | 1 |

/// table-caption | #own
Mine

A note.
///
"""


@pytest.fixture
def export(site, program):
    program("pandoc")
    options = {"numbering": True, "bibliography": "refs.bib", "formulas": "mathml"}
    extensions = [
        "footnotes",
        "pymdownx.blocks.caption",
        {"pymdownx.arithmatex": {"generic": True}},
    ]
    site.configure(options, markdown_extensions=extensions)
    site.write("refs.bib", "@book{ames, author={Ames, B}, title={Areas}, year={1982}}")
    site.write("docs/boxes.svg", SVG)
    site.page(PAPER).page(SUPPLEMENT, name="more.md")

    def run(*options, status=0):
        arguments = "export", "index.md", "more.md", "-o", "paper.docx", *options
        run.said = site.cli(*arguments, status=status).output
        return None if status else Docx(site.root / "paper.docx")

    return run


def test_a_paper_and_its_supplement_are_one_document(export):
    paper = export("--line-numbers")
    assert paper.in_style("Title") == ["Paper", "More"]
    assert len(every(paper.body, "w:p/w:pPr/w:pageBreakBefore")) == 1
    links = {text(a): attribute(a, "w:anchor") for a in every(paper.body, ".//w:hyperlink")}
    starts = [paper.after_bookmark(anchor) for anchor in links.values()]
    assert [each.partition(".")[0] for each in starts] == list(links)
    assert list(links) == ["Table S1", "1", "Table 1"]
    assert paper.in_style("Reference") == ["1.Ames B. Areas. 1982."]
    assert list(filter(None, map(text, paper.xml("word/footnotes.xml")))) == ["First.", "Second."]
    assert values(paper.body, "w:sectPr/w:footnotePr/w:numFmt") == ["lowerLetter"]
    assert "Table S1. Mine A B x 1 A note." in paper.text and every(paper.body, ".//m:sSup")
    assert every(paper.body, "w:sectPr/w:lnNumType")
    [(image, width)] = paper.pictures()
    assert (image.format, round(width)) == ("PNG", 80) and image.width > 80 / 25.4 * 600
    assert image.convert("RGB").getpixel((9, 9)) == (255, 0, 0)


def test_two_pages_cannot_share_a_label(site, export):
    site.edit("docs/more.md", "numbering: S", "title: More")
    export(status=2)
    assert "docs/more.md:14: “Table 1” is also the label at docs/index.md:7" in export.said


def test_a_reference_document_gives_its_styles_and_its_page(site, export):
    parts = export().parts
    styles = parts["word/styles.xml"].decode().replace("Times New Roman", "Georgia")
    # As a German Word saves it, and without our own styles.
    styles = re.sub(r'<w:style [^>]*"Table[A-Z].*?</w:style>', "", styles, flags=re.S)
    parts["word/styles.xml"] = re.sub(r'(styleId|On w:val)="Normal"', r'\1="Standard"', styles)
    parts["word/document.xml"] = parts["word/document.xml"].replace(b'w:w="11906"', b'w:w="6836"')
    with zipfile.ZipFile(site.root / "journal.docx", "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    paper = export("--reference-doc", "journal.docx", "--line-numbers")
    assert b"Georgia" in paper.parts["word/styles.xml"]
    assert values(paper.styles["TableText"], "w:basedOn") == ["Standard"]
    assert [round(width) for _, width in paper.pictures()] == [71]  # 200 points
    assert every(paper.body, "w:sectPr/w:lnNumType") and paper.text.count("Areas") == 1
    export("--reference-doc", "refs.bib", status=2)
    assert "refs.bib:1: this is not a Word document" in export.said


def test_a_photograph_is_upright_and_fits_the_page(site, export):
    photograph = Image.new("RGB", (4000, 1000))
    (exif := photograph.getexif())[0x0112] = 6
    photograph.save(site.root / "docs/turned.jpg", exif=exif)
    site.edit("docs/index.md", "boxes.svg", "turned.jpg")
    [(image, width)] = export().pictures()
    assert image.size == (1000, 4000) and 4 * width < 240


def test_prompts_that_are_left_get_a_warning(site, export):
    site.edit("docs/index.md", "# Paper\n", "# Paper\n\n*[Authors and affiliations.]*\n")
    assert export() and "docs/index.md: Prompts in brackets are still" in export.said


def use_as_pandoc(command, folder, monkeypatch):
    (folder / "pandoc").write_text(f"#!/bin/sh\n{command}\n")
    (folder / "pandoc").chmod(0o755)
    monkeypatch.setenv("PATH", str(folder), prepend=":")


def test_an_old_pandoc_is_refused(export, tmp_path, monkeypatch):
    use_as_pandoc("echo pandoc 2.9.2.1", tmp_path, monkeypatch)
    export(status=2)
    assert "2.17 or later" in export.said and "is version 2.9.2.1" in export.said


def test_the_newest_pandoc_breaks_no_rule_of_the_schema(site, export, program, monkeypatch):
    use_as_pandoc(f'exec {program("pandoc-newest")} "$@"', site.root, monkeypatch)
    more = "Again.[^n]\n\n- a list\n\n" + block(RATINGS, "show: [curve, cutoffs, report]")
    site.edit("docs/index.md", "## References", f"{more}\n## References")
    export("--line-numbers")
    assert OpenXmlValidator().validate(Path(site.root, "paper.docx")).errors == []
