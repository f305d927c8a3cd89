"""Pool estimates and tests over multiply imputed sets, by Rubin's rules."""

import math
from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from roc_engine.stats.distributions import critical_t, f_tail, t_tail
from roc_engine.stats.intervals import critical_z, expit
from roc_engine.stats.ranking import Floats

Scale = Literal["plain", "log", "logit"]

_RANGES = {"plain": (-math.inf, math.inf), "log": (0, math.inf), "logit": (0, 1)}


class Pooled(NamedTuple):
    """An estimate on the scale on which it was pooled, with a standard error for each side."""

    scale: Scale
    centre: float
    below: float
    above: float
    df: float

    @classmethod
    def of(cls, sets: Floats, scale: Scale, level: float, complete_df: float) -> "Pooled":
        """Pool the sets' estimates, from a row for each set: its estimate and its two limits.

        Each side of an interval gives a variance of its own. For Wald intervals the two are the
        usual one. Other intervals, such as Wilson's, keep their allowance for small samples.
        """
        least, most = _RANGES[scale]
        if not ((sets > least) & (sets < most)).all():
            scale = "plain"
        values, lows, highs = sets.T
        centres = _linked(values, scale)
        sides = np.array([centres - _linked(lows, scale), _linked(highs, scale) - centres])
        # An interval that is symmetric on the estimate's own scale moves by the delta method.
        is_wald = abs(highs + lows - 2 * values) <= 1e-9 * (highs - lows)
        slopes = {"plain": 1, "log": values, "logit": values * (1 - values)}[scale]
        sides = np.where(is_wald, (highs - values) / slopes, sides)
        within = np.square(sides / critical_z(level)).mean(axis=1)
        between = between_sets(centres)
        df = barnard_rubin(len(sets), between, float(within.mean()), complete_df)
        below, above = np.sqrt(within + between).tolist()
        return cls(scale, mean_of(centres), below, above, df)

    def _plain(self, linked: float) -> float:
        if self.scale == "logit":
            return float(expit(linked))
        return math.exp(min(linked, 700)) if self.scale == "log" else linked

    @property
    def value(self) -> float:
        return self._plain(self.centre)

    def limits(self, level: float) -> tuple[float, float]:
        t = critical_t(level, self.df)
        return self._plain(self.centre - t * self.below), self._plain(self.centre + t * self.above)

    def statistic(self, null: float) -> float | None:
        """Return t, from the side of the interval that faces `null`. None if that has no width."""
        gap = self.centre - float(_linked(np.array(null), self.scale))
        se = self.below if gap > 0 else self.above
        return gap / se if se else None

    def p(self, statistic: float, *, is_one_sided: bool) -> float:
        return t_tail(statistic, self.df) if is_one_sided else 2 * t_tail(abs(statistic), self.df)


def _linked(values: Floats, scale: Scale) -> Floats:
    if scale == "plain":
        return values
    return np.asarray(np.log(values if scale == "log" else values / (1 - values)))


def mean_of(values: Sequence[float] | Floats) -> float:
    """Average over the sets. What is the same in all of them stays exactly that."""
    return float(values[0]) if min(values) == max(values) else math.fsum(values) / len(values)


def between_sets(values: Floats) -> float:
    """Return the variance that the missing data add: (1 + 1/m) B."""
    return (1 + 1 / len(values)) * float(np.var(values - values[0], ddof=1))


def barnard_rubin(sets: int, between: float, within: float, complete_df: float) -> float:
    """Return Barnard and Rubin's (1999) degrees of freedom, which are at least 1 here."""
    share = between / (between + within) if between else 0.0
    observed = (complete_df + 1) / (complete_df + 3) * complete_df * (1 - share)
    return max(1 / (share**2 / (sets - 1) + 1 / observed), 1.0) if observed else 1.0


def pooled_wald(estimates: Floats, covariances: Floats, complete_df: float) -> tuple[float, float]:
    """Test that several estimates are all zero, from a row of them and a covariance for each set.

    This is Li, Raghunathan and Rubin's (1991) D1, returned as χ², with its p. For one estimate it
    is the t test of Rubin's rules.
    """
    sets, size = estimates.shape
    within = covariances.mean(axis=0)
    # Whitened, so that the estimates' units do not matter.
    spreads = np.sqrt(np.diag(within))
    root = np.linalg.cholesky(within / np.outer(spreads, spreads))
    z = np.linalg.solve(root, (estimates / spreads).T)
    increase = sum(map(between_sets, z)) / size
    statistic, t = float(np.square(z.mean(axis=1)).sum() / (1 + increase)), size * (sets - 1)
    if size == 1:
        df = barnard_rubin(sets, increase, 1, complete_df)
    elif increase < 1e-12:
        df = math.inf
    elif t > 4:
        df = 4 + (t - 4) * (1 + (1 - 2 / t) / increase) ** 2
    else:
        df = t * (1 + 1 / size) * (1 + 1 / increase) ** 2 / 2
    return statistic, f_tail(statistic / size, size, df if df < 1e9 else math.inf)


def pooled_chi_squared(statistics: Floats, df: int) -> tuple[float, float]:
    """Pool χ² statistics by Li, Meng, Raghunathan and Rubin's (1991) D2. Return it as χ², and p."""
    sets, increase = len(statistics), between_sets(np.sqrt(statistics))
    f = max(statistics.mean() / df - (sets + 1) / (sets - 1) * increase, 0) / (1 + increase)
    is_alike = increase < 1e-12
    denominator = math.inf if is_alike else df ** (-3 / sets) * (sets - 1) * (1 + 1 / increase) ** 2
    return float(f * df), f_tail(f, df, denominator if denominator < 1e9 else math.inf)
