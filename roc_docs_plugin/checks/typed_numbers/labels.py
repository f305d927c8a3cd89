"""Labels such as "95% CI", and which interval each belongs to.

The text that is searched has every character of an inline limit replaced by `LIMIT`, and of any
other inline value by `VALUE`.
"""

import html
import re
from typing import NamedTuple

from roc_docs_plugin.checks.typed_numbers.cells import TypedCell

LIMIT, VALUE = "\1", "\2"

_MARKUP = re.compile(r"</?\w+[^<>]*>|\\(?:text|mathrm)\b|\\[()]|[*_~^${}]|\\(?=%)")
_LEVEL = r"[5-9]\d(?:[.,]\d+)?"
_PERCENT = r"(?: ?%|[ -]?per ?cent)"
_CI = r"(?:(?-i:[LU]?C[IL]s?|C\.I\.|IC|KI|ci)|confidence(?: (?:interval|limit|bound|level)s?)?)"
_QUALIFIER = (
    r"(?:(?:one|two)-sided|lower|upper|exact|bootstrap(?:ped)?|percentile|pointwise|binomial|score"
    r"|logit|asymptotic|approximate|DeLong|Wilson|Wald|Clopper[-–]Pearson|BCa)"
)
_LABEL = re.compile(
    rf"(?<![\w.])(?:{_QUALIFIER} )*(?:"
    rf"(?P<first>{_LEVEL})(?:{_PERCENT}[ -]?(?:{_QUALIFIER} )*"
    rf"(?:{_CI}|intervals?|level|bounds?|limits?(?! of agreement))| ?{_CI})"
    # In "CI 74% to 93%", the number is a limit.
    rf"|(?:{_CI}|interval)(?: at(?: the)?)? ?\(?(?P<last>{_LEVEL})(?![\d.,]*%? ?(?:to\b|[-–]))"
    rf"(?:{_PERCENT})?(?: level)?"
    r")(?!\w)",
    re.I,
)

_NUMBER = r"[-−]?\d*\.?\d+%?"
_VERB = r"(?:is|was|are|were|being|runs|ran|rang\w+|extend\w+|spans?|spanned|goes|went|l(?:ies|ay))"
_SUBJECT = rf"(?: (?:for|of|on|around|in)(?: (?!{_VERB}\b)[\w'’+-]+){{1,5}})"
# What may stand between a label and its interval, as in "95% CI for the AUC ran from".
_LEADS_TO = (
    rf"(?: ?[(\[]CIs?[)\]])?[)\]]?"
    rf"(?:{_SUBJECT}?(?: {_VERB}| ?[:=]| ?(?=[(\[]))|,| of| ?[-–—])?(?: from| between)? ?"
    rf"(?:(?:{VALUE}+|{_NUMBER}) ?(?=[(\[]))?[(\[]? ?"
)
_RANGE = r" ?(?:to|and|[-–—,;]) ?"
# A plural label also covers the later intervals of a list: "95% CIs were … for A and … for B".
_LATER = rf"(?:{LIMIT}+[)\]]?{_SUBJECT}?(?:,? and|,| to| ?[-–—;]) ?(?:{VALUE}+ ?)?[(\[]?)*"
_OTHER_END = rf"(?:(?:{LIMIT}+|{_NUMBER}){_RANGE})?"
_FOLLOWS = re.compile(
    rf"(?:{_RANGE}{LIMIT}+)?[)\]]?(?: ?[(\[,;]| (?:is|was|as|at|with)\b)? ?(?:(?:the|a|its) )?"
)
_HAS_OWN_INTERVAL = re.compile(rf"{_LEADS_TO}(?:{LIMIT}|{_NUMBER})", re.I)
_BARE_LEVEL = re.compile(rf"\({_LEVEL} ?%\)")


class LevelLabel(NamedTuple):
    text: str
    level: float

    @property
    def is_one_sided(self) -> bool:
        return "one-sided" in self.text.lower()

    @property
    def two_sided_level(self) -> float:
        """Return the level as two-sided: a one-sided 95% limit is an end of a 90% interval."""
        return 2 * self.level - 1 if self.is_one_sided else self.level


def label_between(before: str, after: str) -> LevelLabel | None:
    """Find the label of the limit that has this text on each side."""
    before, after = _plain(before), _plain(after)
    leading = [None, *_LABEL.finditer(before)][-1]
    gap = before[leading.end() :] if leading else ""
    if leading and re.fullmatch(_LEADS_TO + _OTHER_END, gap, re.I):
        return _label(leading)
    trailing = _LABEL.search(after)
    if (
        trailing
        and _FOLLOWS.fullmatch(after, 0, trailing.start())
        and not _HAS_OWN_INTERVAL.match(after, trailing.end())
        and not re.match(r" \w", after[trailing.end() :])
    ):
        return _label(trailing)
    is_plural = leading and leading[0].endswith("s")
    if leading and is_plural and re.fullmatch(_LEADS_TO + _LATER, gap, re.I):
        return _label(leading)
    return None


def label_from_headings(cell: TypedCell, caption: str) -> LevelLabel | None:
    """Find the label of a cell's column, row or caption, unless they differ or it has its own."""
    labels = [*labels_in(cell.column_heading), *labels_in(cell.row_heading)] or labels_in(caption)
    own = _plain(cell.before + LIMIT + cell.after)
    if _LABEL.search(own) or _BARE_LEVEL.search(own):
        return None
    return labels[0] if len({label.two_sided_level for label in labels}) == 1 else None


def labels_in(text: str) -> list[LevelLabel]:
    return [_label(found) for found in _LABEL.finditer(_plain(text))]


def _plain(text: str) -> str:
    """Remove emphasis, tags, entities, TeX and repeated spaces."""
    return re.sub(r"(?:\s|\\[,; ])+", " ", html.unescape(_MARKUP.sub("", text)))


def _label(found: re.Match[str]) -> LevelLabel:
    number = (found["first"] or found["last"]).replace(",", ".")
    return LevelLabel(found[0], float(number) / 100)
