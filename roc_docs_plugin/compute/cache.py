"""Finished work on disk, under the fingerprint of everything that went into it.

The cache only ever saves time: an entry that is damaged or cannot be written is a miss. An entry's
name is its job's key, and for what is made from that job's result, a dot and a second key.
"""

import os
import re
from collections.abc import Callable, Collection
from contextlib import suppress
from pathlib import Path
from zlib import crc32

_ENTRY = re.compile(r"[0-9a-f]{64}(\.\w+)*")
_SEAL = 4


class Cache:
    def __init__(self, folder: Path | None) -> None:
        self._folder = folder
        self._used: set[str] = set()

    def get(self, name: str) -> bytes | None:
        self._used.add(name)
        if self._folder is not None:
            with suppress(OSError):
                entry = (self._folder / name).read_bytes()
                if entry[:_SEAL] == _seal(name, content := entry[_SEAL:]):
                    return content
        return None

    def put(self, name: str, content: bytes) -> None:
        self._used.add(name)
        if self._folder is not None:
            with suppress(OSError):
                if not self._folder.is_dir():
                    self._folder.mkdir(parents=True, exist_ok=True)
                    (self._folder / ".gitignore").write_text("*\n")
                # Whoever reads it half written finds the seal broken.
                (self._folder / name).write_bytes(_seal(name, content) + content)

    def drop(self, jobs: Collection[str]) -> None:
        """Delete all that belongs to these jobs."""
        self._delete(lambda name, job: job in jobs)

    def prune(self, jobs: Collection[str]) -> None:
        """Keep only what belongs to these jobs. Anything else may hold rows that are now private.

        Of a job that was rendered in this run, the older renderings go too.
        """
        rendered = {name.partition(".")[0] for name in self._used if "." in name}
        self._delete(
            lambda name, job: name not in self._used and (job not in jobs or job in rendered)
        )

    def _delete(self, is_unwanted: Callable[[str, str], bool]) -> None:
        if self._folder is None:
            return
        with suppress(OSError), os.scandir(self._folder) as entries:
            for entry in entries:
                name = entry.name
                if is_unwanted(name, name.partition(".")[0]) and _ENTRY.fullmatch(name):
                    Path(entry.path).unlink(missing_ok=True)


def _seal(name: str, content: bytes) -> bytes:
    """Make the checksum that tells an entry which is damaged, cut short or under another name."""
    return crc32(content, crc32(name.encode())).to_bytes(_SEAL)
