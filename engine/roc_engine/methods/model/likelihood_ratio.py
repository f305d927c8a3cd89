"""Test what added predictors gain, by the likelihood ratio of two nested models."""

import math

import numpy as np

from roc_engine.authoring import Findings
from roc_engine.methods.model.fitting import Fitted, fit_penalized
from roc_engine.stats import logistic
from roc_engine.stats.distributions import chi_squared_tail
from roc_engine.stats.intervals import expit
from roc_engine.stats.ranking import Floats
from roc_engine.stats.sample import Mask

# A statistic whose mean is this much too high, for each √df, rejects about 6% of true nulls.
_TOLERATED_EXCESS = 0.1


def add_test(findings: Findings, full: Fitted, base: Fitted, is_case: Mask) -> None:
    """Add the test, with Bartlett's correction if the plain one would reject too often."""
    df = len(full.basis) - len(base.basis)
    if full.is_penalized:
        # Both fits have the full model's penalty, and the first terms span the smaller model.
        fits = (fit_penalized(full.basis, is_case, len(each.basis)) for each in (base, full))
        statistic, excess = _fall(*(deviance for _, deviance in fits)), 0.0
    else:
        statistic, risks = _gain(full, base.log_odds, is_case), expit(base.log_odds)
        excess = _excess(full.basis, risks) - _excess(base.basis, risks)
    factor = 1 + excess / df if excess > _TOLERATED_EXCESS * math.sqrt(df) else 1.0
    findings.add("statistic", statistic, "number")
    findings.add("df", df, "count")
    findings.add("bartlett", factor, "number")
    findings.add("p", chi_squared_tail(statistic / factor, df), "p")
    findings.add("uncorrected.p", chi_squared_tail(statistic, df), "p")


def overall_p(model: Fitted, is_case: Mask) -> float:
    """Test a model against one without predictors."""
    log_odds = np.full(len(is_case), math.log(is_case.sum() / (~is_case).sum()))
    return chi_squared_tail(_gain(model, log_odds, is_case), len(model.basis) - 1)


def _gain(model: Fitted, simpler: Floats, is_case: Mask) -> float:
    return _fall(*(logistic.deviance(each, is_case) for each in (simpler, model.log_odds)))


def _fall(before: float, after: float) -> float:
    # Where nothing is gained, the difference of two sums is rounding noise of either sign.
    return before - after if before - after > 1e-13 * abs(before) else 0.0


def _excess(terms: Floats, risks: Floats) -> float:
    """Return by how much a model's statistic exceeds its df on average (Cordeiro 1983)."""
    variances = risks * (1 - risks)
    skews, kurtoses = variances * (1 - 2 * risks), variances * (1 - 6 * variances)
    whitened = np.linalg.cholesky(logistic.covariance(terms, risks)).T @ terms
    leverages = np.square(whitened).sum(axis=0)
    cubes = sum(np.square(logistic.products(whitened, skews * row)).sum() for row in whitened)
    drift = np.square(whitened @ (skews * leverages)).sum()
    return float(cubes / 6 + drift / 4 - kurtoses @ leverages**2 / 4)
