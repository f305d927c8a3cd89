"""Summarize a test's accuracy over several studies, by the bivariate binomial mixed model."""

from collections import Counter

from roc_engine.authoring import (
    Estimate,
    Estimated,
    Findings,
    Limits,
    Named,
    Result,
    Undefined,
    takes,
)
from roc_engine.methods.meta_analysis.keys import CELLS, MetaAnalysisKeys
from roc_engine.methods.meta_analysis.studies import StudyTables, load_studies
from roc_engine.methods.meta_analysis.summary import MEASURES, StudiesSummary
from roc_engine.stats.intervals import binomial


class MetaAnalysisResult(Result):
    """The summary accuracy, and how much it varies between studies."""

    studies = Named[int]()
    cases = Named[int]()
    controls = Named[int]()
    sensitivity = Estimated[Estimate | None]()
    specificity = Estimated[Estimate | None]()
    lr_positive = Estimated[Estimate | None]()
    lr_negative = Estimated[Estimate | None]()
    odds_ratio = Estimated[Estimate | None]()
    correlation = Named[float | None]()
    boundary = Named[int]()


@takes(MetaAnalysisKeys)
def meta_analysis(keys: MetaAnalysisKeys, limits: Limits) -> MetaAnalysisResult:
    """Estimate a test's summary sensitivity and specificity from each study's two-by-two table.

    References
    ----------
    Chu H, Cole SR (2006). Bivariate meta-analysis of sensitivity and specificity with sparse data:
    a generalized linear mixed model approach. Journal of Clinical Epidemiology 59:1331-1332.

    Takwoingi Y, Guo B, Riley RD, Deeks JJ (2017). Performance of methods for meta-analysis of
    diagnostic test accuracy with few studies or sparse data. Statistical Methods in Medical
    Research 26:1896-1911.

    >>> result = meta_analysis(tp=[8, 16, 40], fn=[2, 4, 10], fp=[1, 2, 5], tn=[9, 18, 45])
    >>> round(result.sensitivity, 6), round(result.lr_positive, 6), result["sd.sensitivity"]
    (0.8, 8.0, 0.0)
    """
    studies = load_studies(keys, limits)
    summary = StudiesSummary.of(studies, keys.interval)
    findings = Findings("meta-analysis")
    studies.rows.describe(findings)
    findings.add("studies", len(studies.labels), "count")
    for group, size in zip(MEASURES.values(), studies.totals.sum(axis=0), strict=True):
        findings.add(group, size, "count")
    for name in MEASURES:
        summary.add_measure(findings, name, keys.level)
    summary.add_ratios(findings, keys.level)
    findings.add("correlation", summary.correlation(), "bounded")
    findings.add("boundary", int(summary.is_at_boundary), "count")
    for name in MEASURES:
        integration = "quadrature" if name in summary.sparse else "laplace"
        findings.add(f"integration.{name}", integration, "text")
    _add_studies(findings, studies, keys)
    findings.add("level", keys.level, "setting")
    _check(findings, summary)
    # The rows are studies and not people, so nothing here is withheld.
    findings.draw(
        "confidence", lambda: summary.region(keys.level, of_new_study=False), aggregate=True
    )
    findings.draw(
        "prediction", lambda: summary.region(keys.level, of_new_study=True), aggregate=True
    )
    return MetaAnalysisResult(findings)


def _add_studies(findings: Findings, studies: StudyTables, keys: MetaAnalysisKeys) -> None:
    for (name, label), counts in zip(studies.labels.items(), studies.counts.tolist(), strict=True):
        own, (tp, fp, fn, tn) = findings.under(f"study.{name}"), counts
        own.add("label", label, "text")
        for cell, count in zip(CELLS, counts, strict=True):
            own.add(cell, count, "count")
        for measure, hits, total in (("sensitivity", tp, tp + fn), ("specificity", tn, tn + fp)):
            if total:
                interval = binomial(hits, total, keys.level, keys.proportions)
                own.estimate(measure, hits / total, interval, "proportion")
            else:
                why = Undefined(f"the study has no {MEASURES[measure]}")
                own.estimate(measure, why, why, "proportion")


def _check(findings: Findings, summary: StudiesSummary) -> None:
    for why in dict.fromkeys(summary.lacking.values()):
        names = " or ".join(name for name in MEASURES if summary.lacking.get(name) == why)
        alone = f" The {summary.fitted[0]} is fitted alone." if summary.fitted else ""
        findings.note("no-summary", f"There is no summary {names}: {why.reason}.{alone}")
    if summary.sparse and not summary.lacking:
        findings.note(
            "sparse",
            f"Many studies have a {' or '.join(summary.sparse)} of 100% or 0%, and the others "
            "differ widely. So sensitivity and specificity were fitted separately, as if they were "
            "unrelated.",
        )
    if summary.is_at_boundary:
        findings.note("boundary", _boundary_words(findings, summary))
    elif summary.model:
        findings.note("boundary", "The fit is not at a boundary.", "passed")
    if repeated := [
        label for label, n in Counter(summary.studies.labels.values()).items() if n > 1
    ]:
        findings.note(
            "repeated-study",
            f"More than one row has the same name ({'; '.join(repeated)}). Each row counts as an "
            "independent study, so no two may share patients.",
        )


def _boundary_words(findings: Findings, summary: StudiesSummary) -> str:
    constant = [name for name in summary.fitted if findings.values[f"sd.{name}"].value == 0]
    if constant:
        cause = f"the SD of {' and of '.join(constant)} between studies is estimated as 0"
    else:
        sign = "+" if summary.correlation() == 1 else "−"
        cause = f"the correlation of sensitivity and specificity is estimated as {sign}1"
    return (
        f"The fit is at a boundary: {cause}. These studies cannot show how accuracy varies from "
        "one to the next, so there is no confidence region and no prediction."
    )
