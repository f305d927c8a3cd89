"""Make the tables and figures of `method: model`."""

from roc_docs_plugin.api import (
    CHANCE,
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
from roc_docs_plugin.methods.model import report, wording
from roc_docs_plugin.methods.model.wording import Analysis


def summary(analysis: Analysis) -> list[Table]:
    keys = analysis.keys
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
    caption = f"Logistic regression on {wording.predictors(analysis, keys.predictors)}"
    caption += f", in {analysis.sizes(analysis.curves[0])}"
    correction = (
        "Corrected figures estimate the performance in new people like these, by refitting the "
        f"model in {analysis.text('resamples')} bootstrap resamples. "
    )
    notes = [
        (correction + wording.failed_resamples(analysis)).strip(),
        "A calibration slope below 1 means that the risks are too extreme. The apparent AUC is "
        "that in the model's own rows, and tends to be too high.",
        f"The {analysis.ci} {wording.auc_interval(analysis)}.",
        *per_curve.study_notes(analysis),
    ]
    return [Table("summary", caption, ["Model", *columns], rows, notes)]


def added(analysis: Analysis) -> list[Table]:
    if not analysis.keys.added:
        return []
    row: list[Cell | str] = [
        wording.predictors(analysis, analysis.keys.added),
        *map(analysis.cell, ("added.p", "corrected.gain", "added.gain")),
        analysis.cell("added.statistic", 2),
        analysis.cell("added.df"),
    ]
    p = analysis.style.p_letter
    header = ["Added", p, "Corrected gain in AUC", "Apparent gain in AUC", "χ²", "df"]
    caption = f"Added value beyond {wording.predictors(analysis, analysis.keys.predictors)}"
    note = "By the likelihood-ratio test of the two models, which are fitted to the same rows."
    return [
        Table("added", caption, header, [row], [f"{note} {wording.bartlett(analysis)}".strip()])
    ]


def coefficients(analysis: Analysis) -> list[Table]:
    def row(heading: Cell, name: str, ratio: Cell) -> list[Cell | str]:
        own = f"coefficient.{name}"
        return [heading, ratio, analysis.cell(f"{own}.p"), analysis.cell(own)]

    rows = []
    for name, (term, reference) in wording.estimated_terms(analysis).items():
        step = (
            wording.step(analysis, term)
            if reference is None
            else f"{term.level} versus {reference}"
        )
        heading = Cell(wording.predictor(analysis, term), step)
        rows.append(row(heading, name, analysis.cell(f"odds_ratio.{name}", 2)))
    rows.append(row(Cell("Intercept"), "intercept", Cell("")))
    notes = [f"With Wald {analysis.ci}s and tests. Coefficients are on the log-odds scale."]
    notes += filter(None, [wording.shifted(analysis)])
    if analysis.keys.log:
        notes.append("Logarithms are natural: one unit more is nearly three times the measurement.")
    caption = "Odds ratios"
    if analysis.keys.added or analysis.keys.predictors[1:]:
        caption += ", each adjusted for the other predictors"
    header = ["Predictor", "Odds ratio", analysis.style.p_letter, "Coefficient"]
    return [Table("coefficients", caption, header, rows, notes)]


def curve(analysis: Analysis) -> list[Chart]:
    layers: list[Layer] = [CHANCE]
    entries = []
    for prefix, label in wording.models(analysis).items():
        corrected, apparent = (analysis.text(prefix + name) for name in ("corrected.auc", "auc"))
        entries.append(f"{label}: corrected\xa0AUC\xa0{corrected}, apparent\xa0{apparent}")
        points = analysis.record.series[f"{prefix}curve"]
        layers.append(Line(points["x"], points["y"], 1 if prefix else 0, entries[-1]))
    base = wording.predictors(analysis, analysis.keys.predictors)
    remarks = [f"Logistic regression on {base}, drawn in its own rows (apparent)"]
    if analysis.keys.added:
        remarks.append(f"Likelihood-ratio test: {analysis.p_value('added.p')}")
    description = f"Apparent ROC curve of a logistic regression. {'; '.join(entries)}."
    axes = Axis("1 − specificity"), Axis("Sensitivity")
    remarks += per_curve.figure_remarks(analysis)
    return [Chart("roc-curve", description, *axes, layers, remarks)]


def equation(analysis: Analysis) -> list[Prose]:
    terms = [term for term, _ in wording.estimated_terms(analysis).values()]
    key = "Here logistic(x) is 1 / (1 + exp(−x))."
    if analysis.keys.log:
        key += " Logarithms are natural."
    if any(term.level is not None for term in terms):
        key += " A condition in square brackets is 1 if it holds, and otherwise 0."
    return [Prose("The model's equation", [f"Risk = {analysis.text('risk')}", key])]


VIEW = View(
    {
        "summary": Output("The corrected AUC and slope, and the apparent AUC.", summary),
        "added": Output("With `added`, the likelihood-ratio test and the gain in AUC.", added),
        "coefficients": Output("Odds ratios and coefficients.", coefficients),
        "curve": Output("The apparent ROC curve of each model.", curve, ("curve",)),
        "equation": Output("The equation that gives a person's risk.", equation),
        "report": report_output(report.methods, report.results),
        "checks": measures.CHECKS,
    },
    default=["summary", "added", "coefficients", "curve"],
)
