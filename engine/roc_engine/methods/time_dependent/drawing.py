"""Compute the series behind the figures: the ROC curve at a horizon, and the AUC over time."""

from bisect import bisect_left
from decimal import Decimal

import numpy as np
from msgspec.structs import replace

from roc_engine.authoring import Columns, Interval
from roc_engine.methods.time_dependent import accuracy
from roc_engine.methods.time_dependent.cohort import Cohort, RankedScore
from roc_engine.methods.time_dependent.keys import TimeDependentKeys
from roc_engine.stats.coarsening import Coarsening
from roc_engine.stats.horizon import Horizon
from roc_engine.stats.independence import independent_units
from roc_engine.stats.ranking import Ranking
from roc_engine.stats.sample import Indices, Sample
from roc_engine.stats.thinning import thinned

# An AUC that rests on fewer cases or controls is noise, and its band would fill the figure.
FEWEST_DRAWN = 5
MOST_STEPS = 50


def known_rows(horizon: Horizon, score: RankedScore) -> Sample:
    """Select the cases and controls at a horizon."""
    sample, is_known = score.sample, horizon.is_case | horizon.is_control
    return replace(
        sample,
        scores=sample.scores[is_known],
        is_case=horizon.is_case[is_known],
        clusters=None if sample.clusters is None else sample.clusters[is_known],
    )


def roc_curve(horizon: Horizon, score: RankedScore, cutoffs: list[float]) -> Columns:
    """Return the points of the curve, from the origin."""
    # Entry k is the share that is positive if the k lowest grades are negative.
    y, x = (
        np.append(shares[::-1].cumsum()[::-1], 0).clip(0, 1)
        for shares in accuracy.shares_by_grade(horizon, score)
    )
    if not score.sample.curve.is_coarse:
        return thinned(x[::-1], y[::-1])
    cuts = _coarse_cuts(horizon, score, cutoffs)[::-1]
    # No finer than a figure shows: all its digits would tell the weights within a step.
    return {"x": x[cuts].round(3), "y": y[cuts].round(3)}


def _coarse_cuts(horizon: Horizon, score: RankedScore, cutoffs: list[float]) -> Indices:
    """Choose cuts from the sample's one set, as numbers of grades.

    A row that is censored before the horizon moves the curve nowhere, and so hides nobody. Only
    those cuts are kept that have enough cases and controls between them.
    """
    allowed = Coarsening(accuracy.ranking_at(horizon, score)).around(cutoffs)
    rows_below = np.append(0, np.bincount(score.grades).cumsum())
    cuts = rows_below.searchsorted(allowed)
    is_known = horizon.is_case | horizon.is_control
    known_below = np.append(0, np.bincount(score.grades, is_known).cumsum()).astype(int)
    known = Coarsening(Ranking(known_rows(horizon, score)))
    kept = known.spaced(known_below[cuts].tolist(), known.spaced(map(known.position, cutoffs)))
    return known_below.searchsorted(kept)


def auc_over_time(cohort: Cohort, score: RankedScore, keys: TimeDependentKeys) -> Columns:
    """Estimate the AUC and its interval at the horizons, and at round times up to the last."""
    points = []
    for time in _drawn_times(cohort, list(keys.named_horizons.values())):
        horizon = cohort.at(time)
        area = accuracy.auc(horizon, score)
        interval = accuracy.inference_at(horizon, cohort, keys).of_auc(area).limits
        low, high = interval[:2] if isinstance(interval, Interval) else (area.value, area.value)
        points.append((time, area.value, low, high))
    if not points:
        return {}
    times, *heights = np.array(points).T
    if score.sample.curve.is_coarse:
        heights = [column.round(3) for column in heights]
    return dict(zip(("x", "y", "low", "high"), (times, *heights), strict=True))


def _drawn_times(cohort: Cohort, horizons: list[float]) -> list[float]:
    """Choose the times to draw. For an unpublished file, enough events lie between any two."""
    smallest_group = cohort.rows.smallest_group
    fewest = max(FEWEST_DRAWN, smallest_group)

    def is_drawn(time: float) -> bool:
        horizon = cohort.at(time)
        groups = horizon.is_case, horizon.is_control
        smaller = min(independent_units(rows, cohort.clusters) for rows in groups)
        return horizon.followed >= fewest and smaller >= fewest

    def are_apart(one: float, other: float) -> bool:
        between = cohort.at(one).is_case != cohort.at(other).is_case
        return independent_units(between, cohort.clusters) >= smallest_group

    followed = [time for time in horizons if cohort.at(time).followed]
    grid = [time for time in _round_times(max(followed or horizons)) if is_drawn(time)]
    own = [time for time in followed if is_drawn(time)]
    if smallest_group <= 1:
        return sorted({*own, *grid})
    kept: list[float] = []
    for time in own + grid:
        # The AUC at a horizon is published, whether it is drawn or not.
        others = sorted(kept if time in own else kept + followed)
        at = bisect_left(others, time)
        if all(are_apart(time, other) for other in others[max(at - 1, 0) : at + 1]):
            kept.append(time)
    return sorted(kept)


def _round_times(end: float) -> list[float]:
    span = Decimal(repr(end))
    unit = Decimal(10) ** (span / MOST_STEPS).adjusted()
    step = next(unit * factor for factor in (1, 2, 5, 10) if unit * factor * MOST_STEPS >= span)
    return [float(step * k) for k in range(1, int(span / step) + 1)]
