"""Choose the thresholds at which a curve is listed, binned and explored.

Scores of a file that is not published are never listed: round numbers stand in.
"""

import math
from functools import cached_property
from typing import NamedTuple

import numpy as np
from msgspec import Struct, field

from roc_engine.stats.coarsening import Coarsening
from roc_engine.stats.grid import multiples, round_step
from roc_engine.stats.ranking import Counts, Ranking

MOST_EXPLORED = 250
MOST_BINS = 32
MOST_CATEGORIES = 20


class Bins(NamedTuple):
    """Ratings or bin edges, ascending, with the cases and controls at or between them.

    Between edges there is one count fewer, and the outer bins take in what lies beyond.
    """

    points: list[float]
    cases: Counts
    controls: Counts


class Stops(Struct, dict=True):
    """One curve's thresholds and bins. Lists are on the measured scale, least strict first."""

    ranking: Ranking
    cutoffs: list[float] = field(default_factory=list)  # the block's own, as they print

    @cached_property
    def coarsening(self) -> Coarsening:
        return Coarsening(self.ranking)

    @cached_property
    def allowed(self) -> list[int]:
        """Return the positions at which an unpublished file may be cut."""
        return self.coarsening.around(self.cutoffs)

    @property
    def own(self) -> list[float]:
        """Return the block's cut-offs, but for any that would leave a step of too few people."""
        if not self.ranking.sample.curve.is_coarse:
            return self.cutoffs
        return [cut for cut in self.cutoffs if self.coarsening.position(cut) in self.allowed]

    @cached_property
    def _is_rating(self) -> bool:
        """Return whether each distinct score is listed, as a category of its own."""
        sample, distinct = self.ranking.sample, len(self.ranking.pooled.scores)
        if sample.curve.is_private:
            return self.coarsening.is_graded and len(self.allowed) > distinct
        return bool(sample.levels) or distinct <= MOST_CATEGORIES

    def _observed(self, most: int) -> list[float]:
        scores = self.ranking.pooled.scores
        picked = np.linspace(0, len(scores) - 1, min(len(scores), most)).round().astype(int)
        return list(map(self.ranking.sample.measured, scores[picked]))

    @cached_property
    def _round(self) -> list[float]:
        """Return round thresholds with enough people between them and beyond them."""
        found: dict[int, float] = {}
        for threshold, position in self.coarsening.round_thresholds().items():
            if position in self.allowed[1:-1]:
                found.setdefault(position, threshold)
        return list(found.values())

    def listed(self, most: int) -> list[float]:
        if self.ranking.sample.curve.is_private and not self._is_rating:
            return self._round
        return self._observed(most)

    def _edges(self) -> list[float]:
        """Return the edges of the histogram's bins, ascending."""
        ranking, sample = self.ranking, self.ranking.sample
        if sample.curve.is_private:
            inner, step = sorted(self._round), self.coarsening.step
            return [inner[0] - step, *inner, inner[-1] + step] if inner else [0.0, 1.0]
        # Bins grow with the smaller group and the distinct scores, so a small sample gets very few.
        by_size = 2.2 * math.sqrt(min(ranking.m, ranking.n))
        bins = min(by_size, len(ranking.pooled.scores), MOST_BINS)
        return multiples(*round_step(ranking, bins), sample.direction)

    @cached_property
    def bins(self) -> Bins:
        ranking = self.ranking
        order = slice(None, None, 1 if ranking.sample.direction == "higher" else -1)
        if self._is_rating:
            points = self._observed(len(ranking.pooled.scores))
            inner = points[1:]
        else:
            points = self._edges()[order]
            inner = points[1:-1]
        negatives = [(0, 0), *map(ranking.negatives, inner), (ranking.m, ranking.n)]
        cases, controls = np.diff(np.array(negatives, np.int64), axis=0)[order].T
        return Bins(points[order], cases, controls)
