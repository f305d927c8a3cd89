"""Hold clean rows in the form that the statistics take."""

from collections.abc import Callable, Hashable
from typing import Any, NamedTuple

import numpy as np
from msgspec import Struct, field
from msgspec.structs import replace
from numpy.typing import NDArray

from roc_engine.keys.data import Direction
from roc_engine.keys.equation import Equation
from roc_engine.results.curves import compared_pairs, group_name, is_crossed
from roc_engine.results.exclusions import Exclusions, add_counts, note_doubtful_rows
from roc_engine.results.exclusions import add_exclusions as add_exclusions
from roc_engine.results.findings import Findings
from roc_engine.results.record import Curve
from roc_engine.stats.sampling import Sampling
from roc_engine.stats.variables import Variables

# float64, float32, int64 or uint64: each keeps the order and the ties that its source had.
Scores = NDArray[Any]
Mask = NDArray[np.bool_]
Indices = NDArray[np.intp]

_APPARENT = (
    "The model was fitted to some or all of these participants, so this is its apparent "
    "performance, which is likely to be optimistic."
)
_VALIDATE = "Report the corrected figures of the model, or validate it in other participants."


def count_clusters(clusters: Indices) -> int:
    return int(np.count_nonzero(np.bincount(clusters)))


class RowIdentity(NamedTuple):
    """Which rows of which table a sample has."""

    table: Hashable
    kept: Indices | None  # the table's rows that were read; None is all
    size: int  # how many those are
    picks: Indices | Mask | slice  # the sample's rows among those
    clusters: Callable[[], Indices] | None = None  # of every row of the table

    def positions(self) -> Indices:
        return (np.arange(self.size) if self.kept is None else self.kept)[self.picks]


class Sample(Struct, frozen=True):
    """The rows of one curve, none missing. A row of weight w stands here w times.

    The arrays may be the caller's own: never write to them.
    """

    curve: Curve
    scores: Scores  # as measured
    is_case: Mask
    direction: Direction = "higher"
    # With `missing: pairwise`, which of the rows that the scores share these are. None is all.
    present: Mask | None = None
    clusters: Indices | None = None  # each row's cluster, by the rank of its id in the table
    levels: tuple[str, ...] | None = None  # the words of a text rating; score k is levels[k - 1]
    excluded: Exclusions = field(default_factory=Exclusions)  # rows left out, by reason
    true_auc: float | None = None  # of simulated data, in this direction
    rows: RowIdentity | None = None
    variables: Variables = field(default_factory=Variables)  # the columns that a method adds
    model: Equation | None = None  # whose risks the scores are
    sampling: Sampling | None = None  # with sampling weights, or partial verification
    unverified: "Sample | None" = None  # the rows that lack only their outcome
    indeterminate: "Sample | None" = None  # the rows without a clear result, if the keys name any
    is_lost: Mask | None = None  # with a horizon: censored before it, so neither case nor control

    @property
    def is_control(self) -> Mask:
        return ~self.is_case if self.is_lost is None else ~(self.is_case | self.is_lost)

    def oriented(self, scores: Scores) -> Scores:
        """Turn measured scores so that higher indicates a case, or turn them back."""
        if self.direction == "higher":
            return scores
        # Negating the lowest integer would overflow; inverting its bits cannot.
        return -scores if scores.dtype.kind == "f" else ~scores

    def measured(self, oriented: Any) -> int | float:
        """Return one oriented score as the author would write it: a float32 0.7 is 0.7."""
        score: Any = self.oriented(oriented)
        if isinstance(score, float):  # NumPy's float64 is one
            return float(score)
        return float(str(score)) if score.dtype.kind == "f" else int(score)

    @property
    def cases(self) -> Scores:
        """Return the cases' oriented scores, in row order."""
        return self.oriented(self.scores.compress(self.is_case))

    @property
    def controls(self) -> Scores:
        """Return the controls' oriented scores, in row order."""
        return self.oriented(self.scores.compress(~self.is_case))

    def shared_with(self, other: "Sample") -> "Sample":
        """Cut this sample to the rows that a paired one has too, so that they match one to one."""
        if other.present is None:
            return self
        if self.present is None:
            return replace(self.take(other.present), present=other.present)
        return replace(self.take(other.present[self.present]), present=other.present & self.present)

    def take(self, rows: Mask) -> "Sample":
        """Take some of these rows. They may lack cases or controls."""
        keep = np.flatnonzero(rows)  # several times faster than a mask for each column
        return replace(
            self,
            scores=self.scores[keep],
            is_case=self.is_case[keep],
            present=None,
            clusters=None if self.clusters is None else self.clusters[keep],
            rows=None,
            variables=self.variables.take(keep),
            sampling=self.sampling and self.sampling.take(keep),
            unverified=None,
            indeterminate=None,
            is_lost=None if self.is_lost is None else self.is_lost[keep],
        )

    def with_unverified(self) -> "Sample":
        """Return the scores and clusters of these rows and then of the unverified, as controls."""
        parts = [self, *filter(None, [self.unverified])]
        clusters = [part.clusters for part in parts if part.clusters is not None]
        return Sample(
            self.curve,
            np.concatenate([part.scores for part in parts]),
            np.concatenate([part.is_case for part in parts]),
            self.direction,
            clusters=np.concatenate(clusters) if clusters else None,
            levels=self.levels,
        )

    @property
    def prevalence(self) -> float:
        if self.sampling is None:
            return np.count_nonzero(self.is_case) / len(self.is_case)
        return float(self.sampling.weights[self.is_case].sum() / self.sampling.weights.sum())

    def note_apparent(self, findings: Findings) -> None:
        if self.curve.is_apparent:
            findings.note("apparent", _APPARENT, curve=self.curve.name or None, advice=_VALIDATE)

    def describe(self, findings: Findings) -> Findings:
        """Enter this curve and its row counts. Returns the findings under the curve's name."""
        findings.curves.append(replace(self.curve, levels=self.levels))
        findings.samples.append(self)
        self.note_apparent(findings)
        own = findings.under(self.curve.name)
        cases = int(np.count_nonzero(self.is_case))
        unverified = len(self.sampling.units) - len(self.scores) if self.sampling else 0
        controls = int(np.count_nonzero(self.is_control))
        lost = len(self.scores) - cases - controls
        add_row_counts(own, cases, controls, self.excluded, unverified + lost)
        if self.is_lost is not None:
            own.add("censored", lost, "count")
        if self.sampling:
            self.sampling.describe(own)
        if self.clusters is not None:
            own.add("clusters", count_clusters(self.clusters), "count")
            own.add("clusters.cases", count_clusters(self.clusters[self.is_case]), "count")
            own.add("clusters.controls", count_clusters(self.clusters[self.is_control]), "count")
        if (unclear := self.indeterminate) is not None:
            cases = int(np.count_nonzero(unclear.is_case))
            add_indeterminate_counts(own, cases, len(unclear.is_case) - cases, len(self.scores))
            if unclear.clusters is not None:
                own.add("indeterminate.clusters", count_clusters(unclear.clusters), "count")
        return own


