"""The shapes of each kind of layer, on the plot and as its key in the legend."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from roc_docs_plugin.render.figures import geometry, palette
from roc_docs_plugin.render.figures.chart import (
    Area,
    Diamonds,
    Layer,
    Line,
    Numbers,
    Points,
    Region,
    Ruler,
    Rules,
)
from roc_docs_plugin.render.figures.geometry import Box, Point, Run
from roc_docs_plugin.render.figures.scales import Scale
from roc_docs_plugin.render.figures.scene import Circle, Shape

_ARROW = 7.0
_DIAMOND = 6.5  # half its height


class Frame(NamedTuple):
    """The plot, and where data fall on it."""

    plot: Box
    x: Scale
    y: Scale

    @property
    def inside(self) -> Box:
        """Tell whether a point is on the plot, allowing for rounding at its edge."""
        return self.plot.padded(0.004)

    def points(self, x: Numbers, y: Numbers) -> list[Point]:
        return list(zip(map(self.x, x), map(self.y, y), strict=True))


def from_back_to_front(layers: Sequence[Layer]) -> list[Layer]:
    kinds = (Area, Region, Ruler, Rules, Line, Diamonds, Points)
    return [layer for kind in kinds for layer in layers if isinstance(layer, kind)]


def on_plot(layer: Layer, frame: Frame) -> list[Shape]:
    match layer:
        case Line():
            shapes = [_stroke(layer, _visible(frame.points(layer.x, layer.y), frame))]
        case Rules():
            shapes = [_stroke(layer, _rules(layer, frame))]
        case Ruler():
            shapes = on_plot(Rules(x=[layer.x], solid=True), frame)
        case Area():
            corners = frame.points(layer.x, layer.low) + frame.points(layer.x, layer.high)[::-1]
            shapes = _fill(layer, _visible_part(corners, frame))
        case Region():
            corners = frame.points(layer.x, layer.y)
            shapes = _fill(layer, _visible_part(corners, frame)) if layer.filled else []
            shapes.append(_stroke(layer, _visible(corners + corners[:1], frame)))
        case Diamonds():
            shapes = _diamonds(layer, frame)
        case Points():
            shapes = _points(layer, frame)
    return [shape for shape in shapes if any(shape.outline)]


def key(layer: Layer, box: Box) -> list[Shape]:
    x, y = (box.left + box.right) / 2, (box.top + box.bottom) / 2
    match layer:
        case Line() | Rules():
            return [_stroke(layer, [[(box.left, y), (box.right, y)]])]
        case Ruler():
            return []
        case Area():
            return _fill(layer, box.corners)
        case Region():
            outline = _stroke(layer, [box.corners + box.corners[:1]])
            return [*_fill(layer, box.corners), outline] if layer.filled else [outline]
        case Diamonds():
            corners = [(box.left, y), (x, box.top), (box.right, y), (x, box.bottom)]
            return [Shape([corners], fill=palette.colour(layer.style))]
        case Points():
            return [_marker(layer, (x, y), 1)]


def _is_defined(point: Point) -> bool:
    return not any(map(math.isnan, point))


def _visible(line: Run, frame: Frame) -> list[Run]:
    return [geometry.simplified(run) for run in geometry.clipped_line(line, frame.inside)]


def _visible_part(corners: Run, frame: Frame) -> Run:
    defined = list(filter(_is_defined, corners))
    return geometry.simplified(geometry.clipped_polygon(defined, frame.inside))


def _stroke(layer: Line | Rules | Region, runs: list[Run]) -> Shape:
    is_curve = isinstance(layer, Line) and not layer.thin
    width = 1.0 if layer.style is None else 2.2 if is_curve else 1.2
    if isinstance(layer, Region):
        dashes = () if layer.filled else palette.dashes(None)
    else:
        dashes = () if layer.solid else palette.dashes(layer.style)
    return Shape(runs, palette.colour(layer.style), None, width, dashes)


def _fill(layer: Area | Region, corners: Run) -> list[Shape]:
    colour = palette.colour(layer.style)
    if isinstance(layer, Area) and layer.hatched:
        return [Shape(geometry.hatching(corners, 8), colour, width=0.7, opacity=0.45)]
    return [Shape([corners], None, colour, opacity=0.18)]


def _rules(rules: Rules, frame: Frame) -> list[Run]:
    left, top, right, bottom = frame.plot
    lines = [[(x, top), (x, bottom)] for x in map(frame.x, rules.x)]
    lines += [[(left, y), (right, y)] for y in map(frame.y, rules.y)]
    return [run for line in lines for run in _visible(line, frame)]


def _marker(points: Points, centre: Point, area: float) -> Shape:
    zoom, (x, y) = math.sqrt(area), centre
    corners = palette.SHAPES[points.shape % len(palette.SHAPES)]
    polygon = [[(x + zoom * dx, y + zoom * dy) for dx, dy in corners]]
    outline = polygon if corners else Circle(centre, zoom * palette.RADIUS)
    return Shape(outline, "paper", palette.colour(points.style))


def _points(points: Points, frame: Frame) -> list[Shape]:
    ends: list[tuple[Point, Point]] = []
    if len(points.low):
        lows, highs = frame.points(points.x, points.low), frame.points(points.x, points.high)
        ends += zip(lows, highs, strict=True)
    if len(points.x_low):
        lows, highs = frame.points(points.x_low, points.y), frame.points(points.x_high, points.y)
        ends += zip(lows, highs, strict=True)
    colour = palette.colour(points.style)
    whiskers = [run for pair in ends for run in _visible(pair, frame)]
    arrows = [arrow for pair in ends for arrow in _arrows(*pair, frame)]
    centres = frame.points(points.x, points.y)
    areas = points.sizes if len(points.sizes) else [1.0] * len(centres)
    # Large markers go first, so that they hide no small one.
    markers = sorted(zip(centres, areas, strict=True), key=lambda marker: -marker[1])
    return [
        Shape(whiskers, colour, width=1.2),
        *(_marker(points, at, area) for at, area in markers if frame.inside.contains(at)),
        Shape(arrows, fill=colour),
    ]


def _arrows(low: Point, high: Point, frame: Frame, beyond: float = 0.0) -> list[Run]:
    """Draw an arrowhead where an interval passes the plot's edge, its tip `beyond` that edge."""
    if not (_is_defined(low) and _is_defined(high)):
        return []
    heads: dict[Point, Run] = {}
    for end in (low, high):
        if not frame.inside.contains(end):
            edge = frame.plot.nearest(end)
            dx, dy = ((end[i] - edge[i]) / math.dist(end, edge) for i in (0, 1))
            heads[edge] = [
                (edge[0] + dx * along - dy * aside, edge[1] + dy * along + dx * aside)
                for along, aside in ((beyond, 0), (beyond - _ARROW, 3.5), (beyond - _ARROW, -3.5))
            ]
    return list(heads.values())


def _diamonds(diamonds: Diamonds, frame: Frame) -> list[Shape]:
    colour, shapes = palette.colour(diamonds.style), []
    across = (diamonds.x_low, diamonds.x, diamonds.x_high)
    for low, (x, y), high in zip(*(frame.points(at, diamonds.y) for at in across), strict=True):
        corners = _visible_part([low, (x, y - _DIAMOND), high, (x, y + _DIAMOND)], frame)
        # The arrows stand outside the plot, where the diamond cannot hide them.
        arrows = _arrows(low, high, frame, beyond=_ARROW + 1)
        shapes += [Shape([corners], colour, colour, width=0.8), Shape(arrows, fill=colour)]
    return shapes
