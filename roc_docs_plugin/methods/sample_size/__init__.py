"""`method: sample-size`."""

from roc_engine.authoring import Method

METHOD = Method(
    keys="roc_engine.methods.sample_size.keys:SampleSizeKeys",
    compute="roc_engine.methods.sample_size.analysis:sample_size",
    view=f"{__name__}.view:VIEW",
    r_template=f"{__name__}:reproduce.R.jinja",
    references=f"{__name__}:references.yml",
)
