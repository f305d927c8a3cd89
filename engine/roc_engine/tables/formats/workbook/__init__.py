"""Read columns from a workbook. Cells give their stored values, in hidden rows too."""

from bisect import bisect_left, bisect_right
from collections.abc import Collection
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from roc_engine.errors import InputError, KeyPath, listed, suggestion
from roc_engine.keys.limits import Limits
from roc_engine.keys.spelling import loose_name, usual_mark
from roc_engine.tables.cells import Cells
from roc_engine.tables.file import DataFile
from roc_engine.tables.formats.footnotes import FOOTNOTES_WITHIN, Roles, table_length
from roc_engine.tables.formats.header import (
    HEADER_WITHIN,
    SAMPLED_ROWS,
    numbered,
    require_header,
    require_numbers,
    under_titles,
)
from roc_engine.tables.formats.kinds import WorkbookKind
from roc_engine.tables.formats.stored import stored_cells
from roc_engine.tables.formats.workbook.book import Book, Grid
from roc_engine.tables.formats.workbook.marks import CellRange
from roc_engine.tables.table import DataTable, Wanted, find_columns, named_in


class _SheetHeader(NamedTuple):
    names: list[str]
    start: int  # the first row under it, from 0


def workbook_table(
    file: DataFile,
    kind: WorkbookKind,
    sheet: str | None,
    header: bool | None,
    wanted: Wanted,
    limits: Limits,
    ids: Collection[KeyPath],
) -> DataTable:
    """Return the wanted columns of a sheet. Only the columns of `ids` may have merged cells."""
    book = file.once("book", lambda: Book(file, kind, limits))
    has_header = header is not False
    title = _only_sheet(book, wanted, has_header) if sheet is None else _named_sheet(book, sheet)
    source = f"{file.name}, sheet {title}" if len(book.titles) > 1 else file.name
    grid = book.grid(title)
    names, start = _header(grid, wanted, has_header)
    if not has_header:
        require_numbers(wanted, len(names), source)
    found = find_columns(names, wanted, source)
    filled = file.once((title, start), lambda: grid.filled(start))
    first_rows = list(map(grid.texts, filled[:SAMPLED_ROWS]))
    rows = _without_footnotes(grid, filled, first_rows, Roles.of(found))
    if not rows:
        raise InputError(f"there are no rows under the header in {source}.", "data")
    tall = [s for s in grid.marks.merged if start <= s.top <= rows[-1] and s.top < s.bottom]
    columns: dict[KeyPath, tuple[str, Cells]] = {}
    for key, at in found.items():
        merged = [span for span in tall if span.left <= at <= span.right]
        for span in merged:
            if key not in ids or span.left < at:
                raise InputError(
                    f"in {source}, the cells {span} of `{names[at]}` are merged, so only "
                    "their first row has the value. Unmerge them and fill in each row.",
                    *key,
                )
        read = partial(_cells, grid, at, rows, merged)
        columns[key] = names[at], file.once((title, start, len(rows), at), read)
    table = DataTable(
        columns,
        names,
        source,
        lambda row: f"row {rows[row] + 1}",
        (file.content, title),
        is_file=True,
        after_gaps=[at for at, (a, b) in enumerate(pairwise([start - 1, *rows])) if b - a > 1],
        hidden=[at for at, row in enumerate(rows) if row in grid.marks.hidden],
    )
    if header is None:
        require_header(table, first_rows, f"row {start}")
    return table


def _named_sheet(book: Book, sheet: str) -> str:
    near = (title for title in book.titles if loose_name(title) == loose_name(sheet))
    if (title := sheet if sheet in book.titles else next(near, None)) is None:
        hint = suggestion(sheet, book.titles)
        raise InputError(f"there is no sheet `{sheet}` in {book.name}. {hint}", "sheet")
    return title


def _only_sheet(book: Book, wanted: Wanted, has_header: bool) -> str:
    """Return the visible sheet that has the wanted columns, or else the one with most."""
    found = {
        title: named_in(_header(book.grid(title), wanted, has_header).names, wanted)
        for title in book.visible or book.titles
    }
    complete = [title for title in found if found[title] == len(wanted)]
    if len(complete) > 1:
        raise InputError(
            f"the sheets {listed(complete)} of {book.name} all have these columns. "
            "Choose one with `sheet`.",
            "data",
        )
    return max(found, key=found.__getitem__)


def _header(grid: Grid, wanted: Wanted, has_header: bool) -> _SheetHeader:
    """Return the first row with the most wanted names, or with none the first of the fullest."""
    if not grid.rows:
        return _SheetHeader([], 0)
    head = map(grid.texts, range(min(len(grid.rows), HEADER_WITHIN)))
    if not has_header:
        return _SheetHeader(numbered(len(grid.rows[0])), under_titles(head))
    best, most = _SheetHeader([], 0), (0, 0)
    for row, names in enumerate(head):
        found = named_in(names, wanted)
        if (merit := (found, 0 if found else sum(map(bool, names)))) > most:
            best, most = _SheetHeader(names, row + 1), merit
        if found == len(wanted):
            break
    return best


def _without_footnotes(
    grid: Grid, rows: list[int], first_rows: list[list[str]], roles: Roles
) -> list[int]:
    if not rows:
        return rows
    last = range(max(rows[0], rows[-1] - FOOTNOTES_WITHIN), rows[-1] + 1)
    end = last.start + table_length(list(map(grid.texts, last)), first_rows, roles)
    return rows[: bisect_left(rows, end)]


def _cells(grid: Grid, at: int, rows: list[int], merged: list[CellRange]) -> Cells:
    """Return a column's cells, with the value of merged cells in each row that they span."""
    holders = rows.copy()
    for span in merged:
        first, end = bisect_left(rows, span.top), bisect_right(rows, span.bottom)
        holders[first:end] = [span.top] * (end - first)
    first_rows = (grid.rows[row] for row in rows[:HEADER_WITHIN])
    file_mark = usual_mark([cell for cell in row if isinstance(cell, str)] for row in first_rows)
    return stored_cells(grid.column(at, holders), file_mark)
