"""Named streams of random numbers.

Only a bit generator's raw words are used, because NumPy keeps those stable between releases and
does not promise that of its distributions. Changing anything here changes every user's lock.
"""

from hashlib import sha256

import numpy as np
from numpy.typing import NDArray

from roc_engine.stats.distributions import normal_quantile


class Stream:
    """A PCG64DXSM generator, seeded with the SHA-256 of "SEED/NAME".

    It is read by position, so results depend on neither chunk size nor the number of workers.
    """

    def __init__(self, seed: int, name: str) -> None:
        entropy = int.from_bytes(sha256(f"{seed}/{name}".encode()).digest(), "little")
        self._seed = np.random.SeedSequence(entropy)

    def words(self, start: int, count: int) -> NDArray[np.uint64]:
        """Return `count` 64-bit words, from word number `start`."""
        generator = np.random.PCG64DXSM(self._seed)
        generator.advance(start)
        return generator.random_raw(count)

    def uniform(self, start: int, count: int) -> NDArray[np.float64]:
        """Return one number strictly between 0 and 1 for each word."""
        words = self.words(start, count)
        words >>= np.uint64(12)
        numbers = words.astype(np.float64)
        numbers += 0.5
        numbers *= 2.0**-52
        return numbers

    def normal(self, start: int, count: int) -> NDArray[np.float64]:
        """Return one standard normal number for each word."""
        return normal_quantile(self.uniform(start, count))
