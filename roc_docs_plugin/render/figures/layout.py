"""Place a chart's plot, axes and text.

The plot keeps its size and shape, and the figure grows around it to hold the text.
"""

import math
from itertools import pairwise

from roc_docs_plugin.render.figures import flow, lettering, marks, scales
from roc_docs_plugin.render.figures.annotations import annotate
from roc_docs_plugin.render.figures.chart import Axis, Chart, Flow
from roc_docs_plugin.render.figures.geometry import Box
from roc_docs_plugin.render.figures.legend import add_legend
from roc_docs_plugin.render.figures.marks import Frame
from roc_docs_plugin.render.figures.rows import RowText
from roc_docs_plugin.render.figures.scales import Ticks
from roc_docs_plugin.render.figures.scene import (
    LEADING,
    MARGIN,
    SMALL,
    TEXT,
    TITLE,
    Label,
    Scene,
    Shape,
)

PLOT_WIDTH = 326.0
FOREST_WIDTH, PAIRED_FOREST_WIDTH, NARROW_FOREST_WIDTH = 230.0, 160.0, 130.0
_OVERHANG = 22.0  # room for half of the last tick's label
_LETTER = 22.0


def lay_out(
    chart: Chart | Flow, letter: str = "", narrow: bool = False, plot_top: float = 0
) -> Scene:
    """Lay out a chart as shapes.

    `narrow` fits a forest plot to a phone. `plot_top` lines the plot up with a neighbour's.
    """
    if isinstance(chart, Flow):
        return flow.add_flow(_titled(chart, letter, flow.WIDTH), chart)
    if isinstance(chart.y, Axis):
        return _lay_out_axes(chart, chart.y, letter, plot_top)
    width = NARROW_FOREST_WIDTH if narrow else FOREST_WIDTH
    return lay_out_rows(chart, RowText(chart.y, narrow), width, letter, plot_top)


def _lay_out_axes(chart: Chart, y: Axis, letter: str, plot_top: float) -> Scene:
    height, most = PLOT_WIDTH * chart.aspect, 8 if chart.aspect > 0.7 else 6
    ticks = scales.ticks(y, chart.look, lambda ticks: len(ticks) <= most)
    label = lettering.wrapped(y.label, TEXT, height)
    left = MARGIN + len(label) * TEXT * LEADING + 12
    left += lettering.widest([text for _, text in ticks], SMALL)
    scene = _titled(chart, letter, left + PLOT_WIDTH + _OVERHANG)
    top = max(scene.height + 10, plot_top)
    scene.plot = plot = Box(left, top, left + PLOT_WIDTH, top + height)
    for row, line in enumerate(label):
        x = MARGIN + TEXT * (0.85 + row * LEADING)
        scene.labels.append(Label(x, top + height / 2, line, TEXT, "center", upward=True))
    place = scales.scale(y, plot.bottom, plot.top)
    ys = [place(at) for at, _ in ticks]
    scene.shapes += [
        Shape([[(left, at), (plot.right, at)] for at in ys], "grid", width=0.7),
        Shape(
            [[(left, top), (left, plot.bottom)], *([(left - 4, at), (left, at)] for at in ys)],
            "muted",
        ),
    ]
    for at, (_, text) in zip(ys, ticks, strict=True):
        scene.labels.append(
            Label(left - 7, at + SMALL * 0.35, lettering.printable(text), SMALL, "right")
        )
    return _finished(scene, chart, place)


def lay_out_rows(chart: Chart, text: RowText, width: float, letter: str, plot_top: float) -> Scene:
    left = MARGIN + max(text.left_width + 4, _OVERHANG)
    scene = _titled(chart, letter, left + width + max(text.right_width + 4 + MARGIN, _OVERHANG))
    top = max(scene.height + text.heights[0], plot_top)
    scene.plot = Box(left, top, left + width, top + sum(text.heights[1:]))
    text.write(scene)
    return _finished(scene, chart, text.scale(top))


def _titled(chart: Chart | Flow, letter: str, width: float) -> Scene:
    """Start a scene that so far holds only the panel's letter and the title."""
    scene = Scene(Box(0, 0, 0, 0), math.ceil(width))
    if letter:
        lines = lettering.wrapped(chart.title, TITLE, width - 2 * MARGIN - _LETTER * len(letter))
        letter_end = scene.write(MARGIN, 2, [letter], TITLE, bold=True)
        scene.height = max(letter_end, scene.write(MARGIN + _LETTER * len(letter), 2, lines, TITLE))
    else:
        add_title(scene, chart.title)
    return scene


def add_title(scene: Scene, title: str) -> None:
    if lines := lettering.wrapped(title, TITLE, scene.width - 2 * MARGIN):
        scene.height = scene.write(scene.width / 2, 2, lines, TITLE, "center") + 2


def _finished(scene: Scene, chart: Chart, y: scales.Scale) -> Scene:
    """Add what every chart has: the horizontal axis, the layers and the legend."""
    plot = scene.plot
    frame = Frame(plot, scales.scale(chart.x, plot.left, plot.right), y)
    bottom = _add_x_ticks(scene, chart, frame)
    middle = (plot.left + plot.right) / 2
    room = 2 * (min(middle, scene.width - middle) - MARGIN)
    label = lettering.wrapped(chart.x.label, TEXT, room)
    bottom = scene.write(middle, bottom + 1, label, TEXT, "center")
    for layer in marks.from_back_to_front(chart.layers):
        scene.shapes += marks.on_plot(layer, frame)
    annotate(scene, chart.annotations, frame)
    scene.height = math.ceil(add_legend(scene, chart, bottom + 8) + MARGIN)
    return scene


def _add_x_ticks(scene: Scene, chart: Chart, frame: Frame) -> float:
    """Returns where their labels end."""

    def fit(ticks: Ticks) -> bool:
        spans = [(frame.x(at), lettering.width(text, SMALL) / 2) for at, text in ticks]
        return len(ticks) <= 8 and all(a + p + 6 <= b - q for (a, p), (b, q) in pairwise(spans))

    left, top, right, bottom = frame.plot
    ticks = scales.ticks(chart.x, chart.look, fit)
    xs = [frame.x(at) for at, _ in ticks]
    scene.shapes.insert(0, Shape([[(x, top), (x, bottom)] for x in xs], "grid", width=0.7))
    notches = [[(x, bottom), (x, bottom + 4)] for x in xs]
    scene.shapes.append(Shape([[(left, bottom), (right, bottom)], *notches], "muted"))

    # Words wrap within their share of the axis. A label that would still collide is left out.
    share = max(60.0, (right - left) / len(xs) - 6) if chart.x.ticks else scene.width
    end, taken = bottom + 6, -math.inf
    for x, (_, text) in zip(xs, ticks, strict=True):
        lines = lettering.wrapped(text, SMALL, share)
        half = lettering.widest(lines, SMALL) / 2
        if taken + 4 <= x - half and x - half >= 0 and x + half <= scene.width:
            end, taken = max(end, scene.write(x, bottom + 5, lines, SMALL, "center")), x + half
    return end
