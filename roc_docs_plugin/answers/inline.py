"""What an inline value prints, as plain data."""

from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from msgspec import Struct

from roc_docs_plugin.answers import Answers
from roc_docs_plugin.config.references import REF, filled_in
from roc_docs_plugin.problems import Place, ProblemError

if TYPE_CHECKING:
    from roc_docs_plugin.site import Site
    from roc_docs_plugin.site.values import Quoted


class InlineValue(Struct, frozen=True, array_like=True):
    """An inline value, or a reference to a figure or a table."""

    text: str
    tex: str  # the same, inside a formula
    link: str  # to its block or figure
    about: dict[str, str]  # what a reader is told of a number, as its element's attributes
    is_value: bool
    is_shown: bool  # whether its block shows anything
    is_here: bool  # whether its block is on this page


def printed(answers: Answers, path: str, reference: str, place: Place) -> InlineValue:
    def work(site: "Site") -> InlineValue:
        quoted = site.quote(path, reference, place)
        block, is_value = quoted.block, bool(quoted.values)
        part = "" if is_value else quoted.reference.name.removeprefix(REF)
        if block.page == path:
            link = f"#{block.anchor_of(part) if part else block.anchor}"
        else:
            link = block.address_from(path, part) if path else ""
        about = _about_value(site, quoted) if is_value else {}
        is_shown = bool(site.plan(block).show)
        return InlineValue(
            str(quoted.text), quoted.tex, link, about, is_value, is_shown, block.page == path
        )

    page = answers.library.page(path)
    # A macro can bring a reference to another page into one whose file has none.
    is_written = reference in page.references
    return answers.ask(page, f"value {reference}", InlineValue, work, lambda _: is_written)


def _about_value(site: "Site", quoted: "Quoted") -> dict[str, str]:
    from roc_docs_plugin.render.views.formatting import in_full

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
