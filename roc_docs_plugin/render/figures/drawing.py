"""Draw a figure for a web page, for paper, and as files.

A figure is laid out for the room that it has, and never shrunk until its text is too small.
"""

from collections.abc import Iterator, Sequence

from roc_docs_plugin.render.figures import layout, panels, svg
from roc_docs_plugin.render.figures.chart import Figure, FigureStyle, Panels
from roc_docs_plugin.render.figures.scene import (
    LEAST_SCALE,
    PAGE_HEIGHT,
    PAGE_WIDTH,
    PHONE_WIDTH,
    Scene,
)

POINTS_PER_MM = 72 / 25.4
_LEAST_PANEL = 180.0
_PRINT_SCALE = 0.75  # of a figure with no `width`, so that its text is the size of a table's


def draw(figure: Figure, downloads: Sequence[str] = ()) -> tuple[str, dict[str, bytes]]:
    """Draw a figure for a page, and as a file for each of `svg`, `pdf`, `png` and `tiff` asked."""
    scene = _scene(figure, PAGE_WIDTH)
    markup = _markup(figure, scene)
    if figure.look.width_mm and downloads:
        scene = _scene_for(figure, figure.look.width_mm * POINTS_PER_MM)
    files = {kind: as_file(scene, kind, figure.description, figure.look) for kind in downloads}
    return markup, files


def on_paper(figure: Figure, width: float, height: float) -> Iterator[tuple[Scene, float]]:
    """Yield a figure's part of each page, with its printed width. All sizes are in points."""
    asked = (figure.look.width_mm or 0) * POINTS_PER_MM
    scene = _scene_for(figure, min(asked or width, width))
    scale = min(asked / scene.width or _PRINT_SCALE, height / scene.height)
    scale = min(max(scale, LEAST_SCALE), width / scene.width)
    for sheet in scene.sheets(height / scale + 0.01):
        yield sheet, scene.width * scale


def as_file(scene: Scene, kind: str, description: str, look: FigureStyle) -> bytes:
    if kind == "svg":
        return svg.as_file(scene, description, look)
    from roc_docs_plugin.render.figures import painting  # matplotlib is slow to import

    return painting.as_file(scene, kind, look)


def _scene(figure: Figure, room: float) -> Scene:
    if isinstance(figure, Panels):
        return panels.joined(figure, room)
    return layout.lay_out(figure, room)


def _scene_for(figure: Figure, printed_width: float) -> Scene:
    """Lay out a figure so that its text can be read at this width, or as narrow as it can be."""
    across = min(figure.columns, len(figure.charts)) if isinstance(figure, Panels) else 1
    least = (_LEAST_PANEL + panels.GAP) * across - panels.GAP
    return _scene(figure, min(max(printed_width // LEAST_SCALE, least), PAGE_WIDTH))


def _markup(figure: Figure, scene: Scene) -> str:
    """Write the scene, and if it is too wide for a phone, a narrow form for the style sheet."""
    if scene.width <= PHONE_WIDTH:
        return _sheets(scene, figure.description, figure.look)
    if isinstance(figure, Panels):
        narrow = f'<p class="roc-title">{svg.escaped(figure.title)}</p>' if figure.title else ""
        for letter, chart in panels.lettered(figure):
            own = layout.lay_out(chart, PHONE_WIDTH, letter)
            narrow += _sheets(own, f"{letter}: {chart.description}", chart.look)
    else:
        narrow = _sheets(layout.lay_out(figure, PHONE_WIDTH), figure.description, figure.look)
    wide = _sheets(scene, figure.description, figure.look)
    return (
        f'<div class="roc-adaptive"><div class="roc-wide">{wide}</div>'
        f'<div class="roc-narrow" hidden="">{narrow}</div></div>'
    )


def _sheets(scene: Scene, description: str, look: FigureStyle) -> str:
    """Write one `<svg>`, or for a figure taller than a page several, which meet on a screen."""
    first, *rest = scene.sheets(PAGE_HEIGHT)
    if not rest:
        return svg.for_page(first, description, look)
    later = "".join(svg.for_page(sheet, "The figure, continued.", look) for sheet in rest)
    return f'<div class="roc-sheets">{svg.for_page(first, description, look)}{later}</div>'
