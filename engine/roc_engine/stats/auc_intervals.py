"""The default confidence interval of an AUC.

DeLong's interval is too narrow when few pairs are out of order. There the default takes the outer
limits of the logit interval, which follows the data's own spread, and of Newcombe's (2006) score
interval, which needs no estimated variance and so exists at an AUC of 1.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from roc_engine.results.findings import Findings, Interval, Undefined
from roc_engine.stats import delong, intervals
from roc_engine.stats.distributions import critical_t
from roc_engine.stats.independence import cluster_df, group_units
from roc_engine.stats.ranking import Ranking
from roc_engine.stats.sample import Sample

NO_OVERLAP = Undefined("the groups do not overlap, so the estimated variance is zero")
# Just under 5, so that rounding cannot decide a study that has exactly 5.
_LEAST_FOR_DELONG = 5 - 1e-9


class AucInterval(NamedTuple):
    """An AUC's limits and standard error, and the name of the method behind the limits."""

    limits: Interval | Undefined
    se: float | Undefined
    method: str

    def add_to(self, findings: Findings, auc: float | Undefined, name: str = "auc") -> None:
        """Add the AUC with its `.se`, `.low`, `.high` and `.method`. Limits stop at 0 and 1."""
        limits = self.limits
        findings.add(name, auc, "bounded")
        findings.add(f"{name}.se", self.se, "bounded")
        for part in ("low", "high"):
            end = limits if isinstance(limits, Undefined) else getattr(limits, part)
            capped = end if isinstance(end, Undefined) else min(max(end, 0.0), 1.0)
            findings.add(f"{name}.{part}", capped, "bounded")
        findings.add(f"{name}.method", self.method, "text")


def standard_error(auc: float, variance: float | Undefined) -> float | Undefined:
    """Return the root of an AUC's variance, or the reason why it has no standard error."""
    if isinstance(variance, Undefined):
        return variance
    if auc in (0, 1):
        return NO_OVERLAP
    return math.sqrt(variance) if variance > 0 else Undefined("the estimated variance is zero")


def interval_of(ranking: Ranking, level: float) -> AucInterval:
    """Return the default interval of a curve's own AUC."""
    se = standard_error(ranking.auc, delong.variance(ranking))
    return default_interval(ranking.auc, se, ranking.sample, level)


def default_interval(
    auc: float, se: float | Undefined, sample: Sample, level: float
) -> AucInterval:
    """Return the default interval of any AUC on these rows, given its `standard_error`."""
    units, worth = group_units(sample), OuterLimits.of(auc, se, sample)
    return interval_for_sizes(auc, se, *units, level, worth, cluster_df(sample))


def interval_for_sizes(
    auc: float,
    se: float | Undefined,
    cases: float,
    controls: float,
    level: float,
    outer: "OuterLimits | None" = None,
    df: float = math.inf,
) -> AucInterval:
    """Return the default interval for so many independent people. Clusters need the last two."""
    if isinstance(se, Undefined) and se != NO_OVERLAP:
        return AucInterval(se, se, "delong")
    if isinstance(se, float) and suits_delong(auc, cases, controls):
        return AucInterval(intervals.student(auc, se, level, df), se, "delong")
    outer = outer or OuterLimits(auc, 0.0 if isinstance(se, Undefined) else se, cases, controls)
    z = critical_t(level, df)
    method = "logit-newcombe" if outer.se else "newcombe"
    return AucInterval(Interval(outer.limit(-z), outer.limit(z)), se, method)


class OuterLimits(NamedTuple):
    """The outer limits of an AUC's logit and Newcombe intervals, at any level."""

    auc: float
    se: float  # 0 if it has none
    cases: float
    controls: float

    @classmethod
    def of(cls, auc: float, se: float | Undefined, sample: Sample) -> "OuterLimits":
        """Take the groups' sizes from the sample. Clustered rows count for less than one each."""
        cases, controls = group_units(sample)
        if isinstance(se, Undefined):
            return cls(auc, 0.0, cases, controls)
        m = int(np.count_nonzero(sample.is_case))
        n = len(sample.is_case) - m
        worth = min(1.0, newcombe_variance(auc, m, n) / se**2)
        return cls(auc, se, max(cases, m * worth), max(controls, n * worth))

    def limit(self, z: float) -> float:
        """Return the limit that is `z` standard errors above the AUC, or below if negative."""
        auc, score = self.auc, _newcombe_limit(self.auc, self.cases, self.controls, z)
        if not self.se:
            return score
        log_odds = math.log(auc / (1 - auc)) + z * self.se / (auc * (1 - auc))
        return (max if z > 0 else min)(score, float(intervals.expit(log_odds)))


def suits_delong(auc: Any, cases: Any, controls: Any) -> Any:
    """Tell whether DeLong's interval can be trusted, for one study or an array of them."""
    return np.minimum(cases, controls) * np.minimum(auc, 1 - auc) >= _LEAST_FOR_DELONG


def logit(auc: float, se: float, level: float) -> Interval:
    """Return the normal interval on the logit scale, from the AUC's own standard error."""
    return intervals.on_logit_scale(auc, se / (auc * (1 - auc)), level)


def hanley_mcneil_variance(auc: Any, m: Any, n: Any) -> Any:
    """Return Hanley and McNeil's (1982) variance, factored so that nothing cancels."""
    return (
        auc * (1 - auc) * (1 + (m - 1) * (1 - auc) / (2 - auc) + (n - 1) * auc / (1 + auc)) / m / n
    )


def newcombe_variance(auc: Any, m: Any, n: Any) -> Any:
    """Return Newcombe's variance: Hanley and McNeil's, made symmetric in the two groups."""
    spread = (1 - auc) / (2 - auc) + auc / (1 + auc)
    return auc * (1 - auc) * (1 + ((m + n) / 2 - 1) * spread) / m / n


def newcombe(auc: float, m: float, n: float, level: float) -> Interval:
    """Return Newcombe's score interval (his method 5): the true AUCs that a z test accepts."""
    z = intervals.critical_z(level)
    return Interval(_newcombe_limit(auc, m, n, -z), _newcombe_limit(auc, m, n, z))


def _newcombe_limit(auc: float, m: float, n: float, z: float) -> float:
    def is_accepted(truth: float) -> bool:
        return bool((auc - truth) ** 2 <= z * z * newcombe_variance(truth, m, n))

    return intervals.limit_of(is_accepted, auc, float(z > 0))
