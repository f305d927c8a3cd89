"""Find the columns that a class of keys asks for, and how they are read."""

from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from roc_engine.errors import KeyPath
from roc_engine.keys.checking import choices_of, fields
from roc_engine.keys.declaring import Keys, Role
from roc_engine.keys.preparing import as_list


class AskedColumn(NamedTuple):
    """One column that a key asks for."""

    given: object  # its name or, in Python, its values
    role: Role
    keep_missing: bool = False


@cache
def column_roles(keys: type[Keys]) -> dict[str, Role]:
    """Return the keys that name columns, each with how its columns are read.

    >>> from roc_engine.keys.data import OutcomeKeys
    >>> column_roles(OutcomeKeys)
    {'outcome': 'label', 'weight': 'weight', 'cluster': 'id'}
    """
    roles = {key: choices_of(keys, key)[0].extra("role") for key in fields(keys)}
    return {key: role for key, role in roles.items() if role}


@cache
def reading_keys(keys: type[Keys]) -> list[str]:
    """Return the keys that name no column and only describe or select a table's rows.

    >>> from roc_engine.keys.data import TableKeys
    >>> reading_keys(TableKeys)[:2]
    ['sheet', 'header']
    """
    return [key for key in fields(keys) if choices_of(keys, key)[0].allows("reading")]


@cache
def paired_with_outcome(keys: type[Keys]) -> str:
    """Return the key that a call such as `roc(outcome, score)` gives second, if there is one."""
    declared = fields(keys)
    # In a signature it follows `data`, so it needs a default.
    optional = (key for key in ("score", "test") if key in declared and not declared[key].required)
    return next(optional, "") if "outcome" in declared else ""


def asked_columns(keys: Keys) -> dict[KeyPath, AskedColumn]:
    """Return every column that the keys ask for, with one entry for each item of a list."""
    declared, asked = type(keys), dict[KeyPath, AskedColumn]()
    for key, role in column_roles(declared).items():
        given, choices = getattr(keys, fields(declared)[key].name), choices_of(declared, key)
        if given is None:
            continue
        allowed = {shape.base for shape in choices}
        # A key that is declared as a list of counts or labels holds one column's values.
        takes_names = any(shape.base is list and shape.arguments == (str,) for shape in choices)
        items: dict[KeyPath, object]
        if dict in allowed and isinstance(given, Mapping):
            items = {(key, str(name)): item for name, item in given.items()}
        elif takes_names and _lists_columns(given):
            items = {(key, at): item for at, item in enumerate(given)}
        else:
            items = {(key,): given}
        keep_missing = choices[0].allows("keep_missing")
        for path, item in items.items():
            for own, name in keys.columns_in(path, item).items():
                asked[own] = AskedColumn(name, keys.role_of(own, role), keep_missing)
    return asked


def id_columns(keys: Keys) -> list[str]:
    """List the columns that the keys declare to be ids, as `cluster` and `one_row` do."""
    given = [column.given for column in asked_columns(keys).values() if column.role == "id"]
    picking = getattr(keys, "one_row", None)
    return [name for name in given if isinstance(name, str)] + as_list(picking and picking.per)


def _lists_columns(given: object) -> bool:
    """Return whether this is a list of names or of arrays, and not one column's values."""
    return isinstance(given, list | tuple) and all(hasattr(item, "__len__") for item in given)
