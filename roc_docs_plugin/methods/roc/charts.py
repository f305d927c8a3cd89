"""The figures of an ROC analysis."""

from itertools import pairwise

from roc_docs_plugin.api import (
    CHANCE,
    Annotation,
    Area,
    Axis,
    Chart,
    Layer,
    Line,
    Points,
    capitalized,
    differences,
    grouping,
    per_curve,
    percent,
    typeset,
)
from roc_docs_plugin.methods.roc import adjusted, comparing, wording
from roc_docs_plugin.methods.roc.wording import Analysis, Cut
from roc_engine.authoring import Curve

X_AXIS, Y_AXIS = Axis("1 − specificity"), Axis("Sensitivity")
# With more curves and marks than this, the marks stay and their figures are left to the table.
MOST_LEGEND_ENTRIES = 6


def curve(analysis: Analysis) -> list[Chart]:
    if not per_curve.is_drawn(analysis):
        return []
    layers: list[Layer] = [CHANCE]
    drawn = [own for own in analysis.curves if analysis.record.series[f"{own.prefix}curve"]]
    cuts = [cut for cut in wording.cuts(analysis) if cut.exists and cut.curve in drawn]
    names = list(analysis.keys.cutoffs)
    in_full = len(drawn) + len(cuts) <= MOST_LEGEND_ENTRIES
    for style, own in enumerate(analysis.curves):
        if own not in drawn:
            continue
        label = per_curve.legend_entry(analysis, own, _auc(analysis, own))
        layers += _curve_layers(analysis, own, style, label)
        for cut in (cut for cut in cuts if cut.curve == own):
            x, y = _place(cut)
            label = _cut_label(cut) if in_full else ""
            layers.append(Points([x], [y], style, label, names.index(cut.name)))
        layers += adjusted.lines(analysis, own, style)
    if not in_full:
        layers += _mark_shapes(cuts, names)
    if any(f"{own.prefix}band" in analysis.record.series for own in analysis.curves):
        kind = "Simultaneous" if analysis.keys.band == "simultaneous" else "Pointwise"
        label = f"{kind} {percent(analysis.keys.level)} bootstrap band"
        layers.append(Area([], [], [], None if analysis.several else 0, label))
    remarks = [per_curve.withheld_entry(analysis, c) for c in analysis.curves if c not in drawn]
    if analysis.keys.folds:
        remarks.append(f"Each curve is the mean of {wording.folds(analysis)}.")
        remarks += wording.pooled_cutoffs(analysis) if cuts else []
    remarks += [*adjusted.remarks(analysis), *per_curve.figure_remarks(analysis), *_tests(analysis)]
    remarks += wording.corrections(cuts) if in_full else []
    aucs = "; ".join(f"{analysis.heading(own)}: {_auc(analysis, own)}" for own in analysis.curves)
    title = f"ROC curve{'s' if analysis.several else ''} of {grouping.assessed(analysis)}"
    description = f"{title}. Sensitivity is plotted against one minus specificity. {aucs}."
    description += "".join(f" Marked: {_cut_label(cut)}." for cut in cuts if in_full)
    labelled = [Annotation(*_place(cut), cut.condition) for cut in cuts if analysis.figure.annotate]
    return [Chart("roc-curve", description, X_AXIS, Y_AXIS, layers, remarks, annotations=labelled)]


def _mark_shapes(cuts: list[Cut], names: list[str]) -> list[Layer]:
    """Make one legend entry for each cut-off, whichever curves it is marked on."""
    entries: list[Layer] = []
    for shape, name in enumerate(names):
        if titles := dict.fromkeys(cut.title or cut.condition for cut in cuts if cut.name == name):
            entries.append(Points([], [], None, f"Cut-off: {' or '.join(titles)}", shape))
    return entries


def _place(cut: Cut) -> tuple[float, float]:
    sensitivity, specificity = (
        cut.analysis.number(cut.prefix + name) or 0.0 for name in ("sensitivity", "specificity")
    )
    return 1 - specificity, sensitivity


def _auc(analysis: Analysis, curve: Curve) -> str:
    estimate = per_curve.legend_estimate(analysis, f"{curve.prefix}auc")
    return ", ".join(filter(None, [f"AUC\xa0{estimate}", wording.clipping(analysis, curve)]))


def _cut_label(cut: Cut) -> str:
    rates = (
        f"{name}\xa0{cut.analysis.text(cut.prefix + name)}"
        for name in ("sensitivity", "specificity")
    )
    name = f"{cut.condition} ({cut.title})" if cut.title else cut.condition
    return f"{name}: {', '.join(rates)}"


def _curve_layers(analysis: Analysis, curve: Curve, style: int, label: str) -> list[Layer]:
    series = analysis.record.series
    points = series[curve.prefix + ("mean_curve" if analysis.keys.folds else "curve")]
    x, y = points["x"], points["y"]
    layers: list[Layer] = [Line(x, y, style, label)]
    if analysis.figure.shade:
        layers.append(_shade(analysis, x, y, style))
    if band := series.get(f"{curve.prefix}band"):
        layers.append(Area(band["x"], band["low"], band["high"], style))
    if smooth := series.get(f"{curve.prefix}smooth"):
        label = f"Binormal fit: AUC {analysis.text(curve.prefix + 'smooth.auc')}"
        layers.append(Line(smooth["x"], smooth["y"], style, label, thin=True))
    return layers


def _shade(analysis: Analysis, x: list[float], y: list[float], style: int) -> Area:
    """Shade the area that the AUC, or the partial AUC, measures."""
    partial = analysis.keys.partial
    start, end = partial.range if partial else (0.0, 1.0)
    if partial and partial.axis == "specificity":
        x, y = _between(x, y, 1 - end, 1 - start)
        return Area(x, [0] * len(x), y, style, hatched=bool(analysis.keys.band))
    y, x = _between(y, x, start, end)
    return Area([*x, 1], [start] * (len(x) + 1), [*y, end], style, hatched=bool(analysis.keys.band))


