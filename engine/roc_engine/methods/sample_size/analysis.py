"""The size that a study needs for a power or an interval's width, and what a size achieves."""

import math
from collections.abc import Callable
from functools import cached_property
from statistics import NormalDist

import numpy as np
from msgspec import Struct

from roc_engine.authoring import (
    SMALL_GROUP,
    Columns,
    Curve,
    Findings,
    InputError,
    Limits,
    Named,
    Result,
    takes,
    verdict,
)
from roc_engine.methods.sample_size.keys import MOST_IN_GROUP, SampleSizeKeys
from roc_engine.stats import intervals
from roc_engine.stats.auc_intervals import suits_delong

_NORMAL = NormalDist()


class SampleSizeResult(Result):
    n = Named[int]()
    cases = Named[int]()
    controls = Named[int]()
    ratio = Named[float]()
    level = Named[float]()
    power = Named[float]()
    width = Named[float]()


class _Planner(Struct, frozen=True, dict=True):
    """Works out what `m` cases and `n` controls achieve. Neither need be whole."""

    keys: SampleSizeKeys

    @property
    def design_effect(self) -> float:
        return 1 + ((self.keys.cluster_size or 1) - 1) * (self.keys.icc or 0)

    @cached_property
    def spreads(self) -> tuple[float, float]:
        """Return the two numbers that, over m and over n, add up to the estimate's variance."""
        keys = self.keys
        assert keys.auc is not None
        if keys.against is None:
            return _obuchowski(keys.auc)
        own = sum(_placement_covariance(auc, auc, 1) for auc in (keys.auc, keys.against))
        spread = own - 2 * _placement_covariance(keys.auc, keys.against, keys.correlation or 0)
        return spread, spread

    def se(self, spreads: tuple[float, float], m: float, n: float) -> float:
        return math.sqrt(max(self.design_effect * (spreads[0] / m + spreads[1] / n), 1e-300))

    def power(self, m: float, n: float) -> float:
        """Return the chance of rejecting on the side where the truth lies."""
        keys, se = self.keys, self.se(self.spreads, m, n)
        assert keys.auc is not None
        # DeLong's test of a difference estimates its variance; the test of 0.5 assumes it.
        null_se = se if keys.against else self.se(_obuchowski(0.5), m, n)
        critical = -_NORMAL.inv_cdf((1 - keys.level) / keys.sides)
        return _NORMAL.cdf((abs(keys.auc - (keys.against or 0.5)) - critical * null_se) / se)

    def widths(self, m: float, n: float) -> dict[str, float]:
        """Return the width of Wilson's interval for each proportion that is planned for."""
        widths = {}
        for name, rows in (("sensitivity", m), ("specificity", n)):
            if share := getattr(self.keys, name):
                size = rows / self.design_effect
                low, high, _ = intervals.binomial(share * size, size, self.keys.level, "wilson")
                widths[name] = high - low
        return widths

    def width(self, m: float, n: float) -> float:
        if self.keys.auc is None:
            return max(self.widths(m, n).values())
        return 2 * intervals.critical_z(self.keys.level) * self.se(self.spreads, m, n)

    def suffices(self, m: float) -> bool:
        keys, n = self.keys, m * self.keys.controls_per_case
        has_power = keys.power is None or self.power(m, n) >= keys.power
        return has_power and (keys.width is None or self.width(m, n) <= keys.width)

    def by_size(self, cases: int) -> Columns:
        sizes = np.unique(np.linspace(max(2, cases / 10), 2 * cases + 2, 100).round()).tolist()
        measures = {"width": self.width} | ({"power": self.power} if self.keys.auc else {})
        ratio = self.keys.controls_per_case
        return {"cases": sizes} | {
            name: [measure(m, m * ratio) for m in sizes] for name, measure in measures.items()
        }


