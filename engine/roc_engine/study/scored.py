"""Read each kind of source into the same form: rows, their outcome in two, and scores."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from roc_engine.errors import InputError
from roc_engine.keys.checking import fields
from roc_engine.keys.columns import asked_columns, column_roles, reading_keys
from roc_engine.keys.data import Counts, OutcomeKeys, SampleKeys, TableKeys
from roc_engine.keys.follow_up import FollowUpKeys
from roc_engine.keys.limits import Limits
from roc_engine.keys.simulate import Simulate
from roc_engine.keys.spelling import as_number, is_missing, meaning, tidy
from roc_engine.stats.sample import Mask
from roc_engine.study.columns import read_column
from roc_engine.study.dichotomy import Dichotomy, dichotomy
from roc_engine.study.endings import read_endings
from roc_engine.study.indeterminate import with_indeterminate
from roc_engine.study.markers import Marker, named_scores, read_markers
from roc_engine.study.rows import SelectedRows, rows_of
from roc_engine.study.sentinels import refuse_sentinels
from roc_engine.study.table_rows import (
    AskedColumns,
    read_rows,
    read_weights,
)
from roc_engine.study.two_lists import read_two_lists
from roc_engine.synthetic.drawing import cluster_numbers, draw_columns, true_auc
from roc_engine.tables.cells import NumberCells
from roc_engine.tables.column import Column
from roc_engine.tables.datasets import DEFAULTS
from roc_engine.tables.fetching import fetch
from roc_engine.tables.table import find_columns

# The sources that have no outcome column, with the columns and reading keys that each does take.
_TAKEN = {
    "simulate": {"score", "cluster", "publish"},
    "counts": {"levels", "missing_codes", "indeterminate", "publish"},
    "cases": {"cases", "controls", "levels", "indeterminate", *reading_keys(TableKeys)},
}


class ScoredRows(NamedTuple):
    rows: SelectedRows
    outcome: Dichotomy
    markers: list[Marker]


def unused_keys(declared: type[SampleKeys], sources: Collection[str]) -> dict[str, str]:
    """Return the keys that these sources have no use for, each with such a source."""
    return {
        key: source
        for source, taken in _TAKEN.items()
        if source in sources
        for key in (*column_roles(declared), *reading_keys(declared))
        if key not in taken
    }


def read_scored(
    keys: SampleKeys,
    limits: Limits,
    added: AskedColumns | None = None,
    block: SampleKeys | None = None,
) -> ScoredRows:
    """Read a source. For a named sample, `block` has the method's keys and `added` its columns."""
    sources = [source for source in _TAKEN if getattr(keys, source) is not None]
    unused = unused_keys(type(keys), sources)
    given = [key for key in unused if getattr(keys, fields(type(keys))[key].name) is not None]
    given += [str(path[0]) for path in added or {}]
    if sources and given:
        raise InputError(f"`{given[0]}` has no use with `{sources[0]}`. Remove it.", given[0])
    if keys.simulate is not None:
        return _simulated(keys, keys.simulate, limits)
    if keys.counts is not None:
        return _rating_table(keys, keys.counts, limits)
    if keys.cases is not None or keys.controls is not None:
        return _two_lists(keys, limits)
    if not keys.has_table and keys.outcome is None and keys.score is None:
        raise InputError(
            "there is nothing to analyse. "
            "Give `data`, `dataset`, `simulate`, `counts`, or `cases` and `controls`."
        )
    default = DEFAULTS[keys.dataset].score if keys.dataset else None
    asked = {**(added or {}), **asked_columns(keys)}
    rows = read_rows(keys, asked, limits, named_scores(keys, limits, default))
    if isinstance(block := block or keys, FollowUpKeys) and block.time is not None:
        endings = read_endings(rows, positive_outcome(rows, keys), keys.negative, block.competing)
        outcome = endings.by(block.horizon, rows)
    else:
        outcome = split_outcome(rows, keys)
    scored = ScoredRows(rows, outcome, read_markers(rows.scores, keys))
    for column, marker in zip(rows.scores, scored.markers, strict=True):
        if rows.is_file and marker.risks:
            for predictor in marker.risks.measurements:
                refuse_sentinels(keys, [(predictor, predictor.numbers())])
        elif rows.is_file and not marker.levels:
            refuse_sentinels(keys, [(column, marker.numbers)])
    return scored


