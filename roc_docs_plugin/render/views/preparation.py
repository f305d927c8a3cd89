"""Say in words how a table was put together, and how its defined columns were made."""

from collections.abc import Iterator
from pathlib import PureWindowsPath
from typing import Any

from roc_docs_plugin.render.views.subject import Subject, counted, joined
from roc_docs_plugin.render.views.typesetting import typeset_note
from roc_engine.expressions.wording import in_words
from roc_engine.keys.columns import asked_columns
from roc_engine.keys.data import TableKeys
from roc_engine.keys.equation import Equation
from roc_engine.keys.preparing import (
    ONE_ROW,
    CutKeys,
    Definition,
    OtherTable,
    Recode,
    as_list,
    behind,
)

PICKED_OUT = f"filtered.{ONE_ROW}"


def table_name(table: OtherTable) -> str:
    """Name a sheet or a file, without its folders."""
    file = PureWindowsPath(table.data).name if table.data else ""
    return " of ".join(filter(None, [table.sheet and f"the sheet {table.sheet}", file]))


def combining(subject: Subject[Any], keys: TableKeys, prefix: str) -> Iterator[str]:
    """Complete "We …" for `stack`, and for each join."""
    for name, tables in (keys.stack or {}).items():
        each = [
            f"{table_name(own) or 'the main table'} (“{subject.level_label(name, label)}”)"
            for label, own in tables.items()
        ]
        yield f"combined the records of {joined(each)}"
    for join, own in zip(keys.joins, keys.join_prefixes, strict=True):
        other, by = table_name(join), joined(list(map(subject.column_label, join.pairs)))
        counts = {"unmatched": "had no match there", "unused": "there matched none"}
        facts = [
            f"{counted(subject.text(name), 'record')} {fact}"
            for count, fact in counts.items()
            if subject.number(name := prefix + own + count)
        ]
        yield f"linked the records to {other} by {by}: {', and '.join(facts) or 'all had a match'}"


def definitions(subject: Subject[Any], keys: TableKeys) -> Iterator[str]:
    """Complete "We …" for each defined column that the analysis uses."""
    if not keys.define:
        return
    given = [column.given for own in (subject.keys, keys) for column in asked_columns(own).values()]
    names = [
        *(subject.keys.where or {}),
        *(keys.where or {}),
        *(keys.one_row.columns if keys.one_row else ()),
    ]
    for column in (column for column in given if isinstance(column, str)):
        names += model.columns if (model := Equation.parse(column)) else [column]
    used = {own for name in names for own in behind(keys.define, name)}
    yield from (_defined(subject, name, own) for name, own in keys.define.items() if name in used)


def _defined(subject: Subject[Any], name: str, definition: Definition) -> str:
    label = subject.column_label
    if isinstance(definition, CutKeys):
        ranges = CutKeys(cut="", at=definition.at).levels
        groups = [subject.level_label(definition.cut, own) for own in ranges]
        if definition.labels:
            groups = [f"“{a}” ({b})" for a, b in zip(definition.levels, groups, strict=True)]
        return f"divided {label(definition.cut)} into the groups {joined(groups)}"
    if isinstance(definition, Recode):
        each = [f"“{new}” ({joined(as_list(old), 'or')})" for new, old in definition.to.items()]
        return f"grouped {label(definition.recode)} as {joined(each)}"
    words = in_words(definition, label).removeprefix("defined as ")
    return f"defined {label(name)} as {typeset_note(words)}"


def one_row(subject: Subject[Any], keys: TableKeys) -> str:
    """Say which row `one_row` keeps: `the last by visit date for each patient`."""
    assert keys.one_row is not None
    order, per = (
        map(subject.column_label, own) for own in (keys.one_row.order, as_list(keys.one_row.per))
    )
    return f"the {keys.one_row.end} by {joined(list(order))} for each {joined(list(per))}"
