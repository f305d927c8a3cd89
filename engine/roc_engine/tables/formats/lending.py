"""Wait for Arrow to let go of the Python objects that it was given.

It does so on a thread of its own, some time after a read. If Python is exiting by then, as a short
script on a busy machine may be, the process aborts.
"""

import weakref
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Any, Self, TypeVar

T = TypeVar("T")

_MOST_SECONDS = 5


class Lent:
    def __init__(self) -> None:
        self._watches: list[weakref.ref[Any]] = []
        self._returned: SimpleQueue[object] = SimpleQueue()

    def add(self, lent: T) -> T:
        """Watch an object that only Arrow will keep, and return it."""
        self._watches.append(weakref.ref(lent, self._returned.put))
        return lent

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with suppress(Empty):
            for _watch in self._watches:
                self._returned.get(timeout=_MOST_SECONDS)
