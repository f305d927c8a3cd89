"""The text on both sides of a forest plot, whose rows set the plot's height."""

import re
from bisect import bisect
from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from roc_docs_plugin.render.figures import lettering, scales
from roc_docs_plugin.render.figures.chart import Axis, Rows
from roc_docs_plugin.render.figures.scene import LEADING, MARGIN, SMALL, Scene, Shape

_GAP, _INDENT, _PADDING = 12.0, 10.0, 7.0
_LINE = SMALL * LEADING


class _Cell(NamedTuple):
    lines: list[str]
    bold: bool
    indent: float = 0.0

    @property
    def width(self) -> float:
        return self.indent + lettering.widest(self.lines, SMALL, self.bold)


def _broken_at_bracket(text: str) -> str:
    """Put an interval below its estimate."""
    return re.sub(r"\s\(", "\n(", text)


class RowText:
    """Columns of wrapped cells. The first cell of each is its heading."""

    def __init__(self, axis: Rows, narrow: bool) -> None:
        self.narrow = narrow
        self.bold = [True, *(row.kind != "plain" for row in axis.rows)]
        self.names: list[_Cell] | None = self._names(axis)
        self.left = self._columns(axis.left, [row.left for row in axis.rows])
        self.right = self._columns(axis.right, [row.right for row in axis.rows])
        self.heights = [
            max(len(cell.lines) for cell in cells) * _LINE + _PADDING
            for cells in zip(self.names, *self.left, *self.right, strict=True)
        ]
        self.heights[1:] = [max(height, _LINE + _PADDING) for height in self.heights[1:]]

    def _names(self, axis: Rows) -> list[_Cell]:
        room = 112.0 if self.narrow else 200.0
        cells, under_heading = (
            [_Cell(lettering.wrapped(axis.label, SMALL, room, True), True)],
            False,
        )
        for row in axis.rows:
            under_heading = under_heading or row.kind == "heading"
            bold = row.kind != "plain"
            indent = _INDENT if under_heading and not bold else 0.0
            cells.append(
                _Cell(lettering.wrapped(row.name, SMALL, room - indent, bold), bold, indent)
            )
        return cells

    def _columns(self, headings: Sequence[str], rows: list[Sequence[str]]) -> list[list[_Cell]]:
        columns = []
        for place in range(max(map(len, [headings, *rows]))):
            texts = [cells[place] if place < len(cells) else "" for cells in [headings, *rows]]
            if self.narrow:
                texts = list(map(_broken_at_bracket, texts))
            body = [
                _Cell(lettering.wrapped(text, SMALL, 220, bold), bold)
                for text, bold in zip(texts[1:], self.bold[1:], strict=True)
            ]
            room = max([90.0, *(cell.width for cell in body)])
            fits = lettering.width(texts[0], SMALL, True) <= room
            heading = texts[0] if fits else _broken_at_bracket(texts[0])
            columns.append([_Cell(lettering.wrapped(heading, SMALL, room, True), True), *body])
        return columns

    def _extent(self, column: list[_Cell]) -> float:
        return max(cell.width for cell in column) + (_GAP * 0.6 if self.narrow else _GAP)

    @property
    def left_width(self) -> float:
        return sum(map(self._extent, [self.names, *self.left] if self.names else self.left))

    @property
    def right_width(self) -> float:
        return sum(map(self._extent, self.right))

    def scale(self, top: float) -> scales.Scale:
        """Map rows to heights. Row k has its middle at y = k, and reaches from k − ½ to k + ½."""
        edges = list(accumulate(self.heights[1:], initial=top))
        rows = [
            scales.scale(Axis("", row - 0.5, row + 0.5), above, below)
            for row, (above, below) in enumerate(pairwise(edges))
        ]
        borders = [row - 0.5 for row in range(1, len(rows))]
        return lambda y: rows[bisect(borders, y)](y)

    def write(self, scene: Scene) -> None:
        """Write the text row by row, the order in which it is read, searched and copied."""
        left_edges = accumulate(map(self._extent, self.left), initial=0.0)
        start = MARGIN + (self._extent(self.names) if self.names else 0.0) - _GAP / 2
        edges = [start + edge for edge in left_edges][1:]
        edges += [scene.plot.right + 4 + edge for edge in accumulate(map(self._extent, self.right))]
        top = scene.plot.top - self.heights[0]
        for row, height in enumerate(self.heights):
            if self.names:
                name = self.names[row]
                y = self._top(name, row, top)
                scene.write(MARGIN + name.indent, y, name.lines, bold=name.bold)
            for edge, column in zip(edges, [*self.left, *self.right], strict=True):
                cell = column[row]
                scene.write(edge, self._top(cell, row, top), cell.lines, SMALL, "right", cell.bold)
            top += height
        if self.heights[0] > _PADDING:
            rule = [(MARGIN, scene.plot.top), (scene.width - MARGIN, scene.plot.top)]
            scene.shapes.append(Shape([rule], "muted", width=0.7))

    def _top(self, cell: _Cell, row: int, top: float) -> float:
        """Place a cell's top.

        Headings sit on their rule, and other cells in the middle of their row.
        """
        spare = self.heights[row] - len(cell.lines) * _LINE
        return top + (spare / 2 if row else spare - _PADDING / 2)
