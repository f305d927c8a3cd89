"""Read `cases` and `controls`: two lists of scores, or two columns of one person to a cell."""

from collections.abc import Mapping

import numpy as np

from roc_engine.errors import InputError, KeyPath
from roc_engine.keys.data import SampleKeys
from roc_engine.keys.limits import Limits
from roc_engine.keys.spelling import tidy
from roc_engine.results.detection import DetectionLimit
from roc_engine.stats.sample import Indices, Mask
from roc_engine.study.columns import filled
from roc_engine.study.indeterminate import with_indeterminate
from roc_engine.study.markers import read_scores
from roc_engine.study.rows import Omitted, SelectedRows, rows_of
from roc_engine.study.sentinels import refuse_sentinels
from roc_engine.study.summary_rows import SummarySearch
from roc_engine.study.table_rows import (
    check_size,
    refuse_sentinels_in_formulas,
    refuse_sentinels_in_tests,
    smallest_group,
)
from roc_engine.study.where import Selection, select
from roc_engine.tables.arrays import cells_of
from roc_engine.tables.cells import NumberCells, Numbers, WordCells, past_exact, spelled
from roc_engine.tables.column import Column
from roc_engine.tables.fetching import fetch
from roc_engine.tables.preparing.assembled import assembled
from roc_engine.tables.table import DataTable


def read_two_lists(keys: SampleKeys, limits: Limits) -> tuple[SelectedRows, Mask]:
    """Return the controls and then the cases as rows with one score, and which are cases."""
    asked: dict[KeyPath, object] = {("controls",): keys.controls, ("cases",): keys.cases}
    for key, given in asked.items():
        if given is None:
            raise InputError(f"`cases` and `controls` go together: add `{key[0]}`.", *key)
    are_columns = all(isinstance(given, str) for given in asked.values())
    if not are_columns and (keys.data is not None or keys.where):
        raise InputError("with `data` or `where`, `cases` and `controls` name columns.", "cases")
    if step := next((own for own in ("stack", "join", "one_row") if getattr(keys, own)), ""):
        raise InputError(f"`{step}` needs a row for each person: use `outcome` and `score`.", step)
    if isinstance(keys.levels, Mapping):
        raise InputError("with `cases` and `controls`, `levels` is one list.", "levels")
    tests = keys.where or {}
    table, whole = fetch(keys, asked | {("where", name): name for name in tests}, limits, False)
    columns = [whole[key] for key in asked]
    if are_columns and columns[0].name == columns[1].name:
        raise InputError("`cases` and `controls` name the same column.", "cases")
    selection = select(tests, whole)
    SummarySearch(keys, limits, table, columns, None, selection.kept).refuse()

    kept = [with_indeterminate(column.take(selection.kept), keys) for column in columns]
    halves, beyond = _read_halves(kept, keys.levels, keys.ranks_scores)
    if are_columns:
        halves = list(map(_without_padding, kept, halves))
    if table.is_file:
        refuse_sentinels_in_tests(keys, whole, selection.kept)
        refuse_sentinels_in_formulas(keys, table, selection.kept)
        if not keys.levels:
            refuse_sentinels(keys, list(zip(kept, halves, strict=True)))
    sizes = [len(half.values) for half in halves]
    check_size(sum(sizes), 1, limits)
    is_case = np.repeat([False, True], sizes)
    score = Column("score", _joined([NumberCells(*half) for half in halves]), ("cases",))
    if marked := [column.indeterminate for column in kept if column.indeterminate is not None]:
        codes = np.concatenate([own.codes[:size] for own, size in zip(marked, sizes, strict=True)])
        score.indeterminate = WordCells(codes, marked[0].spellings)
    score.limits = [
        (limit._replace(column="score"), np.concatenate([v == limit.stand_in for v, _ in halves]))
        for limit in beyond
    ]
    rows = rows_of(is_case, [score])
    rows.smallest_group = smallest_group(keys, table)
    if are_columns:
        _locate(rows, table, selection, list(zip(columns, sizes, strict=True)))
    return rows, is_case


def _read_halves(
    columns: list[Column], levels: list[str] | None, ranks: bool
) -> tuple[list[Numbers], list[DetectionLimit]]:
    """Read the controls and the cases. A limit such as `<0.5` is judged against both."""
    try:
        return [read_scores(column, levels) for column in columns], []
    except InputError:
        words = (word for column in columns for word in column.cells.words().spellings)
        if levels or not ranks or not any(tidy(w)[:1] in set("<>≤≥") for w in words):
            raise
    sizes = [len(column.cells) for column in columns]
    pooled = assembled(columns, np.arange(sum(sizes)), str)
    pooled.name, pooled.is_ranked = " or ".join(column.name for column in columns), True
    values, absent = pooled.numbers()
    gaps = [None, None] if absent is None else np.split(absent, sizes[:1])
    return list(map(Numbers, np.split(values, sizes[:1]), gaps)), [own for own, _ in pooled.limits]


def _without_padding(column: Column, numbers: Numbers) -> Numbers:
    """Drop the empty cells that end the shorter column of a table, which are nobody's."""
    values, absent = numbers
    if absent is None:
        return numbers
    last = int(np.flatnonzero(~absent).max(initial=-1)) + 1
    end = last + len(np.trim_zeros(filled(column.take(np.arange(last, len(values)))), "b"))
    return Numbers(values[:end], absent[:end])


def _locate(
    rows: SelectedRows, table: DataTable, selection: Selection, halves: list[tuple[Column, int]]
) -> None:
    """Record each cell's place, counted as if the table's columns stood end to end."""
    kept, undecided, hidden = [], [], []
    defined = table.preparation.keys.define or {} if table.preparation else {}
    filtered: dict[str, list[Indices]] = {name: [] for name in selection.filtered}
    for column, size in halves:
        start = [*map(tidy, table.header), *defined].index(column.name) * len(column.cells)
        lines = np.arange(size) if selection.kept is None else selection.kept[:size]
        kept.append(start + lines)
        hidden.append(np.isin(lines, table.hidden))
        for name, failing in selection.filtered.items():
            filtered[name].append(start + failing[filled(column.take(failing))])
        undecided.append(start + selection.undecided[filled(column.take(selection.undecided))])
    rows.identity, rows.kept = (table.identity, "cells"), np.concatenate(kept)
    rows.filtered = {name: Omitted.once(np.concatenate(own)) for name, own in filtered.items()}
    rows.undecided = Omitted.once(np.concatenate(undecided))
    rows.hidden = np.concatenate(hidden)


def _joined(halves: list[NumberCells]) -> NumberCells | WordCells:
    values = [half.values for half in halves]
    masked = None
    if any(half.masked is not None and half.masked.any() for half in halves):
        masked = np.concatenate(
            [np.zeros(len(half), bool) if half.masked is None else half.masked for half in halves]
        )
    types = {part.dtype for part in values}
    if len(types) == 1 or not (np.dtype(np.float32) in types or any(map(past_exact, values))):
        return NumberCells(np.concatenate(values), masked)
    # Through their text, numbers of two types keep their order and their ties.
    texts = np.array([text for part in values for text in spelled(part)], object)
    if masked is not None:
        texts[masked] = ""
    return cells_of(texts, ("cases",)).words()
