"""Fit the bivariate model by maximum likelihood, to the last digits that a lock compares."""

import numpy as np
from msgspec import Struct, structs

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
    """A fitted model on the logit scale. A measure that was not fitted has zeros."""

    mean: Floats  # each group's two logits, one group after another
    uncertainty: Floats  # the covariance of `mean`, from the Hessian in all the parameters
    between: Floats  # the covariance between the studies of a group
    doubt: Floats  # what the error in R adds to the expected value of `between`, which is R²
    loss: float  # minus the log likelihood
    is_singular: bool

    def beside(self, other: "StudiesFit") -> "StudiesFit":
        """Join the separate fits of the two measures."""
        return StudiesFit(
            self.mean + other.mean,
            self.uncertainty + other.uncertainty,
            self.between + other.between,
            self.doubt + other.doubt,
            self.loss + other.loss,
            self.is_singular or other.is_singular,
        )

    def of_group(self, at: int) -> "StudiesFit":
        own = slice(2 * at, 2 * at + 2)
        return structs.replace(self, mean=self.mean[own], uncertainty=self.uncertainty[own, own])


def fit(correct: Counts, totals: Counts, members: Mask) -> StudiesFit | Undefined:
    """Fit each measure in each group that has anyone. The arguments are `LaplaceLikelihood`'s."""
    fitted = members.T @ (totals > 0)
    measures: Mask = np.any(fitted, axis=0)
    free = np.array([*fitted.flat, measures[0], measures.all(), measures[1]])
    spare = np.count_nonzero(totals, axis=0) - fitted.sum(axis=0)
    is_few = spare[measures].min() + 1 < _FEW_STUDIES
    likelihood = LaplaceLikelihood(correct, totals, members, len(_STARTS) if is_few else 1)
    starts = likelihood.rough[None]
    if is_few:
        starts = np.column_stack([starts[:, :-3].repeat(len(_STARTS), axis=0), _STARTS])

    def in_full(found: Floats) -> Floats:
        parameters = np.zeros((len(found), len(free)))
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
    best, own = losses.argmin(), np.ix_(measures, measures)
    covariance, between = np.zeros((len(free), len(free))), np.zeros((2, 2))
    covariance[np.ix_(free, free)] = np.linalg.inv(hessians[best])
    doubt = covariance[IN_ROOT[:, None], IN_ROOT].sum(axis=2)
    sds, axes = np.linalg.eigh(parameters[best, IN_ROOT][own])
    sds[abs(sds) < NEGLIGIBLE_SD] = 0
    between[own] = axes * sds**2 @ axes.T
    mean, loss = parameters[best, :-3], float(losses[best])
    return StudiesFit(mean, covariance[:-3, :-3], between, doubt, loss, not sds.all())