def _between(
    along: list[float], other: list[float], start: float, end: float
) -> tuple[list[float], list[float]]:
    """Return the stretch of a rising curve on which one coordinate lies in a range."""
    kept = []
    for (a0, b0), (a1, b1) in pairwise(zip(along, other, strict=True)):
        if a0 < a1 and a1 > start and a0 < end:
            ends = max(a0, start), min(a1, end)
            kept += [(a, b0 + (b1 - b0) * (a - a0) / (a1 - a0)) for a in ends]
    return [a for a, _ in kept], [b for _, b in kept]


def _tests(analysis: Analysis) -> list[str]:
    if "all_equal.p" in analysis:
        return [f"The test that all the AUCs are equal gave {comparing.all_equal(analysis)}."]
    if differences.is_adjusted(analysis) or not comparing.has_test(analysis):
        return []
    return [
        f"The {analysis.text(prefix + 'design')} difference in AUC was "
        f"{analysis.text(prefix + 'difference')} ({analysis.p_value(prefix + 'p')})"
        f"{comparing.compared_rows(analysis, prefix)}."
        for prefix, _, _ in differences.pairs(analysis)
    ]


def distribution(analysis: Analysis) -> list[Chart]:
    return [
        histograms(analysis, own, wording.cuts(analysis, own))
        for own in analysis.curves
        if analysis.record.series[f"{own.prefix}distribution"]
    ]


def cut_position(analysis: Analysis, curve: Curve, threshold: float) -> float:
    """Say where to draw a cut-off: for a rating, between the bars and not through one."""
    scores = analysis.record.series[f"{curve.prefix}distribution"].get("score", [])
    if threshold not in scores:
        return threshold
    gap = min((b - a for a, b in pairwise(scores)), default=1.0)
    return threshold + gap / (-2 if wording.direction(analysis, curve) == "higher" else 2)


def histograms(analysis: Analysis, curve: Curve, cuts: list[Cut]) -> Chart:
    """Draw cases above the axis and controls below it, so that neither hides the other."""
    series, ticks = analysis.record.series[f"{curve.prefix}distribution"], None
    if "edge" in series:
        bars, margin = list(pairwise(series["edge"])), 0.0
        if curve.levels:
            grades = enumerate(curve.levels, 1)
            ticks = [
                (float(edge), grade) for edge, grade in grades if edge in series["edge"][1:-1]
            ] or None
    else:
        scores = series["score"]
        gap = min((b - a for a, b in pairwise(scores)), default=1.0)
        half = max(0.35 * gap, (scores[-1] - scores[0]) / 200, abs(scores[-1]) * 1e-12)
        bars, margin = [(score - half, score + half) for score in scores], half
        if curve.levels:
            ticks = [(score, curve.levels[int(score) - 1]) for score in scores]
        elif len(scores) <= 10 and all(score % 1 == 0 for score in scores):
            ticks = [(score, typeset(f"{score:.0f}")) for score in scores]
    x = [edge for left, right in bars for edge in (left, left, right, right)]
    # A bar that is several steps wide is as much lower, so that areas stay true.
    widths = [right - left for left, right in bars]
    spreads = [round(width / min(widths)) if min(widths) else 1 for width in widths]
    heights = {
        group: [share / spread for share, spread in zip(series[group], spreads, strict=True)]
        for group in ("cases", "controls")
    }
    tallest = max(*heights["cases"], *heights["controls"])
    step = next(step for step in (0.05, 0.1, 0.2, 0.25, 0.5) if 2.5 * step >= tallest)
    reach = 1.12 * max(tallest, 2 * step if tallest > 1.5 * step else step)
    layers: list[Layer] = []
    for style, (group, sign, side) in enumerate((("cases", 1, "above"), ("controls", -1, "below"))):
        y = [sign * height for share in heights[group] for height in (0, share, share, 0)]
        label = f"{capitalized(getattr(analysis, group))} ({analysis.text(curve.prefix + group)})"
        layers += [Area(x, [0] * len(x), y, 1 - style, f"{label}, {side} the line")]
        layers += [Line(x, y, 1 - style, thin=True, solid=True)]
    names = list(analysis.keys.cutoffs)
    for cut in (cut for cut in cuts if cut.exists):
        at = cut_position(analysis, curve, cut.score)
        layers.append(Line([at, at], [-reach, reach], None))
        layers.append(Points([at], [reach], None, _cut_label(cut), names.index(cut.name)))
    name, among, unit = analysis.heading(curve), "", wording.unit(analysis, curve)
    if grouping.split_by(analysis):
        name = analysis.at_start(grouping.score(analysis, curve)).replace("The score", "Score")
        among = f", {grouping.group_tag(analysis, curve)}"
    remarks = ["The outer bars include any scores beyond them."] if "edge" in series else []
    remarks += wording.corrections(cuts)
    if max(spreads) > 1:
        remarks.append("A wider bar spreads its share over its width.")
    remarks += per_curve.coarseness(analysis, "bar")
    shares = [(k * step, percent(abs(k) * step)) for k in range(-2, 3) if abs(k) * step <= reach]
    return Chart(
        "distribution",
        f"Histograms of {grouping.named(analysis, curve)}, from {analysis.sizes(curve)}.",
        Axis(
            f"{name} ({unit}){among}" if unit else name + among,
            x[0] - margin,
            x[-1] + margin,
            ticks,
            bounded=False,
        ),
        Axis("Share of group", -reach, reach, shares),
        layers,
        remarks,
        aspect=0.62,
    )
