"""Estimate Harrell's and Uno's concordance, with each row's influence, in n log n steps.

An event is compared with whoever outlasts it, and with whoever had a competing event before it.
Those are the controls of the AUC at that time, so the two measures answer the same question.
"""

from typing import NamedTuple

import numpy as np

from roc_engine.stats.horizon import Horizon
from roc_engine.stats.ranking import Counts, Floats, run_lengths, run_starts
from roc_engine.stats.sample import Indices, Mask
from roc_engine.stats.weighted import Linearized


class PairWeights(NamedTuple):
    """A pair weighs its earlier row's weight times its later row's.

    Each array has a row for each concordance, or one row for them all.
    """

    earlier: Floats
    later: Floats


class Concordances:
    """The pairs of Harrell's C over all follow-up, and of Uno's up to a horizon if there is one."""

    def __init__(self, is_event: Mask, horizon: Horizon, with_uno: bool) -> None:
        self.horizon, censoring = horizon, horizon.censoring
        self.stages = 2 * censoring.step + ~is_event
        is_competing, chance = ~(is_event | censoring.is_censored), censoring.before
        # The events that have anyone to be compared with, for each concordance.
        self.compared = [is_event & ((self.stages < self.stages[-1]) | is_competing.any())]
        # Someone with a competing event counts for as long as they would have stayed uncensored.
        events, outlasting = [is_event * 1.0], [np.ones(len(is_event))]
        competing, events_after = [is_competing / chance], [is_event * chance]
        if with_uno:
            self.compared.append(horizon.is_case)
            cases = horizon.weights * horizon.is_case
            events.append(cases if horizon.cox else cases / chance)
            events_after.append(cases)
            if horizon.cox:
                outlasting.append(horizon.weights)
                competing.append(horizon.weights * is_competing)
        self.outlasted = PairWeights(np.array(events), np.array(outlasting))
        self.forestalled = PairWeights(np.array(competing), np.array(events_after))

    def of(self, grades: Indices) -> list[Linearized]:
        """Estimate each concordance of a score from its ranks, which equal scores share."""
        agreeing, comparable = _pairs(self.stages, grades, self.outlasted)
        if self.forestalled.earlier.any():
            more = _pairs(self.stages, grades.max() - grades, self.forestalled)
            agreeing, comparable = agreeing + more[0], comparable + more[1]
        found = []
        for is_uno, (agrees, pairs) in enumerate(zip(agreeing, comparable, strict=True)):
            share = float(agrees.sum() / pairs.sum())
            # Each pair was counted at both of its rows.
            influence = (agrees - share * pairs) / (pairs.sum() / 2)
            if is_uno and self.horizon.cox:
                influence = self.horizon.influence(influence)
            # Rounding must not turn a perfect concordance into an almost perfect one.
            found.append(Linearized(round(share, 13), influence))
        return found


def _pairs(stages: Indices, grades: Indices, weights: PairWeights) -> tuple[Floats, Floats]:
    """Weigh each row's pairs in which the earlier row has the higher grade, and all its pairs.

    `stages` ascend, and rows of one stage make no pair. A pair of equal grades counts half.
    """
    size = len(stages)
    # With scores ascending within a stage, no pair from one stage is an inversion.
    order = np.argsort(stages.astype(np.int64) * size + grades, kind="stable")
    by_grade = np.argsort(grades[order].astype(np.int64) * size + np.arange(size))
    rows = order[by_grade]
    graded = PairWeights(*(own.take(rows, axis=1) for own in weights))
    lower, higher = _inversions(by_grade, graded)
    tied_later, tied_earlier = _other_stages(stages[rows], grades[rows], graded)
    later, earlier = _other_stages(stages, np.zeros(size, np.intp), weights)
    comparable = weights.earlier * later + weights.later * earlier
    agreeing = np.empty_like(comparable)
    agreeing[:, rows] = graded.earlier * (lower + tied_later / 2) + graded.later * (
        higher + tied_earlier / 2
    )
    return agreeing, comparable


def _other_stages(stages: Indices, groups: Indices, weights: PairWeights) -> tuple[Floats, Floats]:
    """Sum the weights of the later stages, and of the earlier ones, within each row's group.

    The rows are in order of group, then of stage.
    """
    size = len(stages)

    def bounds(keys: Counts) -> tuple[Counts, Counts]:
        starts = run_starts(keys)
        sizes = run_lengths(starts, size)
        return np.repeat(starts, sizes), np.repeat(starts + sizes, sizes)

    first, end = bounds(groups.astype(np.int64))
    stage_first, stage_end = bounds(groups.astype(np.int64) * (stages.max() + 1) + stages)
    earlier, later = (np.pad(own.cumsum(axis=1), ((0, 0), (1, 0))) for own in weights)
    return (
        later.take(end, axis=1) - later.take(stage_end, axis=1),
        earlier.take(stage_first, axis=1) - earlier.take(first, axis=1),
    )


def _inversions(by_rank: Indices, weights: PairWeights) -> tuple[Floats, Floats]:
    """Weigh, for the row of each rank, the later rows of lower rank and the earlier of higher.

    This is a stable radix sort from the highest bit of the rank down. In each pass, a block of
    ranks splits into its lower and upper half, and the rows that swap places are the inversions.
    """
    size = len(by_rank)
    places = np.arange(size)
    ranks = np.empty(size, np.intp)
    ranks[by_rank] = places
    lower, higher = np.zeros_like(weights.later), np.zeros_like(weights.earlier)
    for bit in reversed(range((size - 1).bit_length())):
        half = 1 << bit
        is_upper = (ranks & half) != 0
        lows, ups = np.flatnonzero(~is_upper), np.flatnonzero(is_upper)
        low_ranks, up_ranks = ranks[lows], ranks[ups]
        # Every block but the last is full, so the kth row of either half is in block k // half.
        skipped = places[: len(lows)] & -half
        low_places = places[: len(lows)] + skipped
        up_places = low_places[: len(ups)] + half
        lows_before = ups - places[: len(ups)]
        block_ends = np.minimum(skipped[: len(ups)] + half, len(lows))
        for weight, total in zip(weights.later, lower, strict=True):
            running = np.concatenate([[0], weight[low_ranks].cumsum()])
            total[up_ranks] += running[block_ends] - running[lows_before]
        ups_before = lows - places[: len(lows)]
        for weight, total in zip(weights.earlier, higher, strict=True):
            running = np.concatenate([[0], weight[up_ranks].cumsum()])
            total[low_ranks] += running[ups_before] - running[skipped]
        ranks[low_places], ranks[up_places] = low_ranks, up_ranks
    return lower, higher
