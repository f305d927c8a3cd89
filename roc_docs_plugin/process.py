"""Settings for a process that is there to run a command, a builder or their tasks."""

import atexit
import gc
import os


def tune() -> None:
    # Idle BLAS threads would otherwise spin on the other cores for a tenth of a second.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")
    # Nearly all that a run makes lasts until it ends. Looking for garbage among it, all along and
    # once more at the exit, would take a fifth of its time.
    gc.set_threshold(100_000, 10, 2)
    gc.freeze()
    atexit.register(gc.freeze)
