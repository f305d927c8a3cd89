"""`from`: start from another block's data and analysis keys."""

import operator
import posixpath
import re
from typing import Any, NamedTuple

from roc_docs_plugin.compute.job import data_holders
from roc_docs_plugin.config.methods import DEFAULT_METHOD, keys_of, loads
from roc_docs_plugin.pages.block import Block
from roc_docs_plugin.problems import ProblemError
from roc_engine.expressions.syntax import OTHERS_VALUE
from roc_engine.keys.checking import fields
from roc_engine.keys.columns import column_roles, reading_keys
from roc_engine.keys.data import SOURCE_KEYS, LabelledKeys
from roc_engine.keys.sampling import DESIGN_KEYS
from roc_engine.keys.spelling import as_number, is_missing, loose_name, meaning, tidy

_LOWER, _UPPER = {"min", "above"}, {"max", "below"}
_PASSES = {"min": operator.ge, "above": operator.gt, "max": operator.le, "below": operator.lt}
_ROW_KEYS = {*SOURCE_KEYS, *DESIGN_KEYS, *fields(LabelledKeys), "group", "missing", "indeterminate"}
_ROW_KEYS -= {"outcome", "publish"}


class Given(NamedTuple):
    """A key's value, and the block that wrote it: its references belong to that block's page."""

    value: Any
    by: Block


def sources(keys: dict[str, Any]) -> set[str]:
    """Pick the keys that bring data of their own, rather than name columns or split rows."""

    def brings_data(key: str, value: Any) -> bool:
        if key == "samples":
            samples = value.values() if isinstance(value, dict) else ()
            return all(isinstance(sample, dict) and sources(sample) for sample in samples)
        return value is not None and (key not in ("cases", "controls") or isinstance(value, list))

    stacked = [own for at, own in data_holders(keys) if at[:1] == ("stack",)]
    files = {"data"} if stacked and all("data" in own for own in stacked) else set()
    return files | {key for key in SOURCE_KEYS if key in keys and brings_data(key, keys[key])}


def method_of(keys: dict[str, Any]) -> str:
    """Name a block's method, or the default for an unknown one, which planning reports."""
    method = keys.get("method")
    return str(method) if loads(method) else DEFAULT_METHOD


def merged(block: Block, parent: dict[str, Given]) -> dict[str, Given]:
    own = block.analysis_keys
    dropped = displaced(own, {key: given.value for key, given in parent.items()})
    method = own.get("method")
    if parent and loads(method):
        # The old method's settings go. Keys that say which rows count are never dropped unasked.
        usable = fields(keys_of(method)).keys() | _ROW_KEYS
        # Nor is a correction, but for Table 1, which has no estimate to correct.
        if "verification" in parent and parent["verification"].value == "partial":
            usable |= set() if "required" in usable else {"verification"}
        # Nor is follow-up, without which the same outcome would count the censored as controls.
        usable |= set() if "required" in usable or "outcome" in own else {"time"}
        dropped |= parent.keys() - usable
    keys = {key: given for key, given in parent.items() if key not in dropped}
    if isinstance(own.get("define"), dict):
        before = keys.get("define", Given({}, block))
        both = from_anywhere(before.value, before.by.page, block.page) | own["define"]
        own = own | {"define": {name: how for name, how in both.items() if how is not None} or None}
    keys |= {key: Given(value, block) for key, value in own.items()}
    is_new_score = "score" in keys and "score" in changed_keys(parent, keys)
    keeps_direction = "direction" in parent.keys() - dropped - own.keys()
    if (is_new_score or "score" in dropped) and keeps_direction:
        stated = parent["direction"].by.line_of("direction")
        raise ProblemError.at(
            block.line_of("score" if is_new_score else "from"),
            f"a new score does not inherit the `direction` at {stated}. "
            "Add `direction: higher` or `direction: lower`.",
        )
    if "where" in keys and "where" in parent and "where" not in dropped and "where" in own:
        keys["where"] = Given(_narrowed(parent["where"], own["where"], block), block)
    # A misspelt key stays, to be reported, even if it is empty.
    return {k: given for k, given in keys.items() if given.value is not None or k not in parent}


def changed_keys(parent: dict[str, Given], own: dict[str, Given]) -> set[str]:
    """Name the keys that differ from the parent's, or whose columns are defined otherwise."""
    before, now = ({key: given.value for key, given in keys.items()} for keys in (parent, own))
    old, new = before.get("define", {}), now.get("define")
    redefined = [name for name in old if isinstance(new, dict) and new.get(name) != old[name]]
    for _ in old:  # and so are those that are made from them
        redefined += [
            name for name in old if name not in redefined and _names_any(old[name], redefined)
        ]
    keys = before.keys() | now.keys()
    return {k for k in keys if before.get(k) != now.get(k) or _names_any(now.get(k), redefined)}


