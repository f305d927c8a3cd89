"""Set the tables of several analyses side by side in one, as a sensitivity analysis needs."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Literal, TypeVar

from msgspec.structs import replace

from roc_docs_plugin.render.views.notes import merged_notes
from roc_docs_plugin.render.views.parts import Cell, Table
from roc_docs_plugin.render.views.typesetting import Printed

T = TypeVar("T")

_ABSENT, _INDENT = Cell("–"), "\N{EM SPACE}"
# A row's heading, after whatever else tells it from the other rows with that heading.
Place = tuple[object, Cell]


def side_by_side(tables: Mapping[str, Table], layout: Literal["columns", "rows"]) -> Table:
    """Join tables, given by their analyses' names. What one of them lacks is a dash."""
    tables = {name: _with_intervals_inside(table) for name, table in tables.items()}
    header, rows = _in_rows(tables) if layout == "rows" else _in_columns(tables)
    captions = {table.caption for table in tables.values()}
    caption = f"{captions.pop()}, in each analysis" if len(captions) == 1 else ""
    notes = {
        f"{name}:": [*([] if caption else [f"{table.caption}."]), *table.notes]
        for name, table in tables.items()
    }
    return Table(
        "analyses", caption or "Results of each analysis", header, rows, merged_notes(notes)
    )


def _with_intervals_inside(table: Table) -> Table:
    """Move a column of intervals into the cells of its estimates."""
    header, rows = list(table.header), [list(row) for row in table.cells]
    for at in reversed(range(2, len(header))):
        texts = (row[at].text for row in rows)
        if any(
            isinstance(text, Printed) and f"{header[at]} lower" in text.values for text in texts
        ):
            header[at - 1 : at + 1] = [f"{header[at - 1]} ({header[at]})"]
            for row in rows:
                estimate, interval = row[at - 1], row.pop(at)
                row[at - 1] = Cell(estimate.text, interval.text, estimate.reason or interval.reason)
    return replace(table, header=header, rows=rows)


def _in_rows(tables: Mapping[str, Table]) -> tuple[list[str], list[list[Cell]]]:
    """Put each analysis' rows below the last one's."""
    columns = _united(_numbered(table.header) for table in tables.values())
    rows = []
    for name, table in tables.items():
        for row in table.cells:
            own = dict(zip(_numbered(table.header), row, strict=True))
            rows.append([Cell(name), *(own.get(column, _ABSENT) for column in columns)])
    return ["Analysis", *(heading for _, heading in columns)], rows


def _in_columns(tables: Mapping[str, Table]) -> tuple[list[str], list[list[Cell]]]:
    """Give each analysis one column."""
    cells = [dict(_as_column(table)) for table in tables.values()]
    rows = [[at[1], *(own.get(at, _ABSENT) for own in cells)] for at in _united(cells)]
    header = [_heading(name, table) for name, table in tables.items()]
    first = next(iter(tables.values())).header
    return [first[0] if len(first) == 2 else "Measure", *header], rows


def _heading(name: str, table: Table) -> str:
    """Head an analysis' column, keeping what a table's only column says: `Primary (n = 450)`."""
    if len(table.header) != 2:
        return name
    usual = re.match(r"(Estimate|Value|All)\b", heading := table.header[1])
    return name + heading[usual.end() :] if usual else f"{name}: {heading}"


def _as_column(table: Table) -> Iterator[tuple[Place, Cell]]:
    """Yield each of a table's cells with the row that it gets."""
    if len(table.header) == 2:
        above, seen = "", Counter[Place]()
        for heading, cell in table.cells:
            # A level, such as "Yes", is known by the heading above it.
            above = above if heading.text.startswith(_INDENT) else heading.text
            seen[above, heading] += 1
            yield ((above, seen[above, heading]), heading), cell
        return
    indent = _INDENT if len(table.cells) > 1 else ""
    for number, row in enumerate(table.cells):
        for at, ((repeat, words), cell) in enumerate(
            zip(_numbered(table.header), row, strict=True)
        ):
            yield ((number, repeat), Cell(indent + words if at else words)), cell


def _numbered(headings: Iterable[str]) -> list[tuple[int, str]]:
    """Tell equal headings apart by how often each has occurred."""
    seen, numbered = Counter[str](), []
    for heading in headings:
        seen[heading] += 1
        numbered.append((seen[heading], heading))
    return numbered


def _united(lists: Iterable[Iterable[T]]) -> list[T]:
    """List every item once. One that earlier lists lack follows the item that it follows."""
    united: list[T] = []
    for items in lists:
        at = 0
        for item in items:
            if item not in united:
                united.insert(at, item)
            at = united.index(item) + 1
    return united
