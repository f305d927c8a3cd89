"""What a method returns: its values by name, and as typed attributes."""

from collections.abc import Collection, Iterator, Mapping
from typing import TYPE_CHECKING, Any, Generic, Self, TypeVar

import numpy as np

from roc_engine import __version__
from roc_engine.errors import suggestion
from roc_engine.keys.declaring import Keys
from roc_engine.keys.limits import Limits
from roc_engine.results.display import (
    PARTS,
    ValueRow,
    as_frame,
    as_html_table,
    as_lines,
    short_number,
    value_rows,
)
from roc_engine.results.findings import Findings
from roc_engine.results.record import Note, Record

if TYPE_CHECKING:
    from matplotlib.axes import Axes

T = TypeVar("T")


class Estimate(float):
    """A number with its interval. A part that is not defined, or that it never has, is None."""

    low: float | None = None
    high: float | None = None
    se: float | None = None
    p: float | None = None

    def __repr__(self) -> str:
        if self.low is None or self.high is None:
            return str(self)
        return f"{short_number(self)} ({short_number(self.low)} to {short_number(self.high)})"

    def __str__(self) -> str:
        return float.__repr__(self)  # so that a CSV file or an f-string gets the number


class Values(Mapping[str, Any]):
    """The values whose names begin with `prefix`. One that is not defined is None."""

    def __init__(self, findings: Findings, prefix: str = "") -> None:
        self._findings = findings
        self._prefix = prefix

    def __getitem__(self, name: str) -> Any:
        if name not in self:
            raise KeyError(f"no value is named `{name}`. {suggestion(str(name), self)}")
        return self._findings.values[self._prefix + name].plain

    def __contains__(self, name: object) -> bool:
        return f"{self._prefix}{name}" in self._findings.values

    def __iter__(self) -> Iterator[str]:
        names = self._findings.values
        return (name.removeprefix(self._prefix) for name in names if name.startswith(self._prefix))

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __repr__(self) -> str:
        return as_lines(self._rows(), self._warnings())

    def _repr_html_(self) -> str:
        return as_html_table(self._rows(), self._warnings())

    def _rows(self) -> list[ValueRow]:
        return value_rows({name: self._findings.values[self._prefix + name] for name in self})

    def _warnings(self) -> list[str]:
        return []

    def to_frame(self) -> Any:
        """Return a pandas data frame with a row for each value, indexed by its name.

        The columns `value`, `low`, `high`, `se` and `p` are floats. `text` holds a value that is
        a word, and `reason` says why a value or its interval is not defined.
        """
        return as_frame(self._rows())

    def reason(self, name: str) -> str | None:
        """Return why a value is not defined, or None if it is."""
        return self._findings.values[self._prefix + name].reason if self[name] is None else None


class Named(Generic[T]):
    """A typed attribute that reads the value of its own name."""

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, values: Values | None, owner: type) -> T:
        if values is None:
            return self  # type: ignore[return-value]
        try:
            found: T = self.read(values)
        except KeyError as error:
            raise AttributeError(*error.args) from None
        return found

    def read(self, values: Values) -> Any:
        return values[self.name]


class Estimated(Named[T]):
    """A typed attribute that gathers an `Estimate`, or None if it is not defined."""

    def read(self, values: Values) -> Estimate | None:
        if values[self.name] is None:
            return None
        estimate = Estimate(values[self.name])
        for part in PARTS:
            if f"{self.name}.{part}" in values:
                setattr(estimate, part, values[f"{self.name}.{part}"])
        return estimate


class Result(Values):
    """Every value of one analysis."""

    inputs: Keys  # the keys that it ran with, checked and with their defaults
    limits: Limits

    @property
    def notes(self) -> list[Note]:
        """Return the warnings about these values, each with its `text` and `advice`."""
        own = (
            note
            for note in self._all_notes()
            if self._prefix in ("", f"{note.curve}.") or not note.curve
        )
        return [note for note in own if note.severity != "passed"]

    @property
    def curves(self) -> dict[str, Self]:
        """Return the result of each score, group or sample by its name, if there are several."""
        named = (curve for curve in self._findings.curves if curve.name)
        results = {curve.name: type(self)(self._findings, curve.prefix) for curve in named}
        for result in results.values():
            result.inputs, result.limits = self.inputs, self.limits
        return results

    @property
    def samples(self) -> list[Any]:
        """Return the rows behind each curve of cases and controls."""
        return self._findings.samples

    def plot(self, ax: "Axes | None" = None, *, label: str | None = None, **style: Any) -> "Axes":
        """Draw the curves with matplotlib, and return the axes.

        Args:
            ax: The axes to draw on. By default, those of a new figure.
            label: What the legend calls a single curve, or puts before the name of each.
            style: Properties of the lines, such as `color` or `linestyle`.
        """
        from roc_engine.plotting import plot

        return plot(self._findings, self._prefix, ax, label, style)

    def record(self, extras: Collection[str] | None = None) -> Record:
        """Return the result as plain data, with these series and tables of each curve, or all."""
        findings = self._findings

        def wanted(name: str) -> bool:
            return extras is None or name.rpartition(".")[2] in extras

        return Record(
            method=findings.method,
            values=dict(findings.values),
            curves=list(findings.curves),
            notes=self._all_notes(),
            series={
                name: {key: np.asarray(column, float).tolist() for key, column in make().items()}
                for name, make in findings.series.items()
                if wanted(name)
            },
            tables={name: make() for name, make in findings.tables.items() if wanted(name)},
            engine=__version__,
            of_rows=list(filter(wanted, findings.of_rows)),
            inside=dict(findings.inside),
        )

    def _warnings(self) -> list[str]:
        return [": ".join(filter(None, [note.curve, note.for_author])) for note in self.notes]

    def _all_notes(self) -> list[Note]:
        return self._findings.notes + [write() for write in self._findings.late_notes]
