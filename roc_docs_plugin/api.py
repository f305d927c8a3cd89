"""All that the view of a method in another package needs. These names stay where they are.

They only declare what to show, so importing them loads neither NumPy nor matplotlib.
"""

from roc_docs_plugin.render.figures.chart import (
    Annotation,
    Area,
    Axis,
    Chart,
    Diamonds,
    Line,
    Panels,
    Points,
    Region,
    Row,
    Rows,
    Rules,
)
from roc_docs_plugin.render.views.exclusions import exclusions
from roc_docs_plugin.render.views.formatting import percent
from roc_docs_plugin.render.views.parts import Cell, Output, Prose, Table, View
from roc_docs_plugin.render.views.subject import Subject
from roc_docs_plugin.render.views.typesetting import interval_text, worded

__all__ = [
    "Annotation",
    "Area",
    "Axis",
    "Cell",
    "Chart",
    "Diamonds",
    "Line",
    "Output",
    "Panels",
    "Points",
    "Prose",
    "Region",
    "Row",
    "Rows",
    "Rules",
    "Subject",
    "Table",
    "View",
    "exclusions",
    "interval_text",
    "percent",
    "worded",
]
