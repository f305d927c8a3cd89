"""Make the tables and figures of `method: model`."""

from roc_docs_plugin.api import (
    CHANCE,
    FLOW,
    Axis,
    Cell,
    Chart,
    Layer,
    Line,
    Output,
    Prose,
    Table,
    View,
    measures,
    per_curve,
    report_output,
)
from roc_docs_plugin.methods.model import report, terms, wording
from roc_docs_plugin.methods.model.wording import Analysis
from roc_engine.authoring import Equation


def summary(analysis: Analysis) -> list[Table]:
    columns = ["Corrected AUC", "Corrected slope", "Apparent AUC"]
    apparent = analysis.text if wording.has_corrected_interval(analysis) else analysis.cell
    rows: list[list[Cell | str]] = [
        [
            label,
            analysis.cell(f"{prefix}corrected.auc"),
            analysis.cell(f"{prefix}corrected.slope"),
            apparent(f"{prefix}auc"),
        ]
        for prefix, label in wording.models(analysis).items()
    ]
    caption = f"Logistic regression on {wording.predictors(analysis, 'predictors')}"
    caption += f", in {analysis.sizes(analysis.curves[0])}"
    correction = (
        "Corrected figures estimate the performance in new people like these, by refitting the "
        f"model in {analysis.text('resamples')} bootstrap resamples. "
    )
    notes = [
        (correction + wording.failed_resamples(analysis)).strip(),
        "A calibration slope below 1 means that the risks are too extreme. The apparent AUC is "
        "that in the participants to whom the model was fitted, and tends to be too high.",
        f"The {analysis.ci} {wording.auc_interval(analysis)}.",
        *per_curve.study_notes(analysis),
    ]
    return [Table("summary", caption, ["Model", *columns], rows, notes)]


def added(analysis: Analysis) -> list[Table]:
    if not analysis.keys.added:
        return []
    row: list[Cell | str] = [
        analysis.at_start(wording.predictors(analysis, "added")),
        *map(analysis.cell, ("added.p", "corrected.gain", "added.gain")),
        analysis.cell("added.statistic", 2),
        analysis.cell("added.df"),
    ]
    p = analysis.style.p_letter
    header = ["Added", p, "Corrected gain in AUC", "Apparent gain in AUC", "χ²", "df"]
    caption = f"Added value beyond {wording.predictors(analysis, 'predictors')}"
    note = f"The {wording.test_name(analysis)} compares two models fitted to the same participants."
    return [
        Table("added", caption, header, [row], [f"{note} {wording.bartlett(analysis)}".strip()])
    ]


def curve(analysis: Analysis) -> list[Chart]:
    layers: list[Layer] = [CHANCE]
    entries = []
    for prefix, label in wording.models(analysis).items():
        corrected, apparent = (analysis.text(prefix + name) for name in ("corrected.auc", "auc"))
        entries.append(f"{label}: corrected\xa0AUC\xa0{corrected}, apparent\xa0{apparent}")
        points = analysis.record.series[f"{prefix}curve"]
        layers.append(Line(points["x"], points["y"], 1 if prefix else 0, entries[-1]))
    base = wording.predictors(analysis, "predictors")
    remarks = [
        f"The logistic regression on {base} is shown in the participants to whom it was fitted."
    ]
    if analysis.keys.added:
        remarks.append(f"The {wording.test_name(analysis)} gave {analysis.p_value('added.p')}.")
    description = f"Apparent ROC curve of a logistic regression. {'; '.join(entries)}."
    axes = Axis("1 − specificity"), Axis("Sensitivity")
    remarks += per_curve.figure_remarks(analysis)
    return [Chart("roc-curve", description, *axes, layers, remarks)]


def equation(analysis: Analysis) -> list[Prose]:
    written = Equation.parse(analysis.record.values["risk"].value)
    assert written is not None
    key = "Here logistic(x) is 1 / (1 + exp(−x))."
    if any(term.is_log for term in written.factors):
        key += " Logarithms are natural."
    if any(term.knot is not None for term in written.factors):
        key += " The term max(x, 0)^3 is x cubed if x is above 0, and otherwise 0."
    if any(term.level is not None for term in written.factors):
        key += " A condition in square brackets is 1 if it holds, and otherwise 0."
    return [Prose("The model's equation", [f"Risk = {analysis.text('risk')}", key])]


VIEW = View(
    {
        "summary": Output("The corrected AUC and slope, and the apparent AUC.", summary),
        "added": Output("With `added`, the likelihood-ratio test and the gain in AUC.", added),
        "coefficients": Output("Odds ratios and coefficients.", terms.coefficients),
        "terms": Output("One test for each whole predictor.", terms.tests),
        "effects": Output("The odds ratio along each spline.", terms.effects, ("curve",)),
        "curve": Output("The apparent ROC curve of each model.", curve, ("curve",)),
        "equation": Output("The equation that gives a person's risk.", equation),
        "flow": FLOW,
        "report": report_output(report.methods, report.results),
        "checks": measures.CHECKS,
    },
    default=["summary", "added", "coefficients", "effects", "curve"],
)
