"""Write the methods and results of a calibration analysis, as a paper would give them."""

from collections.abc import Iterator

from roc_docs_plugin.api import Subject, follow_up, grouping, is_clustered, reporting, weighting
from roc_docs_plugin.methods.calibration import subgroups
from roc_engine.methods.calibration.keys import CalibrationKeys

Analysis = Subject[CalibrationKeys]


def _methods(analysis: Analysis) -> Iterator[str]:
    yield f"We assessed the calibration of {grouping.subjects(analysis)}."
    yield from reporting.about_rows(analysis)
    yield from weighting.methods(analysis)
    yield from censoring(analysis)
    yield follow_up.choice(analysis)
    yield (
        "We estimated the calibration slope by logistic regression of the outcome on the log odds "
        "of the predicted risk, and the calibration intercept from the same model with the slope "
        "fixed at 1. We also calculated the observed-to-expected (O/E) ratio and the Brier score."
    )
    yield (
        f"The {reporting.confidence_intervals(analysis)} are Wald intervals, on the log scale for "
        f"the O/E ratio and the logit scale for the Brier score{variances(analysis)}."
    )
    yield subgroups.method_sentence(analysis)


def censoring(analysis: Analysis) -> list[str]:
    """Say how censoring was allowed for, if there was any."""
    sentences = follow_up.method(analysis, "overall and within each bin")
    weighted = "The regressions and the Brier score have inverse probability of censoring weights."
    return sentences and [*sentences, weighted]


def variances(analysis: Analysis) -> str:
    """Say which intervals rest on a sandwich variance, to end a sentence."""
    if weighting.is_weighted(analysis):
        return ", with design-based variances"
    if analysis.keys.time is not None:
        clusters = " and for clustering" if is_clustered(analysis) else ""
        student = "Student's t and " if analysis.keys.robust else ""
        return f", with {student}sandwich variances that allow for the estimated weights{clusters}"
    if is_clustered(analysis):
        student = " and Student's t" if analysis.keys.robust else ""
        return f", with sandwich variances{student} to allow for clustering"
    return ", with a sandwich variance for the intercept" if analysis.keys.robust else ""


def _results(analysis: Analysis) -> Iterator[str]:
    overall = {
        f"the observed risk{follow_up.by_horizon(analysis)}": "prevalence",
        "the mean predicted risk": "mean_risk",
        "the O/E ratio": "observed_expected",
        "the Brier score": "brier",
    }
    fitted = {"the calibration intercept": "intercept", "the calibration slope": "slope"}
    for curve in analysis.curves:
        groups = (
            {words: curve.prefix + name for words, name in group.items()}
            for group in (overall, fitted)
        )
        yield from reporting.findings(analysis, *groups, opening=reporting.lead_in(analysis, curve))
        certain = f"{curve.prefix}certain"
        if analysis.number(certain) and analysis.number(f"{curve.prefix}intercept") is not None:
            risks = "risk" if analysis.number(certain) == 1 else "risks"
            yield f"The regressions left out {analysis.text(certain)} {risks} of exactly 0 or 1."
        yield from subgroups.sentences(analysis, curve)


REPORT = reporting.report_output(_methods, _results)
