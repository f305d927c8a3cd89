"""Fit logistic regressions by maximum likelihood. `terms` has one row for each coefficient."""

import numpy as np

from roc_engine.stats.newton import SETTLED, minimize_each
from roc_engine.stats.ranking import Floats
from roc_engine.stats.sample import Indices, Mask

# With less information than this, every fitted risk is 0 or 1 to within rounding.
_PLATEAU = 1e-9
# BLAS splits a larger product over threads, which is many times slower on a busy machine.
_MOST_MULTIPLICATIONS = 1 << 18
_BLOCK = 1 << 15  # rows that stay in the processor's cache


def fit(terms: Floats, is_case: Mask, *, offset: Floats | None = None) -> Floats | None:
    """Return the coefficients, or None if the likelihood has no single peak.

    The first term is the constant, and the others should be of about its size.
    """
    found = fit_each(terms[None], is_case, np.zeros((1, len(terms))), offset=offset)[0]
    return None if np.isnan(found).any() else found


def fit_each(
    terms: Floats,
    is_case: Mask,
    starts: Floats,
    *,
    weights: Floats | None = None,
    offset: Floats | None = None,
    settled: float = SETTLED,
) -> Floats:
    """Fit one model for each row of `starts`. A row of the result is NaN if it has no peak.

    `terms` and `weights` have a first axis for the models, and all may share one set of `terms`.
    """
    signs, information = np.where(is_case, 1.0, -1.0), np.zeros(len(starts))

    def of_rows(coefficients: Floats, models: Indices, rows: slice) -> tuple[Floats, ...]:
        own = terms[..., rows] if len(terms) in (1, len(models)) else terms[models, :, rows]
        margins = (coefficients[:, None] @ own)[:, 0]
        if offset is not None:
            margins += offset[rows]
        margins *= signs[rows]
        # Arrays are reused, as fresh memory costs more here than arithmetic.
        odds = np.exp(np.minimum(margins, 700, out=margins))  # of each row's own outcome
        totals = odds + 1
        drawn = 1.0 if weights is None else weights[models, rows]
        missed = drawn / totals
        odds /= totals
        odds *= missed
        losses = np.log(totals, out=totals)
        losses -= margins
        losses *= drawn
        missed *= signs[rows]
        return losses.sum(axis=1), -(own @ missed[..., None])[..., 0], products(own, odds)

    def objective(coefficients: Floats, models: Indices) -> tuple[Floats, Floats, Floats]:
        blocks = (slice(start, start + _BLOCK) for start in range(0, len(signs), _BLOCK))
        parts = zip(*(of_rows(coefficients, models, rows) for rows in blocks), strict=True)
        loss, gradient, hessian = (np.sum(own, axis=0) for own in parts)
        information[models] = hessian[:, 0, 0]
        return loss, gradient, hessian

    found = minimize_each(objective, starts, settled)
    found[information < _PLATEAU] = np.nan
    return found


def products(terms: Floats, weights: Floats) -> Floats:
    """Sum each pair of terms' weighted products, a block of rows at a time."""
    size = max(_MOST_MULTIPLICATIONS // terms.shape[-2] ** 2, 16)
    blocks = (np.s_[..., start : start + size] for start in range(0, terms.shape[-1], size))
    return np.asarray(
        sum(
            (terms[rows] * weights[rows][..., None, :]) @ terms[rows].swapaxes(-1, -2)
            for rows in blocks
        )
    )


def covariance(terms: Floats, fitted: Floats) -> Floats:
    """Return the coefficients' covariance for independent rows: the inverse of the information."""
    return np.linalg.inv(products(terms, fitted * (1 - fitted))).astype(np.float64)


def deviance(log_odds: Floats, is_case: Mask) -> float:
    """Return minus twice the log likelihood."""
    return 2 * float(np.logaddexp(0, np.where(is_case, -log_odds, log_odds)).sum())
