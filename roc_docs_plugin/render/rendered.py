"""A block's finished parts, which know neither their page nor the site's builder."""

import re
from collections.abc import Callable, Iterator, Mapping
from html import escape
from typing import Generic, Literal, NamedTuple, TypeVar

from msgspec import Struct

from roc_docs_plugin.reproduce.kit import Kit

T = TypeVar("T")

# What only the page can fill in. Text is always escaped, so it can never look like one of these.
ANCHOR, ID, TITLE, CAPTION, PAGE_LINK = "<anchor>", "<id>", "<lead>", "<more>", "<page-link>"
SITE_ROOT = "<site-root>"
_WORDS = re.compile(f"({TITLE}|{CAPTION})")
_DOWNLOAD = re.compile(r"<download ([\w.-]+)>")

PAGE_DOWNLOAD = "reproduce.zip"


def download_mark(name: str) -> str:
    return f"<download {name}>"


PAGE_DOWNLOAD_ATTRIBUTES = f'href="{download_mark(PAGE_DOWNLOAD)}" download="{PAGE_DOWNLOAD}"'


class Piece(Struct, frozen=True):
    """One part as HTML, under the id that `parts_of` gave it."""

    id: str
    kind: Literal["table", "figure", "explorer", "prose", "warnings", "reproduce", "calculator"]
    html: str
    title: str = ""  # a figure's prints only with a number
    caption: str = ""
    is_main: bool = False  # the figure that `figure`'s words go to


class Served(NamedTuple):
    digest: str  # goes into the file's name, so that no browser keeps an old download
    content: bytes


class Rendered(Struct, frozen=True):
    pieces: list[Piece]
    files: dict[str, bytes]
    digest: str  # of the files
    kit: Kit | None  # None for a block that has no values of its own

    @property
    def served(self) -> dict[str, Served]:
        return {name: Served(self.digest, content) for name, content in self.files.items()}


class Words(NamedTuple, Generic[T]):
    """What a page says of one part. The author's own words are in whatever form it holds them."""

    anchor: str = ""
    number: str = ""
    title: T | None = None
    caption: T | None = None


class Fragment(NamedTuple):
    """HTML that lacks only its place on the page and the addresses of its downloads."""

    html: str
    files: Mapping[str, Served]

    def placed(self, anchor: str, address: Callable[[str, Served], str], root: str = ".") -> str:
        """`root` is the way from the page to the top of the site."""
        html = self.html.replace(ANCHOR, escape(anchor)).replace(SITE_ROOT, escape(root))
        return _DOWNLOAD.sub(lambda mark: escape(address(mark[1], self.files[mark[1]])), html)


def assembled(
    rendered: Rendered, words: Mapping[str, Words[T]], page_link: str | None = None
) -> Iterator[str | T]:
    """A block's HTML, with the author's words between its stretches.

    `page_link` leads to the page's download, if that is not to be linked to directly.
    """
    link = f'href="{escape(page_link)}"' if page_link else PAGE_DOWNLOAD_ATTRIBUTES
    for piece in rendered.pieces:
        own = words.get(piece.id, Words())
        html = piece.html.replace(PAGE_LINK, link)
        html = html.replace(ID, f' id="{escape(own.anchor)}"' if own.anchor else "")
        for stretch in _WORDS.split(html):
            if stretch == TITLE:
                yield from _title(piece, own)
            elif stretch == CAPTION:
                yield escape(piece.caption) if own.caption is None else own.caption
            else:
                yield stretch


def _title(piece: Piece, own: Words[T]) -> Iterator[str | T]:
    is_below = piece.kind in ("figure", "explorer")
    if is_below and not own.number and own.title is None:
        return
    number = f"{own.number}. " if own.number else ""
    yield f"<strong>{number}" if is_below else number
    yield escape(piece.title) if own.title is None else own.title
    yield "</strong> " if is_below else ""


def as_fragment(rendered: Rendered, download: bytes = b"") -> Fragment:
    """A block that belongs to no page, with its words as plain text."""
    html = "".join(assembled(rendered, dict[str, Words[str]]()))
    return Fragment(html, rendered.served | {PAGE_DOWNLOAD: Served("", download)})
