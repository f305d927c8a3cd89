"""The process of `roc-docs`, or of `python -m roc_docs_plugin`. A builder's is left alone."""

import atexit
import gc
import os


def run() -> None:
    """Run the command line."""
    # Idle BLAS threads would otherwise spin on the other cores for a tenth of a second.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")
    # Most of what a command makes lasts until it ends. Searching that for garbage all along, and
    # once more at the exit, would take a fifth of a small run.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    from roc_docs_plugin.cli import main

    main(prog_name="roc-docs")


if __name__ == "__main__":
    run()
