"""`method: formula`."""

from roc_engine.authoring import Method

METHOD = Method(
    keys="roc_engine.methods.formula.keys:FormulaKeys",
    compute="roc_engine.methods.formula.analysis:formula",
    view=f"{__name__}.view:VIEW",
    r_template=f"{__name__}:reproduce.R.jinja",
    references=f"{__name__}:references.yml",
)
