"""Arrays that a bootstrap reuses from one chunk of resamples to the next."""

import threading

import numpy as np

from roc_engine.stats.ranking import Counts, Floats


class Buffers(threading.local):
    """Reusable arrays, apart for each thread. New ones would cost as much as the arithmetic."""

    def __init__(self) -> None:
        self._arrays: dict[tuple[str, int], Counts] = {}

    def empty(self, name: str, rows: int, columns: int) -> Counts:
        """Return an array to fill. It is valid until this thread next asks for the same name."""
        array = self._arrays.get((name, columns))
        if array is None or len(array) < rows:
            array = self._arrays[name, columns] = np.empty((rows, columns), np.int64)
        return array[:rows]

    def floats(self, name: str, rows: int, columns: int) -> Floats:
        return self.empty(name, rows, columns).view(np.float64)
