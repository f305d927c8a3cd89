"""Pick one row for each person: the first or the last."""

import numpy as np

from roc_engine.keys.preparing import OneRow
from roc_engine.stats.sample import Indices
from roc_engine.tables.column import Column
from roc_engine.tables.preparing.marked import Marked
from roc_engine.tables.preparing.matching import id_numbers


def one_row_each(
    keys: OneRow, ids: list[Column], order: list[tuple[Column, Marked]], rows: Indices
) -> Indices:
    """Return the chosen ones of these rows. The file's own order never decides."""
    people = id_numbers([[column.take(rows) for column in ids]])[0]
    if people.min() < 0:
        row = int(rows[people.argmin()])
        blank = next(c for c in ids if c.take(np.array([row])).labels().absent is not None)
        raise blank.error(row, f"so `one_row` cannot tell whose row it is. {_remedy(blank)}")
    has_rival = np.zeros(len(ids[0].cells), bool)
    has_rival[rows] = np.bincount(people)[people] > 1
    for column, marked in order:
        marked.refuse(has_rival)
        if (is_blank := has_rival & np.isnan(marked.values)).any():
            problem = f"so `one_row` cannot tell which of this person's rows is {keys.end}."
            raise column.error(int(is_blank.argmax()), f"{problem} {_remedy(column)}")
    times = [marked.values[rows] * (1 if keys.first else -1) for _, marked in order]
    ranked = np.lexsort([*times[::-1], people])
    is_head = np.diff(people[ranked], prepend=-1) != 0
    heads = np.flatnonzero(is_head[:-1] & ~is_head[1:])
    is_tied = np.logical_and.reduce([own[ranked[heads]] == own[ranked[heads + 1]] for own in times])
    if is_tied.any():
        first, second = rows[ranked[heads[is_tied.argmax()] + np.arange(2)]].tolist()
        raise order[0][0].error(
            second,
            f"as does {order[0][0].place(first)} for the same `{ids[0].name}`, so neither is "
            f"{keys.end}. Add a column that tells them apart, as in `{keys.end}: [date, time]`.",
        )
    return np.sort(rows[ranked[is_head]])


def _remedy(column: Column) -> str:
    return f"Fill it in, or leave such rows out with `where: {{{column.name}: {{not: NA}}}}`."
