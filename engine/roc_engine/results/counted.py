"""The typed attributes that analyses of cases and controls share."""

from typing import TypeVar

from roc_engine.results.curves import compared_pairs
from roc_engine.results.result import Named, Result, Values

V = TypeVar("V", bound=Values)


class CountedResult(Result):
    """A result of cases and controls. With several curves, see `curves[NAME]` for each."""

    n = Named[int]()
    cases = Named[int]()
    controls = Named[int]()
    rows = Named[int]()
    filtered = Named[int]()
    selected = Named[int]()
    excluded = Named[int]()
    level = Named[float]()
    prevalence = Named[float]()

    @property
    def subgroups(self) -> dict[tuple[str, str], Values]:
        """Return each level of each of `subgroups`, by the column's name and its own."""
        names = (name.split(".") for name in self if name.startswith("subgroup."))
        levels = ((parts[1], parts[2]) for parts in names if parts[3:] == ["label"])
        return {
            (column, level): Values(self._findings, f"{self._prefix}subgroup.{column}.{level}.")
            for column, level in levels
        }

    def _pairs(self, kind: type[V]) -> dict[tuple[str, str], V]:
        """Return the values under each `A.vs.B`."""
        curves = self._findings.curves
        pairs = ((curves[i].name, curves[j].name) for i, j in compared_pairs(curves))
        return {(a, b): kind(self._findings, f"{a}.vs.{b}.") for a, b in pairs if not self._prefix}

    def _at(self, kind: type[V]) -> dict[str, V]:
        """Return the values under each `at.NAME`."""
        names = (name.split(".")[1] for name in self if name.startswith("at."))
        return {name: kind(self._findings, f"{self._prefix}at.{name}.") for name in names}
