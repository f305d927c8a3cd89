"""The questions that converting a page raises. Their answers are plain data."""

from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from msgspec import Struct, structs

from roc_docs_plugin.answers import Answers
from roc_docs_plugin.blocks.block import Block
from roc_docs_plugin.config.references import REF, filled_in
from roc_docs_plugin.markdown.page import Page
from roc_docs_plugin.problems import Place, ProblemError
from roc_docs_plugin.render.rendered import Rendered, Served

if TYPE_CHECKING:
    from roc_docs_plugin.site import Site
    from roc_docs_plugin.site.values import Quoted


class Printed(Struct, frozen=True, array_like=True):
    """An inline value, or a reference to a figure or a table."""

    text: str
    tex: str  # the same, inside a formula
    link: str  # to its block or figure
    about: dict[str, str]  # what a reader is told of a number, as its element's attributes
    is_value: bool
    is_shown: bool  # whether its block shows anything
    is_here: bool  # whether its block is on this page


class Shown(Struct, frozen=True, array_like=True):
    rendered: Rendered
    numbers: dict[str, str]  # "Figure 2", by the part's id


def printed(answers: Answers, path: str, reference: str, place: Place) -> Printed:
    def work(site: "Site") -> Printed:
        quoted = site.quote(path, reference, place)
        block, is_value = quoted.block, bool(quoted.values)
        part = "" if is_value else quoted.reference.name.removeprefix(REF)
        if block.page == path:
            link = f"#{block.anchor_of(part) if part else block.anchor}"
        else:
            link = block.address_from(path, part) if path else ""
        about = _about_value(site, quoted) if is_value else {}
        is_shown = bool(site.plan(block).show)
        return Printed(quoted.text, quoted.tex, link, about, is_value, is_shown, block.page == path)

    page = answers.library.page(path)
    # A macro can bring a reference to another page into one whose file has none.
    is_written = reference in page.references
    return answers.ask(page, f"value {reference}", Printed, work, lambda _: is_written)


def _about_value(site: "Site", quoted: "Quoted") -> dict[str, str]:
    from roc_docs_plugin.views.formatting import in_full

    block, name = quoted.block, quoted.reference.name
    full = " to ".join(map(in_full, quoted.values))
    if any(value.printable and not value.given for value in quoted.values):
        full += " (further digits are private)"
    source = f"the analysis “{block.id}” in {block.page}" if block.page else f"“{block.id}”"
    if formula := block.page_keys.derive.get(name):
        source = f"{formula.replace('roc:', '')}, in {source}"
    with suppress(ProblemError):
        if kit := site.parts(block).kit:
            data = (origin.partition(" (")[0].partition(", from ")[0] for origin in kit.origins)
            source += f". Data: {'; '.join(data)}"
    label = f"{block.id}.{name}"
    return {"title": f"{label} = {full}", "data-source": f"From {source}."}


def front_matter(
    answers: Answers, path: str, meta: dict[str, Any], escape: Callable[[str], str] = str
) -> dict[str, Any]:
    source = answers.library.page(path).sources[0]

    def text(reference: str) -> str:
        return printed(answers, path, reference, source.place_of(reference)).text

    return dict(filled_in(meta, text, escape))


def check(answers: Answers, page: Page, block: Block) -> None:
    """Raise all that is wrong with a block."""
    question = f"check {page.number_of(block)}"
    answers.ask(page, question, type(None), lambda site: site.check_block(block))


def shown(answers: Answers, page: Page, block: Block) -> Shown:
    def work(site: "Site") -> Shown:
        if not (show := site.plan(block).show):
            return Shown(Rendered([], {}, "", None), {})
        numbers, rendered = site.numbering.of(block), site.parts(block)
        if "calculator" in show:
            from roc_docs_plugin.calculator.page import with_calculator

            runtime = site.project.options.runtime
            rendered = with_calculator(rendered, site.computed(block), site.look(block), runtime)
        return Shown(structs.replace(rendered, kit=None), numbers)

    return answers.ask(page, f"show {page.number_of(block)}", Shown, work)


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
    return Served(keys[-1][:16], b"".join(stretches))
