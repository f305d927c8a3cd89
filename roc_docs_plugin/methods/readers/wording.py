"""Word what the tables, figures and paragraph of a reader study share."""

from itertools import combinations

from roc_docs_plugin.api import Subject
from roc_engine.authoring import Curve
from roc_engine.methods.readers.keys import ReadersKeys

Analysis = Subject[ReadersKeys]


def readers(analysis: Analysis) -> dict[str, str]:
    """Return each reader's heading, by the `reader.NAME` of their values."""
    names = (name for name in analysis.record.values if name.startswith("reader."))
    return {
        name.removesuffix(".label"): _headed("Reader", str(analysis.record.values[name].value))
        for name in names
        if name.endswith(".label")
    }


def modality(analysis: Analysis, curve: Curve) -> str:
    given = analysis.figure.curves
    return given.get(curve.name) or given.get(curve.label) or _headed("Modality", curve.label)


def _headed(noun: str, label: str) -> str:
    """Put a noun before a bare number, which would not say what it numbers."""
    return f"{noun} {label}" if label.isdigit() else label


def pairs(analysis: Analysis) -> dict[str, tuple[str, str]]:
    """Return the labels of each pair of modalities, by its `A.vs.B`."""
    return {
        f"{a.name}.vs.{b.name}": (modality(analysis, a), modality(analysis, b))
        for a, b in combinations(analysis.curves, 2)
    }


def subjects(analysis: Analysis) -> str:
    return analysis.sizes(Curve("", ""))


def sizes(analysis: Analysis) -> str:
    return f"{analysis.text('readers')} readers each read {subjects(analysis)}"


def covariances(analysis: Analysis) -> str:
    return "jackknife" if analysis.keys.covariance == "jackknife" else "DeLong"


def degrees_of_freedom(analysis: Analysis) -> str:
    is_lowered = analysis.keys.degrees_of_freedom == "auto" and len(readers(analysis)) <= 3
    return f"Hillis's degrees of freedom{', lowered for so few readers' if is_lowered else ''}"


def scale_of_means(analysis: Analysis) -> str:
    return (
        " A mean AUC's interval is on the logit scale." if analysis.keys.interval == "auto" else ""
    )


def own_intervals(analysis: Analysis) -> str:
    """Say which of the readers' own AUCs do not have the normal interval, if any."""
    names = (name for name in analysis.record.values if name.endswith(".auc.method"))
    if all(analysis.text(name) == "delong" for name in names):
        return ""
    return (
        " Where a reader ranks few pairs wrongly, the limits are the outer ones of the logit "
        "interval and Newcombe's score interval."
    )


def test(analysis: Analysis) -> str:
    """Word the test, as in `F(1, 15.3) = 4.46, p = 0.052`."""
    if analysis.number("statistic") is None:
        return analysis.estimate("statistic")
    df = "∞" if analysis.number("df") is None else analysis.text("df", 1)
    between = ";" if analysis.style.decimal_mark == "," else ","
    statistic = (
        f"F({analysis.text('df.numerator')}{between} {df}) = {analysis.text('statistic', 2)}"
    )
    return f"{statistic}, {analysis.p_value('p')}"
