"""Turn each row's influence on an estimate into its interval and test."""

import math

import numpy as np
from msgspec import Struct

from roc_engine.authoring import Findings, Interval, Undefined
from roc_engine.methods.time_dependent.keys import TimeDependentKeys
from roc_engine.stats import auc_intervals, intervals
from roc_engine.stats.auc_intervals import AucInterval
from roc_engine.stats.distributions import critical_t, t_tail
from roc_engine.stats.independence import effective_size, independent_units
from roc_engine.stats.ranking import Floats
from roc_engine.stats.sample import Indices, Mask
from roc_engine.stats.weighted import Linearized

NO_VARIANCE = Undefined("the estimated variance is zero")
_ROUNDING_NOISE = 1e-12


class Inference(Struct, frozen=True):
    """What the intervals of estimates on the same rows have in common."""

    level: float
    is_wald: bool
    clusters: Indices | None
    sizes: list[int]  # the independent units in each group
    lacking: Undefined | None = None  # why no variance can be estimated
    is_jackknife: bool = False  # the plain sum of squares, without the factor n / (n − 1)

    @classmethod
    def between(
        cls,
        groups: dict[str, Mask],
        keys: TimeDependentKeys,
        clusters: Indices | None,
        *,
        jackknife: bool = False,
    ) -> "Inference":
        """Prepare for estimates that need two independent members in each of these groups."""
        sizes = {group: independent_units(rows, clusters) for group, rows in groups.items()}
        lacking = None
        if few := [group for group, size in sizes.items() if size < 2]:
            units = few[0] if clusters is None else f"clusters with {few[0]}"
            lacking = Undefined(f"there are fewer than two {units}")
        is_wald = keys.interval == "wald"
        return cls(keys.level, is_wald, clusters, list(sizes.values()), lacking, jackknife)

    def variance(self, influence: Floats) -> float:
        if self.clusters is not None:
            influence = np.bincount(self.clusters, influence).astype(float)
        squares, units = float(np.square(influence).sum()), len(influence)
        return squares if self.is_jackknife else squares * units / (units - 1)

    @property
    def df(self) -> float:
        """Return the degrees of freedom of a variance, which rests on the smallest group."""
        return math.inf if self.is_wald else min(self.sizes) - 1

    def standard_error(self, estimate: Linearized) -> float | Undefined:
        if self.lacking:
            return self.lacking
        se = math.sqrt(self.variance(estimate.influence))
        return NO_VARIANCE if se < _ROUNDING_NOISE else se

    def symmetric(self, estimate: Linearized, lowest: float = 0) -> Interval | Undefined:
        """Return the t or normal interval, clipped to what the estimate can be."""
        if isinstance(se := self.standard_error(estimate), Undefined):
            return se
        value, margin = estimate.value, critical_t(self.level, self.df) * se
        return Interval(max(value - margin, float(lowest)), min(value + margin, 1.0), se)

    def bounded(self, estimate: Linearized, df: float) -> Interval | Undefined:
        """Return the interval of a share of pairs, by default a t interval of its logit."""
        if self.is_wald:
            return self.symmetric(estimate)
        if isinstance(se := self.standard_error(estimate), Undefined):
            return se
        share = estimate.value
        margin = critical_t(self.level, df) * se / (share * (1 - share))
        logits = math.log(share / (1 - share)) + np.array([-margin, margin])
        low, high = intervals.expit(logits).tolist()
        return Interval(low, high, se)

    def of_auc(self, auc: Linearized | Undefined) -> AucInterval:
        """Return an AUC's interval, which reaches Newcombe's where few pairs are out of order."""
        method = "wald" if self.is_wald else "logit"
        if isinstance(auc, Undefined):
            return AucInterval(auc, auc, method)
        own = self.bounded(auc, math.inf)
        se = own if isinstance(own, Undefined) else own.se or 0.0
        if self.is_wald or self.lacking or auc_intervals.suits_delong(auc.value, *self.sizes):
            return AucInterval(own, se, method)
        score = auc_intervals.newcombe(auc.value, self.sizes[0], self.sizes[1], self.level)
        if isinstance(own, Undefined):
            is_perfect = auc.value in (0, 1)
            return (
                AucInterval(score, se, "newcombe") if is_perfect else AucInterval(own, se, method)
            )
        outer = Interval(min(own.low, score.low), max(own.high, score.high))
        return AucInterval(outer, se, "logit-newcombe")

    def wilson(self, share: Linearized, among: Mask) -> Interval | Undefined:
        """Return Wilson's interval at the effective sample size, which holds near 0 and 1."""
        if self.lacking:
            return self.lacking
        variance = self.variance(share.influence)
        sizes = among if self.clusters is None else np.bincount(self.clusters[among])
        size = effective_size(share.value, variance, sizes.astype(np.int64))
        method: intervals.BinomialMethod = "wilson" if self.is_wald else "auto"
        low, high, _ = intervals.binomial(share.value * size, size, self.level, method)
        se = math.sqrt(variance)
        return Interval(low, high, se if se > _ROUNDING_NOISE else 0.0)

    def add(self, findings: Findings, name: str, estimate: Linearized | Undefined) -> None:
        if isinstance(estimate, Undefined):
            findings.estimate(name, estimate, estimate, "bounded", se=True)
        else:
            findings.estimate(
                name, estimate.value, self.bounded(estimate, self.df), "bounded", se=True
            )

    def compare(
        self, findings: Findings, first: Linearized | Undefined, second: Linearized | Undefined
    ) -> None:
        """Add the paired `difference`, its `statistic` and `p`."""
        value: float | Undefined
        interval: Interval | Undefined
        if isinstance(first, Undefined):
            value = interval = first
        elif isinstance(second, Undefined):
            value = interval = second
        else:
            value = round(first.value - second.value, 14)
            interval = self.symmetric(Linearized(value, first.influence - second.influence), -1)
        findings.estimate("difference", value, interval, "bounded", se=True)
        if isinstance(value, float) and isinstance(interval, Interval) and interval.se:
            findings.add("statistic", value / interval.se, "number")
            findings.add("p", 2 * t_tail(abs(value) / interval.se, self.df), "p")
        else:
            findings.add("statistic", interval, "number")
            findings.add("p", interval, "p")
