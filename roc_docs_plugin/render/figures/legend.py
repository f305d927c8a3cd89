"""The legend, below the plot."""

from roc_docs_plugin.render.figures import lettering, marks
from roc_docs_plugin.render.figures.chart import Chart
from roc_docs_plugin.render.figures.geometry import Box
from roc_docs_plugin.render.figures.scene import MARGIN, SMALL, Scene

_KEY, _KEY_GAP, _ENTRY_GAP = 28.0, 6.0, 16.0
_LINE_GAP = 2.0


def add_legend(scene: Scene, chart: Chart, start: float) -> float:
    """Add the legend below `start`, and return where it ends."""
    legend, room = Scene(Box(0, 0, 0, 0), scene.width), scene.width - 2 * MARGIN
    left = top = 0.0
    previous = None
    for layer in chart.layers:
        if not layer.label:
            continue
        lines = lettering.wrapped(layer.label, SMALL, room - _KEY - _KEY_GAP)
        extent = _KEY + _KEY_GAP + lettering.widest(lines, SMALL)
        # Short entries of one kind share a line. A mark beside a curve's entry would seem its own.
        if left + extent > room or type(layer) is not previous:
            left, top = 0.0, legend.height
        previous = type(layer)
        x, y = MARGIN + left, top + SMALL * 0.66
        legend.shapes += marks.key(layer, Box(x, y - 5, x + _KEY, y + 5))
        end = legend.write(x + _KEY + _KEY_GAP, top, lines, SMALL) + _LINE_GAP
        legend.height = max(legend.height, end)
        left += extent + _ENTRY_GAP
    scene.include(legend, 0, start)
    return start + legend.height
