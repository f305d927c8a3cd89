"""What a view can print. All text here is plain: the templates escape it."""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, TypeGuard

from msgspec import Struct, field

from roc_docs_plugin.render.figures.chart import Chart, Figure
from roc_docs_plugin.render.views.formatting import WITHHELD
from roc_docs_plugin.render.views.typesetting import Printed, numbers_in

if TYPE_CHECKING:
    from roc_docs_plugin.render.views.subject import Subject


class Cell(NamedTuple):
    text: str
    detail: str = ""  # in smaller print below, such as an interval
    reason: str | None = None  # why it, or its detail, is not defined; becomes a footnote


def _has_limits(text: str) -> TypeGuard[Printed]:
    return isinstance(text, Printed) and any(key.endswith(" lower") for key in text.values)


def on_one_line(cell: Cell) -> Cell:
    """Put a cell's interval beside its estimate: `0.74 (0.70 to 0.79)`."""
    text, interval = cell.text, cell.detail
    if not isinstance(text, Printed) or not _has_limits(interval) or cell.reason:
        return cell
    both = f"{text} {interval}" if interval.startswith("[") else f"{text} ({interval})"
    return Cell(Printed(both, {**text.values, **interval.values}, numbers_in(text, interval)))


class Table(Struct, frozen=True, dict=True):
    """The first cell of each row heads it."""

    name: str  # of its CSV download
    caption: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell | str]]
    notes: Sequence[str] = ()

    @cached_property
    def cells(self) -> list[list[Cell]]:
        return [[Cell(c) if isinstance(c, str) else c for c in row] for row in self.rows]

    @property
    def word_columns(self) -> set[int]:
        """Find the columns of words, which wrap and align left, unlike numbers."""
        columns = enumerate(zip(*self.cells, strict=True))
        return {
            i for i, cells in columns if all(c.text[:1].isalpha() and not c.reason for c in cells)
        }

    @property
    def interval_columns(self) -> set[int]:
        """Find the columns in which an estimate has its interval beside it."""
        texts = ((at, cell.text) for row in self.cells for at, cell in enumerate(row))
        return {at for at, text in texts if _has_limits(text) and "" in getattr(text, "values", ())}

    @property
    def footnotes(self) -> list[str]:
        undefined: dict[str, dict[str, None]] = {}  # the columns, by reason
        withheld: dict[str, dict[str, None]] = {}  # how reasons end, by how they start
        for row in self.cells:
            for heading, cell in zip(self.header, row, strict=True):
                is_small = cell.text.startswith("<") and not cell.detail  # a count, as "<5"
                if cell.reason and (is_small or WITHHELD in cell.text + cell.detail):
                    start, comma, end = cell.reason.partition(", and ")
                    withheld.setdefault(start + comma, {})[end] = None
                elif cell.reason:
                    undefined.setdefault(cell.reason, {})[heading] = None
        return [
            *self.notes,
            *(f"Not defined ({', '.join(at)}): {why}." for why, at in undefined.items()),
            *(
                f"Withheld: {start}{', or '.join(sorted(ends))}."
                for start, ends in withheld.items()
            ),
        ]


class Prose(Struct, frozen=True):
    heading: str
    paragraphs: Sequence[str]
    is_list: bool = False
    notes: Sequence[str] = ()


class Explorer(Struct, frozen=True):
    """Two charts and a table that follow a slider. Each stop holds all that is shown at it."""

    curve: Chart
    distribution: Chart
    label: str
    groups: tuple[str, str]
    stops: list[dict[str, Any]]
    start: int
    prevalence: float | None = None  # that the predictive values open with


class Warnings(Struct, frozen=True):
    """The notes of a block that has no table, figure or paragraph to put them under."""

    texts: Sequence[str]


Part = Table | Figure | Prose | Explorer | Warnings


class Shown(NamedTuple):
    id: str  # its output's name, numbered from the second part on: `confusion`, `confusion-2`
    output: str
    part: Part


class Output(Struct, frozen=True):
    """One word of `show`.

    `needs` are the series and tables of the record that it reads. `warnings` are the codes of the
    notes that are about it: such a note prints once, under the first output that claims it, and
    not at all if none is shown. A note that no output claims prints under the block's first part.
    """

    description: str
    parts: "Callable[[Subject[Any]], Sequence[Part]]"
    needs: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    warns_if: "Callable[[Subject[Any]], bool] | None" = None  # if it only sometimes claims them

    def claims(self, subject: "Subject[Any]") -> set[str]:
        return {*self.warnings} if self.warns_if is None or self.warns_if(subject) else set()

    brings: tuple[str, ...] = ()  # the outputs that `show` gains with it


def _no_keys(*_: object) -> dict[str, Any]:
    return {}


class View(Struct, frozen=True):
    outputs: Mapping[str, Output]
    default: Sequence[str] = field(default_factory=tuple)
    borrows: str | None = None  # the key that lists other blocks' figures, as `ID.OUTPUT`

    # The keys that a block gets because of what the site prints of it. The function is given the
    # block's arguments, its outputs, and the names that are quoted.
    settles: Callable[[dict[str, Any], list[str], Collection[str]], dict[str, Any]] = _no_keys

    def needs(self, show: Sequence[str]) -> list[str]:
        return sorted({need for name in show for need in self.outputs[name].needs})
