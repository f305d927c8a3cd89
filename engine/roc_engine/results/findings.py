"""Collect what a method finds."""

import math
from collections.abc import Callable, Mapping
from copy import copy
from functools import partial
from typing import Any, NamedTuple

from msgspec import Struct
from msgspec.structs import astuple, replace

from roc_engine.errors import InputError
from roc_engine.results.record import Curve, Kind, Note, Severity, Value

Columns = Mapping[str, Any]


class Undefined(Struct, frozen=True):
    """In place of a number that does not exist. `reason` completes "not defined: …"."""

    reason: str


class Withheld(Undefined, frozen=True):
    """In place of a number that would tell too much about a few people."""


class Interval(NamedTuple):
    low: float
    high: float
    se: float | None = None


def stored(value: Any, kind: Kind, text: str | None = None) -> Value:
    """Return a Python or NumPy scalar as a record keeps it."""
    if isinstance(value, Undefined):
        return Value(None, kind, value.reason, withheld=isinstance(value, Withheld))
    if hasattr(value, "item"):
        value = value.item()
    if isinstance(value, float):
        if math.isnan(value):
            raise ArithmeticError("a method must say why a value is undefined, not store NaN")
        # Adding zero turns -0.0 into 0.0.
        value = ("Infinity" if value > 0 else "-Infinity") if math.isinf(value) else value + 0.0
    return Value(value, kind, None, text)


class Findings(Struct, frozen=True):
    """Named values, notes, and recipes for what is only worked out if someone looks at it."""

    method: str
    prefix: str = ""
    values: dict[str, Value] = {}
    curves: list[Curve] = []
    notes: list[Note] = []
    late_notes: list[Callable[[], Note]] = []
    series: dict[str, Callable[[], Columns]] = {}
    tables: dict[str, Callable[[], list[dict[str, Value]]]] = {}
    of_rows: list[str] = []  # those that may show single rows
    inside: dict[str, list[str]] = {}  # as `Record` has it
    # Whole curves for Python callers, by prefix. They are rows, so no record has them.
    curve_points: dict[str, Callable[[], Any]] = {}

    # The rows behind each curve, so that a caller can tell whether two analyses share any.
    samples: list[Any] = []
    limits: list[Any] = []  # each `DetectionLimit` that scores lie beyond
    # Each Wald test's estimates and their covariance, by its prefix, for pooling imputed sets.
    tested: dict[str, tuple[Any, Any]] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        """Work out the recipes, which cannot travel to another process."""

        def done(recipe: Callable[[], Any]) -> Callable[[], Any]:
            return partial(copy, recipe())

        recipes = ("series", "tables", "curve_points")
        state = {part: {k: done(v) for k, v in getattr(self, part).items()} for part in recipes}
        late_notes = list(map(done, self.late_notes))
        return Findings, astuple(replace(self, late_notes=late_notes, samples=[], **state))

    def under(self, name: str) -> "Findings":
        """Return the same findings, with `name.` before whatever is added through them."""
        return replace(self, prefix=f"{self.prefix}{name}.") if name else self

    def add(self, name: str, value: Any, kind: Kind) -> None:
        self.put(name, stored(value, kind))

    def put(self, name: str, value: Value) -> None:
        if self.prefix + name in self.values:
            raise InputError(
                f"two values would be named `{self.prefix}{name}`. "
                "Give the score, sample or cut-off another short name."
            )
        self.values[self.prefix + name] = value

    def estimate(
        self,
        name: str,
        value: float | Undefined,
        interval: Interval | Undefined,
        kind: Kind = "number",
        *,
        se: bool = False,
    ) -> None:
        """Add `name` with its `.low` and `.high`, and its `.se` if it is a kind that has one.

        A value that is not defined has no limits, unless it is a ratio whose interval has no end.
        """
        self.add(name, value, kind)
        is_endless = isinstance(interval, Interval) and interval.high == math.inf
        bounds = interval
        if isinstance(value, Undefined) and (isinstance(value, Withheld) or not is_endless):
            bounds = value
        se_kind: Kind = "bounded" if kind == "bounded" else "number"
        for part in ("se", "low", "high") if se else ("low", "high"):
            bound = bounds if isinstance(bounds, Undefined) else getattr(bounds, part)
            self.add(f"{name}.{part}", bound, se_kind if part == "se" else kind)

    def note(
        self,
        code: str,
        text: str,
        severity: Severity = "warning",
        curve: str | None = None,
        *,
        advice: str = "",
    ) -> None:
        """Add a note: `text` is a fact for readers, and only the author sees `advice`."""
        self.notes.append(Note(code, text, severity, curve, advice))

    def draw(self, name: str, columns: Callable[[], Columns], *, aggregate: bool = False) -> None:
        """Add a series: columns of finite numbers, few enough to draw.

        A site withholds it for an unpublished file, unless `aggregate` promises that it holds
        nobody's score and that each of its steps spans the rows' `smallest_group`.
        """
        self.series[self.prefix + name] = columns
        if not aggregate:
            self.of_rows.append(self.prefix + name)

    def tabulate(
        self, name: str, rows: Callable[[], list[dict[str, Value]]], *, aggregate: bool = False
    ) -> None:
        """Add a table that is worked out only if it is shown. `aggregate` is as for `draw`."""
        self.tables[self.prefix + name] = rows
        if not aggregate:
            self.of_rows.append(self.prefix + name)
