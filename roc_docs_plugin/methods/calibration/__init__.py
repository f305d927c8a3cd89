"""Register `method: calibration`."""

from roc_engine.authoring import Method

METHOD = Method(
    keys="roc_engine.methods.calibration.keys:CalibrationKeys",
    compute="roc_engine.methods.calibration.analysis:calibration",
    view=f"{__name__}.view:VIEW",
    r_template=f"{__name__}:reproduce.R.jinja",
    references=f"{__name__}:references.yml",
    changes=f"{__name__}:changes.yml",
    carrying="roc_docs_plugin.methods.model.carrying:APPLYING",
)
