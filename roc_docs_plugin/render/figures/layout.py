"""Place a chart's plot, axes and text.

The text keeps its size. The plot takes the width that is left, and the figure grows downwards.
"""

import math
from itertools import pairwise

from roc_docs_plugin.render.figures import flow, lettering, marks, rows, scales
from roc_docs_plugin.render.figures.annotations import annotate
from roc_docs_plugin.render.figures.chart import Axis, Chart, Flow, Ruler
from roc_docs_plugin.render.figures.geometry import Box, Point
from roc_docs_plugin.render.figures.legend import add_legend
from roc_docs_plugin.render.figures.marks import Frame
from roc_docs_plugin.render.figures.rows import RowText
from roc_docs_plugin.render.figures.scales import Ticks
from roc_docs_plugin.render.figures.scene import (
    LEADING,
    MARGIN,
    OVERHANG,
    PHONE_WIDTH,
    SMALL,
    TEXT,
    TITLE,
    Align,
    Label,
    Scene,
    Shape,
)

_LETTER = 22.0
_LEAST_PLOT = 80.0
_MOST_UPWARD_LINES = 2


def lay_out(
    chart: Chart | Flow, room: float = PHONE_WIDTH, letter: str = "", corner: Point = (0, 0)
) -> Scene:
    """Lay out a chart as shapes, within a width. Only a forest plot uses more than a phone's.

    The plot begins no further left or up than `corner`, which lines it up with a neighbour's.
    """
    if isinstance(chart, Flow):
        return flow.add_flow(_titled(chart, letter, min(room, PHONE_WIDTH)), chart)
    if isinstance(chart.y, Axis):
        return _lay_out_axes(chart, chart.y, min(room, PHONE_WIDTH), letter, corner)
    return lay_out_rows(chart, rows.fitted(chart.y, room), letter, corner[1])


def _lay_out_axes(chart: Chart, y: Axis, room: float, letter: str, corner: Point) -> Scene:
    most = min(8 if chart.aspect > 0.7 else 6, max(3, (room - 74) * chart.aspect / 20))
    ticks = scales.ticks(y, chart.look, lambda ticks: len(ticks) <= most)
    numbers = MARGIN + 12 + lettering.widest([text for _, text in ticks], SMALL)
    # The axis's label runs up beside it. One that is too long for that stands over the plot.
    for lines in (*range(1, _MOST_UPWARD_LINES + 1), 0):
        left = max(numbers + (lines if y.label else 0) * TEXT * LEADING, corner[0])
        width = max(room - left - OVERHANG, _LEAST_PLOT)
        height = width * chart.aspect
        label = lettering.wrapped(y.label, TEXT, height)
        if len(label) <= lines and lettering.longest_word([y.label], TEXT) <= height:
            break
    scene = _titled(chart, letter, left + width + OVERHANG)
    if not lines:
        label, over = [], lettering.wrapped(y.label, TEXT, scene.width - 2 * MARGIN)
        scene.height = scene.write(MARGIN, scene.height, over, TEXT)
    top = max(scene.height + 10, corner[1])
    scene.plot = plot = Box(left, top, left + width, top + height)
    for row, line in enumerate(label):
        x = MARGIN + TEXT * (0.85 + row * LEADING)
        scene.labels.append(Label(x, top + height / 2, line, TEXT, "center", upward=True))
    place = scales.scale(y, plot.bottom, plot.top)
    ys = [place(at) for at, _ in ticks]
    if not chart.has_rulers:
        notches = [[(left - 4, at), (left, at)] for at in ys]
        scene.shapes += [
            Shape([[(left, at), (plot.right, at)] for at in ys], "grid", width=0.7),
            Shape([[(left, top), (left, plot.bottom)], *notches], "muted"),
        ]
    for at, (_, text) in zip(ys, ticks, strict=True):
        scene.labels.append(
            Label(left - 7, at + SMALL * 0.35, lettering.printable(text), SMALL, "right")
        )
    return _finished(scene, chart, place)


def lay_out_rows(chart: Chart, text: RowText, letter: str, plot_top: float) -> Scene:
    scene = _titled(chart, letter, text.width)
    top = max(scene.height + text.heights[0], plot_top)
    edges = text.edges(top)
    scene.plot = Box(text.before, top, text.before + text.plot_width, edges[-1])
    scene.breaks = edges[3:-3]
    patches = text.write(scene)
    _finished(scene, chart, text.scale(top)).shapes += patches
    return scene


def _titled(chart: Chart | Flow, letter: str, width: float) -> Scene:
    """Start a scene that so far holds only the panel's letter and the title."""
    scene = Scene(Box(0, 0, 0, 0), round(width, 2))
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
    label = lettering.wrapped(chart.x.label, TEXT, scene.width - 2 * MARGIN)
    half = lettering.widest(label, TEXT) / 2 + MARGIN
    middle = min(max((plot.left + plot.right) / 2, half), scene.width - half)
    bottom = scene.write(middle, bottom + 1, label, TEXT, "center")
    for layer in marks.from_back_to_front(chart.layers):
        scene.shapes += marks.on_plot(layer, frame)
        if isinstance(layer, Ruler):
            _add_ruler_ticks(scene, layer, frame)
    annotate(scene, chart.annotations, frame)
    scene.height = math.ceil(add_legend(scene, chart, bottom + 8) + MARGIN)
    return scene


def _add_ruler_ticks(scene: Scene, ruler: Ruler, frame: Frame) -> None:
    x, way = frame.x(ruler.x), -1 if ruler.side == "left" else 1
    kept: dict[float, str] = {}
    for at, text in ruler.ticks:
        y = frame.y(at)
        if frame.inside.contains((x, y)) and all(abs(y - other) > SMALL + 1 for other in kept):
            kept[y] = text
    scene.shapes.append(Shape([[(x, y), (x + 4 * way, y)] for y in kept], "muted"))
    align: Align = "right" if ruler.side == "left" else "left"
    for y, text in sorted(kept.items()):
        scene.labels.append(Label(x + 7 * way, y + SMALL * 0.35, text, SMALL, align))


def _add_x_ticks(scene: Scene, chart: Chart, frame: Frame) -> float:
    """Returns where their labels end."""

    def fit(ticks: Ticks) -> bool:
        spans = [(frame.x(at), lettering.width(text, SMALL) / 2) for at, text in ticks]
        return len(ticks) <= 8 and all(a + p + 6 <= b - q for (a, p), (b, q) in pairwise(spans))

    left, top, right, bottom = frame.plot
    ticks = scales.ticks(chart.x, chart.look, fit)
    xs = [frame.x(at) for at, _ in ticks]
    if not chart.has_rulers:
        scene.shapes.insert(0, Shape([[(x, top), (x, bottom)] for x in xs], "grid", width=0.7))
        notches = [[(x, bottom), (x, bottom + 4)] for x in xs]
        scene.shapes.append(Shape([[(left, bottom), (right, bottom)], *notches], "muted"))

    # Words wrap within their share of the axis. A label that would still collide is left out.
    share = max(60.0, (right - left) / len(xs) - 6) if chart.x.ticks else scene.width
    end, taken = bottom + 6, -math.inf
    for x, (_, text) in zip(xs, ticks, strict=True):
        lines = lettering.wrapped(text, SMALL, max(share, lettering.longest_word([text], SMALL)))
        half = lettering.widest(lines, SMALL) / 2
        if taken + 4 <= x - half and x - half >= 0 and x + half <= scene.width:
            end, taken = max(end, scene.write(x, bottom + 5, lines, SMALL, "center")), x + half
    return end
