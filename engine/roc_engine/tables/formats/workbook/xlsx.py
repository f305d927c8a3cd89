"""Find an xlsx sheet's marks by searching its XML, which is much faster than parsing it."""

import io
import posixpath
import re
from collections.abc import Iterator
from xml.etree import ElementTree
from zipfile import ZipFile

from roc_engine.tables.formats.workbook.marks import CellRange, Marks

# Each pattern starts with fixed text, which is what makes a search fast.
_MERGED = re.compile(rb"mergeCell [^>]*?ref=[\"']([A-Z]+\d+):([A-Z]+\d+)")
_HIDDEN = re.compile(rb"hidden=[\"'](?:1|true)")
_ROW = re.compile(rb"<(?:\w+:)?row\b([^>]*)>")
_ROW_NUMBER = re.compile(rb"\sr=[\"'][A-Z]*(\d+)")
_FILLED_PAST_Z = re.compile(rb" r=[\"']([A-Z]{2,3})\d+[\"'][^>]*(?<!/)>\s*<(?!/)")
_FORMULA = re.compile(rb"f(?<=[<:]f)[ />]")
_FORMULA_CELL = re.compile(
    rb"<(?:\w+:)?c\b(?![^>]*\st=[\"'](?!n[\"']))[^>]*>\s*<(?:\w+:)?f\b[^>]*(?:/>|>[^<]*<[^>]*>)"
    rb"\s*(?:<(?:\w+:)?v\b[^>]*>([^<]*))?"
)
_RECALCULATE = re.compile(rb"fullCalcOnLoad=[\"'](1|true)")


def xlsx_marks(archive: ZipFile, title: str) -> Marks:
    book_path = next(
        path for path, kind in _links(archive, "").values() if kind == "officeDocument"
    )
    book = _read(archive, book_path)
    sheets = ElementTree.fromstring(book).iterfind(".//{*}sheet")
    sheet = next(sheet for sheet in sheets if sheet.get("name") == title)
    link = next(value for name, value in sheet.items() if name.endswith("}id"))
    xml = _read(archive, _links(archive, book_path)[link][0])
    spans = _MERGED.findall(xml, max(xml.rfind(b"sheetData>"), 0))
    return Marks(
        [CellRange(*_position(first.decode()), *_position(last.decode())) for first, last in spans],
        set(_hidden_rows(xml)) if _HIDDEN.search(xml) else set(),
        list(_uncalculated(xml, doubts_zero=bool(_RECALCULATE.search(book)))),
        _area(xml),
    )


def _read(archive: ZipFile, path: str) -> bytes:
    names = {name.replace("\\", "/").lower(): name for name in archive.namelist()}
    return archive.read(names[path.lower()])


def _links(archive: ZipFile, part: str) -> dict[str, tuple[str, str]]:
    """Return the path and kind of each part that this one refers to, by id."""
    folder, name = posixpath.split(part)
    links = ElementTree.fromstring(_read(archive, posixpath.join(folder, "_rels", f"{name}.rels")))
    return {
        link.attrib["Id"]: (
            posixpath.normpath(posixpath.join(folder, link.attrib["Target"])).lstrip("/"),
            posixpath.basename(link.attrib["Type"]),
        )
        for link in links
    }


def _position(reference: str) -> tuple[int, int]:
    letters = reference.rstrip("0123456789")
    return int(reference[len(letters) :]) - 1, _column_number(letters) - 1


def _column_number(letters: str) -> int:
    return sum((ord(letter) - ord("A") + 1) * 26**at for at, letter in enumerate(letters[::-1]))


def _area(xml: bytes) -> int:
    width = max((_column_number(c.decode()) for c in set(_FILLED_PAST_Z.findall(xml))), default=1)
    last_row = xml.rfind(b"row ", 0, _last_value(xml))
    number = _ROW_NUMBER.search(xml, max(last_row, 0))
    return width * int(number[1]) if number else 0


def _last_value(xml: bytes) -> int:
    stored = max(xml.rfind(b"v>"), 0)
    return max(stored, xml.rfind(b"is>", stored))


def _hidden_rows(xml: bytes) -> Iterator[int]:
    number = 0
    for attributes in _ROW.findall(xml):
        stated = _ROW_NUMBER.search(attributes)
        number = int(stated[1]) if stated else number + 1
        if _HIDDEN.search(attributes):
            yield number - 1


def _uncalculated(xml: bytes, doubts_zero: bool) -> Iterator[tuple[int, int]]:
    """Yield formulas with no result, or with a 0 that the workbook asks Excel to recalculate."""

    def is_placeholder(result: str | bytes | None) -> bool:
        return not result or not result.strip() or (doubts_zero and float(result) == 0)

    if not _FORMULA.search(xml) or not any(map(is_placeholder, _FORMULA_CELL.findall(xml))):
        return
    row = -1
    for _, element in ElementTree.iterparse(io.BytesIO(xml)):
        if element.tag.rpartition("}")[2] != "row":
            continue
        row, column = int(element.get("r", row + 2)) - 1, -1
        for cell in element:
            column = _position(cell.attrib["r"])[1] if "r" in cell.attrib else column + 1
            is_formula = cell.find("{*}f") is not None and cell.get("t", "n") == "n"
            if is_formula and is_placeholder(cell.findtext("{*}v")):
                yield row, column
        element.clear()
