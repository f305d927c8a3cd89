"""The binormal curve: a straight line through the ROC points on normal-deviate axes."""

import math
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from roc_engine.authoring import Findings, Interval, Undefined
from roc_engine.methods.roc import likelihood
from roc_engine.methods.roc.keys import RocKeys
from roc_engine.stats import intervals
from roc_engine.stats.coarsening import withheld
from roc_engine.stats.distributions import normal_cdf, normal_quantile
from roc_engine.stats.independence import too_few
from roc_engine.stats.ranking import Counts, Floats, Ranking
from roc_engine.stats.resampling import Draw, Resampler


class _Deviates:
    """Φ⁻¹ of the share of a class that is below each point, or 0 where that is infinite."""

    def __init__(self, size: int) -> None:
        self._size, self._table = size, self._of(np.arange(size + 1) / size)

    def __call__(self, below: Counts, sizes: Counts, out: Floats) -> Floats:
        # Only resampling clusters changes the size of a class.
        if (sizes == self._size).all():
            return self._table.take(below, out=out, mode="clip")
        return self._of(below / sizes)

    @staticmethod
    def _of(shares: Floats) -> Floats:
        return normal_quantile(np.where((shares > 0) & (shares < 1), shares, 0.5))


def _fit(draw: Draw, of_cases: _Deviates, of_controls: _Deviates) -> Floats:
    """Return a, b and the AUC of sensitivity = Φ(a + b·Φ⁻¹(1 − specificity)), by least squares."""
    pooled = draw.ranking.pooled
    m, n = draw.cases_before[:, -1:], draw.controls_before[:, -1:]
    fn = draw.gathered("fn", draw.cases_before, pooled.cases_below)
    tn = draw.gathered("tn", draw.controls_before, pooled.controls_below)
    inside = (fn > 0) & (fn < m) & (tn > 0) & (tn < n)
    # A point counts if somebody with its score was drawn, as one was for the last that is inside.
    inside[:, :-1] &= (fn[:, 1:] > fn[:, :-1]) | (tn[:, 1:] > tn[:, :-1])
    x, y, weights = (draw.buffers.floats(name, *fn.shape) for name in ("x", "y", "weights"))
    x, y, weights[:] = of_cases(fn, m, x), of_controls(tn, n, y), inside
    points = weights.sum(axis=1)
    mean_x, mean_y = _dot(x, weights) / points, _dot(y, weights) / points
    x -= mean_x[:, None]
    y -= mean_y[:, None]
    x *= weights
    spread, together = _dot(x, x), _dot(x, y)
    b = np.where(together > 1e-12, spread / together, np.nan)
    a = b * mean_y - mean_x
    return np.column_stack([a, b, normal_cdf(a / np.hypot(1, b))])


def _dot(first: Floats, second: Floats) -> Floats:
    return np.asarray(np.einsum("ij,ij->i", first, second))


class _BinormalCurve(NamedTuple):
    a: float
    b: float
    auc: float
    interval: Interval | Undefined


def _by_least_squares(
    ranking: Ranking, level: float, resampler: Resampler
) -> _BinormalCurve | Undefined:
    deviates = _Deviates(ranking.m), _Deviates(ranking.n)
    with np.errstate(divide="ignore", invalid="ignore"):
        a, b, auc = _fit(Draw.observed(ranking), *deviates)[0].tolist()
    if np.isnan(auc):
        return Undefined("the curve has too few points inside the square to fit a line")
    interval = too_few(ranking.sample) or intervals.percentile(
        resampler.bootstrap([ranking], lambda draw: _fit(draw, *deviates)[:, 2]), level
    )
    return _BinormalCurve(a, b, auc, interval)


def _by_likelihood(ranking: Ranking, level: float) -> _BinormalCurve | Undefined:
    """Fit by maximum likelihood. The interval is on the probit scale, so it stays below 1."""
    fit = likelihood.fit(*likelihood.categories(ranking))
    if isinstance(fit, Undefined):
        return fit
    normal, spread = NormalDist(), math.hypot(1, fit.b)
    slopes = np.array([1 / spread, -fit.a * fit.b / spread**3])
    deviate, se = fit.a / spread, math.sqrt(slopes @ fit.covariance @ slopes)
    low, high, _ = intervals.wald(deviate, se, level)
    interval = Interval(normal.cdf(low), normal.cdf(high), se * normal.pdf(deviate))
    return _BinormalCurve(fit.a, fit.b, normal.cdf(deviate), interval)


def add_binormal(findings: Findings, ranking: Ranking, keys: RocKeys, resampler: Resampler) -> None:
    if keys.smooth == "maximum-likelihood":
        curve = _by_likelihood(ranking, keys.level)
    else:
        curve = _by_least_squares(ranking, keys.level, resampler)
    if isinstance(curve, Undefined):
        findings.estimate("smooth.auc", curve, curve, "bounded", se=True)
        findings.add("smooth.a", curve, "number")
        findings.add("smooth.b", curve, "number")
        return
    a, b, auc, interval = curve
    findings.estimate("smooth.auc", auc, interval, "bounded", se=True)
    findings.add("smooth.a", a, "number")
    findings.add("smooth.b", b, "number")
    # Denser towards both ends, where the curve bends.
    x = normal_cdf(np.r_[-np.inf, np.linspace(-4.5, 4.5, 150), np.inf])
    if not withheld(ranking.sample):
        findings.draw(
            "smooth", lambda: {"x": x, "y": normal_cdf(a + b * normal_quantile(x))}, aggregate=True
        )
