"""Place text on the plot: near its point, and off the curves, the marks and other text."""

import math
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from roc_docs_plugin.render.figures import lettering
from roc_docs_plugin.render.figures.cells import Cells, cells_along, cells_in, cells_of
from roc_docs_plugin.render.figures.chart import Annotation
from roc_docs_plugin.render.figures.geometry import Box, Point, Run
from roc_docs_plugin.render.figures.marks import Frame
from roc_docs_plugin.render.figures.scene import LEADING, SMALL, Scene, Shape

_GAP = 6.0  # clears a marker
_SIDES = {
    "below right": (1, 1),
    "below left": (-1, 1),
    "above right": (1, -1),
    "above left": (-1, -1),
    "centre": (0, 0),
}
_WAYS = [(math.cos(turn * math.tau / 24), math.sin(turn * math.tau / 24)) for turn in range(24)]
# What each fault of a place costs, as the distance that text would go to avoid it.
_ON_TEXT, _ON_DRAWING, _LEADER_ON_TEXT, _BY_OTHER_MARK, _OTHER_SIDE = 9000, 3000, 300, 80, 24
_LEADER_ON_DRAWING = 4  # for each cell
# Later text may be walled in by earlier text, which then moves. With very much, that cannot help.
_ROUNDS, _MOST_MOVED = 3, 25


class _Text(NamedTuple):
    point: Point
    lines: list[str]
    side: str


class _Spot(NamedTuple):
    box: Box
    leader: Run
    covered: Cells
    crossed: Cells  # by the leader


def annotate(scene: Scene, notes: Sequence[Annotation], frame: Frame) -> None:
    # Centred text is where its author wants it, so it goes first and gives way only to text.
    texts = [
        _Text(point, lines, note.side)
        for note in sorted(notes, key=lambda note: note.side != "centre")
        if frame.inside.contains(point := (frame.x(note.x), frame.y(note.y)))
        and (lines := lettering.wrapped(note.text, SMALL, 0.7 * frame.plot.width))
    ]
    if not texts:
        return
    # Text can be read over the grid, and over a pale fill.
    drawn = cells_of(s for s in scene.shapes if s.stroke != "grid" and s.opacity == 1)
    marks = [text.point for text in texts if text.side != "centre"]
    places: dict[int, _Spot] = {}
    for _ in range(_ROUNDS if len(texts) <= _MOST_MOVED else 1):
        before = dict(places)
        for at, text in enumerate(texts):
            others = [place for other, place in places.items() if other != at]
            places[at] = _best_place(text, frame.plot, drawn, marks, others)
        if places == before:
            break
    for ((x, _), lines, _), (box, leader, *_) in zip(texts, places.values(), strict=True):
        if leader:
            scene.shapes.append(Shape([leader], "muted", width=0.7))
        if box.right < x:
            scene.write(box.right, box.top, lines, align="right")
        elif box.left < x:
            scene.write((box.left + box.right) / 2, box.top, lines, align="center")
        else:
            scene.write(box.left, box.top, lines)


def _best_place(
    text: _Text, plot: Box, drawn: Cells, marks: list[Point], others: list[_Spot]
) -> _Spot:
    written = Cells().union(*(other.covered for other in others))
    leaders = Cells().union(*(other.crossed for other in others))
    marked = Cells().union(*(cells_in(Box(*at, *at).padded(3)) for at in marks if at != text.point))

    def faults(place: _Spot) -> float:
        box, _, covered, crossed = place
        if text.side == "centre":
            return _ON_TEXT if covered & written else 0
        clashes = (
            (_ON_TEXT, covered & written),
            (_ON_DRAWING, covered & drawn),
            *((_LEADER_ON_TEXT, crossed & o.covered or covered & o.crossed) for o in others),
            (_BY_OTHER_MARK, crossed & marked or cells_in(box.padded(_GAP)) & marked),
        )
        crossings = len(crossed & drawn) + len(crossed & leaders)
        return crossings * _LEADER_ON_DRAWING + sum(cost for cost, cells in clashes if cells)

    best, least = None, math.inf
    for away, box in _boxes(text, plot):
        if away >= least:
            break
        leader = _leader(text.point, box)
        place = _Spot(box, leader, cells_in(box), cells_along(leader))
        if (cost := away + faults(place)) < least:
            best, least = place, cost
    assert best is not None
    return best


def _boxes(text: _Text, plot: Box) -> Iterator[tuple[float, Box]]:
    """List the places where the text may go, with the cost of each, the least first."""
    width, height = lettering.widest(text.lines, SMALL), len(text.lines) * SMALL * LEADING
    room = Box(plot.left + 2, plot.top, plot.right - width, plot.bottom - height)
    rings = product(range(int(_GAP), int(plot.width * 0.6), 6), enumerate(_WAYS))
    side = _SIDES[text.side]
    # Rounded, so that every machine breaks ties alike.
    spots = sorted(
        (round(distance + _OTHER_SIDE * math.dist(way, side) / 2, 3), turn, distance)
        for distance, (turn, way) in rings
    )
    for cost, turn, distance in [(0, 0, 0), *spots] if text.side == "centre" else spots:
        dx, dy = _WAYS[turn] if distance else (0, 0)
        # The box turns its nearest corner, or near the axes its nearest side, to the point.
        left = text.point[0] + dx * distance - width / 2 * (1 - min(max(3 * dx, -1), 1))
        top = text.point[1] + dy * distance - height / 2 * (1 - min(max(3 * dy, -1), 1))
        left, top = room.nearest((left, top))
        yield cost, Box(left, top, left + width, top + height)


def _leader(point: Point, box: Box) -> Run:
    """Draw a line from the edge of the point's marker to text that is not right beside it."""
    end = box.nearest(point)
    if (length := math.dist(point, end)) <= _GAP + 1:
        return []
    share = (_GAP - 2) / length
    return [(point[0] + share * (end[0] - point[0]), point[1] + share * (end[1] - point[1])), end]
