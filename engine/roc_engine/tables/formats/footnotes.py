"""Tell the notes under a table from its last rows. Whatever could be a person stays a row."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from roc_engine.errors import KeyPath
from roc_engine.keys.spelling import as_number, tidy
from roc_engine.tables.formats.header import Rows, column_of
from roc_engine.tables.table import OUTCOME

FOOTNOTES_WITHIN = 100  # lines or rows from the end

# A footnote's sign, or a lead-in such as "Source:".
_MARKED = re.compile(r"[*†‡§¹²³]|# |[^\W\d_][^:]*:( |$)")
_SUMMARY = re.compile(r"((grand |sub)?totals?|sum|mean|average|median|sd|min|max|count):?", re.I)


class Roles(NamedTuple):
    """The positions of the columns that bear on what a footnote is."""

    outcome: int | None
    tested: frozenset[int]  # by `where`, which must still find the labels that it names

    @classmethod
    def of(cls, found: Mapping[KeyPath, int]) -> "Roles":
        tested = frozenset(at for key, at in found.items() if key[0] == "where")
        return cls(found.get(OUTCOME), tested)


def is_blank(cells: Sequence[str]) -> bool:
    return not tidy("".join(cells))


def is_marked(text: str) -> bool:
    return _MARKED.match(text) is not None


def records(rows: Rows) -> list[Sequence[str]]:
    """Return the rows that show what the table's cells look like: those that cannot be notes."""
    return [row for row in rows if len(_filled(row)) > 1 and not is_marked(tidy(" ".join(row)))]


def table_length(last_rows: Rows, first_rows: Rows, roles: Roles) -> int:
    """Return how many of a file's last rows, blank ones included, come before its footnotes."""
    above = records(first_rows) or [row for row in first_rows if has_number(row)]
    above = [row for row in above if roles.outcome in _filled(row)] or above
    length = len(last_rows)
    for at in reversed(range(length) if above else ()):
        row = last_rows[at]
        if is_blank(row):
            continue
        is_under_gap = _is_under_gap(last_rows, at)
        if not (_is_total(row, above, roles) or _is_note(row, above, roles.outcome, is_under_gap)):
            break
        length = at
    return length


def _is_total(row: Sequence[str], above: Rows, roles: Roles) -> bool:
    """Return whether a row has no outcome, and a word such as "Total" in place of an id."""
    filled = _filled(row)
    at = min(filled)
    if roles.outcome is None or roles.outcome in filled or at in roles.tested:
        return False
    column = column_of(above, at)
    has_ids = bool(column) and all(any(map(str.isdigit, cell)) for cell in column)
    return has_ids and _SUMMARY.fullmatch(filled[at]) is not None


def _is_note(row: Sequence[str], above: Rows, outcome_at: int | None, is_under_gap: bool) -> bool:
    filled = _filled(row)
    at = min(filled)
    text, column = " ".join(filled.values()), column_of(above, at)
    if has_number(row) or filled[at] in column or not any(map(str.isalpha, text)):
        return False
    # Where the column's own cells start as notes do, that start says nothing.
    has_mark = is_marked(text) and not any(map(is_marked, column))
    if outcome_at is None or outcome_at in filled:
        leftmost = min(min(_filled(record)) for record in above)
        if len(filled) > 1 or at > leftmost or not (is_under_gap or has_mark):
            return False
    if has_mark:
        return True
    if is_under_gap and len(filled) == 1 and text.isalpha() and at != outcome_at:
        return bool(column) and all(as_number(cell) is not None for cell in column)
    # Prose has many more words than the ids, names or labels above it.
    longest = max((len(cell.split()) for cell in column), default=1)
    return len(filled[at].split()) >= 2 * longest + (0 if is_under_gap else 1)


def _is_under_gap(rows: Rows, at: int) -> bool:
    """Return whether only lone cells stand between this row and a blank one above it."""
    sizes = (len(_filled(row)) for row in reversed(rows[:at]))
    return next((size for size in sizes if size != 1), None) == 0


def _filled(row: Sequence[str]) -> dict[int, str]:
    return {at: cell for at, cell in enumerate(map(tidy, row)) if cell}


def has_number(row: Sequence[str]) -> bool:
    return any(as_number(tidy(cell)) is not None for cell in row)