def _names_any(value: object, columns: list[str]) -> bool:
    return any(re.search(rf"(?i)(?<!\w){re.escape(name)}(?!\w)", str(value)) for name in columns)


def displaced(own: dict[str, Any], parent: dict[str, Any]) -> set[str]:
    """Name the keys that go with the old data source, if there is a new one."""
    if not parent or not (new := sources(own)):
        return set()
    old = sources(parent)
    gone = old | {"publish", "sheet", "header", "decimal", "encoding", "unweighted"}
    gone |= {"dates", "stack", "join"}
    if new != old and not {"data", "samples"} & new:
        declared = keys_of(method_of(parent))
        gone |= {*column_roles(declared), *reading_keys(declared)}
    return gone & parent.keys()


def _narrowed(parent: Given, own: Any, block: Block) -> Any:
    """Add the block's own tests to the parent's `where`, column by column."""
    if not isinstance(own, dict) or not isinstance(parent.value, dict):
        return own
    tests = dict(from_anywhere(parent.value, parent.by.page, block.page))
    for column, test in own.items():
        same = next((name for name in tests if loose_name(name) == loose_name(column)), column)
        before = tests.pop(same, None)
        if isinstance(test, dict) and isinstance(before, dict):
            tests[column] = _both(before, test)
        elif isinstance(test, dict) and before is not None:
            tests[column] = _passing(_listed(before), test, block) or test
        elif test is not None:
            tests[column] = test
    return tests or None


def _passing(labels: list[Any], test: dict[str, Any], block: Block) -> list[Any]:
    """Pick the parent's labels that meet a condition."""
    if not test or test.keys() - {*_PASSES, "not"}:
        return []  # The condition then stands alone, to be reported.
    listed = [meaning(tidy(str(label))) for label in labels]
    barred = [meaning(tidy(str(x))) for x in _listed(test.get("not")) if not is_missing(str(x))]
    bounds = {name: meaning(str(test[name])) for name in test.keys() & _PASSES}
    # Only the file knows which code goes with which label, and a quoted bound has no value yet.
    has_words = {isinstance(meant, str) for meant in listed}
    is_comparable = all(isinstance(meant, str) in has_words for meant in barred) and not (
        bounds and any(isinstance(meant, str) for meant in [*listed, *bounds.values()])
    )
    if not is_comparable:
        raise ProblemError.at(
            block.line_of("where"),
            "this condition cannot pick among the values that the parent's `where` lists "
            f"({', '.join(map(str, labels))}). List the values that you want instead.",
        )
    return [
        label
        for label, meant in zip(labels, listed, strict=True)
        if meant not in barred and all(_PASSES[name](meant, at) for name, at in bounds.items())
    ]


def _both(before: dict[str, Any], test: dict[str, Any]) -> dict[str, Any]:
    """Join two conditions.

    A bound replaces the parent's on its side, and also the other if nothing lies between.
    """
    kept = dict(before)
    for side in (_LOWER, _UPPER):
        if test.keys() & side:
            kept = {key: value for key, value in kept.items() if key not in side}
    both = kept | test
    if "not" in kept and "not" in test:
        both["not"] = [*_listed(kept["not"]), *_listed(test["not"])]
    lows, highs = (
        [as_number(str(both[k])) for k in side & both.keys()] for side in (_LOWER, _UPPER)
    )
    is_empty = any(a >= b for a in lows for b in highs if a is not None and b is not None)
    return {k: v for k, v in both.items() if not is_empty or k in test or k == "not"}


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def from_anywhere(value: Any, page: str, here: str) -> Any:
    """Respell each reference in a key's value, so that it means the same on another page."""
    if isinstance(value, dict):
        return {key: from_anywhere(item, page, here) for key, item in value.items()}
    if isinstance(value, list):
        return [from_anywhere(item, page, here) for item in value]
    if page == here or not isinstance(value, str) or "roc:" not in value:
        return value  # as typed: a bare 18 is a number, and a copy of it would be text

    def respelled(reference: str) -> str:
        target, _, rest = reference.removeprefix("roc:").rpartition("#")
        if target.startswith(("./", "../")):
            target = posixpath.normpath(posixpath.join(posixpath.dirname(page), target))
        return f"roc:{target or page}#{rest}"

    if value.startswith("roc:") and not re.match(OTHERS_VALUE, value):
        return respelled(value)  # its page has a space in its name
    return re.sub(OTHERS_VALUE, lambda found: respelled(found[0]), value)
