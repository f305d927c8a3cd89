"""The values of declared columns, row for row."""

from typing import Any

import numpy as np
from msgspec import Struct, field
from msgspec.structs import replace
from numpy.typing import NDArray

from roc_engine.errors import KeyPath

Picks = NDArray[np.intp] | NDArray[np.bool_] | slice


class Variable(Struct, frozen=True):
    """One column's values. The array may be the caller's own: never write to it.

    Attributes:
        name: The column's name, as its table spells it.
        values: Numbers; for labels, each row's index in `labels`; for ids, their rank from 0.
        labels: The column's labels in order, or None if it was not read as labels. A label
            that only excluded rows have is still listed.
        missing: With `keep_missing`, the rows whose entry in `values` means nothing.
        first: The labels' indexes in the order that `define` or `stack` gave them, if one did.
    """

    name: str
    values: NDArray[Any]
    labels: list[str] | None
    missing: NDArray[np.bool_]
    first: list[int] = []

    def take(self, rows: Picks) -> "Variable":
        return replace(self, values=self.values[rows], missing=self.missing[rows])


class Variables(Struct, frozen=True):
    """Columns of one length, by the key that names them."""

    by_path: dict[KeyPath, Variable] = field(default_factory=dict)

    def __contains__(self, key: str) -> bool:
        return any(path[0] == key for path in self.by_path)

    def __getitem__(self, key: str) -> Variable:
        """Return the column of a key that names one."""
        return self.by_path[key,]

    def each(self, key: str) -> dict[str, Variable]:
        """Return the columns of a key that names several, by their short or own names."""
        return {
            path[1] if path[1:] and isinstance(path[1], str) else variable.name: variable
            for path, variable in self.by_path.items()
            if path[0] == key
        }

    def take(self, rows: Picks) -> "Variables":
        return Variables({path: variable.take(rows) for path, variable in self.by_path.items()})
