"""Build the outputs of `method: meta-analysis`."""

from roc_docs_plugin.api import (
    Cell,
    Output,
    Table,
    View,
    exclusions,
    joined,
    measures,
    percent,
    report_output,
    worded,
)
from roc_docs_plugin.methods.meta_analysis import charts, wording
from roc_docs_plugin.methods.meta_analysis.wording import MEASURES, Analysis, has
from roc_engine.methods.meta_analysis.keys import CELLS

_RATIOS = {
    "lr_positive": "positive likelihood ratio",
    "lr_negative": "negative likelihood ratio",
    "odds_ratio": "diagnostic odds ratio",
}


def _decimals(name: str) -> int:
    return measures.MEASURES[name][1]


def summary(analysis: Analysis) -> list[Table]:
    rows: list[list[Cell | str]] = [
        [
            _RATIOS.get(name, name).capitalize(),
            analysis.text(name, _decimals(name)),
            analysis.interval(name, _decimals(name)),
        ]
        for name in (*MEASURES, *_RATIOS)
    ]
    notes = [
        f"From {wording.sizes(analysis)}, by {wording.model(analysis)}. The summary is the "
        f"accuracy in a typical study, and the ratios follow from it. {analysis.ci}s of "
        f"sensitivity and specificity are {wording.summary_intervals(analysis)}.",
        *exclusions(analysis),
    ]
    return [Table("summary", "Summary accuracy", ["Measure", "Estimate", analysis.ci], rows, notes)]


def heterogeneity(analysis: Analysis) -> list[Table]:
    def prediction(name: str) -> Cell:
        """Make a cell that a download does not head as a confidence interval."""
        cell = analysis.interval(name)
        lower, upper = analysis.text(f"{name}.low"), analysis.text(f"{name}.high")
        return cell._replace(text=worded(cell.text, lower=lower, upper=upper))

    rows: list[list[Cell | str]] = [
        [name.capitalize(), analysis.cell(f"sd.{name}", 2), prediction(f"prediction.{name}")]
        for name in MEASURES
    ]
    header = ["Measure", "SD of the logit", f"{percent(analysis.keys.level)} prediction interval"]
    note = (
        "A prediction interval is for the true value in a new study. The correlation of the two "
        f"logits is {analysis.estimate('correlation', 2)}."
    )
    return [Table("heterogeneity", "Variation between studies", header, rows, [note])]


def studies(analysis: Analysis) -> list[Table]:
    rows: list[list[Cell | str]] = [
        [label, *(analysis.cell(f"{study}.{name}") for name in (*CELLS, *MEASURES))]
        for study, label in wording.studies(analysis).items()
    ]
    header = ["Study", *map(str.upper, CELLS), *map(str.capitalize, MEASURES)]
    notes = [
        "TP and FP are true and false positives, and FN and TN false and true negatives. "
        f"{analysis.ci}s are {measures.binomial_method(analysis.keys.proportions)}.",
        *exclusions(analysis),
    ]
    return [Table("studies", "Accuracy in each study", header, rows, notes)]


def _methods(analysis: Analysis) -> list[str]:
    of_test = f" of {analysis.labels.marker}" if analysis.labels.marker else ""
    fitted = [name for name in MEASURES if has(analysis, name)]
    sentences = [
        f"We analysed the accuracy{of_test} in {wording.sizes(analysis)}.",
        measures.study_words(analysis),
        *exclusions(analysis),
        "The confidence intervals (CIs) of each study's sensitivity and specificity are "
        f"{measures.binomial_method(analysis.keys.proportions)}.",
    ]
    if fitted:
        sparse = wording.integrated(analysis)
        ways = ["Laplace's approximation"] if len(sparse) < len(fitted) else []
        ways += [f"numerical integration for the sparse {joined(sparse)}"] if sparse else []
        sentences += [
            f"We summarized {joined(fitted)} with {wording.model(analysis)}, fitted by maximum "
            f"likelihood with {', or '.join(ways)}{',' if ways[1:] else ''} and no continuity "
            "correction.",
            f"Summary estimates have {wording.summary_intervals(analysis)}.",
            "We derived the ratios from them by the delta method." if fitted[1:] else "",
        ]
    return sentences


def _results(analysis: Analysis) -> list[str]:
    def stated(names: list[str]) -> str:
        return joined(
            [
                f"the {_RATIOS.get(n, f'summary {n}')} was {analysis.estimate(n, _decimals(n))}"
                for n in names
            ]
        )

    fitted = [name for name in MEASURES if has(analysis, name)]
    clauses = [stated(fitted), stated([name for name in _RATIOS if has(analysis, name)])]
    sentences = [f"T{clause[1:]}." for clause in clauses if clause]
    if fitted and not analysis.number("boundary"):
        sds = joined([f"{analysis.text(f'sd.{name}', 2)} for {name}" for name in fitted])
        correlation = analysis.text("correlation", 2)
        together = f", with a correlation of {correlation}" if has(analysis, "correlation") else ""
        ranges = joined([f"{analysis.interval(f'prediction.{n}').text} for {n}" for n in fitted])
        sentences += [
            f"On the logit scale, the standard deviation between studies was {sds}{together}.",
            f"The {percent(analysis.keys.level)} prediction interval for a new study was {ranges}.",
        ]
    # A paragraph that is copied into a paper must carry these with it.
    codes = ("no-summary", "sparse", "boundary")
    notes = (note for note in analysis.record.notes if note.severity == "warning")
    return sentences + [note.text for note in notes if note.code in codes]


VIEW = View(
    {
        "summary": Output("The summary sensitivity, specificity and ratios.", summary),
        "heterogeneity": Output("How much accuracy varies between studies.", heterogeneity),
        "studies": Output("A table of each study's counts and accuracy.", studies),
        "forest": Output("Paired forest plots of sensitivity and specificity.", charts.forest),
        "curve": Output(
            "The summary ROC plot, with confidence and prediction regions.",
            charts.curve,
            ("confidence", "prediction"),
        ),
        "report": report_output(_methods, _results),
        "checks": measures.CHECKS,
    },
    default=["forest", "curve", "summary", "heterogeneity"],
)
