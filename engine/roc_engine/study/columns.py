"""Read a column as its role says."""

import re

import numpy as np
from msgspec import Struct

from roc_engine.errors import InputError
from roc_engine.keys.declaring import Role
from roc_engine.keys.spelling import GRADE, as_number, is_missing, meaning, tidy, without_zeros
from roc_engine.stats.sample import Mask, Scores
from roc_engine.stats.variables import Picks, Variable
from roc_engine.study.ids import id_ranks
from roc_engine.study.indeterminate import without_result
from roc_engine.tables.cells import Numbers
from roc_engine.tables.column import Column, ColumnLabels
from roc_engine.tables.labelled import LabelledCells


class ReadColumn(Struct, frozen=True):
    """A column's values in the rows that pass `where`."""

    column: Column
    role: Role  # never `number or label`, which reading settles
    values: Scores  # numbers, weights, the codes of labels or the ranks of ids
    absent: Mask | None = None
    labels: ColumnLabels | None = None
    keep_missing: bool = False

    @property
    def missing(self) -> Mask | None:
        """Return the rows that have no value, nor an indeterminate result."""
        return without_result(self.absent, self.column.indeterminate)

    def variable(self, picks: Picks) -> Variable:
        values = self.values[picks]
        missing = np.zeros(len(values), bool) if self.absent is None else self.absent[picks]
        words = None if self.labels is None else self.labels.words
        first = self.labels.in_own_order() if self.labels else []
        return Variable(self.column.name, values, words, missing, first)


def read_column(column: Column, role: Role, keep_missing: bool = False) -> ReadColumn:
    if role == "number or label" and _is_labelled(column):
        role = "label"
    if role == "number or label":
        try:
            return read_column(column, "number", keep_missing)
        except InputError:
            if _has_measurements(column):
                raise
            role = "label"
    if role == "label":
        labels = column.labels()
        return ReadColumn(column, role, labels.codes, labels.absent, labels, keep_missing)
    if role == "id":
        values, absent = id_ranks(column)
    else:
        values, absent = _weights(column) if role == "weight" else column.numbers()
    return ReadColumn(column, role, values, absent, keep_missing=keep_missing)


def _is_labelled(column: Column) -> bool:
    """Tell whether every code in use has a value label, as an SPSS or Stata category does."""
    if not isinstance(column.cells, LabelledCells):
        return False
    codes = column.cells.codes.words()
    used = (codes.spellings[code] for code in np.unique(codes.codes[filled(column)]))
    return all(meaning(tidy(code)) in column.cells.labels for code in used)


def _has_measurements(column: Column) -> bool:
    """Tell whether a column with words in it is one of numbers, and not of categories."""
    cells, numbers = column.leniently().cells.words(), numbers_if_any(column)
    used = (tidy(cells.spellings[code]) for code in np.unique(cells.codes))
    words = [without_zeros(word) for word in used if column.meaning(word) is not None]
    if all(re.fullmatch(rf"(>=?|≥)? ?[0-9]|{GRADE}", word) for word in words):
        return False  # stages such as 1, 2a, 2b and 3, or counts such as 0, 1 and 2+
    others = [word for word in words if as_number(word) is None]
    if len(words) - len(others) > 2 and all(word[0] in "<>≤≥" for word in others):
        return True  # however many lie beyond the assay's limits
    # A typing error among measurements must not turn them all into categories.
    given = np.count_nonzero(filled(column, codes_count=False))
    return bool(2 * np.count_nonzero(~np.isnan(numbers)) > given)


def _weights(column: Column) -> Numbers:
    """Read weights as whole numbers, with 1 where one is missing."""
    values, absent = column.numbers()
    if absent is not None:
        values = np.where(absent, 1, values)
    if not (fit := is_weight(values)).all():
        raise column.error(
            int(np.argmin(fit)),
            "but `weight` is how many people were observed with this row: a whole number. "
            "For sampling weights, use `sampling_weight` instead.",
        )
    return Numbers(values, absent)


def is_weight(values: Scores) -> Mask:
    whole: Mask = (values >= 0) & (values == np.floor(values)) & np.isfinite(values)
    return whole


def numbers_if_any(column: Column) -> Scores:
    """Read cells that need not be clean as floats, with NaN for whatever is no number."""
    column = column.leniently()
    try:
        values, absent = column.numbers()
    except InputError:
        cells = column.cells.words()
        numbers = [as_number(tidy(word)) for word in cells.spellings]
        known = [np.nan if n is None or n in column.missing_codes else n for n in numbers]
        return np.array(known, np.float64)[cells.codes]
    return values if absent is None else np.where(absent, np.nan, values)


def filled(column: Column, *, codes_count: bool = True) -> Mask:
    """Mark the cells that hold something. With `codes_count`, one of `missing_codes` does."""
    cells = column.leniently().cells.words()
    holds = [
        not is_missing(word) and (codes_count or meaning(word) not in column.missing_codes)
        for word in map(tidy, cells.spellings)
    ]
    return np.array(holds, bool)[cells.codes]
