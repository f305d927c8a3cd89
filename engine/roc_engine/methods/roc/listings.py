"""Offer what there is to draw and list of one curve, to be worked out only if it is shown."""

import math
from collections.abc import Callable
from functools import partial
from itertools import pairwise

import numpy as np

from roc_engine.authoring import Columns, Findings, Value, stored
from roc_engine.methods.roc.keys import MOST_THRESHOLDS
from roc_engine.methods.roc.result import CurvePoints
from roc_engine.methods.roc.stops import MOST_EXPLORED, Stops
from roc_engine.stats.coarsening import note_withheld, withheld
from roc_engine.stats.confusion import MEASURES, Confusion, measure_or_reason
from roc_engine.stats.printing import score_text, threshold_value
from roc_engine.stats.ranking import Floats, Ranking
from roc_engine.stats.thinning import thinned

_LISTED_MEASURES = ("sensitivity", "specificity", "ppv", "npv", "youden")


def add_listings(findings: Findings, stops: Stops, prevalence: float | None) -> None:
    ranking = stops.ranking
    findings.curve_points[findings.prefix] = lambda: _points(ranking)
    if why := withheld(ranking.sample):
        what = "the drawn curve, listed scores and chosen cut-offs"
        note_withheld(findings, ranking.sample.curve.name, what, why)
    series: dict[str, Callable[[Stops], Columns]] = {
        "curve": drawn_curve,
        "distribution": _distribution,
        "explorer": _explorer,
    }
    tables: dict[str, Callable[[Stops], list[dict[str, Value]]]] = {
        "thresholds": partial(_thresholds, prevalence=prevalence),
        "counts": _counts,
    }
    for name, columns in series.items():
        findings.draw(name, dict if why else partial(columns, stops), aggregate=True)
    for name, rows in tables.items():
        findings.tabulate(name, list if why else partial(rows, stops), aggregate=True)


def _points(ranking: Ranking) -> CurvePoints:
    pooled = ranking.pooled
    missed, cleared = ranking.shares(pooled.cases_below, pooled.controls_below)
    return CurvePoints(ranking.sample.oriented(pooled.scores), 1 - missed, cleared)


def drawn_curve(stops: Stops) -> Columns:
    """Return the points to draw, which are coarse for an unpublished file."""
    if stops.ranking.sample.curve.is_coarse:
        return stops.coarsening.curve(stops.cutoffs)
    return _corners(stops.ranking)


def _corners(ranking: Ranking) -> Columns:
    """Return each step's two ends, from the origin. Ties make a step lean."""
    # Of a long curve, only the steps on each side of every small advance along either axis.
    # Two marks for each case already reach every step.
    marks = np.linspace(0, 1, min(2 * ranking.m, 4000) + 1)
    passed = (
        ranking.starts.searchsorted(marks * ranking.m),
        ranking.below.searchsorted(marks * ranking.n),
    )
    near = np.concatenate([place + offset for place in passed for offset in (-1, 0)])
    steps = np.flatnonzero(np.bincount(near.clip(0, len(ranking.steps) - 1)))[::-1]
    top, rise = ranking.staircase.tp[0, steps], ranking.staircase.cases[0, steps]
    tn = np.r_[ranking.n, np.c_[ranking.upto[steps], ranking.below[steps]].ravel(), 0]
    tp = np.r_[0, np.c_[top - rise, top].ravel(), ranking.m]
    moves = np.r_[True, (np.diff(tn) != 0) | (np.diff(tp) != 0)]
    missed, cleared = ranking.shares(ranking.m - tp[moves], tn[moves])
    return thinned(1 - cleared, 1 - missed)


def _table_at(ranking: Ranking, thresholds: list[float]) -> Confusion:
    negatives = np.array(list(map(ranking.negatives, thresholds)), np.int64).reshape(-1, 2)
    return Confusion.of(ranking, *negatives.T)


