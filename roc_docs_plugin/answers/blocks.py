"""What a block shows on its page, as plain data."""

import re
from itertools import groupby
from typing import TYPE_CHECKING

from msgspec import Struct

from roc_docs_plugin.answers import Answers
from roc_docs_plugin.pages.block import Block
from roc_docs_plugin.pages.page import Page
from roc_docs_plugin.render.rendered import Piece, Rendered, Served, Unplaced, Words, assembled

if TYPE_CHECKING:
    from roc_docs_plugin.site import Site


class Wording(Struct, frozen=True, array_like=True, tag=True):
    """A title or a caption that goes through the builder, so that its search finds it."""

    text: str
    is_authors: bool  # and so is Markdown


class Content(Struct, frozen=True, array_like=True):
    parts: list[Unplaced | Wording] = []
    files: dict[str, Served] = {}


def check(answers: Answers, page: Page, block: Block) -> None:
    """Raise all that is wrong with a block."""
    # A label may name a column that only a block on another page uses.
    scope = None if "labels" in block.keys else page
    answers.ask(
        scope,
        f"check {page.path} {page.number_of(block)}",
        type(None),
        lambda site: site.check_block(block),
        lasts=lambda _: not answers.project.is_draft(page.path),
    )


def shown(answers: Answers, page: Page, block: Block, with_ids: bool, link: str | None) -> Content:
    """`link` leads to the page's download, if that is not to be linked to directly."""

    def work(site: "Site") -> Content:
        if not site.plan(block).show:
            return Content()
        numbers, rendered = site.numbering.of(block), _rendered(site, block)
        words = {
            piece.id: _words(block, piece, numbers.get(piece.id, ""), with_ids)
            for piece in rendered.pieces
        }
        parts: list[Unplaced | Wording] = []
        for is_html, run in groupby(assembled(rendered, words, link), lambda s: isinstance(s, str)):
            stretches = list(run)
            parts += [each for each in stretches if isinstance(each, Wording)]
            parts += [Unplaced.of("".join(map(str, stretches)))] if is_html else []
        return Content(parts, rendered.served)

    question = f"show {page.number_of(block)} {with_ids} {link} {block.reworded.text}"
    return answers.ask(page, question, Content, work)


def _rendered(site: "Site", block: Block) -> Rendered:
    if "calculator" not in site.plan(block).show:
        return site.parts(block)
    from roc_docs_plugin.calculator.page import with_calculator

    runtime = site.project.options.runtime
    return with_calculator(site.parts(block), site.computed(block), site.look(block), runtime)


def _words(block: Block, piece: Piece, number: str, with_ids: bool) -> Words[Wording]:
    keys = block.reworded.page_keys
    own = keys.outputs.get(piece.id)
    caption = (own and own.caption) or (keys.figure.caption if piece.is_main else None)
    title = None
    if own and own.title:
        title = Wording(_closed(own.title, piece), is_authors=True)
    elif number:
        title = Wording(_closed(piece.title, piece), is_authors=False)
    anchor = block.anchor_of(piece.id) if number and with_ids else ""
    return Words(anchor, number, title, None if caption is None else Wording(caption, True))


def _closed(title: str, piece: Piece) -> str:
    """A figure's caption runs on from its title, so that needs a full stop."""
    is_open = piece.kind != "table" and re.search(r"[^.?!:]$", title.strip())
    return f"{title.strip()}." if is_open else title


def download(answers: Answers, page: Page, blocks: list[Block]) -> Served | None:
    """The page's zip, which the cache keeps apart. `blocks` are those that the page shows."""

    def keys_of(site: "Site") -> list[str]:
        made = site.downloads.of(page.path, *blocks)
        return list(made.stretches) if made.folders else []

    if not (keys := answers.ask(page, "download", list[str], keys_of)):
        return None
    stretches = list(filter(None, map(answers.kept, keys)))
    if len(stretches) < len(keys):
        stretches = [answers.site.downloads.of(page.path, *blocks).content]
    return Served(keys[-1][:16], stretches)
