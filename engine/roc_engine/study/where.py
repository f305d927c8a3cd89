"""Select the rows that `where` keeps."""

import operator
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from roc_engine.errors import InputError, KeyPath
from roc_engine.keys.data import Condition, Where
from roc_engine.keys.names import filter_names
from roc_engine.keys.spelling import is_missing, meanings
from roc_engine.stats.sample import Indices, Mask, Scores
from roc_engine.study.columns import numbers_if_any
from roc_engine.tables.column import Column

# The comparison by which a value fails each bound.
_BOUNDS = {"min": operator.lt, "max": operator.gt, "above": operator.le, "below": operator.ge}


class Selection(NamedTuple):
    """Where rows are in their table. A row that fails any test is filtered, whatever it lacks."""

    kept: Indices | None  # None is all
    filtered: dict[str, Indices]  # each row under the name of the first test that it fails
    undecided: Indices  # these fail no test, but lack a value that one needs


def select(where: Where, columns: Mapping[KeyPath, Column]) -> Selection:
    if not where:
        return Selection(None, {}, np.zeros(0, np.intp))
    tests = [(columns["where", name], test) for name, test in where.items()]
    failing = np.zeros((len(tests), len(tests[0][0].cells)), bool)  # by test and row
    lacks = np.zeros(failing.shape[1], bool)
    for at, (column, test) in enumerate(tests):
        if not isinstance(test, Condition):
            labels, given = column.labels(ids=True), meanings(test)
            labels.require(given, *column.key)
            failing[at] = ~labels.among(given) & (labels.codes >= 0)
            lacks |= labels.codes < 0
        elif test.other_than is not None:
            failing[at] = unwanted(column, test.other_than)
    # Bounds come last, so that a label can set aside the rows that hold no number.
    for at, (column, test) in enumerate(tests):
        if isinstance(test, Condition) and test.bounds:
            fails, fails_by_now = failing.any(axis=0), failing[: at + 1].any(axis=0)
            rows = np.flatnonzero(~lacks & ~fails)
            values, absent = column.take(rows).numbers()
            failing[at, rows] = _outside(values, test) & (True if absent is None else ~absent)
            # Rows that are lost anyway need not hold a number, but may fail this test first.
            for lost in map(np.flatnonzero, (lacks & ~fails, fails & ~fails_by_now)):
                if len(lost):
                    failing[at, lost] = _outside(numbers_if_any(column.take(lost)), test)
            if absent is not None:
                lacks[rows[absent]] = True
    filtered, passes = {}, np.ones_like(lacks)
    for name, own in zip(filter_names(where), failing, strict=True):
        filtered[name] = np.flatnonzero(passes & own)
        passes &= ~own
    if not (passes & ~lacks).any():
        raise InputError("no row passes `where`.", "where")
    return Selection(np.flatnonzero(passes & ~lacks), filtered, np.flatnonzero(passes & lacks))


def unwanted(column: Column, values: str | list[str]) -> Mask:
    """Mark the rows with these values. A blank is one only if they include a word for it."""
    labels, given = column.labels(ids=True), meanings(values)
    words = {
        meant: label
        for meant, label in given.items()
        if not is_missing(label) and meant not in column.missing_codes
    }
    labels.require(words, *column.key)
    matches = labels.among(words)
    return matches | (labels.codes < 0) if len(words) < len(given) else matches


def _outside(values: Scores, test: Condition) -> Mask:
    outside = np.zeros(len(values), bool)
    for name, bound in test.bounds.items():
        with np.errstate(over="ignore"):
            outside |= _BOUNDS[name](values, bound)
    return outside
