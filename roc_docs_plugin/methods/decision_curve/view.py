"""Make the tables and figures of `method: decision-curve`."""

import math

from roc_docs_plugin.api import (
    FLOW,
    Axis,
    Cell,
    Chart,
    Layer,
    Line,
    Output,
    Points,
    Subject,
    Table,
    View,
    follow_up,
    grouping,
    measures,
    per_curve,
    percent,
)
from roc_docs_plugin.methods.decision_curve.report import REPORT, censoring, clustering, compared
from roc_engine.authoring import Curve
from roc_engine.methods.decision_curve.keys import DecisionCurveKeys

Analysis = Subject[DecisionCurveKeys]


def _intervals(analysis: Analysis) -> str:
    return f"{analysis.ci}s combine the Wilson intervals of the counts{clustering(analysis)}."


def _prevalence(analysis: Analysis) -> str:
    horizon, words = follow_up.by_horizon(analysis), measures.prevalence_words(analysis)
    return words.replace("prevalence", f"observed risk{horizon}", 1) if horizon else words


def summary(analysis: Analysis) -> list[Table]:
    def row(own: Curve, name: str, risk: float) -> list[Cell | str]:
        prefix = f"{own.prefix}at.{name}."
        everyone = f"{prefix}treat_all"
        return [
            Cell(percent(risk), analysis.label(own) if analysis.several else ""),
            analysis.cell(f"{prefix}net_benefit"),
            analysis.text(everyone) if analysis.keys.prevalence else analysis.cell(everyone),
            analysis.cell(f"{prefix}interventions_avoided"),
        ]

    rows = [
        row(own, name, risk)
        for name, risk in analysis.keys.named_thresholds.items()
        for own in analysis.curves
    ]
    by_group = grouping.by_group(analysis, {c.name: analysis.sizes(c) for c in analysis.curves})
    sizes = per_curve.shared_sizes(analysis) or [f"{n} for {own}" for own, n in by_group.items()]
    notes = [
        "Net benefit is true positives per person, less false positives weighted by the "
        "threshold's odds. It is 0 if nobody is treated. Interventions avoided are per "
        "person, against treating all, and net of the cases missed.",
        f"The data are from {'; '.join(sizes)}. Net benefit is at {_prevalence(analysis)}.",
        _intervals(analysis),
        *censoring(analysis),
        *per_curve.study_notes(analysis),
    ]
    header = ["Threshold", "Net benefit", "Treating all", "Interventions avoided"]
    caption = grouping.caption(analysis, "Net benefit of treating from a threshold risk")
    return [Table("summary", caption, header, rows, notes)]


def comparison(analysis: Analysis) -> list[Table]:
    def row(a: Curve, b: Curve, name: str, risk: float) -> list[Cell | str]:
        value = f"{a.name}.vs.{b.name}.at.{name}.difference"
        heading = Cell(percent(risk), f"{analysis.label(a)} − {analysis.label(b)}")
        return [heading, Cell(analysis.text(value)), analysis.interval(value)]

    rows = [
        row(a, b, name, risk)
        for a, b in compared(analysis)
        for name, risk in analysis.keys.named_thresholds.items()
    ]
    caption = grouping.caption(analysis, "Differences in net benefit")
    header = ["Threshold", "Difference", analysis.ci]
    note = f"The scores are compared on the same participants. {_intervals(analysis)}"
    return [Table("comparison", caption, header, rows, [note])] if rows else []


def _benefit_axis(lowest: float, highest: float) -> Axis:
    """Make an axis that passes the lowest mark, and ends at a round number below 0."""
    low, high = min(-0.1 * highest, 1.1 * lowest), 1.08 * highest
    least_step = (high - low) / 6
    power = 10.0 ** math.floor(math.log10(least_step))
    step = next(factor * power for factor in (1, 2, 5, 10) if factor * power >= least_step)
    return Axis("Net benefit", math.floor(low / step) * step, high, bounded=False)


def curve(analysis: Analysis) -> list[Chart]:
    if not per_curve.is_drawn(analysis):
        return []
    remarks = []
    (start, end), thresholds = analysis.keys.span, analysis.keys.named_thresholds
    prevalences = {analysis.number(f"{own.prefix}prevalence") or 0 for own in analysis.curves}
    layers: list[Layer] = []
    policies: dict[str, Layer] = {}  # by label, as the scores of one group share theirs
    found, highest, lowest = [], max(prevalences) / 20, 0.0
    for style, own in enumerate(analysis.curves):
        series = analysis.record.series[f"{own.prefix}curve"]
        if not series:
            withheld = per_curve.withheld_entry(analysis, own)
            remarks.append(
                f"{analysis.heading(own)} is not drawn." if own.is_apparent else withheld
            )
            continue
        highest = max([highest, *series["y"], *series["treat_all"]])
        names = [f"{own.prefix}at.{name}.net_benefit" for name in thresholds]
        benefits = [math.nan if (b := analysis.number(name)) is None else b for name in names]
        marked = zip(thresholds.values(), benefits, strict=True)
        in_range = [
            benefit for risk, benefit in marked if start <= risk <= end and not math.isnan(benefit)
        ]
        highest, lowest = max([highest, *in_range]), min([lowest, *in_range])
        layers.append(Line(series["x"], series["y"], style, per_curve.legend_entry(analysis, own)))
        layers.append(Points(list(thresholds.values()), benefits, style, shape=style))
        at = zip(map(analysis.text, names), map(percent, thresholds.values()), strict=True)
        found.append(f"{analysis.label(own)}: {', '.join(map(' at '.join, at))}")
        if len(prevalences) > 1:
            label = f"Treat all, {grouping.group(analysis, own)}"
            policies.setdefault(
                label, Line(series["x"], series["treat_all"], style, label, thin=True)
            )
        else:
            policies["Treat all"] = Line(series["x"], series["treat_all"], None, "Treat all")
    layers.append(Points([], [], None, "Chosen thresholds"))
    layers += [*policies.values(), Line((start, end), (0, 0), None, "Treat none", solid=True)]
    return [
        Chart(
            "decision-curve",
            f"Decision curve: net benefit against threshold risk. {'; '.join(found)}.",
            Axis(f"Threshold risk{follow_up.by_horizon(analysis)}", start, end, bounded=True),
            _benefit_axis(lowest, highest),
            layers,
            [
                *remarks,
                f"Net benefit is at {_prevalence(analysis)}.",
                *per_curve.figure_remarks(analysis),
                *censoring(analysis),
            ],
            aspect=0.8,
        )
    ]


VIEW = View(
    {
        "summary": Output("The net benefit at each threshold.", summary),
        "curve": Output("Net benefit against the threshold.", curve, ("curve",)),
        "comparison": Output("The difference of each pair of scores.", comparison),
        "flow": FLOW,
        "report": REPORT,
        "checks": measures.CHECKS,
    },
    default=["curve", "summary", "comparison"],
)
