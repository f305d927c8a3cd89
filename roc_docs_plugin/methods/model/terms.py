"""Show what each predictor does: its odds ratios, its test and, for a spline, its curve."""

import math
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from roc_docs_plugin.api import (
    Area,
    Axis,
    Cell,
    Chart,
    Layer,
    Line,
    Rules,
    Table,
    constant,
    joined,
)
from roc_docs_plugin.methods.model import wording
from roc_docs_plugin.methods.model.wording import Analysis
from roc_engine.methods.model.forms import PredictorForm, partners

_FURTHEST = math.log(1000)  # of a figure's odds ratios from 1, however wide their intervals


class Ratio(NamedTuple):
    """One odds ratio or, for an interaction, one ratio of two."""

    name: str  # after `odds_ratio.`
    contrasts: list[str]  # such as "per 10 years" or "M versus F"; an interaction has two
    holding: str  # the values of the predictors that it interacts with


def ratios(analysis: Analysis, form: PredictorForm) -> list[Ratio]:
    if form.is_curved:
        return []
    contrasts = product(*(_contrasts(analysis, part) for part in form.parts or [form]))
    holding = _holding(analysis, partners(form, wording.forms(analysis)))
    return [
        Ratio(form.name + ending, [*own], holding)
        for ending, own in zip(form.endings, contrasts, strict=True)
    ]


def _contrasts(analysis: Analysis, form: PredictorForm) -> list[str]:
    if form.levels:
        reference, *others = (
            analysis.level_label(form.term.column, level) for level in form.levels
        )
        return [f"{level} versus {reference}" for level in others]
    if form.model:
        return ["per unit of its log odds"]
    if form.term.is_log:
        steps = {None: "per unit", 2.0: "per doubling"}
        return [steps.get(form.per) or f"per {constant(form.per or 1)}-fold increase"]
    unit = analysis.column_unit(form.term.column)
    if form.per in (None, 1):
        return [f"per {analysis.level_label(form.term.column, '1')}" if unit else "per unit"]
    return [f"per {constant(form.per or 1)} {unit or 'units'}"]


def _holding(analysis: Analysis, forms: list[PredictorForm]) -> str:
    """Write `where sex is F and age is 60 years`."""
    held = [
        f"{analysis.column_label(form.term.column)} is "
        + (
            analysis.level_label(form.term.column, form.levels[0])
            if form.levels
            else _at(analysis, form)
        )
        for form in forms
    ]
    return f"where {joined(held)}" if held else ""


def _at(analysis: Analysis, form: PredictorForm) -> str:
    return wording.measurements(analysis, form, [f"term.{form.name}.at"])


def coefficients(analysis: Analysis) -> list[Table]:
    forms = wording.forms(analysis)
    # Only then is each odds ratio the exponential of a coefficient.
    is_plain = not any(form.knots or form.parts or form.per for form in forms)
    header = ["Predictor", "Odds ratio", analysis.style.p_letter, "Coefficient"]
    rows = [row for form in forms for row in _rows(analysis, form)]
    notes = [f"The {analysis.ci}s and tests are Wald's."]
    if is_plain:
        own = "coefficient.intercept"
        rows.append([Cell("Intercept"), Cell(""), analysis.cell(f"{own}.p"), analysis.cell(own)])
        notes[0] += " Coefficients are on the log-odds scale."
    notes += [wording.penalty(analysis), wording.shifted(analysis), *wording.splines(analysis)]
    if any(form.parts and not form.is_curved for form in forms):
        notes.append("An interaction's figure is a ratio of odds ratios, and 1 means none.")
    if any(form.term.is_log and not (form.per or form.knots) for form in forms):
        notes.append("Logarithms are natural: one unit more is nearly three times the measurement.")
    caption = "Odds ratios" + (", each adjusted for the other predictors" if forms[1:] else "")
    width = 4 if is_plain else 3
    cells = [row[:width] for row in rows]
    return [Table("coefficients", caption, header[:width], cells, [*filter(None, notes)])]


