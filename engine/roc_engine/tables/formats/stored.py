"""Make cells of the typed values that a workbook or a statistics package stores."""

import datetime
import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from roc_engine.keys.spelling import TWO_WAYS, is_missing, tidy
from roc_engine.tables.arrays import cells_of
from roc_engine.tables.cells import EXACT_INTEGERS, Cells, NumberCells, SpelledCells


def stored_cells(values: Sequence[Any], file_mark: str = ".") -> Cells:
    """Make cells of numbers, text, dates or None. Whole numbers are integers, as in a CSV file."""
    types = set(map(type, values))
    if types == {float}:
        numbers = np.array(values)
        is_whole = (numbers == np.floor(numbers)) & (abs(numbers) <= EXACT_INTEGERS)
        return NumberCells(numbers.astype(np.int64) if is_whole.all() else numbers)
    if types != {str}:
        values = list(map(_plain, values))
    if all(is_missing(tidy(value)) for value in set(values) if isinstance(value, str)):
        return cells_of([None if isinstance(value, str) else value for value in values], ("data",))
    texts = values if types == {str} else list(map(as_text, values))
    return SpelledCells(cells_of(texts, ("data",)).words(), file_mark)


def as_text(value: Any) -> str:
    value = _plain(value)
    text = "" if value is None else str(value)
    # One more zero keeps a stored number from being taken for thousands.
    return f"{text}0" if isinstance(value, float) and re.fullmatch(TWO_WAYS, text) else text


def _plain(value: Any) -> Any:
    if type(value) is float:
        return int(value) if value.is_integer() and abs(value) <= EXACT_INTEGERS else value
    if type(value) is datetime.date:  # a sheet's date is a moment, whose time is midnight
        return datetime.datetime.combine(value, datetime.time())
    return value
