"""Make the tables and figures of `method: calibration`."""

from itertools import pairwise

from roc_docs_plugin.api import (
    FLOW,
    Area,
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
    capitalized,
    follow_up,
    grouping,
    measures,
    per_curve,
    percent,
    weighting,
)
from roc_docs_plugin.methods.calibration import subgroups
from roc_docs_plugin.methods.calibration.report import REPORT, censoring, variances
from roc_engine.authoring import Curve
from roc_engine.methods.calibration.keys import CalibrationKeys

Analysis = Subject[CalibrationKeys]

# With more curves, their bands and whiskers would hide one another.
MOST_WITH_INTERVALS = 2
_HISTOGRAM_HEIGHT = 0.12  # as a share of the plot's


def summary(analysis: Analysis) -> list[Table]:
    notes = [
        "Calibrated risks have a ratio of 1, an intercept of 0 and a slope of 1. A negative "
        "intercept means that the risks are too high, and a slope below 1 that they are too "
        "extreme. A lower Brier score is better.",
        f"The intercept is fitted with the slope held at 1. "
        f"{analysis.ci}s are Wald intervals{variances(analysis)}.",
        *censoring(analysis),
    ]
    caption = f"Calibration of the predicted risks{follow_up.by_horizon(analysis)}"
    return [per_curve.table(analysis, caption, subgroups.MEASURES, notes)]


def _bins(analysis: Analysis, curve: Curve) -> list[str]:
    count = int(analysis.number(f"{curve.prefix}bins") or 0)
    return [f"{curve.prefix}bin.{number}." for number in range(1, count + 1)]


def bins(analysis: Analysis) -> list[Table]:
    def row(number: int, prefix: str) -> list[Cell | str]:
        names = ("n", "cases", "predicted", "observed")
        return [str(number), *(analysis.cell(prefix + name) for name in names)]

    is_plain = (
        not weighting.is_weighted(analysis)
        and analysis.keys.time is None
        and not measures.is_clustered(analysis)
    )
    method = measures.binomial_method(
        analysis.keys.proportions, "" if is_plain else ", at the effective sample size"
    )
    risks = f"Predicted and observed risk{follow_up.by_horizon(analysis)}"
    return [
        Table(
            "bins",
            f"{risks} for {grouping.named(analysis, own)}, from lowest to highest",
            ["Bin", "Participants", capitalized(analysis.cases), "Mean predicted", "Observed"],
            [row(*numbered) for numbered in enumerate(_bins(analysis, own), 1)],
            [f"{analysis.ci}s are {method}.", *follow_up.method(analysis, "within each bin")],
        )
        for own in analysis.curves
        if _bins(analysis, own)
    ]


def _points(analysis: Analysis, curve: Curve, style: int, whiskers: bool) -> Points:
    def column(name: str) -> list[float]:
        # A bin without an interval gets a whisker of no length.
        found = [
            (analysis.number(prefix + name), analysis.number(f"{prefix}observed") or 0.0)
            for prefix in _bins(analysis, curve)
            if analysis.number(f"{prefix}observed") is not None
        ]
        return [observed if value is None else value for value, observed in found]

    low, high = (column("observed.low"), column("observed.high")) if whiskers else ([], [])
    return Points(column("predicted"), column("observed"), style, "", style, low, high)


def _histograms(analysis: Analysis, top: float) -> list[Layer]:
    """Draw how the risks are distributed, along the foot of the plot."""
    outlines = {}
    for style, own in enumerate(analysis.curves):
        if series := analysis.record.series.get(f"{own.prefix}distribution"):
            steps = pairwise(zip(series["x"], series["below"], strict=True))
            outlines[style] = [
                (x, (upto - below) / (end - start))
                for (start, below), (end, upto) in steps
                for x in (start, end)
            ]
    tallest = max((density for own in outlines.values() for _, density in own), default=1)
    layers: list[Layer] = []
    for style, outline in outlines.items():
        x = [at for at, _ in outline]
        y = [density / tallest * _HISTOGRAM_HEIGHT * top for _, density in outline]
        if analysis.several:
            layers.append(Line([x[0], *x, x[-1]], [0, *y, 0], style, thin=True, solid=True))
        else:
            layers.append(Area(x, [0] * len(x), y, None))
    return layers


def curve(analysis: Analysis) -> list[Chart]:
    if not any(_bins(analysis, own) for own in analysis.curves):
        return []
    in_full = len(analysis.curves) <= MOST_WITH_INTERVALS
    layers: list[Layer] = []
    entries, remarks, reach = [], per_curve.figure_remarks(analysis, "bin"), 0.0
    for style, own in enumerate(analysis.curves):
        if not _bins(analysis, own):
            withheld = per_curve.withheld_entry(analysis, own)
            remarks.append(
                f"{analysis.heading(own)} is not drawn." if own.is_apparent else withheld
            )
            continue
        fitted = (
            f"{name}\xa0{analysis.text(own.prefix + name)}" for name in ("intercept", "slope")
        )
        entries.append(per_curve.legend_entry(analysis, own, ", ".join(fitted)))
        points = _points(analysis, own, style, in_full)
        reach = max(reach, *points.x, *points.y, *points.high)
        smooth = analysis.record.series[f"{own.prefix}smooth"]
        if not smooth:
            layers += [points, Points([], [], style, entries[-1], style)]
            remarks.append(f"No smooth curve can be fitted for {analysis.label(own)}.")
            continue
        reach = max(reach, smooth["x"][-1])
        layers += [points, Line(smooth["x"], smooth["y"], style, entries[-1])]
        if in_full and "low" in smooth:
            layers.append(Area(smooth["x"], smooth["low"], smooth["high"], style))
    key = None if analysis.several else 0
    if any(isinstance(layer, Area) for layer in layers):
        label = f"Pointwise {percent(analysis.keys.level)} band of the smooth curve"
        layers.append(Area([], [], [], key, label))
    marks = f"Bins of risk, with {analysis.ci}s" if in_full else "Bins of risk"
    layers.append(Points([], [], key, marks))
    top = 1.0 if reach > 0.7 else max(1.1 * reach, 1e-4)
    layers.append(Line((0, top), (0, top), None, "Perfect calibration"))
    if histograms := _histograms(analysis, top):
        layers += [] if analysis.several else [Area([], [], [], None, "Distribution of the risks")]
        remarks.append(
            "The histogram along the foot shows how the predicted risks are distributed, on a "
            "scale of its own."
        )
    observed = f"Observed share of {analysis.cases}"
    if horizon := follow_up.by_horizon(analysis):
        observed = f"Observed risk{horizon}"
    return [
        Chart(
            "calibration",
            f"Calibration: the observed share of {analysis.cases} against predicted risk. "
            f"{'; '.join(entries)}.",
            Axis(f"Predicted risk{horizon}", 0, top, bounded=True),
            Axis(observed, 0, top, bounded=True),
            [*histograms, *layers],
            [*remarks, *follow_up.method(analysis, "within each bin")],
        )
    ]


VIEW = View(
    {
        "summary": Output("Observed over expected, intercept, slope and Brier score.", summary),
        "curve": Output(
            "The binned and the smooth calibration curve, and the distribution of the risks.",
            curve,
            ("smooth", "distribution"),
        ),
        "bins": Output("Predicted and observed risk in each bin.", bins),
        "subgroups": Output("The summary in each level of `subgroups`.", subgroups.tables),
        "flow": FLOW,
        "report": REPORT,
        "checks": measures.CHECKS,
    },
    default=["summary", "curve", "subgroups"],
)
