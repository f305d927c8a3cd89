"""The progress bar of long work."""

import sys
from typing import Any

from tqdm import tqdm


class _Bar(tqdm):  # type: ignore[type-arg]
    monitor_interval = 0  # its thread would keep workers from being forked


def progress(what: str, blocks: int, delay: float = 0) -> "tqdm[Any]":
    # In a log, every update stays, so there it is rare.
    interval = 0.1 if sys.stderr.isatty() else 20
    return _Bar(
        desc=what, total=blocks, unit="block", delay=delay, mininterval=interval, leave=False
    )
