"""A data file's bytes, and what has been parsed of them."""

import hashlib
import os
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from roc_engine.errors import InputError, did_you_mean
from roc_engine.keys.limits import Limits

T = TypeVar("T")


@dataclass(frozen=True)
class DataFile:
    """A file's name and bytes. Analyses that share this object parse it once."""

    name: str
    content: bytes = field(repr=False)
    sha256: str | None = None
    parsed: dict[object, Any] = field(default_factory=dict, init=False, repr=False, compare=False)

    @classmethod
    def open(
        cls, path: str | os.PathLike[str], sha256: str | None = None, limits: Limits | None = None
    ) -> "DataFile":
        """Read a file. With `sha256` refuse any other version of it, with `limits` a huge one."""
        name, file = os.fspath(path), Path(path)
        try:
            if not file.is_file():
                raise InputError(_why_not_a_file(file, name), "data")
            if limits is not None:
                limits.require("file_bytes", file.stat().st_size, f"bytes in {name}", "data")
            content = file.read_bytes()
        except OSError as error:
            message = f"cannot read the data file `{name}`: {error.strerror}."
            raise InputError(message, "data") from None
        if sha256 is not None and (found := hashlib.sha256(content).hexdigest()) != sha256.lower():
            raise InputError(
                f"`{name}` is not the file that was analysed: "
                f"its SHA-256 is {found}, not {sha256}.",
                "data",
            )
        return cls(name, content, sha256)

    def once(self, step: Hashable, parse: Callable[[], T]) -> T:
        """Return the result of `parse`, which runs only the first time that `step` is asked for."""
        if step not in self.parsed:
            self.parsed[step] = parse()
        result: T = self.parsed[step]
        return result

    def __reduce__(self) -> tuple[object, ...]:
        # Another process parses for itself.
        return DataFile, (self.name, self.content, self.sha256)


def _why_not_a_file(path: Path, name: str) -> str:
    if not path.is_dir():
        beside = sorted(other.name for other in path.parent.glob("*") if other.is_file())
        return f"there is no data file `{name}`.{did_you_mean(path.name, beside)}"
    return folder_problem(path, name)


def folder_problem(path: Path, name: str) -> str:
    """Return the message for a folder that was given as a data file."""
    if path.suffix == ".parquet" or any(path.glob("*.parquet")) or any(path.glob("*=*/")):
        return f"`{name}` is a folder of Parquet files. Save the table as one Parquet file."
    return f"`{name}` is a folder. `data` takes one file."
