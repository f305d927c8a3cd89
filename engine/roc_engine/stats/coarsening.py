"""Choose where an unpublished file's rows may be cut, so that no piece holds only a few people.

Two pictures that cut the same rows at different places could be subtracted, which would leave
single people. So every curve, listing and bin of a sample takes its cuts from one set. That set
does not look at the outcomes, since a vertex put at a corner would tell who stands beside it.

A *position* is a cut, as the number of rows that it calls negative.
"""

import itertools
import math
from bisect import bisect_left
from collections.abc import Iterable
from decimal import Decimal
from functools import cached_property

import numpy as np

from roc_engine.results.findings import Findings, Withheld
from roc_engine.stats.grid import multiples, round_step
from roc_engine.stats.independence import independent_units
from roc_engine.stats.ranking import Counts, Ranking
from roc_engine.stats.sample import Indices, Sample
from roc_engine.stats.sampling import are_few

MOST_BINS = 20
MOST_SEGMENTS = 400  # no figure could show more
MOST_GRADES = 10


def withheld(sample: Sample) -> Withheld | None:
    """Say why a curve cannot be drawn, if its cases or its controls are too few to hide among."""
    fewest = sample.curve.smallest_group
    for group, rows in (("cases", sample.is_case), ("controls", sample.is_control)):
        if sample.curve.is_coarse and independent_units(rows, sample.clusters) < fewest:
            units = group if sample.clusters is None else f"clusters with {group}"
            return Withheld(f"the data are not published, and have fewer than {fewest} {units}")
    return None


def note_withheld(findings: Findings, curve: str, what: str, why: Withheld) -> None:
    findings.note("withheld", f"Withheld: {what}, as {why.reason}.", curve=curve or None)


