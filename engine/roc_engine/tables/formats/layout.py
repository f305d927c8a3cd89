"""Find where a text file's table starts, and what separates its cells."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from roc_engine.keys.spelling import tidy, unguarded, usual_mark
from roc_engine.tables.formats.footnotes import has_number, is_blank, records
from roc_engine.tables.formats.header import (
    HEADER_WITHIN,
    SAMPLED_ROWS,
    Rows,
    numbered,
    under_titles,
)
from roc_engine.tables.table import Wanted, named_in

_SEPARATORS = (",", ";", "\t", "|")
# With no names to go by, a comma comes last, for it may be a decimal mark.
_SEPARATORS_UNNAMED = ("\t", ";", "|", ",")
# A cell of aligned text ends at two spaces, or else at any space.
_ALIGNED_CELLS = (rb'(?:"[^"]*"|\S| (?=\S)(?<=\S ))+', rb'(?:"[^"]*"|\S)+')
_NO_BREAK_SPACE = "\u00a0".encode()
_HEAD_BYTES = 1 << 21
_LINE = re.compile(rb"[^\r\n]*(?:\r\n?|\n|$)")


class Layout(NamedTuple):
    separator: str
    escape: str | None
    names: tuple[str, ...]  # one for each cell of a row
    start: int  # the first byte after the header
    lines_before: int  # lines up to there
    has_row_names: bool  # R's write.table gives them no cell in the header
    first_rows: tuple[tuple[str, ...], ...]
    aligned_cell: bytes | None = None  # if given, the rest is about the text after `with_tabs`

    @property
    def file_mark(self) -> str:
        return usual_mark(self.first_rows, self.separator)

    @property
    def is_spaced(self) -> bool:
        return self.separator == " " or self.aligned_cell is not None


class _TextHeader(NamedTuple):
    separator: str
    cells: list[str]
    first_line: int
    end_line: int


def with_tabs(text: bytes, aligned_cell: bytes) -> bytes:
    """Put one tab between the cells of aligned text, line for line."""
    cells = re.compile(aligned_cell).findall
    lines = text.replace(_NO_BREAK_SPACE, b" ").splitlines()
    return b"".join(b"\t".join(cells(line)) + b"\n" for line in lines)


def find_layout(text: bytes, wanted: Wanted, has_header: bool) -> Layout:
    """Find the layout with the most wanted names or, with no header, the one that fits the rows."""
    lines = islice(_LINE.finditer(text, 0, _HEAD_BYTES), 10 * HEADER_WITHIN)
    head = b"".join(line[0] for line in lines)
    plain = _layout(head, _SEPARATORS if has_header else _SEPARATORS_UNNAMED, wanted, has_header)
    if named_in(plain.names, wanted) == len(wanted):
        return plain
    # Spaces come last, or a title that mentions the columns would pass for the header.
    single = _layout(head, (" ",), wanted, has_header)
    aligned = [
        _layout(with_tabs(head, cell), ("\t",), wanted, has_header)._replace(aligned_cell=cell)
        for cell in _ALIGNED_CELLS
    ]
    # Between single spaces a cell can be empty, which padding must not be taken for.
    is_padded = not has_header or "" in single.names[single.has_row_names :]
    spaced = [*aligned, single] if is_padded else [single, *aligned]
    complete = [layout for layout in spaced if named_in(layout.names, wanted) == len(wanted)]
    if complete:
        return min(complete, key=_misfits)
    return plain if len(plain.names) > 1 else aligned[-1]


def _misfits(layout: Layout) -> int:
    return sum(len(row) != len(layout.names) for row in layout.first_rows if not is_blank(row))


def _layout(head: bytes, separators: Sequence[str], wanted: Wanted, has_header: bool) -> Layout:
    raw = head.splitlines(keepends=True)
    lines = [line.decode("utf-8-sig", errors="ignore") for line in raw]
    if has_header:
        header = _find_header(lines, separators, wanted)
    else:
        header = _number_columns(lines, separators)
    body = lines[header.end_line :]
    # R's write.table puts a backslash before a quote in a cell, where CSV would double it.
    escaped = re.search(rf'\\"[^"\r\n{header.separator}]', "".join(body))
    escape = "\\" if escaped and lines[header.first_line].startswith('"') else None
    rows = _first_rows(body, header.separator, escape)
    names, has_row_names = header.cells, False
    if has_header and rows:
        is_quoted = lines[header.first_line][0] == body[0][0] == '"'
        names, has_row_names = _fitted(
            header, list(filter(has_number, records(rows))) or rows, is_quoted
        )
    start = sum(map(len, raw[: header.end_line]))
    first_rows = tuple(map(tuple, rows))
    return Layout(
        header.separator, escape, tuple(names), start, header.end_line, has_row_names, first_rows
    )


def _fitted(header: _TextHeader, rows: Rows, is_quoted: bool) -> tuple[list[str], bool]:
    """Return a name for each cell of a row, and whether the first cell is one of R's row names."""
    names = header.cells
    widths = Counter(map(len, rows))
    width = widths.most_common(1)[0][0]
    if width < len(names) and is_blank(names[width:]):
        return names[:width], False
    if width > len(names) and len(widths) == 1:
        if all(is_blank(row[len(names) :]) for row in rows):
            return names + [""] * (width - len(names)), False
        # R quotes both kinds of name, or else numbers the rows. With commas, rows that are
        # just numbered may rather have been split at a decimal comma.
        is_numbered = header.separator != "," and all(row[0].isdigit() for row in rows)
        if width == len(names) + 1 and (is_quoted or is_numbered):
            return ["", *names], True
    return names, False


