"""Read the results of yes/no tests as scores of 1 and 0."""

import numpy as np

from roc_engine.errors import InputError, KeyPath
from roc_engine.keys.columns import asked_columns
from roc_engine.keys.data import YesNoKeys
from roc_engine.keys.limits import Limits
from roc_engine.keys.spelling import meanings
from roc_engine.study.dichotomy import Dichotomy, Given, dichotomy, is_binary
from roc_engine.study.markers import (
    Marker,
    asked_scores,
    by_name,
    is_list_of_values,
    marker_names,
    short_name,
)
from roc_engine.study.scored import ScoredRows, split_outcome
from roc_engine.study.table_rows import read_rows
from roc_engine.tables.cells import Numbers
from roc_engine.tables.column import Column, ColumnLabels


def read_tests(keys: YesNoKeys, limits: Limits) -> tuple[ScoredRows, list[Dichotomy]]:
    """Return the rows, and which results of each test are positive."""
    rows = read_rows(keys, asked_columns(keys), limits, _asked_tests(keys, limits))
    outcome = split_outcome(rows, keys)
    aliases = [(short_name(column), column.name) for column in rows.scores]
    names = marker_names([short for short, _ in aliases], "test") if aliases[1:] else [""]

    def of_each(key: str) -> list[Given]:
        given = getattr(keys, key)
        return by_name(given, aliases, key) if isinstance(given, dict) else [given] * len(names)

    markers, tests = [], []
    sides = of_each("test_positive"), of_each("test_negative")
    for name, column, positive, negative in zip(names, rows.scores, *sides, strict=True):
        results = column.labels()
        _refuse_indeterminate_sides(column, test_positive=positive, test_negative=negative)
        positive = _positive_like(outcome, results) if positive is None else positive
        tests.append(dichotomy(results, positive, negative, "test_"))
        numbers = Numbers(tests[-1].is_positive.astype(np.int64), results.absent)
        markers.append(Marker(name, column.name, numbers, indeterminate=column.indeterminate))
    return ScoredRows(rows, outcome, markers), tests


def _refuse_indeterminate_sides(column: Column, **sides: Given) -> None:
    unclear = meanings(list(column.indeterminate.spellings)) if column.indeterminate else {}
    for key, given in sides.items():
        for label in (label for meant, label in meanings(given).items() if meant in unclear):
            raise InputError(f"`{label}` is in both `{key}` and `indeterminate`. Keep one.", key)


def _asked_tests(keys: YesNoKeys, limits: Limits) -> dict[KeyPath, object]:
    if keys.test is None:
        raise InputError("this needs `test`, the column of results, or else `table`.", "test")
    if not keys.has_table and is_list_of_values(keys.test, keys.outcome):
        return {("test",): keys.test}
    return asked_scores(keys.test, limits, "test")


def _positive_like(outcome: Dichotomy, results: ColumnLabels) -> Given:
    """Return the results that are spelled as a case's outcome is. None for 0/1 and true/false."""
    if not is_binary(results):
        # A number is no word: an outcome's 2 says nothing of a test's 2.
        words = [
            word for meant, word in meanings(outcome.positive).items() if isinstance(meant, str)
        ]
        return [word for word in words if word.casefold() in results.meanings]
    if 0 in meanings(outcome.positive):
        raise InputError(
            f"an outcome of `{outcome.positive[0]}` means a case, so it is unclear which result "
            f"of {results.column.title} is positive. Add `test_positive`.",
            "test",
        )
    return None
