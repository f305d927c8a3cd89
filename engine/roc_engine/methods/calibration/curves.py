"""Estimate the share of cases at each predicted risk: in bins, and as a smooth curve."""

import math
from itertools import pairwise

import numpy as np

from roc_engine.authoring import Columns, Findings, Interval, Undefined, agreed, rows_per_person
from roc_engine.methods.calibration.keys import FEWEST_IN_BIN, CalibrationKeys
from roc_engine.methods.calibration.predictions import Predictions
from roc_engine.stats import intervals
from roc_engine.stats.coarsening import Coarsening
from roc_engine.stats.distributions import critical_t
from roc_engine.stats.independence import effective_size
from roc_engine.stats.intervals import expit
from roc_engine.stats.ranking import Floats, Ranking
from roc_engine.stats.sample import Sample
from roc_engine.stats.weighted import Linearized

# The quantiles at which the spline's knots stand, by the rows that the smaller group needs.
_KNOTS = ((100, (0.05, 0.35, 0.65, 0.95)), (10, (0.1, 0.5, 0.9)))
_EMPTY = Undefined("the bin is empty")  # in one imputed set


def add_bins(
    findings: Findings, rows: Predictions, edges: list[int], keys: CalibrationKeys
) -> None:
    findings.add("bins", len(edges) - 1, "count")
    for number, (start, end) in enumerate(pairwise(edges), 1):
        own, held = findings.under(f"bin.{number}"), rows[start:end]
        own.add("n", len(held), "count")
        own.add("cases", np.count_nonzero(held.is_case), "count")
        own.add("predicted", held.predicted().value if len(held) else _EMPTY, "risk")
        if isinstance(share := held.observed() if len(held) else _EMPTY, Undefined):
            own.estimate("observed", share, share, "proportion")
        else:
            own.estimate("observed", share.value, _share_interval(held, share, keys), "proportion")


def bin_edges(sample: Sample, risks: Floats, keys: CalibrationKeys) -> list[int]:
    """Cut the rows into equal parts, keeping ties whole. One too small joins a neighbour."""
    total, fewest = len(risks), FEWEST_IN_BIN * rows_per_person(keys)
    bins = min(keys.bins, total // fewest)
    edges = [0]
    # Bins of an unpublished file end where its other pictures are cut, whatever `bins` is.
    allowed = Coarsening(Ranking(sample)).positions if sample.curve.is_coarse else None
    for part in range(1, bins):
        end = int(risks.searchsorted(risks[part * total // bins - 1], "right"))
        if end == total:
            # The tie reaches the top, so it is a bin of its own.
            end = int(risks.searchsorted(risks[-1]))
        if allowed:
            end = allowed[int(abs(np.subtract(allowed, end)).argmin())]
        if min(end - edges[-1], total - end) >= fewest:
            edges.append(end)
    lowest = agreed(keys, f"{sample.curve.prefix}bins", risks[edges[1:]])
    return [0, *risks.searchsorted(lowest).tolist(), total]


def _share_interval(
    rows: Predictions, share: Linearized, keys: CalibrationKeys
) -> Interval | Undefined:
    """Return a bin's interval, for clustered or weighted rows at their effective sample size."""
    size = float(len(rows))
    if rows.units is not None and not rows.units.any():
        return Undefined("the bin's participants are all from one cluster")
    if rows.weighted:
        size = rows.weighted.effective_size(share, rows.among)
        if rows.weighted.sample.sampling:
            size *= (intervals.critical_z(keys.level) / critical_t(keys.level, rows.df())) ** 2
    elif rows.units is not None:
        error = rows.standard_error(share.influence)
        size = effective_size(share.value, error**2, np.bincount(rows.units))
    return intervals.binomial(share.value * size, size, keys.level, keys.proportions)


def distribution(sample: Sample, rows: Predictions) -> Columns:
    """Return round risks, each with the share of the rows that are below it.

    The last counts them all. Those of an unpublished file are where it may be cut.
    """
    risks, below = rows.risks, np.append(0, rows.represented.cumsum())
    step = 10.0 ** math.ceil(math.log10(max(risks[-1], 1e-9))) / 50
    edges = np.arange(math.floor(risks[-1] / step) + 2) * step
    if sample.curve.is_coarse:
        coarsening = Coarsening(Ranking(sample))
        # One edge for each cut, as a second would narrow down the risks on either side.
        stops = {at: risk for risk, at in coarsening.round_thresholds().items()}
        inner = [stops[at] for at in coarsening.positions[1:-1] if at in stops]
        edges = np.array([*inner, max(inner, default=1) + coarsening.step])
    edges = np.unique(np.append(0, edges).round(12).clip(0, 1))
    shares = np.where(edges < 1, below[risks.searchsorted(edges)] / below[-1], 1)
    if sample.curve.is_coarse:
        shares[edges > max(inner, default=0)] = 1  # the last bar also holds all higher risks
    return {"x": edges, "below": shares}


def smooth_curve(predictions: Predictions, level: float) -> Columns:
    """Fit a restricted cubic spline in the log odds, with as many knots as the rows can bear.

    Knots and grid are round numbers, so that neither gives away anyone's risk.
    """
    rows = predictions.uncertain
    cases = int(np.count_nonzero(rows.is_case))
    for fewest, quantiles in (*_KNOTS, (2, ())):
        if min(cases, len(rows) - cases) < fewest:
            continue
        knots = np.unique(np.quantile(rows.log_odds, quantiles).round(1))
        if model := rows.fit(_spline(rows.log_odds, knots)):
            grid = _grid(rows.risks)
            terms = _spline(np.log(grid / (1 - grid)), knots)
            linear = model.coefficients @ terms
            variance = np.einsum("ik,ij,jk->k", terms, model.covariance, terms)
            margin = critical_t(level, predictions.df()) * np.sqrt(np.maximum(variance, 0))
            band = {"low": expit(linear - margin), "high": expit(linear + margin)}
            # A sandwich from no more clusters than coefficients is singular.
            has_band = rows.units is None or rows.units.max() >= len(terms)
            return {"x": grid, "y": expit(linear)} | (band if has_band else {})
    return {}


def _spline(x: Floats, knots: Floats) -> Floats:
    """Return a constant, x, and cubics that cancel to a straight line beyond the outer knots."""
    terms = [np.ones_like(x), x]
    if len(knots) > 2:
        beyond = np.maximum(x - knots[:, None], 0)
        cubes = beyond * beyond * beyond
        spans = (cubes[:-1] - cubes[-1]) / (knots[-1] - knots[:-1, None])
        terms += list((spans[:-1] - spans[-1]) / (knots[-1] - knots[0]))
    return np.array(terms)


def _grid(risks: Floats) -> Floats:
    """Space round numbers across all but the outlying risks."""
    low, high = np.quantile(risks, [0.01, 0.99]).tolist()
    step = 10.0 ** math.ceil(math.log10(max(high, 1e-12))) / 20
    grid = np.linspace(math.floor(low / step) * step, (math.floor(high / step) + 1) * step, 101)
    return grid[(grid > 0) & (grid < 1)]
