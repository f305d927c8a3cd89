"""Tell whether two curves have people in common, without keeping anything of those people."""

from functools import lru_cache
from hashlib import sha256

import numpy as np

from roc_engine.machine import unix_line_ends
from roc_engine.stats.coarsening import withheld
from roc_engine.stats.sample import Indices, Sample

# Enough to tell two samples apart, and far too little to work out their scores.
_DIGITS = 6


def scores_digest(sample: Sample) -> str:
    """Hash a sample's scores in a way that ignores their order and file. Empty for a few people."""
    if withheld(sample):
        return ""
    groups = (np.sort(sample.scores[rows]) + 0.0 for rows in (sample.is_case, ~sample.is_case))
    return sha256(b"|".join(group.tobytes() for group in groups)).hexdigest()[:_DIGITS]


def table_name(sample: Sample) -> str:
    """Name the sample's table as another process would. Empty if it has no lasting name."""
    return "" if sample.rows is None else _lasting(sample.rows.table)


@lru_cache(maxsize=4)
def _lasting(table: object) -> str:
    if isinstance(table, tuple):
        return "/".join(map(_lasting, table))
    if isinstance(table, bytes):
        return sha256(unix_line_ends(table)).hexdigest()
    return table if isinstance(table, str) else ""


def share_people(first: Sample, second: Sample) -> bool:
    """Tell whether two samples have rows in common: by place in one table, or else by content."""
    if first.rows is None or second.rows is None or first.rows.table != second.rows.table:
        return _have_copied_rows(first, second)
    return bool(np.isin(_seen_rows(first), _seen_rows(second)).any())


def _seen_rows(sample: Sample) -> Indices:
    assert sample.rows is not None
    positions = sample.rows.positions()
    if sample.rows.clusters is None:
        return positions
    # Other rows of the same patients are not new either.
    clusters = sample.rows.clusters()
    return np.flatnonzero(np.isin(clusters, clusters[positions]))


def _have_copied_rows(first: Sample, second: Sample) -> bool:
    """Tell whether two samples agree in far more rows than different people would.

    A score that occurs more than once is a twin if both samples have it in the same number of
    cases, and of controls. Among different people that is at best an even chance, however coarse
    the scores, so the other repeated scores show how many twins to put down to chance.
    """
    scores = np.concatenate([first.scores, second.scores])
    _, places, counts = np.unique(scores, return_inverse=True, return_counts=True)
    is_case = np.concatenate([first.is_case, second.is_case])
    sides = np.repeat([1, -1], [len(first.scores), len(second.scores)])
    is_twin = (np.bincount(places, sides) == 0) & (np.bincount(places, sides * is_case) == 0)
    twins, others = np.count_nonzero(is_twin), np.count_nonzero(~is_twin & (counts > 1))
    return bool(twins >= 15 + 5 * others)
