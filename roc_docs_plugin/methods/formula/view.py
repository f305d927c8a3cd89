"""The view of `method: formula`."""

import math

from roc_docs_plugin.api import (
    Annotation,
    Area,
    Axis,
    Cell,
    Chart,
    Layer,
    Line,
    Output,
    Points,
    Rules,
    Subject,
    Table,
    View,
    capitalized,
    joined,
    printed,
)
from roc_engine.methods.formula.keys import FormulaKeys

Formulas = Subject[FormulaKeys]


def _words(formulas: Formulas, name: str) -> str:
    return formulas.column_label(name).replace("_", " ")


def _heading(formulas: Formulas, name: str) -> str:
    """Name a column or an axis, with its unit. A letter such as x keeps its case."""
    words, unit = _words(formulas, name), formulas.column_unit(name)
    return (capitalized(words) if words[1:] else words) + (f" ({unit})" if unit else "")


def _amount(formulas: Formulas, name: str, at: str = "") -> str:
    """Print a value with its unit. A number that the author typed keeps its digits."""
    value, given = formulas.record.values[at + name], formulas.keys.define.get(name)
    is_typed = value.kind == "number" and isinstance(given, float) and len(str(given)) < 8
    text = printed(value, "g") if is_typed else formulas.text(at + name)
    return f"{text} {formulas.column_unit(name)}".strip()


def _assumptions(formulas: Formulas) -> list[str]:
    constants = [name for name in formulas.keys.names if name in formulas]
    given = [f"{_words(formulas, name)}\xa0=\xa0{_amount(formulas, name)}" for name in constants]
    return [f"The values are for {joined(given)}."] if given else []


def _drawn(formulas: Formulas) -> list[str]:
    return formulas.keys.plot or formulas.keys.varying


def _against(formulas: Formulas, names: list[str]) -> str:
    what = joined([_words(formulas, name) for name in names])
    return f"{capitalized(what)} against {_words(formulas, formulas.keys.variable)}"


def summary(formulas: Formulas) -> list[Table]:
    keys = formulas.keys
    names = [keys.variable, *keys.varying]
    rows: list[list[Cell | str]] = [
        [formulas.cell(f"at.{point}.{name}") for name in names] for point in keys.points
    ]
    header = [_heading(formulas, name) for name in names]
    return [Table("values", _against(formulas, names[1:]), header, rows, _assumptions(formulas))]


def _y_axis(formulas: Formulas) -> Axis:
    names = _drawn(formulas)
    heights = [y for name in names for y in formulas.record.series[f"{name}.curve"]["y"]]
    low, high = max(min(0, *heights), -1e100), min(max(0, *heights), 1e100)
    percent = all(map(formulas.keys.is_percent, names))
    label = _heading(formulas, names[0]) if len(names) == 1 else "" if percent else "Value"
    if low == 0 and (0.8 < high <= 1 + 1e-9 or high < 1e-100):
        return Axis(label, percent=percent, bounded=None if percent else False)
    return Axis(label, 1.05 * low, 1.05 * high, percent=percent, bounded=percent)


def curve(formulas: Formulas) -> list[Chart]:
    keys, names = formulas.keys, _drawn(formulas)
    marked = [f"at.{point}." for point in keys.points] if keys.at else []
    # A single point is usually a cut-off, which divides the curves.
    layers: list[Layer] = [Rules(x=list(keys.points.values()))] if len(marked) == 1 else []
    notes, found = [], []
    for style, name in enumerate(names):
        series = formulas.record.series[f"{name}.curve"]
        by_step = dict(zip(series["step"], zip(series["x"], series["y"], strict=True), strict=True))
        gap = math.nan, math.nan
        x, y = zip(*(by_step.get(at, gap) for at in range(int(max(by_step)) + 1)), strict=True)
        layers.append(Line(x, y, style, _heading(formulas, name) if names[1:] else ""))
        if formulas.figure.shade:
            layers.append(Area(series["x"], [0] * len(series["x"]), series["y"], style))
        for at in marked:
            across, up = formulas.number(at + keys.variable), formulas.number(at + name)
            if across is not None and up is not None:
                layers.append(Points([across], [up], style, shape=style))
                notes.append(Annotation(across, up, formulas.text(at + name)))
                where = _amount(formulas, keys.variable, at)
                found.append(f"{_words(formulas, name)} {_amount(formulas, name, at)} at {where}")
    remarks = _assumptions(formulas)
    if marked:
        places = joined([_amount(formulas, keys.variable, at) for at in marked])
        remarks.append(f"The marks are at {_words(formulas, keys.variable)}\xa0=\xa0{places}.")
    percent = keys.is_percent(keys.variable)
    x_axis = Axis(_heading(formulas, keys.variable), *keys.range, log=keys.log, percent=percent)
    y_axis = _y_axis(formulas)
    return [
        Chart(
            "curves",
            f"{_against(formulas, names)}. {capitalized('; '.join(found))}".strip(),
            x_axis,
            y_axis,
            layers,
            remarks,
            aspect=1 if x_axis.is_share and y_axis.high == 1 == x_axis.high else 0.72,
            annotations=notes if formulas.figure.annotate else (),
        )
    ]


VIEW = View(
    {
        "summary": Output("The formulas' values at each point of `at`.", summary),
        "curve": Output("The formulas against their variable.", curve, ("curve",)),
    },
    default=["curve", "summary"],
)
