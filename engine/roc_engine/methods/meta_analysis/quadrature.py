"""Fit one measure alone by numerical integration, where Laplace's approximation is poor.

A study without a single error has a likelihood that is flat on one side. If studies also differ
widely, its integrand is nothing like the bell that Laplace's approximation puts in its place.
"""

import numpy as np

from roc_engine.authoring import Undefined
from roc_engine.methods.meta_analysis.fitting import NEGLIGIBLE_SD, NO_FIT, StudiesFit
from roc_engine.stats.newton import minimize
from roc_engine.stats.ranking import Counts, Floats

_REACH = 7  # in SDs between studies
_MOST_NUMBERS = 10**7


def fit_alone(correct: Counts, totals: Counts) -> StudiesFit | Undefined:
    """Fit the univariate binomial mixed model, by the trapezoid rule over its normal effect."""
    right, wrong = correct[totals > 0].astype(float), (totals - correct)[totals > 0].astype(float)
    # The nodes resolve the most precise study's likelihood up to an SD of about 10.
    density = np.ceil(max(16, 10 * np.sqrt(right * wrong / (right + wrong)).max()))
    if 2 * _REACH * density * len(right) > _MOST_NUMBERS:
        return Undefined("the studies are sparse, and too large to fit by numerical integration")
    z = np.arange(-_REACH * density, _REACH * density + 1) / density
    by_parameter = np.array([np.ones_like(z), z])  # a node's logit is μ + σ · z

    def objective(parameters: Floats) -> tuple[float, Floats, Floats]:
        logits = parameters @ by_parameter
        log_hit, log_miss = -np.logaddexp(0, -logits), -np.logaddexp(0, logits)
        logs = np.outer(right, log_hit) + np.outer(wrong, log_miss) - z * z / 2
        peaks = logs.max(axis=1, keepdims=True)
        weights = np.exp(logs - peaks)
        sums = weights.sum(axis=1, keepdims=True)
        weights /= sums
        slopes = np.outer(right, np.exp(log_miss)) - np.outer(wrong, np.exp(log_hit))
        curvatures = np.outer(right + wrong, np.exp(log_hit + log_miss))
        # Louis's identity: the expected curvature less the variance of the slope, study by study.
        scores = (weights * slopes) @ by_parameter.T
        at_nodes = (weights * (curvatures - slopes**2)).sum(axis=0)
        hessian = (by_parameter * at_nodes) @ by_parameter.T + scores.T @ scores
        return -float((np.log(sums / density) + peaks).sum()), -scores.sum(axis=0), hessian

    found = minimize(objective, np.array([np.log((right + 0.5) / (wrong + 0.5)).mean(), 2]))
    if found is None:
        return NO_FIT
    covariance = np.asarray(np.linalg.inv(objective(found)[2]))
    is_singular = bool(abs(found[1]) < NEGLIGIBLE_SD)
    between = found[1:, None] ** 2 * (not is_singular)
    return StudiesFit(found[:1], covariance[:1, :1], between, covariance[1:, 1:], is_singular)
