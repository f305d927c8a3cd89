"""Make the tables and figures of `method: multiclass`."""

from roc_docs_plugin.api import (
    CHANCE,
    Axis,
    Cell,
    Chart,
    Layer,
    Line,
    Output,
    Table,
    View,
    capitalized,
    exclusions,
    joined,
    measures,
    per_curve,
    selection,
)
from roc_docs_plugin.methods.multiclass import wording
from roc_docs_plugin.methods.multiclass.report import REPORT
from roc_docs_plugin.methods.multiclass.wording import Analysis


def _topic(analysis: Analysis) -> str:
    """Name the subject: `CA-125, by grade`."""
    return (
        f"{wording.marker(analysis)}, by {analysis.column_label(analysis.keys.outcome or 'class')}"
    )


def _sizes(analysis: Analysis) -> str:
    sizes = [
        f"“{analysis.label(own)}” (n\xa0=\xa0{analysis.text(own.prefix + 'n')})"
        for own in analysis.curves
    ]
    clusters = f", in {analysis.text('clusters')} clusters" if "clusters" in analysis else ""
    return f"The classes are {joined(sizes)}{clusters}."


def _table(analysis: Analysis, name: str, caption: str, aucs: list[tuple[str, str]]) -> Table:
    meaning = "a higher class" if wording.is_ordered(analysis) else "their own class"
    notes = [
        f"{capitalized(analysis.keys.direction)} scores indicate {meaning}. {analysis.ci}s are "
        f"{wording.interval_method(analysis, [auc for _, auc in aucs])}.",
        _sizes(analysis),
        *exclusions(analysis),
    ]
    rows = [
        [Cell(capitalized(words)), Cell(analysis.text(auc)), analysis.interval(auc)]
        for words, auc in aucs
    ]
    return Table(
        name, f"{caption}: {_topic(analysis)}", ["Classes", "AUC", analysis.ci], rows, notes
    )


def summary(analysis: Analysis) -> list[Table]:
    aucs = [("Mean of all pairs (Hand and Till)", "auc")]
    aucs += [(words, auc) for _, words, auc in wording.splits(analysis)]
    if not wording.is_ordered(analysis):
        aucs.append(("Mean of each against the rest", "macro_auc"))
    return [_table(analysis, "summary", "Area under the ROC curve (AUC)", aucs)]


def pairs(analysis: Analysis) -> list[Table]:
    aucs = [(f"{a} and {b}", auc) for a, b, auc in wording.pairs(analysis)]
    return [_table(analysis, "pairs", "AUC for each pair of classes", aucs)]


def curve(analysis: Analysis) -> list[Chart]:
    if not per_curve.is_drawn(analysis):
        return []
    layers: list[Layer] = [CHANCE]
    for style, (own, words, auc) in enumerate(wording.splits(analysis)):
        series = analysis.record.series[f"{own.prefix}curve"]
        label = f"{capitalized(words)}: AUC\xa0{per_curve.legend_estimate(analysis, auc)}"
        layers.append(Line(series["x"], series["y"], style, label))
    overall = (
        f"The mean AUC of all pairs of classes (Hand and Till) was {analysis.estimate('auc')}."
    )
    entries = "; ".join(layer.label for layer in layers[1:])
    return [
        Chart(
            "roc-curves",
            f"ROC curves of {_topic(analysis)}. {entries}. {overall}",
            Axis("1 − specificity"),
            Axis("Sensitivity"),
            layers,
            [
                f"The figure shows {_topic(analysis)}.",
                _sizes(analysis),
                overall,
                *selection(analysis),
                *per_curve.coarseness(analysis, "segment"),
            ],
        )
    ]


VIEW = View(
    {
        "summary": Output("The Hand-Till AUC, and each class's against the rest.", summary),
        "curve": Output("Each class's ROC curve against the rest.", curve, ("curve",)),
        "pairs": Output("The AUC of each pair of classes.", pairs),
        "report": REPORT,
        "checks": measures.CHECKS,
    },
    default=["summary", "curve", "pairs"],
)
