"""The order of cases and controls, which is all that an ROC curve depends on.

The curve rises only at a case's score, so it is kept as one step for each distinct case score.
That takes two plain sorts and one search, and no argsort.
"""

from bisect import bisect_left
from functools import cached_property
from typing import Any

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from roc_engine.stats import threads
from roc_engine.stats.sample import Indices, Mask, Sample, Scores

# Always 64-bit. NumPy's indices and default integers have 32 bits in a browser, where a product
# such as cases × controls would overflow.
Counts = NDArray[np.int64]
Floats = NDArray[np.float64]

PICKED_AT_ONCE = 1 << 16
SEARCHED_AT_ONCE = 1 << 12


class Staircase(Struct, frozen=True, dict=True):
    """A batch of empirical ROC curves as counts. Rows are curves; columns are steps, ascending."""

    cases: Counts  # cases at each step; in a resample, maybe none
    below: Counts  # controls that score lower than the step
    upto: Counts  # controls that score lower or the same
    m: Counts  # all cases, as one column
    n: Counts  # all controls, as one column

    @cached_property
    def tp(self) -> Counts:
        """Count the true positives with each step as the cut-off. True negatives are `below`."""
        return np.cumsum(self.cases[:, ::-1], axis=1, dtype=np.int64)[:, ::-1]

    @cached_property
    def doubled_wins(self) -> Counts:
        """Return twice the Mann-Whitney U, which is an integer even with ties."""
        wins: Counts = np.einsum("ij,ij->i", self.cases, self.below)
        if self.upto is self.below:
            return 2 * wins
        return np.asarray(wins + np.einsum("ij,ij->i", self.cases, self.upto))

    @property
    def auc(self) -> Floats:
        return self.doubled_wins / (2 * self.m * self.n)[:, 0]


class MergedScores(Struct, frozen=True):
    """The distinct scores of both groups, ascending, and how many of each group score lower."""

    scores: Scores
    cases_below: Counts
    controls_below: Counts


class Ranking:
    """A sample's cases and controls, each sorted so that a higher score indicates a case."""

    def __init__(self, sample: Sample) -> None:
        self.sample = sample
        self._negatives: dict[float, tuple[int, int]] = {}

        def ordered(rows: Mask) -> Scores:
            scores = sample.oriented(_picked(sample.scores, rows))
            scores.sort()
            return scores

        groups = sample.is_case, ~sample.is_case
        self.cases, self.controls = threads.each(ordered, groups, len(sample.scores))
        self.m, self.n = len(self.cases), len(self.controls)
        self.starts = run_starts(self.cases)  # the first case of each step
        self.cases_tie = len(self.starts) < self.m
        self.steps = self.cases[self.starts] if self.cases_tie else self.cases
        self.below = self.upto = _count_below(self.controls, self.steps)
        tied = np.flatnonzero(self.controls.take(self.below, mode="clip") == self.steps)
        if len(tied):
            self.upto = self.below.copy()
            self.upto[tied] = self.controls.searchsorted(self.steps[tied], "right")

    @cached_property
    def staircase(self) -> Staircase:
        """Return the observed curve, as a batch of one."""
        below = self.below[None]
        upto = below if self.upto is self.below else self.upto[None]
        cases = run_lengths(self.starts, self.m)[None]
        m, n = np.array([[self.m]], np.int64), np.array([[self.n]], np.int64)
        return Staircase(cases, below, upto, m, n)

    @cached_property
    def auc(self) -> float:
        return int(self.staircase.doubled_wins[0]) / (2 * self.m * self.n)

    @cached_property
    def weights(self) -> list[Floats]:
        """Return the weights of a weighted sample's sorted cases, and of its sorted controls."""
        sample = self.sample
        assert sample.sampling is not None
        # Ties are in the order in which the bootstrap has them, whatever the table's order.
        ties = sample.sampling.weights if sample.clusters is None else sample.clusters
        order = np.lexsort([ties, sample.oriented(sample.scores), ~sample.is_case])
        return np.split(sample.sampling.weights[order], [self.m])

    def shares(self, fn: Any, tn: Any) -> tuple[Any, Any]:
        """Return the shares of the cases and of the controls that the lowest so many make up."""
        if self.sample.sampling is None:
            return fn / self.m, tn / self.n
        cases, controls = (np.append(0, weights.cumsum()) for weights in self.weights)
        return cases[fn] / cases[-1], controls[tn] / controls[-1]

    @cached_property
    def pooled(self) -> MergedScores:
        merged = np.concatenate([self.cases, self.controls])
        # A stable sort finds the two runs and only merges them.
        order = merged.argsort(kind="stable")
        merged = merged[order]
        starts = run_starts(merged)
        cases_below = np.concatenate([[0], np.cumsum(order < self.m, dtype=np.int64)])[starts]
        return MergedScores(merged[starts], cases_below, starts - cases_below)

    def negatives(self, threshold: float) -> tuple[int, int]:
        """Count the cases and controls that a threshold on the measured scale calls negative."""
        if threshold not in self._negatives:
            self._negatives[threshold] = self._count_negatives(threshold)
        return self._negatives[threshold]

    def _count_negatives(self, threshold: float) -> tuple[int, int]:
        # Python compares any integer with any float exactly; NumPy does not.
        def is_positive(score: Any) -> bool:
            measured = self.sample.measured(score)
            higher = self.sample.direction == "higher"
            return measured >= threshold if higher else measured <= threshold

        cases: Any = self.cases
        controls: Any = self.controls
        return bisect_left(cases, True, key=is_positive), bisect_left(
            controls, True, key=is_positive
        )

    def positives(self, threshold: float) -> Mask:
        """Mark the rows that a threshold on the measured scale calls positive, in row order."""
        groups = zip((self.cases, self.controls), self.negatives(threshold), strict=True)
        least = [scores[count] for scores, count in groups if count < len(scores)]
        if not least:
            return np.zeros(self.m + self.n, bool)
        rows: Mask = self.sample.oriented(self.sample.scores) >= min(least)
        return rows

    def neighbours(self, threshold: float) -> tuple[float | None, float | None]:
        """Return the observed scores beside a threshold: the negative one, then the positive."""
        groups = list(zip((self.cases, self.controls), self.negatives(threshold), strict=True))
        negative = [scores[count - 1] for scores, count in groups if count]
        positive = [scores[count] for scores, count in groups if count < len(scores)]
        return (
            self.sample.measured(max(negative)) if negative else None,
            self.sample.measured(min(positive)) if positive else None,
        )


