"""Find the merged cells, hidden rows and uncalculated formulas of an OpenDocument sheet."""

import io
from xml.etree import ElementTree
from zipfile import ZipFile

from roc_engine.tables.formats.workbook.marks import CellRange, Marks

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_VALUE_TYPE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value-type"
_SIGNS = (b"rows-spanned=", b"visibility=", b"formula=")
_SHEET_ROWS = 1 << 20


def ods_marks(archive: ZipFile, title: str) -> Marks:
    xml, marks = archive.read("content.xml"), Marks()
    if not any(sign in xml for sign in _SIGNS):
        return marks
    row, is_chosen = 0, False
    for event, element in ElementTree.iterparse(io.BytesIO(xml), ("start", "end")):
        if event == "start" and element.tag == f"{_TABLE}table":
            is_chosen = element.get(f"{_TABLE}name") == title
        elif event == "end" and element.tag == f"{_TABLE}table-row":
            if is_chosen:
                rows = range(row, min(row + _count(element, "rows-repeated"), _SHEET_ROWS))
                _mark_rows(element, rows, marks)
                row = rows.stop
            element.clear()
    return marks


def _mark_rows(element: ElementTree.Element, rows: range, marks: Marks) -> None:
    if element.get(f"{_TABLE}visibility", "visible") != "visible":
        marks.hidden.update(rows)
    column = 0
    for cell in element:
        columns = range(column, column + _count(cell, "columns-repeated"))
        if (height := _count(cell, "rows-spanned")) > 1:
            right = column + _count(cell, "columns-spanned") - 1
            marks.merged.append(CellRange(rows.start, column, rows.start + height - 1, right))
        # A formula whose result is empty text still has a paragraph.
        if f"{_TABLE}formula" in cell.attrib and _VALUE_TYPE not in cell.attrib and not len(cell):
            marks.uncalculated += [(rows.start, at) for at in columns]
        column = columns.stop


def _count(element: ElementTree.Element, what: str) -> int:
    return int(element.get(f"{_TABLE}number-{what}", 1))
