"""Draw a figure for a page, and as files."""

from collections.abc import Sequence

from roc_docs_plugin.render.figures import layout, panels, svg
from roc_docs_plugin.render.figures.chart import Chart, Figure, Flow, Panels, Rows
from roc_docs_plugin.render.figures.scene import Scene


def draw(figure: Figure, downloads: Sequence[str] = ()) -> tuple[str, dict[str, bytes]]:
    """Draw a figure for a page, and as a file for each of `svg`, `pdf`, `png` and `tiff` asked.

    A plain chart is one `<svg>`. Panels and forest plots are a `<div>` of several, so that they
    can adapt to the width of the page.
    """
    if isinstance(figure, Panels):
        scene, markup = panels.joined(figure), _panels_markup(figure)
    else:
        scene = layout.lay_out(figure)
        markup = _chart_markup(figure, scene)
    return markup, {kind: _file(figure, scene, kind) for kind in downloads}


def _file(figure: Figure, scene: Scene, kind: str) -> bytes:
    if kind == "svg":
        return svg.as_file(scene, figure.description, figure.look)
    from roc_docs_plugin.render.figures import painting  # matplotlib is slow to import

    return painting.as_file(scene, kind, figure.look)


def _described(letter: str, chart: Chart | Flow) -> str:
    return f"{letter}: {chart.description}" if letter else chart.description


def _chart_markup(chart: Chart | Flow, scene: Scene, letter: str = "") -> str:
    if isinstance(chart, Chart) and isinstance(chart.y, Rows):
        return _forest_markup([(letter, chart)], scene)
    return svg.for_page(scene, _described(letter, chart), chart.look)


def _forest_markup(band: Sequence[panels.Lettered], wide: Scene) -> str:
    """Draw forest plots side by side, and each again in the narrow form for a phone."""
    description = " ".join(_described(*panel) for panel in band)
    pieces = [svg.for_page(wide, description, band[0][1].look, "roc-wide")]
    for letter, chart in band:
        narrow = layout.lay_out(chart, letter, narrow=True)
        pieces.append(svg.for_page(narrow, _described(letter, chart), chart.look, "roc-narrow"))
    classes = "roc-forest roc-paired" if len(band) > 1 else "roc-forest"
    return f'<div class="{classes}">{"".join(pieces)}</div>'


def _panels_markup(figure: Panels) -> str:
    pieces = [f'<p class="roc-title">{svg.escaped(figure.title)}</p>'] if figure.title else []
    for band in panels.bands(figure):
        if panels.shared_rows(band):
            content = _forest_markup(band, panels.side_by_side(band))
        else:
            scenes = zip(band, panels.lined_up(band), strict=True)
            content = "".join(_chart_markup(chart, at, letter) for (letter, chart), at in scenes)
        pieces.append(f'<div class="roc-band">{content}</div>')
    described = svg.escaped(figure.description)
    return f'<div class="roc-panels" role="group" aria-label="{described}">{"".join(pieces)}</div>'
