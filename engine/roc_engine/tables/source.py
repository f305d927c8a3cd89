"""Fetch the columns that the keys ask for, from wherever they are."""

import os
from collections.abc import Collection, Mapping

from roc_engine.errors import InputError, KeyPath, suggestion
from roc_engine.keys.columns import asked_columns, column_roles, id_columns
from roc_engine.keys.data import TableKeys
from roc_engine.keys.equation import Equation
from roc_engine.keys.limits import Limits
from roc_engine.keys.preparing import PREPARING_KEYS
from roc_engine.keys.spelling import loose_name, meanings, tidy
from roc_engine.tables.arrays import cells_of
from roc_engine.tables.column import Column
from roc_engine.tables.datasets import shared_dataset
from roc_engine.tables.file import DataFile
from roc_engine.tables.formats import file_table
from roc_engine.tables.labelled import LabelledCells
from roc_engine.tables.predicted import risk_column
from roc_engine.tables.table import DataTable, Wanted, frame_table, row_indexes

_NEEDED_BY_EVERY_ROW = ("outcome", "group", "cluster", "weight")


def opened(data: object, limits: Limits) -> object:
    """Open a path as a `DataFile`, and return anything else as it is."""
    return DataFile.open(data, limits=limits) if isinstance(data, str | os.PathLike) else data


def fetch(
    keys: TableKeys, asked: Mapping[KeyPath, object], limits: Limits, aligned: bool = True
) -> tuple[DataTable, dict[KeyPath, Column]]:
    """Return a column for each key, which gives either its name or its values.

    A score may also be a model's equation, whose risks are computed from its predictors' columns.
    `aligned` says that the columns' rows belong together.
    """
    models = {
        key: equation
        for key, given in asked.items()
        if key[0] == "score" and (equation := Equation.parse(given))
    }
    if models and not keys.takes_risk:
        message = "this method takes no model's `risk` as its score. Name a column."
        raise InputError(message, *next(iter(models)))
    plain = {key: given for key, given in asked.items() if key not in models}
    predictors = {(*key, name): name for key, model in models.items() for name in model.columns}
    table, columns = _fetch(keys, plain | predictors, limits, aligned)
    needed = [column for key, column in columns.items() if key[0] in _NEEDED_BY_EVERY_ROW]
    for key, model in models.items():
        own = {name: columns[(*key, name)] for name in model.columns}
        columns[key] = risk_column(model, own, needed, key)
    return table, {key: columns[key] for key in asked}


def _fetch(
    keys: TableKeys, asked: Mapping[KeyPath, object], limits: Limits, aligned: bool
) -> tuple[DataTable, dict[KeyPath, Column]]:
    names = {key: name for key, name in asked.items() if isinstance(name, str)}
    if keys.is_prepared:
        from roc_engine.tables.preparing.prepared import prepared_columns

        if not keys.has_table:
            key = next(key for key in PREPARING_KEYS if getattr(keys, key))
            raise InputError(f"`{key}` needs a table. Add `data` or `dataset`.", key)
        table, named = prepared_columns(keys, names, limits)
    else:
        table, named = named_columns(keys, names, limits, id_columns(keys))
    columns = {
        key: named.get(key)
        or _declared(keys, Column(_array_name(own, key), cells_of(own, key), key))
        for key, own in asked.items()
    }
    indexes = [*table.indexes, *row_indexes(list(asked.values()))]
    if aligned and not all(index.equals(indexes[0]) for index in indexes[1:]):
        raise InputError(
            "the pandas series have different indexes, so their rows may not match. "
            "Put them in one frame, or pass `.to_numpy()` to match them by position."
        )
    _check_coded_columns(keys, [*table.header, *(column.name for column in columns.values())])
    return table, columns


