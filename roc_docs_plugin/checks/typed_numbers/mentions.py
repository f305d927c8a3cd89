"""The numbers in a file's prose that could be results, with the words around each."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from roc_docs_plugin.checks.typed_numbers.cells import cell_at
from roc_docs_plugin.pages.source import Source
from roc_engine.results.record import Value

MARK = "<!-- typed -->"

_REACH = 300  # characters on each side that can bear on a number
_MARKED = re.compile(r"[*_]* ?<!-- *typed *-->")
_NUMBER = re.compile(
    r"(?<![\w.,/$€£#§@\\])(?<!\d:)(?P<sign>(?<![\d%][ \xa0])(?<![%)])[-−])?"
    r"(?P<digits>\d{1,3}(?:,\d{3}){1,5}|\d{0,15}[.·]\d{1,17}|\d{1,15})"
    r"(?P<percent>[ \xa0\u202f]?%| per ?cent\b)?"
    r"(?![\w%]|[.,:/·]\d)"
)
# Addresses, citations, tags and attribute lists.
_NOT_PROSE = re.compile(
    r"\b(?:https?://|www\.|doi:|arxiv:)\S+|\b10\.\d{4,}/\S+|\]\([^)]{0,999}\)|^\s*\[[^]^]+\]:.*"
    r"|</?[a-z][^<>]*>|\{[^{}]*\}|\[[\d, –-]+\]|\b\d{1,4} ?(?:\(\d+\))?: ?e?\d+(?:[-–]\d+)?"
    r"|^[> ]*#+ +[\d.]+|^[> ]*\d+[.)] ",
    re.I,
)
_LABELLED = re.compile(
    r"\b(sections?|chapters?|figures?|figs?|tables?|equations?|eq|versions?|release|pages?|pp|vol"
    r"|items?|steps?|python|(?-i:R)|proc|spss|stata|sas|roc-docs|licen[cs]e|(?-i:BY))\.? $",
    re.I,
)
_LEVEL = re.compile(r"[ -](CIs?|confidence|credible|intervals?|bands?|level|limits|power)\b", re.I)
_UNIT = re.compile(
    r"^[ \xa0-]?([kmµμnp]?(g|l|m|mol|u|iu)\b(/\w+)?|mmHg|cm|°|×|fold|times|years?|months?"
    r"|weeks?|days?|hours?|minutes?|seconds?|ms|s\b|million|billion)",
    re.I,
)
_CITATION = re.compile(
    r"et al\b|\b(19|20)\d\d[a-z]?\)|\[\^|\[@|\[\d+([,–-] ?\d+)*\]"
    r"|\b(previous\w*|earlier|prior)\b|other (stud|report)"
    r"|according to|published|manufacturer|literature",
    re.I,
)
_PLANNED = re.compile(r"\b(aim|plan|target|expect|need|requir|would\b)", re.I)
_END = r"(?:[-−]?\d*\.?\d+%?|\0+)"
_RANGE = r"(?: to | and | ?[-–—,;] ?)"
_AFTER_A_PERCENTAGE = re.compile(r"%[`*_]* ?[(\[][^)\]]*$")
_CLAUSE_END = re.compile(r"(?<!\bal)[.!?] (?=[A-Z*\0])")


class Mention(NamedTuple):
    line: int
    start: int
    end: int
    text: str
    number: Decimal  # 0.893, for 89.3% too
    is_percent: bool
    before: str  # the rest of its sentence or cell
    after: str
    headings: str  # in a table, its row's and its column's
    is_plain: bool  # whether an inline value in its place would change nothing on the page

    @property
    def precision(self) -> Decimal:
        return Decimal(1).scaleb(int(self.number.as_tuple().exponent))

    @property
    def digits(self) -> int:
        return len(self.number.as_tuple().digits)

    @property
    def is_whole(self) -> bool:
        return self.precision == 1

    @property
    def is_round(self) -> bool:
        """Tell whether it is like 0.80 or 95%, which are more often a target than a result."""
        return self.number.as_tuple().digits[-1] in (0, 5)

    @property
    def format(self) -> str:
        places = -int(self.number.as_tuple().exponent)
        if self.is_whole:
            return ",d" if "," in self.text else ""
        return f".{places - 2}%" if self.is_percent else f".{places}f"

    @property
    def context(self) -> str:
        return f"{self.headings} {self.before} {self.after}"

    @property
    def has_unit(self) -> bool:
        return not self.is_percent and bool(_UNIT.match(self.after))

    @property
    def is_bound(self) -> bool:
        """Tell whether it is a bound, as in `p < 0.001` or `at least 0.85`."""
        return bool(
            re.search(r"([<>≤≥]=?|&[lg]t;|at least|at most|above|below|over|under) ?$", self.before)
        )

    @property
    def is_cited(self) -> bool:
        return bool(_CITATION.search(f"{self.headings} {self.before}{self.text}{self.after}"))

    @property
    def leads_an_interval(self) -> bool:
        return bool(re.match(rf" ?[(\[][^)\]]*{_END}{_RANGE}{_END}", self.after))

    @property
    def is_planned(self) -> bool:
        return bool(_PLANNED.search(self.context))

    def rounds(self, value: Value) -> bool:
        """Tell whether this is how the value prints with this many digits."""
        reach = float(self.precision) / 2 * (1 + 1e-9)
        return (
            isinstance(value.value, int | float) and abs(value.value - float(self.number)) <= reach
        )

    def range_end(self, *, after: bool) -> Decimal | None:
        """Return the other end of its range, on that side: NaN if that is an inline value."""
        if after:
            found = re.match(f"{_RANGE}({_END})", self.after)
        else:
            found = re.search(rf"(?<![\d.])({_END}){_RANGE}$", self.before)
        if found is None or found[1][0] == "\0":
            return found and Decimal("NaN")
        return Decimal(found[1].rstrip("%").replace("−", "-")).scaleb(-2 if self.is_percent else 0)

    def distance(self, words: re.Pattern[str]) -> int:
        """Count how many characters away these words stand, as a name for this number."""
        # `86% sensitivity` names its number; `86% and specificity` does not.
        if words.match(_UNIT.sub("", self.after, count=1).lstrip(" *_")):
            return 0
        before = re.sub("\0+", "#", self.before)
        gaps = [1 + len(before) - found.end() for found in words.finditer(before)]
        return min([*gaps, 50 if words.search(self.headings) else 999])


def mentions(source: Source) -> Iterator[Mention]:
    for number, line in enumerate(source.scan.prose):
        if number < source.body_start and not line.startswith(("title:", "description:")):
            continue
        shown = _NOT_PROSE.sub(lambda part: "\0" * len(part[0]), line)
        for found in _NUMBER.finditer(line):
            start, end = found.span()
            is_meant = _MARKED.match(source.lines[number], end)
            is_level = found["percent"] and _LEVEL.match(line, end)
            is_label = _LABELLED.search(line, max(start - 12, 0), start)
            if not (shown[start] == "\0" or is_meant or is_level or is_label):
                yield _mention(source, number, found)


def _mention(source: Source, line: int, found: re.Match[str]) -> Mention:
    digits = found["digits"].replace(",", "").replace("·", ".")
    typed = Decimal(f"-{digits}" if found["sign"] else digits)
    before, after, headings = _around(source.scan.prose, line, *found.span())
    # The limits in "86.3% (74.3 to 93.2)" are percentages too.
    lead = source.lines[line][max(found.start() - 60, 0) : found.start()]
    is_implied = not found["percent"] and typed > 1 and bool(_AFTER_A_PERCENTAGE.search(lead))
    is_percent = bool(found["percent"]) or is_implied
    plain_text = found[0].removesuffix("%").replace("−", "-")
    prints_alike = plain_text in (str(typed), f"{typed:,}") and not is_implied
    is_plain = prints_alike and _is_replaceable(source, line, *found.span())
    number = typed.scaleb(-2 if is_percent else 0)
    return Mention(
        line, *found.span(), found[0], number, is_percent, before, after, headings, is_plain
    )


def _is_replaceable(source: Source, number: int, start: int, end: int) -> bool:
    line, below = [*source.lines[number : number + 2], ""][:2]
    # A heading's anchor would change, and a link's text may be the name of its address.
    is_heading = line.startswith("#") or re.fullmatch(r"(=+|-+) *", below)
    in_link = re.match(r"[^][]{0,200}\](?!\()", line[end : end + _REACH])
    touches_code = "`" in line[max(start - 1, 0) : end + 1]
    return not (is_heading or in_link or touches_code or number < source.body_start)


def _around(prose: list[str], number: int, start: int, end: int) -> tuple[str, str, str]:
    if cell := cell_at(prose, number, start, end):
        headings = f"{cell.column_heading} | {cell.row_heading}"
        return cell.before[-_REACH:], cell.after[:_REACH], headings
    return *sentence_around(prose, number, start, end), ""


def sentence_around(prose: list[str], number: int, start: int, end: int) -> tuple[str, str]:
    """Return the rest of the sentence, before and after `prose[number][start:end]`."""
    line = prose[number]
    lead, rest = line[max(start - _REACH, 0) : start], line[end : end + _REACH]

    def neighbour(other: int) -> str:
        is_same_paragraph = 0 <= other < len(prose) and not re.match(
            r"[> ]*([#|]|[-*+] )", prose[other]
        )
        return prose[other].strip("> ") if is_same_paragraph else ""

    above = "" if re.match(r"[> ]*(#|[-*+] )", line) else neighbour(number - 1)
    before = f"{above} {lead.lstrip('> ')}"[-_REACH:]
    after = f"{rest} {neighbour(number + 1)}"[:_REACH]
    return _CLAUSE_END.split(before)[-1], _CLAUSE_END.split(after)[0]
