"""Draw the paired forest plots, and the summary ROC plot."""

import math
from collections.abc import Iterable

from roc_docs_plugin.api import (
    CHANCE,
    Axis,
    Chart,
    Diamonds,
    Layer,
    Panels,
    Points,
    Region,
    Row,
    Rows,
    exclusions,
    percent,
)
from roc_docs_plugin.methods.meta_analysis import wording
from roc_docs_plugin.methods.meta_analysis.wording import MEASURES, Analysis
from roc_engine.methods.meta_analysis.keys import CELLS

# Each measure's own counts, which stand beside its plot.
_COUNTS = {"sensitivity": ("tp", "fn"), "specificity": ("tn", "fp")}


def _drawn(analysis: Analysis, prefixes: Iterable[str], suffix: str = "") -> list[float]:
    numbers = (analysis.number(prefix + suffix) for prefix in prefixes)
    return [math.nan if number is None else number for number in numbers]


def _marker_sizes(analysis: Analysis, cells: Iterable[str]) -> list[float]:
    """Size each study's marker by its people, but never too small to see."""
    counts = (_drawn(analysis, wording.studies(analysis), f".{cell}") for cell in cells)
    people = list(map(sum, zip(*counts, strict=True)))
    most = max(*people, 1)
    return [0.25 + size / most for size in people]


def _summary_words(analysis: Analysis) -> str:
    return "; ".join(f"summary {name} {analysis.estimate(name)}" for name in MEASURES)


def _forest(analysis: Analysis, measure: str) -> Chart:
    def estimate(name: str) -> list[str]:
        return [
            analysis.text(name),
            analysis.interval(name).text if wording.has(analysis, name) else "",
        ]

    studies, counts = wording.studies(analysis), _COUNTS[measure]
    rows = [
        Row(
            label,
            [analysis.text(f"{study}.{cell}") for cell in counts],
            estimate(f"{study}.{measure}"),
        )
        for study, label in studies.items()
    ]
    x, low, high = (
        _drawn(analysis, studies, f".{measure}{part}") for part in ("", ".low", ".high")
    )
    sizes = _marker_sizes(analysis, counts)
    layers: list[Layer] = [
        Points(x, range(len(rows)), shape=1, x_low=low, x_high=high, sizes=sizes)
    ]
    x, low, high = (_drawn(analysis, [measure], part) for part in ("", ".low", ".high"))
    layers.append(Diamonds(x, [len(rows)], low, high, style=1))
    rows.append(Row("Summary", right=estimate(measure), kind="summary"))
    heading = measure.capitalize()
    return Chart(
        measure,
        f"{heading} in each study. The summary is {analysis.estimate(measure)}.",
        Axis(heading, percent=True),
        Rows(rows, "Study", [cell.upper() for cell in counts], [heading, analysis.ci]),
        layers,
        exclusions(analysis),
    )


def forest(analysis: Analysis) -> list[Panels]:
    description = f"Forest plots of {wording.sizes(analysis)}: {_summary_words(analysis)}."
    return [Panels("forest", description, [_forest(analysis, measure) for measure in MEASURES])]


def curve(analysis: Analysis) -> list[Chart]:
    def place(prefixes: Iterable[str]) -> tuple[list[float], list[float]]:
        specificities = _drawn(analysis, prefixes, "specificity")
        return [1 - value for value in specificities], _drawn(analysis, prefixes, "sensitivity")

    level, remarks = percent(analysis.keys.level), [wording.sizes(analysis)]
    layers: list[Layer] = [CHANCE]
    x, y = place([f"{study}." for study in wording.studies(analysis)])
    layers.append(Points(x, y, 0, "Studies, by size", sizes=_marker_sizes(analysis, CELLS)))
    regions = {"confidence": "the summary", "prediction": "a new study"}
    for kind, what in regions.items():
        if outline := analysis.record.series[kind]:
            label = f"{level} {kind} region, for {what}"
            layers.append(Region(outline["x"], outline["y"], 1, label, filled=kind == "confidence"))
    if unseen := sum(math.isnan(a + b) for a, b in zip(x, y, strict=True)):
        remarks.append(f"Studies not drawn, for lack of cases or controls: {unseen}")
    if all(wording.has(analysis, name) for name in MEASURES):
        label = "\n".join(f"Summary {name} {analysis.estimate(name)}" for name in MEASURES)
        layers.append(Points(*place([""]), 1, label, shape=1, sizes=[0.8]))
        if analysis.number("boundary"):
            remarks.append("No regions, as the fit is at a boundary")
    else:
        remarks.append("No summary point could be estimated")
    return [
        Chart(
            "summary-roc",
            f"Summary ROC plot of {wording.sizes(analysis)}: {_summary_words(analysis)}.",
            Axis("1 − specificity"),
            Axis("Sensitivity"),
            layers,
            [*remarks, *exclusions(analysis)],
        )
    ]
