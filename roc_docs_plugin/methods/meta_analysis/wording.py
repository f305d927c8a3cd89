"""What the tables, figures and paragraph of a meta-analysis share."""

from roc_docs_plugin.render.views.subject import Subject
from roc_engine.methods.meta_analysis.keys import MetaAnalysisKeys
from roc_engine.results.record import Curve

Analysis = Subject[MetaAnalysisKeys]

MEASURES = ("sensitivity", "specificity")
MODEL = "bivariate binomial mixed model"


def studies(analysis: Analysis) -> dict[str, str]:
    """Each study's label, by the `study.NAME` of its values."""
    return {
        name.removesuffix(".label"): str(value.value)
        for name, value in analysis.record.values.items()
        if name.startswith("study.") and name.endswith(".label")
    }


def sizes(analysis: Analysis) -> str:
    """`14 studies with 950 cases and 1890 controls`."""
    noun = "study" if analysis.number("studies") == 1 else "studies"
    return f"{analysis.text('studies')} {noun} with {analysis.sizes(Curve('', ''))}"


def own_intervals(analysis: Analysis) -> str:
    return "exact (Clopper-Pearson)" if analysis.keys.proportions == "exact" else "Wilson score"


def has(analysis: Analysis, name: str) -> bool:
    return analysis.number(name) is not None
