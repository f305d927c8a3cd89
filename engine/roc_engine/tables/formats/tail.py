"""Find where a text file's table ends and its footnotes begin."""

from collections.abc import Sequence

from roc_engine.keys.spelling import as_number, is_missing, tidy
from roc_engine.tables.formats.footnotes import (
    FOOTNOTES_WITHIN,
    Roles,
    is_marked,
    records,
    table_length,
)
from roc_engine.tables.formats.header import Rows
from roc_engine.tables.formats.layout import Layout, parsed_rows

_TAIL_BYTES = 1 << 16


def table_end(text: bytes, layout: Layout, roles: Roles) -> int:
    """Return the first byte of the footnotes, or the length of a text that has none."""
    tail = _last_rows(text, layout.start)
    rows = list(parsed_rows([row.decode() for row in tail], layout.separator, layout.escape))
    if len(rows) != len(tail):  # a stray quote, which parsing the whole file reports
        return len(text)
    last_rows, first_rows = _prose_joined(rows, layout), _prose_joined(layout.first_rows, layout)
    return len(text) - sum(map(len, tail[table_length(last_rows, first_rows, roles) :]))


def _last_rows(text: bytes, start: int) -> list[bytes]:
    """Return the last lines, joined where a quoted cell spans several."""
    lines = text[max(start, len(text) - _TAIL_BYTES) :].splitlines(keepends=True)
    if len(text) - start > _TAIL_BYTES:
        lines = lines[1:]  # cut short
    rows, pending = [], b""
    for line in reversed(lines[-FOOTNOTES_WITHIN:]):
        pending = line + pending
        if pending.count(b'"') % 2 == 0:
            rows.append(pending)
            pending = b""
    return rows[::-1]


def _prose_joined(rows: Rows, layout: Layout) -> list[Sequence[str]]:
    """Return the rows, with a sentence in one cell although the separator cut it up."""
    width = len(layout.names)
    full = [row for row in records(layout.first_rows) if len(row) == width]
    known = {tidy(cell) for row in full for cell in row}
    is_padded = 2 * sum(row[1].startswith(" ") for row in full) >= len(full)

    def is_sentence(row: Sequence[str]) -> bool:
        if not layout.is_spaced:
            has_prose_commas = not is_padded and all(cell[:1] in ("", " ") for cell in row[1:])
            return has_prose_commas and len(row) > 1 and " " in tidy(row[0])
        if is_marked(" ".join(row)):
            return len(row) != width or known.isdisjoint(row)
        return len(row) != width and not any(cell in known or _is_value(cell) for cell in row)

    return [[" ".join(row)] if is_sentence(row) else row for row in rows]


def _is_value(cell: str) -> bool:
    return is_missing(cell) or as_number(cell) is not None
