"""`method: simulation`."""

from roc_engine.authoring import Method

METHOD = Method(
    keys="roc_engine.methods.simulation.keys:SimulationKeys",
    compute="roc_engine.methods.simulation.analysis:simulation",
    view=f"{__name__}.view:VIEW",
    r_template=f"{__name__}:reproduce.R.jinja",
    references=f"{__name__}:references.yml",
    changes=f"{__name__}:changes.yml",
)
