"""Draw the figures of a follow-up study."""

import math

from roc_docs_plugin.api import (
    CHANCE,
    Area,
    Axis,
    Chart,
    Layer,
    Line,
    Points,
    Prose,
    Rules,
    per_curve,
    selection,
)
from roc_docs_plugin.methods.time_dependent import wording
from roc_docs_plugin.methods.time_dependent.wording import Analysis, WordedHorizon

# More bands than this hide one another.
MOST_BANDS = 3


def _rows_remarks(analysis: Analysis) -> list[str]:
    remarks = selection(analysis)
    if analysis.keys.competing:
        remarks.insert(0, "Those with a competing event count as controls.")
    return remarks


def _numbers(analysis: Analysis, names: list[str]) -> list[float]:
    return [math.nan if number is None else number for number in map(analysis.number, names)]


def curve(analysis: Analysis) -> list[Chart]:
    """Draw one figure for each horizon that has a curve."""
    first = analysis.curves[0].prefix
    return [
        _roc_curve(analysis, horizon)
        for horizon in wording.horizons(analysis)
        if analysis.record.series[f"{first}{horizon.prefix}curve"]
    ]


def _roc_curve(analysis: Analysis, horizon: WordedHorizon) -> Chart:
    layers: list[Layer] = [CHANCE]
    entries = []
    for style, own in enumerate(analysis.curves):
        series = analysis.record.series[f"{own.prefix}{horizon.prefix}curve"]
        area = per_curve.legend_estimate(analysis, f"{own.prefix}{horizon.prefix}auc")
        entries.append(f"{analysis.heading(own)}: AUC\xa0{area}")
        layers.append(Line(series["x"], series["y"], style, entries[-1]))
        if analysis.figure.shade:
            layers.append(Area(series["x"], [0] * len(series["x"]), series["y"], style))
        for cutoff in wording.cutoffs(analysis, own, horizon):
            names = [f"{cutoff.prefix}sensitivity", f"{cutoff.prefix}specificity"]
            sensitivity, specificity = _numbers(analysis, names)
            label = (
                f"{cutoff.condition}: sensitivity\xa0{analysis.text(names[0])}, "
                f"specificity\xa0{analysis.text(names[1])}"
            )
            layers.append(Points([1 - specificity], [sensitivity], style, label, cutoff.number))
    return Chart(
        f"roc-curve-{horizon.prefix.split('.')[1]}",
        f"ROC curve for the event by {horizon.words}. {'; '.join(entries)}.",
        Axis("1 − specificity"),
        Axis(f"Sensitivity for the event by {horizon.words}"),
        layers,
        [
            wording.sizes(analysis, horizon),
            *_rows_remarks(analysis),
            *per_curve.coarseness(analysis, "segment"),
        ],
    )


def over_time(analysis: Analysis) -> list[Chart | Prose]:
    horizons = wording.estimated_horizons(analysis)
    if not horizons:
        return []
    if not per_curve.is_drawn(analysis, "over_time"):
        why = (
            "At no time are there enough cases, and enough participants still followed, to draw it."
        )
        return [Prose("The AUC over time is not drawn", [why])]
    has_bands = len(analysis.curves) <= MOST_BANDS
    layers: list[Layer] = []
    lowest, found = 0.45, []
    for style, own in enumerate(analysis.curves):
        series = analysis.record.series[f"{own.prefix}over_time"]
        names = [f"{own.prefix}{horizon.prefix}auc" for horizon in horizons]
        areas = _numbers(analysis, names)
        if has_bands:
            layers.append(Area(series["x"], series["low"], series["high"], style))
        layers.append(Line(series["x"], series["y"], style, analysis.heading(own)))
        layers.append(Points([horizon.time for horizon in horizons], areas, style, shape=style))
        lowest = min(lowest, *areas, *series["low" if has_bands else "y"])
        marks = (
            f"{analysis.text(name)} at {at.words}" for name, at in zip(names, horizons, strict=True)
        )
        found.append(f"{analysis.heading(own)}: {', '.join(marks)}")
    layers.append(Points([], [], None, "Chosen horizons"))
    if has_bands:
        layers.append(Area([], [], [], None if analysis.several else 0, f"Pointwise {analysis.ci}"))
    layers.append(Rules(y=[0.5], label="Chance"))
    remarks = [wording.cohort(analysis), *_rows_remarks(analysis)]
    if (fewest := analysis.curves[0].smallest_group) > 1:
        remarks.append(f"For privacy, each step of a line spans at least {fewest} events.")
    unit = analysis.keys.time_unit
    return [
        Chart(
            "auc-over-time",
            f"The AUC against the horizon. {'; '.join(found)}.",
            Axis(
                f"Horizon ({unit})" if unit else "Horizon",
                0,
                1.04 * horizons[-1].time,
                bounded=False,
            ),
            Axis("AUC for the event by the horizon", math.floor(10 * lowest) / 10, 1),
            layers,
            remarks,
            aspect=0.7,
        )
    ]
