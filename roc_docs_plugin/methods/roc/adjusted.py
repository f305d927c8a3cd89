"""Make the table, the lines and the sentences for the covariate-adjusted curve."""

from collections.abc import Iterator

from roc_docs_plugin.api import Cell, Line, Table, grouping, joined, per_curve
from roc_docs_plugin.methods.roc import wording
from roc_docs_plugin.methods.roc.wording import Analysis
from roc_engine.authoring import Curve

_MEANING = (
    "The pooled AUC compares each case with all controls, and the adjusted AUC with controls "
    "who have the same covariates."
)


def _labels(analysis: Analysis) -> list[str]:
    given = analysis.keys.adjust or []
    return list(map(analysis.column_label, [given] if isinstance(given, str) else given))


def covariates(analysis: Analysis) -> str:
    return joined(_labels(analysis))


def _method(analysis: Analysis) -> str:
    """Complete "adjusted by …"."""
    curve = analysis.curves[0]
    forms = {"linear": "as a straight line", "categories": "as categories"}
    terms = [
        f"{label} ({forms[analysis.text(f'{curve.prefix}adjusted.form.{place}')]})"
        for place, label in enumerate(_labels(analysis), 1)
    ]
    return (
        f"Janes and Pepe's method, with a linear model of the controls' scores on {joined(terms)}. "
        f"Its standard error is from {wording.bootstrap(analysis, curve)}, in each of which the "
        "model was fitted again"
    )


def tables(analysis: Analysis) -> list[Table]:
    if analysis.keys.adjust is None:
        return []
    rows: list[list[Cell | str]] = [
        [analysis.heading(c), *(analysis.cell(c.prefix + n) for n in ("auc", "adjusted.auc"))]
        for c in analysis.curves
    ]
    caption = f"AUC before and after adjustment for {covariates(analysis)}, with {analysis.ci}s"
    header = [grouping.first_heading(analysis), "Pooled AUC", "Adjusted AUC"]
    notes = [_MEANING, f"The adjustment is by {_method(analysis)}."]
    return [Table("adjusted", grouping.caption(analysis, caption), header, rows, notes)]


def lines(analysis: Analysis, curve: Curve, style: int) -> list[Line]:
    """Draw the adjusted curve, in a style that follows those of the pooled curves."""
    if not (points := analysis.record.series.get(f"{curve.prefix}adjusted.curve")):
        return []
    auc = per_curve.legend_estimate(analysis, f"{curve.prefix}adjusted.auc")
    whose = f"{analysis.heading(curve)}, adjusted" if analysis.several else "Adjusted"
    label = f"{whose} for {covariates(analysis)}: AUC\xa0{auc}"
    return [Line(points["x"], points["y"], style + len(analysis.curves), label)]


def remarks(analysis: Analysis) -> list[str]:
    if not any(
        f"{curve.prefix}adjusted.curve" in analysis.record.series for curve in analysis.curves
    ):
        return []
    return [
        "An adjusted curve compares each case with controls of the same "
        f"{covariates(analysis)}. Nothing else is adjusted."
    ]


def methods(analysis: Analysis) -> Iterator[str]:
    if analysis.keys.adjust is not None:
        yield f"We also estimated the covariate-adjusted AUC, by {_method(analysis)}."
        yield "All other results are unadjusted."


def findings(analysis: Analysis, curve: Curve) -> Iterator[str]:
    if analysis.keys.adjust is not None:
        auc = analysis.estimate(f"{curve.prefix}adjusted.auc")
        whose = f" of {grouping.named(analysis, curve)}" if analysis.several else ""
        yield f"Adjusted for {covariates(analysis)}, the AUC{whose} was {auc}."
