"""The syntax of a reference: `roc:[PAGE.md#]ID.NAME[:FORMAT]`."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from roc_docs_plugin.problems import Place, ProblemError

ID = r"[^\W\d][\w-]*"
REF = "ref."  # starts the name of a reference to a figure or a table
OWN_REF = "ref"  # the whole name, if that is the author's own
_REFERENCE = re.compile(r"roc: ?(?:([^#]+)#)?([\w-]+)\.([^\s:]+)(?::(.*))?")
# A reference in backticks.
INLINE_VALUE = re.compile(r"(?<!`)` *(roc:[^:`\n][^`\n]*)`(?!`)")
# A reference in running text, with or without them.
MENTION = re.compile(rf"roc:(?<![\w/.:=-]roc:)(?:[^#\s`]+#)?{ID}\.\w(?:[\w.-]*\w)?")

_SPACE = r"[^\S\n]|&(?:nbsp|thinsp|#160|#8239|#x[aA]0);|\\[ ,;:!]"
_MARKUP = r"[*_~^$[{]|\\[()]|</?(?:a|b|em|i|span|strong)\b[^<>]*>"
_GAP = rf"(?:{_SPACE}|{_MARKUP})*"
# An equals sign at the end of a text, but for spaces, emphasis and one line break.
_EQUALS = rf"(?<![=<>!:\\])=(?={_GAP}(?:\n[> \t]*+{_GAP})?\Z)"
_SPACE_BEFORE = rf"(?:^|\n|{_SPACE})(?:{_MARKUP})*\Z"
_SPACE_AFTER = re.compile(rf"\n|~|{_SPACE}")
_BOUND = re.compile(r"([<>]|\\[lg]t\b|\{[<>]\})\s*(.*)", re.S)


class Reference(NamedTuple):
    page: str | None
    id: str
    name: str
    format: str

    @classmethod
    def parse(cls, text: str, place: Place) -> "Reference":
        if not (parts := _REFERENCE.fullmatch(text)):
            raise ProblemError.at(
                place,
                f"`{text}` does not name a value. Write `roc:ID.NAME`, such as `roc:study.auc`, "
                "or put it in double backticks to show it as it is.",
            )
        return cls(parts[1], parts[2], parts[3], (parts[4] or "").strip())


class Equals(NamedTuple):
    """The "=" that leads to a value."""

    position: int
    spaced: str  # a template for the sign that replaces it, with the spaces that were not typed


def equals_before(before: str, value: str) -> Equals | None:
    """Find the "=" at the end of `before`, if `value` is a bound such as "< 0.001" or ">99%"."""
    is_bound = _BOUND.match(value) and " to " not in value
    if not is_bound or not (sign := re.search(_EQUALS, before)):
        return None
    left = "" if re.search(_SPACE_BEFORE, before[: sign.start()][-40:]) else " "
    right = "" if _SPACE_AFTER.search(before, sign.end()) else " "
    return Equals(sign.start(), f"{left}{{}}{right}")


def split_bound(value: str) -> tuple[str, str]:
    """Return the sign and the number of a bound, in text or in TeX."""
    bound = _BOUND.match(value)
    return (bound[1], bound[2]) if bound else ("=", value)


def fill_in(text: str, printed: Callable[[str], str], escape: Callable[[str], str] = str) -> str:
    """Replace each inline value in plain text with its `printed` form, passed through `escape`.

    A value that is a bound lends its sign to an "=" before it: "p < 0.001", not "p = < 0.001".
    """
    first, *rest = INLINE_VALUE.split(text)
    pieces = [first]
    for reference, following in zip(rest[::2], rest[1::2], strict=True):
        before, value = pieces.pop(), printed(reference.strip())
        if equals := equals_before(before, value):
            sign, value = split_bound(value)
            sign = equals.spaced.format(escape(sign))
            before = before[: equals.position] + sign + before[equals.position + 1 :]
        pieces += [before, escape(value), following]
    return "".join(pieces)


def filled_in(value: Any, printed: Callable[[str], str], escape: Callable[[str], str] = str) -> Any:
    """Fill in the inline values of text that Markdown never sees, such as front matter."""
    if isinstance(value, dict):
        return {key: filled_in(item, printed, escape) for key, item in value.items()}
    if isinstance(value, list):
        return [filled_in(item, printed, escape) for item in value]
    return fill_in(value, printed, escape) if isinstance(value, str) and "roc:" in value else value
