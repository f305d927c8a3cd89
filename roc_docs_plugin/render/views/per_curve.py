"""Tables and legends that have one entry for each curve."""

from collections.abc import Mapping, Sequence
from typing import Any

from roc_docs_plugin.render.views import grouping
from roc_docs_plugin.render.views.exclusions import exclusions, selection
from roc_docs_plugin.render.views.parts import Cell, Table
from roc_docs_plugin.render.views.subject import Subject, joined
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
    outcomes = [f"“{curve.positive}”" for curve in subject.curves]
    if len(set(outcomes)) > 1:
        own = grouping.by_group(subject, {c.name: f"“{c.positive}”" for c in subject.curves})
        outcomes = [joined([f"{outcome} in {label}" for label, outcome in own.items()])]
    named = [] if outcomes[0] == "“case”" else [f"A case has the outcome {outcomes[0]}."]
    return [*named, *exclusions(subject)]


def legend_estimate(subject: Subject[Any], name: str) -> str:
    """Print an estimate unbreakably, so that a long label pushes all of it to the next line."""
    estimate = f"{subject.text(name)} ({subject.named_interval(name)})"
    return estimate.replace(" ", "\xa0")


def legend_entry(subject: Subject[Any], curve: Curve, finding: str = "") -> str:
    """Write a curve's label and finding, with its group sizes unless all curves share them."""
    entry = subject.heading(curve) + (f": {finding}" if finding else "")
    return entry if shared_sizes(subject) else f"{entry}\n{subject.sizes(curve)}"


def figure_remarks(subject: Subject[Any], unit: str = "segment") -> list[str]:
    """Write a legend's last lines: what was measured in which rows, and how finely it is drawn."""
    remarks = [*shared_sizes(subject), *selection(subject)]
    if scope := grouping.scope(subject):
        remarks.insert(0, subject.at_start(scope))
    return remarks + coarseness(subject, unit)


def coarseness(subject: Subject[Any], unit: str) -> list[str]:
    fewest = max((curve.smallest_group for curve in subject.curves), default=0)
    return [f"For privacy, each {unit} spans at least {fewest} people."] if fewest > 1 else []


def is_drawn(subject: Subject[Any], series: str = "curve") -> bool:
    """Tell whether any curve's drawing is not withheld."""
    return any(subject.record.series.get(curve.prefix + series) for curve in subject.curves)


def withheld_entry(subject: Subject[Any], curve: Curve) -> str:
    return f"{subject.heading(curve)}: not drawn, for privacy ({subject.sizes(curve)})"


def shared_sizes(subject: Subject[Any]) -> list[str]:
    """Write the legend's last line, if one line can give every curve's sizes."""
    sizes = set(map(subject.sizes, subject.curves))
    return list(sizes) if len(sizes) == 1 else []
