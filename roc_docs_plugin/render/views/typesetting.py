"""A printed number's signs and marks, in the house style that is in force."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Self

from roc_docs_plugin.config.style import Style
from roc_engine.results.record import Value

MINUS = "−"

# Every view prints numbers at many depths, so the style is not passed down to each.
_STYLE: ContextVar[Style] = ContextVar("style")
_USUAL = Style()


def style() -> Style:
    return _STYLE.get(_USUAL)


@contextmanager
def styled(chosen: Style) -> Iterator[None]:
    before = _STYLE.set(chosen)
    try:
        yield
    finally:
        _STYLE.reset(before)


class Printed(str):
    """Text that knows the values in it.

    A download gives each of `values` its own cell. The key ends that column's heading, and is empty
    for a cell's main value. On a page, each of `numbers` tells its name and its full value.
    """

    values: Mapping[str, Value]
    numbers: Sequence[tuple[str, Value]]  # each as it prints, in the text's order

    def __new__(
        cls,
        text: str,
        values: Mapping[str, Value] | None = None,
        numbers: Sequence[tuple[str, Value]] = (),
    ) -> Self:
        printed = str.__new__(cls, text)
        printed.values, printed.numbers = values or {}, numbers
        return printed


def numbers_in(*texts: str) -> list[tuple[str, Value]]:
    """List the printed numbers of several texts, with their values."""
    return [number for text in texts if isinstance(text, Printed) for number in text.numbers]


def worded(text: str, *others: str, **numbers: str) -> Printed:
    """Put words around printed numbers: `worded(f"{mean} ({sd})", mean=mean, SD=sd)`.

    Give them in the text's order. One without a keyword gets no column in a download.
    """
    values = {
        f"{name.replace('_', ' ')} {key}".strip(): value
        for name, number in numbers.items()
        for key, value in getattr(number, "values", {}).items()
    }
    return Printed(text, values, numbers_in(*others, *numbers.values()))


def typeset(number: str, kind: str = "number") -> str:
    """Give a number, as Python prints it, a true minus and the style's marks."""
    own = style()
    is_bounded = kind in ("proportion", "risk", "bounded") and not number.endswith("%")
    if not (own.p_leading_zero if kind == "p" else own.leading_zero or not is_bounded):
        number = re.sub(r"(?<![\d.])0(?=\.)", "", number)
    if own.decimal_mark != ".":
        # Beside a decimal comma, a comma between thousands would mislead.
        marks = {".": own.decimal_mark, ",": "\u202f" if own.decimal_mark == "," else ","}
        number = number.translate(str.maketrans(marks))
    return re.sub(r"(?<![eE])-", MINUS, number) if "-" in number else number


def interval_text(low: str, high: str) -> str:
    own = style()
    separator = own.separator
    # A dash beside a minus, or a comma between decimal commas, cannot be read.
    if separator.strip() in ("-", "–", "—") and re.search(f"[{MINUS}<>]", low + high):
        separator = " to "
    elif separator.strip() == own.decimal_mark:
        separator = "; "
    text = f"{low}{separator}{high}"
    return f"[{text}]" if own.brackets else text


def without_zero(number: str) -> str:
    """Drop the leading zero of a number that cannot exceed 1, if the style drops those."""
    return number if style().leading_zero else re.sub(r"(?<!\d)0(?=\D\d)", "", number, count=1)


def typeset_note(text: str) -> str:
    """Apply the style to the numbers in a note, which the engine printed as Python does."""
    kind = "bounded" if "AUC" in text else "number"
    number = r"(?<![\w.,-])\d+(?:(?:,\d{3})+|\.\d+)(?!\w|[.,]\d)"
    return re.sub(number, lambda found: typeset(found[0], kind), text)


def with_hyphen(text: str) -> str:
    """Replace a true minus with a hyphen, for a terminal or a spreadsheet."""
    return re.sub(rf"{MINUS}(?=[\d.,∞])", "-", text)


def as_tex(text: str) -> str:
    """Write a printed value or interval inside a formula."""
    signs = {"%": r"\%", MINUS: "-", "∞": r"\infty ", ",": "{,}", "·": r"{\cdot}"}
    signs |= dict.fromkeys("_\u202f", r"\,")
    digits = r"(?:(?<!\d)[.,·])?\d(?:[\d.,·_\u202f]*\d)?"
    number = rf"((?:[<>] ?)?[+{MINUS}]?(?:∞|{digits}(?:[eE][-+]?\d+)?%?))"

    def of_number(printed: str) -> str:
        printed = re.sub(r"[eE]\+?(-?)0*(\d+)", r" \\times 10^{\1\2}", printed)
        return "".join(signs.get(sign, sign) for sign in printed)

    def of_words(words: str) -> str:
        # TeX has no one way to write these three signs in text.
        escaped = re.sub(r"[%$#&_{}]", r"\\\g<0>", re.sub(r"[\\^~]", " ", words))
        return rf"\text{{{escaped}}}" if words else ""

    pieces = re.split(number, text.strip())
    if re.search(r"\w", "".join(pieces[::2]).replace(style().separator, "").replace(" to ", "")):
        return of_words(text)
    return "".join(of_number(p) if at % 2 else of_words(p) for at, p in enumerate(pieces))
