"""Share tasks between this process and workers, once that is worth their start-up.

Unlike the standard library's, loky's workers need neither `fork` nor a guard in the program that
called the builder.
"""

import time
from collections import deque
from collections.abc import Iterator, Sequence

from roc_docs_plugin import process
from roc_docs_plugin.running.performing import Done, Task, perform
from roc_engine.errors import Fault

START_UP_SECONDS = 0.15  # by so much a worker lags, as this process must load NumPy too
SMALL_TASK_SECONDS = 0.005
MANY_TASKS = 16  # for each process

_DIED = Fault("the process that computed this block died, perhaps for lack of memory.")

Outcomes = Iterator[tuple[int, Done]]


def perform_all(tasks: Sequence[Task], most: int) -> Outcomes:
    """Each task's number and outcome, in any order. At most `most` processes compute."""
    waiting, durations = deque(range(len(tasks))), list[float]()
    while waiting:
        # The first task also pays for the imports, so unless it is slow it says little.
        telling = durations[1:] or [each for each in durations if each > 2]
        typical = sum(telling) / len(telling) if telling else SMALL_TASK_SECONDS
        lag = START_UP_SECONDS * (3 if durations else 1)
        processes = min(most, len(waiting), int(typical * len(waiting) / lag))
        if processes > 1:
            yield from _shared({number: tasks[number] for number in waiting}, processes)
            return
        number, start = waiting.popleft(), time.perf_counter()
        done = perform(tasks[number])
        durations.append(time.perf_counter() - start)
        yield number, done


def _shared(tasks: dict[int, Task], processes: int) -> Outcomes:
    """The workers start at the first task. If this process joins in, it starts at the last."""
    from loky import BrokenProcessPool, ProcessPoolExecutor

    # A worker holds several tasks in advance, so a few are shared fairly only among workers.
    joins_in = len(tasks) >= MANY_TASKS * processes
    workers = processes - 1 if joins_in else processes
    while tasks:
        pool = ProcessPoolExecutor(workers, initializer=process.tune)
        try:
            queue = deque((number, pool.submit(perform, task)) for number, task in tasks.items())
            while queue:
                if joins_in and not queue[0][1].done() and queue[-1][1].cancel():
                    done = perform(tasks[number := queue.pop()[0]])
                else:
                    number, future = queue.popleft()
                    done = future.result()
                del tasks[number]
                yield number, done
        except BrokenProcessPool:
            # A death ends every task. With one worker, the first that is left is its cause.
            if workers == 1:
                del tasks[number := next(iter(tasks))]
                yield number, Done(faults=[_DIED])
            workers, joins_in = 1, False
        finally:
            pool.shutdown(wait=False, kill_workers=bool(tasks))
