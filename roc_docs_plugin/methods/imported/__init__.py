"""`method: imported`."""

from roc_engine.authoring import Method

METHOD = Method(
    keys="roc_engine.methods.imported.keys:ImportedKeys",
    compute="roc_engine.methods.imported.analysis:imported",
    view=f"{__name__}.view:VIEW",
    is_imported=True,
)
