"""Blank a private file's scores that stand only in columns which `columns` hides.

A view makes whole tables. Were it given those scores, it would print them, and so let them out.
"""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence

from msgspec import structs

from roc_docs_plugin.render.views.choices import kept_columns, with_columns
from roc_docs_plugin.render.views.formatting import Watched
from roc_docs_plugin.render.views.parts import Part, Table
from roc_docs_plugin.render.views.typesetting import Printed
from roc_engine.results.record import Record, Value

# An output's parts from a record, each with the columns to keep if it is a table.
Making = Callable[[Record], Sequence[tuple[Part, list[str] | None]]]


def without_hidden_scores(record: Record, make: Making) -> Record:
    """The same scores are blank before the privacy gate and after it."""
    stand_ins = {
        name: _stand_in(value) for name, value in record.named().items() if _is_gated(value)
    }
    if not stand_ins:
        return record
    trial = with_values(record, stand_ins)
    in_hidden_cells = {id(value) for part in make(trial) for value in _hidden_values(*part)}
    names = [name for name, value in stand_ins.items() if id(value) in in_hidden_cells]
    if not names:
        return record

    def visible(blank: Collection[str]) -> list[Part]:
        parts = make(_blanked(trial, blank))
        return [with_columns(p, columns) if isinstance(p, Table) else p for p, columns in parts]

    whole = visible(())
    if visible(names) == whole:
        return _blanked(record, names)
    # Some of them also print elsewhere, as in a note.
    unseen: list[str] = []
    for name in names:
        if visible([*unseen, name]) == whole:
            unseen.append(name)
    return _blanked(record, unseen)


def with_values(record: Record, new: Mapping[str, Value]) -> Record:
    """With these in place of the values and the tables' cells of the same names."""

    def swapped(values: dict[str, Value], prefix: str = "") -> dict[str, Value]:
        return {name: new.get(prefix + name, value) for name, value in values.items()}

    tables = {
        table: [swapped(row, f"{table}.{number}.") for number, row in enumerate(rows, 1)]
        for table, rows in record.tables.items()
    }
    return structs.replace(record, values=swapped(record.values), tables=tables)


def _is_gated(value: Value) -> bool:
    is_passing = isinstance(value, Watched) and isinstance(value.value, int | float)
    return value.is_on_scale and not value.given and (is_passing or value.printable is not None)


def _stand_in(value: Value) -> Value:
    """It prints in any format, and unnoticed. It only serves to find where the value would go."""
    return Value(0.0 if value.value is None else value.value, value.kind, text=value.text)


def _blanked(record: Record, names: Collection[str]) -> Record:
    values = record.named()
    blanks = {name: Value(None, values[name].kind, "it is hidden", withheld=True) for name in names}
    return with_values(record, blanks)


def _hidden_values(part: Part, columns: list[str] | None) -> Iterator[Value]:
    if not isinstance(part, Table):
        return
    kept = kept_columns(part, columns)
    for cell in (cell for row in part.cells for at, cell in enumerate(row) if at not in kept):
        for text in (cell.text, cell.detail):
            if isinstance(text, Printed):
                yield from text.values.values()
