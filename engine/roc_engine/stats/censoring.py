"""Estimate the chance of remaining uncensored, and what estimating it adds to a variance."""

import numpy as np

from roc_engine.stats.ranking import Floats, run_lengths, run_starts
from roc_engine.stats.sample import Mask, Scores


class Censoring:
    """The Kaplan-Meier estimate G of remaining uncensored, for rows in order of time.

    At a tie, events leave the risk set before anyone is censored.
    """

    def __init__(self, times: Scores, is_censored: Mask) -> None:
        self.times, self.is_censored = times, is_censored
        starts = run_starts(times)
        sizes = run_lengths(starts, len(times))
        self.step = np.repeat(np.arange(len(starts)), sizes)  # each row's distinct time
        self.ends = np.append(starts[1:], len(times))  # the rows up to each of those
        censored = np.bincount(self.step, is_censored)
        self.at_risk = np.maximum(len(times) - self.ends + censored, 1)
        self.hazard = censored / self.at_risk
        remaining = np.concatenate([[1], np.cumprod(1 - self.hazard)])
        self.before: Floats = remaining[self.step]  # G(T−) of each row, which is never 0

    def ended_around(self, time: float) -> tuple[int, int]:
        """Count the rows that end before this time, and those that end at or before it."""
        # In a column of single precision, 0.1 is a little more than the horizon 0.1.
        limit = np.float32(time) if self.times.dtype == np.float32 else time
        return int(self.times.searchsorted(limit)), int(self.times.searchsorted(limit, "right"))

    def influence(self, terms: Floats, ended: int) -> Floats:
        """Return each row's influence on a weighted estimate, with G's estimation included.

        Args:
            terms: Each row's influence if the weights were known. They sum to 0.
            ended: How many rows end before the horizon; at least one.
        """
        steps = self.step[ended - 1] + 1
        # A censoring raises the weights of all later rows, whose terms cancel the earlier ones'.
        effect = -np.cumsum(terms[:ended])[self.ends[:steps] - 1] / self.at_risk[:steps]
        expected = np.concatenate([[0], np.cumsum(effect * self.hazard[:steps])])
        step = self.step[:ended]
        influence: Floats = terms - expected[-1]
        if_censored = (effect - np.diff(expected))[step] * self.is_censored[:ended]
        influence[:ended] = terms[:ended] + if_censored - expected[step]
        return influence
