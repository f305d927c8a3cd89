"""Fetch a table, select its rows and read the columns that the keys ask for."""

from collections.abc import Mapping
from functools import partial
from typing import get_args

import numpy as np
from msgspec.structs import replace

from roc_engine.errors import InputError, KeyPath
from roc_engine.keys.columns import AskedColumn
from roc_engine.keys.data import Condition, LabelledKeys, TableKeys
from roc_engine.keys.declaring import Role
from roc_engine.keys.limits import Limits
from roc_engine.keys.preparing import ONE_ROW
from roc_engine.keys.sampling import weighting_key
from roc_engine.stats.sample import Indices
from roc_engine.study.columns import ReadColumn, is_weight, numbers_if_any, read_column
from roc_engine.study.imputed_sets import SET_NUMBERS, Fetched, read_imputed, unnamed_set
from roc_engine.study.indeterminate import with_indeterminate
from roc_engine.study.pseudonyms import with_real_ids
from roc_engine.study.rows import Omitted, SelectedRows
from roc_engine.study.sampling import read_design
from roc_engine.study.sentinels import refuse_sentinels
from roc_engine.study.summary_rows import SummarySearch
from roc_engine.study.where import select
from roc_engine.tables.cells import Numbers, if_any
from roc_engine.tables.column import Column
from roc_engine.tables.datasets import DEFAULTS
from roc_engine.tables.fetching import fetch
from roc_engine.tables.predicted import RiskCells
from roc_engine.tables.table import DataTable

AskedColumns = Mapping[KeyPath, AskedColumn]
# The keys by which a Table 1 takes just those who have a result.
_RESULTS = ("score", "required")


def read_rows(
    keys: TableKeys,
    asked: AskedColumns,
    limits: Limits,
    scores: Mapping[KeyPath, object] | None = None,
) -> SelectedRows:
    """Read the `asked` columns by their roles, except the `scores`, which are only fetched."""
    scores = scores or {}
    asked = _in_order(keys, asked, {path[0] for path in scores})
    given = {path: one.given for path, one in asked.items()} | dict(scores)
    if not given:
        raise InputError("this needs at least one column.")
    numeric = [path for path, one in asked.items() if one.role in ("number", "number or label")]
    read = partial(_fetched, keys, given, [*scores, *numeric], limits)
    if keys.imputation is None:
        table, whole, tests, selection = read()
        sets = unnamed_set(keys, table, selection.kept, limits)
    else:
        (table, whole, tests, selection), sets = read_imputed(keys, given, read)
    kept, filtered, undecided = sets.restricted(selection) if sets else selection
    size = _common_length(list(whole.values()))
    if table.preparation and keys.one_row:
        passing = np.arange(size) if kept is None else kept
        kept = table.preparation.one_row_each(passing)
        filtered[ONE_ROW] = np.setdiff1d(passing, kept, assume_unique=True)
    elif table.preparation and (not sets or sets.copies == 1):  # each set is checked by itself
        table.preparation.refuse_repeated_people(kept)

    weights = {}
    weighting = next((path for path, one in asked.items() if one.role == "weight"), None)
    if weighting is not None:
        weights[weighting], kept = read_weights(whole[weighting], kept, limits)
    weight = whole[weighting] if weighting else None
    rows = SelectedRows(
        size if kept is None else len(kept),
        weights,
        [with_indeterminate(whole[path].take(kept), keys) for path in scores],
        kept,
        id(next(iter(given.values()))) if table.identity is None else table.identity,
        whole,
        smallest_group(keys, table),
        {name: weighted(failing, weight) for name, failing in filtered.items()},
        weighted(undecided, weight),
        table.is_file,
        where=tests,
        preparation=table.preparation,
    )
    if len(table.hidden):
        rows.hidden = np.isin(rows.positions(), table.hidden)
    check_size(rows.count(), len(scores) or len(asked), limits)
    rows.columns = {}
    for path, (_, role, keep_missing) in asked.items():
        column = whole[path].take(kept)
        column = with_indeterminate(column, keys) if path[0] in _RESULTS else column
        rows.columns[path] = weights.get(path) or read_column(column, role, keep_missing)
    if table.is_file:
        for own in rows.columns.values():
            if isinstance(risks := own.column.cells, RiskCells):
                for predictor in risks.measurements:
                    refuse_sentinels(keys, [(predictor, predictor.numbers())])
            elif own.role == "number":
                refuse_sentinels(keys, [(own.column, Numbers(own.values, own.absent))])
        refuse_sentinels_in_tests(keys, whole, kept)
        refuse_sentinels_in_formulas(keys, table, kept)
    if weighting_key(keys) == "sampling_weight":
        read_design(rows)
    elif weighting_key(keys) == "verification":
        rows.columns["outcome",] = replace(rows.columns["outcome",], keep_missing=True)
    if sets:
        sets.enter(rows)
    return rows


