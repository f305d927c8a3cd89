"""Share tasks between processes, once that is worth their start-up."""

import multiprocessing
import os
import signal
import time
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor
from pathlib import Path
from threading import Thread

from roc_docs_plugin import process
from roc_docs_plugin.compute.performing import Done, Task, perform
from roc_engine.errors import Fault

FORK_SECONDS, START_UP_SECONDS = 0.05, 0.5
SMALL_TASK_SECONDS = 0.004
# Handing over a small task costs a good part of doing it, so many are handed over in batches.
MOST_IN_BATCH, BATCHES_PER_PROCESS = 5, 10

_DIED = Fault("the process that computed this block died, perhaps for lack of memory.")


def perform_all(tasks: Sequence[Task], most: int) -> Iterator[tuple[int, Done]]:
    """Each task's number and outcome."""
    waiting, durations = deque(range(len(tasks))), list[float]()
    while waiting:
        # The first task also pays for the imports, so unless it is slow it says little.
        telling = durations[1:] or [each for each in durations if each > 2]
        typical = sum(telling) / len(telling) if telling else SMALL_TASK_SECONDS
        start_up = FORK_SECONDS if _can_fork() else START_UP_SECONDS
        processes = min(most, len(waiting), int(typical * len(waiting) / start_up))
        if processes > 1:
            yield from _in_workers({number: tasks[number] for number in waiting}, processes)
            return
        number, start = waiting.popleft(), time.perf_counter()
        done = perform(tasks[number])
        durations.append(time.perf_counter() - start)
        yield number, done


def _in_workers(tasks: dict[int, Task], processes: int) -> Iterator[tuple[int, Done]]:
    batch = min(max(len(tasks) // (BATCHES_PER_PROCESS * processes), 1), MOST_IN_BATCH)
    while tasks:
        pool = _pool(processes)
        try:
            outcomes = pool.map(perform, list(tasks.values()), chunksize=batch)
            for number, done in zip(list(tasks), outcomes, strict=True):
                del tasks[number]
                yield number, done
        except BrokenExecutor:
            # A death ends every task. With one worker, the first that is left is its cause.
            if processes == 1:
                del tasks[number := next(iter(tasks))]
                yield number, Done(faults=[_DIED])
            processes = batch = 1
        finally:
            pool.shutdown(wait=False)


def _can_fork() -> bool:
    """That is safe only on Linux, and not beside a server's or a library's threads."""
    return len(list(Path("/proc/self/task").glob("*"))) == 1


def _pool(processes: int) -> Executor:
    if _can_fork():
        return ProcessPoolExecutor(processes, multiprocessing.get_context("fork"), _start_forked)
    # Unlike the standard library's, its workers need no guard in the program that called us.
    import loky

    pool: Executor = loky.ProcessPoolExecutor(processes, initializer=_start)
    return pool


def _start() -> None:
    process.tune()
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # or else it would go on to the next task


def _start_forked() -> None:
    def end_with_parent() -> None:
        parent = multiprocessing.parent_process()
        assert parent is not None
        parent.join()
        os._exit(1)

    _start()
    # It holds both ends of its queue, so it would wait for ever on a build that was killed.
    Thread(target=end_with_parent, daemon=True).start()
