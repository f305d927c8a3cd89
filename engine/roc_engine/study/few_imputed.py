"""Refuse to pool a private file's sets if they differ in only a few people.

If one case's score is imputed, the pooled sensitivity is no whole number of cases, and the pooled
specificity is a whole number of controls. That shows which outcome the person had.
"""

import numpy as np

from roc_engine.errors import InputError
from roc_engine.stats.sample import Indices, Mask
from roc_engine.study.columns import numbers_if_any
from roc_engine.study.rows import SelectedRows
from roc_engine.tables.column import Column


def refuse_few_imputed(rows: SelectedRows, places: Indices) -> None:
    """Count the people in use whose values differ. `places` has each set's rows of the table."""
    is_used = np.isin(places, rows.positions()).any(axis=0)
    shared, scores = np.zeros(places.shape[1], np.bool_), []
    for (key, *_), column in rows.whole.items():
        if key in ("score", "test"):
            scores.append(_differs(column, places))
        elif key != "imputation":
            shared |= _differs(column, places)
    # Each score has results of its own.
    for differs in [shared | own for own in scores] or [shared]:
        if 0 < np.count_nonzero(differs & is_used) < rows.smallest_group:
            raise InputError(
                f"the imputed sets differ in fewer than {rows.smallest_group} people, so the "
                "pooled results would show their outcomes. Leave those few out with `where`, or "
                "add `publish: exact` if their outcomes may be shown.",
                "imputation",
            )


def _differs(column: Column, places: Indices) -> Mask:
    """Mark the people whose cell is not the same in every set."""
    numbers = numbers_if_any(column)
    words, is_word = np.zeros(len(numbers), np.intp), np.isnan(numbers)
    words[is_word] = 1 + column.cells.take(np.flatnonzero(is_word)).words().codes.astype(np.intp)
    cells = np.array([np.where(is_word, 0, numbers), words])[:, places]
    return np.asarray((cells != cells[:, :1]).any(axis=(0, 1)))
