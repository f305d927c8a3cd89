"""HTML as a Word file."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from bs4 import BeautifulSoup

from roc_docs_plugin.export.word import cleaning, pandoc
from roc_docs_plugin.export.word.footnotes import place_footnotes
from roc_docs_plugin.export.word.pictures import Pictures, place_captions
from roc_docs_plugin.export.word.tables import place_tables
from roc_docs_plugin.pages.block import Block
from roc_docs_plugin.render.figures.chart import Figure
from roc_docs_plugin.render.views.parts import Explorer
from roc_docs_plugin.render.views.showing import parts_of
from roc_docs_plugin.site import Site


class Document(NamedTuple):
    content: bytes
    warnings: list[str]  # what the page has and the document lacks


def as_document(
    html: str,
    site: Site,
    blocks: Iterable[Block],
    find_image: Callable[[str], Path | None] = lambda address: None,
    language: str = "en",
) -> Document:
    """Convert a page's HTML, which shows these `blocks`, to a Word document."""
    page, pictures = BeautifulSoup(html, "html.parser"), Pictures()
    cleaning.mark_formulas(page)
    cleaning.remove_controls(page)
    warnings = list(pictures.place_images(page, find_image))
    pictures.place_figures(page, _figures(site, blocks))
    warnings += cleaning.remove_media(page)
    cleaning.open_containers(page)
    place_captions(page)
    place_tables(page)
    place_footnotes(page)
    cleaning.set_references(page)
    cleaning.set_title(page)
    cleaning.settle_links(page)
    content, of_pandoc = pandoc.convert(str(page), pictures.files, language)
    return Document(content, warnings + of_pandoc)


def _figures(site: Site, blocks: Iterable[Block]) -> Iterator[Figure]:
    for block in blocks:
        look = site.look(block)
        for shown in parts_of(look.subject(site.computed(block)), look.show):
            if isinstance(shown.part, Explorer):
                yield shown.part.curve
            elif isinstance(shown.part, Figure):
                yield shown.part
