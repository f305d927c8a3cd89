"""A page's blocks as Markdown takes them: with their numbers, their authors' words and the zip."""

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from html import escape
from itertools import count, groupby
from xml.etree.ElementTree import Element

from markdown.util import AtomicString
from msgspec.structs import replace

from roc_docs_plugin.calculator.page import with_calculator
from roc_docs_plugin.config.references import REF
from roc_docs_plugin.export.downloads import Download
from roc_docs_plugin.hosts.host import Host
from roc_docs_plugin.pages.block import Block, link_to
from roc_docs_plugin.problems import ProblemError
from roc_docs_plugin.render.kit import Kit
from roc_docs_plugin.render.literals import as_yaml
from roc_docs_plugin.render.rendered import (
    PAGE_DOWNLOAD,
    Piece,
    Rendered,
    Words,
    download_link,
    renamed,
    with_words,
)
from roc_docs_plugin.render.views.notes import after_title
from roc_docs_plugin.site import Site
from roc_docs_plugin.site.values import Quoted

FOOT = "roc-download"
FOOT_ATTRIBUTES = {"class": "roc-foot", "id": FOOT, "data-search-exclude": ""}


class PageBlocks:
    def __init__(
        self, site: Site, page: str, blocks: list[Block], host: Host, *, with_ids: bool
    ) -> None:
        self._site, self._page, self._blocks = site, page, blocks
        self._host, self._with_ids = host, with_ids
        self._content: dict[Block, list[str | Element]] = {}
        self._authors_words: set[Element] = set()
        self._saved: set[str] = set()

    def content(self, block: Block) -> list[str | Element]:
        """Return a block's stretches of HTML, with its titles and captions between them.

        Those are elements, so that Markdown converts them and the builder's search finds them.
        """
        if block not in self._content:
            self._content[block] = list(self._laid_out(block)) if self._shows(block) else []
        return self._content[block]

    def words_for_markdown(self, block: Block, tokenized: Callable[[str], str]) -> list[Element]:
        """Return the author's titles and captions, ready for Markdown to convert."""
        elements = [each for each in self.content(block) if isinstance(each, Element)]
        own = [element for element in elements if element in self._authors_words]
        for element in own:
            element.set("class", "roc-words-own")
            element.text = _without_html(tokenized(" ".join((element.text or "").split())))
        return own

    def _shows(self, block: Block) -> bool:
        return bool(self._site.plan(block).show)

    def _laid_out(self, block: Block) -> Iterator[str | Element]:
        numbers, rendered = self._site.numbering.of(block), self._rendered(block)
        # Where a download is written into the page, it is written once.
        is_at_foot = self._with_ids and not self._host.serves_files
        link = f'href="#{FOOT}"' if is_at_foot else self._zip_link
        stretches = (
            stretch
            for piece in (self._named(block, own, numbers.get(own.id)) for own in rendered.pieces)
            for stretch in with_words(piece, self._words(block, piece, numbers), link)
        )
        for is_html, run in groupby(stretches, lambda stretch: isinstance(stretch, str)):
            if is_html:
                yield self._host.embed("".join(map(str, run)), rendered.files | self._zip)
            else:
                yield from run

    def _named(self, block: Block, piece: Piece, label: str | None) -> Piece:
        """Name a piece's downloads for their page, and for its label or else its block.

        A label also brings a title, which the notes then need not repeat.
        """

        def name(usual: str) -> str:
            stem, _, kind = usual.rpartition(".")
            return self.saved_as(label or f"{block.id or ''} {stem}", kind)

        notes = after_title(piece.notes, _printed_title(block, piece, label) or "")
        return replace(piece, html=renamed(piece.html, name), notes=notes)

    def saved_as(self, item: str, kind: str) -> str:
        """Name a download for its page and item, such as `results-figure-2.svg`, and no other."""
        stem = _slug(f"{self._stem} {item}")
        names = (f"{stem}{f'-{n}' if n > 1 else ''}.{kind}" for n in count(1))
        self._saved.add(name := next(name for name in names if name not in self._saved))
        return name

    @cached_property
    def _stem(self) -> str:
        folder, name = posixpath.split(posixpath.splitext(self._page)[0])
        return posixpath.basename(folder) if folder and name in ("index", "README") else name

    @cached_property
    def _zip_link(self) -> str:
        saved = f"{_slug(self._stem)}-{PAGE_DOWNLOAD}".lstrip("-")
        return download_link(next(iter(self._zip), ""), saved)

    def _rendered(self, block: Block) -> Rendered:
        site = self._site
        if "calculator" not in site.plan(block).show:
            return site.parts(block)
        runtime = site.project.options.runtime
        return with_calculator(site.parts(block), site.computed(block), site.look(block), runtime)

    def _words(self, block: Block, piece: Piece, numbers: dict[str, str]) -> Words[Element]:
        keys, number = block.reworded.page_keys, numbers.get(piece.id, "")
        own = keys.outputs.get(piece.id)
        own_title = own.title if own else None
        own_caption = (own and own.caption) or (keys.figure.caption if piece.is_main else None)
        printed = _printed_title(block, piece, number)
        title = None if printed is None else _span(_closed(printed, piece))
        own_notes = own.notes if own else None
        if own_caption and own_caption.rstrip()[-1:].isalnum() and (own_notes or piece.notes):
            own_caption = f"{own_caption.rstrip()}."
        caption, notes = (
            None if text is None else _span(text) for text in (own_caption, own_notes)
        )
        written = (title if own_title else None, caption, notes)
        self._authors_words.update(each for each in written if each is not None)
        anchor = block.anchor_of(piece.id) if number and self._with_ids else ""
        return Words(anchor, number, title, caption, notes)

    @cached_property
    def _zip(self) -> dict[str, bytes]:
        download = Download(self._site, self._page, self._blocks)
        return {download.name: download.content} if download.folders else {}

    def address(self, quoted: Quoted) -> str:
        """Say where a value leads: to its block or figure, or else to its block's settings."""
        if (block := quoted.block) is None:
            page, anchor = quoted.reference.page or "", quoted.reference.id
            return f"{'' if page == self._page else link_to(page, self._page)}#{anchor}"
        if quoted.values and not self._shows(block):
            page = "" if block.page == self._page else link_to(block.page, self._page)
            return f"{page}#{block.settings_anchor}" if self._with_ids else ""
        part = "" if quoted.values else quoted.reference.name.removeprefix(REF)
        if block.page == self._page:
            return f"#{block.anchor_of(part) if part else block.anchor}"
        return block.address_from(self._page, part) if self._page else ""

    def foot(self, quoted: Iterable[Block]) -> str:
        """Offer the page's download, if a quoted block is not on the page to offer it."""
        are_offered = self._host.serves_files and all(
            block.page == self._page and self._shows(block) for block in quoted
        )
        if are_offered or not self._with_ids or not self._zip:
            return ""
        link = f'<a class="roc-page-download" {self._zip_link}>download the scripts</a>'
        html = f"To check the numbers on this page, {link} and follow their README."
        return self._host.embed(html, self._zip)

    def settings(self) -> dict[str, str]:
        """Write the settings of each block that shows nothing, by their anchors."""
        found = {}
        for block in self._blocks if self._with_ids else ():
            with suppress(ProblemError):  # it is reported where the block stands
                if not self._shows(block) and (kit := self._site.parts(block).kit):
                    found[block.settings_anchor] = _settings(block, kit)
        return found


