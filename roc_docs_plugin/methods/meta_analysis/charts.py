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
    capitalized,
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


def _marker_sizes(analysis: Analysis, cells: Iterable[str]) -> dict[str, float]:
    """Size each study's marker by its people, but never too small to see."""
    people = {
        study: sum(analysis.number(f"{study}.{cell}") or 0 for cell in cells)
        for group in wording.groups(analysis)
        for study in wording.studies(analysis, group)
    }
    most = max(*people.values(), 1)
    return {study: 0.25 + size / most for study, size in people.items()}


def _summary_words(analysis: Analysis, names: Iterable[str] = MEASURES) -> str:
    return "; ".join(
        f"summary {name} {analysis.estimate(group + name)}" + (f" for {label}" if group else "")
        for group, label in wording.groups(analysis).items()
        for name in names
    )


def _forest(analysis: Analysis, measure: str) -> Chart:
    def estimate(name: str) -> list[str]:
        return [
            analysis.text(name),
            analysis.interval(name).text if wording.has(analysis, name) else "",
        ]

    def drawn(names: list[str]) -> list[list[float]]:
        return [_drawn(analysis, names, part) for part in ("", ".low", ".high")]

    counts, rows, layers = _COUNTS[measure], list[Row](), list[Layer]()
    sizes = _marker_sizes(analysis, counts)
    for style, (group, heading) in enumerate(wording.groups(analysis).items()):
        rows += [Row(capitalized(heading), kind="heading")] if group else []
        studies = wording.studies(analysis, group)
        x, low, high = drawn([f"{study}.{measure}" for study in studies])
        places, own = range(len(rows), len(rows) + len(x)), [sizes[study] for study in studies]
        layers.append(Points(x, places, style, shape=1, x_low=low, x_high=high, sizes=own))
        for study, label in studies.items():
            cells = [analysis.text(f"{study}.{cell}") for cell in counts]
            rows.append(Row(label, cells, estimate(f"{study}.{measure}")))
        x, low, high = drawn([group + measure])
        layers.append(Diamonds(x, [len(rows)], low, high, style if group else 1))
        rows.append(Row("Summary", right=estimate(group + measure), kind="summary"))
    heading = measure.capitalize()
    return Chart(
        measure,
        f"{heading} in each study: {_summary_words(analysis, [measure])}.",
        Axis(heading, percent=True),
        Rows(rows, "Study", [cell.upper() for cell in counts], [heading, analysis.ci]),
        layers,
        exclusions(analysis),
    )


def forest(analysis: Analysis) -> list[Panels]:
    description = (
        f"Forest plots of {wording.sizes(analysis)}. They show {_summary_words(analysis)}."
    )
    return [Panels("forest", description, [_forest(analysis, measure) for measure in MEASURES])]


def curve(analysis: Analysis) -> list[Chart]:
    def place(prefixes: Iterable[str]) -> tuple[list[float], list[float]]:
        specificities = _drawn(analysis, prefixes, "specificity")
        return [1 - value for value in specificities], _drawn(analysis, prefixes, "sensitivity")

    level, remarks = percent(analysis.keys.level), [f"The plot shows {wording.sizes(analysis)}."]
    layers: list[Layer] = [CHANCE]
    sizes, unseen, has_summary = _marker_sizes(analysis, CELLS), 0, False
    for at, (group, heading) in enumerate(wording.groups(analysis).items()):
        studies, style = wording.studies(analysis, group), at if group else 1
        x, y = place([f"{study}." for study in studies])
        unseen += sum(math.isnan(a + b) for a, b in zip(x, y, strict=True))
        label = f"{capitalized(heading)}: {wording.count(analysis, group)}" if group else "Studies"
        # A square is a summary, so no group's studies have that shape.
        shape, own = at + (at > 0), [sizes[study] for study in studies]
        layers.append(Points(x, y, at, f"{label}, by size", shape, sizes=own))
        for kind, what in {"confidence": "the summary", "prediction": "a new study"}.items():
            if outline := analysis.record.series[group + kind]:
                label = f"{level} {kind} region, for {heading or what}"
                layers.append(
                    Region(outline["x"], outline["y"], style, label, kind == "confidence")
                )
        if all(wording.has(analysis, group + name) for name in MEASURES):
            label = "\n".join(f"Summary {n} {analysis.estimate(group + n)}" for n in MEASURES)
            layers.append(Points(*place([group]), style, label, shape=1, sizes=[0.8]))
            has_summary = True
    if unseen:
        remarks.append(f"Of these, {unseen} could not be drawn, for lack of cases or controls.")
    if not has_summary:
        remarks.append("No summary point could be estimated.")
    elif analysis.number("boundary"):
        remarks.append("There are no regions, as the fit is at a boundary.")
    return [
        Chart(
            "summary-roc",
            f"Summary ROC plot of {wording.sizes(analysis)}. It shows {_summary_words(analysis)}.",
            Axis("1 − specificity"),
            Axis("Sensitivity"),
            layers,
            [*remarks, *exclusions(analysis)],
        )
    ]
