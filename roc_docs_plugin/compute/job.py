"""Describe what to compute. A job is plain data, and keys the cache and the stored results."""

import os
from collections.abc import Iterable, Iterator
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from typing import Any

from msgspec import Struct, field, structs, to_builtins

from roc_docs_plugin.compute.stored_ids import masked, wheres
from roc_docs_plugin.config.fingerprints import fingerprint
from roc_docs_plugin.config.presentation import FigureKeys, Labels, OutputKeys, TableLook
from roc_docs_plugin.config.style import Style
from roc_engine.errors import KeyPath

_STRETCH = 2**16  # bytes


class File(Struct, frozen=True):
    """A data file. One that is not on this machine has no path."""

    path: str | None
    sha256: str = ""
    portable_sha256: str = ""  # the same for a checkout with other line ends


class Footprint(Struct, frozen=True):
    """Enough to know a curve's rows again, and nothing of the people in them."""

    table: str
    scores: str
    direction: str


class Basis(Struct, frozen=True):
    """The rows of one curve, on which a value was found."""

    footprint: Footprint
    curve: str
    keys: dict[str, Any]  # those that select the rows, with each file's fingerprint as its `data`


class Provenance(Struct, frozen=True):
    bases: list[Basis]  # none for a value that was simply given
    direction: str | None = None  # of the curve that it is a threshold of


class Taken(Struct, frozen=True):
    """Another block's value, which stands at `path` in the arguments."""

    path: KeyPath
    text: str | None  # how it prints there
    provenance: Provenance


class Printing(Struct, frozen=True):
    """What the site prints of a private block, which is all that the gate lets out."""

    block: str
    show: list[str]
    quoted: dict[str, list[str]]  # the formats in which each name is used elsewhere
    # What sets the digits that the outputs print.
    style: Style = field(default_factory=Style)
    tables: TableLook = field(default_factory=TableLook)
    outputs: dict[str, OutputKeys] = {}
    gives_cutoffs: bool = False
    # The words in the headings that `columns` picks by. A block without that key gives none.
    labels: Labels = field(default_factory=Labels)
    figure: FigureKeys = field(default_factory=FigureKeys)


class Job(Struct, frozen=True, dict=True):
    method: str
    arguments: dict[str, Any]  # the engine function's
    files: dict[str, File] = {}  # by their path as the block typed it
    # For each output that is shown: the series, tables and `settled` keys that it needs.
    needs: dict[str, list[str]] = {}
    limits: dict[str, int] = {}
    taken: list[Taken] = []
    printing: Printing | None = None  # None if there is nothing for the gate to keep back
    is_for_site: bool = True  # False for the author's own view, which needs no scripts
    settled: list[str] = []  # the arguments that the block did not give, but its outputs need
    # The files behind `taken` that are at hand. The job's rows may be copies of theirs.
    earlier_files: dict[str, File] = {}
    stored: str | None = None  # the checksum of the result that stands in for absent files

    @property
    def sources(self) -> list[dict[str, Any]]:
        """List the block's own keys, and each of its samples'."""
        return [self.arguments, *self.arguments.get("samples", {}).values()]

    @property
    def extras(self) -> list[str]:
        """List what the outputs need, together."""
        return sorted({need for needs in self.needs.values() for need in needs})

    @property
    def absent(self) -> list[str]:
        return [name for name, file in self.files.items() if file.path is None]

    @cached_property
    def key(self) -> str:
        """Return the cache key: all that decides the result but the code, and so no prose."""
        data = {name: file.sha256 for name, file in self.files.items()}
        shown = self.printing and to_builtins(structs.replace(self.printing, quoted={}))
        # An id must not be guessed from the key. So labels count only beside some of the file
        # itself, and not where a stored result or a footprint already tells the rows apart.
        paths = (file.path for file in self.files.values() if any(wheres(self.arguments)))
        taken = to_builtins(self.taken)
        for basis in (basis for each in taken for basis in each["provenance"]["bases"]):
            basis["keys"] = masked(basis["keys"])
        inputs = (
            self.method,
            masked(self.arguments) if self.stored else self.arguments,
            [_middle_of(path) for path in paths if path],
            data,
            sorted(file.sha256 for file in self.earlier_files.values()),
            self.extras,
            self.limits,
            shown,
            self.stored,
            self.is_for_site,
        )
        return fingerprint(inputs, taken)


def _middle_of(path: str) -> str:
    """Hash a stretch of a file, which only somebody who has the file can do."""
    with Path(path).open("rb") as file:
        file.seek(max(file.seek(0, os.SEEK_END) - _STRETCH, 0) // 2)
        return sha256(b"middle" + file.read(_STRETCH)).hexdigest()


def data_holders(keys: Any, at: KeyPath = ()) -> Iterator[tuple[KeyPath, dict[str, Any]]]:
    """Yield each mapping that may have `data`: a block, its samples, and what they stack or join.

    The keys need not be valid.
    """

    def inside(value: Any) -> Iterable[tuple[Any, Any]]:
        return value.items() if isinstance(value, dict) else ()

    if isinstance(keys, dict):
        yield at, keys
        for name, sample in inside(keys.get("samples")):
            yield from data_holders(sample, (*at, "samples", name))
        for column, tables in inside(keys.get("stack")):
            for label, table in inside(tables):
                yield from data_holders(table, (*at, "stack", column, label))
        for place, table in enumerate(join if isinstance(join := keys.get("join"), list) else ()):
            yield from data_holders(table, (*at, "join", place))
        yield from data_holders(join, (*at, "join"))


def data_paths(arguments: dict[str, Any]) -> Iterator[tuple[KeyPath, str]]:
    """Yield each `data` key of a block, with the path that it gives."""
    for key, holder in data_holders(arguments):
        # A reference case may give its rows in place of a path.
        if isinstance(holder.get("data"), str):
            yield (*key, "data"), str(holder["data"])


def with_data(arguments: dict[str, Any], files: dict[str, Any]) -> dict[str, Any]:
    """Return the arguments with something else in place of each data file's path."""
    swapped: dict[str, Any] = to_builtins(arguments)  # a copy in which nothing is shared
    for _, holder in list(data_holders(swapped)):
        if isinstance(holder.get("data"), str):
            holder["data"] = files[holder["data"]]
    return swapped
