"""A block on its page: with its author's words, and linked to the page's download."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from xml.etree.ElementTree import Element

from markdown.util import AtomicString

from roc_docs_plugin.answers import Answers
from roc_docs_plugin.answers.blocks import Content, Wording, download, shown
from roc_docs_plugin.answers.inline import InlineValue
from roc_docs_plugin.hosts.host import Host
from roc_docs_plugin.pages.block import Block
from roc_docs_plugin.pages.page import Page
from roc_docs_plugin.render.rendered import (
    PAGE_DOWNLOAD,
    PAGE_DOWNLOAD_ATTRIBUTES,
    Fragment,
    Served,
    Unplaced,
)

FOOT = "roc-download"
FOOT_ATTRIBUTES = {"class": "roc-foot", "id": FOOT, "data-search-exclude": ""}


class PageBlocks:
    def __init__(
        self, answers: Answers, page: Page, blocks: list[Block], host: Host, *, with_ids: bool
    ) -> None:
        self._answers, self._page, self._blocks = answers, page, blocks
        self._host, self._with_ids = host, with_ids
        self._known: dict[Block, Content] = {}
        self._words: dict[tuple[Block, int], Element] = {}  # by their place in its content

    def _shown(self, block: Block) -> Content:
        if block not in self._known:
            # Where a download is written into the page, it is written once.
            link = f"#{FOOT}" if self._with_ids and not self._host.serves_files else None
            self._known[block] = shown(self._answers, self._page, block, self._with_ids, link)
        return self._known[block]

    def words_for_markdown(self, block: Block, tokenized: Callable[[str], str]) -> list[Element]:
        """The block's titles and captions, as elements whose text Markdown has yet to convert."""
        elements = []
        for at, words in enumerate(self._shown(block).parts):
            if isinstance(words, Wording) and words.is_authors:
                self._words[block, at] = element = Element("span", {"class": "roc-words-own"})
                element.text = _without_html(tokenized(" ".join(words.text.split())))
                elements.append(element)
        return elements

    def content(self, block: Block) -> Iterator[str | Element]:
        """Stretches of HTML, or of placeholders for it, with the author's words between them."""
        for at, part in enumerate((own := self._shown(block)).parts):
            if isinstance(part, Unplaced):
                yield self._host.embed(Fragment(part, own.files | self._download))
            elif (block, at) in self._words:
                yield self._words[block, at]
            else:
                plain = Element("span")
                plain.text = AtomicString(part.text)
                yield plain

    @cached_property
    def _download(self) -> dict[str, Served]:
        served = download(self._answers, self._page, self._blocks)
        return {PAGE_DOWNLOAD: served} if served else {}

    def address(self, printed: InlineValue) -> str:
        """Where a value leads: to its block, or if that shows nothing, to the page's download."""
        if printed.is_value and not printed.is_shown:
            return f"#{FOOT}" if self._with_ids else ""
        return printed.link

    def foot(self, quoted: Iterable[InlineValue]) -> str:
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
        return self._host.embed(Fragment(Unplaced.of(html), files))


def _without_html(markdown: str) -> str:
    """A label such as "<40" or "<LOD" must stay text. Markdown itself escapes a code span."""
    code_or_tag = r"(?<![\\`])(`+)(?!`).+?(?<!`)\1(?!`)|<(?!https?:)"
    return re.sub(code_or_tag, lambda found: found[0] if found[1] else "&lt;", markdown)
