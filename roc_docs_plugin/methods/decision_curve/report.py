"""Write the methods and results of a decision curve analysis, as a paper would give them."""

from collections.abc import Iterator
from itertools import combinations, groupby

from roc_docs_plugin.api import (
    Subject,
    capitalized,
    follow_up,
    grouping,
    is_clustered,
    joined,
    percent,
    reporting,
    weighting,
)
from roc_engine.authoring import Curve, group_name
from roc_engine.methods.decision_curve.keys import DecisionCurveKeys

Analysis = Subject[DecisionCurveKeys]


def _methods(analysis: Analysis) -> Iterator[str]:
    yield f"We used decision curve analysis to assess {grouping.subjects(analysis)}."
    yield from reporting.about_rows(analysis)
    yield (
        "We calculated the net benefit of treating everyone whose predicted risk was at or above "
        "a threshold, and compared it with treating all and with treating none, which has a net "
        "benefit of zero."
    )
    yield from weighting.methods(analysis)
    yield from censoring(analysis)
    yield follow_up.choice(analysis)
    if prevalence := analysis.keys.prevalence:
        yield f"The sample was weighted to a prevalence of {percent(prevalence)}."
    yield (
        f"We obtained {reporting.confidence_intervals(analysis)} by combining the Wilson "
        f"intervals of the true and false positives{clustering(analysis)}. "
        "They treat the predictions as fixed."
    )


def censoring(analysis: Analysis) -> list[str]:
    """Say how censoring was allowed for, if there was any."""
    return follow_up.method(analysis, "overall and among those at or above each threshold")


def clustering(analysis: Analysis) -> str:
    """Say how the intervals allow for clusters and censoring, to end a sentence."""
    if weighting.is_weighted(analysis):
        return ", at the design's effective sample size"
    if analysis.keys.time is not None:
        return f", widened for censoring{' and clustering' if is_clustered(analysis) else ''}"
    student = " and with Student's t" if analysis.text("interval") == "wilson-t" else ""
    return f", at the clusters' effective sample size{student}" if is_clustered(analysis) else ""


def compared(analysis: Analysis) -> list[tuple[Curve, Curve]]:
    """List the pairs of scores on the same rows. Only these have a difference in net benefit."""
    first = next(iter(analysis.keys.named_thresholds))
    return [
        (a, b)
        for a, b in combinations(analysis.curves, 2)
        if f"{a.name}.vs.{b.name}.at.{first}.difference" in analysis
    ]


def _results(analysis: Analysis) -> Iterator[str]:
    # The scores of one group share its rows, and so the benefit of treating all.
    rows_of = group_name if grouping.split_by(analysis) else lambda _: ""
    for _, sharing in groupby(analysis.curves, rows_of):
        curves = list(sharing)
        for curve in curves:
            yield from _benefits(analysis, curve)
        yield _treating_all(analysis, curves[0])
    for a, b in compared(analysis):
        pair = " minus ".join(grouping.mention(analysis, curve) for curve in (a, b))
        what = f"the difference in net benefit, {pair},"
        yield from _at_thresholds(analysis, what, f"{a.name}.vs.{b.name}.", "difference")


def _benefits(analysis: Analysis, curve: Curve) -> Iterator[str]:
    what = f"{reporting.lead_in(analysis, curve)}the net benefit"
    return _at_thresholds(analysis, what, curve.prefix, "net_benefit")


def _at_thresholds(analysis: Analysis, what: str, prefix: str, measure: str) -> Iterator[str]:
    """Give one measure at each threshold, and say why it is missing at any."""
    results: list[str] = []
    missing: dict[str | None, list[str]] = {}
    reason = None
    for name, risk in analysis.keys.named_thresholds.items():
        value = f"{prefix}at.{name}.{measure}"
        if analysis.number(value) is None:
            missing.setdefault(analysis.cell(value).reason, []).append(percent(risk))
            continue
        reason = analysis.cell(value).reason
        where = percent(risk) if results else f"a threshold of {percent(risk)}"
        results.append(f"{reporting.estimate(analysis, value)} at {where}")
    if results:
        yield capitalized(f"{what} was {joined(results)}.")
    for why, risks in missing.items():
        subject = f"at {joined(risks)} it" if results else what
        yield capitalized(f"{subject} was not estimated, because {why}.")
    if reason:
        yield f"No CI could be calculated, because {reason}."


def _treating_all(analysis: Analysis, curve: Curve) -> str:
    names = analysis.keys.named_thresholds
    benefits = [analysis.text(f"{curve.prefix}at.{name}.treat_all") for name in names]
    if len(benefits) == 1:
        return f"Treating all had a net benefit of {benefits[0]}."
    return f"At the same thresholds, treating all had net benefits of {joined(benefits)}."


REPORT = reporting.report_output(_methods, _results)
