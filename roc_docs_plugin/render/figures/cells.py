"""What is drawn, as the cells of a fine grid. Overlaps are then quick to find for any curve."""

import math
from collections.abc import Iterable
from itertools import pairwise, product

from roc_docs_plugin.render.figures.geometry import Box, Run
from roc_docs_plugin.render.figures.scene import Circle, Shape

Cells = set[tuple[int, int]]

_SIZE = 3.0


def _cell(x: float, y: float) -> tuple[int, int]:
    return int(x // _SIZE), int(y // _SIZE)


def cells_in(box: Box) -> Cells:
    (left, top), (right, bottom) = _cell(box.left, box.top), _cell(box.right, box.bottom)
    return set(product(range(left, right + 1), range(top, bottom + 1)))


def cells_along(run: Run) -> Cells:
    cells = Cells()
    for (x, y), (to_x, to_y) in pairwise(run):
        steps = int(math.dist((x, y), (to_x, to_y)) * 2 / _SIZE) + 1
        shares = (step / steps for step in range(steps + 1))
        cells |= {_cell(x + share * (to_x - x), y + share * (to_y - y)) for share in shares}
    return cells


def cells_of(shapes: Iterable[Shape]) -> Cells:
    """Return the cells that the shapes' outlines pass through."""
    cells = Cells()
    for outline in (shape.outline for shape in shapes):
        if isinstance(outline, Circle):
            cells |= cells_in(Box(*outline.centre, *outline.centre).padded(outline.radius))
        else:
            cells.update(*map(cells_along, outline))
    return cells
