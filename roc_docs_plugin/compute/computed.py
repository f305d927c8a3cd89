"""A block's whole result. Nothing that comes after it opens the data."""

import json
from functools import cached_property
from typing import Any

from msgspec import Struct

from roc_docs_plugin.compute.job import Footprint
from roc_docs_plugin.config.changes import MethodChange, changes_of
from roc_docs_plugin.config.methods import keys_of
from roc_engine.errors import InputError
from roc_engine.keys.checking import check
from roc_engine.results.record import Record


class NotStoredError(InputError):
    """These digits of a private value did not pass the gate, so only its data could give them."""

    def __init__(self) -> None:
        super().__init__("it prints a value, or digits of one, that no page printed before.")


class Copy(Struct, frozen=True):
    """What the scripts need to know of the clean CSV, and the CSV itself if it is published."""

    sources: list[dict[str, Any]] = []  # the engine's `CleanSource`s
    files: dict[str, str] = {}
    arguments: dict[str, Any] = {}  # those that read `files`
    replaces: list[str] = []  # the keys that those stand in for
    omits: list[str] = []  # the values that `files` cannot give


class Computed(Struct, frozen=True, dict=True):
    record: Record
    # The engine function's arguments. Unlike msgspec's, this JSON keeps infinite scores.
    call: str
    software: dict[str, str] = {}  # the versions of Python and of the libraries that computed
    footprints: dict[str, Footprint] = {}  # by the curve's name
    copy: Copy | None = None  # None if the method reads no table
    code: dict[str, str] = {}  # the version of each package that computed
    revision: int = 0  # how many changes its method had had by then
    quoted: dict[str, list[str]] = {}  # the quotes for which the gate let scores out

    @property
    def later_changes(self) -> list[MethodChange]:
        """List the changes to its method's numbers since a stored result was computed."""
        return changes_of(self.record.method)[self.revision :] if self.code else []

    @cached_property
    def arguments(self) -> dict[str, Any]:
        return dict(json.loads(self.call))

    @cached_property
    def keys(self) -> Any:
        return check(keys_of(self.record.method), self.arguments)
