"""Declare `method: readers`."""

from roc_engine.authoring import Method

METHOD = Method(
    keys="roc_engine.methods.readers.keys:ReadersKeys",
    compute="roc_engine.methods.readers.analysis:readers",
    view=f"{__name__}.view:VIEW",
    r_template=f"{__name__}:reproduce.R.jinja",
    references=f"{__name__}:references.yml",
    changes=f"{__name__}:changes.yml",
    carrying=f"{__name__}.carrying:CARRYING",
)
