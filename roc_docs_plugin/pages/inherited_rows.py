"""Through `from`, a method with the key `required` gets just the rows that its parent analysed."""

from collections.abc import Callable
from typing import Any

from roc_docs_plugin.compute.computed import Computed
from roc_docs_plugin.config.methods import keys_of
from roc_docs_plugin.pages.block import Block
from roc_docs_plugin.pages.inheritance import Given, displaced, method_of
from roc_engine.keys.checking import fields
from roc_engine.keys.columns import asked_columns, column_roles
from roc_engine.keys.data import ClassKeys
from roc_engine.keys.sampling import weighting_key
from roc_engine.keys.spelling import loose_name
from roc_engine.results.curves import group_label


def as_analysed(
    block: Block, parent: dict[str, Given], result: Callable[[], Computed]
) -> dict[str, Given]:
    """Return the parent's keys, with those that make up for what the block drops or replaces."""
    own, before = block.analysis_keys, {key: given.value for key, given in parent.items()}
    old, new = keys_of(method_of(before)), keys_of(method_of(own))
    gone = displaced(own, before)
    if "required" not in fields(new) or "required" in fields(old):
        return parent
    added: dict[str, Given] = {}
    for key, role in column_roles(old).items():
        is_replaced = key in ("outcome", "group") and own.get(key, before.get(key)) != before.get(
            key
        )
        if key not in parent.keys() - gone or (key in fields(new) and not is_replaced):
            continue
        if role == "id":  # a reader study's subjects, each of whom has several rows
            added["cluster"] = parent[key]
        elif columns := _needed(key, result()):
            earlier = added["required"].value if "required" in added else []
            added["required"] = Given([*earlier, *columns], parent[key].by)
    if "group" in parent and not gone:
        added |= _without_left_out_groups(parent, result())
    # An outcome of more than two kinds is no case or control.
    has_kinds = issubclass(old, ClassKeys) or "competing" in parent
    if has_kinds and "outcome" in parent.keys() - gone and not own.keys() & {"outcome", "positive"}:
        added["group"] = parent["outcome"]
    return parent | added


def _needed(key: str, computed: Computed) -> list[object]:
    """Pick those of a key's columns that every row of the analysis has."""
    if key == "outcome" and weighting_key(computed.keys) == "verification":
        return []
    asked = asked_columns(computed.keys).items()
    return [column.given for path, column in asked if path[0] == key and not column.keep_missing]


def _without_left_out_groups(parent: dict[str, Given], computed: Computed) -> dict[str, Given]:
    """Make a `where` that drops the groups which lack cases or controls, and so have no curve."""
    left_out = computed.record.values.get("excluded.left_out")
    if left_out is None or not left_out.value:
        return {}
    column, writer = parent["group"]
    where, writer = parent.get("where", Given({}, writer))
    tests: dict[str, Any] = {n: t for n, t in where.items() if loose_name(n) != loose_name(column)}
    tests[column] = list(dict.fromkeys(map(group_label, computed.record.curves)))
    return {"where": Given(tests, writer)}
