"""`method: panels`."""

from roc_engine.authoring import Method

METHOD = Method(keys=f"{__name__}.view:PanelsKeys", compute=None, view=f"{__name__}.view:VIEW")
