"""A table as CSV: one number a cell, at full precision."""

import csv
import io
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import count
from urllib.parse import quote

from roc_docs_plugin.render.views.parts import Cell, Table
from roc_docs_plugin.render.views.typesetting import Printed, with_hyphen
from roc_engine.keys.spelling import guarded
from roc_engine.results.record import Value

_LEVEL = re.compile(r",? ?\(?(\d[\d.,]*% CI)\)?$")

Column = tuple[str, list[str]]


def table_csv(table: Table) -> bytes:
    columns: list[Column] = []
    for at, cells in enumerate(zip(*table.cells, strict=True)):
        heading, texts = table.header[at], [cell.text for cell in cells]
        # A column of intervals is headed by their level, and belongs to the column before it.
        is_interval = heading and any(key.startswith(heading) for t in texts for key in _values(t))
        columns += _columns(table.header[at - 1] if is_interval and at else heading, cells, at == 0)
    distinct: dict[str, list[str]] = {}
    for heading, entries in columns:
        if any(entries) or not distinct:
            names = (f"{heading} {n}" if n > 1 else heading for n in count(1))
            distinct[next(name for name in names if name not in distinct)] = entries
    saved = io.StringIO()
    rows = zip(*([guarded(heading), *cells] for heading, cells in distinct.items()), strict=True)
    csv.writer(saved).writerows(rows)
    # The mark tells Excel that this is UTF-8.
    return saved.getvalue().encode("utf-8-sig")


def csv_address(content: bytes) -> str:
    """Write a CSV file into the address of its link."""
    return f"data:text/csv,{quote(content, safe=',')}"


def _values(text: str) -> Mapping[str, Value]:
    return text.values if isinstance(text, Printed) else {}


def _columns(heading: str, cells: Sequence[Cell], is_first: bool) -> Iterator[Column]:
    """Give the words, each kind of number, and the small print a column each."""
    rows = []
    for cell in cells:
        values, details = _values(cell.text), _values(cell.detail)
        is_words = not values or (is_first and "" not in values)
        row = {"": _words(cell.text)} if is_words else {}
        for key, value in values.items():
            row[key] = _number(value)
        for key, value in details.items():
            row[key or "detail"] = _number(value)
        if cell.detail and not details:
            row["note"] = _words(cell.detail)
        rows.append(row)
    keys = dict.fromkeys(key for row in rows for key in row)
    for key in keys:
        yield _heading(heading, key, len(keys) > 1), [row.get(key, "") for row in rows]


def _heading(heading: str, key: str, is_split: bool) -> str:
    """Head one of a column's parts. Only the limits keep the level, as in “AUC 95% CI lower”."""
    heading = heading.replace("\xa0", " ")
    if is_split and (level := _LEVEL.search(heading)):
        heading = heading.replace(level[0], "")
        key = f"{level[1]} {key}" if key in ("lower", "upper") else key
    return f"{heading} {key}".strip()


def _words(text: str) -> str:
    return "" if text == "–" else guarded(with_hyphen(text.replace("\xa0", " ").strip()))


def _number(value: Value) -> str:
    if value.value is None:
        return ""
    return guarded(str(value.value)) if value.kind == "text" else str(value.value)
