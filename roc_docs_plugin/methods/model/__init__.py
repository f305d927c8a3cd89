"""Register `method: model`."""

from roc_engine.authoring import Method

METHOD = Method(
    keys="roc_engine.methods.model.keys:ModelKeys",
    compute="roc_engine.methods.model.analysis:model",
    view=f"{__name__}.view:VIEW",
    r_template=f"{__name__}:reproduce.R.jinja",
    references=f"{__name__}:references.yml",
    changes=f"{__name__}:changes.yml",
    carrying=f"{__name__}.carrying:FITTING",
)
