"""Bootstrap a band around the curve: the sensitivity at each fixed specificity."""

import numpy as np

from roc_engine.authoring import Columns, Findings, Interval, Undefined
from roc_engine.methods.roc import simultaneous
from roc_engine.methods.roc.stops import Stops
from roc_engine.stats import intervals
from roc_engine.stats.auc_intervals import newcombe
from roc_engine.stats.coarsening import withheld
from roc_engine.stats.independence import group_units, too_few
from roc_engine.stats.ranking import Floats, Staircase, search_rows
from roc_engine.stats.resampling import Resampler

# Specificities are whole percentages, so a match with the curve is decided in integers.
PERCENTAGES = np.arange(101)
_NAMED = range(10, 100, 10)
_NO_WIDTH = Undefined("the resamples do not vary")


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


def add_band(
    findings: Findings, stops: Stops, level: float, resampler: Resampler, *, widens: bool = False
) -> None:
    """Add the pointwise band, and its values at every tenth percentage of specificity."""
    ranking, sample = stops.ranking, stops.ranking.sample
    hidden = withheld(sample)
    resampled = (
        hidden
        or too_few(sample)
        or intervals.usable(resampler.bootstrap([ranking], lambda d: sensitivities(d.staircase)))
    )
    observed = sensitivities(ranking.staircase)[0]
    limits: list[Interval | Undefined]
    if isinstance(resampled, Undefined):
        limits = [resampled] * len(PERCENTAGES)
    else:
        ends = np.quantile(resampled, intervals.tails(level), axis=0).T.tolist()
        drawn = [Interval(*each) for each in ends]
        if widens:
            drawn = _widened(drawn, observed, *group_units(sample), level)
        low, high = np.array([each[:2] for each in drawn]).T
        findings.draw("band", lambda: _outline(stops, low, high), aggregate=True)
        limits = [each if each.high - each.low > 1e-13 else _NO_WIDTH for each in drawn]
    _add_named(findings, stops, limits, resampled)


def add_simultaneous_band(
    findings: Findings, stops: Stops, level: float, resampler: Resampler
) -> None:
    """Add the band for the whole curve. `stops` must have the block's cut-offs already."""
    sample = stops.ranking.sample
    shift = withheld(sample) or too_few(sample) or simultaneous.shift_of(stops, level, resampler)
    limits: list[Interval | Undefined]
    if isinstance(shift, Undefined):
        limits = [shift] * len(PERCENTAGES)
    else:
        fine = np.arange(401) / 400  # every fourth is a whole percentage
        low, high = simultaneous.edges(stops, shift, fine)
        findings.draw("band", lambda: {"x": 1 - fine, "low": low, "high": high}, aggregate=True)
        limits = list(map(Interval, low[::4].tolist(), high[::4].tolist()))
    for axis in simultaneous.Shift._fields:
        distance = shift if isinstance(shift, Undefined) else getattr(shift, axis)
        findings.add(f"band.shift.{axis}", distance, "proportion")
    _add_named(findings, stops, limits, shift)


def _add_named(
    findings: Findings, stops: Stops, limits: list[Interval | Undefined], band: object
) -> None:
    sample, observed = stops.ranking.sample, sensitivities(stops.ranking.staircase)[0]
    hidden = withheld(sample)
    for percent in _NAMED:
        name = f"band.{percent}.sensitivity"
        findings.estimate(name, hidden or observed[percent], limits[percent], "proportion")
    if isinstance(band, Undefined) and not hidden:
        text = f"The band is not defined: {band.reason}."
        findings.note("no-band", text, curve=sample.curve.name or None)


def _widened(
    limits: list[Interval], observed: Floats, m: int, n: int, level: float
) -> list[Interval]:
    """Widen the bootstrap's limits to score intervals, as resamples lack what the sample lacks."""
    widened = []
    for percent, (own, share) in enumerate(zip(limits, observed.tolist(), strict=True)):
        own = intervals.outer(own, intervals.binomial(share * m, m, level, "wilson"))
        if (beyond := max(n * min(percent, 100 - percent) / 100, 1)) < 5:
            own = intervals.outer(own, newcombe(share, m, beyond, level))
        widened.append(own)
    return widened


def _outline(stops: Stops, low: Floats, high: Floats) -> Columns:
    drawn = PERCENTAGES
    if stops.ranking.sample.curve.is_coarse:
        # The limits step where the cases are, so they are drawn no finer than the curve.
        _, tn = stops.coarsening.negatives(stops.allowed)
        drawn = np.unique((100 * tn / stops.ranking.n).round().astype(int))
    return {"x": 1 - drawn / 100, "low": low[drawn], "high": high[drawn]}
