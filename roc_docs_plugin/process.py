"""Settings for a process that is there to run a command, a builder or their tasks."""

import atexit
import gc
import os

# New objects between two searches for garbage, which comes mostly from converting Markdown.
IN_A_BUILDER, IN_OUR_OWN = 20_000, 100_000


def tune(garbage_threshold: int = IN_OUR_OWN) -> None:
    # Idle BLAS threads would otherwise spin on the other cores for a tenth of a second.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")
    # Most of what a run makes lasts until it ends. Searching it all along, and once more at the
    # exit, would take a fifth of a small run.
    gc.set_threshold(garbage_threshold)
    gc.freeze()
    atexit.register(gc.freeze)
