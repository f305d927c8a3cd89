"""Number ids by their rank, so that neither row order nor recoding matters."""

import re

import numpy as np
from msgspec.structs import replace

from roc_engine.keys.spelling import Meaning, is_missing, meaning, tidy, without_zeros
from roc_engine.stats.sample import Mask, Scores
from roc_engine.tables.cells import NumberCells, Numbers, WordCells, if_any
from roc_engine.tables.column import Column

_PLAIN_IDS = re.compile(r"((0|[1-9][0-9]{0,17})?,)*+")


def id_ranks(column: Column) -> Numbers:
    """Return the rank of each row's id, from 0, or -1 where it has none."""
    if not isinstance(column.cells, NumberCells):
        cells = column.cells.words()
        joined = ",".join(cells.spellings) + ","
        if joined.count(",") > len(cells.spellings) or not _PLAIN_IDS.fullmatch(joined):
            _require_one_spelling(column, cells)
            labels = column.labels(ids=True)
            return Numbers(labels.codes.astype(np.intp), labels.absent)
        numbers = np.array([int(word or -1) for word in cells.spellings], np.int64)[cells.codes]
        column = replace(column, cells=NumberCells(numbers, if_any(numbers < 0)))
    return _ranked(*column.numbers())


def _ranked(ids: Scores, absent: Mask | None) -> Numbers:
    ordered = np.sort(ids if absent is None else ids[~absent])
    distinct = np.append(ordered[:1], ordered[1:][ordered[1:] != ordered[:-1]])
    ranks = np.searchsorted(distinct, ids)
    if absent is not None:
        ranks[absent] = -1
    return Numbers(ranks, absent)


def _require_one_spelling(column: Column, cells: WordCells) -> None:
    """Refuse ids such as 7 and 007, or aB1 and Ab1, which may be one cluster or two."""
    seen: dict[Meaning, str] = {}
    for code in np.flatnonzero(cells.tally()).tolist():
        word = without_zeros(tidy(cells.spellings[code]))
        if not is_missing(word) and seen.setdefault(meant := meaning(word), word) != word:
            raise column.error(
                cells.first_row(code),
                f"and another row has `{seen[meant]}`, which may be the same id. For one id, "
                "spell them alike; for two, make them differ by more than zeros or letter case.",
            )
