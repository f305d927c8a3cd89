"""Pick the rows of one imputed set, or of them all, from a file that has one below another."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from roc_engine.errors import InputError, KeyPath
from roc_engine.keys.columns import reading_keys
from roc_engine.keys.data import TableKeys, Where
from roc_engine.keys.imputation import ImputedSet
from roc_engine.keys.limits import Limits
from roc_engine.keys.spelling import loose_name
from roc_engine.stats.sample import Indices, Mask
from roc_engine.study.columns import ReadColumn, is_weight, numbers_if_any, read_column
from roc_engine.study.few_imputed import refuse_few_imputed
from roc_engine.study.rows import SelectedRows
from roc_engine.study.where import Selection
from roc_engine.tables.cells import WordCells
from roc_engine.tables.column import Column
from roc_engine.tables.fetching import fetch
from roc_engine.tables.table import DataTable

SET_NUMBERS = ("imputation",)
# What mice, SPSS, Stata, Stata's ice and SAS call the column. Tidying drops the marks around it.
_EXPORTED = (".imp", "Imputation_", "_mi_m", "_mj", "_Imputation_")
_TIDIED = {loose_name(name).strip() for name in _EXPORTED}


class Fetched(NamedTuple):
    """A table's columns, and the rows that pass `where`."""

    table: DataTable
    whole: dict[KeyPath, Column]
    tests: Where
    selection: Selection


class ImputedRows(NamedTuple):
    """The rows of a file that one pass reads."""

    numbers: Indices  # the set of each row of the file
    is_read: Mask
    copies: int  # how many sets are read

    def restricted(self, selection: Selection) -> Selection:
        """Drop the other sets' rows. They are nobody, so they count as neither used nor lost."""

        def own(rows: Indices) -> Indices:
            return rows[self.is_read[rows]]

        kept, filtered, undecided = selection
        kept = np.flatnonzero(self.is_read) if kept is None else own(kept)
        return Selection(kept, {name: own(rows) for name, rows in filtered.items()}, own(undecided))

    def enter(self, rows: SelectedRows) -> None:
        """Tell apart the sets that are read together, and one cluster's copies in them."""
        rows.in_sets = self.is_read
        if self.copies == 1:
            return
        numbers, column = self.numbers[rows.kept], rows.whole[SET_NUMBERS].take(rows.kept)
        rows.columns[SET_NUMBERS] = ReadColumn(column, "number", numbers, keep_missing=True)
        if cluster := rows.cluster:
            ids = np.unique(cluster.values * len(self.numbers) + numbers, return_inverse=True)[1]
            rows.columns["cluster",] = replace(cluster, values=ids)
        if rows.smallest_group > 1:
            read = np.flatnonzero(self.is_read)
            by_set = read[self.numbers[read].argsort(kind="stable")]
            refuse_few_imputed(rows, by_set.reshape(self.copies, -1))
            rows.smallest_group *= self.copies  # fewer rows could be of too few people


def read_imputed(
    keys: TableKeys, given: Mapping[KeyPath, object], read: Callable[[], Fetched]
) -> tuple[Fetched, ImputedRows]:
    """Read a file, only once for all its sets, and find the rows of those that are asked for."""
    own = keys.imputation if isinstance(keys.imputation, ImputedSet) else None
    tables = own.shared.tables if own else {}
    columns = [name if isinstance(name, str) else id(name) for name in given.values()]
    source = repr([id(keys.data), columns, *(getattr(keys, k) for k in reading_keys(TableKeys))])
    if source not in tables:
        fetched = read()
        tables[source] = fetched, *_set_numbers(fetched.whole[SET_NUMBERS])
    fetched, numbers, sets = tables[source]
    if own and own.shared.numbers not in ([], sets):
        raise InputError("every sample needs the same number of imputed sets.", *SET_NUMBERS)
    if own:
        own.shared.numbers = sets
    if own is None or own.number is None:
        return fetched, ImputedRows(numbers, numbers > 0, len(sets))
    if not (is_read := numbers == own.number).any():
        raise InputError(
            "this describes what was measured, so it needs the rows as they were before "
            "imputation, numbered 0. In mice, export with `complete(imp, 'long', include = TRUE)`.",
            *SET_NUMBERS,
        )
    return fetched, ImputedRows(numbers, is_read, 1)


