"""Tell which of a file's imputed sets an analysis is to read, and what those analyses share."""

from typing import Any, TypeVar

from msgspec import Struct, structs

from roc_engine.errors import InputError
from roc_engine.keys.data import TableKeys

K = TypeVar("K", bound=TableKeys)
T = TypeVar("T")


def check_imputation(keys: TableKeys) -> None:
    """Refuse `imputation` where its sets cannot be pooled."""
    for label, own in keys.named_samples.items():
        if own.imputation is not None:
            message = "give `imputation` once, beside `samples`. Every sample needs its column."
            raise InputError(message, "samples", label, "imputation")
    if keys.imputation is None:
        return
    if keys.imputed_sets == "refused":
        raise InputError("this method cannot pool imputed sets.", "imputation")
    for key in ("band", "permutation"):
        if getattr(keys, key, None):
            raise InputError(f"`{key}` cannot go with `imputation`. Remove it.", key)


class SharedBySets(Struct):
    """What the analysis of all the sets together leaves for the analysis of each."""

    numbers: list[int] = []  # of the imputed sets
    tables: dict[str, Any] = {}  # so that a file is read only once
    choices: dict[str, Any] = {}


class ImputedSet(str):
    """The value of `imputation` for one pass over a file. A plain name means all the sets."""

    number: int | None  # None is all the sets together, and 0 the rows before imputation
    shared: SharedBySets


def in_set(keys: K, number: int | None, shared: SharedBySets) -> K:
    own = ImputedSet(keys.imputation)
    own.number, own.shared = number, shared
    return structs.replace(keys, imputation=own)


def agreed(keys: TableKeys, name: str, choice: T) -> T:
    """Return a choice, such as a cut-off. Every imputed set takes the one made in them all."""
    if not isinstance(own := keys.imputation, ImputedSet):
        return choice
    first: T = own.shared.choices.setdefault(name, choice)
    return first


def rows_per_person(keys: TableKeys) -> int:
    """Count the imputed sets, if they are being analysed together."""
    own = keys.imputation
    return len(own.shared.numbers) if isinstance(own, ImputedSet) and own.number is None else 1
