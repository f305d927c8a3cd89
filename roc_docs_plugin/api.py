"""All that a method's view needs of the plugin. The built-in methods use nothing else.

These names only declare what to show, so importing them loads neither NumPy nor matplotlib. Those
that the manual shows stay as they are from release to release.
"""

from roc_docs_plugin.render.figures.chart import (
    CHANCE,
    Annotation,
    Area,
    Axis,
    Chart,
    Diamonds,
    Flow,
    Layer,
    Line,
    Panels,
    Points,
    Region,
    Row,
    Rows,
    Rules,
)
from roc_docs_plugin.render.views import (
    differences,
    follow_up,
    grouping,
    indeterminate,
    measures,
    noninferiority,
    per_curve,
    reporting,
    subgroups,
    weighting,
)
from roc_docs_plugin.render.views.differences import Pair
from roc_docs_plugin.render.views.exclusions import exclusions, selection
from roc_docs_plugin.render.views.flow import FLOW, Split, diagrams
from roc_docs_plugin.render.views.formatting import chance, constant, percent, printed, tabled
from roc_docs_plugin.render.views.measures import CHECKS, auc_method_words, by_label, is_clustered
from roc_docs_plugin.render.views.nomogram import nomogram
from roc_docs_plugin.render.views.parts import Cell, Explorer, Output, Prose, Table, View
from roc_docs_plugin.render.views.reporting import report_output
from roc_docs_plugin.render.views.side_by_side import side_by_side
from roc_docs_plugin.render.views.subject import (
    Subject,
    capitalized,
    counted,
    in_quotes,
    joined,
    of_column,
    plural,
    qualified,
)
from roc_docs_plugin.render.views.typesetting import (
    Printed,
    interval_text,
    typeset,
    typeset_note,
    worded,
)
