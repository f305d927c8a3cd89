"""The binormal model by maximum likelihood (Dorfman and Alf 1969).

The ratings are a hidden normal variable, cut at unknown boundaries. A control lies below boundary t
with probability Φ(t), and a case with probability Φ(b·t − a).
"""

import math
from typing import NamedTuple

import numpy as np

from roc_engine.authoring import Undefined
from roc_engine.stats.distributions import normal_cdf, normal_quantile
from roc_engine.stats.newton import minimize
from roc_engine.stats.ranking import Floats, Ranking

# Each category adds a parameter, and more than these add nothing that could be printed.
MOST_CATEGORIES = 400

_NO_FIT = Undefined("the curve has too few points inside the square for the fit to exist")


class LikelihoodFit(NamedTuple):
    a: float
    b: float
    covariance: Floats  # of a and b, from the observed information


def categories(ranking: Ranking) -> tuple[Floats, Floats]:
    """Count the cases and controls in each category, ascending."""
    pooled = ranking.pooled
    below = np.c_[pooled.cases_below, pooled.controls_below]
    sizes = np.array([[ranking.m, ranking.n]])

    def runs(below: Floats) -> Floats:
        """Merge neighbours with only cases, or only controls, which leaves the fit as it is."""
        holds = np.diff(below, axis=0, append=sizes) > 0
        is_new = np.r_[True, (holds[1:] | holds[:-1]).all(axis=1)]
        return np.asarray(np.diff(below[is_new], axis=0, append=sizes), float)

    if len(counts := runs(below)) > MOST_CATEGORIES:
        bins = below.sum(axis=1) * MOST_CATEGORIES // sizes.sum()
        counts = runs(below[np.diff(bins, prepend=-1) > 0])
    return counts[:, 0], counts[:, 1]


def fit(cases: Floats, controls: Floats) -> LikelihoodFit | Undefined:
    """Maximize the likelihood over a, b and the boundaries."""
    inside = [((share := c.cumsum()[:-1] / c.sum()) > 0) & (share < 1) for c in (cases, controls)]
    if len(cases) < 3 or not (inside[0] & inside[1]).any():
        return _NO_FIT

    def objective(parameters: Floats) -> tuple[float, Floats, Floats]:
        with np.errstate(all="ignore"):  # where the parameters are not allowed
            score, information = _derivatives(parameters, cases, controls)
        return -_log_likelihood(parameters, cases, controls), -score, information

    both = cases + controls
    best = minimize(objective, np.r_[0.0, 1.0, normal_quantile(both.cumsum()[:-1] / both.sum())])
    if best is None:  # the likelihood keeps rising as the curve turns into a straight edge
        return _NO_FIT
    covariance = np.linalg.inv(objective(best)[2]).astype(float)[:2, :2]
    return LikelihoodFit(float(best[0]), float(best[1]), covariance)


def _shares(deviates: Floats) -> Floats:
    """Return each category's probability, from the nearer tail so that it keeps its digits."""
    edges = np.r_[-np.inf, deviates, np.inf]
    return np.where(edges[:-1] > 0, -np.diff(normal_cdf(-edges)), np.diff(normal_cdf(edges)))


def _log_likelihood(parameters: Floats, cases: Floats, controls: Floats) -> float:
    a, b, boundaries = parameters[0], parameters[1], parameters[2:]
    if b <= 0 or (np.diff(boundaries) <= 0).any():
        return -math.inf
    groups = (cases, b * boundaries - a), (controls, boundaries)
    with np.errstate(divide="ignore"):
        return sum(float(n[n > 0] @ np.log(_shares(z)[n > 0])) for n, z in groups)


def _by_deviates(counts: Floats, deviates: Floats) -> tuple[Floats, Floats]:
    """Return one group's score and information, with respect to its own deviates."""
    shares = np.where(counts > 0, _shares(deviates), 1)
    density = np.exp(-(deviates**2) / 2) / math.sqrt(2 * math.pi)
    score, weights = -density * np.diff(counts / shares), counts / shares**2
    beside = np.diag(density[:-1] * density[1:] * weights[1:-1], 1)
    own = density**2 * (weights[:-1] + weights[1:]) + deviates * score
    return score, np.diag(own) - beside - beside.T


def _derivatives(parameters: Floats, cases: Floats, controls: Floats) -> tuple[Floats, ...]:
    """Return the score and the observed information."""
    a, b, boundaries = parameters[0], parameters[1], parameters[2:]
    of_cases, case_information = _by_deviates(cases, b * boundaries - a)
    of_controls, control_information = _by_deviates(controls, boundaries)
    slopes = np.c_[-np.ones_like(boundaries), boundaries, b * np.eye(len(boundaries))]
    observed = slopes.T @ case_information @ slopes
    observed[2:, 2:] += control_information
    observed[1, 2:] -= of_cases
    observed[2:, 1] -= of_cases
    return of_cases @ slopes + np.r_[0, 0, of_controls], observed
