"""A figure as shapes and text, in points from the top left."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from msgspec import Struct, field

from roc_docs_plugin.render.figures.geometry import Box, Point, Run
from roc_docs_plugin.render.figures.palette import Colour

MARGIN = 4.0
TEXT, SMALL, TITLE = 13.5, 12.0, 14.5
LEADING = 1.28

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
