"""Number the ids of one or more tables alike, so that equal ids have equal numbers."""

from collections.abc import Sequence

import numpy as np

from roc_engine.keys.spelling import Meaning
from roc_engine.stats.sample import Indices
from roc_engine.tables.cells import NumberCells
from roc_engine.tables.column import Column
from roc_engine.tables.preparing.assembled import from_sources, sources_of


def id_numbers(tables: Sequence[Sequence[Column]]) -> list[Indices]:
    """Return a number for each row of each table, or -1 where a part of its id is blank.

    Each table gives the columns that together make up an id, in the same order.
    """
    numbers = None
    for columns in zip(*tables, strict=True):
        read = iter(_numbered([part for column in columns for part in sources_of(column)]))
        own = [from_sources(c, [next(read) for _ in sources_of(c)], -1) for c in columns]
        numbers = own if numbers is None else _of_pairs(numbers, own)
    assert numbers is not None
    return numbers


def _of_pairs(firsts: list[Indices], seconds: list[Indices]) -> list[Indices]:
    first, second = np.concatenate(firsts), np.concatenate(seconds)
    pairs = np.unique(first * (second.max() + 1) + second, return_inverse=True)[1]
    numbers = np.where((first < 0) | (second < 0), -1, pairs)
    return np.split(numbers, np.cumsum([len(own) for own in firsts[:-1]]))


def _numbered(columns: list[Column]) -> list[Indices]:
    numbers = None
    if not any(column.missing_codes for column in columns):
        cells = [column.cells for column in columns]
        if all(isinstance(own, NumberCells) for own in cells):
            numbers = _of_numbers(columns)
        elif all(hasattr(own, "text") for own in cells):
            from roc_engine.tables.formats.arrow import plain_id_numbers

            numbers = plain_id_numbers(cells)
    if numbers is None:
        index: dict[Meaning, int] = {}
        return [_of_labels(column, index) for column in columns]
    return np.split(numbers, np.cumsum([len(column.cells) for column in columns[:-1]]))


def _of_numbers(columns: list[Column]) -> Indices | None:
    read = [column.numbers() for column in columns]
    if len({values.dtype for values, _ in read}) > 1 and any(
        abs(v).max() >= 2**24 for v, _ in read
    ):
        return None  # a float may round another column's whole numbers
    numbers = np.unique(np.concatenate([values for values, _ in read]), return_inverse=True)[1]
    gaps = [np.zeros(len(values), bool) if absent is None else absent for values, absent in read]
    return np.where(np.concatenate(gaps), -1, numbers)


def _of_labels(column: Column, index: dict[Meaning, int]) -> Indices:
    """Number the ids by meaning, so that a sheet's 7 finds a text file's 007."""
    column.require_one_spelling()
    labels = column.labels(ids=True)
    known = [index.setdefault(meant, len(index)) for meant in labels.meanings]
    return np.array([*known, -1], np.intp)[labels.codes]
