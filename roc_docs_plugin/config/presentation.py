"""The keys of a block that concern the page, and not the analysis."""

import re
from typing import Annotated, Literal

from msgspec import Meta, field

from roc_docs_plugin.config.style import Digits, Intervals
from roc_engine.errors import InputError
from roc_engine.keys.declaring import Keys, about

Words = Annotated[str, Meta(max_length=300)]
Caption = Annotated[str, Meta(max_length=3000)]
Range = tuple[float, float]

_USUAL_DOWNLOADS: tuple[Literal["svg"]] = ("svg",)


class Labels(Keys, frozen=True, kw_only=True):
    """Your words for the study. They are plain text."""

    marker: Annotated[Words | None, about("What was measured.")] = None
    unit: Annotated[Words | None, about("The marker's unit.")] = None
    cases: Annotated[Words | None, about("The cases, in the plural.")] = None
    controls: Annotated[Words | None, about("The controls, in the plural.")] = None
    population: Annotated[Words | None, about("Who was studied.")] = None
    reference: Annotated[Words | None, about("The reference standard.")] = None
    columns: Annotated[dict[str, Words], about("A label for each column, by its name.")] = field(
        default_factory=dict
    )
    units: Annotated[dict[str, Words], about("A unit for each column, by its name.")] = field(
        default_factory=dict
    )
    levels: Annotated[
        dict[str, dict[str, Words]],
        about("Labels for each column's values, such as `sex: {0: Female, 1: Male}`."),
    ] = field(default_factory=dict)


class Remark(Keys, frozen=True, kw_only=True):
    """Words on the plot."""

    x: Annotated[float, about("Where, on the horizontal axis.")]
    y: Annotated[float, about("Where, on the vertical axis.")]
    text: Annotated[Words, about("What to write.")]


class FigureKeys(Keys, frozen=True, kw_only=True):
    """How figures look. Words go to the block's main figure, and the rest to all of them."""

    title: Annotated[Words | None, about("Drawn above the plot, as plain text.")] = None
    caption: Annotated[Caption | None, about("Printed below the figure, in Markdown.")] = None
    x_label: Annotated[Words | None, about("The horizontal axis' label.")] = None
    y_label: Annotated[Words | None, about("The vertical axis' label.")] = None
    x_range: Annotated[Range | None, about("The horizontal axis' limits, in the data's units.")] = (
        None
    )
    y_range: Annotated[Range | None, about("The vertical axis' limits.")] = None
    percent: Annotated[bool, about("Numbers the axes of shares as percentages.")] = False
    curves: Annotated[dict[str, Words], about("A label for each curve, by its name.")] = field(
        default_factory=dict
    )
    shade: Annotated[bool, about("Shades the area under the curve, or the partial area.")] = False
    annotate: Annotated[bool, about("Labels each cut-off's mark on the plot.")] = False
    annotations: Annotated[list[Remark], about("Your own words on the plot.")] = field(
        default_factory=list
    )
    colours: Annotated[list[str], about("The curves' colours in order, such as `'#1b9e77'`.")] = (
        field(default_factory=list)
    )
    greyscale: Annotated[bool, about("Draws in greys. Curves still differ by their dashes.")] = (
        False
    )
    downloads: Annotated[list[Literal["svg", "pdf", "png", "tiff"]], about("Files to offer.")] = (
        field(default_factory=lambda: list(_USUAL_DOWNLOADS))
    )
    width: Annotated[
        Annotated[float, Meta(ge=30, le=400)] | None, about("The downloads' width, in mm.")
    ] = None
    dpi: Annotated[int, Meta(ge=72, le=1200), about("Of a PNG or a TIFF.")] = 300

    @property
    def ranges(self) -> dict[str, Range]:
        return {side: own for side, own in (("x", self.x_range), ("y", self.y_range)) if own}

    def __post_init__(self) -> None:
        for side, (low, high) in self.ranges.items():
            if not 1e-9 * max(abs(low), abs(high), 1e-90) < high - low < 1e100:
                message = f"`{side}_range` needs a lower number and then a higher one."
                raise InputError(message, f"{side}_range")
        for at, colour in enumerate(self.colours):
            if not re.fullmatch("#[0-9a-fA-F]{6}", colour):
                message = f"`{colour}` is not a colour. Write one such as '#1b9e77', in quotes."
                raise InputError(message, "colours", at)


class TableLook(Keys, frozen=True, kw_only=True):
    """How tables print."""

    columns: Annotated[
        list[Words] | None, about("The columns to keep after the first, by their headings.")
    ] = None
    digits: Annotated[Digits | None, about("Decimals, in place of the style's.")] = None
    percent_digits: Annotated[Digits | None, about("Decimals of percentages.")] = None
    intervals: Annotated[
        Intervals | None, about("`beside` or `below` the estimate, in place of the style's choice.")
    ] = None
    threshold: Annotated[
        Literal["score", "midpoint"] | None,
        about("`midpoint` shows a chosen cut-off halfway between two scores, as pROC does."),
    ] = None
    medians: Annotated[
        list[Words] | None, about("The columns to describe by median and quartiles.")
    ] = None


class OutputKeys(TableLook, frozen=True, kw_only=True):
    """One output's own words and settings."""

    title: Annotated[Caption | None, about("Its title, in Markdown.")] = None
    caption: Annotated[Caption | None, about("Printed below it, in Markdown.")] = None
    notes: Annotated[
        Caption | None, about("Your words in place of the generated notes, in Markdown.")
    ] = None


class PageKeys(Keys, frozen=True, kw_only=True):
    """What a block is called, shows and claims."""

    id: Annotated[str | None, about("Names the result, so that prose can quote it.")] = None
    method: Annotated[str, about("The analysis to run.")] = "roc"
    inherits: Annotated[
        str | None, about("Starts from this block's data and analysis keys: `ID` or `PAGE.md#ID`.")
    ] = field(default=None, name="from")
    show: Annotated[list[str] | str | None, about("What to print, in order; `[]` for nothing.")] = (
        None
    )
    labels: Annotated[Labels, about("Your words for the marker, the groups and the study.")] = (
        field(default_factory=Labels)
    )
    figure: Annotated[FigureKeys, about("The figure's title, caption and options.")] = field(
        default_factory=FigureKeys
    )
    tables: Annotated[TableLook, about("How the block's tables print.")] = field(
        default_factory=TableLook
    )
    outputs: Annotated[
        dict[str, OutputKeys], about("A title, caption, notes or table settings for each output.")
    ] = field(default_factory=dict)
    expect: Annotated[list[str] | str, about("Claims that must hold, or the build fails.")] = field(
        default_factory=list
    )
    derive: Annotated[dict[str, str], about("More named values, by arithmetic on others.")] = field(
        default_factory=dict
    )