def positive_outcome(rows: SelectedRows, keys: OutcomeKeys) -> str | list[str] | None:
    """Return `positive`, or else that of a bundled data set's own outcome."""
    if keys.positive is None and keys.dataset is not None:
        own = DEFAULTS[keys.dataset]
        return own.positive if rows.outcome.column.name == own.outcome else None
    return keys.positive


def split_outcome(rows: SelectedRows, keys: OutcomeKeys) -> Dichotomy:
    return dichotomy(rows.outcome, positive_outcome(rows, keys), keys.negative)


def _labelled(rows: SelectedRows, is_case: Mask, keys: SampleKeys) -> ScoredRows:
    outcome = Dichotomy(is_case, ["case"], ["control"])
    return ScoredRows(rows, outcome, read_markers(rows.scores, keys))


def _simulated(keys: SampleKeys, simulation: Simulate, limits: Limits) -> ScoredRows:
    scores, is_case = draw_columns(simulation, limits)
    names = list(scores)
    asked = named_scores(keys, limits, names)
    if not all(isinstance(name, str) for name in asked.values()):
        raise InputError("with `simulate`, `score` takes names of simulated scores.", "score")
    found = find_columns(names, {key: str(name) for key, name in asked.items()}, "`simulate`")
    columns = [Column(names[at], NumberCells(scores[names[at]]), key) for key, at in found.items()]
    scored = _labelled(rows_of(is_case, columns), is_case, keys)
    # One seed gives the same subjects, whatever else is asked of them.
    scored.rows.identity = f"simulated with seed {simulation.seed}"
    for marker in scored.markers:
        marker.true_auc = true_auc(simulation, marker.column)
    if keys.cluster is not None:
        numbers = cluster_numbers(simulation)
        if not isinstance(keys.cluster, str) or keys.cluster not in numbers:
            message = "`simulate` has one such column, `cluster`, and only with `cluster_size`."
            raise InputError(message, "cluster")
        column = Column("cluster", NumberCells(numbers["cluster"]), ("cluster",))
        scored.rows.columns["cluster",] = read_column(column, "id")
        scored.rows.whole["cluster",] = column
    return scored


def _rating_table(keys: SampleKeys, counts: Counts, limits: Limits) -> ScoredRows:
    limits.require("rows", sum(counts.controls) + sum(counts.cases), "rows", "counts")
    tally = Column("count", NumberCells(np.array(counts.controls + counts.cases)), ("counts",))
    weight, kept = read_weights(tally, None, limits)
    size = len(counts.scores)
    ratings = fetch(keys, {("counts",): counts.scores * 2}, limits)[1]["counts",]
    ratings = replace(ratings, name="score", place=lambda row: f"rating {row % size + 1}")
    ratings = with_indeterminate(ratings, keys)
    words = [tidy(str(score)) for score in counts.scores]
    words = [w for w in words if not is_missing(w) and meaning(w) not in ratings.missing_codes]
    if keys.levels is None and any(as_number(word) is None for word in words):
        keys = SampleKeys(direction=keys.direction, levels=words)
    is_case = np.arange(2 * size) >= size
    is_case = is_case if kept is None else is_case[kept]
    scored = _labelled(rows_of(is_case, [ratings.take(kept)]), is_case, keys)
    # A count is never missing, so it is no reason for an exclusion.
    scored.rows.columns["weight",] = replace(weight, keep_missing=True)
    return scored


def _two_lists(keys: SampleKeys, limits: Limits) -> ScoredRows:
    scored = _labelled(*read_two_lists(keys, limits), SampleKeys(direction=keys.direction))
    scored.markers[0].levels = tuple(keys.levels) if keys.levels else None
    return scored
