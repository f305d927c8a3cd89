"""Fetch the columns that the keys ask for, from wherever they are."""

from collections.abc import Mapping

from roc_engine.errors import InputError, KeyPath, suggestion
from roc_engine.keys.columns import id_columns
from roc_engine.keys.data import TableKeys
from roc_engine.keys.equation import Equation
from roc_engine.keys.limits import Limits
from roc_engine.keys.preparing import PREPARING_KEYS
from roc_engine.keys.spelling import loose_name, tidy
from roc_engine.tables.arrays import cells_of
from roc_engine.tables.column import Column
from roc_engine.tables.predicted import risk_column
from roc_engine.tables.preparing.prepared import prepared_columns
from roc_engine.tables.source import as_declared, named_columns
from roc_engine.tables.table import DataTable, row_indexes

_NEEDED_BY_EVERY_ROW = ("outcome", "group", "cluster", "weight")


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
        if not keys.has_table:
            key = next(key for key in PREPARING_KEYS if getattr(keys, key))
            raise InputError(f"`{key}` needs a table. Add `data` or `dataset`.", key)
        table, named = prepared_columns(keys, names, limits)
    else:
        table, named = named_columns(keys, names, limits, id_columns(keys))
    columns = {
        key: named.get(key)
        or as_declared(keys, Column(_array_name(own, key), cells_of(own, key), key))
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


def _array_name(values: object, key: KeyPath) -> str:
    name = getattr(values, "name", None)
    return tidy(name) if isinstance(name, str) and name and len(key) == 1 else str(key[-1])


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
