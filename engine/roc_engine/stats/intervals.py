"""Confidence intervals and p-values that more than one method uses."""

import math
from collections.abc import Callable
from functools import lru_cache
from statistics import NormalDist
from typing import Literal

import numpy as np

from roc_engine.results.findings import Interval, Undefined
from roc_engine.stats.distributions import beta_quantile, chi_squared_tail, critical_t
from roc_engine.stats.ranking import Floats

# Past this share of resamples without the statistic, the rest no longer stand for them all.
MOST_FAILED_RESAMPLES = 0.05
# A count that rounds to 3 or less is too small for Wilson's interval and for a log interval.
FEW = 3.5

BinomialMethod = Literal["auto", "wilson", "exact"]


@lru_cache
def critical_z(level: float) -> float:
    """Return how many standard errors a two-sided normal interval reaches."""
    return -NormalDist().inv_cdf((1 - level) / 2)


def two_sided_p(z: float) -> float:
    return math.erfc(abs(z) / math.sqrt(2))


def expit(log_odds: Floats | float) -> Floats:
    """Return the inverse of the logit."""
    return np.asarray(1 / (1 + np.exp(-np.maximum(log_odds, -700))))


def wald(estimate: float, se: float, level: float) -> Interval:
    margin = critical_z(level) * se
    return Interval(estimate - margin, estimate + margin, se)


def on_log_scale(ratio: float, log_se: float, level: float) -> Interval:
    low, high, _ = wald(math.log(ratio), log_se, level)
    return Interval(math.exp(low), math.exp(high))


def on_logit_scale(proportion: float, logit_se: float, level: float) -> Interval:
    low, high, _ = wald(math.log(proportion / (1 - proportion)), logit_se, level)
    return Interval(float(expit(low)), float(expit(high)))


def limit_of(is_accepted: Callable[[float], bool], inside: float, outside: float) -> float:
    """Invert a test: find how far from `inside` towards `outside` it accepts values."""
    for _ in range(52):
        middle = (inside + outside) / 2
        inside, outside = (middle, outside) if is_accepted(middle) else (inside, middle)
    return inside


def root(function: Callable[[float], float], first: float, second: float) -> float:
    """Find where a smooth function that changes sign between two points is zero.

    It is the Illinois method, for a function that is too slow for `limit_of`.
    """
    at_first, at_second = function(first), function(second)
    for _ in range(100):
        if not at_second or abs(second - first) < 1e-12:
            break
        between = second - at_second * (second - first) / (at_second - at_first)
        found = function(between)
        first, at_first = (second, at_second) if found * at_second < 0 else (first, at_first / 2)
        second, at_second = between, found
    return second


def outer(first: Interval, second: Interval) -> Interval:
    """Return the shortest interval that holds both, with the first one's standard error."""
    return Interval(min(first.low, second.low), max(first.high, second.high), first.se)


def student(estimate: float, se: float, level: float, df: float) -> Interval:
    """Return the t interval, which is the normal one if `df` is infinite."""
    margin = critical_t(level, df) * se
    return Interval(estimate - margin, estimate + margin, se)


def binomial(hits: float, total: float, level: float, method: BinomialMethod) -> Interval:
    """Return Wilson's score interval, or Clopper and Pearson's exact one.

    With few hits or few misses, Wilson's stops too far from 0 or 1. `auto` takes that limit from
    the Poisson distribution, after Brown, Cai and DasGupta (2001).
    """
    if method == "exact":
        tail = (1 - level) / 2
        low = beta_quantile(tail, hits, total - hits + 1)
        high = beta_quantile(1 - tail, hits + 1, total - hits)
    else:
        z = critical_z(level)
        centre, spread = hits + z * z / 2, z * math.sqrt(hits * (total - hits) / total + z * z / 4)
        low, high = (centre - spread) / (total + z * z), (centre + spread) / (total + z * z)
    if method == "auto" and 0 < hits < total:
        if hits < FEW:
            low = min(low, hits / total * _poisson_share(max(round(hits), 1), level))
        if (misses := total - hits) < FEW:
            high = max(high, 1 - misses / total * _poisson_share(max(round(misses), 1), level))
    return Interval(float(low) if hits else 0.0, float(high) if hits < total else 1.0)


@lru_cache
def _poisson_share(count: int, level: float) -> float:
    """Return the one-sided lower limit of a Poisson mean, as a share of the count that was seen."""
    return limit_of(lambda share: chi_squared_tail(2 * count * share, 2 * count) < level, 1.0, 0.0)


def usable(resampled: Floats) -> Floats | Undefined:
    """Keep the resamples in which the statistic exists, unless too many lack it."""
    exists = ~np.isnan(resampled).reshape(len(resampled), -1).any(axis=1)
    if 1 - exists.mean() > MOST_FAILED_RESAMPLES:
        return Undefined("it does not exist in too many of the resamples")
    return resampled[exists]


def tails(level: float) -> list[float]:
    return [(1 - level) / 2, (1 + level) / 2]


def percentile(resampled: Floats, level: float) -> Interval | Undefined:
    """Return the bootstrap's percentile interval, with the resamples' SD as the standard error."""
    values = usable(resampled)
    if isinstance(values, Undefined):
        return values
    # An infinite ratio is the far end of a tail, and no missing value.
    with np.errstate(invalid="ignore"):
        low, high = np.quantile(values, tails(level)).tolist()
    if not math.isfinite(high - low):
        return Undefined("it is infinite in too many of the resamples")
    if math.isclose(low, high, rel_tol=1e-13, abs_tol=1e-15):
        return Undefined("the resamples do not vary")
    return Interval(low, high, float(values[np.isfinite(values)].std(ddof=1)))


def holm(p_values: list[float | Undefined]) -> list[float | Undefined]:
    """Adjust p-values by Holm's step-down method, over the tests that could be made."""
    tested = sorted((p, i) for i, p in enumerate(p_values) if not isinstance(p, Undefined))
    adjusted, highest = list(p_values), 0.0
    for rank, (p, i) in enumerate(tested):
        adjusted[i] = highest = max(highest, min(1.0, p * (len(tested) - rank)))
    return adjusted
