"""Share tasks between processes, once that is worth their start-up."""

import multiprocessing
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, as_completed
from contextlib import suppress
from typing import TypeVar

import loky

from roc_docs_plugin.compute.own_process import settle

T = TypeVar("T")
R = TypeVar("R")

FORK_SECONDS, START_UP_SECONDS = 0.05, 0.5
SMALL_TASK_SECONDS = 0.004
# Handing over a small task costs a good part of doing it, so many are handed over in batches.
MOST_IN_BATCH, BATCHES_PER_PROCESS = 5, 10
IDLE_SECONDS = 10  # after which a worker ends, even if its build was killed


def do_all(work: Callable[[T], R], tasks: Sequence[T], most: int) -> Iterator[tuple[T, R | None]]:
    """Yield each task as it ends, with its outcome, or with None if its process died."""
    waiting, durations = deque(tasks), list[float]()
    while waiting:
        # The first task also pays for the imports, so unless it is slow it says little.
        telling = durations[1:] or [each for each in durations if each > 2]
        typical = sum(telling) / len(telling) if telling else SMALL_TASK_SECONDS
        start_up = FORK_SECONDS if _can_fork() else START_UP_SECONDS
        processes = min(most, len(waiting), int(typical * len(waiting) / start_up))
        if processes > 1:
            yield from _in_workers(work, list(waiting), processes)
            return
        task, start = waiting.popleft(), time.perf_counter()
        outcome = work(task)
        durations.append(time.perf_counter() - start)
        yield task, outcome


def _in_workers(
    work: Callable[[T], R], tasks: list[T], processes: int
) -> Iterator[tuple[T, R | None]]:
    size = min(max(len(tasks) // (BATCHES_PER_PROCESS * processes), 1), MOST_IN_BATCH)
    # Unlike the standard library's, loky's workers need no guard in the program that called us.
    context = multiprocessing.get_context("fork") if _can_fork() else None
    pool = loky.ProcessPoolExecutor(
        processes, context=context, timeout=IDLE_SECONDS, initializer=_start_worker
    )
    batches = {at: tasks[at : at + size] for at in range(0, len(tasks), size)}
    try:
        with suppress(BrokenExecutor):
            futures = {pool.submit(_each, work, batch): at for at, batch in batches.items()}
            for future in as_completed(futures):
                outcomes = future.result()
                yield from zip(batches.pop(futures[future]), outcomes, strict=True)
    finally:
        pool.shutdown(wait=False, kill_workers=bool(batches))
    # A death ends every task that is left, so halve those until its cause is alone.
    lost = [task for batch in batches.values() for task in batch]
    if len(tasks) == 1:
        yield from ((task, None) for task in lost)
    else:
        for half in filter(None, (lost[: len(lost) // 2], lost[len(lost) // 2 :])):
            yield from _in_workers(work, half, min(processes, len(half)))


def _each(work: Callable[[T], R], batch: list[T]) -> list[R]:
    return list(map(work, batch))


def _can_fork() -> bool:
    """Tell whether forking is safe: only on Linux, and not beside a server's threads."""
    return sys.platform == "linux" and threading.enumerate() == [threading.main_thread()]


def _start_worker() -> None:
    settle()
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # or else a worker would go on to the next task
