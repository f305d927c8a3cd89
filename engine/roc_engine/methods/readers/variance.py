"""Compute the Obuchowski-Rockette analysis of variance, with Hillis's degrees of freedom.

A covariance of two AUCs is a sum of products over the subjects. The test needs only averages of
covariances, which follow from sums over the readers, so no matrix of all pairs is ever formed.
AUCs and placements stay whole numbers until they are squared, so that no variation is exactly 0.
"""

import math
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from roc_engine.authoring import Interval, Undefined
from roc_engine.stats.delong import Placements
from roc_engine.stats.distributions import critical_t, f_tail
from roc_engine.stats.intervals import expit
from roc_engine.stats.ranking import Counts, Floats, Ranking

TOO_FEW = Undefined("it needs at least two cases and two controls")
NO_VARIATION = Undefined("the data show no variation to estimate it from")
# Hillis's degrees of freedom square D / MS. On one or two, MS is so often near 0 by chance that his
# test rejects up to 12% and 8% of true nulls. These powers bring that under 7%.
_LOWER_POWERS = {1: 0.5, 2: 1}


class Error(NamedTuple):
    """A variance with its degrees of freedom, which may be infinite."""

    variance: float
    df: float

    def interval(self, estimate: float, level: float, lowest: float) -> Interval:
        """Return the t interval, cut off where an AUC or a difference of two must end."""
        se = math.sqrt(self.variance)
        margin = critical_t(level, self.df) * se
        return Interval(max(estimate - margin, lowest), min(estimate + margin, 1.0), se)

    def logit_interval(self, auc: float, level: float) -> Interval:
        """Return the t interval of an AUC on the logit scale."""
        se = math.sqrt(self.variance)
        margin = critical_t(level, self.df) * se / (auc * (1 - auc))
        centre = math.log(auc / (1 - auc))
        return Interval(float(expit(centre - margin)), float(expit(centre + margin)), se)

    def p(self, statistic: float, numerator_df: int = 1) -> float:
        """Return the upper tail of F."""
        return f_tail(statistic, numerator_df, self.df)


class Areas(Struct, frozen=True):
    """AUCs as `wins / pairs`, with each subject's part in them. The last axis is the readers'."""

    wins: Counts
    influence: Counts  # has one more axis, the subjects'
    pairs: int
    weights: Floats | None  # of each subject's squared influence; None if there are too few

    @classmethod
    def of(cls, rankings: list[list[Ranking]], covariance: str) -> "Areas":
        """Gather the AUCs of rankings that are listed by modality, then by reader."""
        m, n = rankings[0][0].m, rankings[0][0].n
        placed = [[Placements.of(ranking) for ranking in own] for own in rankings]
        cases = np.array([[each.cases[0] for each in own] for own in placed], np.int64)
        controls = np.array([[each.controls[0] for each in own] for own in placed], np.int64)
        wins = cases.sum(axis=2)
        influence = np.concatenate([m * cases, n * controls], axis=2) - wins[..., None]
        if min(m, n) < 2:
            return cls(wins, influence, 2 * m * n, None)
        # Leaving out a subject lowers an AUC by its influence / pairs / (its group's size - 1).
        sizes = np.repeat([float(m), float(n)], [m, n])
        if covariance == "jackknife":
            return cls(wins, influence, 2 * m * n, (1 - 1 / (m + n)) / (sizes - 1) ** 2)
        return cls(wins, influence, 2 * m * n, 1 / (sizes * (sizes - 1)))

    def __getitem__(self, at: int) -> "Areas":
        return Areas(self.wins[at], self.influence[at], self.pairs, self.weights)

    def __sub__(self, other: "Areas") -> "Areas":
        wins, influence = self.wins - other.wins, self.influence - other.influence
        return Areas(wins, influence, self.pairs, self.weights)

    @property
    def mean(self) -> float:
        return int(self.wins.sum()) / (self.pairs * self.wins.size)

    def subject_error(self) -> Error | Undefined:
        """Return the error of one reader's AUC or difference, with only the subjects random."""
        if self.weights is None:
            return TOO_FEW
        variance = self._squares(self.influence)
        return Error(variance, math.inf) if variance else NO_VARIATION

    def mean_error(self, rule: str) -> Error | Undefined:
        """Return the error of one modality's mean, from MS(R) and Cov2."""
        return self._error(1, rule)

    def difference_error(self, rule: str) -> Error | Undefined:
        """Return the error of a difference in mean AUC, from MS(TR) and Cov2 - Cov3."""
        count = len(self.wins)
        wins, influence = (count * part - part.sum(axis=0) for part in (self.wins, self.influence))
        error = Areas(wins, influence, count * self.pairs, self.weights)._error(count - 1, rule)
        return error if isinstance(error, Undefined) else Error(2 * error.variance, error.df)

    def _error(self, contrasts: int, rule: str) -> Error | Undefined:
        """Return the error of a mean over readers. `rule` is the key `degrees_of_freedom`."""
        if self.weights is None:
            return TOO_FEW
        readers = self.wins.shape[-1]
        df = contrasts * (readers - 1)
        spread = (readers * self.wins - self.wins.sum(axis=-1, keepdims=True)) / readers
        mean_square = float(np.square(spread / self.pairs).sum()) / df
        together, apart = self._squares(self.influence.sum(axis=-2)), self._squares(self.influence)
        # A negative covariance counts as 0, and so does rounding noise.
        shared = (together - apart) / df if together > apart * (1 + 1e-12) else 0.0
        if not (total := mean_square + shared):
            return NO_VARIATION
        if not mean_square:
            return Error(total / readers, math.inf)
        power = _LOWER_POWERS.get(df, 2) if rule == "auto" else 2
        return Error(total / readers, df * (total / mean_square) ** power)

    def _squares(self, influence: Counts) -> float:
        return float((np.square(influence / self.pairs) * self.weights).sum())
