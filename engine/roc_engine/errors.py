"""Define the error that bad input raises, and the wording that its messages share."""

from collections.abc import Iterable
from difflib import get_close_matches
from typing import NamedTuple

KeyPath = tuple[str | int, ...]

_MOST_LISTED = 12


class Fault(NamedTuple):
    """A message on what is wrong and how to mend it, with the key that it is about."""

    message: str
    key: KeyPath = ()


class InputError(ValueError):
    """The keys or the data cannot be analysed as given."""

    def __init__(self, message: str, *key: str | int) -> None:
        super().__init__(message)
        self.faults = [Fault(message, key)]

    @classmethod
    def of(cls, faults: Iterable[Fault]) -> "InputError":
        """Make one error of several faults, so that one run reports them all."""
        found = list(faults)
        error = cls("\n".join(fault.message for fault in found))
        error.faults = found
        return error

    def under(self, *key: str | int) -> "InputError":
        """Return the same faults, for keys that stand inside `key`."""
        return self.of(Fault(fault.message, key + fault.key) for fault in self.faults)


class CellError(Exception):
    """A cell that cannot be read. `problem` follows the cell's value in a message."""

    def __init__(self, row: int, problem: str) -> None:
        super().__init__(problem)
        self.row, self.problem = row, problem


def listed(names: Iterable[object]) -> str:
    """List names for a message, and cut the list short if it is long."""
    quoted = [f"`{name}`" for name in names]
    more = len(quoted) - _MOST_LISTED
    return ", ".join(quoted[:_MOST_LISTED]) + (f" and {more} more" if more > 0 else "")


def did_you_mean(name: str, valid: Iterable[str]) -> str:
    """Return " Did you mean `NAME`?" for the nearest valid name, or nothing if none is near."""
    folded = {choice.casefold(): choice for choice in valid}
    nearest = get_close_matches(name.casefold()[:200], folded, n=1, cutoff=0.55)
    return f" Did you mean `{folded[nearest[0]]}`?" if nearest else ""


def suggestion(name: str, valid: Iterable[str]) -> str:
    """Return a sentence that offers the nearest valid name, or else lists them."""
    choices = list(dict.fromkeys(valid))
    if not choices:
        return "There are none to choose from."
    return did_you_mean(name, choices).lstrip() or f"Choose from {listed(choices)}."
