"""The parts that a block shows, each under a name that every format knows it by."""

from collections.abc import Mapping, Sequence
from typing import Any

from msgspec.structs import astuple, replace

from roc_docs_plugin.config.presentation import TableLook
from roc_docs_plugin.render.views import view_of
from roc_docs_plugin.render.views.choices import table_look, with_choices
from roc_docs_plugin.render.views.formatting import Watched
from roc_docs_plugin.render.views.hidden_columns import with_values, without_hidden_scores
from roc_docs_plugin.render.views.parts import Part, Prose, Shown, Warnings
from roc_docs_plugin.render.views.subject import Subject
from roc_docs_plugin.render.views.typesetting import styled
from roc_engine.errors import InputError, suggestion
from roc_engine.results.curves import aliases
from roc_engine.results.record import Record

_OF_ROWS = "This could show single people of a file that is not published."


def parts_of(subject: Subject[Any], show: Sequence[str]) -> list[Shown]:
    """The outputs in order, with the author's settings and with the warnings about them."""
    with styled(subject.style):
        return with_choices(_shown(subject, show), subject)


def _shown(subject: Subject[Any], show: Sequence[str]) -> list[Shown]:
    known = [name for curve in subject.curves for name in (curve.label, *aliases(curve)) if name]
    for name in subject.figure.curves:
        if name not in known:
            message = f"there is no curve `{name}`. {suggestion(name, known)}"
            raise InputError(message, "figure", "curves", name)
    outputs = view_of(subject.record.method).outputs
    unsaid = {note.code for note in subject.record.notes}
    shown = []
    for name in show:
        parts = _parts(subject, name)
        shown += [Shown(_id(name, at), name, part) for at, part in enumerate(parts, 1)]
        if parts and (texts := subject.remarks("warning", unsaid & outputs[name].claims(subject))):
            shown.append(Shown(f"{name}-warnings", name, Warnings(texts)))
            unsaid -= outputs[name].claims(subject)
    unclaimed = unsaid.difference(*(output.warnings for output in outputs.values()))
    # An output that is asked for and has nothing to show still owes its warnings.
    unclaimed |= unsaid & {code for name in show for code in outputs[name].claims(subject)}
    if show and (texts := subject.remarks("warning", unclaimed)):
        shown.append(Shown("warnings", "", Warnings(texts)))
    return shown


def _id(output: str, number: int) -> str:
    return output if number == 1 else f"{output}-{number}"


def _parts(subject: Subject[Any], name: str) -> list[Part]:
    output = view_of(subject.record.method).outputs[name]
    if any(withheld.rpartition(".")[2] in output.needs for withheld in subject.record.withheld):
        return [Prose("Withheld", [f"{output.description} {_OF_ROWS}"])]

    # An output's own settings reach all its parts, and those of `cutoffs-2` only that one.
    usual = table_look(subject, name)

    def made(record: Record, table: TableLook) -> Sequence[Part]:
        digits = {key: getattr(table, key) for key in ("digits", "percent_digits")}
        own = replace(subject.style, **{k: v for k, v in digits.items() if v is not None})
        with styled(own):
            return output.parts(replace(subject, record=record, table=table, style=own))

    def with_their_columns(record: Record) -> list[tuple[Part, list[str] | None]]:
        parts = []
        for at, part in enumerate(made(record, usual)):
            table = table_look(subject, name, _id(name, at + 1))
            parts.append((part if table == usual else made(record, table)[at], table.columns))
        return parts

    record = subject.record
    if hides_columns(subject.table, subject.outputs):
        record = without_hidden_scores(record, with_their_columns)
    return [part for part, _ in with_their_columns(record)]


def hides_columns(tables: TableLook, outputs: Mapping[str, TableLook]) -> bool:
    return any(look.columns for look in (tables, *outputs.values()))


def printed_formats(subject: Subject[Any], show: Sequence[str]) -> dict[str, set[str]]:
    """Each value that these outputs print, with its formats, as seen by making them."""
    named = subject.record.named().items()
    watched = {name: Watched(*astuple(value)) for name, value in named}
    parts_of(replace(subject, record=with_values(subject.record, watched)), show)
    return {name: value.formats for name, value in watched.items() if value.formats}
