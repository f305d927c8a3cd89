"""Count this machine's cores, and normalize the line ends of its files."""

import os


def core_count() -> int:
    """Return the number of cores that this process may use."""
    usable = getattr(os, "sched_getaffinity", None)  # only Linux has it
    return len(usable(0)) if usable else os.cpu_count() or 1


def unix_line_ends(content: bytes) -> bytes:
    r"""Return the content with LF for each CRLF, which a checkout on Windows puts in its place.

    Stored results hold hashes of what this returns, so it must never change.

    >>> unix_line_ends(b"Windows\r\nUnix\n")
    b'Windows\nUnix\n'
    """
    return content.replace(b"\r\n", b"\n") if b"\r" in content else content
