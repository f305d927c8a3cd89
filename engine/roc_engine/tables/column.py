"""Read a column as numbers or labels, with errors that say where a bad cell is."""

import re
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

import numpy as np
from msgspec import Struct, field
from msgspec.structs import replace

from roc_engine.errors import CellError, InputError, KeyPath, did_you_mean, listed
from roc_engine.keys.spelling import (
    GRADE,
    TWO_WAYS,
    UNCALCULATED,
    Meaning,
    in_formula,
    in_order,
    is_missing,
    is_sheet_error,
    meaning,
    meanings,
    tidy,
    without_zeros,
)
from roc_engine.results.detection import DetectionLimit
from roc_engine.stats.sample import Indices, Mask
from roc_engine.tables.cells import Cells, Codes, NumberCells, Numbers, WordCells, either, if_any
from roc_engine.tables.detection import with_limits
from roc_engine.tables.labelled import LabelledCells

# A column with more values than this may hold ids or measurements, which no message lists.
_FEW_VALUES = 8
# No outcome, group or rating has this many, and reading millions as labels would be slow.
_MOST_LABELS = 10_000

_MEANS_MISSING = (
    r"(?i)\b(missing|unknown|refused|no (answer|data|response)|do(n.?t| not) know|not (known|done"
    r"|measured|recorded|assessed|tested|stated|asked|available|applicable)"
    r"|fehlend|unbekannt|keine angabe|manquante?|inconnue?|perdido|desconocido)\b"
)
MEANS_UNCLEAR = re.compile(
    r"equivoc|indetermin|inconclus|intermediate|borderline|gr[ae]y|doubt|invalid|fail|error|qns"
    r"|h(a?e)moly|insuffic|inadequ|un(clear|certain|interpret|read|satisf|evalu|assess)"
    r"|(non|not)\W?(diagnos|evalu|interpret|assess)",
    re.IGNORECASE,
)
_USE_INDETERMINATE = (
    "If it marks a test without a clear result, list it under `indeterminate`, which `roc` and "
    "`accuracy` take. To leave such results out unreported flatters a test"
)
# What to do about a cell that is no number. Leaving out a person who has a value is never advised.
_ADVICE = {
    r"(?i)[<>≤≥]|(undetect|not detect|below|above|[bu]?l?lo[dq]$|bdl$|blq$|trace$|neg(ative)?$)": (
        "Give such rows a value in a new column, and use that: "
        "`define: {{filled: \"if({column} == '{word}', VALUE, {column})\"}}`. "
        "Leaving them out would bias the result"
    ),
    r".*\d ?%": "Write the column as plain numbers, without %",
    TWO_WAYS + "$": "Say what its mark is with `decimal: point` or `decimal: comma`",
    r"\d{1,4}[-/.]\w{1,3}[-/.]\d{2,4}.*|\d+:\d\d.*|\d+-[A-Z][a-z]{2}": (
        "A spreadsheet may have turned it into a date or time. Mend the cell or, if the column "
        "holds dates, count the days between two with `days(FROM, TO)` under `define`"
    ),
    GRADE + "$": (
        "Mend the cell or, if the column holds grades, give them labels in a new column: "
        "`define: {{grade: {{recode: {name}, to: {{low: […], high: […]}}}}}}`"
    ),
    r".*": "Mend the cell",
}