def _fetched(
    keys: TableKeys, given: dict[KeyPath, object], measured: list[KeyPath], limits: Limits
) -> Fetched:
    """Fetch the columns, and find the rows that pass `where`. A row of totals is refused."""
    others: dict[KeyPath, object] = {("where", name): name for name in keys.where or {}}
    if keys.imputation is not None:
        others[SET_NUMBERS] = str(keys.imputation)
    table, whole = fetch(keys, given | others, limits)
    _common_length(list(whole.values()))
    tests = with_real_ids(keys, whole, limits)
    selection = select(tests, whole)
    for path, column in whole.items():
        column.is_ranked = keys.ranks_scores and path[0] == "score"
    numbers = [whole[path] for path in measured]
    SummarySearch(keys, limits, table, numbers, whole.get(("outcome",)), selection.kept).refuse()
    return Fetched(table, whole, tests, selection)


def refuse_sentinels_in_formulas(keys: TableKeys, table: DataTable, kept: Indices | None) -> None:
    """Look for a code such as -99 in the columns that formulas use, as a ratio would hide it."""
    for column, values in table.preparation.measurements() if table.preparation else ():
        own = values if kept is None else values[kept]
        refuse_sentinels(keys, [(column.take(kept), Numbers(own, if_any(np.isnan(own))))])


def refuse_sentinels_in_tests(
    keys: TableKeys, whole: Mapping[KeyPath, Column], kept: Indices | None
) -> None:
    """Refuse missing-value codes in `where`'s columns: an age of 999 passes `min: 65`."""
    for name, test in (keys.where or {}).items():
        if isinstance(test, Condition) and test.bounds:
            column = whole["where", name].take(kept)
            refuse_sentinels(keys, [(column, column.numbers())])


def _in_order(keys: TableKeys, asked: AskedColumns, skipped: set[str | int]) -> AskedColumns:
    """Sort the columns by role and then as declared, and add a data set's own outcome."""
    if isinstance(keys, LabelledKeys) and keys.outcome is None:
        if keys.dataset is not None:
            asked = {("outcome",): AskedColumn(DEFAULTS[keys.dataset].outcome, "label"), **asked}
        elif keys.needs_outcome:
            raise InputError("this needs `outcome`: the column of true outcomes.", "outcome")
    paths = sorted(asked, key=lambda path: get_args(Role).index(asked[path].role))
    return {path: asked[path] for path in paths if path[0] not in skipped}


def weighted(positions: Indices, weight: Column | None) -> Omitted:
    """Weigh rows that do not pass. They are not checked: a cell that is no weight counts as 1."""
    if weight is None or not len(positions):
        return Omitted.once(positions)
    values = numbers_if_any(weight.take(positions))
    fit = is_weight(values) & (values < 2**32)
    return Omitted(positions, np.where(fit, values, 1).astype(np.intp))


def smallest_group(keys: TableKeys, table: DataTable) -> int:
    """Return a curve's `smallest_group`, which is 0 but for an unpublished file that asks."""
    if not table.is_file or keys.consent is True or keys.smallest_group is None:
        return 0
    return 1 if keys.consent == "exact" else keys.smallest_group


def check_size(rows: int, scores: int, limits: Limits) -> None:
    limits.require("rows", rows, "rows")
    limits.require("cells", rows * scores, "scores in all")


def read_weights(
    column: Column, kept: Indices | None, limits: Limits
) -> tuple[ReadColumn, Indices | None]:
    """Return the kept rows' weights, and those rows. One of weight 0 is no row at all."""
    read = read_column(column.take(kept), "weight")
    # Summed as floats, which cannot wrap around.
    total = np.minimum(read.values, 2.0**63, dtype=np.float64).sum()
    limits.require("rows", int(total), "rows, with weights as repeats,", *column.key)
    if not read.values.all():
        rows = np.flatnonzero(read.values)
        kept = rows if kept is None else kept[rows]
        read = read_column(column.take(kept), "weight")
    return replace(read, values=read.values.astype(np.int64)), kept


def _common_length(columns: list[Column]) -> int:
    first = columns[0]
    for column in columns[1:]:
        if len(column.cells) != len(first.cells):
            raise InputError(
                f"`{column.name}` has {len(column.cells):,} values, "
                f"but `{first.name}` has {len(first.cells):,}.",
                *column.key,
            )
    return len(first.cells)
