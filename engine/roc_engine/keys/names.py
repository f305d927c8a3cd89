"""Turn the label of a column, group or cut-off into part of a value's name."""

import re
import unicodedata
from collections.abc import Callable, Iterable

from roc_engine.errors import InputError

# First words of names that stand beside the curves' own.
RESERVED = frozenset({"at", "vs", "all_equal", "excluded"})

_COMPARISONS = {"<": "lt", "<=": "le", "≤": "le", ">": "gt", ">=": "ge", "≥": "ge", "=": "eq"}


def identifier(label: str) -> str:
    """Turn a label into a name, with an underscore for each run of signs: `CA-125` is `CA_125`."""
    return re.sub(r"\W+", " ", unicodedata.normalize("NFC", label)).strip().replace(" ", "_")


def identifiers(labels: Iterable[str], key: str, remedy: str) -> list[str]:
    """Return identifiers for `labels`, or an error at `key` that ends with `remedy`."""
    return _distinct([(label, identifier(label)) for label in labels], key, remedy)


def named_numbers(
    given: float | list[float] | dict[str, float], noun: str, label: Callable[[float], str]
) -> dict[str, float]:
    """Name the numbers of a key such as `thresholds`, by their own names or else their labels."""
    if isinstance(given, dict):
        labels, numbers = list(given), list(given.values())
    else:
        numbers = given if isinstance(given, list) else [given]
        labels = list(map(label, numbers))
    names = identifiers(labels, f"{noun}s", f"Give each {noun} once, by its own name.")
    return dict(zip(names, numbers, strict=True))


def filter_names(columns: Iterable[str]) -> list[str]:
    """Name the tests of `where`. One that has no name of its own is numbered.

    >>> filter_names(["Age (years)", "#", "ER+", "ER-"])
    ['Age_years', 'test_2', 'test_3', 'test_4']
    """
    names = list(map(identifier, columns))
    return [
        name if name and names.count(name) == 1 else f"test_{place}"
        for place, name in enumerate(names, 1)
    ]


def curve_names(labels: Iterable[str], key: str, remedy: str) -> list[str]:
    """Return identifiers for curves, and spell out the signs that alone tell labels apart.

    >>> curve_names(["ER+", "ER−", "<50", "≥50", "80+"], "group", "")
    ['ER_pos', 'ER_neg', 'lt_50', 'ge_50', '80']
    """
    plain = [(label, identifier(label)) for label in labels]
    named = []
    for label, name in plain:
        alike = [other for other, its_name in plain if its_name == name]
        is_clear = name and len(alike) == 1
        named.append((label, name if is_clear else identifier(_signs_in_words(label, alike))))
    return _distinct(named, key, remedy)


def _signs_in_words(label: str, alike: list[str]) -> str:
    def word(sign: re.Match[str]) -> str:
        before, after = label[: sign.start()], label[sign.end() :]
        if sign[0] == "±":
            return " plus_minus "
        if sign[0] in _COMPARISONS:
            return f" {_COMPARISONS[sign[0]]} "
        # A sign belongs to a number if no word is next to it, as in -1 and 3+.
        is_arithmetic = re.search(r"(^|\W)[0-9]+$", before) or (
            after[:1].isdigit() and not before[-1:].isalnum()
        )
        if sign[0] == "+":
            return " plus " if is_arithmetic else " pos "
        is_hyphen = before[-1:].isalnum() and after[:1].isalnum()
        if is_hyphen and not any(other.startswith(f"{before}+") for other in alike):
            return " "
        return " minus " if is_arithmetic else " neg "

    return re.sub(r"[<>]=?|[≤≥=±+−–-]", word, label)


def _distinct(named: list[tuple[str, str]], key: str, remedy: str) -> list[str]:
    taken: dict[str, str] = {}
    for label, name in named:
        if not name:
            raise InputError(f"`{label}` has no letter or digit to name values by. {remedy}", key)
        if name in RESERVED:
            raise InputError(f"`{name}` is a reserved word in value names. {remedy}", key)
        if name in taken:
            raise InputError(
                f"`{taken[name]}` and `{label}` would both be named `{name}`. {remedy}", key
            )
        taken[name] = label
    return list(taken)
