"""Maximize the likelihood by Newton's method, to the last digits that a lock compares."""

import numpy as np
from msgspec import Struct

from roc_engine.methods.meta_analysis.laplace import Likelihood, Point
from roc_engine.results.findings import Undefined
from roc_engine.stats.ranking import Counts, Floats
from roc_engine.stats.sample import Mask

NEGLIGIBLE_SD = 1e-6
# A few small studies can have more than one maximum, so the search starts from several R.
_STARTS = np.array([[0.3, 0, 0.3], [2, 1.8, 2], [2, -1.8, 2]])
_MOST_STEPS = 200
_LONGEST_STEP = 1.0
_CONVERGED = 1e-9  # the step after one this short would be lost in rounding
_SAME_MAXIMUM = 0.05
_IN_ROOT = np.array([[2, 3], [3, 4]])  # where R's entries are among the parameters


class Fit(Struct, frozen=True):
    """On the logit scale, with one entry for each group that was fitted."""

    mean: Floats
    uncertainty: Floats  # the covariance of `mean`, from the Hessian in all the parameters
    between: Floats  # the covariance between studies
    is_singular: bool


def fit(correct: Counts, totals: Counts, groups: Mask) -> Fit | Undefined:
    """Each row is a study, and each column a group. Only the `groups` that are true are fitted."""
    free = np.array([*groups, groups[0], groups.all(), groups[1]])
    search = _Search(Likelihood(correct * groups, totals * groups), free)
    for root in _STARTS:
        search.descend(search.likelihood.start(root * free[2:]))
    if not search.optima:
        return Undefined("the fit did not converge")
    best, count = min(search.optima, key=lambda point: point.loss), np.count_nonzero(groups)
    uncertainty = np.asarray(np.linalg.inv(search.derivatives(best)[1])[:count, :count])
    sds, axes = np.linalg.eigh(best.parameters[_IN_ROOT][groups][:, groups])
    sds[abs(sds) < NEGLIGIBLE_SD] = 0
    return Fit(best.parameters[:2][groups], uncertainty, axes * sds**2 @ axes.T, not sds.all())


class _Search:
    def __init__(self, likelihood: Likelihood, free: Mask) -> None:
        self.likelihood, self.free = likelihood, free
        self.optima: list[Point] = []

    def derivatives(self, point: Point) -> tuple[Floats, Floats]:
        gradient, hessian = self.likelihood.derivatives(point)
        return gradient[self.free], hessian[self.free][:, self.free]

    def descend(self, point: Point) -> None:
        """Add the optimum that this start leads to, unless it is known."""
        for _ in range(_MOST_STEPS):
            gradient, hessian = self.derivatives(point)
            step = _downhill(gradient, hessian)
            if abs(step).max() < _CONVERGED:
                self.optima.append(self._moved(point, step))
                return
            moved = self._line_search(point, gradient, step)
            if moved is None or self._is_known(moved):
                return
            point = moved

    def _is_known(self, point: Point) -> bool:
        return any(
            abs(point.parameters - known.parameters).max() < _SAME_MAXIMUM
            and point.loss >= known.loss
            for known in self.optima
        )

    def _line_search(self, point: Point, gradient: Floats, step: Floats) -> Point | None:
        """Halve the step until the loss falls enough (Armijo's rule), allowing for rounding."""
        while abs(step).max() > _CONVERGED / 2:
            moved = self._moved(point, step)
            if moved.loss <= point.loss * (1 + 1e-13) + 0.1 * gradient @ step:
                return moved
            step = step / 2
        return None

    def _moved(self, point: Point, step: Floats) -> Point:
        parameters = point.parameters.copy()
        parameters[self.free] += step
        first, corner, second = parameters[2:]
        # The same Σ has a root without negative eigenvalues, and only that one is unique.
        if first * second < corner**2 or first + second < 0:
            sds, axes = np.linalg.eigh(parameters[_IN_ROOT])
            parameters[_IN_ROOT] = axes * abs(sds) @ axes.T
        return self.likelihood.at(parameters, near=point)


def _downhill(gradient: Floats, hessian: Floats) -> Floats:
    """Newton's step, turned round and lengthened wherever it would lead to a saddle."""
    curvatures, axes = np.linalg.eigh(hessian)
    slopes = gradient @ axes
    lengths = abs(slopes) / np.maximum(abs(curvatures), 1e-10)
    lengths[curvatures <= 0] += 0.1
    step: Floats = axes @ np.copysign(lengths, -slopes)
    return step / max(1.0, abs(step).max() / _LONGEST_STEP)
