"""Read named columns of one file, frame or data set, as the keys describe it."""

import os
from collections.abc import Collection

from roc_engine.errors import InputError, KeyPath
from roc_engine.keys.columns import asked_columns, column_roles
from roc_engine.keys.data import TableKeys
from roc_engine.keys.limits import Limits
from roc_engine.keys.spelling import loose_name, meanings
from roc_engine.tables.column import Column
from roc_engine.tables.datasets import shared_dataset
from roc_engine.tables.file import DataFile
from roc_engine.tables.formats import file_table
from roc_engine.tables.labelled import LabelledCells
from roc_engine.tables.table import DataTable, Wanted, frame_table


def opened(data: object, limits: Limits) -> object:
    """Open a path as a `DataFile`, and return anything else as it is."""
    return DataFile.open(data, limits=limits) if isinstance(data, str | os.PathLike) else data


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
        columns[key] = as_declared(keys, column)
    return table, columns


def as_declared(keys: TableKeys, column: Column) -> Column:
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


def _missing_codes(keys: TableKeys, column: Column) -> str | list[str] | None:
    if not isinstance(keys.missing_codes, dict):
        return keys.missing_codes
    by_column = {loose_name(name): codes for name, codes in keys.missing_codes.items()}
    return by_column.get(loose_name(column.name))
