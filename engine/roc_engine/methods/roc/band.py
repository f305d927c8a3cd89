"""Bootstrap a pointwise band: the sensitivity at each fixed specificity."""

import numpy as np

from roc_engine.methods.roc.stops import Stops
from roc_engine.results.findings import Columns, Findings, Undefined
from roc_engine.stats import intervals
from roc_engine.stats.coarsening import withheld
from roc_engine.stats.independence import too_few
from roc_engine.stats.ranking import Floats, Staircase, search_rows
from roc_engine.stats.resampling import Resampler

# Specificities are whole percentages, so a match with the curve is decided in integers.
PERCENTAGES = np.arange(101)
_NAMED = range(10, 100, 10)


def sensitivities(curves: Staircase) -> Floats:
    """Return the highest sensitivity at each specificity, interpolating along ties."""
    needed = PERCENTAGES * curves.n
    step = search_rows(curves.below, -(-needed // 100))
    # The step before that one misses the specificity, but may reach it part of the way along.
    rows, last = np.arange(len(step))[:, None], np.maximum(step - 1, 0)
    cases, below, upto = (part[rows, last] for part in (curves.cases, curves.below, curves.upto))
    reached = np.maximum(100 * upto - needed, 0) / np.maximum(100 * (upto - below), 1)
    tp = curves.tp[rows, last] - np.where(step > 0, cases * (1 - reached), 0)
    return tp / curves.m


def add_band(findings: Findings, stops: Stops, level: float, resampler: Resampler) -> None:
    ranking, sample = stops.ranking, stops.ranking.sample
    hidden = withheld(sample)
    resampled = (
        hidden
        or too_few(sample)
        or intervals.usable(resampler.bootstrap([ranking], lambda d: sensitivities(d.staircase)))
    )
    observed = sensitivities(ranking.staircase)[0]
    for percent in _NAMED:
        name = f"band.{percent}.sensitivity"
        value = hidden or observed[percent]
        if isinstance(resampled, Undefined):
            findings.estimate(name, value, resampled, "proportion")
        else:
            interval = intervals.percentile(resampled[:, percent], level)
            findings.estimate(name, value, interval, "proportion")
    if not isinstance(resampled, Undefined):
        low, high = np.quantile(resampled, intervals.tails(level), axis=0)
        findings.draw("band", lambda: _outline(stops, low, high), aggregate=True)
    elif not hidden:
        text = f"The band is not defined: {resampled.reason}."
        findings.note("no-band", text, curve=sample.curve.name or None)


def _outline(stops: Stops, low: Floats, high: Floats) -> Columns:
    drawn = PERCENTAGES
    if stops.ranking.sample.curve.is_coarse:
        # The limits step where the cases are, so they are drawn no finer than the curve.
        _, tn = stops.coarsening.negatives(stops.allowed)
        drawn = np.unique((100 * tn / stops.ranking.n).round().astype(int))
    return {"x": 1 - drawn / 100, "low": low[drawn], "high": high[drawn]}