def _set_numbers(column: Column) -> tuple[Indices, list[int]]:
    """Return each row's set, and list the imputed ones."""
    if column.raw_numbers().absent is not None:  # SPSS can write the label of 0 in its place
        words = column.cells.words()
        spelled = ["0" if loose_name(w) == "original data" else w for w in words.spellings]
        column = replace(column, cells=WordCells(words.codes, spelled))
    read = read_column(column, "number")
    is_valid = is_weight(read.values) & (read.values < 2**31)
    if not (is_valid := is_valid if read.absent is None else is_valid & ~read.absent).all():
        problem = "but each row needs the number of its imputed set: 1, 2, 3 and so on."
        raise column.error(int(is_valid.argmin()), problem)
    numbers = read.values.astype(np.intp)
    sets, counts = (each.tolist() for each in np.unique(numbers, return_counts=True))
    sizes = dict(zip(sets, counts, strict=True))
    original = sizes.pop(0, 0)
    if len(sizes) < 2 or min(sizes.values()) < 2:
        found = f"{len(sizes):,} imputed set" + ("" if len(sizes) == 1 else "s")
        raise InputError(
            f"{column.title} numbers {found}. Pooling needs two or more, each with a row for "
            "everyone. The number 0 is for the rows before imputation.",
            *SET_NUMBERS,
        )
    if len(lengths := sorted({*sizes.values(), original} - {0})) > 1:
        raise InputError(
            f"the sets of {column.title} differ in size, from {lengths[0]:,} to {lengths[-1]:,} "
            "rows, but each needs a row for everyone. In Stata, use `mi convert flong` first. To "
            "leave people out, keep their rows and use `where`.",
            *SET_NUMBERS,
        )
    return numbers, list(sizes)


def unnamed_set(
    keys: TableKeys, table: DataTable, kept: Indices | None, limits: Limits
) -> ImputedRows | None:
    """Refuse a file of imputed sets without `imputation`, or find the one that `where` keeps."""
    for name in (name for name in table.header if loose_name(name).strip() in _TIDIED):
        column = fetch(keys, {SET_NUMBERS: name}, limits)[1][SET_NUMBERS]
        numbers = numbers_if_any(column)
        sizes = np.unique(numbers[numbers > 0], return_counts=True)[1]
        # A column called `imp` or `imputation` may well be something else.
        looks_imputed = name in _EXPORTED or (len(sizes) > 1 and len(set(sizes)) == 1)
        used = np.unique(numbers if kept is None else numbers[kept])
        if looks_imputed and kept is not None and len(used) == 1 and np.isfinite(numbers).all():
            return ImputedRows(numbers.astype(np.intp), numbers == used[0], 1)
        if looks_imputed and len(used) > 1:
            raise InputError(
                f"{column.title} numbers imputed sets, so each person would count many times. "
                f"Add `imputation: {name}` to pool them. If the column means "
                "something else, rename it.",
                "data",
            )
    return None


def count_sets(keys: TableKeys, table: DataTable, limits: Limits) -> int:
    """Count the sets in which a table repeats each person, whether or not a block pools them."""
    exported = [name for name in table.header if loose_name(name).strip() in _TIDIED]
    for name in [str(keys.imputation)] if keys.imputation else exported:
        numbers = numbers_if_any(fetch(keys, {SET_NUMBERS: name}, limits)[1][SET_NUMBERS])
        if len(set(sizes := np.unique(numbers, return_counts=True)[1])) == 1:
            return len(sizes)
    return 1
