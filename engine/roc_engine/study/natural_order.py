"""Sort labels as a person would: `<40`, `40-59`, `80+`, and `site 2` before `site 10`."""

import re
from collections.abc import Sequence

from roc_engine.keys.spelling import meaning

# Whether a sign puts its label before or after the bare number.
_SIDES = {
    **dict.fromkeys(("<", "under", "below"), -2),
    **dict.fromkeys(("<=", "≤"), -1),
    **dict.fromkeys((">=", "≥"), 1),
    **dict.fromkeys((">", "over", "above"), 2),
}
_TOKEN = r"""(?x)
        (?: (?P<side> [<>]=? | [≤≥] | \b(?:under|below|over|above) ) \ ? )?
        (?P<number> (?: (?: ^ | (?<=[<>=≤≥]) ) - )? [0-9]+ (?: \.[0-9]+ )? )
      | ."""


def natural_order(labels: Sequence[str], first: Sequence[int] = ()) -> list[int]:
    """Return the labels' indexes: those of `first`, then the rest sorted, ignoring case."""
    has_numbers = not all(isinstance(meaning(label), str) for label in labels)

    def key(at: int) -> tuple[bool, list[tuple[str, float, int]]]:
        tokens = _tokens(labels[at])
        # Plain numbers come before words, even those that begin with a sign.
        return has_numbers and tokens[0][0] != "0", tokens

    return list(dict.fromkeys([*first, *sorted(range(len(labels)), key=key)]))


def _tokens(label: str) -> list[tuple[str, float, int]]:
    """Split a label into characters and whole numbers, which sort where a digit would."""
    if not isinstance(meant := meaning(label), str):
        return [("0", meant, 0)]
    text = meant.replace("−", "-")
    if re.match(r"[(\[]-?([0-9]|inf)", text):  # an interval, as R and pandas write one
        text = text[1:].replace("-inf", "-" + "9" * 300)
    else:
        text = re.sub(r"(?<![0-9])([1-9][0-9]{0,2}),(?=[0-9]{3}\b)", r"\1", text)
        text = re.sub(r"(?<=[0-9]),(?=[0-9])", ".", text)
    return [
        ("0", float(token["number"]), _SIDES.get(token["side"], 0))
        if token["number"]
        else (token[0], 0, 0)
        for token in re.finditer(_TOKEN, text)
    ]
