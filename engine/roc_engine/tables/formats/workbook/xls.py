"""Find the merged cells and hidden rows of a sheet in Excel's older format."""

import io
import re

import xlrd
from python_calamine import CalamineSheet
from xlrd.compdoc import CompDoc

from roc_engine.tables.formats.workbook.marks import CellRange, Marks

# A ROW record's type and length, and 12 bytes later its flags, of which 0x20 hides it.
_MAY_BE_HIDDEN_ROW = re.compile(rb"\x08\x02\x10\x00(?=.{12}[ -?`-\x7f\xa0-\xbf\xe0-\xff])", re.S)


def xls_marks(content: bytes, sheet: CalamineSheet) -> Marks:
    merged = [CellRange(*first, *last) for first, last in sheet.merged_cell_ranges]
    return Marks(merged, _hidden_rows(content, sheet.name))


def _hidden_rows(content: bytes, title: str) -> set[int]:
    # xlrd takes five times as long as calamine, so it is asked only if there may be any.
    records = CompDoc(content, io.StringIO()).get_named_stream("Workbook")
    if records and not _MAY_BE_HIDDEN_ROW.search(records):
        return set()
    with xlrd.open_workbook(
        file_contents=content, formatting_info=True, on_demand=True, logfile=io.StringIO()
    ) as book:
        return {row for row, facts in book.sheet_by_name(title).rowinfo_map.items() if facts.hidden}
