"""Open a workbook, even with the python-calamine 0.6 of Pyodide's own distribution.

That version gives an error such as #DIV/0! as an empty cell, which would drop its row unasked.
"""

import re
from types import SimpleNamespace
from typing import Any

import python_calamine as calamine
import xlrd

from roc_engine.errors import InputError
from roc_engine.keys.limits import Limits
from roc_engine.tables.file import DataFile
from roc_engine.tables.formats.kinds import WorkbookKind
from roc_engine.tables.formats.workbook.book import Book

_KEEPS_ERRORS = hasattr(calamine, "CellError")
_ERROR_CELL = re.compile(rb"<[^<>]*(\st=[\"']e|value-type=[\"']error)[\"']")


def open_book(file: DataFile, kind: WorkbookKind, limits: Limits) -> Book:
    return (Book if _KEEPS_ERRORS else _OlderBook)(file, kind, limits)


class _OlderBook(Book):
    """A workbook that is refused if it has an error cell."""

    def __init__(self, file: DataFile, kind: WorkbookKind, limits: Limits) -> None:
        super().__init__(file, kind, limits)
        with self._reading():
            if self._has_errors():
                raise InputError(
                    f"{file.name} has a cell with an error, such as `#N/A` or `#DIV/0!`, which "
                    "cannot be read from a workbook here. Copy the cells and paste them."
                )
        vars(calamine).setdefault("CellError", _AbsentErrorCell)
        older = self._book

        def sheet_named(title: str, **_: object) -> Any:
            sheet = older.get_sheet_by_name(title)
            return SimpleNamespace(
                name=title,
                merged_cell_ranges=sheet.merged_cell_ranges or [],
                end=sheet.end,
                to_python=lambda **_: sheet.to_python(skip_empty_area=False),
            )

        adapted: Any = SimpleNamespace(get_sheet_by_name=sheet_named)
        self._book = adapted

    def _has_errors(self) -> bool:
        if self.kind == "xls":
            sheets = xlrd.open_workbook(file_contents=self.content).sheets()
            rows = (sheet.row_types(row) for sheet in sheets for row in range(sheet.nrows))
            return any(xlrd.XL_CELL_ERROR in types for types in rows)
        archive = self._archive()
        parts = (name for name in archive.namelist() if name.lower().endswith(".xml"))
        return any(_ERROR_CELL.search(archive.read(name)) for name in parts)


class _AbsentErrorCell:
    """Stands in for the type of an error cell, of which this version makes none."""
