"""Minimize a smooth loss by Newton's method. Every iterative fit in the engine ends here."""

from collections.abc import Callable

import numpy as np

from roc_engine.stats.ranking import Floats
from roc_engine.stats.sample import Indices

MOST_STEPS = 200  # shortened ones included
SETTLED = 1e-8  # Newton's method squares its error, so the step after this one is noise
_FLAT = 1e-12  # the least curvature, as a share of the greatest
_ROUNDING = 1e-11  # near the minimum, this share of the loss hides the gain of a good step
_OFF_SADDLE = 0.1


def minimize(
    objective: Callable[[Floats], tuple[float, Floats, Floats]], start: Floats
) -> Floats | None:
    """Return the parameters at the minimum that `start` leads to, or None if there is none.

    `objective` gives the loss, its gradient and its Hessian. Where the parameters are not allowed
    the loss is infinite, and the derivatives are ignored. Parameters should be of about size 1.

    >>> def bowl(x):
    ...     return np.cosh(x[0] - 3), np.sinh(x - 3), np.cosh([x - 3])
    >>> minimize(bowl, np.zeros(1)).round(12).tolist()
    [3.0]
    """

    def of_one(parameters: Floats, _: Indices) -> tuple[Floats, Floats, Floats]:
        loss, gradient, hessian = objective(parameters[0])
        return np.array([loss]), gradient[None], hessian[None]

    found = minimize_each(of_one, start[None])[0]
    return None if np.isnan(found).any() else found


def minimize_each(
    objective: Callable[[Floats, Indices], tuple[Floats, Floats, Floats]],
    starts: Floats,
    settled: float = SETTLED,
) -> Floats:
    """Solve many problems at once, one a row. A row is NaN if its problem has no single minimum.

    `objective` is given the parameters of the problems that are still open, and their row numbers.
    It gives what `minimize` needs, with one more axis in front.
    """
    found, at = np.full(starts.shape, np.nan), starts.astype(np.float64)
    rows, steps = np.arange(len(at)), np.zeros_like(at)
    lowest, reach = np.full(len(at), np.inf), np.ones(len(at))
    for _ in range(MOST_STEPS):
        length = abs(steps).max(axis=1)
        trial = at + steps * (reach / np.maximum(length, reach))[:, None]
        loss, gradient, hessian = objective(trial, rows)
        is_finite = np.isfinite(loss + gradient.sum(axis=1) + hessian.sum(axis=(1, 2)))
        is_lower = is_finite & (loss <= lowest + _ROUNDING * abs(lowest))
        # A step that overshoots is halved, and one that does not lets the next be twice as long.
        reach = np.where(is_lower, 2 * reach, np.minimum(length, reach) / 2)
        at[is_lower], lowest[is_lower] = trial[is_lower], loss[is_lower]
        steps[is_lower] = _downhill(gradient[is_lower], hessian[is_lower])
        length, least = abs(steps).max(axis=1), settled * (1 + abs(at).max(axis=1))
        is_settled = is_lower & (length <= least)
        found[rows[is_settled]] = (at + steps)[is_settled]
        if not (is_open := (length > least) & (reach > least / 4)).all():
            if not is_open.any():
                break
            rows, at, steps, lowest, reach = (x[is_open] for x in (rows, at, steps, lowest, reach))
    return found


def _downhill(gradient: Floats, hessian: Floats) -> Floats:
    """Return Newton's steps, turned away from any saddle. NaN where the loss is flat some way."""
    curvatures, axes = np.linalg.eigh(hessian)
    slopes, sizes = (gradient[:, None] @ axes)[:, 0], abs(curvatures)
    sizes[sizes <= _FLAT * sizes.max(axis=1, keepdims=True) + 1e-290] = np.nan
    lengths = abs(slopes) / sizes + _OFF_SADDLE * (curvatures < 0)
    steps: Floats = (axes @ np.copysign(lengths, -slopes)[..., None])[..., 0]
    return steps
