"""What a figure shows, in data units. Declaring one loads neither NumPy nor matplotlib.

A layer's `style` is a number that picks its colour and dash pattern, or None for grey. Its
`label` is its entry in the legend, and may have several lines.

A forest plot of odds ratios, for example:

    rows = [Row("Smith 2019", right=["1.8 (0.9 to 3.6)"]), Row("Pooled", kind="summary")]
    Chart(
        "forest",
        "Odds ratios by study.",
        Axis("Odds ratio", 0.5, 5, log=True),
        Rows(rows, "Study", right=["OR (95% CI)"]),
        [
            Rules(x=[1]),
            Points([1.8], [0], x_low=[0.9], x_high=[3.6]),
            Diamonds([1.6], [1], x_low=[1.2], x_high=[2.1]),
        ],
    )
"""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct, field
from msgspec.structs import replace

# NaN stands for a value that is not defined, which is not drawn.
Numbers = Sequence[float]


class Axis(Struct, frozen=True):
    label: str
    low: float = 0.0
    high: float = 1.0
    ticks: Sequence[tuple[float, str]] | None = None  # default: round numbers
    log: bool = False  # `low` must then be above 0
    percent: bool = False  # the default ticks print 0.2 as 20%
    bounded: bool | None = None  # its measure cannot exceed 1; by default, if it ends at 1

    @property
    def is_bounded(self) -> bool:
        return self.high == 1 if self.bounded is None else self.bounded

    @property
    def is_share(self) -> bool:
        is_plain = self.ticks is None and not self.log and self.bounded is not False
        return is_plain and self.low == 0 and self.high <= 1

    def between(self, low: float, high: float) -> "Axis":
        """Return the same axis over another range."""
        ticks = self.ticks and [tick for tick in self.ticks if low <= tick[0] <= high]
        return replace(self, low=low, high=high, ticks=ticks, bounded=self.is_bounded)


class Row(Struct, frozen=True):
    """A row of a forest plot.

    Headings and summaries are bold, and the plain rows below a heading are indented.
    """

    name: str
    left: Sequence[str] = ()  # cells between the name and the plot
    right: Sequence[str] = ()  # cells after the plot
    kind: Literal["plain", "heading", "summary"] = "plain"


class Rows(Struct, frozen=True):
    """A vertical axis of named rows. The top row is at y = 0, the next at y = 1, and so on."""

    rows: Sequence[Row]
    label: str = ""  # the heading of the names
    left: Sequence[str] = ()  # the heading of each column of cells
    right: Sequence[str] = ()


class Line(Struct, frozen=True):
    x: Numbers
    y: Numbers
    style: int | None = 0
    label: str = ""
    thin: bool = False
    solid: bool = False  # for an outline, which its place already tells apart


class Rules(Struct, frozen=True):
    """Thin reference lines across the whole plot: vertical at each `x`, horizontal at each `y`."""

    x: Numbers = ()
    y: Numbers = ()
    style: int | None = None
    label: str = ""
    solid: bool = False


class Area(Struct, frozen=True):
    """A translucent fill between two lines."""

    x: Numbers
    low: Numbers
    high: Numbers
    style: int | None = 0
    label: str = ""
    hatched: bool = False  # tells it from another area of the same colour


class Region(Struct, frozen=True):
    """A closed outline, such as a confidence ellipse. Without a fill, the outline is dashed."""

    x: Numbers
    y: Numbers
    style: int | None = 0
    label: str = ""
    filled: bool = True


class Points(Struct, frozen=True):
    """Markers, with intervals if given. An interval that the axis cuts ends in an arrow."""

    x: Numbers
    y: Numbers
    style: int | None = 0
    label: str = ""
    shape: int = 0  # 0 is a circle, 1 a square, 2 a triangle; there are eight
    low: Numbers = ()  # vertical intervals
    high: Numbers = ()
    x_low: Numbers = ()  # horizontal intervals
    x_high: Numbers = ()
    sizes: Numbers = ()  # each marker's area, as a multiple of the usual one


class Diamonds(Struct, frozen=True):
    """Summary estimates `x` in rows `y`, each as wide as its interval."""

    x: Numbers
    y: Numbers
    x_low: Numbers
    x_high: Numbers
    style: int | None = 0
    label: str = ""


class Ruler(Struct, frozen=True):
    """An upright scale inside the plot, as in a nomogram. A chart with any has no axis lines.

    Where not all the ticks fit, the earlier ones are kept.
    """

    x: float
    ticks: Sequence[tuple[float, str]]
    side: Literal["left", "right"]  # of its numbers
    label: str = ""


class Annotation(Struct, frozen=True):
    """Text on the plot, next to a point. It moves off other text and, unless centred, curves."""

    x: float
    y: float
    text: str
    side: Literal["below right", "below left", "above right", "above left", "centre"] = (
        "below right"
    )


Layer = Line | Rules | Area | Region | Points | Diamonds | Ruler


class FigureStyle(Struct, frozen=True):
    """What a journal or a house style may ask of a figure."""

    width_mm: float | None = None  # of the downloads; the text scales with it
    dpi: int = 300  # of PNG and TIFF
    colours: Sequence[str] = ()  # "#rrggbb" for style 0, 1, …; later styles keep their own
    greyscale: bool = False
    decimal_mark: str = "."  # in the default ticks
    leading_zero: bool = True  # in those of an axis that cannot exceed 1


class Chart(Struct, frozen=True):
    """A plot of layers, clipped to two axes, with a legend below where it can hide nothing."""

    name: str  # of its downloads
    description: str  # the text alternative
    x: Axis
    y: Axis | Rows
    layers: Sequence[Layer]
    remarks: Sequence[str] = field(default_factory=tuple)  # sentences that end the caption
    aspect: float = 1.0  # the plot's height over its width; with `Rows`, they set the height
    title: str = ""
    caption: str = ""
    annotations: Sequence[Annotation] = ()
    look: FigureStyle = FigureStyle()

    @property
    def has_rulers(self) -> bool:
        return any(isinstance(layer, Ruler) for layer in self.layers)

    def scale(self, side: str) -> Axis | None:
        """Return the axis `x` or `y`, if it is one whose range can change."""
        axis = self.x if side == "x" else self.y
        return axis if isinstance(axis, Axis) and not self.has_rulers else None


class Stage(Struct, frozen=True):
    """A box of a flow diagram. Its text's first line is bold."""

    text: str
    leaving: str = ""  # the box beside the arrow to the only stage that follows
    then: Sequence["Stage"] = ()
    abreast: bool = False  # those stand side by side, rather than one below another


class Flow(Struct, frozen=True):
    """Boxes and arrows, from the top down."""

    name: str
    description: str
    start: Stage
    remarks: Sequence[str] = ()
    title: str = ""
    caption: str = ""
    look: FigureStyle = FigureStyle()


class Panels(Struct, frozen=True):
    """Charts lettered A, B, C as one figure, whose `look` and `caption` replace theirs.

    They stack on a phone. Side by side, charts with the same row names print them once.
    """

    name: str
    description: str
    charts: Sequence[Chart | Flow]
    columns: int = 2
    title: str = ""
    caption: str = ""
    look: FigureStyle = FigureStyle()
    remarks: Sequence[str] = ()  # sentences that follow those of the charts


Figure = Chart | Flow | Panels

CHANCE = Line((0, 1), (0, 1), None)


def usual_title(figure: Figure) -> str:
    """Title a numbered figure that has no title with the start of its text alternative."""
    return figure.title or figure.description.partition(". ")[0]