def _measures(ranking: Ranking, table: Confusion, prevalence: float | None) -> dict[str, Floats]:
    """Return the measures of tables of counts, with any weights."""
    if ranking.sample.sampling:
        missed, cleared = ranking.shares(table.fn, table.tn)
        table = Confusion(1 - missed, 1 - cleared, cleared, missed)
        prevalence = prevalence or ranking.sample.prevalence
    return table.measures(prevalence)


def _thresholds(stops: Stops, prevalence: float | None) -> list[dict[str, Value]]:
    ranking, thresholds = stops.ranking, stops.listed(MOST_THRESHOLDS)
    table = _table_at(ranking, thresholds)
    measures, is_round = _measures(ranking, table, prevalence), ranking.sample.curve.is_private
    return [
        {
            "threshold": threshold_value(
                threshold, [ranking], score_text(threshold) if is_round else None, is_round
            ),
            **{cell: stored(counts[row], "count") for cell, counts in table._asdict().items()},
            **{
                name: stored(measure_or_reason(name, measures[name][row]), MEASURES[name][0])
                for name in _LISTED_MEASURES
            },
        }
        for row, threshold in enumerate(thresholds)
    ]


def _explorer(stops: Stops) -> Columns:
    """Return the explorer's stops, each at the number that prints."""
    ranking = stops.ranking

    def printed(threshold: float) -> float:
        is_round = ranking.sample.curve.is_private or math.isinf(threshold)
        text = None if is_round else threshold_value(threshold, [ranking]).text
        return float(text) if text else threshold

    listed = [*map(printed, stops.listed(MOST_EXPLORED)), *stops.own]
    by_position = {stops.coarsening.position(t): t for t in listed if math.isfinite(t)}
    thresholds = [by_position[position] for position in sorted(by_position)]
    table = _table_at(ranking, thresholds)
    measures = _measures(ranking, table, None)
    rates = {name: measures[name] for name in ("sensitivity", "specificity")}
    return {"threshold": thresholds} | table._asdict() | rates


def _distribution(stops: Stops) -> Columns:
    ranking, (points, cases, controls) = stops.ranking, stops.bins
    if len(points) == len(cases):
        # Infinite ratings are drawn just beyond the others.
        finite = [point for point in points if math.isfinite(point)] or [0]
        reach = (max(finite) - min(finite)) / len(finite) or 1
        points = np.clip(np.array(points, float), min(finite) - reach, max(finite) + reach).tolist()
    name = "score" if len(points) == len(cases) else "edge"
    points = np.clip(np.array(points, float), -1e300, 1e300).tolist()  # or no axis has a length
    upwards = slice(None, None, 1 if ranking.sample.direction == "higher" else -1)
    below = ranking.shares(cases[upwards].cumsum(), controls[upwards].cumsum())
    of_cases, of_controls = np.diff(below, prepend=0)[:, upwards]
    return {name: points, "cases": of_cases, "controls": of_controls}


def _counts(stops: Stops) -> list[dict[str, Value]]:
    sample, (points, cases, controls) = stops.ranking.sample, stops.bins
    texts = [score_text(point, sample.levels) for point in points]
    if len(points) > len(cases):
        inner = texts[1:-1]
        if not inner:
            texts = ["any"]
        elif sample.direction == "higher":
            spans = [f"{low} to < {high}" for low, high in pairwise(inner)]
            texts = [f"< {inner[0]}", *spans, f"≥ {inner[-1]}"]
        else:
            spans = [f"> {low} to {high}" for low, high in pairwise(inner)]
            texts = [f"≤ {inner[0]}", *spans, f"> {inner[-1]}"]
    return [
        {
            "score": stored(text, "text"),
            "controls": stored(controls[row], "count"),
            "cases": stored(cases[row], "count"),
            "total": stored(cases[row] + controls[row], "count"),
        }
        for row, text in enumerate(texts)
    ]
