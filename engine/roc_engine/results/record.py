"""Hold a result as plain JSON: all that tables, figures, prose, claims and the lock may know."""

from typing import Literal

from msgspec import Struct

Scalar = bool | int | float | str | None
# A `bounded` number cannot exceed 1, as an AUC cannot. A `setting` echoes one that was given.
# The last three are on the score's own scale, and so may be somebody's measurement: a `threshold`
# classifies rows, a `risk` prints as a percentage, and a `score` is any other.
Kind = Literal[
    "count", "proportion", "bounded", "number", "p", "setting", "text", "threshold", "risk", "score"
]
# A `warning` prints unasked, and `passed` is a check that found nothing.
Severity = Literal["warning", "passed"]

# The code of the only note of a result that is wholly about a few people.
ALL_WITHHELD = "all-withheld"

INFINITIES = {"Infinity": float("inf"), "-Infinity": float("-inf")}


class Printable(Struct, frozen=True, array_like=True):
    """All that is left of a value on the score's scale, once it has passed the privacy gate."""

    # What each format prints, as a number; None where a threshold would then classify differently.
    numbers: dict[str, int | float | None]
    places: int  # the most decimals among them


class Value(Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    """A named value. JSON has no infinity, so that is stored as one of `INFINITIES`."""

    value: Scalar
    kind: Kind
    reason: str | None = None  # why `value` is None
    text: str | None = None  # how a threshold prints, which only the rows can tell
    # The lowest and highest threshold that classify every row as this one does. None is no limit.
    alike: tuple[int | float | None, int | float | None] | None = None
    given: bool = False  # a threshold that the block states, or a round one: nobody's score
    withheld: bool = False  # it exists, but would tell too much about a few people
    printable: Printable | None = None

    @property
    def is_on_scale(self) -> bool:
        return self.kind in ("threshold", "risk", "score")

    @property
    def is_unprinted(self) -> bool:
        """Tell whether the privacy gate kept it back because no page prints it."""
        return self.printable is not None and self.value is None

    def classifies_alike(self, threshold: float) -> bool:
        low, high = self.alike or (None, None)
        return (low is None or low <= threshold) and (high is None or threshold <= high)

    @property
    def plain(self) -> Scalar:
        """Return the value as Python has it."""
        if isinstance(self.value, str) and self.kind != "text":
            return INFINITIES[self.value]
        return self.value


class Note(Struct, frozen=True, omit_defaults=True):
    """A fact about the analysis for its readers, and what its author should do about it."""

    code: str
    text: str  # for readers; empty if only the author needs to know
    severity: Severity
    curve: str | None = None  # the name of the curve that it is about, if one
    advice: str = ""  # for the author, and never published

    @property
    def for_author(self) -> str:
        return f"{self.text} {self.advice}".strip()


class Curve(Struct, frozen=True):
    """One score in one sample. The only curve of an analysis has the name ""."""

    name: str
    label: str  # the column, group or sample as the author knows it
    score: str = ""  # the score's column
    positive: str = "case"
    negative: str = "control"
    # The fewest people that a segment or bin may span: 1 for an exact curve, 0 for public rows.
    smallest_group: int = 0
    levels: tuple[str, ...] | None = None  # the words of a text rating, for scores 1, 2, …
    is_apparent: bool = False  # its score is the risk from a model fitted to these people

    @property
    def is_private(self) -> bool:
        """Tell whether its scores must not be listed."""
        return self.smallest_group > 0

    @property
    def is_coarse(self) -> bool:
        return self.smallest_group > 1

    @property
    def prefix(self) -> str:
        return f"{self.name}." if self.name else ""


class Record(Struct, frozen=True):
    """`series` are columns of numbers to draw, and `tables` rows to list, both by full name."""

    method: str
    values: dict[str, Value]
    curves: list[Curve]
    notes: list[Note]
    series: dict[str, dict[str, list[float]]]
    tables: dict[str, list[dict[str, Value]]]
    engine: str  # the version that ran
    of_rows: list[str] = []  # the series and tables that may show single rows
    withheld: list[str] = []  # those of them that the privacy gate took out
    # For a set of people, those of other columns that lie within it, all by their counts' names.
    inside: dict[str, list[str]] = {}
    is_screened: bool = False  # the gate has applied its rules for ids and for small sets

    @property
    def is_withheld(self) -> bool:
        """Tell whether the privacy gate left nothing to show."""
        return any(note.code == ALL_WITHHELD for note in self.notes)

    @property
    def is_random(self) -> bool:
        """Tell whether the seed for resampling was used."""
        return "resamples" in self.values or "repeats" in self.values

    def named(self) -> dict[str, Value]:
        """Return the values and the tables' cells, such as `thresholds.1.sensitivity`."""
        return self.values | {
            f"{table}.{number}.{column}": cell
            for table, rows in self.tables.items()
            for number, row in enumerate(rows, 1)
            for column, cell in row.items()
        }
