"""Make the tables and figures of `method: precision-recall`."""

from roc_docs_plugin.api import (
    FLOW,
    Area,
    Axis,
    Chart,
    Layer,
    Line,
    Output,
    Subject,
    Table,
    View,
    grouping,
    joined,
    measures,
    per_curve,
)
from roc_docs_plugin.methods.precision_recall.report import REPORT, directions, interval_method
from roc_engine.methods.precision_recall.keys import PrecisionRecallKeys

Analysis = Subject[PrecisionRecallKeys]


def summary(analysis: Analysis) -> list[Table]:
    columns = {"Average precision": "average_precision", "Prevalence": "prevalence"}
    if analysis.keys.prevalence:
        columns |= {
            "Sample's average precision": "sample.average_precision",
            "Sample's prevalence": "sample.prevalence",
        }
    notes = [
        f"Precision is at {measures.prevalence_words(analysis)}, "
        "which is also what a useless score would get.",
        f"{directions(analysis)} indicate a case.",
    ]
    if "resamples" in analysis:
        notes.append(f"{analysis.ci}s are {interval_method(analysis)}.")
    return [per_curve.table(analysis, "Average precision", columns, notes)]


def curve(analysis: Analysis) -> list[Chart]:
    if not per_curve.is_drawn(analysis):
        return []
    remarks = []
    layers: list[Layer] = []
    chances: dict[float, list[int]] = {}
    entries = []
    for style, own in enumerate(analysis.curves):
        series = analysis.record.series[f"{own.prefix}curve"]
        if not series:
            remarks.append(per_curve.withheld_entry(analysis, own))
            continue
        estimate = per_curve.legend_estimate(analysis, f"{own.prefix}average_precision")
        entries.append(per_curve.legend_entry(analysis, own, f"average precision {estimate}"))
        layers.append(Line(series["x"], series["y"], style, entries[-1]))
        if analysis.figure.shade:
            layers.append(Area(series["x"], [0] * len(series["x"]), series["y"], style))
        chances.setdefault(analysis.number(f"{own.prefix}prevalence") or 0, []).append(style)
    for prevalence, styles in chances.items():
        if len(chances) == 1:
            label = f"Chance, at {measures.prevalence_words(analysis)}"
            layers.append(Line((0, 1), (prevalence, prevalence), None, label))
            continue
        sharing = [analysis.curves[style] for style in styles]
        label = (
            f"Chance for {joined(list(map(analysis.label, sharing)))}: "
            f"prevalence\xa0{analysis.text(sharing[0].prefix + 'prevalence')}"
        )
        layers.append(Line((0, 1), (prevalence, prevalence), styles[0], label, thin=True))
    return [
        Chart(
            "precision-recall",
            f"Precision-recall curve{'s' if analysis.several else ''} of "
            f"{grouping.assessed(analysis)}. Precision is at "
            f"{measures.prevalence_words(analysis)}. {'; '.join(entries)}.",
            Axis("Recall (sensitivity)"),
            Axis("Precision (positive predictive value)"),
            layers,
            remarks + per_curve.figure_remarks(analysis, "step"),
        )
    ]


VIEW = View(
    {
        "summary": Output("The average precision with its interval.", summary),
        "curve": Output("The precision-recall curve.", curve, ("curve",)),
        "flow": FLOW,
        "report": REPORT,
        "checks": measures.CHECKS,
    },
    default=["summary", "curve"],
)
