"""Write a scene as SVG, with real text and no ids.

Colours are presentation attributes, which a Content-Security-Policy allows where it forbids
`style`. On a page each shape also has a class, by which the style sheet recolours it in dark mode.
"""

from functools import lru_cache
from html import escape

from roc_docs_plugin.render.figures import lettering, palette
from roc_docs_plugin.render.figures.chart import FigureStyle
from roc_docs_plugin.render.figures.scene import SMALL, Circle, Label, Scene, Shape

_PIXELS_PER_POINT = 1.2  # at most, on a page
_ANCHORS = {"left": None, "center": "middle", "right": "end"}

Attributes = dict[str, str | float | None]


def for_page(scene: Scene, description: str, look: FigureStyle) -> str:
    """Write a scene as inline SVG."""
    plot = scene.plot
    attributes: Attributes = {
        "class": "roc-chart",
        "width": round(scene.width * _PIXELS_PER_POINT),
        "aria-label": description,
        "data-plot": " ".join(map(_number, (plot.left, plot.top, plot.width, plot.height))),
        "data-search-exclude": "",
        "font-family": "sans-serif",
        "fill": "currentColor",
    }
    shapes = (_shape(shape, _themed_paint(shape, look)) for shape in scene.shapes)
    return _svg(scene, attributes, "".join(shapes))


def as_file(scene: Scene, description: str, look: FigureStyle) -> bytes:
    """Write the figure as an SVG file, on white."""
    width_mm = look.width_mm or scene.width / 72 * 25.4
    attributes: Attributes = {
        "width": f"{_number(width_mm)}mm",
        "height": f"{_number(width_mm * scene.height / scene.width)}mm",
        "font-family": "DejaVu Sans, Arial, sans-serif",
        "fill": palette.code("ink", look),
    }
    content = [
        _element("desc", {}, escaped(description)),
        _element("rect", {"width": scene.width, "height": scene.height, "fill": "#ffffff"}),
        *(_shape(shape, _paint(shape, look)) for shape in scene.shapes),
    ]
    drawn = _svg(scene, attributes, "".join(content))
    return f'<?xml version="1.0" encoding="utf-8"?>\n{drawn}\n'.encode()


def _svg(scene: Scene, attributes: Attributes, shapes: str) -> str:
    common: Attributes = {
        "xmlns": "http://www.w3.org/2000/svg",
        "viewBox": f"0 0 {_number(scene.width)} {_number(scene.height)}",
        "role": "img",
        "stroke-linejoin": "round",
        "font-size": SMALL,
    }
    return _element("svg", attributes | common, shapes + " ".join(map(_text, scene.labels)))


def _paint(shape: Shape, look: FigureStyle) -> Attributes:
    return {
        "fill": "none" if shape.fill is None else palette.code(shape.fill, look),
        "stroke": None if shape.stroke is None else palette.code(shape.stroke, look),
    }


def _themed_paint(shape: Shape, look: FigureStyle) -> Attributes:
    """Write a shape's colour for the style sheet. A marker also has a rim in the paper's colour."""
    colour = shape.stroke if shape.fill is None else shape.fill
    assert colour is not None
    has_rim = shape.stroke == "paper"
    return {
        "class": f"roc-{palette.name(colour, look)}" + (" roc-rim" if has_rim else ""),
        "color": palette.code(colour, look),
        "fill": "none" if shape.fill is None else "currentColor",
        "stroke": None if shape.stroke is None else "#ffffff" if has_rim else "currentColor",
    }


def _shape(shape: Shape, paint: Attributes) -> str:
    attributes = paint | {
        "stroke-width": None if shape.width == 1 else shape.width,
        "stroke-dasharray": " ".join(_number(dash * shape.width) for dash in shape.dashes) or None,
        "opacity": None if shape.opacity == 1 else shape.opacity,
    }
    if isinstance(shape.outline, Circle):
        (x, y), radius = shape.outline
        return _element("circle", attributes | {"cx": x, "cy": y, "r": radius})
    end = "" if shape.fill is None else "Z"
    runs = ("L".join(f"{_number(x)} {_number(y)}" for x, y in run) for run in shape.outline)
    return _element("path", attributes | {"d": "".join(f"M{run}{end}" for run in runs)})


@lru_cache(maxsize=1000)  # figures share their axes
def _text(label: Label) -> str:
    turn = f"rotate(-90 {_number(label.x)} {_number(label.y)})"
    attributes: Attributes = {
        "x": label.x,
        "y": label.y,
        "font-size": None if label.size == SMALL else label.size,
        "font-weight": "bold" if label.bold else None,
        "text-anchor": _ANCHORS[label.align],
        "transform": turn if label.upward else None,
    }
    return _element("text", attributes, escaped(label.text))


def _element(tag: str, attributes: Attributes, content: str = "") -> str:
    written = "".join(
        f' {name}="{escaped(value) if isinstance(value, str) else _number(value)}"'
        for name, value in attributes.items()
        if value is not None
    )
    return f"<{tag}{written}>{content}</{tag}>" if content else f"<{tag}{written}/>"


@lru_cache(maxsize=1000)
def escaped(text: str) -> str:
    return escape(lettering.printable(text))


@lru_cache(maxsize=4000)
def _number(value: float) -> str:
    return f"{value:z.2f}".rstrip("0").rstrip(".")
