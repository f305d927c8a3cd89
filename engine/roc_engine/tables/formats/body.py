"""Split a text file's rows with Python's own reader."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from itertools import islice

from msgspec import Struct, field

from roc_engine.errors import InputError
from roc_engine.keys.limits import Limits
from roc_engine.keys.spelling import unguarded
from roc_engine.tables.arrays import cells_of
from roc_engine.tables.cells import Cells, SpelledCells
from roc_engine.tables.formats.footnotes import is_blank
from roc_engine.tables.formats.layout import Layout


class Body(Struct):
    """The rows between the header and the footnotes, without the blank ones."""

    name: str
    text: bytes
    layout: Layout
    end: int
    columns: dict[int, Cells] = field(default_factory=dict)
    after_gaps: list[int] = field(default_factory=list)

    def parse(self, positions: set[int], limits: Limits) -> None:
        if self.layout.has_row_names:
            positions = positions | {0}
        columns = self._split(positions, limits)
        if not (rows := len(columns[min(positions)])):
            raise InputError(f"the file {self.name} has no rows under its header.", "data")
        if self.layout.has_row_names and len(columns[0].words().spellings) < rows:
            raise self._error(self.place(0), "the row has one cell more than the header.")
        self.columns |= columns

    def place(self, row: int) -> str:
        line, _ = next(islice(self._records(), row, None), (None, None))
        return f"data row {row + 1}" if line is None else f"line {line}"

    def _split(self, positions: set[int], limits: Limits) -> dict[int, Cells]:
        rows: list[list[str]] = []
        self.after_gaps, expected = [], self.layout.lines_before + 1
        for line, cells in self._records():
            if cells is None or len(cells) != len(self.layout.names):
                raise self._misshapen()
            if line > expected:
                self.after_gaps.append(len(rows))
            breaks = len(re.findall(r"\r\n?|\n", " ".join(cells)))
            for at, cell in enumerate(cells if breaks else ()):
                if all(re.search(pattern, cell) for pattern in self._signs_of_rows(at)):
                    raise self._stray_quote(f"line {line}")
            rows.append(cells)
            expected = line + breaks + 1
        self._require_rows(len(rows), limits)
        return {at: self._spelled(row[at] for row in rows) for at in positions}

    def _spelled(self, column: Iterable[str]) -> Cells:
        words = cells_of(list(map(unguarded, column)), ("data",)).words()
        return SpelledCells(words, self.layout.file_mark)

    def _require_rows(self, rows: int, limits: Limits) -> None:
        limits.require("rows", rows, f"rows or more in {self.name}", "data")

    def _records(self) -> Iterator[tuple[int, list[str] | None]]:
        """Yield each row with its first line. A row that cannot be read is None, and last."""
        stream = io.BytesIO(self.text[: self.end])
        stream.seek(self.layout.start)
        lines = io.TextIOWrapper(stream, "utf-8", newline="")
        reader = csv.reader(lines, delimiter=self.layout.separator, escapechar=self.layout.escape)
        line = first = self.layout.lines_before + 1
        try:
            for cells in reader:
                if not is_blank(cells):
                    yield line, cells
                line = first + reader.line_num
        except csv.Error:
            yield line, None

    def _misshapen(self) -> InputError:
        width = len(self.layout.names)
        for line, cells in self._records():
            if cells is None or (len(cells) != width and "\n" in "".join(cells)):
                return self._stray_quote(f"line {line}")
            if len(cells) != width:
                advice = (
                    "Put quotes around a cell that holds the separator."
                    if len(cells) > width
                    else "Fill in the row, with NA for an empty cell, or remove it if it is a note."
                )
                problem = f"the table has {width} columns but this row has {len(cells)}. {advice}"
                return self._error(f"line {line}", problem)
        return InputError(f"the file {self.name} cannot be read as a table.", "data")

    def _signs_of_rows(self, at: int) -> tuple[str, str]:
        """Return two patterns that a cell of this column fits if its lines are rows themselves."""
        separator = f"\\x{ord(self.layout.separator):02x}"
        cell, last = rf"[^\r\n{separator}]*{separator}", len(self.layout.names) - 1
        # The rest of its own row, and then the next row as far as this column.
        after, before = min(last - at, 50), min(at, 50)
        shape = rf"^({cell}){{{after}}}[^\r\n]*[\r\n]+({cell}){{{before}}}"
        # Prose has commas too, but with a space after them and more than a number between.
        tabular = rf"{separator}[^ \r\n]|[\r\n{separator}] ?-?[0-9][0-9.]*($|[\r\n{separator}])"
        return shape, tabular

    def _stray_quote(self, place: str) -> InputError:
        return self._error(
            place, 'a quote (") opens a cell that swallows the rows below. Close or remove it.'
        )

    def _error(self, place: str, problem: str) -> InputError:
        return InputError(f"in {self.name}, {place}, {problem}", "data")
