"""The keys and the view of `method: panels`."""

from string import ascii_uppercase
from typing import Annotated, Literal

from msgspec import Meta, field
from msgspec.structs import replace

from roc_docs_plugin.api import Chart, Flow, Output, Panels, Subject, View
from roc_engine.authoring import InputError, Keys, about

MOST_PANELS = 12


class PanelsKeys(Keys, frozen=True, kw_only=True):
    """Other blocks' figures as A, B, C in one figure."""

    panels: Annotated[
        list[str],
        Meta(min_length=1),
        about("The figures, each as `ID.OUTPUT` or `PAGE.md#ID.OUTPUT`."),
    ]
    columns: Annotated[int, Meta(ge=1, le=4), about("How many stand side by side.")] = 2
    shared_axes: Annotated[
        list[Literal["x", "y"]], about("The axes that have one range in all the panels.")
    ] = field(default_factory=list)

    def __post_init__(self) -> None:
        if len(self.panels) > MOST_PANELS:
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


def panels(subject: Subject[PanelsKeys]) -> list[Panels]:
    charts: list[Chart | Flow] = []
    for figure in subject.borrowed:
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


VIEW = View({"panels": Output("The joined figure.", panels)}, ["panels"], borrows="panels")
