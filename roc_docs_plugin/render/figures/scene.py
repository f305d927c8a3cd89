"""A figure as shapes and text, in points from the top left."""

from collections.abc import Sequence
from itertools import chain
from typing import Literal, NamedTuple

from msgspec import Struct, field

from roc_docs_plugin.render.figures.geometry import Box, Point, Run
from roc_docs_plugin.render.figures.palette import Colour

MARGIN = 4.0
TEXT, SMALL, TITLE = 13.5, 12.0, 14.5
LEADING = 1.28
OVERHANG = 20.0  # room for half of the last tick's label

# On paper, no text may be under 7 pt. A4 with margins of 25 mm then holds a figure of this size,
# and its caption. On a phone 360 px wide none may be under 10 px, even inside an admonition.
LEAST_SCALE = 7.05 / SMALL
PAGE_WIDTH, PAGE_HEIGHT, PHONE_WIDTH = 730.0, 1030.0, 360.0

Align = Literal["left", "center", "right"]


class Circle(NamedTuple):
    centre: Point
    radius: float


class Shape(NamedTuple):
    outline: Sequence[Run] | Circle
    stroke: Colour | None = None
    fill: Colour | None = None  # a filled outline is closed
    width: float = 1.0
    dashes: tuple[float, ...] = ()  # in multiples of the width
    opacity: float = 1.0

    def reaches(self, top: float, bottom: float) -> bool:
        if isinstance(self.outline, Circle):
            (_, y), radius = self.outline
            return top < y + radius and y - radius < bottom
        heights = [y for run in self.outline for _, y in run]
        return top <= max(heights, default=-1) and min(heights) <= bottom


class Label(NamedTuple):
    x: float
    y: float  # of the baseline
    text: str
    size: float = SMALL
    align: Align = "left"
    bold: bool = False
    upward: bool = False


class Scene(Struct):
    """A laid-out figure: shapes, and labels that are drawn over them."""

    plot: Box
    width: float
    height: float = 0.0
    shapes: list[Shape] = field(default_factory=list)
    labels: list[Label] = field(default_factory=list)
    breaks: list[float] = field(default_factory=list)  # the heights at which a page best ends

    def write(
        self,
        x: float,
        top: float,
        lines: Sequence[str],
        size: float = SMALL,
        align: Align = "left",
        bold: bool = False,
    ) -> float:
        """Add lines of text below `top`. Returns where they end."""
        for line in lines:
            self.labels.append(Label(x, top + size, line, size, align, bold))
            top += size * LEADING
        return top

    def include(self, other: "Scene", left: float, top: float) -> None:
        """Add all of another scene, with its top left corner at this place."""

        def moved(point: Point) -> Point:
            return point[0] + left, point[1] + top

        for shape in other.shapes:
            if isinstance(outline := shape.outline, Circle):
                outline = Circle(moved(outline.centre), outline.radius)
            else:
                outline = [list(map(moved, run)) for run in outline]
            self.shapes.append(shape._replace(outline=outline))
        self.labels += [text._replace(x=text.x + left, y=text.y + top) for text in other.labels]

    def sheets(self, most: float) -> list["Scene"]:
        """Cut the scene across into parts of at most this height, never through a line of text."""
        if self.height <= most:
            return [self]

        def is_clear(y: float) -> bool:
            return not any(-text.size < y - text.y < text.size / 4 for text in self.labels)

        sheets, top = [], 0.0
        while top < self.height:
            bottom = self.height
            if bottom - top > most:
                best = sorted((y for y in self.breaks if top < y <= top + most), reverse=True)
                others = (top + most - back for back in range(int(most / 2)))
                bottom = next(filter(is_clear, chain(best, others)), top + most)
            shapes = [shape for shape in self.shapes if shape.reaches(top, bottom)]
            labels = [text for text in self.labels if top < text.y <= bottom]
            sheets.append(sheet := Scene(self.plot, self.width, bottom - top))
            sheet.include(Scene(self.plot, self.width, 0, shapes, labels), 0, -top)
            top = bottom
        return sheets
