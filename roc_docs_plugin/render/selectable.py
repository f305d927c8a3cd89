"""Give the numbers in generated tables and paragraphs their names and full values.

A table's cells know their values. A paragraph is plain text, so its view is run once more with
values that cite themselves. A sentence takes those citations only if it is otherwise the same, so
what prints never changes.
"""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from copy import copy
from html import escape
from typing import Any

from markupsafe import Markup
from msgspec.structs import replace

from roc_docs_plugin.render.views.citing import NUMBER, cited_numbers, uncited
from roc_docs_plugin.render.views.formatting import in_full
from roc_docs_plugin.render.views.notes import sentences_of
from roc_docs_plugin.render.views.parts import Cell, Part, Prose, Shown, Table
from roc_docs_plugin.render.views.showing import cited_parts, parts_of, with_other_values
from roc_docs_plugin.render.views.subject import Subject
from roc_docs_plugin.render.views.typesetting import Printed
from roc_engine.results.record import Value

# A longer listing would double its page's size, and its CSV has the full values.
_LONGEST_LISTING = 20


def named_parts(subject: Subject[Any], show: Sequence[str]) -> tuple[list[Shown], dict[str, Part]]:
    """Make the parts and, by their ids, the tables and paragraphs with HTML for their text."""
    # As a copy, each value is known by its identity even if two names shared it.
    values = {name: copy(value) for name, value in _results(subject).items()}
    names = {id(value): name for name, value in values.items()}
    shown = parts_of(with_other_values(subject, values), show)
    cited = _cited_prose(subject, shown, values)

    def cell(own: Cell) -> Cell:
        if subject.borrowed:
            return _borrowed(own)
        return own if own.reason else Cell(_named(own.text, names), _named(own.detail, names))

    found: dict[str, Part] = {}
    for name, _, part in shown:
        if isinstance(part, Table):
            found[name] = replace(part, rows=[list(map(cell, row)) for row in part.cells])
        elif isinstance(part, Prose) and isinstance(twin := cited.get(name), Prose):
            found[name] = _prose(part, twin, values)
    return shown, found


def _cited_prose(
    subject: Subject[Any], shown: Sequence[Shown], names: Iterable[str]
) -> dict[str, Part]:
    outputs = list(dict.fromkeys(each.output for each in shown if isinstance(each.part, Prose)))
    if not outputs:
        return {}
    # Without the tables, a choice of their columns would be refused.
    subject = replace(subject, table=replace(subject.table, columns=None))
    with suppress(ValueError, LookupError):  # a view may read a number back from its text
        return {each.id: each.part for each in cited_parts(subject, outputs, names)}
    return {}


def _results(subject: Subject[Any]) -> dict[str, Value]:
    short = {n: rows for n, rows in subject.record.tables.items() if len(rows) <= _LONGEST_LISTING}
    values = replace(subject.record, tables=short).named()
    return {name: value for name, value in values.items() if _is_result(value)}


def _is_result(value: Value) -> bool:
    return isinstance(value.value, int | float) and value.kind not in ("setting", "text")


def _named(text: str, names: Mapping[int, str]) -> str:
    """Mark the numbers in a cell's text. `names` are by the identity of each value."""
    if not isinstance(text, Printed):
        return text
    known = [(own.lstrip("<> "), value) for own, value in text.numbers if id(value) in names]
    pieces, numbers = NUMBER.split(escape(text, quote=False)), [number for number, _ in known]
    # If a label has the same digits, as in "Reader 2: ≥ 2", either could be the value.
    for number, value in [own for own in known if pieces.count(own[0]) == numbers.count(own[0])]:
        pieces[pieces.index(number)] = _span(number, names[id(value)], value)
    return Markup("".join(pieces))


def _span(number: str, name: str, value: Value) -> str:
    return f'<span title="{escape(name)} = {_in_full(value)}">{number}</span>'


def _borrowed(cell: Cell) -> Cell:
    """Give the full values of a cell from another block, which alone knows their names."""
    values = [v for text in cell[:2] if isinstance(text, Printed) for v in text.values.values()]
    if cell.reason or not values or not all(map(_is_result, values)):
        return cell
    title = f"In full: {'; '.join(map(_in_full, values))}"
    return cell._replace(text=Markup('<span title="{}">{}</span>').format(title, cell.text))


def _in_full(value: Value) -> str:
    is_cut = value.printable and not value.given
    return in_full(value) + (", with further digits private" if is_cut else "")


def _prose(prose: Prose, cited: Prose, values: Mapping[str, Value]) -> Prose:
    twins: dict[str, str] = {}
    for sentence in (own for text in cited.paragraphs for own in sentences_of(text)):
        # Two sentences that read alike cannot be told apart.
        plain = uncited(sentence)
        twins[plain] = sentence if twins.get(plain, sentence) == sentence else plain
    paragraphs = [
        Markup(" ").join(_html(own, twins.get(own, own), values) for own in sentences_of(text))
        for text in prose.paragraphs
    ]
    return replace(prose, paragraphs=paragraphs)


def _html(plain: str, cited: str, values: Mapping[str, Value]) -> str:
    if cited == plain or uncited(cited) != plain:
        return plain
    html = escape(cited, quote=False)
    return Markup(cited_numbers(html, lambda number, name: _span(number, name, values[name])))
