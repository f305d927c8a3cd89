"""Say in words how a table was put together, and how its defined columns were made."""

from collections.abc import Iterator
from pathlib import PureWindowsPath
from typing import Any

from roc_docs_plugin.render.views.subject import Subject, joined
from roc_engine.keys.columns import asked_columns
from roc_engine.keys.data import TableKeys
from roc_engine.keys.preparing import ONE_ROW, OtherTable, as_list, behind

PICKED_OUT = f"filtered.{ONE_ROW}"


def table_name(table: OtherTable) -> str:
    """Name a sheet or a file, without its folders."""
    file = PureWindowsPath(table.data).name if table.data else ""
    return " of ".join(filter(None, [table.sheet and f"the sheet {table.sheet}", file]))


def combining(subject: Subject[Any], keys: TableKeys, prefix: str) -> Iterator[str]:
    """Write a sentence for `stack`, and one for each join."""
    for name, tables in (keys.stack or {}).items():
        each = [
            f"“{label}” for {table_name(own) or 'the main table'}" for label, own in tables.items()
        ]
        yield f"The tables were stacked, with {subject.column_label(name)} {joined(each)}."
    for join, own in zip(keys.joins, keys.join_prefixes, strict=True):
        other, by = table_name(join), joined(list(map(subject.column_label, join.pairs)))
        counts = {"unmatched": "had no match there", "unused": "there matched none"}
        facts = [
            f"{subject.text(name)} {'row' if rows == 1 else 'rows'} {fact}"
            for count, fact in counts.items()
            if (rows := subject.number(name := prefix + own + count))
        ]
        yield f"Rows were matched to {other} by {by}: {', and '.join(facts) or 'all had a match'}."


def definitions(subject: Subject[Any], keys: TableKeys) -> Iterator[str]:
    """Write a sentence for each defined column that the analysis uses."""
    if not keys.define:
        return
    # Most builds have no use for these, which take milliseconds to load.
    from roc_engine.expressions.wording import in_words
    from roc_engine.keys.equation import Equation

    given = [column.given for own in (subject.keys, keys) for column in asked_columns(own).values()]
    names = [
        *(subject.keys.where or {}),
        *(keys.where or {}),
        *(keys.one_row.columns if keys.one_row else ()),
    ]
    for column in (column for column in given if isinstance(column, str)):
        names += model.columns if (model := Equation.parse(column)) else [column]
    used = {own for name in names for own in behind(keys.define, name)}
    for name in (name for name in keys.define if name in used):
        words = in_words(keys.define[name], subject.column_label)
        yield subject.at_start(f"{subject.column_label(name)} was {words}.")


def one_row(subject: Subject[Any], keys: TableKeys) -> str:
    """Say which row `one_row` keeps: `the last by visit date for each patient`."""
    assert keys.one_row is not None
    order, per = (
        map(subject.column_label, own) for own in (keys.one_row.order, as_list(keys.one_row.per))
    )
    return f"the {keys.one_row.end} by {joined(list(order))} for each {joined(list(per))}"
