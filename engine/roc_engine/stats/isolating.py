"""Tell whether some columns can be added and subtracted to leave only a few people.

A fit gives such people a coefficient of their own, and the columns' totals give their outcomes.
A rare level is the plainest example. Another is two columns that differ in only one person.
"""

import numpy as np

from roc_engine.stats.ranking import Floats
from roc_engine.stats.sample import Indices, count_clusters

_ROUNDING = 1e-9


def isolates_a_few(columns: Floats, fewest: int, clusters: Indices | None = None) -> bool:
    """Search for a weighted sum of the columns that is the same for all but under `fewest` people.

    Such people's leverages add up to 1 or more. So people are set aside, highest leverage first,
    until none has enough. Whenever the rest lose a dimension, those who have it are counted.
    """
    if fewest < 2:
        return False
    people = np.arange(len(columns)) if clusters is None else clusters
    basis, is_left = _orthonormal(columns), np.ones(len(columns), bool)
    while True:
        rest = basis[is_left]
        spreads, directions = np.linalg.eigh(rest.T @ rest)
        is_lost = spreads < _ROUNDING
        for lost in (basis @ directions[:, is_lost]).T:
            if count_clusters(people[abs(lost) > _ROUNDING**0.5 * abs(lost).max()]) < fewest:
                return True
        basis = basis @ directions[:, ~is_lost]
        of_rows = np.square(basis[is_left]) @ (1 / spreads[~is_lost])
        leverages = np.bincount(people[is_left], of_rows)
        if leverages.max(initial=0) < 1 / (fewest - 1) - _ROUNDING:
            return False
        is_left &= people != leverages.argmax()


def _orthonormal(columns: Floats) -> Floats:
    """Return an orthonormal basis of the columns and a constant."""
    centred = columns - columns.mean(axis=0)
    scaled = centred / np.where((spans := np.ptp(centred, axis=0)) > 0, spans, np.inf)
    basis, sizes, _ = np.linalg.svd(np.c_[np.ones(len(columns)), scaled], full_matrices=False)
    return np.asarray(basis[:, sizes > _ROUNDING * sizes[0]])
