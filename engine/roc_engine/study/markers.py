"""Read the scores of an analysis: their names, numbers, levels and directions."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeGuard, TypeVar

import numpy as np
from msgspec import Struct

from roc_engine.errors import InputError, KeyPath, listed, suggestion
from roc_engine.keys.data import Direction, SampleKeys
from roc_engine.keys.limits import Limits
from roc_engine.keys.names import curve_names, identifier
from roc_engine.keys.spelling import is_missing, loose_name
from roc_engine.stats.sample import Mask
from roc_engine.study.indeterminate import without_result
from roc_engine.tables.cells import Numbers, WordCells
from roc_engine.tables.column import Column
from roc_engine.tables.predicted import RiskCells

T = TypeVar("T")


class Marker(Struct):
    name: str  # of its curve, where there are several scores
    column: str
    numbers: Numbers
    levels: tuple[str, ...] | None = None
    direction: Direction = "higher"
    true_auc: float | None = None  # for the direction `higher`
    risks: RiskCells | None = None  # if a model predicts the scores
    indeterminate: WordCells | None = None  # as its column has them. They have no number

    @property
    def missing(self) -> Mask | None:
        """Return the rows that have no result at all."""
        return without_result(self.numbers.absent, self.indeterminate)

    @property
    def is_indeterminate(self) -> Mask | None:
        return None if self.indeterminate is None else self.indeterminate.codes > 0


def asked_scores(score: object, limits: Limits, key: str = "score") -> dict[KeyPath, object]:
    """Return each score's or test's column or values, by the key that asks for it."""
    asked: dict[KeyPath, object]
    if hasattr(score, "columns"):
        score = [score[name] for name in score.columns]  # type: ignore[index]
    if _are_series(score):
        names = marker_names([series.name for series in score], key)
        score = dict(zip(names, score, strict=True))
    if isinstance(score, Mapping):
        asked = {(key, str(name)): given for name, given in score.items()}
    elif isinstance(score, list | tuple) and all(isinstance(name, str) for name in score):
        asked = {(key, at): name for at, name in enumerate(score)}
    else:
        asked = {} if score is None else {(key,): score}
    if not asked:
        raise InputError(f"this needs `{key}`: the column of {key}s.", key)
    limits.require("curves", len(asked), f"{key}s", key)
    return asked


def marker_names(short_names: list[str], key: str) -> list[str]:
    return curve_names(short_names, key, f"Give `{key}` as a mapping of short name to column.")


def _are_series(score: object) -> TypeGuard[Sequence[Any]]:
    if not isinstance(score, list | tuple) or not score or not hasattr(score[0], "dtype"):
        return False
    return all(isinstance(getattr(series, "name", None), str) for series in score)


def named_scores(keys: SampleKeys, limits: Limits, default: object) -> dict[KeyPath, object]:
    """Return `asked_scores`, but a list of words with no table is one rating's values."""
    score: object = default if keys.score is None else keys.score
    tableless = not keys.has_table and keys.simulate is None
    if tableless and is_list_of_values(score, keys.outcome):
        return {("score",): score}
    return asked_scores(score, limits)


def is_list_of_values(given: object, outcome: object) -> bool:
    """Tell whether a list holds values, as there is no table whose columns it could name."""
    is_list = isinstance(given, list | tuple) and not _are_series(given)
    return is_list and not isinstance(outcome, str)


def short_name(column: Column) -> str:
    """Return the name that a mapping gives a score, or else its column's as the block spells it."""
    named = len(column.key) == 2 and isinstance(column.key[1], str)
    return str(column.key[1]) if named else column.asked or column.name


def read_markers(columns: list[Column], keys: SampleKeys) -> list[Marker]:
    aliases = [(short_name(column), column.name) for column in columns]
    names = [""]
    if len(columns) > 1:
        names = marker_names([short for short, _ in aliases], "score")
    levels: Sequence[list[str] | None]
    if isinstance(keys.levels, dict):
        levels = by_name(keys.levels, aliases, "levels")
    else:
        levels = [keys.levels] * len(columns)
    ways = directions(keys.direction, aliases)
    markers = [
        Marker(name, column.name, read_scores(column, words), tuple(words or ()) or None, way)
        for name, column, words, way in zip(names, columns, levels, ways, strict=True)
    ]
    for marker, column in zip(markers, columns, strict=True):
        marker.risks = column.cells if isinstance(column.cells, RiskCells) else None
        marker.indeterminate = column.indeterminate
    return markers


def read_scores(column: Column, levels: list[str] | None) -> Numbers:
    """Return a column's numbers, or the place of each of its words in `levels`, from 1."""
    if not levels:
        return column.numbers(" For a rating in words, give their order in `levels`.")
    labels = column.labels()
    places = {meant: place for place, meant in enumerate(labels.named(levels), 1)}
    if len(places) < len(levels):
        raise InputError(f"the levels {listed(levels)} must all differ.", "levels")
    if gaps := [level for level in levels if is_missing(level.strip())]:
        raise InputError(f"{listed(gaps)} means missing, and cannot be a level.", "levels")
    for code, meant in enumerate(labels.meanings):
        if meant not in places:
            raise column.error(
                labels.first_row(code),
                f"which is not in `levels`. {suggestion(labels.words[code], levels)}"
                + column.unclear_advice(),
            )
    ranks = np.array([*(places[meant] for meant in labels.meanings), 0], np.int64)
    return Numbers(ranks[labels.codes], labels.absent)


def directions(
    given: Direction | list[Direction] | dict[str, Direction] | None,
    aliases: Sequence[tuple[str, str]],
) -> list[Direction]:
    """Return the direction of each curve, which is known by its name and by its column."""
    if given is None or isinstance(given, str):
        return [given or "higher"] * len(aliases)
    if isinstance(given, list):
        if len(given) != len(aliases):
            raise InputError(
                f"`direction` lists {len(given)} where it needs {len(aliases)}: one for each of "
                f"{listed(name for name, _ in aliases)}.",
                "direction",
            )
        return given
    found = by_name(given, aliases, "direction")
    if lacking := [name for (name, _), way in zip(aliases, found, strict=True) if way is None]:
        raise InputError(
            f"`direction` does not cover {listed(lacking)}. Give `higher` or `lower` for each.",
            "direction",
        )
    return [way for way in found if way is not None]


def by_name(given: dict[str, T], aliases: Sequence[tuple[str, str]], key: str) -> list[T | None]:
    """Return the entry of each curve, if it has one. A curve's name comes before any column's."""
    found: list[T | None] = [None] * len(aliases)
    for name, entry in given.items():
        candidates = (
            [at for at, alias in enumerate(aliases) if spell(alias[part]) == spell(name)]
            for spell in (str, identifier, loose_name)
            for part in (0, 1)
        )
        curves = next(filter(None, candidates), None)
        if curves is None:
            hint = suggestion(name, [word for alias in aliases for word in alias if word])
            raise InputError(f"`{key}` names `{name}`, which is no score here. {hint}", key, name)
        for at in curves:
            if found[at] not in (None, entry):
                raise InputError(f"`{key}` is given twice for `{aliases[at][0]}`.", key, name)
            found[at] = entry
    return found