def named_columns(
    keys: TableKeys, names: Wanted, limits: Limits, ids: Collection[str]
) -> tuple[DataTable, dict[KeyPath, Column]]:
    """Return columns of one file, frame or data set. Only `ids` may have merged cells."""
    id_names = set(map(loose_name, ids))
    table = _table(keys, names, limits, [k for k in names if loose_name(names[k]) in id_names])
    columns = {}
    for key, name in names.items():
        column = Column(*table.columns[key], key, table.source, table.place, asked=name)
        column.variable_label = table.variable_labels.get(key, "")
        columns[key] = _declared(keys, column)
    return table, columns


def _declared(keys: TableKeys, column: Column) -> Column:
    """Tell a column what the keys say of its decimal mark, its dates and its missing values."""
    column.decimal, column.date_order = keys.decimal, keys.dates
    if keys.missing_codes is not None:
        codes = _missing_codes(keys, column)
        column.missing_codes, column.has_no_codes = meanings(codes), codes == []
        if isinstance(column.cells, LabelledCells):
            column.cells = column.cells.without(column.missing_codes)
    return column


def _table(keys: TableKeys, names: Wanted, limits: Limits, ids: list[KeyPath]) -> DataTable:
    data = opened(keys.data, limits)
    if isinstance(data, DataFile):
        table = file_table(
            data, keys.sheet, keys.header, names, limits, encoding=keys.encoding, ids=ids
        )
        _require_weight(keys, table)
        return table
    if keys.encoding is not None:
        raise InputError("`encoding` needs a file in `data`.", "encoding")
    if keys.header is False:
        raise InputError("`header: false` needs a text file or a workbook in `data`.", "header")
    if keys.sheet is not None:
        raise InputError("`sheet` needs a workbook (xlsx, xls or ods) in `data`.", "sheet")
    if data is not None:
        return frame_table(data, names)
    if keys.dataset is not None:
        table = frame_table(shared_dataset(keys.dataset), names, f"the data set {keys.dataset}")
        return table._replace(identity=table.source)
    for key, name in names.items():
        raise InputError(
            f"`{key[0]}` names the column `{name}`, but there is no table. "
            "Add `data` or `dataset`.",
            *key,
        )
    return DataTable({})


def _require_weight(keys: TableKeys, table: DataTable) -> None:
    """Refuse a file that SPSS would weight, until the keys say how often a row counts."""
    if not table.weighted_by or keys.unweighted:
        return
    if any(column.role == "weight" for column in asked_columns(keys).values()):
        return
    if getattr(keys, "sampling_weight", None) is not None:
        return
    name = table.weighted_by
    remedy = f"If `{name}` says how often each row counts, add `weight: {name}`."
    if hasattr(keys, "sampling_weight"):
        remedy += f" If it is a sampling weight, add `sampling_weight: {name}`."
    if "weight" not in column_roles(type(keys)).values() or not keys.takes_weights:
        remedy = "This method takes no weights, so give each person their own rows."
    raise InputError(
        f"{table.source} was saved with WEIGHT BY {name}, so a row may stand for several people. "
        f"{remedy} Only if each row is to count once, add `unweighted: true`.",
        "data",
    )


def _array_name(values: object, key: KeyPath) -> str:
    name = getattr(values, "name", None)
    return tidy(name) if isinstance(name, str) and name and len(key) == 1 else str(key[-1])


def _missing_codes(keys: TableKeys, column: Column) -> str | list[str] | None:
    if not isinstance(keys.missing_codes, dict):
        return keys.missing_codes
    by_column = {loose_name(name): codes for name, codes in keys.missing_codes.items()}
    return by_column.get(loose_name(column.name))


def _check_coded_columns(keys: TableKeys, known: list[str]) -> None:
    """Refuse a misspelt column, whose codes would be read as scores."""
    if isinstance(keys.missing_codes, dict):
        for name in keys.missing_codes:
            if loose_name(name) in map(loose_name, keys.define or ()):
                message = f"`{name}` is defined here. List the codes of the columns behind it."
                raise InputError(message, "missing_codes", name)
            if loose_name(name) not in map(loose_name, known):
                raise InputError(
                    f"`missing_codes` names `{name}`, which is not a column. "
                    + suggestion(name, known),
                    "missing_codes",
                    name,
                )
