"""Read a column for a formula, marking the rows that cannot be read instead of refusing them."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from roc_engine.errors import InputError
from roc_engine.keys.spelling import is_missing, is_sheet_error, meaning, tidy
from roc_engine.stats.ranking import Floats
from roc_engine.stats.sample import Mask
from roc_engine.tables.cells import NumberCells, WordCells
from roc_engine.tables.column import Column
from roc_engine.tables.dates import NO_DATE, read_dates
from roc_engine.tables.labelled import LabelledCells
from roc_engine.tables.preparing.assembled import from_sources, sources_of


class Flaw(NamedTuple):
    """Rows that have no proper value, and the error for any one of them."""

    rows: Mask
    error: Callable[[int], InputError]


class Marked(NamedTuple):
    """A value for each row. It is NaN where it is missing or flawed."""

    values: Floats  # numbers, days, 0 and 1 for false and true, or indexes in `words`
    flaws: tuple[Flaw, ...] = ()
    words: list[str] | None = None

    def refuse(self, rows: Mask | None) -> None:
        """Raise the error of the first flaw among these rows, or among all."""
        for flaw in self.flaws:
            if (flawed := flaw.rows if rows is None else flaw.rows & rows).any():
                raise flaw.error(int(flawed.argmax()))

    def as_cells(self) -> WordCells:
        assert self.words is not None
        return WordCells(np.fmax(self.values + 1, 0).astype(np.int32), ["", *self.words])


def flaws(rows: Mask, error: Callable[[int], InputError]) -> tuple[Flaw, ...]:
    return (Flaw(rows, error),) if rows.any() else ()


def marked_numbers(column: Column) -> Marked:
    try:
        return _marked_numbers(column)
    except InputError as error:  # of the whole column, such as an unclear decimal mark
        size, faults = len(column.cells), error.faults
    return Marked(
        np.full(size, np.nan), flaws(np.ones(size, bool), lambda _: InputError.of(faults))
    )


def _marked_numbers(column: Column) -> Marked:
    values, absent = column.raw_numbers()
    if (is_word := column.words_among(absent)) is None:
        if not isinstance(column.cells, LabelledCells) and not column.missing_codes:
            column = replace(
                column, cells=NumberCells(values, absent)
            )  # and need not be read again
        return Marked(_floats(column))
    floats, rows = np.full(len(is_word), np.nan), np.flatnonzero(~is_word)
    floats[rows] = _floats(column.take(rows)) if len(rows) else np.nan
    return Marked(floats, flaws(is_word, column.not_a_number))


def _floats(column: Column) -> Floats:
    values, absent = column.numbers()
    # Through its text a float32 0.7 is 0.7, as it is in a published copy.
    floats = np.asarray(values.astype(str) if values.dtype == np.float32 else values, np.float64)
    return floats if absent is None else np.where(absent, np.nan, floats)


def marked_words(column: Column) -> Marked:
    cells = column.cells.words()
    words, codes = list(map(tidy, cells.spellings)), column.missing_codes
    is_blank = np.array([is_missing(w) or bool(codes and meaning(w) in codes) for w in words])
    is_error = np.array(list(map(is_sheet_error, words))) & ~is_blank
    values = np.where(is_blank, np.nan, np.arange(len(words)))[cells.codes]
    return Marked(values, flaws(is_error[cells.codes], lambda row: column.error(row, "")), words)


def marked_dates(column: Column) -> Marked:
    """Read dates. Each file settles by itself whether days or months come first."""
    moments = from_sources(column, list(map(read_dates, sources_of(column))), np.nan)
    is_other = np.isinf(moments)
    found = flaws(is_other, lambda row: column.error(row, NO_DATE))
    return Marked(np.where(is_other, np.nan, moments), found)
