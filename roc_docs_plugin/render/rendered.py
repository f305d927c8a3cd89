"""A block's finished parts, which know neither their page nor the site's builder."""

import re
from collections.abc import Callable, Iterator, Mapping
from html import escape
from typing import Generic, Literal, NamedTuple, TypeVar

from msgspec import Struct

from roc_docs_plugin.export.kit import Kit

T = TypeVar("T")

# What only the page can fill in. Text is always escaped, so it can never look like one of these.
ANCHOR, ID, TITLE, CAPTION, PAGE_LINK = "<anchor>", "<id>", "<lead>", "<more>", "<page-link>"
SITE_ROOT = "<site-root>"
_WORDS = re.compile(f"({TITLE}|{CAPTION})")
_OF_PLACE = re.compile(rf"({ANCHOR}|{SITE_ROOT}|<download [\w.-]+>)")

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
    stretches: list[bytes]  # of its content


class Rendered(Struct, frozen=True):
    pieces: list[Piece]
    files: dict[str, bytes]
    digest: str  # of the files
    kit: Kit | None  # None for a block that has no values of its own

    @property
    def served(self) -> dict[str, Served]:
        return {name: Served(self.digest, [content]) for name, content in self.files.items()}


class Words(NamedTuple, Generic[T]):
    """What a page says of one part. The author's own words are in whatever form it holds them."""

    anchor: str = ""
    number: str = ""
    title: T | None = None
    caption: T | None = None


class Unplaced(Struct, frozen=True, array_like=True, tag=True):
    """HTML that lacks only its place on the page and the addresses of its downloads."""

    stretches: list[str]  # every second one is a mark
    ids: list[str]  # that a link can lead to

    @classmethod
    def of(cls, html: str) -> "Unplaced":
        return cls(_OF_PLACE.split(html), re.findall(r' id="(roc-[^"]+)"', html))


class Fragment(NamedTuple):
    html: Unplaced
    files: Mapping[str, Served]

    def placed(self, anchor: str, address: Callable[[str, Served], str], root: str = ".") -> str:
        """`root` is the way from the page to the top of the site."""
        filled = {ANCHOR: escape(anchor), SITE_ROOT: escape(root)}
        stretches = list(self.html.stretches)
        for mark in set(stretches[1::2]) - filled.keys():
            name = mark.removeprefix("<download ").removesuffix(">")
            filled[mark] = escape(address(name, self.files[name]))
        stretches[1::2] = [filled[mark] for mark in stretches[1::2]]
        return "".join(stretches)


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
    return Fragment(Unplaced.of(html), rendered.served | {PAGE_DOWNLOAD: Served("", [download])})
