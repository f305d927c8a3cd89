"""Tell a row of column names from a first row of data."""

from collections.abc import Iterable, Sequence

from roc_engine.errors import InputError
from roc_engine.keys.spelling import as_number, is_missing, meaning, tidy
from roc_engine.tables.cells import Cells
from roc_engine.tables.table import OUTCOME, DataTable, Wanted

HEADER_WITHIN = 100  # lines or rows
SAMPLED_ROWS = 50

# A number that is this many times a column's range away from its values is not one of them.
_FAR = 5

Rows = Sequence[Sequence[str]]


def numbered(width: int) -> list[str]:
    """Return the names of columns under `header: false`."""
    return [str(number) for number in range(1, width + 1)]


def under_titles(rows: Iterable[Sequence[str]]) -> int:
    """Find where rows without a header start: under any lone phrases above a blank row."""
    start = 0
    for at, row in enumerate(rows):
        cells = list(filter(None, map(tidy, row)))
        if not cells:
            start = at + 1
        elif len(cells) > 1 or " " not in cells[0]:
            break
    return start


def require_numbers(wanted: Wanted, width: int, source: str) -> None:
    """Refuse a name that is not a column's number."""
    for key, name in wanted.items():
        if tidy(name) not in numbered(width):
            raise InputError(
                f"there is no column `{name}` in {source}. With `header: false`, "
                f"its columns are numbered from 1 to {width}.",
                *key,
            )


def column_of(rows: Rows, at: int) -> list[str]:
    """Return the cells at one position that are not missing."""
    cells = (tidy(row[at]) for row in rows if at < len(row))
    return [cell for cell in cells if not is_missing(cell)]


def require_header(table: DataTable, first_rows: Rows, place: str) -> None:
    """Refuse a header that may be someone's record, whose values were given as column names."""
    names = list(map(tidy, table.header))
    if not table.columns or any(
        _heads_numbers(name, column_of(first_rows, at)) for at, name in enumerate(names)
    ):
        return
    for key, (name, cells) in table.columns.items():
        number = as_number(name)
        if number is None or key == OUTCOME:
            # An id need not come again, as a label does.
            if key != ("cluster",) and not is_missing(name) and not _occurs(name, cells):
                return
        elif OUTCOME not in table.columns and _is_far(
            number, column_of(first_rows, names.index(name))
        ):
            return
    raise InputError(
        f"in {table.source}, {place} has the names that were asked for, but looks like a row of "
        "data. If it is one, add `header: false` and name the columns by number, from 1. "
        "If it is the header, add `header: true`.",
        "data",
    )


def _heads_numbers(name: str, cells: list[str]) -> bool:
    """Return whether this is a word with only numbers under it."""
    is_word = name[:1].isalpha() and isinstance(meaning(name), str) and not is_missing(name)
    return is_word and bool(cells) and all(as_number(cell) is not None for cell in cells)


def _occurs(name: str, cells: Cells) -> bool:
    words, meant = cells.words(), meaning(name)
    in_use = (word for word, rows in zip(words.spellings, words.tally(), strict=True) if rows)
    return any(meaning(tidy(word)) == meant for word in in_use)


def _is_far(number: float, cells: list[str]) -> bool:
    values = {value for value in map(as_number, cells) if value is not None}
    if len(values) < 3:
        return False
    reach = _FAR * (max(values) - min(values))
    return not min(values) - reach <= number <= max(values) + reach
