"""The record of each release's changes to a method's numbers, from its `changes.yml`."""

from fnmatch import fnmatchcase
from functools import cache
from typing import Any

from msgspec import Struct, convert, field

from roc_docs_plugin.config.methods import method_named, method_yaml


class Before(Struct, frozen=True, forbid_unknown_fields=True):
    """What a result from before a change needs, for today's view to describe it truly.

    Attributes:
        keys: The keys that it ran with in effect, where the block gave none: the old defaults.
        values: Text values that it lacks, such as the name of an interval. `auc.method: delong`
            is added beside each `auc`, whatever its prefix. A name without a dot is added once.
    """

    keys: dict[str, Any] = {}
    values: dict[str, str] = {}


class MethodChange(Struct, frozen=True, forbid_unknown_fields=True):
    """One change to what a method computes.

    Attributes:
        release: The version of the method's package that made it.
        reason: What changed and why, in a sentence or two for authors and readers.
        values: The values, tables and series that it moves, adds or drops, by their names or by
            how those end. `*` stands for anything.
    """

    release: str
    reason: str
    values: list[str]
    before: Before = field(default_factory=Before)

    def covers(self, name: str) -> bool:
        return matches_any(name, self.values)


def matches_any(name: str, patterns: list[str]) -> bool:
    """Tell whether a value's name, or its end after a dot, fits one of the patterns."""
    return any(fnmatchcase(name, form) for each in patterns for form in (each, f"*.{each}"))


@cache
def changes_of(method: str) -> list[MethodChange]:
    """List a method's changes, oldest first. Their number is the method's revision."""
    address = method_named(method).changes
    return convert(method_yaml(address), list[MethodChange]) if address else []
