"""An inline value on its way through Markdown."""

import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from msgspec import Struct

from roc_docs_plugin.config.references import Equals, filled_in, split_bound
from roc_docs_plugin.pages.page import Quote
from roc_docs_plugin.problems import ProblemError
from roc_docs_plugin.render.views.formatting import in_full
from roc_docs_plugin.site import Site
from roc_docs_plugin.site.values import Quoted

# What would end a label in a diagram, or start a tag there.
_MERMAID_SYNTAX = re.compile(r"""["#;|()[\]{}]|<(?=[^\s\d−-])""")


class Inline(Struct, frozen=True):
    """An inline value, or the "=" before one that is a bound, such as "< 0.001"."""

    quote: Quote
    typed: str
    equals: Equals | None = None  # which the bound's sign replaces
    is_sign: bool = False

    def printed(self, value: str) -> str:
        if self.equals is None:
            return value
        sign, number = split_bound(value)
        return self.equals.spaced.format(sign) if self.is_sign else number

    def error_text(self, error: ProblemError) -> str:
        """Word a value's own fault, or point to its block's, which is shown once, there."""
        is_own = all(problem.place == self.quote.place for problem in error.problems)
        return str(error) if is_own else f"see {error.problems[0].place}"


def about_value(site: Site, quoted: Quoted) -> dict[str, str]:
    """Tell a reader a number's full digits and its source, as its element's attributes."""
    block, name = quoted.block, quoted.reference.name
    assert block is not None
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
            if kit.private:
                source += ". The data are private, so the scripts need the authors' file"
    return {"title": f"{block.id}.{name} = {full}", "data-source": f"From {source}."}


def front_matter(
    site: Site, path: str, meta: dict[str, Any], escape: Callable[[str], str] = str
) -> dict[str, Any]:
    """Fill in the inline values of a page's front matter."""
    source = site.library.page(path).sources[0]

    def text(reference: str) -> str:
        return str(site.quote(path, reference, source.place_of(reference)).text)

    return dict(filled_in(meta, text, escape))


def mermaid_text(text: str) -> str:
    """Write text in Mermaid's entity codes where it would otherwise be read as syntax."""
    return _MERMAID_SYNTAX.sub(lambda mark: f"#{ord(mark[0])};", text)
