"""Share tasks between processes, once that is worth their start-up.

Unlike the standard library's, loky's workers need no guard in the program that called the builder
where they cannot be forked.
"""

import time
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import as_completed
from multiprocessing import get_context
from pathlib import Path

from roc_docs_plugin import process
from roc_docs_plugin.running.performing import Done, Task, perform
from roc_engine.errors import Fault

START_UP_SECONDS = {"loky": 0.5, "fork": 0.05}
SMALL_TASK_SECONDS = 0.004

_DIED = Fault("the process that computed this block died, perhaps for lack of memory.")


def perform_all(tasks: Sequence[Task], most: int) -> Iterator[tuple[int, Done]]:
    """Each task's number and outcome, in any order."""
    waiting, durations = deque(range(len(tasks))), list[float]()
    while waiting:
        # The first task also pays for the imports, so unless it is slow it says little.
        telling = durations[1:] or [each for each in durations if each > 2]
        typical = sum(telling) / len(telling) if telling else SMALL_TASK_SECONDS
        start_up = START_UP_SECONDS[_start_method()]
        processes = min(most, len(waiting), int(typical * len(waiting) / start_up))
        if processes > 1:
            yield from _in_workers({number: tasks[number] for number in waiting}, processes)
            return
        number, start = waiting.popleft(), time.perf_counter()
        done = perform(tasks[number])
        durations.append(time.perf_counter() - start)
        yield number, done


def _start_method() -> str:
    """Forking is safe only on Linux, and not beside a server's or a library's threads."""
    return "fork" if len(list(Path("/proc/self/task").glob("*"))) == 1 else "loky"


def _in_workers(tasks: dict[int, Task], processes: int) -> Iterator[tuple[int, Done]]:
    from loky import BrokenProcessPool, ProcessPoolExecutor

    while tasks:
        context = get_context(_start_method())  # importing loky has added its own
        pool = ProcessPoolExecutor(processes, context=context, initializer=process.tune)
        try:
            futures = {pool.submit(perform, task): number for number, task in tasks.items()}
            for future in as_completed(futures) if processes > 1 else futures:
                done = future.result()
                del tasks[futures[future]]
                yield futures[future], done
        except BrokenProcessPool:
            # A death ends every task. With one worker, the first that is left is its cause.
            if processes == 1:
                del tasks[number := next(iter(tasks))]
                yield number, Done(faults=[_DIED])
            processes = 1
        finally:
            pool.shutdown(wait=False, kill_workers=bool(tasks))
