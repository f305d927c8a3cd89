"""Store a column's cells, in forms that can each be read as numbers or as words."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from roc_engine.errors import CellError
from roc_engine.keys.spelling import meaning, tidy
from roc_engine.stats.sample import Indices, Mask, Scores
from roc_engine.tables.numerals import respelled

Codes = NDArray[np.signedinteger[Any]]

# Up to here a float holds every whole number.
EXACT_INTEGERS = 2**53


class Numbers(NamedTuple):
    """A column's numbers. `absent` marks the rows that hold none, and is None if all do."""

    values: Scores
    absent: Mask | None = None


class Cells(Protocol):
    def __len__(self) -> int: ...

    def take(self, rows: Indices) -> "Cells": ...

    def numbers(self, decimal: str | None) -> Numbers: ...

    def words(self) -> "WordCells": ...


def if_any(mask: Mask) -> Mask | None:
    return mask if np.count_nonzero(mask) else None


def either(first: Mask | None, second: Mask | None) -> Mask | None:
    if first is None or second is None:
        return second if first is None else first
    return first | second


class WordCells(Struct, frozen=True):
    """Cells of text, as each row's index in `spellings`, which may repeat or go unused."""

    codes: Codes
    spellings: Sequence[str]

    def __len__(self) -> int:
        return len(self.codes)

    def take(self, rows: Indices) -> "WordCells":
        return WordCells(self.codes[rows], self.spellings)

    def words(self) -> "WordCells":
        return self

    def first_row(self, code: int) -> int:
        return int(np.argmax(self.codes == code))

    def tally(self) -> list[int]:
        """Return how many rows have each spelling."""
        if 2 <= len(self.spellings) <= 4:  # a few comparisons are faster than `bincount`
            later = [
                int(np.count_nonzero(self.codes == at)) for at in range(1, len(self.spellings))
            ]
            return [len(self) - sum(later), *later]
        counts: list[int] = np.bincount(self.codes, minlength=len(self.spellings)).tolist()
        return counts

    def numbers(self, decimal: str | None = None) -> Numbers:
        if decimal == "comma" or (decimal and any("," in word for word in self.spellings)):
            return SpelledCells(self).numbers(decimal)
        meant = [
            meaning(tidy(spelling)) if rows else ""
            for spelling, rows in zip(self.spellings, self.tally(), strict=True)
        ]
        absent = np.array([isinstance(number, str) for number in meant], bool)
        numbers = [0 if isinstance(number, str) else number for number in meant]
        return Numbers(self._exactly(numbers)[self.codes], if_any(absent[self.codes]))

    def _exactly(self, numbers: list[int | float]) -> Scores:
        if all(isinstance(number, int) for number in numbers):
            for dtype in (np.int64, np.uint64):
                bounds = np.iinfo(dtype)
                if bounds.min <= min(numbers, default=0) <= max(numbers, default=0) <= bounds.max:
                    return np.array(numbers, dtype)
        rounded: dict[float, int | float] = {}
        for code, number in enumerate(numbers):
            if rounded.setdefault(float(number), number) != number:
                raise CellError(
                    self.first_row(code),
                    "which has too many digits to keep its order among the column's other "
                    "numbers. Subtract a constant from the scores, or use their ranks.",
                )
        return np.array(numbers, np.float64)


class SpelledCells(Struct, frozen=True):
    """Text that Python holds, which may spell numbers in any of the ways that a CSV file does."""

    cells: WordCells
    file_mark: str = "."

    def __len__(self) -> int:
        return len(self.cells)

    def take(self, rows: Indices) -> "SpelledCells":
        return SpelledCells(self.cells.take(rows), self.file_mark)

    def words(self) -> WordCells:
        return self.cells

    def numbers(self, decimal: str | None) -> Numbers:
        codes, spellings = self.cells.codes, self.cells.spellings
        return WordCells(codes, respelled(spellings, codes, decimal, self.file_mark)).numbers()


_FEW_CODES = 1000


class NumberCells(Struct, frozen=True):
    """Cells of numbers or booleans. NaN is missing, as are the rows that `masked` marks."""

    values: Scores
    masked: Mask | None = None

    def __len__(self) -> int:
        return len(self.values)

    def take(self, rows: Indices) -> "NumberCells":
        return NumberCells(self.values[rows], None if self.masked is None else self.masked[rows])

    def numbers(self, decimal: str | None = None) -> Numbers:
        values, kind = self.values, self.values.dtype.kind
        if kind != "f":
            wide = np.uint64 if kind == "u" and values.itemsize == 8 else np.int64
            return Numbers(values.astype(wide, copy=False), self.masked)
        values = values.astype(np.float32 if values.itemsize <= 4 else np.float64, copy=False)
        return Numbers(values, either(self.masked, if_any(np.isnan(values))))

    def words(self) -> WordCells:
        values = self.values
        two = ("false", "true") if values.dtype.kind == "b" else ("0", "1")
        # An outcome is mostly 0 or 1, which needs no sorting.
        ones = values.astype(bool, copy=False)
        if ones is values or np.count_nonzero(ones) == np.count_nonzero(values == 1):
            found = WordCells(ones.view(np.int8), two)
        elif values.dtype.kind == "i" and values.min() >= 0 and values.max() < _FEW_CODES:
            occurs = np.bincount(values) > 0  # nor do codes such as a centre's
            found = WordCells((occurs.cumsum() - 1)[values], spelled(np.flatnonzero(occurs)))
        else:
            distinct, codes = np.unique(values, return_inverse=True)
            found = WordCells(codes, [text.removesuffix(".0") for text in spelled(distinct)])
        if self.masked is None:
            return found
        blanked = np.where(self.masked, np.intp(len(found.spellings)), found.codes)
        return WordCells(blanked, [*found.spellings, ""])


def spelled(values: Scores) -> list[str]:
    """Return the shortest text that reads back as each number, in its own precision."""
    if values.dtype == np.float32:
        return list(map(str, values))
    return list(map(repr, values.tolist()))


def past_exact(values: Scores) -> bool:
    """Return whether any finite value is so large that a float may have rounded a whole number."""
    large = (values >= EXACT_INTEGERS) | (values <= -float(EXACT_INTEGERS))
    return bool(np.isfinite(values[large]).any())
