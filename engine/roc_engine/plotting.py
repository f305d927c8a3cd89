"""Draw a result's curves with matplotlib, for `Result.plot`.

Each method has a function here that reads the named values and series that its pages read.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from roc_engine.results.display import short_number
from roc_engine.results.findings import Columns, Findings

_GUIDE: dict[str, Any] = {"color": "0.6", "linewidth": 0.8, "zorder": 1}
_UNIT = (-0.02, 1.02)


@dataclass(frozen=True)
class _Drawing:
    """The axes to draw on, and the names in a result that begin with `prefix`."""

    findings: Findings
    prefix: str
    ax: Axes
    label: str | None
    style: Mapping[str, Any]
    lines: list[Any] = field(default_factory=list)  # the curves drawn so far

    def curves(self) -> Iterator[tuple[str, str]]:
        """Yield each curve's prefix, and what the legend calls it."""
        own = [curve for curve in self.findings.curves if self.prefix in ("", curve.prefix)]
        for curve in own:
            names = [self.label, curve.label] if len(own) > 1 else [self.label or curve.label]
            yield curve.prefix, ", ".join(filter(None, names))

    def value(self, name: str) -> Any:
        return self.findings.values[name].plain if name in self.findings.values else None

    def series(self, name: str) -> Columns:
        """Return a series' columns: none if it is absent or withheld."""
        return self.findings.series.get(name, dict)()

    def prefixes(self, pattern: str, last: str) -> list[str]:
        """Return each prefix, such as `bin.1.`, that fits `pattern` and has the value `last`."""
        matches = (re.fullmatch(f"({pattern}){last}", name) for name in self.findings.values)
        return [match[1] for match in matches if match]

    def with_estimate(self, label: str, words: str, name: str) -> str:
        """Return a label such as `CA-125: AUC 0.8 (0.75 to 0.85)`."""
        value, low, high = (self.value(name + part) for part in ("", ".low", ".high"))
        if value is None:
            return label
        text = f"{label}: {words} {short_number(value, 3)}"
        if low is None or high is None:
            return text
        return f"{text} ({short_number(low, 3)} to {short_number(high, 3)})"

    def line(self, columns: Columns, label: str, **defaults: Any) -> Any:
        """Draw a series' `x` and `y` in the caller's style, and return its colour."""
        if not len(columns.get("x", ())):
            return None
        # matplotlib reads $…$ as mathematics, and leaves a label that starts with _ out.
        text = re.sub("^_", "\u200b_", label.replace("$", r"\$"))
        (line,) = self.ax.plot(columns["x"], columns["y"], label=text, **defaults)
        line.set(**self.style)
        self.lines.append(line)
        return line.get_color()

    def band(self, columns: Columns, colour: Any) -> None:
        if "low" in columns:
            x, low, high = columns["x"], columns["low"], columns["high"]
            self.ax.fill_between(x, low, high, color=colour, alpha=0.15, linewidth=0)

    def square(self, x: str, y: str, *, has_diagonal: bool = True) -> None:
        """Set up two axes that run from 0 to 1."""
        self.ax.set(xlabel=x, ylabel=y, xlim=_UNIT, ylim=_UNIT, aspect="equal")
        if has_diagonal:
            self.ax.plot([0, 1], [0, 1], linestyle="--", **_GUIDE)


def plot(
    findings: Findings, prefix: str, ax: Axes | None, label: str | None, style: Mapping[str, Any]
) -> Axes:
    """Draw the curves whose names begin with `prefix`, on `ax` or else in a new figure."""
    if findings.method not in _PLOTS:
        raise TypeError(f"a result of `{findings.method}` has no curve to plot. Use `to_frame()`.")
    if ax is None:
        from matplotlib import pyplot

        ax = pyplot.subplots(layout="constrained")[1]
    draw, legend_place = _PLOTS[findings.method]
    draw(drawing := _Drawing(findings, prefix, ax, label, style))
    if not drawing.lines:
        raise ValueError("this result's curve is not defined. Print the result to see why.")
    ax.legend(loc=legend_place, fontsize="small")
    return ax


def _roc(drawing: _Drawing) -> None:
    drawing.square("1 − specificity", "Sensitivity")
    is_fitted = drawing.findings.method == "model"
    is_fitted |= any(curve.is_apparent for curve in drawing.findings.curves)
    for prefix, label in drawing.curves():
        auc = f"{prefix}auc"
        if drawing.value(f"{prefix}or_later.auc") is not None:
            auc, label = f"{prefix}or_later.auc", f"{label} or later"
        label = drawing.with_estimate(label, "apparent AUC" if is_fitted else "AUC", auc)
        colour = drawing.line(drawing.series(f"{prefix}curve"), label)
        drawing.band(drawing.series(f"{prefix}band"), colour)
        if smooth := drawing.series(f"{prefix}smooth"):
            drawing.ax.plot(smooth["x"], smooth["y"], color=colour, linestyle=":")


def _time_dependent(drawing: _Drawing) -> None:
    drawing.square("1 − specificity", "Sensitivity")
    for prefix, label in drawing.curves():
        for horizon in drawing.prefixes(r"at\.[^.]+\.", "time"):
            at = f"{label} at {drawing.value(f'{horizon}time'):g}"
            text = drawing.with_estimate(at, "AUC", f"{prefix}{horizon}auc")
            drawing.line(drawing.series(f"{prefix}{horizon}curve"), text)


