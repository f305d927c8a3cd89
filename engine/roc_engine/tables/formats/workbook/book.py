"""Load a workbook's sheets with calamine."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from zipfile import ZipFile

import python_calamine as calamine
from msgspec import Struct

from roc_engine.errors import InputError
from roc_engine.keys.limits import Limits
from roc_engine.keys.spelling import UNCALCULATED, tidy
from roc_engine.tables.file import DataFile
from roc_engine.tables.formats.kinds import WorkbookKind
from roc_engine.tables.formats.stored import as_text
from roc_engine.tables.formats.workbook.marks import Marks
from roc_engine.tables.formats.workbook.ods import ods_marks
from roc_engine.tables.formats.workbook.xlsx import xlsx_marks


class Grid(Struct):
    """A sheet's values from A1 on, in rows of one length."""

    rows: list[list[Any]]
    marks: Marks

    def filled(self, start: int) -> list[int]:
        """Return the rows from `start` on that are not blank."""
        return [at for at in range(start, len(self.rows)) if _is_filled(self.rows[at])]

    def texts(self, row: int) -> list[str]:
        return [tidy(as_text(_value(cell))) for cell in self.rows[row]]

    def column(self, at: int, rows: list[int]) -> list[Any]:
        cells = [self.rows[row][at] for row in rows]
        return list(map(_value, cells)) if calamine.CellError in set(map(type, cells)) else cells


class Book:
    def __init__(self, file: DataFile, kind: WorkbookKind, limits: Limits) -> None:
        self.name, self.content, self.kind, self.limits = file.name, file.content, kind, limits
        self._grids: dict[str, Grid] = {}
        with self._reading():
            if kind != "xls":
                size = sum(entry.file_size for entry in self._archive().infolist())
                limits.require("file_bytes", size, f"bytes in {file.name}, once unpacked,", "data")
            self._book = calamine.load_workbook(io.BytesIO(file.content))
        sheets = [
            s for s in self._book.sheets_metadata if s.typ == calamine.SheetTypeEnum.WorkSheet
        ]
        if not sheets:
            raise InputError(f"the file {file.name} has no sheet of cells.", "data")
        self.titles = [sheet.name for sheet in sheets]
        self.visible = [s.name for s in sheets if s.visible == calamine.SheetVisibleEnum.Visible]

    def grid(self, title: str) -> Grid:
        if title not in self._grids:
            with self._reading():
                self._grids[title] = self._load(title)
        return self._grids[title]

    def _load(self, title: str) -> Grid:
        # calamine reserves memory for every cell up to the last value, so that is checked first.
        marks = self._marks(title)
        self._require_area(marks.area, title)
        sheet = self._book.get_sheet_by_name(title, load_merged_cells=False)
        corners = [*marks.uncalculated, sheet.end or (-1, -1)]
        height, width = (max(indexes) + 1 for indexes in zip(*corners, strict=True))
        self._require_area(height * width, title)
        rows: list[list[Any]] = []
        if sheet.end is not None:
            rows = sheet.to_python(skip_empty_area=False, preserve_errors=True, empty_as_none=True)
        if marks.uncalculated:
            rows += [[]] * (height - len(rows))
            rows = [row + [None] * (width - len(row)) for row in rows]
            for row, column in marks.uncalculated:
                rows[row][column] = UNCALCULATED
        return Grid(rows, marks)

    def _marks(self, title: str) -> Marks:
        if self.kind == "xls":
            from roc_engine.tables.formats.workbook.xls import xls_marks

            sheet = self._book.get_sheet_by_name(title, load_merged_cells=True)
            return xls_marks(self.content, sheet)
        return (xlsx_marks if self.kind == "xlsx" else ods_marks)(self._archive(), title)

    def _archive(self) -> ZipFile:
        return ZipFile(io.BytesIO(self.content))

    def _require_area(self, cells: int, title: str) -> None:
        what = f"cells up to the last value in {self.name}, sheet {title},"
        self.limits.require("cells", cells, what, "data")

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except (InputError, KeyboardInterrupt, SystemExit):
            raise
        except BaseException as error:  # calamine's panic at a damaged file is not an Exception
            is_locked = "EncryptedPackage".encode("utf-16-le") in self.content
            if is_locked or isinstance(error, calamine.PasswordError):
                problem = "has a password. Save a copy without one"
            elif isinstance(error, OverflowError):
                problem = "has a date or time out of range. Mend it, or format it as a number"
            else:
                problem = "is damaged, or is not a workbook. Save it as xlsx or as CSV"
            raise InputError(f"the file {self.name} {problem}.", "data") from error


def _is_filled(row: list[Any]) -> bool:
    first = row[0]  # mostly an id, which settles it
    if type(first) is float or (type(first) is str and first[:1].isalnum()):
        return True
    return any(cell is not None and (not isinstance(cell, str) or tidy(cell)) for cell in row)


def _value(cell: Any) -> Any:
    return cell.value if type(cell) is calamine.CellError else cell
