"""Read numbers as files spell them: with either decimal mark, and with thousands set apart."""

import re
from collections.abc import Callable

import numpy as np
from msgspec import Struct

from roc_engine.keys.spelling import INVISIBLE, TWO_WAYS
from roc_engine.stats.sample import Indices, Mask
from roc_engine.tables.cells import CellError, Numbers, WordCells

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


class SpelledCells(Struct, frozen=True):
    """Text that Python holds, which may spell numbers in any of the ways that a CSV file does."""

    cells: WordCells
    file_mark: str = "."

    def __len__(self) -> int:
        return len(self.cells)

    def take(self, rows: Indices) -> "SpelledCells":
        return SpelledCells(self.cells.take(rows), self.file_mark)

    def words(self) -> WordCells:
        return self.cells

    def numbers(self, decimal: str | None) -> Numbers:
        if (MARKS.get(decimal or "") or self.file_mark) == "." and all(
            map(_PLAIN.fullmatch, self.cells.spellings)
        ):
            return self.cells.numbers()  # as most columns are
        words = [word.translate(_TIDIED).strip().lower() for word in self.cells.spellings]

        def fitting(pattern: str) -> Mask:
            return np.array(list(map(bool, map(re.compile(pattern).fullmatch, words))), bool)

        mark = MARKS.get(decimal or "") or settled_mark(
            lambda pattern: fitting(pattern)[self.cells.codes], self.file_mark
        )
        # No number has a line break in it, so all can be respelled at once.
        text = "\n".join(np.where(fitting(number_pattern(mark)), np.array(words, object), ""))
        text = re.sub(thousands_pattern(mark), "", text)
        for spelling, plain in RESPELLINGS:
            text = text.replace(spelling, plain)
        return WordCells(self.cells.codes, text.split("\n")).numbers()