def _precision_recall(drawing: _Drawing) -> None:
    drawing.square("Recall (sensitivity)", "Precision (PPV)", has_diagonal=False)
    for prefix, label in drawing.curves():
        text = drawing.with_estimate(label, "AP", f"{prefix}average_precision")
        drawing.line(drawing.series(f"{prefix}curve"), text)
        drawing.ax.axhline(drawing.value(f"{prefix}prevalence"), linestyle="--", **_GUIDE)


def _calibration(drawing: _Drawing) -> None:
    drawing.square("Predicted risk", "Observed proportion")
    for prefix, label in drawing.curves():
        bins = drawing.prefixes(re.escape(prefix) + r"bin\.\d+\.", "observed")
        x, y, low, high = (
            np.array([drawing.value(own + name) for own in bins], float)
            for name in ("predicted", "observed", "observed.low", "observed.high")
        )
        text = drawing.with_estimate(label, "slope", f"{prefix}slope")
        colour = drawing.line({"x": x, "y": y}, text, marker="o", markersize=4, linestyle="")
        drawing.ax.vlines(x, low, high, color=colour, linewidth=0.8)
        if smooth := drawing.series(f"{prefix}smooth"):
            drawing.ax.plot(smooth["x"], smooth["y"], color=colour)
            drawing.band(smooth, colour)


def _decision_curve(drawing: _Drawing) -> None:
    ax, treat_all = drawing.ax, dict[float, tuple[Columns, Any]]()
    for prefix, label in drawing.curves():
        if columns := drawing.series(f"{prefix}curve"):
            treat_all[drawing.value(f"{prefix}prevalence")] = columns, drawing.line(columns, label)
    # Groups differ in prevalence, so each has its own line for treating all.
    for columns, colour in treat_all.values():
        colour = colour if len(treat_all) > 1 else _GUIDE["color"]
        ax.plot(columns["x"], columns["treat_all"], linestyle="--", **_GUIDE | {"color": colour})
    if "Treat all" not in ax.get_legend_handles_labels()[1]:
        ax.plot([], [], linestyle="--", label="Treat all", **_GUIDE)
        ax.axhline(0, label="Treat none", **_GUIDE)
    top = max(treat_all, default=1)
    ax.set(xlabel="Threshold risk", ylabel="Net benefit", ylim=(-0.15 * top, 1.05 * top))


def _meta_analysis(drawing: _Drawing) -> None:
    def points(prefixes: list[str]) -> Columns:
        specificity, sensitivity = (
            np.array([drawing.value(own + name) for own in prefixes], float)
            for name in ("specificity", "sensitivity")
        )
        return {"x": 1 - specificity, "y": sensitivity}

    drawing.square("1 − specificity", "Sensitivity")
    for group, name in list(drawing.curves()) or [("", drawing.label or "Summary")]:
        colour = drawing.line(points([group]), name, marker="D", linestyle="")
        studies = points(drawing.prefixes(re.escape(group) + r"study\.[^.]+\.", "tp"))
        # The legend explains the marks once, and the summaries' colours tell the groups apart.
        hidden = "_" * (len(drawing.lines) > 1)
        drawing.ax.scatter(
            *studies.values(), facecolor="none", edgecolor=colour, label=f"{hidden}Studies"
        )
        for region, dashes in (("confidence", "-"), ("prediction", ":")):
            if outline := drawing.series(group + region):
                label = f"{hidden}{100 * drawing.value('level'):g}% {region} region"
                x, y = outline["x"], outline["y"]
                drawing.ax.fill(x, y, fill=False, color=colour, linestyle=dashes, label=label)


def _sample_size(drawing: _Drawing) -> None:
    columns = drawing.series("curve")
    for name, words in (("power", "Power"), ("width", "Width of the interval")):
        if name in columns:
            label = ", ".join(filter(None, [drawing.label, words]))
            drawing.line({"x": columns["cases"], "y": columns[name]}, label)
    drawing.ax.axvline(drawing.value("cases"), linestyle="--", **_GUIDE)
    drawing.ax.set(xlabel="Cases", ylim=(0, _UNIT[1]))


def _formula(drawing: _Drawing) -> None:
    for name in drawing.findings.series:
        label = ", ".join(filter(None, [drawing.label, name.removesuffix(".curve")]))
        columns = drawing.series(name)
        gaps = np.flatnonzero(np.diff(columns["step"]) > 1) + 1
        drawing.line({k: np.insert(np.array(columns[k], float), gaps, np.nan) for k in "xy"}, label)
    # Each point's first value is the variable's.
    first = next(name for name in drawing.findings.values if name.startswith("at."))
    drawing.ax.set(xlabel=first.rpartition(".")[2])


# By method: the function that draws it, and where its legend goes.
_PLOTS: dict[str, tuple[Callable[[_Drawing], None], Any]] = {
    **dict.fromkeys(("roc", "model", "multiclass", "readers"), (_roc, "lower right")),
    "calibration": (_calibration, "upper left"),
    "decision-curve": (_decision_curve, "upper right"),
    "formula": (_formula, "best"),
    "meta-analysis": (_meta_analysis, "lower right"),
    "precision-recall": (_precision_recall, "lower left"),
    "sample-size": (_sample_size, "center right"),
    "time-dependent": (_time_dependent, "lower right"),
}
