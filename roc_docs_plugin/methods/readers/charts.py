"""Draw the plot of readers, and the averaged curves."""

import math

from roc_docs_plugin.api import (
    CHANCE,
    Axis,
    Chart,
    Diamonds,
    Layer,
    Line,
    Points,
    Row,
    Rows,
    per_curve,
    selection,
)
from roc_docs_plugin.methods.readers import wording
from roc_docs_plugin.methods.readers.wording import Analysis


def _means(analysis: Analysis) -> str:
    return "; ".join(
        f"{wording.modality(analysis, own)} {analysis.estimate(f'{own.prefix}auc')}"
        for own in analysis.curves
    )


def _remarks(analysis: Analysis) -> list[str]:
    return [wording.sizes(analysis), *selection(analysis)]


def curve(analysis: Analysis) -> list[Chart]:
    if not per_curve.is_drawn(analysis):
        return []
    layers: list[Layer] = [CHANCE]
    for style, own in enumerate(analysis.curves):
        series = analysis.record.series[f"{own.prefix}curve"]
        area = per_curve.legend_estimate(analysis, f"{own.prefix}auc")
        label = f"{wording.modality(analysis, own)}: mean AUC {area}"
        layers.append(Line(series["x"], series["y"], style, label))
        for shape, (at, positive) in enumerate(wording.cutoffs(analysis).items()):
            y, x = (analysis.number(f"{own.prefix}{at}.{rate}") or 0 for rate in wording.RATES)
            label = f"{wording.modality(analysis, own)}: mean accuracy at {positive}"
            layers.append(Points([1 - x], [y], style, label, shape))
    remarks = [
        "A curve is the readers' mean sensitivity at each specificity.",
        *_remarks(analysis),
        *per_curve.coarseness(analysis, "segment of a reader's curve"),
    ]
    description = f"ROC curves, averaged over the readers. Mean AUC: {_means(analysis)}."
    axes = Axis("1 − specificity"), Axis("Sensitivity")
    return [Chart("mean-curves", description, *axes, layers, remarks)]


def forest(analysis: Analysis) -> list[Chart]:
    def drawn(names: list[str], part: str = "") -> list[float]:
        numbers = (analysis.number(name + part) for name in names)
        return [math.nan if number is None else number for number in numbers]

    def cells(name: str) -> list[str]:
        return [analysis.text(name), analysis.interval(name).text]

    rows: list[Row] = []
    layers: list[Layer] = []
    readers, lowest = wording.readers(analysis), 0.9
    for style, own in enumerate(analysis.curves):
        names, mean = [f"{own.prefix}{reader}.auc" for reader in readers], f"{own.prefix}auc"
        rows.append(Row(wording.modality(analysis, own), kind="heading"))
        places = range(len(rows), len(rows) + len(names))
        rows += [Row(label, right=cells(f"{own.prefix}{at}.auc")) for at, label in readers.items()]
        low, high = drawn(names, ".low"), drawn(names, ".high")
        layers.append(Points(drawn(names), places, style, x_low=low, x_high=high))
        limits = drawn([mean], ".low"), drawn([mean], ".high")
        layers.append(Diamonds(drawn([mean]), [len(rows)], *limits, style))
        rows.append(Row("Mean", right=cells(mean), kind="summary"))
        lowest = min(lowest, *(x for x in [*drawn(names), *low, *limits[0]] if not math.isnan(x)))
    return [
        Chart(
            "readers",
            f"Each reader's AUC in each modality. Means: {_means(analysis)}.",
            Axis("AUC", math.floor(lowest * 10) / 10, 1),
            Rows(rows, "Reader", right=["AUC", analysis.ci]),
            layers,
            _remarks(analysis),
        )
    ]
