"""Read numbers as files spell them: with either decimal mark, and with thousands set apart."""

import re
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from roc_engine.errors import CellError
from roc_engine.keys.spelling import INVISIBLE, TWO_WAYS
from roc_engine.stats.sample import Mask

MARKS = {"point": ".", "comma": ","}
RESPELLINGS = ((",", "."), ("true", "1"), ("false", "0"))

_OTHER = {".": ",", ",": "."}
_SPACERS = " \u00a0\u202f\u2009'’"  # what else stands between thousands
_PLAIN = re.compile(r"(?:-?[0-9]+(?:\.[0-9]+)?)?")
_TIDIED = str.maketrans("−", "-", INVISIBLE)


def thousands_pattern(mark: str) -> str:
    return f"[{_OTHER[mark]}{_SPACERS}]"


def number_pattern(mark: str) -> str:
    whole = rf"[0-9]+|[1-9][0-9]{{0,2}}(?:{thousands_pattern(mark)}[0-9]{{3}})+"
    digits = rf"(?:{whole})(?:[{mark}][0-9]*)?|[{mark}][0-9]+"
    return rf"(?i)[-+]?(?:(?:{digits})(?:e[-+]?[0-9]+)?|inf|infinity)|true|false"


def settled_mark(matching: Callable[[str], Mask], file_mark: str) -> str:
    """Return a column's decimal mark. Its own cells tell first, and then the rest of the file.

    `matching` gives the rows whose whole cell fits a pattern.
    """
    fits = {mark: matching(number_pattern(mark)) for mark in _OTHER}
    proofs = {mark: fits[mark] & ~fits[other] for mark, other in _OTHER.items()}
    proven = [mark for mark in proofs if proofs[mark].any()]
    if len(proven) == 2:
        rarer = min(proofs.values(), key=np.count_nonzero)
        raise CellError(
            int(np.argmax(rarer)),
            "but other cells of the column have the other decimal mark. Use one throughout.",
        )
    mark = proven[0] if proven else file_mark
    grouped = matching(f".*[{_OTHER[mark]}].*") & fits[mark]
    if not grouped.any() or (grouped & ~matching(TWO_WAYS)).any():
        return mark
    raise CellError(
        int(np.argmax(grouped)),
        "which may have decimals or thousands. "
        "Say which with `decimal: point` or `decimal: comma`.",
    )


def respelled(
    spellings: Sequence[str], codes: NDArray[Any], decimal: str | None, file_mark: str
) -> Sequence[str]:
    """Write a column's numbers as Python would. `codes` gives each row's place in `spellings`."""
    if (MARKS.get(decimal or "") or file_mark) == "." and all(map(_PLAIN.fullmatch, spellings)):
        return spellings  # as most columns are
    words = [word.translate(_TIDIED).strip().lower() for word in spellings]

    def fitting(pattern: str) -> Mask:
        return np.array(list(map(bool, map(re.compile(pattern).fullmatch, words))), bool)

    mark = MARKS.get(decimal or "") or settled_mark(lambda own: fitting(own)[codes], file_mark)
    # No number has a line break in it, so all can be respelled at once.
    text = "\n".join(np.where(fitting(number_pattern(mark)), np.array(words, object), ""))
    text = re.sub(thousands_pattern(mark), "", text)
    for spelling, plain in RESPELLINGS:
        text = text.replace(spelling, plain)
    return text.split("\n")
