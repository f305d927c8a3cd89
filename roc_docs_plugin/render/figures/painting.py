"""Paint a scene as PDF, PNG or TIFF, with matplotlib."""

import io
from typing import Any

from matplotlib import font_manager, style
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.transforms import Affine2D
from PIL import Image

from roc_docs_plugin.render.figures import palette
from roc_docs_plugin.render.figures.chart import FigureStyle
from roc_docs_plugin.render.figures.scene import Circle, Scene, Shape
from roc_engine.errors import InputError

_FONT = "DejaVu Sans"  # comes with matplotlib
# Text that an editor can change, and that is as wide at any resolution.
_SETTINGS: Any = {"pdf.fonttype": 42, "font.family": _FONT, "text.hinting": "no_hinting"}
_NO_METADATA = dict.fromkeys(["Creator", "Producer", "CreationDate"])
_MOST_PIXELS = 150_000_000


def as_file(scene: Scene, kind: str, look: FigureStyle) -> bytes:
    """Paint the figure on white, as `pdf`, `png` or `tiff`."""
    inches = look.width_mm / 25.4 if look.width_mm else scene.width / 72
    saved = io.BytesIO()
    with style.context(["default", _SETTINGS]):
        _check_letters(scene, kind)
        if kind == "pdf":
            _figure(scene, inches, look).savefig(saved, format="pdf", metadata=_NO_METADATA)
        else:
            compression = {"compression": "tiff_lzw"} if kind == "tiff" else {}
            _picture(scene, inches, look).save(saved, kind, dpi=(look.dpi, look.dpi), **compression)
    return saved.getvalue()


def _check_letters(scene: Scene, kind: str) -> None:
    for label in scene.labels:
        wanted = font_manager.FontProperties(weight="bold" if label.bold else "normal")
        font = font_manager.get_font(font_manager.findfont(wanted))
        if lacking := next((c for c in label.text if not font.get_char_index(ord(c))), None):
            raise InputError(
                f"the font of a {kind.upper()} download has no `{lacking}`. "
                "Ask for `svg` alone, which uses the reader's fonts.",
                *("figure", "downloads"),
            )


def _picture(scene: Scene, inches: float, look: FigureStyle) -> Image.Image:
    """Save pixels without an alpha channel, which journals refuse."""
    across = round(inches * look.dpi)
    if across**2 * scene.height / scene.width > _MOST_PIXELS:
        raise InputError(
            f"at {look.dpi} dpi this figure would have over {_MOST_PIXELS:,} pixels. "
            "Ask for a lower resolution, a smaller width, or `pdf`.",
            *("figure", "downloads"),
        )
    # matplotlib rounds the number of pixels down.
    canvas: Any = FigureCanvasAgg(_figure(scene, (across + 0.01) / look.dpi, look))
    pixels, size = canvas.print_to_buffer()
    return Image.frombytes("RGBA", size, pixels).convert("L" if look.greyscale else "RGB")


def _figure(scene: Scene, inches: float, look: FigureStyle) -> Figure:
    zoom = inches * 72 / scene.width
    figure = Figure(figsize=(inches, inches * scene.height / scene.width), dpi=look.dpi)
    to_shares = Affine2D().scale(1 / scene.width, -1 / scene.height).translate(0, 1)
    place = to_shares + figure.transFigure
    for shape in scene.shapes:
        patch = PathPatch(
            _path(shape),
            transform=place,
            facecolor="none" if shape.fill is None else palette.code(shape.fill, look),
            edgecolor="none" if shape.stroke is None else palette.code(shape.stroke, look),
            linewidth=shape.width * zoom,
            linestyle=(0, shape.dashes) if shape.dashes else "solid",
            alpha=shape.opacity,
            joinstyle="round",
            snap=False,
        )
        figure.add_artist(patch)
    for label in scene.labels:
        figure.text(
            label.x,
            label.y,
            label.text,
            transform=place,
            color=palette.code("ink", look),
            fontsize=label.size * zoom,
            fontweight="bold" if label.bold else "normal",
            horizontalalignment=label.align,
            rotation=90 if label.upward else 0,
            rotation_mode="anchor",
            parse_math=False,
        )
    return figure


def _path(shape: Shape) -> Path:
    if isinstance(shape.outline, Circle):
        return Path.circle(*shape.outline)
    if shape.fill is None:
        return Path.make_compound_path(*map(Path, shape.outline))
    return Path.make_compound_path(*(Path([*run, run[0]], closed=True) for run in shape.outline))
