"""Write the methods and results of a precision-recall analysis, as a paper would give them."""

from collections.abc import Iterator

from roc_docs_plugin.api import (
    Subject,
    capitalized,
    constant,
    grouping,
    joined,
    measures,
    percent,
    reporting,
)
from roc_engine.methods.precision_recall.keys import PrecisionRecallKeys

Analysis = Subject[PrecisionRecallKeys]


def directions(analysis: Analysis) -> str:
    """Say which scores are positive: `Higher values`, or `Higher values for a and lower …`."""
    ways: dict[str, list[str]] = {}
    for own in analysis.curves:
        way = analysis.text(f"{own.prefix}direction")
        ways.setdefault(way, []).append(grouping.mention(analysis, own))
    if len(ways) == 1:
        return capitalized(f"{next(iter(ways))} values")
    return capitalized(joined([f"{way} values for {joined(own)}" for way, own in ways.items()]))


def interval_method(analysis: Analysis) -> str:
    """Complete "the confidence intervals are …"."""
    names = [c.prefix + kind for c in analysis.curves for kind in ("", "sample.")]
    names = [f"{name}average_precision.method" for name in names]
    methods = {analysis.text(name) for name in names if name in analysis}
    if methods == {"wilson"}:
        return "Wilson score intervals, with the number of cases as the sample size"
    design = "of whole clusters" if measures.is_clustered(analysis) else "stratified by outcome"
    student = "" if "logit" in methods else "Student's t and "
    words = (
        f"on the logit scale, with {student}the standard error of "
        f"{constant(analysis.keys.resamples)} bootstrap resamples {design}"
    )
    is_extended = any(method.endswith("wilson") for method in methods)
    return f"{words}; close to 1, the lower limit is Wilson's" if is_extended else words


def _methods(analysis: Analysis) -> Iterator[str]:
    yield f"We assessed {grouping.subjects(analysis)}."
    yield from reporting.about_rows(analysis)
    yield f"{directions(analysis)} counted as positive."
    yield (
        f"We summarized {'each' if analysis.several else 'the'} precision-recall curve by its "
        "average precision, without interpolation."
    )
    if prevalence := analysis.keys.prevalence:
        yield f"Controls were weighted to give a prevalence of {percent(prevalence)}."
    if "resamples" in analysis:
        yield f"The {reporting.confidence_intervals(analysis)} are {interval_method(analysis)}."


def _results(analysis: Analysis) -> Iterator[str]:
    for curve in analysis.curves:
        names = {"the average precision": f"{curve.prefix}average_precision"}
        yield from reporting.findings(analysis, names, opening=reporting.lead_in(analysis, curve))
    yield f"By chance alone, the average precision would be {_chance(analysis)}."
    if any(n.code == "few-controls" and n.severity == "warning" for n in analysis.record.notes):
        yield "With so few controls for this prevalence, average precision tends to be too high."


def _chance(analysis: Analysis) -> str:
    """Give the prevalence, which is the average precision of a useless score."""
    own = {curve.name: analysis.text(f"{curve.prefix}prevalence") for curve in analysis.curves}
    if len(set(own.values())) == 1:
        return f"about the prevalence, {next(iter(own.values()))}"
    each = [f"{text} for {label}" for label, text in grouping.by_group(analysis, own).items()]
    return f"about the prevalence: {joined(each)}"


REPORT = reporting.report_output(_methods, _results)
