"""Analyse ROC curves and the rest of a diagnostic-accuracy study.

>>> from roc_engine import roc
>>> roc(controls=[1, 2], cases=[2, 3])["auc"]
0.875

Names load on first use, so that a build whose results are cached never imports NumPy. Editors
read them from `__init__.pyi`, which `python tasks.py stubs` writes.
"""

from importlib import import_module
from pathlib import Path

__version__ = "0.3.0"

_HOMES = {
    "DataFile": "tables.file",
    "Estimate": "results.result",
    "InputError": "errors",
    "Method": "method",
    "Result": "results.result",
    "load_dataset": "tables.datasets",
    "simulate": "synthetic.documented",
    # Each method's function has its folder's name.
    **{
        file.parent.name: f"methods.{file.parent.name}.analysis"
        for file in Path(__file__).parent.glob("methods/*/analysis.py")
    },
}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