def _printed_title(block: Block, piece: Piece, label: str | None) -> str | None:
    """Return the author's title, or else the usual one if the piece has a label."""
    own = block.reworded.page_keys.outputs.get(piece.id)
    return (own and own.title) or (piece.title if label else None)


def _settings(block: Block, kit: Kit) -> str:
    name = f"the analysis “{block.id}”" if block.id else "an analysis"
    derive = block.page_keys.derive
    keys = f"{kit.block.rstrip()}\n{as_yaml({'derive': derive} if derive else {})}".rstrip()
    return (
        f"<summary>Settings of {escape(name)}</summary>"
        f"<p>Engine: {escape(kit.code)}. Data: {escape('; '.join(kit.origins))}.</p>"
        f'<pre><code class="nohighlight">{escape(keys)}</code></pre>'
    )


def _slug(text: str) -> str:
    return re.sub(r"[\W_]+", "-", text).strip("-").lower()


def _span(text: str) -> Element:
    element = Element("span")
    element.text = AtomicString(text)
    return element


def _closed(title: str, piece: Piece) -> str:
    """End a title with a full stop if a caption runs on from it, as a figure's does."""
    is_open = piece.kind != "table" and re.search(r"[^.?!:]$", title.strip())
    return f"{title.strip()}." if is_open else title


def _without_html(markdown: str) -> str:
    """Keep a label such as "<40" or "<LOD" as text. Markdown itself escapes a code span."""
    code_or_tag = r"(?<![\\`])(`+)(?!`).+?(?<!`)\1(?!`)|<(?!https?:)"
    return re.sub(code_or_tag, lambda found: found[0] if found[1] else "&lt;", markdown)
