"""Supply the phrases that the tables, figure and paragraph of several classes share."""

from itertools import combinations, pairwise

from roc_docs_plugin.api import Subject, auc_method_words, constant
from roc_engine.authoring import Curve
from roc_engine.methods.multiclass.keys import MulticlassKeys

Analysis = Subject[MulticlassKeys]


def is_ordered(analysis: Analysis) -> bool:
    return "macro_auc" not in analysis


def marker(analysis: Analysis) -> str:
    """Name what was measured: the author's word for it, or else its column."""
    if analysis.labels.marker:
        return analysis.labels.marker
    if not is_ordered(analysis):
        return "the class scores"
    column = analysis.column_label(analysis.curves[0].score)
    return "the score" if column == "score" else column


def splits(analysis: Analysis) -> list[tuple[Curve, str, str]]:
    """List the classes that have a curve, with what it compares and the name of its AUC."""
    classes, label = analysis.curves, analysis.label
    if not is_ordered(analysis):
        return [(own, f"{label(own)} against the rest", f"{own.prefix}auc") for own in classes]

    def side(edge: Curve, last: Curve, beyond: str) -> str:
        return label(edge) if edge == last else f"{label(edge)} or {beyond}"

    return [
        (
            own,
            f"{side(own, classes[-1], 'above')} against {side(previous, classes[0], 'below')}",
            f"{own.prefix}or_later.auc",
        )
        for previous, own in pairwise(classes)
    ]


def pairs(analysis: Analysis) -> list[tuple[str, str, str]]:
    """List each pair's two labels, and the name of its AUC."""
    return [
        (analysis.label(a), analysis.label(b), f"{a.name}.vs.{b.name}.auc")
        for a, b in combinations(analysis.curves, 2)
    ]


def interval_method(analysis: Analysis, names: list[str]) -> str:
    """Complete "the confidence intervals are …", for these AUCs."""
    is_clustered = "clusters" in analysis
    if analysis.keys.bootstrap:
        design = "of whole clusters" if is_clustered else "within each class"
        return f"percentiles of {constant(analysis.keys.resamples)} bootstrap resamples {design}"
    variance = "DeLong's method" + (" with sums by cluster" if is_clustered else "")
    methods = {analysis.text(f"{name}.method") for name in names}
    ways = []
    if "delong" in methods:
        ways.append(f"by {variance}")
    if methods & {"newcombe", "logit-newcombe"}:
        outer = auc_method_words(min(methods - {"delong", "logit-t"}), variance)
        ways.append(f"where few pairs are out of order, by {outer}" if ways else f"by {outer}")
    words = " or, ".join(ways)
    if "logit-t" not in methods:
        return words
    of_means = "on the logit scale, with Student's t"
    return (
        f"{words}; for a mean of AUCs they are {of_means}" if ways else f"by {variance} {of_means}"
    )