def _picked(scores: Scores, rows: Mask) -> Scores:
    """Pick `scores[rows]` in chunks, which is quicker and needs no long index."""
    picked, end = np.empty(np.count_nonzero(rows), scores.dtype), 0
    for first in range(0, len(scores), PICKED_AT_ONCE):
        stretch = slice(first, first + PICKED_AT_ONCE)
        found, start = np.flatnonzero(rows[stretch]), end
        end += len(found)
        scores[stretch].take(found, out=picked[start:end], mode="clip")
    return picked


def _count_below(ordered: Scores, targets: Scores) -> Counts:
    """Count the scores below each ascending target, in chunks that fit the processor's cache."""
    firsts = range(0, len(targets), SEARCHED_AT_ONCE)
    edges = [*ordered.searchsorted(targets[::SEARCHED_AT_ONCE]).tolist(), len(ordered)]
    below = np.empty(len(targets), np.int64)

    def search(part: int) -> None:
        own, (start, end) = (
            slice(firsts[part], firsts[part] + SEARCHED_AT_ONCE),
            edges[part : part + 2],
        )
        np.add(ordered[start:end].searchsorted(targets[own]), start, out=below[own])

    threads.each(search, range(len(firsts)), len(targets))
    return below


def run_starts(ordered: Scores) -> Indices:
    """Find where each run of equal values begins."""
    is_new = np.empty(len(ordered), bool)
    is_new[:1] = True
    np.not_equal(ordered[1:], ordered[:-1], out=is_new[1:])
    return np.flatnonzero(is_new)


def run_lengths(starts: Indices, total: int) -> Counts:
    """Return the length of each run, given where each begins."""
    if len(starts) == total:
        return np.broadcast_to(np.int64(1), total)
    return np.diff(starts, append=total).astype(np.int64, copy=False)


def search_rows(ordered: NDArray[Any], targets: NDArray[Any]) -> Indices:
    """Apply `searchsorted` in each row of a batch of non-negative numbers."""
    rows, width = ordered.shape
    row = np.arange(rows, dtype=np.int64)[:, None]
    lift = row * (max(ordered[:, -1].max(), targets.max()) + 1)
    found: Indices = (ordered + lift).ravel().searchsorted(targets + lift) - row * width
    return found
