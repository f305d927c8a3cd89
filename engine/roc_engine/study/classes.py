"""Read rows whose outcome is one of several classes."""

from collections.abc import Mapping
from functools import reduce
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from roc_engine.errors import InputError
from roc_engine.keys.columns import asked_columns
from roc_engine.keys.data import ClassKeys
from roc_engine.keys.limits import Limits
from roc_engine.keys.names import curve_names
from roc_engine.keys.spelling import Meaning, without_zeros
from roc_engine.results.exclusions import Exclusions
from roc_engine.stats.sample import Indices, Mask, Scores
from roc_engine.stats.variables import Variables
from roc_engine.study.markers import asked_scores
from roc_engine.study.rows import SelectedRows
from roc_engine.study.sentinels import refuse_sentinels
from roc_engine.study.table_rows import read_rows
from roc_engine.tables.cells import Numbers, either
from roc_engine.tables.column import ColumnLabels


class Classes(Struct, frozen=True):
    """Complete rows, with weights as repeats. There are two classes or more, and each has rows."""

    names: list[str]  # identifiers
    labels: list[str]  # as the data spell them
    index: Indices  # each row's class
    scores: list[Scores]  # one array, or one for each class in order
    columns: list[str]  # the scores' columns
    clusters: Indices | None
    excluded: Exclusions
    smallest_group: int
    variables: Variables  # the columns that a method adds


class ClassRows(NamedTuple):
    rows: SelectedRows
    scores: list[Numbers]
    unused: Mask | None
    classes: Classes


def load_classes(keys: ClassKeys, limits: Limits) -> Classes:
    """Load the classes, in the order of `classes`, else of a `score` mapping, else sorted."""
    return read_classes(keys, limits).classes


def read_classes(keys: ClassKeys, limits: Limits) -> ClassRows:
    is_mapping = isinstance(keys.score, Mapping)
    asked = asked_scores(keys.score, limits)
    if len(asked) > 1 and not is_mapping:
        raise InputError("`score` takes one column, or a mapping of class to column.", "score")
    rows = read_rows(keys, asked_columns(keys), limits, asked)
    outcome = rows.outcome
    limits.require("curves", len(outcome.words), f"classes of {outcome.column.title}", "outcome")
    order, columns = outcome.meanings, rows.scores
    if is_mapping:
        order = _covering(outcome, [str(key[1]) for key in asked], "score")
    by_class = dict(zip(order, columns, strict=False))
    if keys.classes is not None:
        order = _covering(outcome, keys.classes, "classes")
    if is_mapping:
        columns = [by_class[meant] for meant in order]
    if len(order) < 2:
        raise InputError(
            f"this needs two classes or more, but {outcome.column.title} has {outcome.summary()}.",
            "outcome",
        )

    scores = [column.numbers() for column in columns]
    if rows.is_file:
        for pair in zip(columns, scores, strict=True):
            refuse_sentinels(keys, [pair])
    no_score = reduce(either, [numbers.absent for numbers in scores])
    unused = rows.lost(no_score)
    picks = rows.picks(unused)
    index = np.array([order.index(meant) for meant in outcome.meanings])[outcome.codes[picks]]
    labels = [outcome.words[outcome.meanings.index(meant)] for meant in order]
    sizes = np.bincount(index, minlength=len(order))
    if len(order) > 2 and np.median(sizes) <= 1:
        raise InputError(
            f"most values of {outcome.column.title} have one complete row at most. "
            "`outcome` takes a column of classes.",
            "outcome",
        )
    if not sizes.all():
        raise InputError(f"the class `{labels[sizes.argmin()]}` has no complete row.", "outcome")
    classes = Classes(
        curve_names(map(without_zeros, labels), "outcome", "Rename the class in the data."),
        labels,
        index,
        [numbers.values[picks] for numbers in scores],
        [column.name for column in columns],
        rows.clusters_at(picks),
        rows.excluded(no_score),
        rows.smallest_group,
        rows.variables(picks, other_than=ClassKeys),
    )
    return ClassRows(rows, scores, unused, classes)


def _covering(outcome: ColumnLabels, labels: list[str], key: str) -> list[Meaning]:
    """Return the meanings of `labels`, which must be the outcome's own, each once."""
    given = outcome.named(labels)
    if len(given) < len(labels):
        raise InputError(f"`{key}` names a class twice.", key)
    outcome.require(given, key)
    for code, meant in enumerate(outcome.meanings):
        if meant not in given:
            raise outcome.column.error(
                outcome.first_row(code),
                f"which is not in `{key}`. Add it, or leave its rows out with `where`.",
            )
    return list(given)
