"""Read a column as numbers or labels, with errors that say where a bad cell is."""

import re
from collections.abc import Callable, Collection
from typing import NamedTuple

import numpy as np
from msgspec import Struct, field
from msgspec.structs import replace

from roc_engine.errors import InputError, KeyPath, did_you_mean, listed
from roc_engine.keys.spelling import (
    UNCALCULATED,
    Meaning,
    in_order,
    is_missing,
    is_sheet_error,
    meaning,
    meanings,
    tidy,
)
from roc_engine.stats.sample import Indices, Mask
from roc_engine.tables.cells import CellError, Cells, Codes, NumberCells, Numbers, either, if_any
from roc_engine.tables.labelled import LabelledCells

# A column with more values than this may hold ids or measurements, which no message lists.
_FEW_VALUES = 8
# No outcome, group or rating has this many, and reading millions as labels would be slow.
_MOST_LABELS = 10_000

_MEANS_MISSING = re.compile(
    r"\b(missing|unknown|refused|no (answer|data|response)|do(n.?t| not) know|not (known|done"
    r"|measured|recorded|assessed|tested|stated|asked|available|applicable)"
    r"|fehlend|unbekannt|keine angabe|manquante?|inconnue?|perdido|desconocido)\b",
    re.IGNORECASE,
)
_ADVICE = {
    r"[<>≤≥].*": "Put a number past that limit in its place, so that the row keeps its rank",
    r".*\d ?%": "Write the column as plain numbers, without %",
    r"\d{1,4}[-/.]\w{1,3}[-/.]\d{2,4}.*|\d+:\d\d.*|\d+-[A-Z][a-z]{2}": (
        "A spreadsheet may have turned it into a date or time. Mend the cell"
    ),
    r".*": "Mend the cell",
}


class Labels(NamedTuple):
    """A column's sorted labels, all in use, with each row's index in them or -1 if missing."""

    column: "Column"
    codes: Codes
    words: list[str]
    meanings: list[Meaning]
    absent: Mask | None

    def named(self, labels: str | list[str] | None) -> dict[Meaning, str]:
        """Return the labels that a key gives, by meaning. A code stands for its value label."""
        return {self._resolved(meant): label for meant, label in meanings(labels).items()}

    def _resolved(self, meant: Meaning) -> Meaning:
        cells = self.column.cells
        return cells.named(meant) if isinstance(cells, LabelledCells) else meant

    def among(self, meant: Collection[Meaning]) -> Mask:
        """Return the rows that have one of these labels."""
        resolved = set(map(self._resolved, meant))
        chosen = [word in resolved for word in self.meanings]
        if sum(chosen) == 1:
            matches: Mask = self.codes == chosen.index(True)
            return matches
        return np.array([*chosen, False])[self.codes]

    def first_row(self, code: int) -> int:
        return int(np.argmax(self.codes == code))

    def row_of_rarest(self, codes: list[int]) -> int:
        """Return the first row of the rarest of these labels: the likeliest to be a slip."""
        return self.first_row(min(codes, key=np.bincount(self.codes + 1)[1:].__getitem__))

    def summary(self) -> str:
        """Say what the column holds, as far as a message may tell."""
        if len(self.words) > _FEW_VALUES:
            return f"{len(self.words):,} different values"
        return listed(map(_shortened, self.words)) or "no values"

    def require(self, given: dict[Meaning, str], *key: str | int) -> None:
        """Refuse a label that no row has: it is most likely misspelt."""
        for meant, label in given.items():
            if self._resolved(meant) not in self.meanings:
                near = did_you_mean(label, self.words) if len(self.words) <= _FEW_VALUES else ""
                raise InputError(
                    f"`{key[0]}` names `{label}`, but {self.column.title} has {self.summary()}."
                    + near,
                    *key,
                )


