"""Fit logistic regressions with Firth's (1993) penalty, which keeps every coefficient finite."""

import numpy as np

from roc_engine.stats.intervals import expit
from roc_engine.stats.logistic import products
from roc_engine.stats.newton import SETTLED, minimize, minimize_each
from roc_engine.stats.ranking import Floats
from roc_engine.stats.sample import Indices, Mask

_SINGULAR = 1e-12  # the least information in any direction, as a share of the most


def fit_each(
    terms: Floats, is_case: Mask, starts: Floats, weights: Floats, settled: float = SETTLED
) -> Floats:
    """Fit one model for each row of `starts` and `weights`. It is NaN if it has no peak."""

    def objective(coefficients: Floats, models: Indices) -> tuple[Floats, Floats, Floats]:
        return _loss(terms, is_case, coefficients, weights[models])

    return minimize_each(objective, starts, settled)


def fit(terms: Floats, is_case: Mask, free: int | None = None) -> tuple[Floats, float] | None:
    """Return the coefficients and the penalized deviance. Those past the first `free` stay 0."""
    weights = np.ones((1, len(is_case)))

    def objective(own: Floats) -> tuple[float, Floats, Floats]:
        whole = np.pad(own, (0, len(terms) - len(own)))
        loss, gradient, hessian = _loss(terms, is_case, whole[None], weights)
        return loss[0], gradient[0, :free], hessian[0, :free, :free]

    found = minimize(objective, np.zeros(free or len(terms)))
    return None if found is None else (found, 2 * objective(found)[0])


def _loss(
    terms: Floats, is_case: Mask, coefficients: Floats, weights: Floats
) -> tuple[Floats, Floats, Floats]:
    """Return −log likelihood − ½ log |information| for each model, and its two derivatives."""
    log_odds = coefficients @ terms
    risks = expit(log_odds)
    variances = risks * (1 - risks)
    information = weights * variances
    sizes, axes = np.linalg.eigh(products(terms, information))
    sizes[sizes[:, 0] <= _SINGULAR * sizes[:, -1]] = np.nan
    whitened = (axes / np.sqrt(sizes)[:, None]).swapaxes(1, 2) @ terms
    leverages = information * np.einsum("mtr,mtr->mr", whitened, whitened)
    margins = np.where(is_case, -log_odds, log_odds)
    losses = np.maximum(margins, 0) + np.log1p(np.exp(-abs(margins)))
    loss = (weights * losses).sum(axis=1) - np.log(sizes).sum(axis=1) / 2
    gradient = (weights * (risks - is_case) + leverages * (risks - 0.5)) @ terms.T
    hessian = products(terms, information - leverages * (0.5 - 3 * variances))
    # The change in the information along each term, whose inner products complete the Hessian.
    skews = information * (1 - 2 * risks)
    changes = np.stack([products(whitened, skews * term) for term in terms], axis=1)
    changes = changes.reshape(len(changes), len(terms), -1)
    return loss, gradient, hessian + changes @ changes.swapaxes(1, 2) / 2
