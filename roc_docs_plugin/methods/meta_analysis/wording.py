"""Word what the tables, figures and paragraph of a meta-analysis share."""

from roc_docs_plugin.api import Subject
from roc_engine.authoring import Curve
from roc_engine.methods.meta_analysis.keys import MetaAnalysisKeys

Analysis = Subject[MetaAnalysisKeys]

MEASURES = ("sensitivity", "specificity")


def studies(analysis: Analysis) -> dict[str, str]:
    """Return each study's label, by the `study.NAME` of its values."""
    return {
        name.removesuffix(".label"): str(value.value)
        for name, value in analysis.record.values.items()
        if name.startswith("study.") and name.endswith(".label")
    }


def sizes(analysis: Analysis) -> str:
    """Word the size of the review, as in `14 studies with 950 cases and 1890 controls`."""
    noun = "study" if analysis.number("studies") == 1 else "studies"
    return f"{analysis.text('studies')} {noun} with {analysis.sizes(Curve('', ''))}"


def integrated(analysis: Analysis) -> list[str]:
    """List the measures that were too sparse for Laplace's approximation."""
    names = (name for name in MEASURES if f"integration.{name}" in analysis)
    return [name for name in names if analysis.text(f"integration.{name}") == "quadrature"]


def model(analysis: Analysis) -> str:
    """Name the model that was fitted, with its article."""
    if sum(has(analysis, name) for name in MEASURES) == 1:
        return "a univariate binomial mixed model"
    if integrated(analysis):
        return "separate univariate binomial mixed models"
    return "a bivariate binomial mixed model"


def summary_intervals(analysis: Analysis) -> str:
    if analysis.keys.interval == "wald":
        return "Wald intervals on the logit scale"
    return (
        "t intervals on the logit scale, with one degree of freedom fewer than the studies and a "
        "small-sample correction of the standard error"
    )


def has(analysis: Analysis, name: str) -> bool:
    return analysis.number(name) is not None