class Study(Struct, frozen=True):
    """The samples of one analysis. Each has at least one case and one control."""

    samples: list[Sample]
    paired: bool = False  # every sample is a score of the same rows
    clusters_shared: bool = False  # one cluster number means one cluster in every sample
    excluded: Exclusions = field(default_factory=Exclusions)  # rows that are in no curve, by reason
    left_out: list[str] = field(default_factory=list)  # groups that lack cases or controls

    def pairs(self) -> list[tuple[int, int]]:
        """Return the samples to compare, by their indexes."""
        return compared_pairs([sample.curve for sample in self.samples])

    def are_paired(self, first: Sample, second: Sample) -> bool:
        """Tell whether these are two scores of the same rows."""
        if is_crossed(first.curve):
            # Two parts of one curve, such as its subgroups, have no row in common.
            is_one_group = group_name(first.curve) == group_name(second.curve)
            return is_one_group and first.curve != second.curve
        return self.paired

    def design(self, first: Sample, second: Sample) -> str:
        """Say how two samples depend on each other."""
        if self.are_paired(first, second):
            return "paired"
        return "shared clusters" if self.share_clusters(first, second) else "unpaired"

    def share_clusters(self, first: Sample, second: Sample) -> bool:
        if not self.clusters_shared or first.clusters is None or second.clusters is None:
            return False
        return bool(np.isin(first.clusters, second.clusters).any())

    def describe(self, findings: Findings) -> None:
        """Enter how many rows each source has, and what concerns no single curve."""
        for sample in self.samples:
            add_counts(findings.under(sample.curve.name), sample.excluded.of_source())
        if self.samples[0].curve.name:
            add_counts(findings, self.excluded.named())
        note_doubtful_rows(findings, self.excluded)
        if self.left_out:
            groups = ", ".join(self.left_out)
            findings.note("group-left-out", f"Left out for lack of cases or controls: {groups}.")


def add_indeterminate_counts(
    findings: Findings, cases: int, controls: int, determinate: int
) -> None:
    rows = cases + controls
    add_counts(findings.under("indeterminate"), {"n": rows, "cases": cases, "controls": controls})
    findings.add("indeterminate.share", rows / (rows + determinate), "proportion")


def add_row_counts(
    findings: Findings, cases: int, controls: int, excluded: Exclusions, unknown: int = 0
) -> None:
    findings.add("n", cases + controls + unknown, "count")
    findings.add("cases", cases, "count")
    findings.add("controls", controls, "count")
    add_counts(findings, excluded.by_reason())
