"""Find the files that blocks name, keep them out of the site, and fingerprint their bytes."""

import hashlib
import os
from difflib import get_close_matches
from functools import cache, cached_property
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from roc_docs_plugin.compute.job import File
from roc_docs_plugin.compute.stored import StoredResults
from roc_docs_plugin.config.project import RESULTS, Project
from roc_docs_plugin.pages.block import Block
from roc_engine.errors import InputError
from roc_engine.machine import unix_line_ends
from roc_engine.tables.file import folder_problem

_BINARY = (
    *(".xlsx", ".xlsm", ".xls", ".ods", ".parquet", ".pq"),
    *(".sav", ".zsav", ".dta", ".sas7bdat", ".xpt"),
)


class PrivateFile(NamedTuple):
    name: str  # as the block gives it
    block: Block
    file: File


class DataFiles:
    def __init__(self, project: Project, stored: StoredResults) -> None:
        self._project, self._stored = project, stored
        self._found: dict[Path, File] = {}
        # One run gets one answer, even if the file changes meanwhile.
        self.find = cache(self._find)

    def _find(self, name: str, *, may_be_absent: bool) -> File:
        """Find and fingerprint a file. One that a stored result stands in for has no path."""
        project = self._project
        typed = project.root / name.replace("\\", "/")
        try:
            path = typed.resolve()
            exists = path.is_file()
        except (OSError, ValueError, RuntimeError):
            raise InputError(f"`{name[:80]}` is not a usable path.") from None
        if project.confined:
            self._refuse_unsafe(name, path)
        project.depends_on(typed)
        if path.is_dir():
            raise InputError(folder_problem(path, name))
        if not exists:
            project.depends_on(project.results_folder)
            stored = self._stored.data_files() if may_be_absent and project.confined else set()
            if stored is None or name in stored:
                return File(None)
            hint = self._hint(name, path, stored, may_be_absent)
            raise InputError(f"there is no data file `{name}`. {hint}")
        if path not in self._found:
            project.options.limits.require("file_bytes", path.stat().st_size, "bytes")
            try:
                self._found[path] = fingerprinted(path)
            except OSError as error:
                raise InputError(f"cannot read `{name}`: {error.strerror}.") from None
        return self._found[path]

    def _hint(self, name: str, path: Path, stored: set[str], is_private: bool) -> str:
        start = "the folder of mkdocs.yml" if self._project.confined else "the current folder"
        beside = (
            sorted(file.name for file in path.parent.glob("*.*")) if path.parent.is_dir() else []
        )
        nearest = get_close_matches(path.name, beside, n=1) or get_close_matches(name, stored, n=1)
        hints = [f"Paths start from {start}.", *(f"Did you mean `{each}`?" for each in nearest)]
        if is_private and self._project.confined and (stored or not nearest):
            hints.append(
                f"To build without it, run `roc-docs lock` where it is, and commit {RESULTS}/."
            )
        return " ".join(hints)

    def _refuse_unsafe(self, name: str, path: Path) -> None:
        project = self._project
        allowed = [(project.root / folder).resolve() for folder in project.options.data_folders]
        # An absolute path builds on one machine only, even if it leads into the project.
        if not PureWindowsPath(name).anchor:
            allowed.append(project.root.resolve())
        if not any(map(path.is_relative_to, allowed)):
            raise InputError(
                f"`{name}` is not a relative path within the project's folder. Move the file "
                "there, or list its folder under the `data_folders` option in mkdocs.yml."
            )
        if copied := next(filter(path.is_relative_to, self._copied), None):
            raise InputError(
                f"`{name}` is in `{project.shown(self._copied[copied])}`, from which the builder "
                f"copies every file into the site. Move it out, to `data/{path.name}` beside "
                "mkdocs.yml, and change `data` to match."
            )

    @cached_property
    def _copied(self) -> dict[Path, Path]:
        """Map each place that a builder publishes, links followed, to how it gets there."""
        folders = list(filter(None, [self._project.docs, self._project.theme_folder]))
        copied = {folder.resolve(): folder for folder in folders}
        for top in folders:
            for folder, subfolders, names in os.walk(top, followlinks=True):
                links = filter(Path.is_symlink, (Path(folder, name) for name in subfolders + names))
                copied |= {link.resolve(): link for link in links}
        return copied


def fingerprinted(path: Path) -> File:
    """Hash a file's bytes as they are and, for a text file, whatever its line ends."""
    exact, portable = hashlib.sha256(), None
    with path.open("rb") as file:
        while chunk := file.read(1 << 20) + file.readline():
            # A second hash is needed only from the first carriage return on.
            if portable is None and path.suffix.lower() not in _BINARY and b"\r" in chunk:
                portable = exact.copy()
            exact.update(chunk)
            if portable is not None:  # Excel for Mac ends lines with a lone CR
                portable.update(unix_line_ends(chunk).replace(b"\r", b"\n"))
    return File(str(path), exact.hexdigest(), (portable or exact).hexdigest())
