"""Make the parts that a block shows, each under a name that every format knows it by."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from msgspec.structs import asdict, replace

from roc_docs_plugin.config.presentation import TableLook
from roc_docs_plugin.privacy.gate import Formats, with_values
from roc_docs_plugin.render.figures.chart import Chart
from roc_docs_plugin.render.views import view_of, weighting
from roc_docs_plugin.render.views.choices import table_look, with_choices
from roc_docs_plugin.render.views.citing import Cited, citations_in
from roc_docs_plugin.render.views.notes import with_notes
from roc_docs_plugin.render.views.parts import Part, Prose, Shown, Warnings
from roc_docs_plugin.render.views.subject import Subject
from roc_docs_plugin.render.views.typesetting import styled
from roc_engine.errors import InputError, suggestion
from roc_engine.results.curves import aliases
from roc_engine.results.record import Value

_OF_ROWS = "This could show single participants of a file that is not published."


def parts_of(subject: Subject[Any], show: Sequence[str]) -> list[Shown]:
    """Make the outputs in order, with the author's settings and the warnings about them."""
    if subject.record.is_withheld:
        return [Shown("warnings", "", Warnings(subject.remarks("warning")))] if show else []
    with styled(subject.style):
        return with_choices(_shown(subject, show), subject)


def _shown(subject: Subject[Any], show: Sequence[str]) -> list[Shown]:
    known = [name for curve in subject.curves for name in (curve.label, *aliases(curve)) if name]
    for name in subject.figure.curves:
        # A curve that was left out for privacy may still have its label here.
        if name not in known and not any(n.code == "group-left-out" for n in subject.record.notes):
            message = f"there is no curve `{name}`. {suggestion(name, known)}"
            raise InputError(message, "figure", "curves", name)
    outputs = view_of(subject.record.method).outputs
    unsaid = {note.code for note in subject.record.notes}
    shown: list[Shown] = []
    for name in show:
        parts = _parts(subject, name)
        if parts and (texts := subject.remarks("warning", unsaid & outputs[name].claims(subject))):
            parts[0] = with_notes(parts[0], texts)
            unsaid -= outputs[name].claims(subject)
        if "imputations" in subject and shown:  # the first part has the full note
            pooled = f"The results are pooled over {subject.text('imputations')} imputed data sets."
            parts = [with_notes(own, [pooled]) if isinstance(own, Chart) else own for own in parts]
        shown += [Shown(_id(name, at), name, part) for at, part in enumerate(parts, 1)]
    unclaimed = unsaid.difference(*(output.warnings for output in outputs.values()))
    # An output that is asked for and has nothing to show still owes its warnings.
    unclaimed |= unsaid & {code for name in show for code in outputs[name].claims(subject)}
    if show and (texts := subject.remarks("warning", unclaimed)):
        first = shown[0] if shown else Shown("warnings", "", Warnings([]))
        shown[:1] = [first._replace(part=with_notes(first.part, texts))]
    return shown


def _id(output: str, number: int) -> str:
    return output if number == 1 else f"{output}-{number}"


def _parts(subject: Subject[Any], name: str) -> list[Part]:
    output = view_of(subject.record.method).outputs[name]
    if any(withheld.rpartition(".")[2] in output.needs for withheld in subject.record.withheld):
        return [Prose("Withheld", [f"{output.description} {_OF_ROWS}"])]

    # An output's own settings reach all its parts, and those of `cutoffs-2` only that one.
    usual = table_look(subject, name)

    def made(table: TableLook) -> Sequence[Part]:
        digits = {key: getattr(table, key) for key in ("digits", "percent_digits")}
        own = replace(subject.style, **{k: v for k, v in digits.items() if v is not None})
        with styled(own):
            return [
                weighting.with_statement(subject, part)
                for part in output.parts(replace(subject, table=table, style=own))
            ]

    parts = list(made(usual))
    for at in range(len(parts)):
        if (table := table_look(subject, name, _id(name, at + 1))) != usual:
            parts[at] = made(table)[at]
    return parts


def printed_formats(subject: Subject[Any], show: Sequence[str], names: Iterable[str]) -> Formats:
    """Ask a block's parts which of these values they print, and in which formats."""
    return citations_in([each.part for each in cited_parts(subject, show, names)])


def cited_parts(subject: Subject[Any], show: Sequence[str], names: Iterable[str]) -> list[Shown]:
    """Make the outputs with a citation after each of these values. Without any, make none."""
    values = subject.record.named()
    if not (cited := {name: Cited(**asdict(values[name]), name=name) for name in names}):
        return []
    return parts_of(with_other_values(subject, cited), show)


def with_other_values(subject: Subject[Any], values: Mapping[str, Value]) -> Subject[Any]:
    """Put these in place of a subject's values of the same names."""
    record = with_values(subject.record, values)
    # An old result's values have their own type, which supplies the names that they lack.
    record = replace(record, values=type(subject.record.values)(record.values))
    return replace(subject, record=record)
