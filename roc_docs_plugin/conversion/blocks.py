"""A block on its page: numbered, with its author's words, and linked to the page's download."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache, cached_property, partial
from itertools import groupby
from xml.etree.ElementTree import Element

from markdown.util import AtomicString

from roc_docs_plugin.answers import Answers, pages
from roc_docs_plugin.answers.pages import Printed, Shown
from roc_docs_plugin.blocks.block import Block
from roc_docs_plugin.conversion.host import Host
from roc_docs_plugin.markdown.page import Page
from roc_docs_plugin.render.rendered import (
    PAGE_DOWNLOAD,
    PAGE_DOWNLOAD_ATTRIBUTES,
    Fragment,
    Piece,
    Served,
    Words,
    assembled,
)

FOOT = "roc-download"
FOOT_ATTRIBUTES = {"class": "roc-foot", "id": FOOT, "data-search-exclude": ""}


class PageBlocks:
    def __init__(
        self, answers: Answers, page: Page, blocks: list[Block], host: Host, *, with_ids: bool
    ) -> None:
        self._answers, self._page, self._blocks = answers, page, blocks
        self._host, self._with_ids = host, with_ids
        self._shown: Callable[[Block], Shown] = cache(partial(pages.shown, answers, page))
        self._words: dict[Block, dict[str, Words[Element]]] = {}

    def words_for_markdown(self, block: Block, tokenized: Callable[[str], str]) -> list[Element]:
        """The block's titles and captions, as elements whose text Markdown has yet to convert."""
        keys, shown = block.reworded.page_keys, self._shown(block)
        self._words[block], elements = {}, []

        def element(markdown: str | None) -> Element | None:
            if markdown is None:
                return None
            elements.append(made := Element("span", {"class": "roc-words-own"}))
            made.text = _without_html(tokenized(" ".join(markdown.split())))
            return made

        for piece in shown.rendered.pieces:
            own, number = keys.outputs.get(piece.id), shown.numbers.get(piece.id, "")
            caption = (own and own.caption) or (keys.figure.caption if piece.is_main else None)
            anchor = block.anchor_of(piece.id) if number and self._with_ids else ""
            title = element(_closed(own.title, piece) if own and own.title else None)
            if title is None and number:
                title = Element("span")
                title.text = AtomicString(_closed(piece.title, piece))
            self._words[block][piece.id] = Words(anchor, number, title, element(caption))
        return elements

    def content(self, block: Block) -> Iterator[str | Element]:
        """Stretches of HTML, or of placeholders for it, with the author's words between them."""
        if not (rendered := self._shown(block).rendered).pieces:
            return
        # Where a download is written into the page, it is written once.
        is_indirect = self._with_ids and not self._host.serves_files
        files = rendered.served | self._download
        stretches = assembled(
            rendered, self._words.get(block, {}), f"#{FOOT}" if is_indirect else None
        )
        for is_html, run in groupby(stretches, lambda stretch: isinstance(stretch, str)):
            if is_html:
                yield self._host.embed(Fragment("".join(map(str, run)), files))
            else:
                yield from run

    @cached_property
    def _download(self) -> dict[str, Served]:
        served = pages.download(self._answers, self._page, self._blocks)
        return {PAGE_DOWNLOAD: served} if served else {}

    def address(self, printed: Printed) -> str:
        """Where a value leads: to its block, or if that shows nothing, to the page's download."""
        if printed.is_value and not printed.is_shown:
            return f"#{FOOT}" if self._with_ids else ""
        return printed.link

    def foot(self, quoted: Iterable[Printed]) -> str:
        """The page's download, for numbers that have no block on the page to offer it."""
        are_offered = self._host.serves_files and all(
            each.is_here and each.is_shown for each in quoted
        )
        if are_offered or not self._with_ids or not (files := self._download):
            return ""
        link = (
            f'<a class="roc-page-download" {PAGE_DOWNLOAD_ATTRIBUTES}>download {PAGE_DOWNLOAD}</a>'
        )
        html = f"To check the numbers on this page, {link} and follow its README."
        return self._host.embed(Fragment(html, files))


def _without_html(markdown: str) -> str:
    """A label such as "<40" or "<LOD" must stay text. Markdown itself escapes a code span."""
    code_or_tag = r"(?<![\\`])(`+)(?!`).+?(?<!`)\1(?!`)|<(?!https?:)"
    return re.sub(code_or_tag, lambda found: found[0] if found[1] else "&lt;", markdown)


def _closed(title: str, piece: Piece) -> str:
    """A figure's caption runs on from its title, so that needs a full stop."""
    is_open = piece.kind != "table" and re.search(r"[^.?!:]$", title.strip())
    return f"{title.strip()}." if is_open else title
