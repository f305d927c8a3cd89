"""Word what the tables, figures and paragraph of a reader study share."""

from itertools import combinations

from roc_docs_plugin.api import Subject, worded
from roc_engine.authoring import Curve
from roc_engine.methods.readers.keys import ReadersKeys

Analysis = Subject[ReadersKeys]

RATES = ("sensitivity", "specificity")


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
    """Say who read what, as a sentence. An earlier release knew only the crossed design."""
    count, everyone = analysis.text("readers"), subjects(analysis)
    design = analysis.text("design") if "design" in analysis else "crossed"
    is_unpaired = "paired" in analysis and not analysis.number("paired")
    ways = " Each subject was read in only one modality." if is_unpaired else ""
    if design == "crossed":
        return f"Each of {count} readers scored the same {everyone}.{ways}"
    loads = [f"{reader}.subjects" for reader in readers(analysis)]
    loads.sort(key=lambda name: analysis.number(name) or 0)
    each = " to ".join(dict.fromkeys(map(analysis.text, (loads[0], loads[-1]))))
    shared = f"{everyone} were shared among {count} readers, who each scored {each}"
    if design != "split-plot":
        return f"In a partly crossed design, {shared}.{ways}"
    blocks = f" of {analysis.text('blocks')} blocks" if analysis.number("blocks") != 1 else ""
    return f"In a split-plot design{blocks}, {shared}.{ways}"


def cutoffs(analysis: Analysis) -> dict[str, str]:
    """Word which readings each cut-off calls positive, by the `at.NAME` of its values."""
    sign = "≥" if analysis.text("direction") == "higher" else "≤"
    score, unit = analysis.labels.marker or "score", analysis.labels.unit or ""
    first, names = analysis.curves[0].prefix, (f"at.{n}" for n in analysis.keys.named_cutoffs)
    thresholds = {at: analysis.text(f"{first}{at}.threshold") for at in names}
    return {at: worded(f"{score} {sign} {t} {unit}".strip(), t) for at, t in thresholds.items()}


def rate_intervals(analysis: Analysis) -> str:
    if analysis.keys.interval == "wald":
        return "Intervals of mean sensitivities and specificities were symmetric."
    return (
        "Intervals of mean sensitivities and specificities were Wilson's, for the effective number "
        "of independent readings."
    )


def covariances(analysis: Analysis) -> str:
    return "jackknife" if analysis.keys.covariance == "jackknife" else "DeLong"


def degrees_of_freedom(analysis: Analysis) -> str:
    blocks = analysis.number("blocks") if "blocks" in analysis else 1
    is_few = len(readers(analysis)) - (blocks or 1) <= 2
    is_lowered = analysis.keys.degrees_of_freedom == "auto" and is_few
    return f"Hillis's degrees of freedom{', lowered for so few readers' if is_lowered else ''}"


def random_effects(analysis: Analysis) -> str:
    return (
        f"{analysis.ci}s allow for the sampling of both readers and participants "
        f"(Obuchowski-Rockette, with {covariances(analysis)} covariances and "
        f"{degrees_of_freedom(analysis)})."
    )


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
