"""Write the methods and results for several classes, as a paper would give them."""

from collections.abc import Iterator

from roc_docs_plugin.api import capitalized, joined, reporting
from roc_docs_plugin.methods.multiclass import wording
from roc_docs_plugin.methods.multiclass.wording import Analysis


def _methods(analysis: Analysis) -> Iterator[str]:
    sizes = [f"{analysis.label(c)} (n = {analysis.text(c.prefix + 'n')})" for c in analysis.curves]
    classes = "ordered classes" if wording.is_ordered(analysis) else "classes"
    outcome = analysis.column_label(analysis.keys.outcome or "the outcome")
    yield (
        f"We assessed how well {wording.marker(analysis)} separated {analysis.text('classes')} "
        f"{classes} of {outcome}: {joined(sizes)}."
    )
    if "clusters" in analysis:
        yield f"The observations came from {analysis.text('clusters')} clusters."
    yield from reporting.about_rows(analysis)
    values = capitalized(f"{analysis.keys.direction} values")
    if wording.is_ordered(analysis):
        yield f"{values} were taken to indicate a higher class."
    else:
        yield f"{values} of each class's score were taken to indicate that class."
    yield (
        "We calculated the area under the ROC curve (AUC) for each pair of classes, and took the "
        "mean of these as the overall AUC (Hand and Till's method)."
    )
    intervals = reporting.confidence_intervals(analysis)
    names = ["auc", *(auc for *_, auc in (*wording.pairs(analysis), *wording.splits(analysis)))]
    yield f"The {intervals} are {wording.interval_method(analysis, names)}."


def _results(analysis: Analysis) -> Iterator[str]:
    yield from reporting.findings(analysis, {"the overall AUC": "auc"})
    pairs = {f"{a} against {b}": auc for a, b, auc in wording.pairs(analysis)}
    yield from _aucs(analysis, "Between pairs of classes", pairs)
    splits = {words: auc for _, words, auc in wording.splits(analysis)}
    if analysis.curves[2:]:
        yield from _aucs(analysis, "With the classes pooled", splits)


def _aucs(analysis: Analysis, opening: str, names: dict[str, str]) -> Iterator[str]:
    results = [f"{reporting.estimate(analysis, name)} for {words}" for words, name in names.items()]
    yield f"{opening}, the AUC was {joined(results)}."


REPORT = reporting.report_output(_methods, _results)
