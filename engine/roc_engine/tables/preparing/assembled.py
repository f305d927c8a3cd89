"""Columns whose rows are drawn from other columns, as stacking and joining make them."""

from collections.abc import Callable
from itertools import accumulate
from typing import Any

import numpy as np
from msgspec import Struct
from msgspec.structs import replace
from numpy.typing import NDArray

from roc_engine.errors import CellError
from roc_engine.stats.sample import Indices
from roc_engine.tables.cells import NumberCells, Numbers, WordCells, if_any
from roc_engine.tables.column import Column
from roc_engine.tables.labelled import LabelledCells


class AssembledCells(Struct, frozen=True):
    """Each part is read by its own file's rules, and only in the rows that are in use."""

    parts: list[Column]
    rows: Indices  # each row's place in the parts, set end to end, or -1 for a blank

    def __len__(self) -> int:
        return len(self.rows)

    def take(self, rows: Indices) -> "AssembledCells":
        return replace(self, rows=self.rows[rows])

    @property
    def starts(self) -> list[int]:
        return list(accumulate((len(part.cells) for part in self.parts), initial=0))

    def spread(self, by_part: list[NDArray[Any]], blank: object) -> NDArray[Any]:
        """Turn an array for each whole part into one for these rows."""
        return np.concatenate([*by_part, np.array([blank], by_part[0].dtype)])[self.rows]

    def place(self, row: int) -> str:
        """Say which file and line a row is from."""
        at = int(np.searchsorted(self.starts, self.rows[row], "right")) - 1
        return located(self.parts[at], int(self.rows[row]) - self.starts[at])

    def numbers(self, decimal: str | None = None) -> Numbers:
        starts = self.starts
        used = np.zeros(starts[-1] + 1, bool)
        used[self.rows] = True
        read = []
        for part, start, end in zip(self.parts, starts, starts[1:], strict=False):
            if not len(rows := np.flatnonzero(used[start:end])):
                continue
            try:
                is_whole = len(rows) == end - start
                cells = part.cells if is_whole else part.cells.take(rows)
                places = slice(start, end) if is_whole else start + rows
                read.append((places, *cells.numbers(part.decimal)))
                if isinstance(cells, LabelledCells) and isinstance(cells.codes, NumberCells):
                    part.take(rows).numbers()  # which refuses a 99 that is labelled "Missing"
            except CellError as error:
                row = int(np.argmax(self.rows == start + rows[error.row]))
                raise CellError(row, error.problem) from None
        kind = np.result_type(*(own.dtype for _, own, _ in read)) if read else np.dtype(np.int64)
        values, absent = np.zeros(len(used), kind), np.ones(len(used), bool)
        for at, own, gaps in read:
            # Through its text a float32 0.7 ties with another file's 0.7.
            values[at] = own.astype(str).astype(kind) if kind != own.dtype == np.float32 else own
            absent[at] = False if gaps is None else gaps
        return Numbers(values[self.rows], if_any(absent[self.rows]))

    def words(self) -> WordCells:
        index, codes = {"": 0}, []
        for own in (part.cells.words() for part in self.parts):
            renumbered = [index.setdefault(word, len(index)) for word in own.spellings]
            codes.append(np.array(renumbered, np.int32)[own.codes])
        return WordCells(self.spread(codes, 0), list(index))


def located(column: Column, row: int) -> str:
    return ", ".join(filter(None, [column.source, column.place(row)]))


def assembled(parts: list[Column], rows: Indices, place: Callable[[int], str]) -> Column:
    """Make a column of these rows of the parts. `place` tells where a blank row is from."""
    cells = AssembledCells(parts, rows)
    column = replace(
        parts[0],
        cells=cells,
        source="",
        place=lambda row: place(row) if rows[row] < 0 else cells.place(row),
    )
    labelled = [part.cells for part in parts if isinstance(part.cells, LabelledCells)]
    if len(labelled) == len(parts) and all(own.labels == labelled[0].labels for own in labelled):
        bare = [replace(part, cells=own.codes) for part, own in zip(parts, labelled, strict=True)]
        column.cells = replace(labelled[0], codes=AssembledCells(bare, rows))
    return column


def sources_of(column: Column) -> list[Column]:
    """List the whole columns that this one is drawn from."""
    cells = _assembly(column)
    return [column] if cells is None else cells.parts


def from_sources(column: Column, arrays: list[NDArray[Any]], blank: object) -> NDArray[Any]:
    """Turn an array for each of `sources_of(column)` into one for the column's own rows."""
    cells = _assembly(column)
    return arrays[0] if cells is None else cells.spread(arrays, blank)


def _assembly(column: Column) -> AssembledCells | None:
    cells = column.cells.codes if isinstance(column.cells, LabelledCells) else column.cells
    return cells if isinstance(cells, AssembledCells) else None