class ColumnLabels(NamedTuple):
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

    def in_own_order(self) -> list[int]:
        """List the codes in the order that `stack` or `define` gave the labels, if one did."""
        return [
            self.meanings.index(m) for m in meanings(list(self.column.levels)) if m in self.meanings
        ]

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
    date_order: str | None = None
    levels: Sequence[str] = ()  # its labels in order, if `stack` or `define` gave them
    is_ranked: bool = False  # only the order of its numbers counts, so `<0.5` can be read
    limits: Sequence[tuple[DetectionLimit, Mask]] = ()  # those that `numbers` met, with their rows
    indeterminate: WordCells | None = None  # the results that the key of that name lists; 0 is none

    @property
    def title(self) -> str:
        return f"`{self.name}` in {self.source}" if self.source else f"`{self.name}`"

    @property
    def is_result(self) -> bool:
        """Tell whether it holds the results of the test under study."""
        return self.key[0] in ("score", "test", "cases", "controls", "counts")

    def unclear_advice(self) -> str:
        """Return a sentence for the error of a label that may be an indeterminate result."""
        return f" {_USE_INDETERMINATE}." if self.is_result else ""

    def take(self, rows: Indices | None) -> "Column":
        """Select these rows, or all if None. Errors still give a row's place in the file."""
        if rows is None:
            return self
        return replace(
            self,
            cells=self.cells.take(rows),
            place=lambda at: self.place(int(rows[at])),
            indeterminate=None if self.indeterminate is None else self.indeterminate.take(rows),
        )

    def leniently(self) -> "Column":
        """Return the column with blanks for the rows that its definition cannot work out."""
        lenient = getattr(self.cells, "leniently", None)
        return replace(self, cells=lenient()) if lenient else self

    def error(self, row: int, problem: str) -> InputError:
        value = self._word(row)
        place = ", ".join(filter(None, [self.source, self.place(row)]))
        if value == UNCALCULATED:
            found = "a formula that was never calculated. Open the workbook and save it again."
        elif is_sheet_error(value):
            found = (
                f"`{value}`, a spreadsheet's error. "
                "Mend its formula. List it under `missing_codes` only if nothing was measured."
            )
        elif not value:
            found = f"no value, {problem}"
        else:
            found = f"`{_shortened(value)}`, {problem}"
        return InputError(f"in {place}, `{self.name}` has {found}", *self.key)

    def labels(self, *, ids: bool = False) -> ColumnLabels:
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
            self.meaning(word) if rows else None for word, rows in zip(words, tally, strict=True)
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
        return ColumnLabels(self, codes, spellings, ordered, codes < 0 if gaps else None)

    def numbers(self, remedy: str = "") -> Numbers:
        """Read the cells as numbers. `remedy` is further advice for a cell that is none."""
        values, absent = self.raw_numbers()
        is_word = self.words_among(absent)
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
        if is_word is not None and self.is_ranked:
            (values, absent), self.limits = with_limits(self, Numbers(values, absent))
            is_word = None if absent is None else if_any(is_word & absent)
        if is_word is not None:
            raise self.not_a_number(int(is_word.argmax()), remedy=remedy)
        if isinstance(self.cells, LabelledCells) and not self.has_no_codes:
            self._refuse_labelled_missing(self.cells, Numbers(values, absent))
        return Numbers(values, absent)

    def raw_numbers(self, cells: Cells | None = None) -> Numbers:
        """Read these cells or others, with any word as absent and missing codes as numbers."""
        try:
            return (self.cells if cells is None else cells).numbers(self.decimal)
        except CellError as error:
            raise self.error(error.row, error.problem) from None

    def _refuse_labelled_missing(self, cells: LabelledCells, numbers: Numbers) -> None:
        """Refuse a number such as 99 that is labelled "Missing" but not declared missing."""
        values, absent = numbers
        for code, label in cells.labels.items():
            if isinstance(code, str) or not (is_missing(label) or re.search(_MEANS_MISSING, label)):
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

    def words_among(self, no_number: Mask | None) -> Mask | None:
        """Return those of these rows that hold a word which does not mean missing, if any."""
        if no_number is None or isinstance(self.cells, NumberCells):
            return None
        cells = self.cells.take(rows := np.flatnonzero(no_number)).words()
        used = zip(cells.spellings, cells.tally(), strict=True)
        is_word = np.array([bool(n) and self.meaning(tidy(word)) is not None for word, n in used])
        found = np.zeros(len(no_number), bool)
        found[rows] = is_word[cells.codes]
        return if_any(found)

    def not_a_number(
        self, row: int, problem: str = "which is not a number.", remedy: str = ""
    ) -> InputError:
        """Make the error for a cell that holds a word, with advice that fits the word."""
        word = self._word(row)[:80]
        if hasattr(self.cells, "definitions"):  # a label that the block itself gave
            return self.error(row, f"{problem}{remedy or ' Define the column as numbers.'}")
        advice = next(text for form, text in _ADVICE.items() if re.match(form, word))
        remedy = "" if "VALUE" in advice else remedy
        advice = advice.format(word=word, column=in_formula(self.name), name=self.name)
        if advice == "Mend the cell" and not any(map(str.isdigit, word)):
            advice += " or, if it means that there is no value, list it in `missing_codes`"
            if self.is_result and MEANS_UNCLEAR.search(word):
                advice, remedy = _USE_INDETERMINATE, ""
            elif self.is_result:
                advice += f". {_USE_INDETERMINATE}"
        return self.error(row, f"{problem} {advice}.{remedy}")

    def require_one_spelling(self) -> None:
        """Refuse ids such as 7 and 007, or aB1 and Ab1, which may be one person or two."""
        cells, seen = self.cells.words(), dict[Meaning, str]()
        for code in np.flatnonzero(cells.tally()).tolist():
            word = without_zeros(tidy(cells.spellings[code]))
            if not is_missing(word) and seen.setdefault(meant := meaning(word), word) != word:
                raise self.error(
                    cells.first_row(code),
                    f"and another row has `{seen[meant]}`, which may be the same id. For one id, "
                    "spell them alike; for two, make them differ by more than zeros or letter "
                    "case.",
                )

    def _word(self, row: int) -> str:
        cell = self.cells.take(np.array([row])).words()
        return tidy(cell.spellings[cell.codes[0]])

    def meaning(self, word: str) -> Meaning | None:
        """Return what a word stands for in this column, or None if it means missing."""
        meant = meaning(word)
        return None if is_missing(word) or meant in self.missing_codes else meant


def _shortened(word: str) -> str:
    return word if len(word) <= 40 else f"{word[:40]}…"


def _digits(word: str) -> int:
    return len(word.replace(",", ".").partition(".")[2])
