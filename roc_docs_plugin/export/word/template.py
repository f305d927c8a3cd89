"""The reference document: the styles, page and footer that pandoc copies into the Word file."""

import re
import zipfile
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

from roc_docs_plugin.config.pandoc import run_pandoc
from roc_docs_plugin.problems import Place, ProblemError

_OWN = Path(__file__).parent / "reference"
_STYLES, _BODY = "word/styles.xml", "word/document.xml"
# These take the place of the same parts in pandoc's own reference document.
_OWN_PARTS = (_STYLES, _BODY, "word/footer1.xml", "word/_rels/document.xml.rels")
_STYLE = re.compile(
    r'<w:style\b[^>]*w:styleId="([^"]*)"[^>]*>\s*<w:name w:val="([^"]*)".*?</w:style>', re.S
)
_SECTION = re.compile(r"<w:sectPr\b(?:(?!<w:sectPr\b).)*?</w:sectPr>(?=\s*</w:body>)", re.S)
_LETTERS = '<w:footnotePr><w:numFmt w:val="lowerLetter"/></w:footnotePr>'
_LINE_NUMBERS = '<w:lnNumType w:countBy="1" w:restart="continuous"/>'
# What the schema puts after line numbers in a section.
_AFTER_LINE_NUMBERS = (
    "<w:(pgNumType|cols|formProt|vAlign|noEndnote|titlePg|textDirection|bidi|rtlGutter|docGrid"
    "|printerSettings)|</w:sectPr>"
)


class Template(NamedTuple):
    content: bytes
    width: float  # of the text, in points
    height: float


def template(
    authors: Path | None = None, *, line_numbers: bool = False, lettered: bool = False
) -> Template:
    """Make our reference document, or complete the author's with what it lacks.

    `lettered` marks footnotes with letters, which tells them from numbered citations.
    """
    own = {name: (_OWN / Path(name).name).read_text("utf-8") for name in _OWN_PARTS}
    if authors is None:
        parts = _unzipped(run_pandoc("--print-default-data-file=reference.docx")[0])
        parts |= {name: text.encode() for name, text in own.items()}
    else:
        parts = _read(authors)
        parts[_STYLES] = _with_styles(parts[_STYLES].decode(), own[_STYLES]).encode()
    body = parts[_BODY].decode()
    section = found[0] if (found := _SECTION.search(body)) else ""
    if "<w:pgSz" not in section or "<w:pgMar" not in section:
        section = re.sub("<w:footerReference[^>]*>", "", _SECTION.findall(own[_BODY])[0])
    if line_numbers and "<w:lnNumType" not in section:
        section = re.sub(_AFTER_LINE_NUMBERS, rf"{_LINE_NUMBERS}\g<0>", section, count=1)
    if lettered and "<w:footnotePr" not in section:
        section = re.sub("<w:(endnotePr|type|pgSz)", rf"{_LETTERS}\g<0>", section, count=1)
    # Of several sections, pandoc may take the first or the last, so it gets only one.
    start = body.partition("<w:body>")[0]
    parts[_BODY] = f"{start}<w:body><w:p/>{section}</w:body></w:document>".encode()
    with zipfile.ZipFile(made := BytesIO(), "w") as archive:
        for name, content in parts.items():
            archive.writestr(zipfile.ZipInfo(name), content)
    return Template(made.getvalue(), *_text_area(section))


def _unzipped(docx: bytes) -> dict[str, bytes]:
    with zipfile.ZipFile(BytesIO(docx)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def _read(file: Path) -> dict[str, bytes]:
    try:
        parts = _unzipped(file.read_bytes())
    except zipfile.BadZipFile:
        parts = {}
    if b"<w:body>" not in parts.get(_BODY, b"") or b"</w:styles>" not in parts.get(_STYLES, b""):
        message = "this is not a Word document with styles. In Word, save it as .docx."
        raise ProblemError.at(Place(file.as_posix(), 1), message)
    return parts


def _with_styles(theirs: str, ours: str) -> str:
    """Add each of our styles that a document lacks. Word translates ids, so names decide."""
    their_ids = {name.lower(): own_id for own_id, name in _STYLE.findall(theirs)}
    ids = {own_id: their_ids.get(name.lower(), own_id) for own_id, name in _STYLE.findall(ours)}
    added = "".join(
        style[0].replace(' w:default="1"', "")
        for style in _STYLE.finditer(ours)
        if style[2].lower() not in their_ids and style[1] not in their_ids.values()
    )
    added = re.sub(r'(<w:(?:basedOn|next) w:val=")(\w+)', lambda at: at[1] + ids[at[2]], added)
    return theirs.replace("</w:styles>", f"{added}</w:styles>")


def _text_area(section: str) -> tuple[float, float]:
    """Return the width and height within a section's margins, in points."""
    page = "".join(re.findall(r"<w:pg(?:Sz|Mar)\b[^>]*>", section))
    size = {
        name: abs(float(twips)) / 20 for name, twips in re.findall(r'w:(\w+)="(-?[\d.]+)"', page)
    }
    across, down = (("w", "left", "right", "gutter"), ("h", "top", "bottom"))
    width, height = (
        size.get(whole, 0) - sum(size.get(margin, 0) for margin in margins)
        for whole, *margins in (across, down)
    )
    return width // 1, height // 1
