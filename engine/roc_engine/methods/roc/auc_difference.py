"""The interval and the tests of a difference between two AUCs.

DeLong's are used where the AUCs suit them. Otherwise the difference is skewed, and its interval
combines the two AUCs' own limits, as Newcombe (1998) did for proportions.
"""

import math
from typing import NamedTuple

from roc_engine.authoring import Findings, Interval, Undefined, margins_of
from roc_engine.methods.roc.design import Design
from roc_engine.methods.roc.keys import RocKeys
from roc_engine.stats import intervals
from roc_engine.stats.auc_intervals import OuterLimits, standard_error
from roc_engine.stats.differences import LARGEST_Z, NO_VARIANCE, OneSided
from roc_engine.stats.distributions import critical_t, t_tail
from roc_engine.stats.independence import cluster_df
from roc_engine.stats.ranking import Ranking


class _DifferenceLimits(NamedTuple):
    """The limits of a difference, from those of its two AUCs."""

    first: OuterLimits
    second: OuterLimits
    correlation: float

    @classmethod
    def of(cls, design: Design, pair: list[Ranking], variance: float) -> "_DifferenceLimits":
        aucs = list(map(design.auc, pair))
        first, second = (
            OuterLimits.of(auc, standard_error(auc, design.variance(each)), each.sample)
            for auc, each in zip(aucs, pair, strict=True)
        )
        shared = first.se**2 + second.se**2 - variance
        product = 2 * first.se * second.se
        return cls(first, second, shared / product if product else 0.0)

    def limit(self, z: float) -> float:
        """Return the limit that is `z` standard errors above the difference, or below."""
        one, other = self.first.limit(z) - self.first.auc, self.second.auc - self.second.limit(-z)
        reach = math.sqrt(max(one * one + other * other - 2 * self.correlation * one * other, 0))
        return self.first.auc - self.second.auc + math.copysign(reach, z)

    def interval(self, level: float, df: float) -> Interval:
        z = critical_t(level, df)
        return Interval(self.limit(-z), self.limit(z))

    def statistic(self, null: float) -> float:
        """Return how many standard errors above `null` the difference is, by these limits."""
        if abs(gap := self.first.auc - self.second.auc - null) < 1e-12:
            return 0.0
        farthest = math.copysign(LARGEST_Z, gap)
        if (self.limit(-farthest) - null) * gap >= 0:
            return farthest
        return intervals.root(lambda z: self.limit(-z) - null, 0.0, farthest)


def add_auc_difference(
    findings: Findings, design: Design, pair: list[Ranking] | Undefined, keys: RocKeys
) -> dict[str, float | Undefined]:
    """Add the first AUC minus the second, and return the p-values by the kind of test."""
    has_df = findings.values[f"{findings.prefix}design"].value == "unpaired"
    margin = margins_of(keys.margin, "auc").get("auc", 0.0)
    families = ["", "noninferiority"] if margin else [""]

    def untested(difference: float | Undefined, why: Undefined) -> dict[str, float | Undefined]:
        findings.estimate("difference", difference, why, "bounded", se=True)
        findings.add("difference.method", design.method, "text")
        if has_df:
            findings.add("df", why, "number")
        for family in families:
            findings.under(family).add("statistic", why, "number")
        return dict.fromkeys(families, why)

    if isinstance(pair, Undefined):
        return untested(pair, pair)
    difference, covariance = design.auc(pair[0]) - design.auc(pair[1]), design.covariance(pair)
    if isinstance(covariance, Undefined):
        return untested(difference, covariance)
    if covariance[0, 0] <= 0:
        return untested(difference, NO_VARIANCE)

    se, df = math.sqrt(covariance[0, 0]), design.robust_df(pair)
    combined = _DifferenceLimits.of(design, pair, se * se) if design.is_small(pair) else None
    if has_df and not combined:
        df = min(df, design.welch_df(*pair))
    method, interval = design.method, intervals.student(difference, se, keys.level, df)
    statistic, noninferior = difference / se, OneSided.of((difference + margin) / se, df)
    if combined and design.is_paired(pair):
        # DeLong's test of zero holds for paired curves, so the interval must not contradict it.
        own_df = cluster_df(pair[0].sample)
        low, high, _ = intervals.outer(interval, combined.interval(keys.level, own_df))
        low = interval.low if interval.low > 0 else low
        high = interval.high if interval.high < 0 else high
        method, interval = "delong-newcombe", Interval(low, high, se)
        if margin:
            cautious = max(noninferior, OneSided.of(combined.statistic(-margin), own_df))
            noninferior = min(cautious, OneSided.of(statistic, df))
    elif combined:
        method, interval = "newcombe", combined.interval(keys.level, df)._replace(se=se)
        statistic = combined.statistic(0.0)
        if margin:
            noninferior = OneSided.of(combined.statistic(-margin), df)

    interval = interval._replace(se=design.stated_error(pair, se))
    findings.estimate("difference", difference, interval, "bounded", se=True)
    findings.add("difference.method", method, "text")
    if has_df:
        findings.add("df", df if df < math.inf else Undefined("it is a z test"), "number")
    findings.add("statistic", statistic, "number")
    p_values: dict[str, float | Undefined] = {"": 2 * t_tail(abs(statistic), df)}
    if margin:
        findings.add("noninferiority.statistic", noninferior.statistic, "number")
        p_values["noninferiority"] = noninferior.p
    return p_values
