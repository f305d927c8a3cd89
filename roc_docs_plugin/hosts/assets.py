"""Our folder in the built site: the downloads, the style sheet and the script."""

import os
from contextlib import suppress
from pathlib import Path
from shutil import rmtree

from roc_docs_plugin.hosts.host import asset
from roc_docs_plugin.render.rendered import Served

ASSETS = "assets/roc-docs"
# MkDocs empties the site's folder before a build, but for what is hidden.
_ASIDE = ".roc-docs"


class Assets:
    """Downloads are most of a site's bytes, and are named by their content. So those of the last
    build are moved aside while the site's folder is emptied, and not written again.
    """

    def __init__(self, output: Path) -> None:
        self._folder, self._aside = output / ASSETS, output / _ASIDE
        self._left: dict[str, int] | None = None  # the last build's files, with their sizes
        self._wanted: set[str] = set()
        self.drop_aside()
        # A link may lead to a folder that is not ours.
        if self._folder.resolve() == output.resolve() / ASSETS:
            with suppress(OSError):
                self._folder.rename(self._aside)

    def drop_aside(self) -> None:
        rmtree(self._aside, ignore_errors=True)

    def _taken_back(self) -> dict[str, int]:
        if self._left is None:
            self._left = {}
            self._folder.parent.mkdir(parents=True, exist_ok=True)
            with suppress(OSError):
                sizes = {entry.name: entry.stat().st_size for entry in os.scandir(self._aside)}
                self._aside.rename(self._folder)
                self._left = sizes
            self._folder.mkdir(exist_ok=True)
            self.drop_aside()
        return self._left

    def add(self, name: str, file: Served) -> str:
        """Returns the file's name in the folder."""
        if (name := f"{file.digest}-{name}") not in self._wanted:
            self._wanted.add(name)
            # The size tells a file that was cut short, or that another plugin has compressed.
            if self._taken_back().pop(name, None) != sum(map(len, file.stretches)):
                with (self._folder / name).open("wb") as written:
                    written.writelines(file.stretches)
        return name

    def complete(self) -> None:
        """Once the pages are written. What none links to may hold rows that are now private."""
        left = self._taken_back()
        for path in (self._folder / name for name in left):
            if path.is_dir() and not path.is_symlink():
                rmtree(path)
            else:
                path.unlink(missing_ok=True)
        left.clear()
        for name in ("roc-docs.css", "roc-docs.js"):
            (self._folder / name).write_bytes(asset(name).encode())
