"""Summarize a test's accuracy over several studies, by the bivariate binomial mixed model."""

from collections import Counter
from functools import partial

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
from roc_engine.methods.meta_analysis.comparison import add_comparisons
from roc_engine.methods.meta_analysis.keys import CELLS, MetaAnalysisKeys
from roc_engine.methods.meta_analysis.model import MEASURES, ReviewModel
from roc_engine.methods.meta_analysis.studies import StudyTables, load_studies
from roc_engine.methods.meta_analysis.summary import StudiesSummary
from roc_engine.stats.intervals import binomial
from roc_engine.stats.ranking import Counts


class MetaAnalysisResult(Result):
    """The summary accuracy, and how much it varies between studies.

    With `group`, each group's summary is on `curves[NAME]`, and `p` is the test that all are alike.
    """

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
    statistic = Named[float | None]()
    df = Named[int | None]()
    p = Named[float | None]()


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
    model = ReviewModel.of(studies, keys.interval)
    findings = Findings("meta-analysis")
    studies.rows.describe(findings)
    for at, group in enumerate(studies.groups):
        _add_group(findings.under(group.name), StudiesSummary(model, at), keys)
    if keys.group is not None:
        findings.curves.extend(studies.groups)
        _add_sizes(findings, studies.totals)
        _add_variation(findings, model)
        add_comparisons(findings, model, keys.level)
    findings.add("level", keys.level, "setting")
    _check(findings, model)
    return MetaAnalysisResult(findings)


def _add_group(findings: Findings, summary: StudiesSummary, keys: MetaAnalysisKeys) -> None:
    studies = summary.review.studies
    _add_sizes(findings, studies.totals[studies.members[:, summary.group]])
    for name in MEASURES:
        summary.add_measure(findings, name, keys.level)
    summary.add_ratios(findings, keys.level)
    _add_variation(findings, summary.review)
    _add_studies(findings, studies, summary.group, keys)
    # The rows are studies and not people, so nothing here is withheld.
    for kind, of_new_study in (("confidence", False), ("prediction", True)):
        outline = partial(summary.region, keys.level, of_new_study=of_new_study)
        findings.draw(kind, outline, aggregate=True)


def _add_sizes(findings: Findings, totals: Counts) -> None:
    findings.add("studies", len(totals), "count")
    for people, size in zip(MEASURES.values(), totals.sum(axis=0), strict=True):
        findings.add(people, size, "count")


def _add_variation(findings: Findings, model: ReviewModel) -> None:
    """Add how accuracy varies between studies, which is the same in every group."""
    for name in MEASURES:
        findings.add(f"sd.{name}", model.sd(name), "number")
    findings.add("correlation", model.correlation(), "bounded")
    findings.add("boundary", int(model.is_at_boundary), "count")
    for name in MEASURES:
        integration = "quadrature" if name in model.sparse else "laplace"
        findings.add(f"integration.{name}", integration, "text")


def _add_studies(
    findings: Findings, studies: StudyTables, group: int, keys: MetaAnalysisKeys
) -> None:
    for name, row in studies.named(group).items():
        own, counts = findings.under(f"study.{name}"), studies.counts[row].tolist()
        tp, fp, fn, tn = counts
        own.add("label", studies.labels[row], "text")
        for cell, count in zip(CELLS, counts, strict=True):
            own.add(cell, count, "count")
        for measure, hits, total in (("sensitivity", tp, tp + fn), ("specificity", tn, tn + fp)):
            if total:
                interval = binomial(hits, total, keys.level, keys.proportions)
                own.estimate(measure, hits / total, interval, "proportion")
            else:
                why = Undefined(f"the study has no {MEASURES[measure]}")
                own.estimate(measure, why, why, "proportion")


def _check(findings: Findings, model: ReviewModel) -> None:
    for group, lacking in zip(model.studies.groups, model.lacking, strict=True):
        fitted = [name for name in MEASURES if name not in lacking]
        alone = f" The {fitted[0]} is fitted alone." if fitted and not group.name else ""
        for why in dict.fromkeys(lacking.values()):
            names = " or ".join(name for name in MEASURES if lacking.get(name) == why)
            text = f"There is no summary {names}: {why.reason}.{alone}"
            findings.note("no-summary", text, curve=group.name or None)
    if model.sparse and model.fitted.any(axis=0).all():
        findings.note(
            "sparse",
            f"Many studies have a {' or '.join(model.sparse)} of 100% or 0%, and the others "
            "differ widely. So sensitivity and specificity were fitted separately, as if they were "
            "unrelated.",
        )
    if model.is_at_boundary:
        findings.note("boundary", _boundary_words(model))
    elif model.found:
        findings.note("boundary", "The fit is not at a boundary.", "passed")
    if repeated := [label for label, n in Counter(model.studies.labels).items() if n > 1]:
        findings.note(
            "repeated-study",
            "",
            advice=f"More than one row has the same name ({'; '.join(repeated)}). Each row counts "
            "as an independent study, so no two may share patients.",
        )


def _boundary_words(model: ReviewModel) -> str:
    constant = [name for name in MEASURES if model.sd(name) == 0]
    if constant:
        cause = f"the SD of {' and of '.join(constant)} between studies is estimated as 0"
    else:
        sign = "+" if model.correlation() == 1 else "−"
        cause = f"the correlation of sensitivity and specificity is estimated as {sign}1"
    return (
        f"The fit is at a boundary: {cause}. These studies cannot show how accuracy varies from "
        "one to the next, so there is no confidence region and no prediction."
    )
