"""Give the numbers in generated tables and paragraphs their names and full values.

A view writes plain text, so it is run once more with values that cite themselves. A cell or
sentence takes those citations only if it is otherwise the same, so what prints never changes.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from markupsafe import Markup, escape
from msgspec.structs import replace

from roc_docs_plugin.render.views.citing import cited_numbers, uncited
from roc_docs_plugin.render.views.formatting import in_full
from roc_docs_plugin.render.views.notes import sentences_of
from roc_docs_plugin.render.views.parts import Cell, Part, Prose, Shown, Table
from roc_docs_plugin.render.views.showing import cited_parts
from roc_docs_plugin.render.views.subject import Subject
from roc_docs_plugin.render.views.typesetting import Printed
from roc_engine.results.record import Value

# A longer listing would double its page's size, and its CSV has the full values.
_LONGEST_LISTING = 20


def with_named_numbers(subject: Subject[Any], shown: Sequence[Shown]) -> dict[str, Part]:
    """Return the tables and paragraphs by their ids, with HTML in place of their plain text."""
    worded = [each for each in shown if isinstance(each.part, Table | Prose)]
    short = {n: rows for n, rows in subject.record.tables.items() if len(rows) <= _LONGEST_LISTING}
    values = replace(subject.record, tables=short).named() if worded else {}
    numbers = [name for name, value in values.items() if _is_result(value)]
    cited: dict[str, Part] = {}
    with suppress(ValueError, LookupError):  # a view may read a number back from its text
        outputs = list(dict.fromkeys(each.output for each in worded))
        cited = {each.id: each.part for each in cited_parts(subject, outputs, numbers)}
    found: dict[str, Part] = {}
    for name, _, part in worded:
        if isinstance(part, Table) and subject.borrowed:
            found[name] = replace(part, rows=[list(map(_borrowed, row)) for row in part.cells])
        elif isinstance(part, Table) and isinstance(twin := cited.get(name), Table):
            found[name] = _table(part, twin, values)
        elif isinstance(part, Prose) and isinstance(twin := cited.get(name), Prose):
            found[name] = _prose(part, twin, values)
    return found


def _is_result(value: Value) -> bool:
    return isinstance(value.value, int | float) and value.kind not in ("setting", "text")


def _table(table: Table, cited: Table, values: Mapping[str, Value]) -> Table:
    def cell(plain: Cell, twin: Cell) -> Cell:
        if plain.reason:
            return plain
        return Cell(_html(plain.text, twin.text, values), _html(plain.detail, twin.detail, values))

    if list(map(len, table.cells)) != list(map(len, cited.cells)):
        return table
    rows = zip(table.cells, cited.cells, strict=True)
    return replace(table, rows=[list(map(cell, row, twin)) for row, twin in rows])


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
    def named(number: str, name: str) -> str:
        return f'<span title="{escape(name)} = {_in_full(values[name])}">{number}</span>'

    if cited == plain or uncited(cited) != plain:
        return plain
    return Markup(cited_numbers(str(escape(cited)), named))
