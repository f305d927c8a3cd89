"""The text around a forest plot, arranged to fit a width. Its rows set the plot's height."""

import re
from bisect import bisect
from collections.abc import Sequence
from itertools import accumulate, zip_longest
from typing import NamedTuple

from roc_docs_plugin.render.figures import lettering, scales
from roc_docs_plugin.render.figures.chart import Axis, Row, Rows
from roc_docs_plugin.render.figures.geometry import Box
from roc_docs_plugin.render.figures.scene import LEADING, MARGIN, OVERHANG, SMALL, Scene, Shape

_GAP, _INDENT, _PADDING = 10.0, 10.0, 7.0
_LINE = SMALL * LEADING
_LEAST_PLOT, _MOST_PLOT = 90.0, 260.0
_LEAST_NAMES, _MOST_NAMES = 110.0, 200.0  # for names that must wrap


class _Arrangement(NamedTuple):
    stacks: bool  # the cells after the plot stand one below another
    names_above: bool = False  # each name has the whole width, over its row
    folded: tuple[str, ...] = ()  # the sides whose cells follow the name, in place of columns


# From the plainest to the narrowest, which fits any width.
_BESIDE = _Arrangement(False), _Arrangement(True)
_ABOVE = [
    _Arrangement(False, True),
    *(_Arrangement(True, True, s) for s in ((), ("left",), ("left", "right"))),
]


class _WrappedCell(NamedTuple):
    lines: list[str]
    bold: bool
    indent: float = 0.0

    @property
    def width(self) -> float:
        return self.indent + lettering.widest(self.lines, SMALL, self.bold)


def _cell(text: str, room: float, bold: bool, indent: float = 0.0) -> _WrappedCell:
    return _WrappedCell(lettering.wrapped(text, SMALL, room - indent, bold), bold, indent)


def _broken_at_bracket(text: str) -> str:
    """Put an interval below its estimate."""
    return re.sub(r"\s\(", "\n(", text)


def _extent(column: list[_WrappedCell]) -> float:
    return max(cell.width for cell in column) + _GAP