class Coarsening:
    def __init__(self, ranking: Ranking) -> None:
        self.ranking, self.size = ranking, ranking.m + ranking.n
        self.fewest = ranking.sample.curve.smallest_group

    @cached_property
    def _between_scores(self) -> Indices:
        """Return every position that splits no tie."""
        pooled = self.ranking.pooled
        return np.append(pooled.cases_below + pooled.controls_below, self.size)

    @cached_property
    def _cases_below(self) -> Counts:
        return np.append(self.ranking.pooled.cases_below, self.ranking.m).astype(np.int64)

    @cached_property
    def _order(self) -> Indices:
        sample = self.ranking.sample
        return sample.oriented(sample.scores).argsort()

    @cached_property
    def _clusters(self) -> Indices | None:
        clusters = self.ranking.sample.clusters
        return None if clusters is None else clusters[self._order]

    @cached_property
    def _weighted_units(self) -> tuple[Indices, Indices]:
        """Return the sampled units of the cases, and of the controls, by score."""
        sample = self.ranking.sample
        assert sample.sampling is not None
        units, is_case = sample.sampling.units[self._order], sample.is_case[self._order]
        return units[is_case], units[~is_case]

    def position(self, threshold: float) -> int:
        return sum(self.ranking.negatives(threshold))

    def negatives(self, positions: Iterable[int]) -> tuple[Counts, Counts]:
        """Count the cases and the controls below each position."""
        at = np.array(list(positions), np.int64)
        fn = self._cases_below[self._between_scores.searchsorted(at)]
        return fn, at - fn

    def _holds(self, start: int, end: int, people: int) -> bool:
        if (sampling := self.ranking.sample.sampling) and sampling.fewest:
            # A step of a few cases, or of a few controls, would show their weights.
            sides = zip(self._weighted_units, self.negatives([start, end]), strict=True)
            if any(are_few(units[low:high], sampling.fewest) for units, (low, high) in sides):
                return False
        if end - start < people or self._clusters is None:
            return end - start >= people
        return not are_few(self._clusters[start:end], people)

    def spaced(self, wanted: Iterable[int], beside: Iterable[int] = (), room: int = 1) -> list[int]:
        """Keep both ends, `beside`, and each wanted position with enough people on both sides."""
        kept, people = sorted({0, self.size, *beside}), room * self.fewest
        for position in wanted:
            at = bisect_left(kept, position)
            if (
                kept[at] != position
                and self._holds(kept[at - 1], position, people)
                and self._holds(position, kept[at], people)
            ):
                kept.insert(at, position)
        return kept

    @cached_property
    def is_graded(self) -> bool:
        """Tell whether the scores are grades of a scale, and nobody's own measurement."""
        scores = self.ranking.pooled.scores
        if self.ranking.sample.levels:
            return True
        if len(scores) > 2 * MOST_GRADES + 1 or not np.isfinite(scores).all():
            return False
        measured = self.ranking.sample.oriented(scores)
        is_shared = np.median(np.diff(self._between_scores)) >= 5
        return bool(is_shared and (abs(measured) <= MOST_GRADES).all() and not (measured % 1).any())

    @cached_property
    def _range(self) -> tuple[Decimal, Decimal, Decimal]:
        distinct = len(self.ranking.pooled.scores)
        if self.is_graded:
            ends = [self.ranking.sample.measured(s) for s in self.ranking.pooled.scores[[0, -1]]]
            return Decimal(min(ends)), Decimal(max(ends)), Decimal(1)
        return round_step(self.ranking, min(1.2 * math.sqrt(distinct), MOST_BINS))

    @property
    def step(self) -> float:
        return float(self._range[2])

    def round_thresholds(self, parts: int = 1) -> dict[float, int]:
        """Map multiples of the step, or of a part of it, to positions, least strict first."""
        low, high, step = self._range
        direction = self.ranking.sample.direction
        edges = multiples(low, high, step / parts, direction)
        if self.is_graded:
            edges = list(map(self.ranking.sample.measured, self.ranking.pooled.scores))
        edges.sort(reverse=direction == "lower")
        return {edge: self.position(edge) for edge in edges}

    def _snapped(self, positions: Iterable[int]) -> list[int]:
        places = self._between_scores.searchsorted(list(positions))
        snapped: list[int] = self._between_scores[places].tolist()
        return snapped

    @cached_property
    def positions(self) -> list[int]:
        """Return the one set: round thresholds, then the deciles, then as many even cuts as fit."""
        kept = self.spaced(self.round_thresholds().values())
        kept = self.spaced(self._snapped(k * self.size // 10 for k in range(1, 10)), kept, room=2)
        kept = self.spaced(self.round_thresholds(5).values(), kept, room=2)
        span, even = max(self.fewest, self.size // MOST_SEGMENTS), []
        for start, end in itertools.pairwise(kept):
            parts = (end - start) // span
            even += [start + k * (end - start) // parts for k in range(1, parts)]
        return self.spaced(self._snapped(even), kept)

    def around(self, cutoffs: Iterable[float]) -> list[int]:
        """Return the set, with the block's own cut-offs in place of any cut too near one.

        Their counts are published anyway, so this tells nothing new.
        """
        return self.spaced(self.positions, self.spaced(map(self.position, cutoffs)))

    def curve(self, cutoffs: Iterable[float] = ()) -> dict[str, object]:
        """Return points of the true ROC curve, from the origin."""
        return self._points(self.around(cutoffs))

    def curve_near(self, positions: Iterable[int]) -> dict[str, object]:
        """Return the curve's points at another curve's positions, as far as ties allow."""
        return self._points(self.spaced(self._snapped(positions)))

    def _points(self, positions: list[int]) -> dict[str, object]:
        missed, cleared = self.ranking.shares(*self.negatives(positions[::-1]))
        if (sampling := self.ranking.sample.sampling) and sampling.fewest:
            # No finer than a figure shows: all its digits would tell the weights within a step.
            missed, cleared = missed.round(3), cleared.round(3)
        return {"x": 1 - cleared, "y": 1 - missed}
