"""Register `method: precision-recall`."""

from roc_engine.authoring import Method

METHOD = Method(
    keys="roc_engine.methods.precision_recall.keys:PrecisionRecallKeys",
    compute="roc_engine.methods.precision_recall.analysis:precision_recall",
    view=f"{__name__}.view:VIEW",
    r_template=f"{__name__}:reproduce.R.jinja",
    references=f"{__name__}:references.yml",
    changes=f"{__name__}:changes.yml",
    carrying="roc_docs_plugin.methods.model.carrying:APPLYING",
)
