"""Several charts as one figure."""

from collections.abc import Sequence
from string import ascii_uppercase

from msgspec.structs import replace

from roc_docs_plugin.render.figures import layout
from roc_docs_plugin.render.figures.chart import Chart, Flow, Panels, Rows
from roc_docs_plugin.render.figures.geometry import Box
from roc_docs_plugin.render.figures.rows import RowText
from roc_docs_plugin.render.figures.scene import Scene

Lettered = tuple[str, Chart | Flow]

_GAP = 10.0


def lettered(panels: Panels) -> list[Lettered]:
    """Letter the panels A to Z, then AA, BB and so on."""
    return [
        (ascii_uppercase[place % 26] * (1 + place // 26), replace(chart, look=panels.look))
        for place, chart in enumerate(panels.charts)
    ]


def bands(panels: Panels) -> list[list[Lettered]]:
    """Group the charts that stand side by side, from top to bottom."""
    charts = lettered(panels)
    return [charts[at : at + panels.columns] for at in range(0, len(charts), panels.columns)]


def shared_rows(band: Sequence[Lettered]) -> list[Rows]:
    """Return the charts' axes, if all have the same row names; otherwise none."""
    axes = [each.y for _, each in band if isinstance(each, Chart) and isinstance(each.y, Rows)]
    names = {tuple(row.name for row in axis.rows) for axis in axes}
    return axes if len(axes) == len(band) > 1 and len(names) == 1 else []


def joined(panels: Panels) -> Scene:
    """Lay out the whole figure, as it is downloaded."""
    scenes = list(map(side_by_side, bands(panels)))
    whole = Scene(Box(0, 0, 0, 0), max(scene.width for scene in scenes))
    layout.add_title(whole, panels.title)
    for scene in scenes:
        top = whole.height + _GAP if whole.height else 0.0
        whole.include(scene, 0, top)
        whole.height = top + scene.height
    return whole


def side_by_side(band: Sequence[Lettered]) -> Scene:
    scenes = lined_up(band)
    whole = Scene(scenes[0].plot, -_GAP, max(scene.height for scene in scenes))
    for scene in scenes:
        whole.include(scene, whole.width + _GAP, 0)
        whole.width += _GAP + scene.width
    return whole


def lined_up(band: Sequence[Lettered]) -> list[Scene]:
    """Make a scene for each chart, with the tops of their plots level."""
    return _scenes(band, max(scene.plot.top for scene in _scenes(band, 0)))


def _scenes(band: Sequence[Lettered], plot_top: float) -> list[Scene]:
    if not (axes := shared_rows(band)):
        return [layout.lay_out(chart, letter, plot_top=plot_top) for letter, chart in band]
    texts = [RowText(axis, narrow=False) for axis in axes]
    heights = [max(row) for row in zip(*(text.heights for text in texts), strict=True)]
    for text in texts:
        text.heights = heights
    for text in texts[1:]:
        text.names = None
        if text.left == texts[0].left:
            text.left = []
    return [
        layout.lay_out_rows(chart, text, layout.PAIRED_FOREST_WIDTH, letter, plot_top)
        for (letter, chart), text in zip(band, texts, strict=True)
        if isinstance(chart, Chart)
    ]
