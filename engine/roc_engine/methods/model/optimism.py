"""Refit a model in bootstrap resamples, to see how much its own rows flatter it."""

from typing import NamedTuple

import numpy as np

from roc_engine.methods.model.fitting import Fitted
from roc_engine.stats import logistic
from roc_engine.stats.ranking import Floats
from roc_engine.stats.resampling import draw_counts
from roc_engine.stats.sample import Mask
from roc_engine.stats.streams import Stream

# Log odds that are this close tie, or rounding noise would decide their order.
_TIED = 1e-10
_ROWS_AT_ONCE = 1 << 15  # over all the resamples that are fitted together
_SETTLED = 1e-6  # this leaves each refit an error near 1e-12, and saves it a step


class Refits(NamedTuple):
    """One number for each resample, or NaN if the model cannot be fitted to it."""

    optimism: Floats  # how much higher the refitted model's AUC is in its resample
    slope: Floats  # its calibration slope in the original rows; in its resample that is 1
    left_out: Floats  # its AUC in the rows that were not drawn, or NaN if those lack a group


def refit(model: Fitted, is_case: Mask, resamples: int, seed: int) -> Refits:
    """Refit to rows drawn whatever their outcome. One seed draws the same rows for every model."""
    stream, refits = Stream(seed, "model"), np.full((3, resamples), np.nan)
    original, batch = _Ranks(model.log_odds[None], is_case), max(_ROWS_AT_ONCE // len(is_case), 1)
    for first in range(0, resamples, batch):
        count = min(batch, resamples - first)
        counts = draw_counts(stream, [len(is_case)], first, count).astype(np.float64)
        drawn = np.flatnonzero(counts.any(axis=0))
        solutions = logistic.fit_each(
            model.basis.take(drawn, axis=1)[None],
            is_case[drawn],
            np.tile(model.solution, (count, 1)),
            weights=counts.take(drawn, axis=1),
            settled=_SETTLED,
        )
        if not len(fitted := np.flatnonzero(~np.isnan(solutions[:, 0]))):
            continue
        counts, log_odds = counts[fitted], (solutions[fitted, None] @ model.basis)[:, 0]
        # The original model's excess has a mean of zero. Taking it off removes most of the noise.
        ranks = _Ranks(log_odds, is_case)
        optimism = ranks.excess(counts) - original.excess(counts)
        lines = np.stack([np.ones_like(log_odds), log_odds], axis=1)
        starts = np.tile([0.0, 1.0], (len(fitted), 1))
        calibrated = logistic.fit_each(lines, is_case, starts, settled=_SETTLED)
        refits[:, first + fitted] = optimism, calibrated[:, 1], ranks.auc(counts == 0)
    return Refits(*refits)


class _Ranks:
    """Rows in the order of each model's log odds, for the AUC of any resample."""

    def __init__(self, log_odds: Floats, is_case: Mask) -> None:
        self._order = log_odds.argsort()
        self._is_case = is_case[self._order].astype(np.float64)
        is_apart = np.diff(np.take_along_axis(log_odds, self._order, 1)) > _TIED
        self._ties = None
        if not is_apart.all():
            # Where each row's run of ties starts and ends.
            places = np.arange(1, len(is_case))
            starts = np.maximum.accumulate(np.insert(places * is_apart, 0, 0, axis=1), axis=1)
            ends = np.where(is_apart, places - 1, places[-1])
            ends = np.minimum.accumulate(np.insert(ends[:, ::-1], 0, places[-1], axis=1), axis=1)
            self._ties = starts, ends[:, ::-1]
        self._observed = self._auc(self._is_case, 1 - self._is_case)

    def auc(self, counts: Floats | Mask) -> Floats:
        """Return the AUC in each resample."""
        drawn = np.take_along_axis(counts.astype(np.float64, copy=False), self._order, 1)
        cases = drawn * self._is_case
        return self._auc(cases, drawn - cases)

    def excess(self, counts: Floats) -> Floats:
        """Return the AUC in each resample minus that in the original rows."""
        return self.auc(counts) - self._observed

    def _auc(self, cases: Floats, controls: Floats) -> Floats:
        passed = controls.cumsum(axis=1)
        below = passed - controls
        if self._ties is not None:
            starts, ends = self._ties
            below, passed = (
                np.take_along_axis(below, starts, 1),
                np.take_along_axis(passed, ends, 1),
            )
        pairs = cases.sum(axis=1) * passed[:, -1]
        with np.errstate(invalid="ignore"):
            return np.asarray((cases * (below + passed)).sum(axis=1) / (2 * pairs))
