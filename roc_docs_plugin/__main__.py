"""The process of `roc-docs`, or of `python -m roc_docs_plugin`."""

import os

from roc_docs_plugin.cli import main


def run() -> None:
    """Run the command line."""
    # Idle BLAS threads would otherwise spin on the other cores for a tenth of a second.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")
    main(prog_name="roc-docs")


if __name__ == "__main__":
    run()
