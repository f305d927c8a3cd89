"""Decide when two pieces of text mean the same label, number or column."""

import re
import unicodedata
from collections.abc import Iterable

# What a label stands for: a number, or its text without letter case.
Meaning = int | float | str

INVISIBLE = "\u00ad\u200b\u200c\u200d\u200e\u200f\u202a\u202c\u2060\ufeff"
# A comma or point before exactly three digits may be a decimal mark, or may mark thousands.
TWO_WAYS = r"[-+]?[1-9][0-9]{0,2}[.,][0-9]{3}"
# A stage or grade that is no number: 2a, 3b1, 2+ or ±.
GRADE = r"(?i:[0-9] ?([a-e][0-9]?|\++)|±)"
UNCALCULATED = "#UNCALCULATED!"

_DROP_INVISIBLE = dict.fromkeys(map(ord, INVISIBLE))
# SPSS writes its system-missing value to a workbook as #NULL!.
_MISSING = frozenset({"", "na", "n/a", "nan", ".", "#n/a", "<na>", "#null!"})
_TRUTHS = {"false": 0, "true": 1}
_INTEGER = re.compile(r"[-+]?[0-9]{1,40}")
_DECIMAL = re.compile(r"[-+]?(([0-9]+([.,][0-9]*)?|[.,][0-9]+)(e[-+]?[0-9]+)?|inf(inity)?)", re.I)
_SHEET_ERROR = re.compile(r"#[A-Z][A-Z/0]+[!?]|#{3,}|Err:\d+")
_FORMULA = re.compile(r"'*[-+=@]")


def tidy(text: str) -> str:
    """Remove padding and invisible characters, and make each run of spaces a single one."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", text.translate(_DROP_INVISIBLE))
    return " ".join(text.split())


def is_missing(word: str) -> bool:
    """Return whether a word means missing. NULL does only in capitals, as `null` is a genotype."""
    return word.casefold() in _MISSING or word == "NULL"


def as_number(word: str) -> int | float | None:
    """Return the number that a tidy word spells beyond doubt, if one."""
    word = word.replace("−", "-")
    if _INTEGER.fullmatch(word):
        return int(word)
    if not _DECIMAL.fullmatch(word) or ("," in word and re.fullmatch(TWO_WAYS, word)):
        return None
    return float(word.replace(",", "."))


def usual_mark(rows: Iterable[Iterable[str]], separator: str = "") -> str:
    """Return the decimal mark that a file's rows as a whole suggest."""
    decimals = (re.fullmatch(r"-?\d+([.,])\d+", cell.strip()) for row in rows for cell in row)
    marks = {match[1] for match in decimals if match and not re.fullmatch(TWO_WAYS, match[0])}
    if len(marks) == 1:
        return min(marks)
    return "," if separator == ";" and not marks else "."


def without_zeros(word: str) -> str:
    """Turn `2.0` into `2`: a column of whole numbers with a gap is often saved as floats."""
    return re.sub(r"^(-?[0-9]+)[.,]0{1,2}$", r"\1", word)


def meaning(word: str) -> Meaning:
    """Return what a label stands for: `1`, `1.0` and `TRUE` are alike, as are `Case` and `case`."""
    number = as_number(word)
    folded = word.casefold()
    return _TRUTHS.get(folded, folded) if number is None else number


def meanings(labels: str | list[str] | None) -> dict[Meaning, str]:
    """Return the labels that a key gives, by their meaning."""
    given = [labels] if isinstance(labels, str) else labels or []
    return {meaning(tidy(label)): label for label in given}


def in_order(meant: Meaning) -> tuple[bool, Meaning]:
    """Return a sort key: numbers by size, then words."""
    return isinstance(meant, str), meant


def is_sheet_error(word: str) -> bool:
    return _SHEET_ERROR.fullmatch(word) is not None


def loose_name(name: str) -> str:
    """Normalize a column's name, so that `Mean radius`, `mean_radius` and `mean.radius` match."""
    return re.sub(r"[ _.]+", " ", tidy(name).casefold())


def in_formula(column: str) -> str:
    """Spell a column's name as a formula needs it."""
    return plain if (plain := column.replace(" ", "_")).isidentifier() else f"`{column}`"


def guarded(word: str) -> str:
    """Put an apostrophe before a word that a spreadsheet would run as a formula."""
    return f"'{word}" if _FORMULA.match(word) and as_number(word) is None else word


def unguarded(word: str) -> str:
    """Remove the apostrophe that `guarded` puts before a word."""
    return word[1:] if word.startswith("'") and guarded(word[1:]) == word else word
