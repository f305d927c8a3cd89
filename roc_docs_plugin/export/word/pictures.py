"""A block's figures, drawn again for print, and the page's own images."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from urllib.request import urlopen

from bs4 import BeautifulSoup, Tag
from msgspec.structs import replace
from PIL import Image, ImageOps
from resvg_py import svg_to_bytes

from roc_docs_plugin.export.word.markup import element, styled, words
from roc_docs_plugin.render.figures.chart import Figure
from roc_docs_plugin.render.figures.drawing import POINTS_PER_MM, as_file, draw, on_paper
from roc_engine.errors import InputError

_DPI = 600  # what journals ask of line drawings
_CAPTION_ROOM = 90.0
_ORIENTATION = 0x0112  # the Exif tag by which a browser turns a photograph
_PIXEL = 0.75  # a browser's, in points


class Pictures:
    """The files that the document embeds, under names that tell nothing of where they were."""

    def __init__(self, width: float, height: float) -> None:
        """Take the room that a page has for text, in points."""
        self._width, self._height = width, height - _CAPTION_ROOM
        self.files: dict[str, bytes] = {}

    def _add(self, content: bytes, suffix: str) -> str:
        self.files[name := f"picture-{len(self.files) + 1}{suffix}"] = content
        return name

    def place_images(self, page: Tag, find: Callable[[str], Path | None]) -> Iterator[str]:
        """Gather the page's images, and yield a warning for each that the site does not have."""
        for image in page.select("img"):
            address, text = str(image.get("src", "")), str(image.get("alt", ""))
            if usable := _for_word(address, find, self._width):
                content, suffix, size = usable
                width = f"{self._printed_width(image, *size) / 72:.3f}in"
                image.attrs = {"alt": text, "width": width, "src": self._add(content, suffix)}
            else:
                image.replace_with(text)
                if not {"emojione", "twemoji", "gemoji"} & {*image.get_attribute_list("class")}:
                    yield f"The image `{address[:200]}` is left out. Use an image file under docs/."

    def _printed_width(self, image: Tag, across: float, down: float) -> float:
        """Size an image as a browser would, within the page. Its own size is in pixels."""
        width = across * _PIXEL
        for side, scale in (("height", across / down), ("width", 1)):
            if asked := re.fullmatch(r"(\d*\.?\d+) ?([a-z]*|%)", str(image.get(side, ""))):
                units = {"%": self._width / 100, "mm": POINTS_PER_MM, "cm": 10 * POINTS_PER_MM}
                width = float(asked[1]) * (units | {"in": 72}).get(asked[2], _PIXEL) * scale
        return min(width, self._width, self._height * across / down)

    def place_figures(self, page: Tag, figures: Iterable[Figure]) -> list[str]:
        """Replace each drawing with a picture of the chart that draws it, and return warnings."""
        charts, warnings = defaultdict(list), list[str]()
        for figure in figures:
            charts[_drawing(BeautifulSoup(draw(figure)[0], "html.parser"))].append(figure)
        for shown in page.select("figure.roc-figure"):
            # Those that look alike on the page may still differ in their `width`.
            if alike := charts.get(_drawing(shown)):
                *earlier, last = self._pictures(alike.pop(0) if alike[1:] else alike[0], warnings)
                for drawing in shown.select(":scope > :not(figcaption)"):
                    drawing.extract()
                # Only the last page of a long figure is kept with the caption.
                shown.insert(0, last)
                for picture in earlier:
                    shown.insert_before(styled("Figure", [picture]))
        return warnings

    def _pictures(self, figure: Figure, warnings: list[str]) -> Iterator[Tag]:
        """Make a picture for each page that the figure needs."""
        text = figure.description
        for sheet, width in on_paper(figure, self._width, self._height):
            dpi = max(figure.look.dpi, _DPI)
            look = replace(figure.look, width_mm=width / POINTS_PER_MM, dpi=dpi)
            try:
                png = as_file(sheet, "png", text, look)
            except InputError:
                png = _painted(as_file(sheet, "svg", text, look), width=round(width / 72 * dpi))
                warnings.append(
                    "A figure has a letter that our font lacks, so it was drawn with this "
                    f"computer's fonts. Check it: {text.partition('. ')[0]}."
                )
            yield element("img", src=self._add(png, ".png"), alt=text, width=f"{width / 72:.3f}in")
            text = "The figure, continued."


def _drawing(tag: Tag) -> str:
    return "".join(map(str, tag.select("svg.roc-chart:not(.roc-narrow *)")))


def _for_word(
    address: str, find: Callable[[str], Path | None], room: float
) -> tuple[bytes, str, tuple[int, int]] | None:
    """Return an image as a PNG or JPEG, which every Word shows, with its suffix and its size."""
    with suppress(OSError, ValueError):  # it is no image, or is damaged
        if address.startswith("data:"):
            content = urlopen(address).read()
        else:
            content = file.read_bytes() if (file := find(address)) else b""
        if content.lstrip(b"\xef\xbb\xbf \r\n\t").startswith(b"<"):
            size = Image.open(BytesIO(_painted(content))).size
            longer = "width" if size[0] >= size[1] else "height"
            return _painted(content, **{longer: round(room / 72 * _DPI)}), ".png", size
        with Image.open(BytesIO(content)) as image:
            upright = ImageOps.exif_transpose(image)
            if image.format in ("PNG", "JPEG") and image.getexif().get(_ORIENTATION, 1) == 1:
                return content, f".{image.format.lower()}", image.size
            upright.convert("RGBA").save(saved := BytesIO(), "png")
            return saved.getvalue(), ".png", upright.size
    return None


def _painted(svg: bytes, width: int | None = None, height: int | None = None) -> bytes:
    """Draw an SVG as a PNG. Matplotlib's fonts stand in for any that this computer lacks."""
    import matplotlib

    return svg_to_bytes(
        svg.decode("utf-8-sig"),
        background="white",
        width=width,
        height=height,
        dpi=96,
        font_dirs=[str(Path(matplotlib.get_data_path(), "fonts", "ttf"))],
        font_family="DejaVu Sans",
        sans_serif_family="DejaVu Sans",
        serif_family="DejaVu Serif",
        monospace_family="DejaVu Sans Mono",
    )


def place_captions(page: Tag) -> None:
    """Keep each figure on one page with its caption."""
    for figure in page.select("figure"):
        figure.name = "div"
        caption = figure.select_one(":scope > figcaption")
        for label in figure.select(".caption-prefix"):
            label.name = "strong"
        if caption is None or not words(caption):
            figure.append(styled("Figure", figure.contents))
        elif figure.table:
            figure.insert(0, styled("Table Caption", caption.extract().contents))
        elif caption.find_previous_sibling():
            text = styled("Image Caption", caption.extract().contents)
            figure.extend([styled("Captioned Figure", figure.contents), text])
        else:
            text = styled("Table Caption", caption.extract().contents)
            figure.extend([text, styled("Figure", figure.contents)])
