"""Find the sets of people that a result reports on, from the names of its values.

No method is named here. Any method's values are read by these conventions:

- `PREFIX.n` counts the rows of a set, and the other values under `PREFIX.` are about that set.
  `PREFIX.cases` and `PREFIX.controls` split it by outcome.
- With `cluster`, `PREFIX.clusters`, `PREFIX.clusters.cases` and so on count its people.
- `COLUMN.missing` counts the blanks of a column, and each `COLUMN.LEVEL.n` one of its levels.
- `CURVE.COLUMN.…` is the same column within one group, as in a Table 1.
"""

from collections.abc import Iterable
from typing import NamedTuple

from roc_engine.results.record import Record


class SetSize(NamedTuple):
    rows: int
    people: int  # fewer than the rows, where those come in clusters


class ReportedColumn(NamedTuple):
    """A column whose levels and blanks pick out sets. All of these are prefixes of names."""

    prefix: str
    whole: str  # of the set that it divides
    levels: list[str]
    groups: list[str]  # the curves within which it is counted again


class Division(NamedTuple):
    """Sets that lie inside another and do not overlap, each by the name of its count."""

    whole: str | None  # None if the parts are all that there is
    parts: list[str]


class Census:
    """The sizes of a record's sets."""

    def __init__(self, record: Record, is_clustered: bool) -> None:
        self.record, self.is_clustered = record, is_clustered
        self.counts = {n: v.value for n, v in record.values.items() if v.kind == "count"}

    def rows(self, name: str) -> int:
        count = self.counts.get(name)
        return count if isinstance(count, int) else 0

    def size(self, name: str) -> SetSize:
        """Return a count's size. Clustered rows are one person, unless the record says more."""
        rows, prefix = self.rows(name), prefix_of(name)
        if not self.is_clustered:
            return SetSize(rows, rows)
        clusters = f"{prefix}clusters.{name.removeprefix(prefix)}".removesuffix(".n")
        subjects = self.rows("subjects") if name == "n" else 0  # of a reader study
        return SetSize(rows, self.rows(clusters) or subjects or min(rows, 1))

    def prefixes(self, count: str) -> list[str]:
        """List the prefixes that have a count of this name."""
        return [prefix_of(name) for name in self.counts if name.rpartition(".")[2] == count]

    def columns(self) -> list[ReportedColumn]:
        """List the columns whose blanks are counted."""
        found = [p for p in self.prefixes("missing") if not p.endswith(".clusters.")]
        sets, curves = self.prefixes("n"), [c.prefix for c in self.record.curves if c.name]
        repeated = {curve + prefix for curve in curves for prefix in found}
        return [
            ReportedColumn(
                prefix,
                max((s for s in sets if s != prefix and prefix.startswith(s)), key=len, default=""),
                [level for level in sets if level and prefix_of(level[:-1]) == prefix],
                [curve for curve in curves if f"{curve}{prefix}missing" in self.counts],
            )
            for prefix in found
            if prefix and prefix not in repeated
        ]

    def nested(self, divisions: list[Division]) -> list[Division]:
        """Divide each set by another column's parts that lie within it, as sites in a region."""
        return [
            Division(outer, parts)
            for outer, inner in self.record.inside.items()
            for division in divisions
            if (parts := [part for part in division.parts if part in inner])
        ]

    def rest(self, division: Division, hidden: Iterable[str]) -> SetSize:
        """Return the set that is left when the parts that are shown are taken from the whole."""
        unseen = [self.size(part) for part in division.parts if part in hidden]
        shown = [self.size(part) for part in division.parts if part not in hidden]
        # One cluster can have rows in several parts, so the people are a lower limit.
        people = max((size.people for size in unseen), default=0)
        if division.whole is None:
            rows = sum(size.rows for size in unseen)
            return SetSize(rows, people if self.is_clustered else rows)
        whole = self.size(division.whole)
        return SetSize(
            whole.rows - sum(size.rows for size in shown),
            max(whole.people - sum(size.people for size in shown), people),
        )


def prefix_of(name: str) -> str:
    """Return a name without its last word: `sex.F.` for `sex.F.n`."""
    return name[: name.rfind(".") + 1]
