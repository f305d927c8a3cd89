"""The keys and the view of `method: panels`."""

from string import ascii_uppercase
from typing import Annotated, Literal

from msgspec import Meta, field
from msgspec.structs import replace

from roc_docs_plugin.api import Chart, Flow, Output, Panels, Subject, Table, View, side_by_side
from roc_engine.authoring import InputError, Keys, about

MOST_PANELS = 12


class PanelsKeys(Keys, frozen=True, kw_only=True):
    """Other blocks' figures as panels of one figure, or their tables as one table."""

    panels: Annotated[
        list[str] | dict[str, str],
        about(
            "A list of figures, or a mapping of each analysis' name to its table. "
            "Write each as `ID.OUTPUT` or `PAGE.md#ID.OUTPUT`."
        ),
    ]
    columns: Annotated[int, Meta(ge=1, le=4), about("How many figures stand side by side.")] = 2
    layout: Annotated[
        Literal["columns", "rows"], about("Whether each analysis is a column of a table, or rows.")
    ] = "columns"
    shared_axes: Annotated[
        list[Literal["x", "y"]], about("The axes that have one range in all the panels.")
    ] = field(default_factory=list)

    def __post_init__(self) -> None:
        if not self.panels:
            raise InputError("`panels` needs at least one figure or table.", "panels")
        if isinstance(self.panels, list) and self.layout == "rows":
            raise InputError("`layout` is for tables. For figures, use `columns: 1`.", "layout")
        if len(self.panels) > MOST_PANELS and self.layout != "rows":
            raise InputError(f"a figure takes at most {MOST_PANELS} panels.", "panels")


def _on_one_scale(charts: list[Chart | Flow], side: str) -> list[Chart | Flow]:
    """Widen the `x` or the `y` axes to the range that holds them all."""
    axes = [chart.scale(side) if isinstance(chart, Chart) else None for chart in charts]
    found = [axis for axis in axes if axis]
    if len(found) < 2 or len({axis.log for axis in found}) > 1:
        message = (
            f"to share `{side}`, two panels or more need that axis, all linear or all in logs."
        )
        raise InputError(message, "shared_axes")
    low, high = min(axis.low for axis in found), max(axis.high for axis in found)
    return [
        replace(chart, **{side: axis.between(low, high)}) if axis else chart
        for chart, axis in zip(charts, axes, strict=True)
    ]


def panels(subject: Subject[PanelsKeys]) -> list[Panels] | list[Table]:
    if isinstance(names := subject.keys.panels, dict):
        return [_table(subject, list(names))]
    charts: list[Chart | Flow] = []
    for at, figure in enumerate(subject.borrowed):
        if isinstance(figure, Table):
            example = f"`panels: {{Primary analysis: {names[at]}}}`"
            raise InputError(f"this is a table. Name each analysis, as in {example}.", "panels", at)
        charts += figure.charts if isinstance(figure, Panels) else [figure]
    for side in subject.keys.shared_axes:
        charts = _on_one_scale(charts, side)
    # The first sentence of a description is what a numbered figure prints as its title.
    openings, details = [], []
    for letter, chart in zip(ascii_uppercase, charts, strict=False):
        opening, _, rest = chart.description.partition(". ")
        openings.append(f"({letter}) {opening.removesuffix('.')}")
        details += [f"In {letter}: {rest}"] if rest else []
    description = " ".join([f"{'; '.join(openings)}.", *details])
    return [Panels("panels", description, charts, subject.keys.columns)]


def _table(subject: Subject[PanelsKeys], names: list[str]) -> Table:
    tables = {}
    for name, part in zip(names, subject.borrowed, strict=False):
        if not isinstance(part, Table):
            raise InputError(
                "this is a figure. Give figures as a list, without names.", "panels", name
            )
        tables[name] = part
    # A page numbers its tables before any is borrowed.
    return side_by_side(tables, subject.keys.layout) if tables else Table("analyses", "", [], [])


VIEW = View({"panels": Output("The joined figure or table.", panels)}, ["panels"], borrows="panels")
