"""The cell of a Markdown table that a position is in, with its headings."""

import re
from typing import NamedTuple

_BORDER = re.compile(r"(?<!\\)\|")
_RULE = re.compile(r"[> ]*[|:-][|: -]*")  # the line under a table's headings


class TypedCell(NamedTuple):
    before: str  # its text on each side of the position
    after: str
    column_heading: str
    row_heading: str


def cell_at(lines: list[str], number: int, start: int, end: int) -> TypedCell | None:
    """Return the cell around `lines[number][start:end]`, if that line is a table's row."""
    line, top = lines[number], number
    if "|" not in line:
        return None
    while top and "|" in lines[top - 1]:
        top -= 1
    has_rule = top + 1 < len(lines) and _RULE.fullmatch(lines[top + 1])
    if not (has_rule or line.lstrip("> ").startswith("|")):
        return None
    leading, headings = _cells(line[:start]), _cells(lines[top])
    column = len(leading) - 1
    return TypedCell(
        before=leading[-1],
        after=_BORDER.split(line[end:])[0],
        column_heading=headings[column] if column < len(headings) else "",
        row_heading=_cells(line)[0],
    )


def _cells(row: str) -> list[str]:
    return _BORDER.split(row.lstrip("> ").removeprefix("|"))
