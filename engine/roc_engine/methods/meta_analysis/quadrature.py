"""Fit one measure alone by numerical integration, where Laplace's approximation is poor.

A study without a single error has a likelihood that is flat on one side. If studies also differ
widely, its integrand is nothing like the bell that Laplace's approximation puts in its place.
"""

import numpy as np

from roc_engine.authoring import Undefined
from roc_engine.methods.meta_analysis.fitting import NEGLIGIBLE_SD, NO_FIT, StudiesFit
from roc_engine.stats.newton import minimize
from roc_engine.stats.ranking import Counts, Floats
from roc_engine.stats.sample import Mask

_REACH = 7  # in SDs between studies
_MOST_NUMBERS = 10**7


def fit_alone(correct: Counts, totals: Counts, members: Mask) -> StudiesFit | Undefined:
    """Fit the one measure that has anyone, by the trapezoid rule over its normal effect."""
    fitted, used = members.T @ (totals > 0), totals.any(axis=1)
    right, wrong = (counts[used].sum(axis=1, dtype=float) for counts in (correct, totals - correct))
    groups = members[used][:, fitted.any(axis=1)].astype(float)
    # The nodes resolve the most precise study's likelihood up to an SD of about 10.
    density = np.ceil(max(16, 10 * np.sqrt(right * wrong / (right + wrong)).max()))
    if 2 * _REACH * density * len(right) > _MOST_NUMBERS:
        return Undefined("the studies are sparse, and too large to fit by numerical integration")
    z = np.arange(-_REACH * density, _REACH * density + 1) / density
    by_parameter = np.array([np.ones_like(z), z])  # a node's logit is μ + σ · z
    # For each study, the matrix that picks its μ and σ out of the parameters.
    picks = np.zeros((len(right), 2, groups.shape[1] + 1))
    picks[:, 0, :-1], picks[:, 1, -1] = groups, 1
    group = groups.argmax(axis=1)

    def objective(parameters: Floats) -> tuple[float, Floats, Floats]:
        logits = parameters[:-1, None] + parameters[-1] * z
        log_hit, log_miss = -np.logaddexp(0, -logits), -np.logaddexp(0, logits)
        logs = right[:, None] * log_hit[group] + wrong[:, None] * log_miss[group] - z * z / 2
        peaks = logs.max(axis=1, keepdims=True)
        weights = np.exp(logs - peaks)
        sums = weights.sum(axis=1, keepdims=True)
        weights /= sums
        slopes = right[:, None] * np.exp(log_miss)[group] - wrong[:, None] * np.exp(log_hit)[group]
        curvatures = (right + wrong)[:, None] * np.exp(log_hit + log_miss)[group]
        # Louis's identity: the expected curvature less the variance of the slope, study by study.
        scores = (weights * slopes) @ by_parameter.T
        expected = (weights * (curvatures - slopes**2)) @ (by_parameter[:, None] * by_parameter).mT
        hessians = expected.swapaxes(0, 1) + scores[:, None] * scores[..., None]
        loss = -float((np.log(sums / density) + peaks).sum())
        return (
            loss,
            -(scores[:, None] @ picks).sum(axis=(0, 1)),
            (picks.mT @ hessians @ picks).sum(0),
        )

    rough = np.log((right + 0.5) / (wrong + 0.5)) @ groups / groups.sum(axis=0)
    found = minimize(objective, np.append(rough, 2))
    if found is None:
        return NO_FIT
    loss, _, hessian = objective(found)
    covariance, is_singular = np.linalg.inv(hessian), bool(abs(found[-1]) < NEGLIGIBLE_SD)
    places, own = np.eye(fitted.size)[:, fitted.ravel()], np.diag(fitted.any(axis=0)).astype(float)
    return StudiesFit(
        places @ found[:-1],
        places @ covariance[:-1, :-1] @ places.T,
        own * found[-1] ** 2 * (not is_singular),
        own * covariance[-1, -1],
        loss,
        is_singular,
    )
