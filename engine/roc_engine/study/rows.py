"""Hold the rows of one table that pass `where`, and tell which of them an analysis can use."""

from collections.abc import Hashable
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from msgspec import Struct, field

from roc_engine.errors import KeyPath
from roc_engine.keys.columns import column_roles
from roc_engine.keys.data import TableKeys, Where
from roc_engine.results.detection import DetectionLimit
from roc_engine.results.exclusions import Exclusions
from roc_engine.stats.sample import Indices, Mask, RowIdentity
from roc_engine.stats.variables import Picks, Variables
from roc_engine.study.columns import ReadColumn, read_column
from roc_engine.study.ids import id_ranks
from roc_engine.tables.cells import WordCells, either
from roc_engine.tables.column import Column, ColumnLabels

if TYPE_CHECKING:
    from roc_engine.tables.preparing.prepared import Preparation


class Omitted(NamedTuple):
    """Rows that are not used: where they are in their table, and how often each counts."""

    positions: Indices
    weights: Indices

    @classmethod
    def once(cls, positions: Indices) -> "Omitted":
        return cls(positions, np.ones(len(positions), np.intp))

    def total(self) -> int:
        return int(self.weights.sum())


_NONE = Omitted.once(np.zeros(0, np.intp))


class SelectedRows(Struct):
    """Methods that take `no_score` add the rows that lack a score, which callers read."""

    size: int
    columns: dict[KeyPath, ReadColumn]  # a row is excluded for the first of these that it lacks
    scores: list[Column] = field(default_factory=list)
    kept: Indices | None = None  # where these rows are in their table; None is all of it
    identity: Hashable = None  # of that table
    whole: dict[KeyPath, Column] = field(default_factory=dict)  # the columns before `where`
    smallest_group: int = 0
    filtered: dict[str, Omitted] = field(default_factory=dict)  # by the test of `where`
    undecided: Omitted = _NONE  # those that lack a value which `where` needs
    is_file: bool = False
    hidden: Mask | None = None  # by a workbook
    where: Where = field(default_factory=dict)  # the tests of the columns in `whole`
    preparation: "Preparation | None" = None
    in_sets: Mask | bool = True  # the table's rows that are in the imputed sets that were read

    def __len__(self) -> int:
        return self.size

    @property
    def outcome(self) -> ColumnLabels:
        labels = self.columns["outcome",].labels
        assert labels is not None
        return labels

    @property
    def cluster(self) -> ReadColumn | None:
        return self.columns.get(("cluster",))

    @property
    def weight(self) -> ReadColumn | None:
        return next((read for read in self.columns.values() if read.role == "weight"), None)

    def positions(self) -> Indices:
        return np.arange(self.size) if self.kept is None else self.kept

    def gaps(self, no_score: Mask | None) -> dict[str, Mask | None]:
        """Return every reason for an exclusion, in order, with the rows to which it applies."""
        gaps: dict[str, Mask | None] = {}
        for (key, *_), read in self.columns.items():
            if not read.keep_missing:
                gaps[str(key)] = either(gaps.get(str(key)), read.missing)
        return gaps | {"score": no_score} if self.scores else gaps

    def lost(self, no_score: Mask | None = None) -> Mask | None:
        """Return the rows that lack anything."""
        lost = None
        for gap in self.gaps(no_score).values():
            lost = either(lost, gap)
        return lost

    def count(self, rows: Mask | None = None) -> int:
        """Count these rows, with weights as repeats. None is all."""
        if (weight := self.weight) is None:
            return self.size if rows is None else int(np.count_nonzero(rows))
        return int((weight.values if rows is None else weight.values[rows]).sum())

    def incomplete(self, no_score: Mask | None, among: Mask | None = None) -> dict[str, Omitted]:
        """Return the lost rows, each under the first reason that applies."""
        omitted, weight = {}, self.weight
        for reason, gap in self.gaps(no_score).items():
            omitted[reason] = _NONE
            if gap is not None:
                rows = np.flatnonzero(gap if among is None else gap & among)
                own = Omitted.once(rows if self.kept is None else self.kept[rows])
                omitted[reason] = own._replace(weights=weight.values[rows]) if weight else own
                among = ~gap if among is None else among & ~gap
        return omitted

    def excluded(self, no_score: Mask | None = None, left_out: Mask | None = None) -> Exclusions:
        """Count what became of the rows. `left_out` are those of groups that have no curve."""
        incomplete = self.incomplete(no_score, None if left_out is None else ~left_out)
        counts = {reason: rows.total() for reason, rows in incomplete.items()}
        if left_out is not None:
            counts["left_out"] = self.count(left_out)
        used = self.count() - sum(counts.values())
        unused = either(self.lost(no_score), left_out)
        uses_hidden = self.hidden is not None and bool(self.hidden[self.picks(unused)].any())
        counts = {"where": self.undecided.total()} | counts
        by_test = {name: rows.total() for name, rows in self.filtered.items()}
        of_joins = self.preparation.counts(self.in_sets) if self.preparation else {}
        filtered, limits = sum(by_test.values()), self.limits(unused)
        return Exclusions(counts, used, filtered, uses_hidden, by_test, of_joins, limits)

    def limits(self, unused: Mask | None) -> list[DetectionLimit]:
        """List the limits, as in `<0.5`, that the scores of the other rows lie beyond."""
        columns = [*self.scores, *(read.column for read in self.columns.values())]
        return [
            limit._replace(rows=rows)
            for limit, beyond in (each for column in columns for each in column.limits)
            if (rows := self.count(beyond if unused is None else beyond & ~unused))
        ]

    def excluded_from_group(self, no_score: Mask | None, group: Mask) -> Exclusions:
        incomplete = self.incomplete(no_score, group)
        counts = {why: rows.total() for why, rows in incomplete.items() if why != "group"}
        limits = self.limits(either(self.lost(no_score), ~group))
        return Exclusions(counts, self.count(group) - sum(counts.values()), None, limits=limits)

    def picks(self, lost: Mask | None) -> Picks:
        """Return an index of the rows that are not lost, each as often as its weight says."""
        if (weight := self.weight) is None:
            return slice(None) if lost is None else np.flatnonzero(~lost)
        rows = np.arange(len(self)) if lost is None else np.flatnonzero(~lost)
        return np.repeat(rows, weight.values[rows])

    def clusters_at(self, picks: Picks) -> Indices | None:
        return None if self.cluster is None else self.cluster.values[picks]

    def identity_at(self, picks: Picks) -> RowIdentity:
        def every_cluster() -> Indices:
            return id_ranks(self.whole["cluster",]).values

        clusters = every_cluster if self.cluster else None
        return RowIdentity(self.identity, self.kept, len(self), picks, clusters)

    def variables(self, picks: Picks, other_than: type[TableKeys] = TableKeys) -> Variables:
        """Return these rows of every column that `other_than` does not declare."""
        standard = column_roles(other_than)
        added = {path: read for path, read in self.columns.items() if path[0] not in standard}
        return Variables({path: read.variable(picks) for path, read in added.items()})


def rows_of(is_case: Mask, scores: list[Column]) -> SelectedRows:
    """Make rows from a source that gives the outcome no words of its own."""
    outcome = Column("outcome", WordCells(is_case.view(np.int8), ("control", "case")), ("outcome",))
    return SelectedRows(len(is_case), {("outcome",): read_column(outcome, "label")}, scores)
