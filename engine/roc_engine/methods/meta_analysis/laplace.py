"""Approximate the bivariate binomial model's likelihood by Laplace's method, with derivatives.

Each study has two logits, which are normal with its group's mean μ and the covariance Σ = R² for a
symmetric R. The parameters are each group's μ and then R's upper triangle, so a study depends on
five. Unlike Σ's own entries R's have no bounds, and a singular Σ is an ordinary stationary point.

An array's axes are the two measures, the searches, the imaginary steps, and the studies. So
`x[::-1]` is the other measure's, which gives each study's 2 × 2 algebra in closed form.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from roc_engine.stats.newton import minimize_each
from roc_engine.stats.ranking import Counts, Floats
from roc_engine.stats.sample import Indices, Mask

Numbers = NDArray[Any]  # real or complex

IN_ROOT = np.array([[-3, -2], [-2, -1]])  # where R's entries are among the parameters
_IMAGINARY_STEP = 1e-30
_NUDGES = 1j * _IMAGINARY_STEP * np.eye(5)[:, None, :, None]


class _Normal:
    """The distribution of the logits. The first axis of `root` is R's upper triangle."""

    def __init__(self, mean: Numbers, root: Numbers) -> None:
        self.mean, self.root_diagonal, self.root_corner = mean, root[::2], root[1]
        self.variances = self.root_diagonal**2 + self.root_corner**2
        self.covariance = self.root_corner * (root[0] + root[2])
        self.determinant = (root[0] * root[2] - self.root_corner**2) ** 2

    def times(self, x: Numbers) -> Numbers:
        """Return Σ · x."""
        product: Numbers = self.variances * x + self.covariance * x[::-1]
        return product


class _Shrinkage:
    """The inverse of I + WΣ, where W is the curvature of the binomial log likelihood."""

    def __init__(self, normal: _Normal, weights: Numbers) -> None:
        own = 1 + weights * normal.variances
        self.determinant = own[0] + own[1] - 1 + weights[0] * weights[1] * normal.determinant
        self.diagonal = own[::-1] / self.determinant
        self.corners = weights * (-normal.covariance / self.determinant)

    def times(self, x: Numbers) -> Numbers:
        product: Numbers = self.diagonal * x + self.corners * x[::-1]
        return product


