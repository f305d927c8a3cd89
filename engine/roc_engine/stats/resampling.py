"""The bootstrap, as counts of how often each row is drawn.

Rows are drawn in a canonical order, and each resample has its own stretch of the stream. A result
therefore depends on neither row order, chunk size nor threads. Changing that order changes every
user's lock.
"""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from msgspec import Struct, field
from msgspec.structs import replace
from numpy.typing import NDArray

from roc_engine.keys.limits import Limits
from roc_engine.stats import threads
from roc_engine.stats.buffers import Buffers
from roc_engine.stats.ranking import Counts, Floats, Ranking, Staircase
from roc_engine.stats.sample import Indices, Mask
from roc_engine.stats.streams import Stream

# Arrays of 2 MB stay in the processor's cache.
CHUNK_CELLS = 1 << 18


def in_chunks(repeats: int, width: int, work: Callable[[int, int], NDArray[Any]]) -> Floats:
    """Call `work(first, count)` on each chunk of the repeats, and concatenate the results.

    `width` is how many numbers one repeat handles, which sets the size of a chunk.
    """
    size = -(-CHUNK_CELLS // width)

    def chunk(first: int) -> NDArray[Any]:
        # A resample in which a statistic does not exist gives NaN, which the intervals expect.
        with np.errstate(divide="ignore", invalid="ignore"):
            # A copy, since `work` may return part of a buffer that the next chunk overwrites.
            return work(first, min(size, repeats - first)).copy()

    return np.concatenate(threads.each(chunk, range(0, repeats, size), repeats * width // 10))


def draw_counts(
    stream: Stream, strata: Sequence[int], first: int, count: int, buffers: Buffers | None = None
) -> Counts:
    """Count how often each unit is drawn in `count` stratified resamples, from resample `first` on.

    A draw takes 32 random bits x, and picks unit ⌊x · size / 2³²⌋ of its stratum.
    """
    units, buffers = sum(strata), buffers or Buffers()
    words = (units + 1) // 2
    halves = stream.words(first * words, count * words).astype("<u8", copy=False).view("<u4")
    picks = buffers.empty("picks", count, units)
    picks[:] = halves.reshape(count, -1)[:, :units]
    row_starts, start = np.arange(0, count * units, units)[:, None], 0
    for size in strata:
        stratum = picks[:, start : start + size]
        stratum *= size
        stratum >>= 32
        stratum += row_starts + start
        start += size
    counts = buffers.empty("counts", count, units)
    counts[:] = 0
    np.add.at(counts.ravel(), picks.ravel(), 1)
    return counts


def running_total(weights: NDArray[Any], out: Counts | None = None) -> Counts:
    """Return cumulative sums with a leading zero: column i is the sum of the first i weights."""
    totals = np.empty((len(weights), weights.shape[1] + 1), np.int64) if out is None else out
    totals[:, 0] = 0
    np.cumsum(weights, axis=1, dtype=np.int64, out=totals[:, 1:])
    return totals


class Draw(Struct, frozen=True, dict=True):
    """A batch of resamples, one a row: how often each sorted case and control was drawn."""

    ranking: Ranking
    cases: Counts
    controls: Counts
    buffers: Buffers = field(default_factory=Buffers)

    @classmethod
    def observed(cls, ranking: Ranking) -> "Draw":
        return cls(ranking, np.ones((1, ranking.m), np.int64), np.ones((1, ranking.n), np.int64))

    @cached_property
    def cases_before(self) -> Counts:
        return running_total(self.cases, self._empty("cases", self.cases.shape[1] + 1))

    @cached_property
    def controls_before(self) -> Counts:
        return running_total(self.controls, self._empty("controls", self.controls.shape[1] + 1))

    @cached_property
    def staircase(self) -> Staircase:
        ranking, cases = self.ranking, self.cases
        if ranking.cases_tie:
            cases = np.add.reduceat(cases, ranking.starts, axis=1, dtype=np.int64)
        below = upto = self.gathered("below", self.controls_before, ranking.below)
        if ranking.upto is not ranking.below:
            upto = self.gathered("upto", self.controls_before, ranking.upto)
        m = cases.sum(axis=1, keepdims=True, dtype=np.int64)
        return Staircase(cases, below, upto, m, self.controls_before[:, -1:])

    def gathered(self, name: str, totals: Counts, positions: Counts) -> Counts:
        """Copy some columns of `totals` into the buffer of this name."""
        # No position is out of range, but in any other mode `take` fills a temporary array first.
        return totals.take(positions, 1, self._empty(name, len(positions)), "clip")

    def _empty(self, name: str, columns: int) -> Counts:
        return self.buffers.empty(name, len(self.cases), columns)


class Units(Struct, frozen=True):
    """The sampling units, in canonical order: rows or clusters, stratum by stratum."""

    strata: list[int]
    # For each curve, the unit of each sorted case and of each sorted control.
    members: list[tuple[Ranking, Indices | slice, Indices | slice]]

    @classmethod
    def of(cls, rankings: Sequence[Ranking]) -> "Units":
        """Find the units of one curve, of paired curves, or of curves that share clusters."""
        first, samples = rankings[0], [ranking.sample for ranking in rankings]
        if first.sample.clusters is not None:
            clusters = [sample.clusters for sample in samples if sample.clusters is not None]
            is_case = np.concatenate([sample.is_case for sample in samples])
            strata, unit_of = cluster_units(np.concatenate(clusters), is_case)
            row_units = [unit_of[own] for own in clusters]
        elif len(rankings) > 1:
            order = np.lexsort([*(s.oriented(s.scores) for s in samples), ~first.sample.is_case])
            strata, row_units = [first.m, first.n], [order.argsort()] * len(samples)
        else:
            return cls([first.m, first.n], [(first, slice(first.m), slice(first.m, None))])

        def in_order(units: Indices, rows: Mask, scores: NDArray[Any]) -> Indices:
            return units[rows][np.lexsort([units[rows], scores])]

        return cls(
            strata,
            [
                (
                    ranking,
                    in_order(units, sample.is_case, sample.cases),
                    in_order(units, ~sample.is_case, sample.controls),
                )
                for ranking, sample, units in zip(rankings, samples, row_units, strict=True)
            ],
        )

    @classmethod
    def apart(cls, rankings: Sequence[Ranking]) -> "Units":
        """Join the units of curves that have no row or cluster in common."""
        joined = cls([], [])
        for own in (cls.of([ranking]) for ranking in rankings):
            places = sum(joined.strata) + np.arange(sum(own.strata))
            joined.members.extend((each, places[a], places[b]) for each, a, b in own.members)
            joined.strata.extend(own.strata)
        return joined

    @property
    def rows(self) -> int:
        return sum(ranking.m + ranking.n for ranking, _, _ in self.members)

    def draws(self, counts: Counts) -> list[Draw]:
        return [Draw(ranking, counts[:, a], counts[:, b]) for ranking, a, b in self.members]


def cluster_units(clusters: Indices, outcomes: NDArray[Any]) -> tuple[list[int], Indices]:
    """Return the sizes of the strata of clusters, and each one's place in the canonical order.

    Clusters are stratified by outcome only if none has two outcomes.
    """
    outcome_of = np.full(clusters.max() + 1, -1)
    outcome_of[clusters] = outcomes
    if (outcome_of[clusters] != outcomes).any():
        outcome_of[clusters] = 0
    unit_of: Indices = (-outcome_of).argsort(kind="stable").argsort()
    sizes = np.bincount(outcome_of[outcome_of >= 0])[::-1]
    return sizes[sizes > 0].tolist(), unit_of


class Resampler(Struct, frozen=True):
    """An analysis' resampling settings."""

    resamples: int
    seed: int
    limits: Limits

    def require(self, rows: int) -> None:
        """Refuse to resample this many rows, summed over curves, if that is past a limit."""
        self.limits.require("resamples", self.resamples, "resamples", "resamples")
        draws = rows * self.resamples
        self.limits.require("draws", draws, "rows × resamples × curves", "resamples")

    def repeat(self, rows: int, work: Callable[[int, int], NDArray[Any]]) -> Floats:
        self.require(rows)
        return in_chunks(self.resamples, rows, work)

    def bootstrap(
        self,
        rankings: Sequence[Ranking],
        statistic: Callable[..., NDArray[Any]],
        stream: str = "bootstrap",
    ) -> Floats:
        """Work out `statistic(draw, …)` in every resample, with one draw for each ranking."""
        return self.bootstrap_units(Units.of(rankings), statistic, stream)

    def bootstrap_units(
        self, units: Units, statistic: Callable[..., NDArray[Any]], stream: str = "bootstrap"
    ) -> Floats:
        """Bootstrap any units. A draw's arrays are reused once `statistic` has returned."""
        source = Stream(self.seed, stream)
        for_counts, for_curves = Buffers(), [Buffers() for _ in units.members]

        def resample(first: int, count: int) -> NDArray[Any]:
            counts = draw_counts(source, units.strata, first, count, for_counts)
            draws = zip(units.draws(counts), for_curves, strict=True)
            return statistic(*(replace(draw, buffers=own) for draw, own in draws))

        return self.repeat(units.rows, resample)
