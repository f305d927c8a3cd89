"""A band that holds the whole true curve: Campbell's (1994) band of fixed width.

The curve is shifted up and to the left, and down and to the right, by a distance that so many of
the resamples' curves stay within. A distance of 1 moves the sensitivity by 1/√cases, and the
specificity by 1/√controls.
"""

import math
from typing import NamedTuple

import numpy as np

from roc_engine.authoring import Undefined
from roc_engine.methods.roc.stops import Stops
from roc_engine.stats import intervals
from roc_engine.stats.independence import group_units
from roc_engine.stats.ranking import Floats, Staircase
from roc_engine.stats.resampling import Draw, Resampler


class Shift(NamedTuple):
    """How far the band's edges lie from the curve, along each axis."""

    sensitivity: float
    specificity: float


def _corners(curves: Staircase) -> tuple[Floats, Floats]:
    """Return 1 − specificity and the sensitivity at both ends of each step, from the origin."""

    def path(starts: Floats, ends: Floats) -> Floats:
        steps = np.stack([starts[:, ::-1], ends[:, ::-1]], axis=2).reshape(len(starts), -1)
        return np.pad(steps, ((0, 0), (1, 1)), constant_values=((0, 0), (0, 1)))

    x = path(1 - curves.upto / curves.n, 1 - curves.below / curves.n)
    return x, path((curves.tp - curves.cases) / curves.m, curves.tp / curves.m)


def shift_of(stops: Stops, level: float, resampler: Resampler) -> Shift | Undefined:
    """Bootstrap the band's width."""
    ranking = stops.ranking
    up, across = map(math.sqrt, group_units(ranking.sample))

    def turned(curves: Staircase) -> tuple[Floats, Floats]:
        """Return each corner's place along the curve, which a shift keeps, and its height."""
        x, y = _corners(curves)
        return across * x + up * y, up * y

    (places,), (heights,) = turned(ranking.staircase)

    def distance(own_places: Floats, own_heights: Floats) -> float:
        at_own = own_heights - np.interp(own_places, places, heights)
        at_observed = heights - np.interp(places, own_places, own_heights)
        return float(max(abs(at_own).max(), abs(at_observed).max()))

    def distances(draw: Draw) -> Floats:
        return np.array(list(map(distance, *turned(draw.staircase))))

    resampled = intervals.usable(resampler.bootstrap([ranking], distances))
    if isinstance(resampled, Undefined):
        return resampled
    # Resamples lack what the sample lacks: by the rule of three, 3 / cases may lie below them all.
    least = -math.log(1 - level) / min(up, across)
    reach = max(float(np.quantile(resampled, level)), least)
    return Shift(reach / up, reach / across)


def edges(stops: Stops, shift: Shift, specificities: Floats) -> tuple[Floats, Floats]:
    """Return the lowest and the highest sensitivity at each specificity.

    For an unpublished file the curve that is shifted is the one drawn, which tells nothing new.
    """
    if stops.ranking.sample.curve.is_coarse:
        drawn = stops.coarsening.curve(stops.cutoffs)
        x, y = np.asarray(drawn["x"]), np.asarray(drawn["y"])
    else:
        (x,), (y,) = _corners(stops.ranking.staircase)
    low = np.interp(1 - specificities - shift.specificity, x, y, left=0) - shift.sensitivity
    high = np.interp(1 - specificities + shift.specificity, x, y) + shift.sensitivity
    return low.clip(0, 1), high.clip(0, 1)
