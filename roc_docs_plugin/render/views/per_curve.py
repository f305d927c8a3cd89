"""Tables and legends that have one entry for each curve."""

from collections.abc import Mapping, Sequence
from typing import Any

from roc_docs_plugin.render.views import grouping
from roc_docs_plugin.render.views.exclusions import exclusions, selection
from roc_docs_plugin.render.views.notes import SCOPE_NOTE
from roc_docs_plugin.render.views.parts import Cell, Table
from roc_docs_plugin.render.views.subject import Subject, capitalized, joined, of_column
from roc_engine.results.record import Curve


def table(
    subject: Subject[Any], caption: str, columns: Mapping[str, str], notes: Sequence[str]
) -> Table:
    """Make the summary, with a row for each curve.

    `columns` maps each heading to its value's name.
    """
    rows = [
        [
            Cell(subject.heading(curve), subject.sizes(curve)),
            *(subject.cell(curve.prefix + name) for name in columns.values()),
        ]
        for curve in subject.curves
    ]
    header, caption = (
        [grouping.first_heading(subject), *columns],
        grouping.caption(subject, caption),
    )
    return Table("summary", caption, header, rows, [*notes, *study_notes(subject)])


def study_notes(subject: Subject[Any]) -> list[str]:
    column = getattr(subject.keys, "outcome", None)
    column = column if isinstance(column, str) else ""
    own = {c.name: f"“{subject.level_label(column, c.positive)}”" for c in subject.curves}
    outcomes = list(set(own.values()))
    if outcomes[1:]:
        each = grouping.by_group(subject, own)
        outcomes = [joined([f"{outcome} in {label}" for label, outcome in each.items()])]
    what = of_column(subject.labels.columns, column) or "outcome"
    named = f"{capitalized(subject.cases)} are those whose {what} was {outcomes[0]}."
    return [*([] if outcomes[0] == "“case”" else [named]), *exclusions(subject)]


def legend_estimate(subject: Subject[Any], name: str) -> str:
    """Print an estimate unbreakably, so that a long label pushes all of it to the next line."""
    estimate = f"{subject.text(name)} ({subject.named_interval(name)})"
    return estimate.replace(" ", "\xa0")


def legend_entry(subject: Subject[Any], curve: Curve, finding: str = "") -> str:
    """Write a curve's label and finding, with its group sizes unless all curves share them."""
    entry = subject.heading(curve) + (f": {finding}" if finding else "")
    return entry if shared_sizes(subject) else f"{entry}\n{subject.sizes(curve)}"


def figure_remarks(subject: Subject[Any], unit: str = "segment") -> list[str]:
    """Write a caption's sentences: what was measured in whom, and how finely it is drawn."""
    remarks = [f"The data are from {sizes}." for sizes in shared_sizes(subject)]
    remarks += selection(subject)
    if scope := grouping.scope(subject):
        remarks.insert(0, SCOPE_NOTE.format(scope))
    return remarks + coarseness(subject, unit)


def coarseness(subject: Subject[Any], unit: str) -> list[str]:
    fewest = max((curve.smallest_group for curve in subject.curves), default=0)
    return [f"For privacy, each {unit} spans at least {fewest} participants."] if fewest > 1 else []


def is_drawn(subject: Subject[Any], series: str = "curve") -> bool:
    """Tell whether any curve's drawing is not withheld."""
    return any(subject.record.series.get(curve.prefix + series) for curve in subject.curves)


def withheld_entry(subject: Subject[Any], curve: Curve) -> str:
    name = grouping.named(subject, curve)
    return f"For privacy, {name} is not drawn: it has {subject.sizes(curve)}."


def shared_sizes(subject: Subject[Any]) -> list[str]:
    """List the one text that gives every curve's sizes, if they all have the same."""
    sizes = set(map(subject.sizes, subject.curves))
    return list(sizes) if len(sizes) == 1 else []
