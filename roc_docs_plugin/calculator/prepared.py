"""Offer the columns that `stack`, `join` and `define` in “More settings” add to a table."""

from typing import Any

from roc_docs_plugin.calculator.columns import likely_header, offer
from roc_docs_plugin.calculator.form import OfferedColumn
from roc_engine.errors import InputError
from roc_engine.keys.checking import check, fields
from roc_engine.keys.data import TableKeys
from roc_engine.keys.limits import Limits
from roc_engine.keys.spelling import loose_name
from roc_engine.tables.fetching import fetch
from roc_engine.tables.formats.header import Rows


def with_prepared(
    offered: list[OfferedColumn], given: dict[str, Any], tops: dict[str, Rows], limits: Limits
) -> list[OfferedColumn]:
    """Return the columns of the prepared table. `given` are the settings, with `data`."""
    keys = check(TableKeys, {k: v for k, v in given.items() if k in fields(TableKeys)}, arrays=True)
    if not keys.is_prepared:
        return offered
    if keys.own_data[1:]:
        raise InputError("the calculator reads one file. Put each table on a sheet of it.", "more")
    headers = {loose_name(title): likely_header(top) for title, top in tops.items()}
    names = [*keys.stack] if keys.stack else [own.name for own in offered]
    for table in (*keys.stacked, *keys.joins):
        names += getattr(table, "columns", None) or headers.get(loose_name(table.sheet or ""), [])
    found = []
    for name in dict.fromkeys(filter(None, [*names, *(keys.define or ())])):
        try:
            found.append(offer(fetch(keys, {("column",): name}, limits)[1]["column",], name))
        except InputError as error:
            # A column with a fault of its own is in nobody's way until it is picked.
            if any(fault.key != ("column",) for fault in error.faults):
                raise
            found.append(OfferedColumn(name))
    return found
