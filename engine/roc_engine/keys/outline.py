"""List declared keys and the keys inside them, in the order of the reference page."""

from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

from msgspec import NODEFAULT, structs, to_builtins

from roc_engine.keys.checking import KeyShape, choices_of, fields
from roc_engine.keys.declaring import Keys


class Inner(NamedTuple):
    containers: tuple[type, ...]  # the dicts and lists that lead to these keys
    keys: type[Keys]
    entries: list["OutlinedKey"]  # none if they are explained elsewhere


class OutlinedKey(NamedTuple):
    name: str
    key: structs.FieldInfo
    choices: list[KeyShape]
    inner: list[Inner]


def outline(
    keys: type[Keys], explained: set[type[Keys]], skipped: Collection[str] = ()
) -> list[OutlinedKey]:
    """List the keys. Inner keys are listed where first met, and are added to `explained`.

    Those that `keys` also has itself, as a sample's are, are not listed again.
    """
    entries = []
    for name, key in fields(keys).items():
        if name in skipped:
            continue
        found: dict[type[Keys], Inner] = {}
        choices = choices_of(keys, name)
        for containers, inner in _inner_keys(choices):
            if inner in explained or issubclass(keys, inner):
                found.setdefault(inner, Inner(containers, inner, []))
            else:
                explained.add(inner)
                found[inner] = Inner(containers, inner, outline(inner, explained))
        entries.append(OutlinedKey(name, key, choices, list(found.values())))
    return entries


def default_of(key: structs.FieldInfo) -> Any:
    """Return the default of a key that is not required, as a caller would write it."""
    return to_builtins(key.default_factory() if key.default is NODEFAULT else key.default)


def _inner_keys(
    choices: list[KeyShape], containers: tuple[type, ...] = ()
) -> Iterator[tuple[tuple[type, ...], type[Keys]]]:
    for shape in choices:
        if shape.is_keys:
            yield containers, shape.base
        elif shape.base in (dict, list):
            yield from _inner_keys(shape.items[-1], (*containers, shape.base))
