"""Clip, thin out and hatch outlines. Clipping them here spares the SVG a clip path and its id."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

Point = tuple[float, float]
Run = Sequence[Point]

INVISIBLE = 0.2  # how far a simplified line may stray, in points
_FEW_POINTS = 120  # a line with no more is not worth simplifying


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def corners(self) -> list[Point]:
        left, top, right, bottom = self
        return [(left, top), (right, top), (right, bottom), (left, bottom)]

    def padded(self, by: float) -> "Box":
        return Box(self.left - by, self.top - by, self.right + by, self.bottom + by)

    def contains(self, point: Point) -> bool:
        return self.left <= point[0] <= self.right and self.top <= point[1] <= self.bottom

    def nearest(self, point: Point) -> Point:
        x, y = point
        return min(max(x, self.left), self.right), min(max(y, self.top), self.bottom)

    def overlaps(self, other: "Box") -> bool:
        across = self.left < other.right and other.left < self.right
        return across and self.top < other.bottom and other.top < self.bottom


def _between(a: Point, b: Point, share: float) -> Point:
    return a[0] + share * (b[0] - a[0]), a[1] + share * (b[1] - a[1])


def _depths(point: Point, box: Box) -> tuple[float, ...]:
    """Measure how far inside each of the box's edges the point lies."""
    x, y = point
    return x - box.left, y - box.top, box.right - x, box.bottom - y


def clipped_line(points: Run, box: Box) -> list[Run]:
    """Clip a line to the box (Liang and Barsky). NaN breaks the line."""
    if all(map(box.contains, points)):
        return [points] if len(points) > 1 else []
    runs: list[list[Point]] = []
    for a, b in pairwise(points):
        depths = list(zip(_depths(a, box), _depths(b, box), strict=True))
        if any(map(math.isnan, (*a, *b))) or any(p < 0 and q < 0 for p, q in depths):
            continue
        enters = max((p / (p - q) for p, q in depths if p < 0), default=0.0)
        leaves = min((p / (p - q) for p, q in depths if q < 0), default=1.0)
        if enters < leaves:
            if not runs or runs[-1][-1] != a:
                runs.append([_between(a, b, enters)])
            runs[-1].append(b if leaves == 1 else _between(a, b, leaves))
    return [*runs]


def clipped_polygon(corners: Run, box: Box) -> Run:
    """Clip a polygon to the box (Sutherland and Hodgman)."""
    if all(map(box.contains, corners)):
        return corners
    for edge in range(4):
        kept = []
        for a, b in pairwise([*corners, *corners[:1]]):
            p, q = _depths(a, box)[edge], _depths(b, box)[edge]
            if p >= 0:
                kept.append(a)
            if p * q < 0:
                kept.append(_between(a, b, p / (p - q)))
        corners = kept
    return corners


def _distance(point: Point, a: Point, b: Point) -> float:
    """Measure from a point to the segment between a and b."""
    dx, dy = b[0] - a[0], b[1] - a[1]
    along = ((point[0] - a[0]) * dx + (point[1] - a[1]) * dy) / (dx * dx + dy * dy or 1)
    return math.dist(point, a if along <= 0 else b if along >= 1 else _between(a, b, along))


def _corners(points: Run) -> Run:
    """Drop the points along a level or upright stretch, of which a staircase has many."""
    kept = list(points[:2])
    for point in points[2:]:
        (ax, ay), (bx, by), (x, y) = kept[-2], kept[-1], point
        is_straight = ax == bx == x or ay == by == y
        if is_straight and (bx - ax) * (x - bx) + (by - ay) * (y - by) >= 0:
            kept.pop()
        kept.append(point)
    return kept


def simplified(points: Run) -> Run:
    """Drop the points that the eye would not miss (Douglas and Peucker)."""
    points = _corners(points)
    if len(points) <= _FEW_POINTS:
        return points
    kept, pending = [points[0]], [(0, len(points) - 1)]
    while pending:
        first, last = pending.pop()
        a, b = points[first], points[last]
        strays = ((_distance(points[i], a, b), i) for i in range(first + 1, last))
        farthest, split = max(strays, default=(0.0, first))
        if farthest > INVISIBLE:
            pending += [(split, last), (first, split)]
        else:
            kept.append(b)
    return kept


def hatching(corners: Run, gap: float) -> list[Run]:
    """Fill a polygon with strokes that fall to the right, so that they cross a ROC curve."""
    crossings: dict[int, list[Point]] = {}
    for a, b in pairwise([*corners, *corners[:1]]):
        p, q = (a[0] - a[1]) / gap, (b[0] - b[1]) / gap
        for stroke in range(math.ceil(min(p, q)), math.ceil(max(p, q))):
            crossings.setdefault(stroke, []).append(_between(a, b, (stroke - p) / (q - p)))
    ordered = map(sorted, crossings.values())
    return [ends[i : i + 2] for ends in ordered for i in range(0, len(ends), 2)]
