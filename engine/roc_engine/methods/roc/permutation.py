"""Permutation tests that two whole curves are the same.

Venkatraman and Begg (1996) for paired scores, and Venkatraman (2000) for separate samples. Both
sum the gap between the two curves' error rates over all cut-offs, matched by rank. Tied scores
are first put in a random order, which makes a continuous score with the same true curve.
"""

from collections.abc import Callable

import numpy as np

from roc_engine.stats.buffers import Buffers
from roc_engine.stats.ranking import Floats, Ranking
from roc_engine.stats.resampling import Resampler, running_total
from roc_engine.stats.sample import Mask
from roc_engine.stats.streams import Stream

_GRID = (np.arange(500) + 0.5) / 500

# The observed statistic, the rows, and the statistic in `count` permutations from `first`.
Test = tuple[float, int, Callable[[int, int], Floats]]


def venkatraman(pair: list[Ranking], paired: bool, resampler: Resampler) -> tuple[float, float]:
    """Return Venkatraman's statistic and its p-value."""
    ties, stream = Stream(resampler.seed, "ties"), Stream(resampler.seed, "permutation")
    observed, rows, permute = (_paired if paired else _unpaired)(pair, ties, stream)
    as_large = np.count_nonzero(resampler.repeat(rows, permute) >= observed * (1 - 1e-9))
    return observed, (1 + int(as_large)) / (1 + resampler.resamples)


def _paired(pair: list[Ranking], ties: Stream, stream: Stream) -> Test:
    scores = [ranking.sample.oriented(ranking.sample.scores) for ranking in pair]
    canonical = np.lexsort([*scores, pair[0].sample.is_case])
    is_case, rows = pair[0].sample.is_case[canonical], len(canonical)
    tie_order = ties.uniform(0, rows)
    # The subject at each rank, under each score.
    subjects = [np.lexsort([tie_order, own[canonical]]) for own in scores]
    outcomes = [is_case[subject] for subject in subjects]

    def gap(first: Mask, second: Mask) -> Floats:
        """Measure the area between two running counts of cases, as how far each case has moved."""
        moved = np.flatnonzero(first)
        moved -= np.flatnonzero(second)
        return np.asarray(2.0 * np.abs(moved, out=moved).reshape(len(first), -1).sum(axis=1))

    def permute(first: int, count: int) -> Floats:
        bits = stream.words(first * rows, count * rows).astype(np.uint8).reshape(count, rows)
        swapped, flipped = (bits & 1) > 0, (bits & 2) > 0
        # Swapping makes equal ranks meet; a coin decides which comes first.
        to_first = _merged(~swapped.take(subjects[0], 1), swapped.take(subjects[1], 1), flipped)
        outcome = _merged(outcomes[0], outcomes[1], flipped)
        return gap(*(outcome.compress(own).reshape(count, rows) for own in (to_first, ~to_first)))

    return float(gap(outcomes[0][None], outcomes[1][None])[0]), rows, permute


def _merged(first: Mask, second: Mask, flipped: Mask) -> Mask:
    """Take one from each in turn, with the second ahead where `flipped`."""
    changes = (first ^ second) & flipped
    return np.stack([first ^ changes, second ^ changes], axis=-1).ravel()


def _unpaired(pair: list[Ranking], ties: Stream, stream: Stream) -> Test:
    rows = sum(ranking.m + ranking.n for ranking in pair)
    prevalence = sum(ranking.m for ranking in pair) / rows
    places, outcomes, used = [], [], 0
    for ranking in pair:
        size = ranking.m + ranking.n
        scores = np.concatenate([ranking.cases, ranking.controls])
        outcome = np.lexsort([ties.uniform(used, size), scores]) < ranking.m
        # Each row's quantile in a population with the pooled prevalence.
        share = np.where(outcome, prevalence / ranking.m, (1 - prevalence) / ranking.n)
        places.append(np.cumsum(share) - share / 2)
        outcomes.append(outcome)
        used += size
    pooled = np.lexsort([ties.uniform(rows, rows), np.concatenate(places).round(12)])
    is_case, in_first = np.concatenate(outcomes)[pooled], pooled < len(places[0])
    classes, buffers = (np.flatnonzero(is_case), np.flatnonzero(~is_case)), Buffers()

    def missed(members: Mask, ranking: Ranking) -> Floats:
        """Return the share of the population that is cases below each quantile of the grid."""
        count, columns = len(members), ranking.m + ranking.n + 1
        outcome = np.tile(is_case, count).compress(members.ravel()).reshape(count, -1)
        below = running_total(outcome, buffers.empty("below", count, columns))
        cases, quantile = (buffers.floats(name, count, columns) for name in ("cases", "quantile"))
        np.multiply(below, prevalence / ranking.m, out=cases)
        np.subtract(np.arange(columns), below, out=quantile)
        quantile *= (1 - prevalence) / ranking.n
        quantile += cases
        # Each permutation is lifted clear of the one before, so that one call serves them all.
        quantile += (lift := 2 * np.arange(count)[:, None])
        return np.asarray(np.interp(_GRID + lift, quantile.ravel(), cases.ravel()))

    def gap(members: Mask) -> Floats:
        return np.asarray(2 * abs(missed(members, pair[0]) - missed(~members, pair[1])).mean(1))

    def permute(first: int, count: int) -> Floats:
        keys = stream.words(first * rows, count * rows).reshape(count, rows)
        members = np.zeros((count, rows), bool)
        for group, size in zip(classes, (pair[0].m, pair[0].n), strict=True):
            picked = keys.take(group, 1).argpartition(size - 1, axis=1)[:, :size]
            np.put_along_axis(members, group.take(picked), True, axis=1)
        return gap(members)

    return float(gap(in_first[None])[0]), rows, permute
