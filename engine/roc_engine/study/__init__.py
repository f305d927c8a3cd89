"""Turn a table's columns, a rating table or a simulation into the rows that a method analyses."""

from roc_engine.study.classes import Classes, load_classes
from roc_engine.study.complete import CompleteRows
from roc_engine.study.loading import load_rows, load_study, load_test

__all__ = [
    "Classes",
    "CompleteRows",
    "load_classes",
    "load_rows",
    "load_study",
    "load_test",
]
