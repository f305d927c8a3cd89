"""Intervals and tests for the difference of two proportions."""

import math
from typing import NamedTuple

import numpy as np

from roc_engine.results.findings import Interval, Undefined
from roc_engine.stats.distributions import t_tail
from roc_engine.stats.intervals import critical_z, limit_of
from roc_engine.stats.ranking import Floats

NO_VARIANCE = Undefined("the estimated variance of the difference is zero")
LARGEST_Z = 40.0  # whose tail is too small for a float


class OneSided(NamedTuple):
    """A test that a difference exceeds some value."""

    p: float
    statistic: float

    @classmethod
    def of(cls, statistic: float, df: float = math.inf) -> "OneSided":
        return cls(t_tail(statistic, df), statistic)


def mcnemar_p(first_only: int, second_only: int) -> float:
    """Return McNemar's exact p, for discordant pairs that split as by a fair coin."""
    discordant = first_only + second_only
    heads = np.arange(discordant, dtype=float)
    return _exact_p((discordant - heads) / (heads + 1), first_only)


def fisher_p(hits: tuple[int, int], misses: tuple[int, int]) -> float:
    """Return Fisher's exact p for two independent proportions, two-sided as in R."""
    first, second, all_hits = hits[0] + misses[0], hits[1] + misses[1], sum(hits)
    least = max(0, all_hits - second)
    x = np.arange(least, min(first, all_hits), dtype=float)
    ratios = (first - x) * (all_hits - x) / ((x + 1) * (second - all_hits + x + 1))
    return _exact_p(ratios, hits[0] - least)


def _exact_p(ratios: Floats, observed: int) -> float:
    """Return the chance of an outcome no likelier than the observed one.

    `ratios` has each outcome's probability over that of the one before it. Multiplying outwards
    from the mode cannot overflow, and keeps digits that log factorials would lose.
    """
    mode = np.count_nonzero(ratios > 1)
    below = np.cumprod(1 / ratios[:mode][::-1])[::-1]
    weights = np.concatenate([below, [1.0], np.cumprod(ratios[mode:])])
    return float(weights[weights <= weights[observed] * (1 + 1e-7)].sum() / weights.sum())


def tango(first_only: int, second_only: int, pairs: int, level: float) -> Interval:
    """Return Tango's (1998) score interval for the difference of paired proportions."""
    z, estimate = critical_z(level), (first_only - second_only) / pairs

    def is_accepted(difference: float) -> bool:
        variance = _tango_variance(first_only, second_only, pairs, difference)
        return (estimate - difference) ** 2 <= z * z * variance

    return Interval(limit_of(is_accepted, estimate, -1.0), limit_of(is_accepted, estimate, 1.0))


def _tango_variance(first_only: int, second_only: int, pairs: int, difference: float) -> float:
    # The likeliest share of `second_only` at this difference is a quadratic's root.
    estimate = (first_only - second_only) / pairs
    linear = (2 - estimate) * difference - (first_only + second_only) / pairs
    square = linear * linear + 8 * second_only / pairs * difference * (1 - difference)
    share = (math.sqrt(max(square, 0)) - linear) / 4
    return (2 * share + difference * (1 - difference)) / pairs


def tango_test(first_only: int, second_only: int, pairs: int, null: float) -> OneSided:
    """Return Tango's score test that the difference exceeds `null`, which is not zero."""
    variance = _tango_variance(first_only, second_only, pairs, null)
    return OneSided.of(((first_only - second_only) / pairs - null) / math.sqrt(variance))


def newcombe_test(hits: tuple[int, int], misses: tuple[int, int], null: float) -> OneSided:
    """Test that two independent proportions differ by more than `null`.

    The statistic is the z at which Newcombe's interval reaches it, so the two always agree.
    """
    sizes = np.add(hits, misses, dtype=float)
    shares = hits / sizes
    gap = float(shares[0] - shares[1]) - null

    def falls_short(z: float) -> bool:
        spread = z * np.sqrt(shares * (1 - shares) * sizes + z * z / 4)
        wilson = (shares * sizes + z * z / 2 + spread * [-1, 1]) / (sizes + z * z)
        return math.dist(wilson, shares) < abs(gap)

    return OneSided.of(limit_of(falls_short, 0.0, math.copysign(LARGEST_Z, gap)))


def newcombe(
    estimates: tuple[float, float], limits: tuple[Interval, Interval], correlation: float = 0.0
) -> Interval:
    """Return Newcombe's (1998) interval for a difference, from the two estimates' own intervals."""

    def reach(one: float, other: float) -> float:
        return math.sqrt(max(one * one + other * other - 2 * correlation * one * other, 0))

    (first, second), difference = estimates, estimates[0] - estimates[1]
    down = reach(first - limits[0].low, limits[1].high - second)
    up = reach(limits[0].high - first, second - limits[1].low)
    return Interval(difference - down, difference + up)


def kosinski_statistic(
    hits: tuple[int, int], misses: tuple[int, int], shared_hits: int, shared_misses: int
) -> float | Undefined:
    """Return Kosinski's (2013) weighted generalized score χ² for two paired predictive values.

    Hits and misses are each test's right and wrong calls, and shared ones are made by both.
    """
    calls = hits[0] + misses[0], hits[1] + misses[1]
    pooled = sum(hits) / sum(calls)
    # The calls that both tests make cancel, so that only the others vary.
    spread = (sum(hits) - 2 * shared_hits) * (1 - pooled) ** 2
    spread += (sum(misses) - 2 * shared_misses) * pooled**2
    if not spread:
        return NO_VARIANCE
    return (hits[0] / calls[0] - hits[1] / calls[1]) ** 2 * calls[0] * calls[1] / spread