class RowText:
    """Columns of wrapped cells. The first cell of each is its heading."""

    def __init__(self, axis: Rows, form: _Arrangement) -> None:
        self.form = form
        self.rows = [Row(axis.label, axis.left, axis.right, "summary"), *axis.rows]
        self.left, self.right = self._columns("left"), self._columns("right")
        self.names: list[_WrappedCell] = []
        self.plot_width = _LEAST_PLOT
        self.heights: list[float] = []
        self.lifts = [0.0] * len(self.rows)  # the height of each name that stands over its row

    def _columns(self, side: str) -> list[list[_WrappedCell]]:
        texts = [() if side in self.form.folded else getattr(row, side) for row in self.rows]
        if self.form.stacks and side == "right" and any(texts):
            texts = [[_broken_at_bracket("\n".join(cells))] for cells in texts]
        columns = []
        for heading, *cells in zip_longest(*texts, fillvalue=""):
            pairs = zip(cells, self.rows[1:], strict=True)
            body = [_cell(text, 220, row.kind != "plain") for text, row in pairs]
            least = max(
                lettering.longest_word([heading], SMALL, True), 0 if self.form.stacks else 90
            )
            room = max([least, *(cell.width for cell in body)])
            if lettering.width(heading, SMALL, True) > room:
                heading = _broken_at_bracket(heading)
            columns.append([_cell(heading, room, True), *body])
        return columns

    def names_in(self, room: float) -> list[_WrappedCell]:
        cells, under_heading = [], False
        for at, row in enumerate(self.rows):
            under_heading = under_heading or row.kind == "heading"
            indent = _INDENT if under_heading and row.kind == "plain" else 0.0
            text = f"{row.name}\n{self._folded(row)}" if at else row.name
            further = sum(map(_extent, self.left)) if self._spans(row) else 0
            cells.append(_cell(text, room + further, row.kind != "plain", indent))
        return cells

    def _spans(self, row: Row) -> bool:
        """Tell whether a row's name may run on through the empty cells beside it."""
        return row.kind == "heading" and not any(row.left) and not self.form.names_above

    def _names_extent(self, names: list[_WrappedCell]) -> float:
        cells = sum(map(_extent, self.left))
        pairs = zip(names, self.rows, strict=True)
        return max(name.width - (cells if self._spans(row) else 0) for name, row in pairs) + _GAP

    def _folded(self, row: Row) -> str:
        return "; ".join(
            f"{heading}:\xa0{text}" if heading and row.kind != "heading" else text
            for side in self.form.folded
            for heading, text in zip_longest(getattr(self.rows[0], side), getattr(row, side))
            if text
        )

    @property
    def least_names_room(self) -> float:
        """Measure the room in which the names read well, and no word of them breaks."""
        words = (lettering.longest_word([r.name], SMALL, r.kind != "plain") for r in self.rows)
        return max(
            min(self._names_extent(self.names_in(_MOST_NAMES)), _LEAST_NAMES), max(words) + _INDENT
        )

    @property
    def _names_width(self) -> float:
        return self._names_extent(self.names) if self.names and not self.form.names_above else 0.0

    @property
    def before(self) -> float:
        """Measure from the figure's left edge to the plot."""
        return max(MARGIN + self._names_width + sum(map(_extent, self.left)) + 4, OVERHANG)

    @property
    def after(self) -> float:
        return max(sum(map(_extent, self.right)) + MARGIN, OVERHANG)

    @property
    def width(self) -> float:
        return self.before + self.plot_width + self.after

    def measure_rows(self) -> list[float]:
        heights = []
        for at, row in enumerate(self.rows):
            name = self.names[at] if self.names else _WrappedCell([], False)
            lines = max((len(column[at].lines) for column in [*self.left, *self.right]), default=0)
            # A heading has no marker, so a short one can run across the plot.
            is_clear = name.width < self.before + self.plot_width and not any(
                c[at].lines for c in self.left
            )
            if self.form.names_above and not (is_clear and (row.kind == "heading" or not at)):
                self.lifts[at] = len(name.lines) * _LINE
            else:
                lines = max(lines, len(name.lines))
            heights.append(self.lifts[at] + max(lines, min(at, 1)) * _LINE + _PADDING)
        return heights

    def edges(self, top: float) -> list[float]:
        """List the heights between which the rows lie."""
        return list(accumulate(self.heights[1:], initial=top))

    def scale(self, top: float) -> scales.Scale:
        """Map rows to heights. Row k has its middle at y = k, and reaches from k − ½ to k + ½."""
        edges = self.edges(top)
        rows = [
            scales.scale(Axis("", row - 0.5, row + 0.5), edges[row] + lift, edges[row + 1])
            for row, lift in enumerate(self.lifts[1:])
        ]
        borders = [row - 0.5 for row in range(1, len(rows))]
        return lambda y: rows[bisect(borders, y)](y)

    def write(self, scene: Scene) -> list[Shape]:
        """Write the text row by row, the order in which it is read, searched and copied.

        Returns blank patches, which keep the plot's lines out of the names that cross it.
        """
        start = MARGIN + self._names_width - _GAP / 2
        ends = [start + end for end in accumulate(map(_extent, self.left))]
        ends += [scene.plot.right + end for end in accumulate(map(_extent, self.right))]
        top, patches = scene.plot.top - self.heights[0], []
        for row, height in enumerate(self.heights):
            if self.names:
                name = self.names[row]
                y = top + _PADDING / 2 if self.lifts[row] else self._top(name, row, top)
                end = scene.write(MARGIN + name.indent, y, name.lines, bold=name.bold)
                if self.form.names_above and row:
                    patch = Box(MARGIN, y, MARGIN + name.width, end)
                    patches.append(Shape([patch.corners], fill="paper"))
            for edge, column in zip(ends, [*self.left, *self.right], strict=True):
                cell = column[row]
                scene.write(edge, self._top(cell, row, top), cell.lines, SMALL, "right", cell.bold)
            top += height
        rules = [[(MARGIN, y), (scene.width - MARGIN, y)] for y in self.edges(scene.plot.top)]
        if self.heights[0] > _PADDING:
            scene.shapes.append(Shape(rules[:1], "muted", width=0.7))
        if self.form.names_above and rules[1:-1]:
            scene.shapes.append(Shape(rules[1:-1], "grid", width=0.7))
        return patches

    def _top(self, cell: _WrappedCell, row: int, top: float) -> float:
        """Place a cell's top.

        Headings sit on their rule, and other cells in the middle of their row.
        """
        spare = self.heights[row] - self.lifts[row] - len(cell.lines) * _LINE
        return top + self.lifts[row] + (spare / 2 if row else spare - _PADDING / 2)


def beside_names(axes: Sequence[Rows], room: float) -> list[RowText]:
    """Fit plots side by side after one column of names. Returns none if the room is too small."""
    for form in _BESIDE:
        first, *others = texts = [RowText(axis, form) for axis in axes]
        for text in others:
            if text.left == first.left:
                text.left = []
        least = first.least_names_room
        first.names = first.names_in(least)
        if (spare := room - sum(text.width for text in texts)) >= 0:
            first.names = first.names_in(max(least, min(least + spare / 2, _MOST_NAMES)))
            if sum(text.width for text in texts) > room:
                first.names = first.names_in(least)
            return _filled(texts, room)
    return []


def fitted(axis: Rows, room: float) -> RowText:
    """Arrange one plot's text in the plainest form that fits the room."""
    if texts := beside_names([axis], room):
        return texts[0]
    for form in _ABOVE:
        if (text := RowText(axis, form)).width <= room:
            break
    text.names = text.names_in(room - 2 * MARGIN)
    text.plot_width = room - text.before - text.after
    text.heights = text.measure_rows()
    return text


def _filled(texts: list[RowText], room: float) -> list[RowText]:
    """Share the spare room among the plots, and make their rows level."""
    spare = (room - sum(text.width for text in texts)) / len(texts)
    heights = [max(row) for row in zip(*(text.measure_rows() for text in texts), strict=True)]
    for text in texts:
        text.plot_width, text.heights = min(_LEAST_PLOT + spare, _MOST_PLOT), heights
    return texts
