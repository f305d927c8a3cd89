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
    """The same for a copy of the data, in whatever order or file. Empty for a handful of people."""
    if withheld(sample):
        return ""
    groups = (np.sort(sample.scores[rows]) + 0.0 for rows in (sample.is_case, ~sample.is_case))
    return sha256(b"|".join(group.tobytes() for group in groups)).hexdigest()[:_DIGITS]


def table_name(sample: Sample) -> str:
    """The sample's table as another process would know it. Empty if it has no lasting name."""
    return "" if sample.rows is None else _lasting(sample.rows.table)


@lru_cache(maxsize=4)
def _lasting(table: object) -> str:
    if isinstance(table, tuple):
        return "/".join(map(_lasting, table))
    if isinstance(table, bytes):
        return sha256(unix_line_ends(table)).hexdigest()
    return table if isinstance(table, str) else ""


def share_people(first: Sample, second: Sample) -> bool:
    """For two samples of one table."""
    return bool(np.isin(_seen_rows(first), _seen_rows(second)).any())


def _seen_rows(sample: Sample) -> Indices:
    assert sample.rows is not None
    positions = sample.rows.positions()
    if sample.rows.clusters is None:
        return positions
    # Other rows of the same patients are not new either.
    clusters = sample.rows.clusters()
    return np.flatnonzero(np.isin(clusters, clusters[positions]))
