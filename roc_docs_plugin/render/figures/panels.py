"""Several charts as one figure."""

from collections.abc import Sequence
from string import ascii_uppercase

from msgspec.structs import replace

from roc_docs_plugin.render.figures import layout, rows
from roc_docs_plugin.render.figures.chart import Chart, Flow, Panels, Rows
from roc_docs_plugin.render.figures.geometry import Box, Point
from roc_docs_plugin.render.figures.scene import PAGE_HEIGHT, PAGE_WIDTH, Scene

Lettered = tuple[str, Chart | Flow]

GAP = 10.0


def lettered(panels: Panels) -> list[Lettered]:
    """Letter the panels A to Z, then AA, BB and so on."""
    return [
        (ascii_uppercase[place % 26] * (1 + place // 26), replace(chart, look=panels.look))
        for place, chart in enumerate(panels.charts)
    ]


def joined(panels: Panels, room: float = PAGE_WIDTH) -> Scene:
    """Lay out the whole figure, with as many panels side by side as it has `columns`."""
    charts, across = lettered(panels), min(panels.columns, len(panels.charts))
    share = (room + GAP) / across - GAP
    bands = [_side_by_side(charts[at : at + across], share) for at in range(0, len(charts), across)]
    whole = Scene(Box(0, 0, 0, 0), max(band.width for band in bands))
    layout.add_title(whole, panels.title)
    for band in bands:
        top = whole.height + GAP if whole.height else 0.0
        whole.include(band, 0, top)
        whole.height = top + band.height
        if band.height > PAGE_HEIGHT:
            whole.breaks += [top + at for at in band.breaks]
        whole.breaks.append(whole.height + GAP)
    return whole


def _side_by_side(band: Sequence[Lettered], share: float) -> Scene:
    """Lay out charts in a row, each within its share of the width, and with their plots level."""
    axes = _shared_rows(band)
    texts = rows.beside_names(axes, share * len(band)) if axes else []

    def placed(at: int, corner: Point = (0, 0)) -> Scene:
        letter, chart = band[at]
        if texts and isinstance(chart, Chart):
            return layout.lay_out_rows(chart, texts[at], letter, corner[1])
        return layout.lay_out(chart, share, letter, corner)

    scenes = list(map(placed, range(len(band))))
    has_axes = [isinstance(chart, Chart) and bool(chart.scale("y")) for _, chart in band]
    top = max(scene.plot.top for scene in scenes)
    left = max((s.plot.left for s, has in zip(scenes, has_axes, strict=True) if has), default=0)
    whole = Scene(scenes[0].plot, -GAP)
    for at, scene in enumerate(scenes):
        if scene.plot.top < top or (has_axes[at] and scene.plot.left < left):
            scene = placed(at, (left, top))
        whole.include(scene, whole.width + GAP, 0)
        whole.width += GAP + scene.width
        if scene.height > whole.height:
            whole.height, whole.breaks = scene.height, scene.breaks
    return whole


def _shared_rows(band: Sequence[Lettered]) -> list[Rows]:
    """Return the charts' axes, if all have the same row names; otherwise none."""
    axes = [each.y for _, each in band if isinstance(each, Chart) and isinstance(each.y, Rows)]
    names = {tuple(row.name for row in axis.rows) for axis in axes}
    return axes if len(axes) == len(band) > 1 and len(names) == 1 else []
