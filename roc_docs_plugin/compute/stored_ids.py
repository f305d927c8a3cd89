"""Read and replace the labels in a block's `where`, so that no id enters a fingerprint."""

from collections.abc import Callable, Iterator
from copy import deepcopy
from typing import Any

from roc_engine.keys.data import HIDDEN_ID, is_hidden_id
from roc_engine.keys.spelling import is_missing

Arguments = dict[str, Any]


def masked(arguments: Arguments, call: Arguments | None = None) -> Arguments:
    """Return arguments that are safe to hash, for the hash of a short id could be guessed.

    Of the ids that a result's `call` hides, only their number is left. Without a call, that goes
    for every label.
    """
    arguments, known = deepcopy(arguments), dict(wheres(call or {}))
    for sample, where in wheres(arguments):
        for name in where:
            if call is None or any(map(is_hidden_id, labels(known.get(sample, {}).get(name)))):
                relabel(where, name, lambda _: HIDDEN_ID)
    return arguments


def wheres(arguments: Arguments) -> Iterator[tuple[str | None, dict[str, Any]]]:
    """Yield the block's own `where`, under None, and that of each named sample."""
    for sample, keys in {None: arguments, **(arguments.get("samples") or {})}.items():
        if where := keys.get("where"):
            yield sample, where


def labels(test: Any) -> list[str]:
    """List the labels that a test keeps or refuses, other than spellings of a blank."""
    given = test.get("not") if isinstance(test, dict) else test
    listed = given if isinstance(given, list) else [] if given is None else [given]
    return [str(label) for label in listed if not is_missing(str(label))]


def relabel(where: dict[str, Any], name: str, new: Callable[[str], str]) -> None:
    """Replace each of those labels in one test."""

    def swapped(label: Any) -> Any:
        return label if is_missing(str(label)) else new(str(label))

    holder, key = (where[name], "not") if isinstance(where[name], dict) else (where, name)
    if (given := holder.get(key)) is not None:
        holder[key] = list(map(swapped, given)) if isinstance(given, list) else swapped(given)
