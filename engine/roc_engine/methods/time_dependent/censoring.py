"""Inverse probability of censoring weights, and what estimating them adds to a variance."""

from functools import cached_property

import numpy as np
from msgspec import Struct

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
        censored = np.add.reduceat(is_censored, starts, dtype=np.int64)
        self.at_risk = np.maximum(len(times) - self.ends + censored, 1)
        self.hazard = censored / self.at_risk
        remaining = np.concatenate([[1], np.cumprod(1 - self.hazard)])
        self.before: Floats = remaining[self.step]  # G(T−) of each row, which is never 0

    def ended_by(self, time: float) -> int:
        """How many rows end at or before this time."""
        # In a column of single precision, 0.1 is a little more than the horizon 0.1.
        limit = np.float32(time) if self.times.dtype == np.float32 else time
        return int(self.times.searchsorted(limit, "right"))

    def influence(self, terms: Floats, ended: int) -> Floats:
        """Each row's influence on a weighted estimate at a horizon, G's estimation included.

        Args:
            terms: Each row's influence if the weights were known. They sum to 0.
            ended: How many rows end by the horizon; at least one.
        """
        steps = self.step[ended - 1] + 1
        # A censoring raises the weights of all later rows, whose terms cancel the earlier ones'.
        effect = -np.cumsum(terms[:ended])[self.ends[:steps] - 1] / self.at_risk[:steps]
        expected = np.concatenate([[0], np.cumsum(effect * self.hazard[:steps])])
        step = self.step[:ended]
        influence: Floats = terms - expected[-1]
        influence[:ended] = terms[:ended] + np.where(
            self.is_censored[:ended], effect[step] - expected[step + 1], -expected[step]
        )
        return influence


class Horizon(Struct, frozen=True, dict=True):
    """Who is a case and who a control at one time. A row censored by then is neither."""

    censoring: Censoring
    ended: int
    is_case: Mask
    is_control: Mask

    @classmethod
    def at(cls, time: float, censoring: Censoring, is_event: Mask) -> "Horizon":
        ended = censoring.ended_by(time)
        is_case, is_control = is_event.copy(), ~is_event & ~censoring.is_censored
        is_case[ended:], is_control[ended:] = False, True
        return cls(censoring, ended, is_case, is_control)

    @property
    def followed(self) -> int:
        """How many rows are followed beyond it."""
        return len(self.is_case) - self.ended

    @cached_property
    def shares(self) -> tuple[Floats, Floats]:
        """Each row's share of the cases' weight, and of the controls'. Both groups must exist."""
        weights = 1 / self.censoring.before
        weights[self.ended :] = weights[self.ended]
        cases, controls = weights * self.is_case, weights * self.is_control
        return cases / cases.sum(), controls / controls.sum()

    def influence(self, terms: Floats) -> Floats:
        return self.censoring.influence(terms, self.ended)
