"""Declare `method: meta-analysis`."""

from roc_engine.authoring import Method

METHOD = Method(
    keys="roc_engine.methods.meta_analysis.keys:MetaAnalysisKeys",
    compute="roc_engine.methods.meta_analysis.analysis:meta_analysis",
    view=f"{__name__}.view:VIEW",
    r_template=f"{__name__}:reproduce.R.jinja",
    references=f"{__name__}:references.yml",
    changes=f"{__name__}:changes.yml",
)
