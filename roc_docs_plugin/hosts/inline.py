"""An inline value on its way through Markdown."""

import re

from msgspec import Struct

from roc_docs_plugin.config.references import Equals, split_bound
from roc_docs_plugin.pages.page import Quote
from roc_docs_plugin.problems import ProblemError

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
        """A value shows its own fault. One in its block is shown there, and not at every value."""
        is_own = all(problem.place == self.quote.place for problem in error.problems)
        return str(error) if is_own else f"see {error.problems[0].place}"


def mermaid_text(text: str) -> str:
    """Text in Mermaid's entity codes where it would otherwise be read as syntax."""
    return _MERMAID_SYNTAX.sub(lambda mark: f"#{ord(mark[0])};", text)
