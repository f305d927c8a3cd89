"""How a block's result is to be shown."""

from typing import Any

from msgspec import Struct, field
from msgspec.structs import replace

from roc_docs_plugin.compute.computed import Computed
from roc_docs_plugin.config.options import IntendedChange
from roc_docs_plugin.config.presentation import FigureKeys, Labels, OutputKeys, TableLook
from roc_docs_plugin.config.style import Style
from roc_docs_plugin.render.figures.chart import Figure
from roc_docs_plugin.render.views.exclusions import selection
from roc_docs_plugin.render.views.parts import Table
from roc_docs_plugin.render.views.showing import parts_of
from roc_docs_plugin.render.views.subject import Subject
from roc_docs_plugin.render.views.typesetting import styled
from roc_engine.errors import InputError
from roc_engine.results.record import Record, Value

# A number, and how the author typed it.
Spellings = list[tuple[int | float, str]]


class _OlderValues(dict[str, Value]):
    """The values of a result that was stored before its method gained some names."""

    def __missing__(self, name: str) -> Value:
        return Value(None, "number", "the release that computed this result did not give it")


class Borrowed(Struct, frozen=True):
    """Another block's figure or table."""

    computed: Computed
    look: "Look"
    id: str
    lent: list[str]  # all the outputs that its block lends


class Look(Struct, frozen=True):
    show: list[str]
    labels: Labels = field(default_factory=Labels)
    figure: FigureKeys = field(default_factory=FigureKeys)
    tables: TableLook = field(default_factory=TableLook)
    outputs: dict[str, OutputKeys] = {}
    style: Style = field(default_factory=Style)
    spellings: Spellings = []
    intended_changes: list[IntendedChange] = []
    borrowed: list[Borrowed] = []
    gives_cutoffs: bool = False

    def subject(self, computed: Computed) -> Subject[Any]:
        record = as_typed(computed.record, self.spellings)
        if computed.later_changes:
            record = replace(record, values=_OlderValues(record.values))
        words = self.labels, self.figure, self.tables, self.outputs, self.style
        borrowed = list(map(_part, self.borrowed))
        return Subject(computed.keys, record, *words, borrowed, self.gives_cutoffs)


def _part(borrowed: Borrowed) -> Figure | Table:
    """Make another block's figure or table. Its `figure` words stay with its main one."""
    subject, show = borrowed.look.subject(borrowed.computed), borrowed.look.show
    shown = parts_of(subject, show)
    wanted = borrowed.id.removesuffix("-1")
    if wanted not in {each.id for each in shown}:
        if any(isinstance(each.part, Figure) for each in shown):
            words = dict.fromkeys(("title", "caption", "x_label", "y_label", "x_range", "y_range"))
            subject = replace(subject, figure=replace(subject.figure, annotations=[], **words))
        shown = parts_of(subject, list(dict.fromkeys([*show, *borrowed.lent])))
    part = next((each.part for each in shown if each.id == wanted), None)
    ids = [e.id for e in shown if e.output == borrowed.id and isinstance(e.part, Figure | Table)]
    if len(ids) > 1:
        names = ", ".join(f"`{name}-1`" if name == borrowed.id else f"`{name}`" for name in ids)
        kind = "tables" if isinstance(part, Table) else "figures"
        raise InputError(
            f"`{borrowed.id}` is {len(ids)} {kind}. List each that you want: {names}.",
            "panels",
        )
    if not isinstance(part, Figure | Table):
        raise InputError(
            f"`{borrowed.id}` is not a figure or table of that block, or it is withheld."
        )
    if isinstance(part, Table):  # whom each analysis is of is often all that differs
        with styled(subject.style):
            return replace(part, notes=list(dict.fromkeys([*selection(subject), *part.notes])))
    return part


def as_typed(record: Record, spellings: Spellings) -> Record:
    """Print given numbers as they were typed: 13.50, or 1e-3."""
    if not (typed := dict(spellings)):
        return record
    values = {
        name: replace(value, text=typed[value.value])
        for name, value in record.values.items()
        if value.given and isinstance(value.value, int | float) and value.value in typed
    }
    return replace(record, values=record.values | values)