class LaplaceLikelihood:
    """The likelihood for several searches at once, each of which starts from its last modes."""

    def __init__(self, correct: Counts, totals: Counts, members: Mask, searches: int) -> None:
        """Take a row for each study: of counts by measure, and of `members` by group."""
        self.members, count = members.astype(float), members.shape[1]
        # For each group, the matrix that picks its five parameters out of them all.
        self.picks = np.eye(2 * count + 3)[
            [[2 * at, 2 * at + 1, -3, -2, -1] for at in range(count)]
        ]
        self.right, self.totals = (
            np.array(counts.T[:, None, None], float, order="C") for counts in (correct, totals)
        )
        # The halves only give the searches a place to begin.
        right, wrong = self.right + 0.5, self.totals - self.right + 0.5
        logits, weights = np.log(right / wrong), right * wrong / (right + wrong) * (self.totals > 0)
        sds = np.sqrt(np.maximum(logits.var(axis=3) - (1 / right + 1 / wrong).mean(axis=3), 0.1))
        means = logits[:, 0, 0] @ self.members / members.sum(axis=0)
        self.rough = np.array([*means.T.flat, sds.item(0), 0, sds.item(1)])
        # Near its last mode, a study's log likelihood has the slope `intercepts` − W · logit.
        self.weights = weights.repeat(searches, axis=1)
        self.intercepts = self.weights * logits

    def at(self, parameters: Floats, searches: Indices) -> tuple[Floats, Floats, Floats]:
        """Return minus the log likelihood of each row of parameters, its gradient and its Hessian.

        The Hessian is the gradient's complex-step derivative. Finite differences would lose half
        the digits, and the standard errors would then differ between machines.
        """
        means = self.members @ parameters[:, :-3].reshape(len(parameters), -1, 2)
        mean, root = means.transpose(2, 0, 1)[:, :, None], parameters.T[-3:, :, None, None]
        normal = _Normal(mean, root)
        logits = self._modes(normal, parameters[:, IN_ROOT], searches)
        misfit, slopes, weights, skews = _binomial(self.right, self.totals, logits)
        self.weights[:, searches] = weights
        self.intercepts[:, searches] = slopes + weights * logits
        shrinkage = _Shrinkage(normal, weights)
        # The modes are μ + Σ · pulls. The pulls equal the slopes, but keep more digits this way.
        pulls = shrinkage.times(slopes + weights * (logits - normal.mean))
        losses = (misfit + pulls * (logits - normal.mean) / 2).sum(axis=0)
        losses += np.log(shrinkage.determinant) / 2

        nudged = _Normal(mean + _NUDGES[:2], root + _NUDGES[2:])
        # To first order, which is all that an imaginary step has, the modes move like this.
        moved = 1j * (nudged.mean + nudged.times(pulls)).imag
        shift = shrinkage.times(-weights * moved)
        moved += nudged.times(shift)
        bends = weights * (1 - 6 * weights / np.maximum(self.totals, 1))
        gradients = _gradient(nudged, pulls + shift, weights + skews * moved, skews + bends * moved)
        by_group = np.moveaxis(gradients @ self.members, 3, 1)
        gradients = self.picks.mT @ by_group
        hessian = (gradients.imag @ self.picks).sum(axis=1) / _IMAGINARY_STEP
        return losses.sum(axis=(1, 2)), gradients[..., 0].real.sum(axis=1), hessian

    def _modes(self, normal: _Normal, roots: Floats, searches: Indices) -> Floats:
        """Find each study's most likely logits, as μ + R · u for a standard normal u."""
        weights, count = self.weights[:, searches], self.right.shape[-1]
        pulls = _Shrinkage(normal, weights).times(
            self.intercepts[:, searches] - weights * normal.mean
        )
        # From here there is one row for each study of each search.
        roots, means = roots.repeat(count, axis=0), normal.mean.reshape(2, -1).T
        right, totals = self.right.reshape(2, -1).T, self.totals.reshape(2, -1).T

        def objective(u: Floats, rows: Indices) -> tuple[Floats, Floats, Floats]:
            root, studies = roots[rows], rows % count
            logits = means[rows] + np.einsum("sab,sb->sa", root, u)
            misfit, slopes, curvatures, _ = _binomial(right[studies], totals[studies], logits)
            gradient = u - np.einsum("sab,sb->sa", root, slopes)
            hessian = np.eye(2) + root * curvatures[:, None] @ root
            return (misfit + u * u / 2).sum(axis=1), gradient, hessian

        found = minimize_each(objective, np.einsum("sab,bs->sa", roots, pulls.reshape(2, -1)))
        modes: Floats = means + np.einsum("sab,sb->sa", roots, found)
        return modes.T.reshape(weights.shape)


def _binomial(right: Floats, totals: Floats, logits: Floats) -> tuple[Floats, ...]:
    """Return minus the log likelihood, then its slope, its curvature W, and W's own slope."""
    log_likelier = -np.log1p(np.exp(-abs(logits)))
    log_hit, log_miss = log_likelier + np.minimum(logits, 0), log_likelier - np.maximum(logits, 0)
    hit, miss, wrong = np.exp(log_hit), np.exp(log_miss), totals - right
    weights = totals * hit * miss
    misfit = -right * log_hit - wrong * log_miss
    return misfit, right * miss - wrong * hit, weights, weights * (miss - hit)


def _gradient(normal: _Normal, pulls: Numbers, weights: Numbers, skews: Numbers) -> Numbers:
    """Return the loss's gradient, by search, parameter, imaginary step and study."""
    shrinkage = _Shrinkage(normal, weights)
    variances = (normal.variances + weights[::-1] * normal.determinant) / shrinkage.determinant
    # The log determinant also changes because the modes move.
    drift = shrinkage.times(variances * skews / 2)
    lean = drift - pulls / 2
    by_mean = drift - pulls
    by_variance = shrinkage.diagonal * weights / 2 + lean * pulls
    by_covariance = (shrinkage.corners * weights[::-1] / 2 + lean * pulls[::-1]).sum(axis=0)
    diagonal, corner = normal.root_diagonal, normal.root_corner
    first, second = 2 * diagonal * by_variance + corner * by_covariance
    by_corner = 2 * corner * by_variance.sum(axis=0) + diagonal.sum(axis=0) * by_covariance
    return np.stack([*by_mean, first, by_corner, second], axis=1)