@takes(SampleSizeKeys)
def sample_size(keys: SampleSizeKeys, limits: Limits) -> SampleSizeResult:
    """Plan for an AUC, the difference of two, or a sensitivity and specificity.

    References
    ----------
    Obuchowski, Lieber and Wians (2004), Clin Chem 50:1118, for the variance of an AUC.

    >>> result = sample_size(auc=0.73, power=0.8, ratio=3)
    >>> result["cases"], result["controls"]
    (16, 47)
    """
    plan, findings, ratio = _Planner(keys), Findings("sample-size"), keys.controls_per_case
    exact = keys.cases or _fewest(plan.suffices, "power" if keys.power else "width")
    cases, controls = _whole(exact), keys.controls or _whole(exact * ratio)
    findings.add("n", cases + controls, "count")
    findings.add("cases", cases, "count")
    findings.add("controls", controls, "count")
    if keys.cases is None:
        findings.add("cases.unrounded", exact, "number")
        findings.add("controls.unrounded", exact * ratio, "number")
    findings.add("ratio", ratio, "number")
    if keys.cluster_size:
        findings.add("clusters", _whole((cases + controls) / keys.cluster_size), "count")
        findings.add("design_effect", plan.design_effect, "number")
    if keys.auc:
        findings.add("power", plan.power(cases, controls), "proportion")
    findings.add("width", plan.width(cases, controls), "bounded")
    for name, width in plan.widths(cases, controls).items():
        findings.add(f"{name}.width", width, "bounded")
    assumed = ("auc", "against", "correlation", "sensitivity", "specificity", "prevalence")
    echoed = {name: name for name in (*assumed, "cluster_size", "icc", "level")}
    for key, name in (echoed | {"power": "target.power", "width": "target.width"}).items():
        if getattr(keys, key) is not None:
            findings.add(name, getattr(keys, key), "setting")
    findings.draw("curve", lambda: plan.by_size(cases))
    fewer = min(cases, controls) / plan.design_effect
    findings.notes.append(
        verdict(
            "small-group",
            Curve("", ""),
            fewer <= SMALL_GROUP or not suits_delong(keys.auc or 0.5, fewer, fewer),
            "The formula is for large samples, and a group this small makes it rough.",
            "The groups are large enough for the formula.",
            "Take the size as a lower limit.",
        )
    )
    return SampleSizeResult(findings)


def _obuchowski(auc: float) -> tuple[float, float]:
    """Return Obuchowski, Lieber and Wians's (2004) variances, with their rounded numbers."""
    square = (1.414 * _NORMAL.inv_cdf(auc)) ** 2
    scale = 0.0099 * math.exp(-square / 2)
    return scale * (5 * square + 8), scale * (square + 8)


def _placement_covariance(first: float, second: float, correlation: float) -> float:
    """Return the covariance of one row's placements on two binormal scores with these AUCs.

    Two comparisons that share a row have half the scores' correlation. The chance of winning both,
    less the product of the AUCs, is the bivariate normal density integrated up to that correlation.
    """
    a, b = _NORMAL.inv_cdf(first), _NORMAL.inv_cdf(second)
    nodes, weights = np.polynomial.legendre.leggauss(24)
    r = (nodes + 1) * correlation / 4
    density = np.exp((2 * r * a * b - a * a - b * b) / (2 - 2 * r * r)) / np.sqrt(1 - r * r)
    return float(weights @ density) * correlation / (8 * math.pi)


def _fewest(suffices: Callable[[float], bool], goal: str) -> float:
    low, high = 1e-9, float(MOST_IN_GROUP)
    if not suffices(high):
        raise InputError("that would take more than 10¹² cases. Ask for less.", goal)
    for _ in range(64):
        middle = math.sqrt(low * high)
        low, high = (low, middle) if suffices(middle) else (middle, high)
    return high


def _whole(size: float) -> int:
    """Round up, but not for rounding noise, to at least the two that an interval needs."""
    return max(2, math.ceil(size * (1 - 1e-14)))
