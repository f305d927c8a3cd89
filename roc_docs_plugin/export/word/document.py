"""One or more pages of HTML as a Word file."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import count
from pathlib import Path
from typing import NamedTuple

from bs4 import BeautifulSoup

from roc_docs_plugin.config.pandoc import run_pandoc
from roc_docs_plugin.export.word import cleaning, links
from roc_docs_plugin.export.word.footnotes import place_footnotes
from roc_docs_plugin.export.word.markup import element
from roc_docs_plugin.export.word.pictures import Pictures, place_captions
from roc_docs_plugin.export.word.tables import place_tables
from roc_docs_plugin.export.word.template import Template
from roc_docs_plugin.pages.block import Block
from roc_docs_plugin.render.figures.chart import Figure
from roc_docs_plugin.render.views.parts import Explorer
from roc_docs_plugin.render.views.showing import parts_of
from roc_docs_plugin.site import Site

_FILTER = Path(__file__).parent / "filter.lua"


class WebPage(NamedTuple):
    html: str
    blocks: Iterable[Block]  # those that it shows
    name: str = ""  # of its file, for warnings
    url: str = "/"
    find_image: Callable[[str], Path | None] = lambda address: None


class Document(NamedTuple):
    content: bytes
    warnings: list[str]  # what the pages have and the document lacks


def as_document(
    pages: Sequence[WebPage], site: Site, template: Template, language: str = "en"
) -> Document:
    """Convert pages to one Word document, in which each starts on a new sheet."""
    whole, warnings, note_numbers = element("div"), list[str](), count(1)
    pictures = Pictures(template.width, template.height)
    for given in pages:
        page = BeautifulSoup(given.html, "html.parser")
        cleaning.mark_formulas(page)
        cleaning.remove_controls(page)
        said = [*cleaning.prompts_left(page), *pictures.place_images(page, given.find_image)]
        said += pictures.place_figures(page, _figures(site, given.blocks))
        said += cleaning.remove_media(page)
        warnings += [f"{given.name}: {warning}" for warning in said]
        cleaning.open_containers(page)
        place_captions(page)
        place_tables(page, template.width)
        place_footnotes(page, note_numbers)
        cleaning.set_references(page)
        cleaning.set_title(page)
        links.make_unique(page, given.url, [each.url for each in pages])
        if whole.contents:
            whole.append(element("div", data_roc_new_page=""))
        whole.extend(list(page.contents))
    links.settle(whole)
    content, of_pandoc = run_pandoc(
        *("--from=html-auto_identifiers", "--to=docx", "--output=-", f"--lua-filter={_FILTER}"),
        *("--reference-doc=reference.docx", f"--metadata=lang:{language}"),
        text=whole.decode_contents(),
        files={**pictures.files, "reference.docx": template.content},
    )
    return Document(content, warnings + [f"pandoc: {text}" for text in of_pandoc])


def _figures(site: Site, blocks: Iterable[Block]) -> Iterator[Figure]:
    for block in blocks:
        look = site.look(block)
        for shown in parts_of(look.subject(site.computed(block)), look.show):
            if isinstance(shown.part, Explorer):
                yield shown.part.curve
            elif isinstance(shown.part, Figure):
                yield shown.part