class Column(Struct):
    name: str
    cells: Cells
    key: KeyPath  # the key that asks for it
    source: str = ""  # the file or data set, for messages
    place: Callable[[int], str] = lambda row: f"row {row + 1}"
    missing_codes: dict[Meaning, str] = field(default_factory=dict)
    asked: str = ""  # its name as the keys spell it
    decimal: str | None = None
    variable_label: str = ""  # as SPSS, Stata and SAS files have
    has_no_codes: bool = False  # `missing_codes` is an empty list: every number means itself

    @property
    def title(self) -> str:
        return f"`{self.name}` in {self.source}" if self.source else f"`{self.name}`"

    def take(self, rows: Indices | None) -> "Column":
        """Select these rows, or all if None. Errors still give a row's place in the file."""
        if rows is None:
            return self
        return replace(
            self, cells=self.cells.take(rows), place=lambda at: self.place(int(rows[at]))
        )

    def error(self, row: int, problem: str) -> InputError:
        cell = self.cells.take(np.array([row])).words()
        value = tidy(cell.spellings[cell.codes[0]])
        place = ", ".join(filter(None, [self.source, self.place(row)]))
        if value == UNCALCULATED:
            found = "a formula that was never calculated. Open the workbook and save it again."
        elif is_sheet_error(value):
            found = (
                f"`{value}`, a spreadsheet's error. "
                "Mend the cell, or list it under `missing_codes` to leave its row out."
            )
        else:
            found = f"`{_shortened(value)}`, {problem}"
        return InputError(f"in {place}, `{self.name}` has {found}", *self.key)

    def labels(self, *, ids: bool = False) -> Labels:
        """Read the cells as labels. Of several spellings of one label, the most common stands.

        Only `ids` may have any number of values.
        """
        cells = self.cells.words()
        tally = cells.tally()
        if not ids and (distinct := len(tally) - tally.count(0)) > _MOST_LABELS:
            raise InputError(
                f"`{self.key[0]}` needs a column with a few values here, "
                f"but {self.title} has {distinct:,} different values.",
                *self.key,
            )
        words = list(map(tidy, cells.spellings))
        meant = [
            self._meaning(word) if rows else None for word, rows in zip(words, tally, strict=True)
        ]
        best: dict[Meaning, tuple[int, str]] = {}
        gaps = 0
        for code, (word, label, rows) in enumerate(zip(words, meant, tally, strict=True)):
            if label is None:
                gaps += rows
            elif is_sheet_error(word):
                raise self.error(cells.first_row(code), "")
            elif (
                isinstance(label, float)
                and label % 1
                and _digits(best.get(label, (0, word))[1]) != _digits(word)
            ):
                raise self.error(
                    cells.first_row(code),
                    f"and another row has `{best[label][1]}`. As numbers they are equal, and as "
                    "codes they are not. Spell them alike, or put a letter before the codes.",
                )
            else:
                best[label] = max(best.get(label, (0, "")), (rows, word))
        ordered = sorted(best, key=in_order)
        codes = cells.codes
        if meant != ordered:
            rank: dict[Meaning | None, int] = {label: at for at, label in enumerate(ordered)}
            codes = np.array([rank.get(label, -1) for label in meant], np.int32)[codes]
        spellings = [best[label][1] for label in ordered]
        return Labels(self, codes, spellings, ordered, codes < 0 if gaps else None)

    def numbers(self, remedy: str = "") -> Numbers:
        """Read the cells as numbers. `remedy` is further advice for a cell that is none."""
        try:
            values, absent = self.cells.numbers(self.decimal)
        except CellError as error:
            raise self.error(error.row, error.problem) from None
        if absent is not None and not isinstance(self.cells, NumberCells):
            self._require_missing(np.flatnonzero(absent), remedy)
        for code in self.missing_codes:
            if not isinstance(code, str):
                absent = either(absent, if_any(values == code))
        # What 9,999 or 9.999 is worth depends on the decimal mark, so its spelling counts too.
        spelled = {
            tidy(code) for code in self.missing_codes.values() if re.search(r"\d[.,]\d{3}", code)
        }
        if spelled and not isinstance(self.cells, NumberCells):
            cells = self.cells.words()
            is_code = np.array([tidy(word) in spelled for word in cells.spellings])
            absent = either(absent, if_any(is_code[cells.codes]))
        if isinstance(self.cells, LabelledCells) and not self.has_no_codes:
            self._refuse_labelled_missing(self.cells, Numbers(values, absent))
        return Numbers(values, absent)

    def _refuse_labelled_missing(self, cells: LabelledCells, numbers: Numbers) -> None:
        """Refuse a number such as 99 that is labelled "Missing" but not declared missing."""
        values, absent = numbers
        for code, label in cells.labels.items():
            if isinstance(code, str) or not (is_missing(label) or _MEANS_MISSING.search(label)):
                continue
            has_code = values == code if absent is None else (values == code) & ~absent
            if has_code.any():
                codes = ", ".join([*self.missing_codes.values(), str(code)])
                raise self.error(
                    int(np.argmax(has_code)),
                    f"the file's label for {code}, which would count as a number. If it means "
                    f"that there is no value, add `missing_codes: {{{self.name}: [{codes}]}}`. "
                    f"If it is a real value, say so with `missing_codes: {{{self.name}: []}}`.",
                )

    def _require_missing(self, rows: Indices, remedy: str) -> None:
        """Refuse the first of these cells that holds a word."""
        cells = self.cells.take(rows).words()
        for first in np.sort(np.unique(cells.codes, return_index=True)[1]):
            word = tidy(cells.spellings[cells.codes[first]])
            if self._meaning(word) is not None:
                advice = next(text for form, text in _ADVICE.items() if re.match(form, word[:80]))
                # Leaving out people who have a measurement, such as <0.5, would bias the result.
                if not any(map(str.isdigit, word)):
                    advice += " or, if it means that there is no value, list it in `missing_codes`"
                raise self.error(rows[first], f"which is not a number. {advice}.{remedy}")

    def _meaning(self, word: str) -> Meaning | None:
        meant = meaning(word)
        return None if is_missing(word) or meant in self.missing_codes else meant


def _shortened(word: str) -> str:
    return word if len(word) <= 40 else f"{word[:40]}…"


def _digits(word: str) -> int:
    return len(word.replace(",", ".").partition(".")[2])
