"""What differs from one machine to the next: its cores, and its files' line ends."""

import os


def core_count() -> int:
    """Return the number of cores that this process may use."""
    usable = getattr(os, "sched_getaffinity", None)  # only Linux has it
    return len(usable(0)) if usable else os.cpu_count() or 1


def unix_line_ends(content: bytes) -> bytes:
    r"""Return the content with every line end as LF.

    >>> unix_line_ends(b"Windows\r\nold Mac\rUnix\n")
    b'Windows\nold Mac\nUnix\n'
    """
    return content.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
