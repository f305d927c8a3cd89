"""Split a column's labels in two: cases and controls, or positive and negative results."""

from collections.abc import Sequence
from typing import NamedTuple

from roc_engine.errors import InputError, listed
from roc_engine.keys.spelling import Meaning
from roc_engine.stats.sample import Mask
from roc_engine.tables.column import ColumnLabels

Given = str | list[str] | None


class Dichotomy(NamedTuple):
    is_positive: Mask
    positive: list[str]  # as the data spell them
    negative: list[str]
    competing: Sequence[str] = ()
    is_lost: Mask | None = None  # censored before the horizon, and so neither


def is_binary(labels: ColumnLabels) -> bool:
    """Tell whether the labels are 0/1 or true/false."""
    return set(labels.meanings) <= {0, 1}


def dichotomy(
    labels: ColumnLabels, positive: Given, negative: Given, prefix: str = ""
) -> Dichotomy:
    """Split labels in two. `prefix` stands before the keys `positive` and `negative`."""
    yes_key, no_key = f"{prefix}positive", f"{prefix}negative"
    yes, no = labels.named(positive), labels.named(negative)
    labels.require(yes, yes_key)
    if not yes:
        if not is_binary(labels) or 1 in no:
            what = "a positive result" if prefix else "a case"
            raise InputError(
                f"{labels.column.title} has {labels.summary()}. "
                f"Say with `{yes_key}` which means {what}."
                + labels.column.unclear_advice()
                * (len(labels.words) > 2),
                *labels.column.key,
            )
        yes = {1: "1"}
    if both := [label for meant, label in no.items() if meant in yes]:
        raise InputError(f"{listed(both)} is in both `{yes_key}` and `{no_key}`.", no_key)

    rest = [code for code, meant in enumerate(labels.meanings) if meant not in yes]
    strays = [code for code in rest if labels.meanings[code] not in no]
    if strays and (no or len(rest) > 1):
        advice = (
            "List each under one of those keys, or under `missing_codes` if it means that there "
            "is no result. Leaving out unclear results flatters a test."
        )
        if labels.column.is_result:
            advice = (
                f"List each clear result under one of those keys.{labels.column.unclear_advice()}"
            )
        raise labels.column.error(
            labels.row_of_rarest(strays),
            f"which is neither in `{yes_key}` nor in `{no_key}`. The column has "
            f"{labels.summary()}. {advice}",
        )
    return Dichotomy(labels.among(yes), _words(labels, yes), [labels.words[code] for code in rest])


def _words(labels: ColumnLabels, chosen: dict[Meaning, str]) -> list[str]:
    pairs = zip(labels.words, labels.meanings, strict=True)
    return [word for word, meant in pairs if meant in chosen]
