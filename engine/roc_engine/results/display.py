"""Lay out a result's values as rows: for a terminal, a notebook and a data frame."""

import re
from collections.abc import Mapping, Sequence
from html import escape
from typing import Any, NamedTuple

from roc_engine.results.record import Value

PARTS = ("low", "high", "se", "p")

_LEFT_OUT = re.compile(r"(^|\.)(filtered|excluded\.\w+)$")


class ValueRow(NamedTuple):
    """A named value, with those of its `PARTS` that it has."""

    name: str
    value: Value
    parts: dict[str, Value]


def value_rows(values: Mapping[str, Value]) -> list[ValueRow]:
    """Return a row for each value, with `auc.low` and the like folded into the row of `auc`."""

    def is_part(name: str) -> bool:
        whole, _, last = name.rpartition(".")
        return last in PARTS and whole in values and not is_part(whole)

    return [
        ValueRow(name, value, {p: values[f"{name}.{p}"] for p in PARTS if f"{name}.{p}" in values})
        for name, value in values.items()
        if not is_part(name)
    ]


def short_number(number: float, digits: int = 4) -> str:
    """Round a number to so many significant digits, or to more if it would pass for 1.

    >>> short_number(0.93751), short_number(0.99996), short_number(123456.7)
    ('0.9375', '0.99996', '123457')
    """
    if abs(number) < 1e15 and (number == round(number) or abs(number) >= 10**digits):
        return f"{number:.0f}"
    text = f"{number:#.{digits}g}".removesuffix(".")
    return short_number(number, digits + 1) if float(text) == 1 else text


def as_lines(rows: list[ValueRow], notes: Sequence[str]) -> str:
    """Return the rows as aligned text, with the notes below."""
    table = _printed_rows(rows)
    width = max((len(name) for name, *_ in table), default=0)
    lines = [
        f"{name:{width}}  {value}{interval and f' ({interval})'}{se and f', SE {se}'}"
        f"{p and f', p = {p}'}"
        for name, value, interval, se, p in table
    ]
    return "\n".join([*lines, *(f"Note: {note}" for note in notes)])


def as_html_table(rows: list[ValueRow], notes: Sequence[str]) -> str:
    """Return the rows as an HTML table, with the notes above."""
    head = "".join(f"<th>{title}</th>" for title in ("Name", "Value", "Interval", "SE", "p"))
    body = "".join(
        f'<tr><th style="text-align: left">{escape(name)}</th>'
        + "".join(f"<td>{escape(cell)}</td>" for cell in cells)
        + "</tr>"
        for name, *cells in _printed_rows(rows)
    )
    said = "".join(f"<p>Note: {escape(note)}</p>" for note in notes)
    return f"{said}<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"


def as_frame(rows: list[ValueRow]) -> Any:
    """Return the rows as a pandas data frame, whose numbers are not rounded."""
    import pandas as pd

    def number(value: Value | None) -> Any:
        return None if value is None or isinstance(value.plain, str) else value.plain

    numbers = {"value": [number(row.value) for row in rows]}
    numbers |= {part: [number(row.parts.get(part)) for row in rows] for part in PARTS}
    frame = pd.DataFrame(numbers, pd.Index([row.name for row in rows], name="name"), dtype=float)
    texts = [row.value.plain if isinstance(row.value.plain, str) else None for row in rows]
    return frame.assign(text=texts, reason=list(map(_first_reason, rows)))


def _first_reason(row: ValueRow) -> str | None:
    return next((v.reason for v in (row.value, *row.parts.values()) if v.value is None), None)


def _printed_rows(rows: list[ValueRow]) -> list[tuple[str, str, str, str, str]]:
    """Print each row's cells, and skip the reasons for leaving people out that apply to nobody."""
    table = []
    for name, value, parts in rows:
        if value.value == 0 and _LEFT_OUT.search(name):
            continue
        low, high, se, p = (_printed(parts.get(part)) for part in PARTS)
        interval = f"{low} to {high}" if low and high else ""
        if value.value is not None and "low" in parts and not interval:
            interval = f"no interval: {parts['high' if low else 'low'].reason}"
        table.append((name, _printed(value) or f"not defined: {value.reason}", interval, se, p))
    return table


def _printed(value: Value | None) -> str:
    if value is None or value.value is None:
        return ""
    # A rounded threshold would classify other rows.
    is_rounded = isinstance(value.plain, float) and value.kind not in ("threshold", "setting")
    return short_number(float(value.plain or 0)) if is_rounded else value.text or str(value.plain)
