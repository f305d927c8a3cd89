"""Number ids by their rank, so that neither row order nor recoding matters."""

import re

import numpy as np
from msgspec.structs import replace

from roc_engine.stats.sample import Mask, Scores
from roc_engine.tables.cells import NumberCells, Numbers, if_any
from roc_engine.tables.column import Column

_PLAIN_IDS = re.compile(r"((0|[1-9][0-9]{0,17})?,)*+")


def id_ranks(column: Column) -> Numbers:
    """Return the rank of each row's id, from 0, or -1 where it has none."""
    if not isinstance(column.cells, NumberCells):
        cells = column.cells.words()
        joined = ",".join(cells.spellings) + ","
        if joined.count(",") > len(cells.spellings) or not _PLAIN_IDS.fullmatch(joined):
            column.require_one_spelling()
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
