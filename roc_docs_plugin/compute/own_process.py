"""Settings for a process of our own: a command or a worker. A builder's process is left alone."""

import atexit
import gc
import os


def settle() -> None:
    """Spare a short-lived process the work that only a long-lived one needs."""
    # Idle BLAS threads would otherwise spin on the other cores for a tenth of a second.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")
    # Most of what it has or makes lasts until it ends. Searching that for garbage all along, and
    # once more at the exit, would take a fifth of a small run.
    gc.set_threshold(200_000)
    gc.freeze()
    atexit.register(gc.freeze)
