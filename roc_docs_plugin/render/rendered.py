"""A block's finished HTML, with slots for what only its page can fill in."""

import re
from base64 import b64encode
from collections.abc import Callable, Iterator, Mapping
from hashlib import sha256
from html import escape
from typing import Generic, Literal, NamedTuple, TypeVar

from msgspec import Struct

from roc_docs_plugin.render.kit import Kit

T = TypeVar("T")

PAGE_DOWNLOAD = "reproduce.zip"

# Text is always escaped, so it can never look like a slot.
_SLOT = re.compile(r"<!--roc-docs ([a-z]+) ([\w.-]*)-->")
_SAVED_AS = 'download="{0}" aria-label="Download {0}"'
_SAVED = re.compile(_SAVED_AS.format('([^"]*)'))
_MEDIA_TYPES = {"csv": "text/csv", "svg": "image/svg+xml", "png": "image/png", "tiff": "image/tiff"}
_MEDIA_TYPES |= {"css": "text/css", "js": "text/javascript"}


class Piece(Struct, frozen=True):
    """One part as HTML, under the id that `parts_of` gave it."""

    id: str
    kind: Literal["table", "figure", "explorer", "prose", "warnings", "reproduce", "calculator"]
    html: str
    title: str = ""  # a figure's prints only with a number
    caption: str = ""
    is_main: bool = False  # the figure that `figure`'s words go to
    notes: str = ""  # the generated ones, which follow the caption


class Rendered(Struct, frozen=True):
    """All of a block's pieces, the files that they link to, and its scripts."""

    pieces: list[Piece]
    files: dict[str, bytes]  # by their `served_name`
    kit: Kit | None  # None for a block that has no values of its own


class Words(NamedTuple, Generic[T]):
    """What a page says of one piece. The author's words are in whatever form the page needs."""

    anchor: str = ""
    number: str = ""
    title: T | None = None
    caption: T | None = None
    notes: T | None = None


def slot(kind: str, name: object = "") -> str:
    """Mark a place in HTML that `filled` completes later."""
    return f"<!--roc-docs {kind} {name}-->"


def filled(html: str, **fillers: Callable[[str], str]) -> str:
    """Replace each slot of these kinds with what its kind's function makes of its name."""
    return _SLOT.sub(lambda at: fillers[at[1]](at[2]) if at[1] in fillers else at[0], html)


def served_name(name: str, content: bytes) -> str:
    """Name a download by its content, so that no browser keeps an old one."""
    return f"{sha256(content).hexdigest()[:16]}-{name}"


def download_link(served: str, saved: str = PAGE_DOWNLOAD) -> str:
    """Write the attributes of the link to a page's zip."""
    return f'href="{slot("download", served)}" download="{saved}"'


def renamed(html: str, name: Callable[[str], str]) -> str:
    """Change the name under which each of a piece's tables and figures is saved."""
    return _SAVED.sub(lambda at: _SAVED_AS.format(escape(name(at[1]))), html)


def with_words(piece: Piece, words: Words[T], link: str) -> Iterator[str | T]:
    """Yield a piece's HTML, with the author's title, caption and notes between its stretches.

    `link` has the attributes of the link to the page's zip.
    """
    anchor = f' id="{escape(words.anchor)}"' if words.anchor else ""
    html = piece.html.replace(slot("zip"), link).replace(slot("id"), anchor)
    if slot("title") in html:
        before, _, html = html.partition(slot("title"))
        yield before
        yield from _title(piece, words)
    before, has_caption, after = html.partition(slot("caption"))
    yield before
    if has_caption:
        yield escape(piece.caption) if words.caption is None else words.caption
        yield " "
        yield escape(piece.notes, quote=False) if words.notes is None else words.notes
        yield after


def _title(piece: Piece, words: Words[T]) -> Iterator[str | T]:
    is_below = piece.kind in ("figure", "explorer")
    if is_below and not words.number and words.title is None:
        return
    number = f"{words.number}. " if words.number else ""
    yield f"<strong>{number}" if is_below else number
    yield escape(piece.title) if words.title is None else words.title
    yield "</strong> " if is_below else ""


def placed(html: str, number: int, address: Callable[[str], str], root: str = ".") -> str:
    """Fill the slots that depend on the page which HTML ends up in.

    `number` makes its ids unique there, `address` locates a download by its name, and `root` is
    the way from the page to the top of the site.
    """
    return filled(
        html,
        unique=lambda _: f"roc-script-{number}",
        download=lambda name: escape(address(name)),
        root=lambda _: escape(root),
    )


def self_contained(html: str, files: Mapping[str, bytes], number: int = 0, root: str = ".") -> str:
    """Place HTML with each download written into its link."""

    def address(name: str) -> str:
        kind = name.rpartition(".")[2]
        media_type = _MEDIA_TYPES.get(kind, f"application/{kind}")
        return f"data:{media_type};base64,{b64encode(files[name]).decode()}"

    return placed(html, number, address, root)


def standalone_html(rendered: Rendered, download: bytes = b"") -> str:
    """Write a block that belongs to no page, with its usual titles and captions."""
    link = download_link(PAGE_DOWNLOAD)
    stretches = (each for own in rendered.pieces for each in with_words(own, Words[str](), link))
    return self_contained("".join(stretches), rendered.files | {PAGE_DOWNLOAD: download})
