"""Record a sheet's merged cells, hidden rows and uncalculated formulas, counting from 0."""

from typing import NamedTuple

from msgspec import Struct, field


class CellRange(NamedTuple):
    """A rectangle of cells, with its last row and column."""

    top: int
    left: int
    bottom: int
    right: int

    def __str__(self) -> str:
        return f"{_letters(self.left)}{self.top + 1}:{_letters(self.right)}{self.bottom + 1}"


class Marks(Struct):
    merged: list[CellRange] = field(default_factory=list)
    hidden: set[int] = field(default_factory=set)  # rows, whether by hand or by a filter
    uncalculated: list[tuple[int, int]] = field(default_factory=list)  # formulas with no result
    area: int = 0  # at most this many cells lie between A1 and the last value, if that is known


def _letters(column: int) -> str:
    before, last = divmod(column, 26)
    return (_letters(before - 1) if before else "") + chr(ord("A") + last)
