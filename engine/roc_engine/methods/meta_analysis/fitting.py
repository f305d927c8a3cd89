"""Fit the bivariate model by maximum likelihood, to the last digits that a lock compares."""

import numpy as np
from msgspec import Struct

from roc_engine.authoring import Undefined
from roc_engine.methods.meta_analysis.laplace import IN_ROOT, LaplaceLikelihood
from roc_engine.stats.newton import minimize_each
from roc_engine.stats.ranking import Counts, Floats
from roc_engine.stats.sample import Indices, Mask

NEGLIGIBLE_SD = 1e-6
NO_FIT = Undefined("the fit did not converge")
# A few small studies can have more than one maximum, so the search starts from several R.
_FEW_STUDIES = 25
_STARTS = np.array([[0.5, 0, 0.5], [1.5, 1.3, 1.5], [1.5, -1.3, 1.5]])


class StudiesFit(Struct, frozen=True):
    """A fitted model on the logit scale, with one entry for each group that was fitted."""

    mean: Floats
    uncertainty: Floats  # the covariance of `mean`, from the Hessian in all the parameters
    between: Floats  # the covariance between studies
    doubt: Floats  # what the error in R adds to the expected value of `between`, which is R²
    is_singular: bool

    def beside(self, other: "StudiesFit") -> "StudiesFit":
        """Join the separate fits of the two groups."""
        return StudiesFit(
            np.append(self.mean, other.mean),
            np.diag(np.append(self.uncertainty, other.uncertainty)),
            np.diag(np.append(self.between, other.between)),
            np.diag(np.append(self.doubt, other.doubt)),
            self.is_singular or other.is_singular,
        )


def fit(correct: Counts, totals: Counts, groups: Mask) -> StudiesFit | Undefined:
    """Fit the `groups` that are true. In the counts, a row is a study and a column a group."""
    free = np.array([*groups, groups[0], groups.all(), groups[1]])
    is_few = np.count_nonzero(totals[:, groups], axis=0).min() < _FEW_STUDIES
    likelihood = LaplaceLikelihood(correct * groups, totals * groups, len(_STARTS) if is_few else 1)
    starts = likelihood.rough[None]
    if is_few:
        starts = np.column_stack([starts[:, :2].repeat(len(_STARTS), axis=0), _STARTS])

    def in_full(found: Floats) -> Floats:
        parameters = np.zeros((len(found), 5))
        parameters[:, free] = found
        return parameters

    def objective(found: Floats, searches: Indices) -> tuple[Floats, Floats, Floats]:
        loss, gradient, hessian = likelihood.at(in_full(found), searches)
        return loss, gradient[:, free], hessian[:, free][:, :, free]

    optima = minimize_each(objective, starts[:, free])
    if not len(ended := np.flatnonzero(~np.isnan(optima[:, 0]))):
        return NO_FIT
    # Several R have the same square. Only the one without negative eigenvalues is unique.
    parameters = in_full(optima[ended])
    sds, axes = np.linalg.eigh(parameters[:, IN_ROOT])
    parameters[:, IN_ROOT] = axes * abs(sds)[:, None] @ axes.mT
    losses, _, hessians = objective(parameters[:, free], ended)
    best, own = losses.argmin(), np.ix_(groups, groups)
    covariance = np.zeros((5, 5))
    covariance[np.ix_(free, free)] = np.linalg.inv(hessians[best])
    doubt = covariance[IN_ROOT[:, None], IN_ROOT].sum(axis=2)
    sds, axes = np.linalg.eigh(parameters[best, IN_ROOT][own])
    sds[abs(sds) < NEGLIGIBLE_SD] = 0
    mean, between = parameters[best, :2][groups], axes * sds**2 @ axes.T
    return StudiesFit(mean, covariance[:2, :2][own], between, doubt[own], not sds.all())
