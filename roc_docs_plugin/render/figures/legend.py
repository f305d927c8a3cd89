"""The legend, below the plot. A long one is set more tightly."""

from roc_docs_plugin.render.figures import lettering, marks
from roc_docs_plugin.render.figures.chart import Chart
from roc_docs_plugin.render.figures.geometry import Box
from roc_docs_plugin.render.figures.scene import MARGIN, SMALL, Scene

_KEY, _KEY_GAP, _ENTRY_GAP = 28.0, 6.0, 16.0
_ROOMY_HEIGHT = 130.0
_TIGHT_SIZE = 11.0


def add_legend(scene: Scene, chart: Chart, top: float) -> float:
    """Returns where it ends."""
    legend = _legend(chart, scene.width, tight=False)
    if legend.height > _ROOMY_HEIGHT:
        legend = _legend(chart, scene.width, tight=True)
    scene.include(legend, 0, top)
    return top + legend.height


def _legend(chart: Chart, width: float, tight: bool) -> Scene:
    size, gap, margin = (_TIGHT_SIZE, 1.0, MARGIN) if tight else (SMALL, 3.0, MARGIN + 8)
    legend, room = Scene(Box(0, 0, 0, 0), width), width - margin - MARGIN
    left = top = 0.0
    previous = None
    for layer in chart.layers:
        if not layer.label:
            continue
        lines = lettering.wrapped(layer.label, size, room - _KEY - _KEY_GAP)
        extent = _KEY + _KEY_GAP + lettering.widest(lines, size)
        # Short entries of one kind share a line. A mark beside a curve's entry would seem its own.
        if left + extent > room or type(layer) is not previous:
            left, top = 0.0, legend.height
        previous = type(layer)
        x, y = margin + left, top + size * 0.66
        legend.shapes += marks.key(layer, Box(x, y - 5, x + _KEY, y + 5))
        end = legend.write(x + _KEY + _KEY_GAP, top, lines, size) + gap
        legend.height = max(legend.height, end)
        left += extent + _ENTRY_GAP
    for remark in chart.remarks:
        lines = lettering.wrapped(remark, size, room)
        legend.height = legend.write(margin, legend.height, lines, size) + gap
    return legend
