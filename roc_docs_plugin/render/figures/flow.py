"""Place a flow diagram. It grows only downwards, so that any number of branches fits a phone."""

import math
from collections.abc import Sequence

from roc_docs_plugin.render.figures import lettering
from roc_docs_plugin.render.figures.chart import Flow, Stage
from roc_docs_plugin.render.figures.geometry import Box, Point
from roc_docs_plugin.render.figures.scene import LEADING, MARGIN, SMALL, Align, Scene, Shape

_PADDING, _GAP, _DROP, _INDENT, _HEAD = 7.0, 10.0, 20.0, 26.0, 6.0
_LINE = SMALL * LEADING


def add_flow(scene: Scene, flow: Flow) -> Scene:
    bottom = _add_stage(scene, flow.start, MARGIN, scene.width - MARGIN, scene.height + MARGIN)
    scene.height = math.ceil(bottom + MARGIN)
    return scene


def _add_stage(
    scene: Scene, stage: Stage, left: float, right: float, top: float, height: float = 0.0
) -> float:
    """Draw a box of at least this height and all that follows it, and return where they end."""
    bottom = _add_box(scene, stage.text, Box(left, top, right, top + height), "center")
    if not stage.then:
        return bottom
    if stage.abreast and _fit_abreast(stage.then, right - left):
        return _add_abreast(scene, stage.then, left, right, bottom)
    if len(stage.then) > 1:
        return _add_branches(scene, stage.then, left, right, bottom)
    x, end = (left + right) / 2, bottom + _DROP
    if stage.leaving:
        x, side = left + 0.14 * (right - left), left + 0.22 * (right - left)
        foot = _add_box(scene, stage.leaving, Box(side, bottom + _GAP, right, 0), "left")
        y, end = (bottom + _GAP + foot) / 2, foot + _GAP + _HEAD / 2
        _add_arrow(scene, (x, y), (side, y))
    _add_arrow(scene, (x, bottom), (x, end))
    return _add_stage(scene, stage.then[0], left, right, end)


def _fit_abreast(stages: Sequence[Stage], room: float) -> bool:
    """Tell whether boxes can stand side by side without breaking a word."""

    def least(stage: Stage) -> float:
        heading, *items = stage.text.split("\n")
        own = lettering.longest_word([heading], SMALL, True), lettering.longest_word(items, SMALL)
        return max(*own, *map(least, stage.then))

    return max(map(least, stages)) + 2 * _PADDING <= (room + _GAP) / len(stages) - _GAP


def _add_abreast(
    scene: Scene, stages: Sequence[Stage], left: float, right: float, top: float
) -> float:
    step, ends = (right - left + _GAP) / len(stages), []
    trial, room = Scene(scene.plot, step), Box(0, 0, step - _GAP, 0)
    height = max(_add_box(trial, stage.text, room, "center") for stage in stages)
    for place, stage in enumerate(stages):
        start, end = left + place * step, left + (place + 1) * step - _GAP
        _add_arrow(scene, ((start + end) / 2, top), ((start + end) / 2, top + _DROP))
        ends.append(_add_stage(scene, stage, start, end, top + _DROP, height))
    return max(ends)


def _add_branches(
    scene: Scene, stages: Sequence[Stage], left: float, right: float, top: float
) -> float:
    """Draw branches one below another, off a line that runs down their left."""
    x, fork, bottom = left + _GAP, top, top
    for stage in stages:
        scene.breaks.append(bottom + _DROP / 2)
        y = bottom + _DROP + _PADDING + _LINE / 2
        _add_arrow(scene, (x, fork), (x, y), (left + _INDENT, y))
        fork, bottom = y, _add_stage(scene, stage, left + _INDENT, right, bottom + _DROP)
    return bottom


def _add_box(scene: Scene, text: str, least: Box, align: Align) -> float:
    """Draw a box, which grows downwards to hold its text."""
    left, top, right, bottom = least
    heading, *items = text.split("\n")
    x = left + _PADDING if align == "left" else (left + right) / 2
    room, indent = right - left - 2 * _PADDING, _GAP if align == "left" else 0.0
    lines = lettering.wrapped(heading, SMALL, room, bold=True)
    end = scene.write(x, top + _PADDING - 1, lines, SMALL, align, bold=True)
    for item in items:
        lines = lettering.wrapped(item, SMALL, room - indent)
        end = scene.write(x, end, lines[:1], SMALL, align)
        end = scene.write(x + indent, end, lines[1:], SMALL, align)
    bottom = max(bottom, end + _PADDING)
    corners = Box(left, top, right, bottom).corners
    scene.shapes.append(Shape([corners + corners[:2]], "muted"))
    return bottom


def _add_arrow(scene: Scene, *path: Point) -> None:
    """Draw an arrow that ends pointing down or right."""
    x, y = path[-1]
    if path[-2][0] == x:
        head = [(x, y), (x - _HEAD / 2, y - _HEAD), (x + _HEAD / 2, y - _HEAD)]
    else:
        head = [(x, y), (x - _HEAD, y - _HEAD / 2), (x - _HEAD, y + _HEAD / 2)]
    scene.shapes += [Shape([path], "muted"), Shape([head], fill="muted")]
