"""The phrases that the tables, figure and paragraph of several classes share."""

from itertools import combinations, pairwise

from roc_docs_plugin.render.views.formatting import constant
from roc_docs_plugin.render.views.subject import Subject
from roc_engine.methods.multiclass.keys import MulticlassKeys
from roc_engine.results.record import Curve

Analysis = Subject[MulticlassKeys]


def is_ordered(analysis: Analysis) -> bool:
    return "macro_auc" not in analysis


def marker(analysis: Analysis) -> str:
    """What was measured: the author's word for it, or else its column."""
    if analysis.labels.marker:
        return analysis.labels.marker
    if not is_ordered(analysis):
        return "the class scores"
    column = analysis.column_label(analysis.curves[0].score)
    return "the score" if column == "score" else column


def splits(analysis: Analysis) -> list[tuple[Curve, str, str]]:
    """Each class that has a curve, with what that curve compares and the name of its AUC."""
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
    """Each pair's two labels, and the name of its AUC."""
    return [
        (analysis.label(a), analysis.label(b), f"{a.name}.vs.{b.name}.auc")
        for a, b in combinations(analysis.curves, 2)
    ]


def resampling(analysis: Analysis) -> str:
    design = "of whole clusters" if "clusters" in analysis else "within each class"
    return f"{constant(analysis.keys.resamples)} bootstrap resamples {design}"
