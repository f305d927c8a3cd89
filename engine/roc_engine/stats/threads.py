"""Run NumPy's work on several threads. No result depends on the number of threads."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from roc_engine.machine import core_count

T = TypeVar("T")
R = TypeVar("R")

# With fewer numbers than this to handle, starting threads costs more than it saves.
THREADED_FROM = 200_000


def thread_count(numbers: int) -> int:
    return min(core_count(), 8) if numbers >= THREADED_FROM else 1


def each(work: Callable[[T], R], items: Sequence[T], numbers: int) -> list[R]:
    """Map `work` over the items, in parallel if `numbers`, their total size, is large enough."""
    threads = min(thread_count(numbers), len(items))
    if threads < 2:
        return list(map(work, items))

    def share(part: int) -> list[R]:
        first, end = (len(items) * edge // threads for edge in (part, part + 1))
        return list(map(work, items[first:end]))

    with ThreadPoolExecutor(threads - 1) as pool:
        others = pool.map(share, range(1, threads))
        return [*share(0), *(result for results in others for result in results)]
