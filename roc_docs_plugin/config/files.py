"""Write a file whole or not at all, and say in one line why it could not be written."""

import errno
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

DISK_FULL = "the disk is full. Free some space, and try again."


class WriteError(OSError):
    """A file that could not be written, under the name by which the user knows it."""

    def __init__(self, path: Path, cause: OSError) -> None:
        if is_disk_full(cause):
            reason = DISK_FULL
        elif isinstance(cause, PermissionError):
            reason = (
                "it is open in another program, or you may not write there. "
                "Close it, or choose another place."
            )
        else:
            reason = f"{cause.strerror or cause}."
        here = Path.cwd()
        shown = path.relative_to(here) if here in path.parents else path
        super().__init__(f"{shown}: cannot be written: {reason}")


def is_disk_full(error: BaseException) -> bool:
    """Tell whether a write failed for lack of space, or of the user's share of it."""
    return isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT)


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Report whatever the system refuses as a `WriteError` about `path`."""
    try:
        yield
    except OSError as error:
        raise WriteError(path, error) from None


def write_atomically(path: Path, content: bytes) -> None:
    """Write a file and any folders that it needs. Readers see the old file or the new one."""
    temporary = path.with_name(f"{path.name[:50]}.{os.urandom(4).hex()}.tmp")
    with writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            temporary.write_bytes(content)
            if path.exists():
                temporary.chmod(path.stat().st_mode)
            temporary.replace(path)
        except BaseException:
            with suppress(OSError):
                temporary.chmod(0o600)  # Windows deletes no read-only file
                temporary.unlink()
            raise