def _find_header(lines: list[str], separators: Sequence[str], wanted: Wanted) -> _TextHeader:
    best, most = None, 0
    for header in _candidates(lines, separators):
        found = named_in(header.cells, wanted)
        if found == len(wanted):
            return header
        if found > most:
            best, most = header, found
    # With no name to go by, the first of the widest rows is the one to suggest names from.
    return best or max(
        _candidates(lines, separators),
        key=lambda header: sum(map(bool, header.cells)),
        default=_TextHeader(",", [], 0, 0),
    )


def _candidates(lines: list[str], separators: Sequence[str]) -> Iterator[_TextHeader]:
    for first in range(min(len(lines), HEADER_WITHIN)):
        for separator in separators:
            # The first separator is always tried, for a table may have a single column.
            if separator not in lines[first] + separators[0] and '"' not in lines[first]:
                continue
            reader = csv.reader(lines[first:], delimiter=separator)
            try:
                cells = [unguarded(_unquoted(tidy(cell))) for cell in next(reader)]
            except csv.Error:
                continue
            yield _TextHeader(separator, cells, first, first + reader.line_num)


def _number_columns(lines: list[str], separators: Sequence[str]) -> _TextHeader:
    """Number the columns, by the first separator that cuts most rows alike."""
    for separator in separators:
        rows = _first_rows(lines, separator, None)
        for width, count in Counter(map(len, rows)).most_common(1):
            if width > 1 and 2 * count > len(rows):
                first = _under_titles(lines[:HEADER_WITHIN], separator)
                return _TextHeader(separator, numbered(width), first, first)
    # A single column, once spaces too have failed to cut the lines.
    return _TextHeader(separators[0], numbered(1) if len(separators) == 1 else [], 0, 0)


def _under_titles(lines: list[str], separator: str) -> int:
    """Find where rows without a header start. Excel's `sep=;` and uncut phrases are no rows."""
    rows = [
        []
        if line.startswith("sep=") or (separator not in line and " " in line)
        else line.split(separator)
        for line in lines
    ]
    return under_titles(rows)


def _unquoted(cell: str) -> str:
    """Remove the quotes that a cell keeps when a space comes before them."""
    return cell[1:-1] if len(cell) > 1 and cell[0] == cell[-1] == '"' else cell


def _first_rows(lines: list[str], separator: str, escape: str | None) -> list[list[str]]:
    rows = (row for row in parsed_rows(lines, separator, escape) if not is_blank(row))
    return list(islice(rows, SAMPLED_ROWS))


def parsed_rows(lines: list[str], separator: str, escape: str | None) -> Iterator[list[str]]:
    try:
        yield from csv.reader(lines, delimiter=separator, escapechar=escape)
    except csv.Error:
        return  # parsing the whole file reports it
