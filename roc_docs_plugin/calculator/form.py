"""Hold what a reader has typed and picked, and turn it into the keys of a block."""

import re
from decimal import Decimal
from typing import Any, Literal

from msgspec import Struct

from roc_engine.errors import InputError
from roc_engine.keys.checking import Bare
from roc_engine.keys.data import Direction
from roc_engine.keys.spelling import as_number, tidy

MOST_BYTES = 5_000_000
MOST_ROWS = 1_000_000  # which counts and weights can reach in a few bytes
MOST_VALUES = 30  # of a column that is offered as an outcome

# What messages call the controls.
LABELS = {
    "text": "your table",
    "sheet": "“Sheet”",
    "outcome": "“Outcome”",
    "positive": "“The outcome that means a case”",
    "negative": "“The outcomes that mean a control”",
    "scores": "“Scores”",
    "group": "“A curve for each group of”",
    "cases": "“Scores of the cases”",
    "controls": "“Scores of the controls”",
    "ratings": "“Ratings”",
    "case_counts": "“Cases with each”",
    "control_counts": "“Controls with each”",
    "direction": "“Direction”",
    "cutoffs": "“Cut-offs”",
    "prevalence": "“Prevalence”",
    "more": "“More settings”",
}
_SIGNS = {"higher": (">=", "=>", "≥"), "lower": ("<=", "=<", "≤")}


class OfferedColumn(Struct, frozen=True):
    """A column of a table, as the form offers it."""

    name: str
    values: list[str] = []  # if they are few enough to be outcomes or groups
    positive: list[str] = []  # what means a case without being said, as 1 does beside 0


class PickedScore(Struct, frozen=True):
    """A column that is ticked as a score."""

    column: str
    direction: Direction = "higher"
    name: str = ""  # the example's short name, to which its other settings may refer


class Form(Struct, frozen=True):
    """The filled-in form. Each field has the name of its control on the page."""

    source: Literal["table", "lists", "counts"] = "table"
    # A table:
    text: str = ""
    file_name: str = ""  # of the file that stands in place of the text
    sheet: str = ""
    has_header: bool = True
    outcome: str = ""
    positive: list[str] = []
    negative: list[str] = []
    scores: list[PickedScore] = []
    group: str = ""
    # Two lists:
    cases: str = ""
    controls: str = ""
    # A rating table:
    ratings: str = ""
    case_counts: str = ""
    control_counts: str = ""
    direction: Direction = "higher"  # for either of those two
    cutoffs: str = ""
    prevalence: str = ""
    more: str = ""  # any other keys, as YAML

    @property
    def data_name(self) -> str:
        return self.file_name or "pasted.txt"


def settings(form: Form) -> dict[str, Any]:
    """Return the keys that the controls give, apart from typed rows and “More settings”."""
    keys: dict[str, Any] = {}
    if form.source == "table":
        keys |= _table_keys(form)
    elif form.direction == "lower":
        keys["direction"] = "lower"
    if form.cutoffs.strip():
        keys["cutoffs"] = _cutoffs(form)
    if form.prevalence.strip():
        keys["prevalence"] = _share(tidy(form.prevalence))
    return keys


def _table_keys(form: Form) -> dict[str, Any]:
    keys: dict[str, Any] = {"data": f"data/{form.data_name}"}
    if form.sheet:
        keys["sheet"] = form.sheet
    if not form.has_header:
        keys["header"] = False
    keys |= {"outcome": form.outcome, "positive": _one_or_all(form.positive)}
    if form.negative:
        keys["negative"] = _one_or_all(form.negative)
    if all(score.name for score in form.scores):
        keys["score"] = {score.name: score.column for score in form.scores}
    else:
        keys["score"] = _one_or_all([score.column for score in form.scores])
    if "lower" in (directions := [score.direction for score in form.scores]):
        keys["direction"] = directions if "higher" in directions else "lower"
    return keys | ({"group": form.group} if form.group else {})


def _one_or_all(words: list[str]) -> str | list[str]:
    return words[0] if len(words) == 1 else words


def _cutoffs(form: Form) -> dict[str, object]:
    text = tidy(form.cutoffs.replace("\t", ";")).replace("−", "-")
    if unclear := re.search(r"\S*\d,\d\S*|(?<![\d.])\d \d{3}\b", text):
        raise InputError(
            f"the cut-off `{unclear[0]}` may be one number or several. Write decimals with a "
            "point and thousands with no mark, and put a semicolon between two cut-offs.",
            "cutoffs",
        )
    # A rating's word may have spaces in it, which numbers and rules have not.
    words = re.findall(r"(?:[<>=≤≥]+ ?)?[^,; ]+", text)
    if not all(_is_rule(word) or _signed_number(word)[1] is not None for word in words):
        words = [word.strip() for word in re.findall(r"[^,; ][^,;]*", text)]
    rules: dict[str, object] = {}
    for at, word in enumerate(words, 1):
        if _is_rule(word):
            rules[word.lower()] = word.lower()
        else:
            rules[f"cutoff_{at}"] = _cutoff(word, form)
    return rules


def _signed_number(word: str) -> tuple[str, float | None]:
    """Split `>=5` into its sign and its number, which is None if the rest is a word."""
    rest = word.lstrip("<>=≤≥ ")
    return word.removesuffix(rest).strip(), Bare(rest).number()


def _cutoff(word: str, form: Form) -> float | str:
    """Return a cut-off's value. A sign before it must agree with the scores' direction."""
    sign, number = _signed_number(word)
    if sign and word in (form.ratings if form.source == "counts" else form.more):
        return word  # a rating such as ">10"
    ways = (
        {score.direction for score in form.scores} if form.source == "table" else {form.direction}
    )
    for way in ways if sign else ():
        if sign not in _SIGNS[way]:
            raise InputError(
                f"the cut-off `{word}` does not fit a score that is {way} in cases, which is "
                f"positive at the cut-off and {'above' if way == 'higher' else 'below'} it. "
                f"Give the {'lowest' if way == 'higher' else 'highest'} positive value, "
                "or change the direction.",
                "cutoffs",
            )
    return word.removeprefix(sign).strip() if number is None else number


def _is_rule(word: str) -> bool:
    return word.lower() in ("youden", "closest")


def _share(text: str) -> float:
    number = as_number(text.removesuffix("%").strip())
    if number is not None and text.endswith("%"):
        number = float(Decimal(repr(number)) / 100)
    if number is None or not 0 < number < 1:
        raise InputError(
            f"the prevalence `{text}` is not between 0 and 1. Write it as 0.1, or as 10%.",
            "prevalence",
        )
    return number
