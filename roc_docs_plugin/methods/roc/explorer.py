"""Build the explorer, whose every stop has its numbers already computed and printed."""

from typing import Any

from msgspec.structs import replace

from roc_docs_plugin.api import (
    CHANCE,
    Axis,
    Chart,
    Explorer,
    Line,
    Points,
    capitalized,
    grouping,
    per_curve,
    tabled,
    typeset,
    weighting,
)
from roc_docs_plugin.methods.roc import charts, wording
from roc_docs_plugin.methods.roc.wording import Analysis
from roc_engine.authoring import Curve, Value


def explorer(analysis: Analysis) -> list[Explorer]:
    series = analysis.record.series
    listed = (
        curve for curve in analysis.curves if series[f"{curve.prefix}explorer"].get("threshold")
    )
    return [_explorer(analysis, curve) for curve in listed]


def _shares(row: dict[str, float]) -> dict[str, float]:
    """Return a weighted table, from which predictive values follow. More digits tell weights."""
    found, cleared = row["sensitivity"], row["specificity"]
    shares = {"tp": found, "fn": 1 - found, "tn": cleared, "fp": 1 - cleared}
    return {cell: float(f"{share:.4g}") for cell, share in shares.items()}


def _explorer(analysis: Analysis, curve: Curve) -> Explorer:
    columns = analysis.record.series[f"{curve.prefix}explorer"]
    rows = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
    rows.sort(key=lambda row: row["threshold"])
    histograms = charts.histograms(analysis, curve, [])
    low, high = histograms.x.low, histograms.x.high

    cuts = [cut for cut in wording.cuts(analysis, curve) if cut.exists]
    own = {cut.printed_score: analysis.text(f"{cut.prefix}threshold") for cut in cuts}

    def stop(row: dict[str, float]) -> dict[str, Any]:
        threshold = row["threshold"]
        at = charts.cut_position(analysis, curve, threshold)
        text = (
            curve.levels[int(threshold) - 1]
            if curve.levels
            else own.get(threshold) or typeset(repr(threshold).removesuffix(".0"))
        )
        return {
            "cutoff": wording.condition(analysis, curve, text),
            **{
                name: tabled(Value(row[name], "proportion"))
                for name in ("sensitivity", "specificity")
            },
            **{cell: int(row[cell]) for cell in ("tp", "fp", "fn", "tn")},
            **({"weighted": _shares(row)} if weighting.is_weighted(analysis) else {}),
            # Where to draw, as shares of each plot.
            "x": round(1 - row["specificity"], 4),
            "y": round(row["sensitivity"], 4),
            "at": round(min(max((at - low) / (high - low), 0), 1), 4),
        }

    # It starts at the block's first cut-off, or else in the middle.
    first = next(iter(cuts), None)
    positives = (
        sum(analysis.number(first.prefix + cell) or 0 for cell in ("tp", "fp")) if first else 0
    )
    start = min(range(len(rows)), key=lambda i: abs(rows[i]["tp"] + rows[i]["fp"] - positives))
    start, stops = start if first else len(rows) // 2, list(map(stop, rows))
    # Files and paper have no slider, so the charts themselves mark where it starts.
    marked = stops[start]
    legend = "{cutoff}: sensitivity\xa0{sensitivity}, specificity\xa0{specificity}".format(**marked)
    assert isinstance(histograms.y, Axis)
    at, reach = low + marked["at"] * (high - low), histograms.y.high
    line = Line([at, at], [-reach, reach], None), Points([at], [reach], None, legend)
    points, label = analysis.record.series[f"{curve.prefix}curve"], grouping.named(analysis, curve)
    auc = analysis.text(curve.prefix + ("pooled.auc" if analysis.keys.folds else "auc"))
    pooled = ["The curve is of all folds together."] if analysis.keys.folds else []
    return Explorer(
        Chart(
            "explorer",
            f"ROC curve of {label}, with an AUC of {auc}.",
            charts.X_AXIS,
            charts.Y_AXIS,
            [
                CHANCE,
                Line(points["x"], points["y"]),
                Points([marked["x"]], [marked["y"]], 0, legend),
            ],
            [*pooled, *per_curve.coarseness(analysis, "step")],
        ),
        replace(histograms, layers=[*histograms.layers, *line]),
        label,
        (capitalized(analysis.cases), capitalized(analysis.controls)),
        stops,
        start,
        analysis.keys.prevalence,
    )
