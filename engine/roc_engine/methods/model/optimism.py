"""Refit a model in bootstrap resamples, to see how much its own rows flatter it."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from roc_engine.methods.model.fitting import Fitted
from roc_engine.stats import firth, logistic, threads
from roc_engine.stats.buffers import Buffers
from roc_engine.stats.intervals import expit
from roc_engine.stats.ranking import Floats
from roc_engine.stats.resampling import draw_counts, running_total
from roc_engine.stats.sample import Indices, Mask
from roc_engine.stats.streams import Stream

Draws = NDArray[np.uint8]  # how often each row is in each resample

# Log odds that are this close tie, or rounding noise would decide their order.
_TIED = 1e-10
_ROWS_AT_ONCE = 1 << 15  # over all the resamples that are fitted together
_SETTLED = 1e-6  # this leaves each refit an error near 1e-12, and saves it a step
_SLOPE_SETTLED = 5e-6  # a slope ranks nobody, so an error near 1e-11 does no harm


class Refits(NamedTuple):
    """One number for each resample, or NaN if the model cannot be fitted to it."""

    optimism: Floats  # how much higher the refitted model's AUC is in its resample
    slope: Floats  # its calibration slope in the original rows; in its resample that is 1
    left_out: Floats  # its AUC in the rows that were not drawn, or NaN if those lack a group


def refit(model: Fitted, is_case: Mask, resamples: int, seed: int) -> Refits:
    """Refit to rows drawn whatever their outcome. One seed draws the same rows for every model.

    The controls come first in `is_case`, as they do in the canonical order.
    """
    stream, buffers, size = Stream(seed, "model"), Buffers(), len(is_case)
    batch, controls = max(_ROWS_AT_ONCE // size, 1), int(np.count_nonzero(~is_case))
    order = np.lexsort([model.log_odds, is_case])
    original = _Ranks(model.log_odds[None, order], controls)
    guess = _Guess(model, is_case)

    def of_batch(first: int) -> Floats:
        counts = draw_counts(stream, [size], first, min(batch, resamples - first), buffers)
        found, draws = np.full((3, len(counts)), np.nan), counts.astype(np.uint8)
        solutions = _solutions(model, is_case, draws, guess)
        if not len(fitted := np.flatnonzero(~np.isnan(solutions[:, 0]))):
            return found
        draws, solutions = draws[fitted], solutions[fitted]
        lines = np.ones((len(fitted), 2, size))
        lines[:, 1] = solutions @ model.basis
        slopes = logistic.fit_each(lines, is_case, guess.lines(solutions), settled=_SLOPE_SETTLED)
        log_odds, moved = _sorted(lines[:, 1], draws, controls)
        ranks = _Ranks(log_odds, controls)
        # The original model's excess has a mean of zero. Taking it off removes most of the noise.
        optimism = ranks.excess(moved) - original.excess(draws.take(order, axis=1))
        found[:, fitted] = optimism, slopes[:, 1], ranks.auc(moved == 0)
        return found

    batches = threads.each(of_batch, range(0, resamples, batch), resamples * size // 10)
    return Refits(*np.concatenate(batches, axis=1))


class _Guess:
    """Where each refit will end, by Taylor's expansion around the model. It only saves steps."""

    def __init__(self, model: Fitted, is_case: Mask) -> None:
        risks, basis, self._solution = expit(model.log_odds), model.basis, model.solution
        variances = risks * (1 - risks)
        skews = variances * (1 - 2 * risks)
        self._information = logistic.products(basis, variances)
        self._skewness = np.array([logistic.products(basis, skews * term) for term in basis])
        self._pulls = np.linalg.solve(self._information, basis * (is_case - risks))

    def solutions(self, draws: Draws) -> Floats:
        shifts = draws.astype(np.float64) @ self._pulls.T
        return np.asarray(self._solution + shifts.clip(-1, 1))

    def lines(self, solutions: Floats) -> Floats:
        """Return the calibration lines that bring refits nearest to the original model."""
        both = np.zeros((len(solutions), 2, len(self._solution)))
        both[:, 0, 0], both[:, 1] = 1, solutions
        inverses = np.linalg.inv(both @ self._information @ both.mT + 1e-9 * np.eye(2))
        lines = inverses @ both @ (self._information @ self._solution)
        gaps = (lines[:, None] @ both)[:, 0] - self._solution
        bends = np.einsum("abc,mb,mc->ma", self._skewness, gaps, gaps) / 2
        return np.asarray(lines - (inverses @ both @ bends[..., None])[..., 0]).clip(-2, 2)


def _solutions(model: Fitted, is_case: Mask, draws: Draws, guess: _Guess) -> Floats:
    drawn = np.flatnonzero(draws.any(axis=0))
    terms, weights = model.basis.take(drawn, axis=1), draws.take(drawn, axis=1).astype(np.float64)
    if model.is_penalized:
        starts = np.tile(model.solution, (len(draws), 1))
        return firth.fit_each(terms, is_case[drawn], starts, weights, _SETTLED)
    starts = guess.solutions(draws)
    return logistic.fit_each(terms[None], is_case[drawn], starts, weights=weights, settled=_SETTLED)


def _sorted(log_odds: Floats, draws: Draws, controls: int) -> tuple[Floats, Draws]:
    """Sort each model's log odds among the controls and among the cases, and the draws with them.

    The draws ride in each number's last byte, which is far below `_TIED`. Sorting bare numbers is
    many times as fast as sorting indexes and looking them up.
    """
    bits = log_odds.view(np.int64) & ~0xFF | draws
    bits.view(np.float64)[:, :controls].sort()
    bits.view(np.float64)[:, controls:].sort()
    return (bits & ~0xFF).view(np.float64), bits.astype(np.uint8)


class _Ranks:
    """Where each case lies among the controls, from log odds that are sorted in both groups."""

    def __init__(self, log_odds: Floats, controls: int) -> None:
        self._controls = controls
        places = [_places(own[controls:], own[:controls]) for own in log_odds]
        self._below, self._upto = np.stack(places, axis=1)
        pairs = controls * (log_odds.shape[1] - controls)
        self._observed: Floats = (self._below + self._upto).sum(axis=1) / (2 * pairs)

    def auc(self, draws: Draws | Mask) -> Floats:
        """Return the AUC in each resample."""
        passed, cases = running_total(draws[:, : self._controls]), draws[:, self._controls :]
        starts = np.arange(0, passed.size, passed.shape[1])[:, None]
        beaten = passed.take(starts + self._below) + passed.take(starts + self._upto)
        pairs = cases.sum(axis=1, dtype=np.int64) * passed[:, -1]
        with np.errstate(invalid="ignore"):
            return np.asarray((beaten * cases).sum(axis=1) / (2 * pairs))

    def excess(self, draws: Draws) -> Floats:
        """Return the AUC in each resample minus that in the original rows."""
        return self.auc(draws) - self._observed


def _places(cases: Floats, controls: Floats) -> tuple[Indices, Indices]:
    """Count the controls that lie below each case, without and with those that tie with it."""
    below = controls.searchsorted(cases - _TIED)
    upto, tied = below.copy(), np.flatnonzero(controls.take(below, mode="clip") <= cases + _TIED)
    upto[tied] = controls.searchsorted(cases[tied] + _TIED, "right")
    return below, upto
