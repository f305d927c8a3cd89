"""Decide whose rows are published: a file's are not, unless its block says `publish: true`."""

from collections.abc import Callable
from typing import Any

from roc_docs_plugin.compute.job import data_holders, data_paths
from roc_docs_plugin.config.methods import keys_of
from roc_engine.keys.columns import column_roles, reading_keys
from roc_engine.keys.data import TableKeys

Keys = dict[str, Any]
# Whether the parent left out any row for one of these reasons.
HasExcluded = Callable[[set[str]], bool]
# The keys that can bring back rows which were left out for a reason of another name.
_BRINGS_BACK = {"missing": "score", "test": "score", "verification": "outcome"}


def private_data(arguments: dict[str, Any]) -> list[str]:
    """List the data files whose rows a block does not publish."""
    names, shared = [], arguments | {"samples": None}
    for _, keys in data_holders(arguments):
        if "data" in keys and keys.get("publish") is not True:
            names.append(keys["data"])
        elif keys.get("publish", True) is not True:  # a sample may take back the block's `publish`
            names += [name for _, name in data_paths(shared)]
    return list(dict.fromkeys(names))


def stays_within(
    child: Keys, parent: Keys, has_excluded: HasExcluded, brings_data: Callable[[Keys], object]
) -> bool:
    """Tell whether a block uses only rows and columns that the one it starts `from` publishes.

    Both name their `method`. `brings_data` tells whether a named sample has a source of its own.
    """
    declared = keys_of(child["method"])
    roles = column_roles(keys_of(parent["method"])) | column_roles(declared)
    how_read = set(reading_keys(TableKeys)) - {"publish", "where"}
    watched = {*roles, *how_read, *reading_keys(declared), "where", "missing", "samples"}
    watched |= {"verification"}
    changed = {key for key in watched - {"publish"} if child.get(key) != parent.get(key)}
    if not changed:
        return True
    if "samples" in parent or changed & how_read or any(roles.get(k) == "weight" for k in changed):
        return False
    published = _columns(parent)
    # Picking rows by a column tells what that column holds.
    readable = {name for name, is_id in published if not is_id}
    before, tests = parent.get("where", {}), child.get("where", {})
    samples = child.get("samples", {})
    if not isinstance(tests, dict) or not isinstance(samples, dict):
        return False
    tested = {name for name in tests if name not in before}
    for own in samples.values():
        if not isinstance(own, dict) or not brings_data(own):
            if not isinstance(own, dict) or own.keys() - {"where", "direction"}:
                return False
            tested |= set(own.get("where") or ())
    if any(tests.get(name) != test for name, test in before.items()) or tested - readable:
        return False
    if not _columns(child) <= published | {(name, True) for name in readable}:
        return False
    # A row that the parent left out for lack of a column has none of its scores published.
    reasons = {_BRINGS_BACK.get(key, key) for key in changed - {"where"}}
    # Nor has a group that lacked cases or controls, which any other change may give it.
    return not reasons or not has_excluded({*reasons, "left_out"})


def _columns(keys: Keys) -> set[tuple[str, bool]]:
    """Return each column in use, and whether it is published only as the ranks of its ids."""
    found = set()
    for key, role in column_roles(keys_of(keys["method"])).items():
        given = keys.get(key)
        names = given.values() if isinstance(given, dict) else given
        listed = [names] if isinstance(names, str) else names or []
        found |= {(str(name), role == "id") for name in listed}
    return found