def _rows(analysis: Analysis, form: PredictorForm) -> Iterator[list[Cell]]:
    heading = wording.heading(analysis, form)
    if form.is_curved or (form.parts and form.endings[1:]):
        whole = "whole interaction" if form.parts else "whole curve"
        if partners(form, wording.forms(analysis)):
            whole += ", with its interactions"
        ratio = Cell("Varies" if form.is_curved else "")
        yield [Cell(heading, whole), ratio, analysis.cell(f"term.{form.name}.p")]
    for name, contrasts, holding in ratios(analysis, form):
        yield [
            Cell(heading, ", ".join(filter(None, [*contrasts, holding]))),
            analysis.cell(f"odds_ratio.{name}", 2),
            analysis.cell(f"{'odds_ratio' if holding else 'coefficient'}.{name}.p"),
            analysis.cell(f"coefficient.{name}"),
        ]


def tests(analysis: Analysis) -> list[Table]:
    forms, rows = wording.forms(analysis), list[list[Cell | str]]()
    for form in forms:
        for part, detail in (("", ""), (".nonlinear", "departure from a straight line")):
            if f"{(name := f'term.{form.name}{part}')}.p" in analysis:
                numbers = analysis.cell(f"{name}.statistic", 2), analysis.cell(f"{name}.df")
                heading = Cell(wording.heading(analysis, form), detail)
                rows.append([heading, *numbers, analysis.cell(f"{name}.p")])
    note = "Each Wald test is of all the predictor's coefficients together"
    note += ", including those of its interactions." if any(f.parts for f in forms) else "."
    header = ["Predictor", "χ²", "df", analysis.style.p_letter]
    return [Table("terms", "Tests of the predictors", header, rows, [note])] if rows else []


def effects(analysis: Analysis) -> list[Chart]:
    return [_effect(analysis, form) for form in wording.forms(analysis) if form.knots]


def _effect(analysis: Analysis, form: PredictorForm) -> Chart:
    others, labels = partners(form, wording.forms(analysis)), {form.name: ""}
    if category := next((other for other in others if other.levels), None):
        others.remove(category)
        title = wording.heading(analysis, category)
        labels = {
            f"{form.name}.{name}": f"{title}: {analysis.level_label(category.term.column, level)}"
            for name, level in zip(category.level_names, category.levels, strict=True)
        }
    curves = [analysis.record.series[f"term.{name}.curve"] for name in labels]
    layers: list[Layer] = [Rules(y=[1])]
    for style, (label, curve) in enumerate(zip(labels.values(), curves, strict=True)):
        y, low, high = (_exponentials(curve[column]) for column in ("y", "low", "high"))
        layers += [Area(curve["x"], low, high, style), Line(curve["x"], y, style, label)]
    bottom = max(min(0, *(min(curve["low"]) for curve in curves)), -_FURTHEST)
    top = min(max(0, *(max(curve["high"]) for curve in curves)), _FURTHEST)
    name, unit = analysis.column_label(form.term.column), analysis.column_unit(form.term.column)
    x_label = analysis.at_start(f"{name} ({unit})" if unit else name)
    against = ", ".join(filter(None, [_at(analysis, form), _holding(analysis, others)]))
    caption = f"Odds ratio by {name}, compared with {against}."
    adjusted = "is adjusted for the other predictors, and " if wording.forms(analysis)[1:] else ""
    remarks = [
        f"Shading shows the {analysis.ci}.",
        f"{'Each' if category else 'The'} curve {adjusted}runs from the first knot to the last.",
        wording.spline(analysis, form),
    ]
    return Chart(
        f"effect-{form.name}",
        caption,
        Axis(x_label, form.knots[0], form.knots[-1], log=form.term.is_log, bounded=False),
        Axis("Odds ratio", math.exp(bottom) / 1.1, math.exp(top) * 1.1, log=True),
        layers,
        remarks,
        aspect=0.7,
        caption=caption,
    )


def _exponentials(logs: list[float]) -> list[float]:
    return [math.exp(min(max(each, -700), 700)) for each in logs]
