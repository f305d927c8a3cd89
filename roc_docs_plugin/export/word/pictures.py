"""A block's figures, drawn again for print, and the page's own images."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from io import BytesIO
from pathlib import Path

from bs4 import BeautifulSoup, Tag
from msgspec.structs import replace
from PIL import Image

from roc_docs_plugin.export.word.markup import TEXT_HEIGHT, TEXT_WIDTH, element, styled, words
from roc_docs_plugin.render.figures.chart import Figure
from roc_docs_plugin.render.figures.drawing import POINTS_PER_MM, as_file, draw, on_paper
from roc_engine.errors import InputError

_DPI = 600  # what journals ask of line drawings
_CAPTION_ROOM = 90.0
_WORD_SHOWS = (".png", ".jpg", ".jpeg", ".gif", ".svg")


class Pictures:
    """The files that the document embeds, under names that tell nothing of where they were."""

    def __init__(self) -> None:
        self.files: dict[str, bytes] = {}

    def _add(self, content: bytes, suffix: str) -> str:
        self.files[name := f"picture-{len(self.files) + 1}{suffix}"] = content
        return name

    def place_images(self, page: Tag, find: Callable[[str], Path | None]) -> Iterator[str]:
        """Gather the page's images, and yield a warning for each that the site does not have."""
        for image in page.select("img"):
            address, text = str(image.get("src", "")), str(image.get("alt", ""))
            kept = {key: image[key] for key in ("alt", "width", "height") if image.has_attr(key)}
            if address.startswith("data:"):
                image.attrs = kept | {"src": address}
            elif (file := find(address)) and (usable := _for_word(file)):
                image.attrs = kept | {"src": self._add(*usable)}
            else:
                image.replace_with(text)
                if not {"emojione", "twemoji", "gemoji"} & {*image.get_attribute_list("class")}:
                    yield f"The image `{address}` is left out. Use a PNG or JPEG under docs/."

    def place_figures(self, page: Tag, figures: Iterable[Figure]) -> None:
        """Replace each drawing with a picture of the chart that draws exactly that."""
        charts = defaultdict(list)
        for figure in figures:
            charts[_drawing(BeautifulSoup(draw(figure)[0], "html.parser"))].append(figure)
        for shown in page.select("figure.roc-figure"):
            # Those that look alike on the page may still differ in their `width`.
            if alike := charts.get(_drawing(shown)):
                pictures = self._pictures(alike.pop(0) if alike[1:] else alike[0])
                for drawing in shown.select(":scope > :not(figcaption)"):
                    drawing.extract()
                shown.insert(0, *pictures)

    def _pictures(self, figure: Figure) -> Iterator[Tag]:
        """Make a picture for each page that the figure needs."""
        text = figure.description
        for sheet, width in on_paper(figure, TEXT_WIDTH, TEXT_HEIGHT - _CAPTION_ROOM):
            dpi = max(figure.look.dpi, _DPI)
            look = replace(figure.look, width_mm=width / POINTS_PER_MM, dpi=dpi)
            try:
                name = self._add(as_file(sheet, "png", text, look), ".png")
            except InputError:  # our font lacks a letter, and Word draws an SVG with its own
                name = self._add(as_file(sheet, "svg", text, look), ".svg")
            yield element("img", src=name, alt=text, width=f"{width / 72:.3f}in")
            text = "The figure, continued."


def _drawing(tag: Tag) -> str:
    return "".join(map(str, tag.select("svg.roc-chart:not(.roc-narrow *)")))


def _for_word(file: Path) -> tuple[bytes, str] | None:
    if file.suffix.lower() in _WORD_SHOWS:
        return file.read_bytes(), file.suffix.lower()
    try:
        with Image.open(file) as image:
            image.convert("RGBA").save(saved := BytesIO(), "png")
    except OSError:  # it is no image, or is damaged
        return None
    return saved.getvalue(), ".png"


def place_captions(page: Tag) -> None:
    """Keep each figure on one page with its caption."""
    for figure in page.select("figure"):
        figure.name = "div"
        caption = figure.select_one(":scope > figcaption")
        if caption is None or not words(caption):
            figure.append(styled("Figure", figure.contents))
        elif caption.find_previous_sibling():
            text = styled("Image Caption", caption.extract().contents)
            figure.extend([styled("Captioned Figure", figure.contents), text])
        else:
            text = styled("Table Caption", caption.extract().contents)
            figure.extend([text, styled("Figure", figure.contents)])
