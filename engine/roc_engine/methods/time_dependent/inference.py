"""From each row's influence on an estimate to its interval and test."""

import math
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from roc_engine.results.findings import Findings, Interval, Undefined
from roc_engine.stats import intervals
from roc_engine.stats.independence import effective_size, independent_units
from roc_engine.stats.ranking import Floats
from roc_engine.stats.sample import Indices, Mask

NO_VARIANCE = Undefined("the estimated variance is zero")
_ROUNDING_NOISE = 1e-12


class Linearized(NamedTuple):
    """An estimate whose error is about the sum of its rows' influences."""

    value: float
    influence: Floats


class Inference(Struct, frozen=True):
    level: float
    clusters: Indices | None
    lacking: Undefined | None = None  # why no variance can be estimated
    is_jackknife: bool = False  # the plain sum of squares, without the factor n / (n − 1)

    @classmethod
    def between(
        cls,
        groups: dict[str, Mask],
        level: float,
        clusters: Indices | None,
        *,
        jackknife: bool = False,
    ) -> "Inference":
        """For estimates that need two independent members in each of these groups."""
        for group, rows in groups.items():
            if independent_units(rows, clusters) < 2:
                units = group if clusters is None else f"clusters with {group}"
                return cls(level, clusters, Undefined(f"there are fewer than two {units}"))
        return cls(level, clusters, is_jackknife=jackknife)

    def variance(self, influence: Floats) -> float:
        if self.clusters is not None:
            influence = np.bincount(self.clusters, influence).astype(float)
        squares, units = float(np.square(influence).sum()), len(influence)
        return squares if self.is_jackknife else squares * units / (units - 1)

    def wald(self, estimate: Linearized, lowest: float = 0) -> Interval | Undefined:
        """The normal interval, clipped to what the estimate can be."""
        if self.lacking:
            return self.lacking
        se = math.sqrt(self.variance(estimate.influence))
        if se < _ROUNDING_NOISE:
            return NO_VARIANCE
        low, high, _ = intervals.wald(estimate.value, se, self.level)
        return Interval(max(low, float(lowest)), min(high, 1.0), se)

    def wilson(self, share: Linearized, among: Mask) -> Interval | Undefined:
        """Wilson's interval at the effective sample size, which still holds near 0 and 1."""
        if self.lacking:
            return self.lacking
        variance = self.variance(share.influence)
        sizes = among if self.clusters is None else np.bincount(self.clusters[among])
        size = effective_size(share.value, variance, sizes.astype(np.int64))
        low, high, _ = intervals.binomial(share.value * size, size, self.level, "wilson")
        se = math.sqrt(variance)
        return Interval(low, high, se if se > _ROUNDING_NOISE else 0.0)

    def add(self, findings: Findings, name: str, estimate: Linearized | Undefined) -> None:
        if isinstance(estimate, Undefined):
            findings.estimate(name, estimate, estimate, "bounded", se=True)
        else:
            findings.estimate(name, estimate.value, self.wald(estimate), "bounded", se=True)

    def compare(
        self, findings: Findings, first: Linearized | Undefined, second: Linearized | Undefined
    ) -> None:
        """Add the paired `difference`, its z `statistic` and `p`."""
        value: float | Undefined
        interval: Interval | Undefined
        if isinstance(first, Undefined):
            value = interval = first
        elif isinstance(second, Undefined):
            value = interval = second
        else:
            value = round(first.value - second.value, 14)
            interval = self.wald(Linearized(value, first.influence - second.influence), -1)
        findings.estimate("difference", value, interval, "bounded", se=True)
        if isinstance(value, float) and isinstance(interval, Interval) and interval.se:
            findings.add("statistic", value / interval.se, "number")
            findings.add("p", intervals.two_sided_p(value / interval.se), "p")
        else:
            findings.add("statistic", interval, "number")
            findings.add("p", interval, "p")
