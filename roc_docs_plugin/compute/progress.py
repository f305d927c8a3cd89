"""The progress bar of long work."""

import sys
from typing import Any

from tqdm import tqdm


def progress(what: str, blocks: int, delay: float = 0) -> "tqdm[Any]":
    # In a log, every update stays, so there it is rare.
    interval = 0.1 if sys.stderr.isatty() else 20
    tqdm.monitor_interval = 0  # its thread would keep workers from being forked
    return tqdm(
        desc=what, total=blocks, unit="block", delay=delay, mininterval=interval, leave=False
    )
