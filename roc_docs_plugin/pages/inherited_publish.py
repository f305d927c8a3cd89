"""`publish` passes through `from` only while the rows and columns stay within the parent's."""

from collections.abc import Callable
from typing import Any

from roc_docs_plugin.config.methods import keys_of
from roc_docs_plugin.pages.block import Block
from roc_docs_plugin.pages.inheritance import Given, from_anywhere, method_of, sources
from roc_engine.keys.columns import column_roles, reading_keys
from roc_engine.keys.data import TableKeys

Keys = dict[str, Any]
# Whether the parent left out any row for one of these reasons.
HasExcluded = Callable[[set[str]], bool]


def with_publish_settled(
    block: Block, keys: dict[str, Given], parent: dict[str, Given], has_excluded: HasExcluded
) -> dict[str, Given]:
    inherited = {key: given.value for key, given in keys.items() if given.by is not block}
    private = _unpublished(inherited)
    # On another page, the same `roc:ID.risk` may be a model of other columns.
    child, before = (
        {key: from_anywhere(value, by.page, block.page) for key, (value, by) in each.items()}
        for each in (keys, parent)
    )
    if private == inherited or _is_within(child, before, has_excluded):
        return keys
    return {
        key: Given(private[key], given.by) if key in inherited else given
        for key, given in keys.items()
        if key in private or key not in inherited
    }


def _unpublished(keys: Keys) -> Keys:
    private = {key: value for key, value in keys.items() if key != "publish"}
    if isinstance(samples := keys.get("samples"), dict):
        private["samples"] = {name: _unpublished(own) for name, own in samples.items()}
    return private


def _is_within(child: Keys, parent: Keys, has_excluded: HasExcluded) -> bool:
    declared = keys_of(method_of(child))
    roles = column_roles(keys_of(method_of(parent))) | column_roles(declared)
    how_read = set(reading_keys(TableKeys)) - {"publish", "where"}
    watched = {*roles, *how_read, *reading_keys(declared), "where", "missing", "samples"} - {
        "publish"
    }
    changed = {key for key in watched if child.get(key) != parent.get(key)}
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
        if not isinstance(own, dict) or not sources(own):
            if not isinstance(own, dict) or own.keys() - {"where", "direction"}:
                return False
            tested |= set(own.get("where") or ())
    if any(tests.get(name) != test for name, test in before.items()) or tested - readable:
        return False
    if not _columns(child) <= published | {(name, True) for name in readable}:
        return False
    # A row that the parent left out for lack of a column has none of its scores published.
    reasons = {"score" if key in ("missing", "test") else key for key in changed - {"where"}}
    # Nor has a group that lacked cases or controls, which any other change may give it.
    return not reasons or not has_excluded({*reasons, "left_out"})


def _columns(keys: Keys) -> set[tuple[str, bool]]:
    """Each column in use, and whether it is published only as the ranks of its ids."""
    found = set()
    for key, role in column_roles(keys_of(method_of(keys))).items():
        given = keys.get(key)
        names = given.values() if isinstance(given, dict) else given
        listed = [names] if isinstance(names, str) else names or []
        found |= {(str(name), role == "id") for name in listed}
    return found
