"""Find private data files among what is published, by their content and not by their names."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from roc_docs_plugin.config.project import files_under
from roc_docs_plugin.pages.data_files import PrivateFile, fingerprinted
from roc_docs_plugin.pages.library import Library
from roc_docs_plugin.pages.page import Page
from roc_docs_plugin.problems import Problem

_IF_PUBLIC = "If the rows are public, add `publish: true` to every block on that file."


def leaks(library: Library, named: list[PrivateFile]) -> list[Problem]:
    """Find the private files that a build would publish whole, from docs/, the theme or a page."""
    project, private = library.project, PrivateFiles(library, named)
    files = [project.file(path) for path in project.published]
    if theme := project.theme_folder:
        files += [theme / name for name in files_under(theme) if "/." not in f"/{name}"]
    return [*private.copies(files).values(), *private.in_pages()]


class PrivateFiles:
    def __init__(self, library: Library, named: list[PrivateFile]) -> None:
        self._library, self._named = library, named
        # Of the blocks that use a file, the first is named.
        self._files = {found.file.sha256: found for found in reversed(self._named)}
        self._by_hash = {
            digest: found
            for found in self._files.values()
            for digest in (found.file.sha256, found.file.portable_sha256)
        }

    @cached_property
    def _sizes(self) -> list[int] | None:
        """List each private file's size, or return None if one is not on this machine."""
        paths = [found.file.path for found in self._files.values()]
        present = [Path(path).stat().st_size for path in paths if path is not None]
        return present if len(present) == len(paths) else None

    def _original(self, path: Path) -> PrivateFile | None:
        with suppress(OSError):  # what cannot be read cannot be published
            size, sizes = path.stat().st_size, self._sizes
            # Other line ends can at most halve or double a file.
            if sizes is None or any(known / 2 <= size <= known * 2 for known in sizes):
                file = fingerprinted(path)
                return self._by_hash.get(file.sha256) or self._by_hash.get(file.portable_sha256)
        return None

    def copies(self, files: Iterable[Path]) -> dict[Path, Problem]:
        """Find the files that have a private file's content, line ends apart."""
        return {
            path: Problem(
                original.block.place,
                f"`{self._library.project.shown(path)}` has the same content as the private file "
                f"`{original.name}`, and would be published. Move it out of what the builder "
                f"copies. {_IF_PUBLIC}",
            )
            for path in (files if self._files else ())
            if (original := self._original(path))
        }

    def is_original(self, path: Path) -> bool:
        paths = (found.file.path for found in self._named)
        return any(path.resolve() == Path(own).resolve() for own in paths if own)

    def in_pages(self) -> Iterator[Problem]:
        """Find the pages that hold all of a private file's rows, pasted or included."""
        if not self._files:
            return
        library, project = self._library, self._library.project
        pages = [page for page in library.seen if not project.is_draft(page.path)]
        texts = {page: "\n".join(map(_flush, page.texts)) for page in pages}
        longest = max(map(len, texts.values()), default=0)
        for path, original in self._readable(pages).items():
            # A character takes four bytes at most, and spaces may have been trimmed.
            if path.stat().st_size > 8 * longest:
                continue
            lines = path.read_text("utf-8-sig", "replace").strip().split("\n")
            rows = _flush(lines[1:] or lines)
            for page in pages:
                if rows and rows in texts[page]:
                    yield Problem(
                        page.place_of(path.name if path in _paths(page) else lines[-1].strip()),
                        f"this page holds all the rows of the private file `{original.name}`. Take "
                        f"them out. {_IF_PUBLIC}",
                    )

    def _readable(self, pages: list[Page]) -> dict[Path, PrivateFile]:
        """Find where private text can be read. A snippet may be a copy of an absent file."""
        found = {Path(path): file for file in self._files.values() if (path := file.file.path)}
        for snippet in {path for page in pages for path in _paths(page)}:
            if original := self._original(snippet):
                found = {path: file for path, file in found.items() if file is not original}
                found[snippet] = original
        return found


def _paths(page: Page) -> list[Path]:
    return [source.path for source in page.sources[1:] if source.path]


def _flush(lines: list[str]) -> str:
    """Return the text without the margins and quote marks that a container adds."""
    return "\n".join(line.lstrip("> \t").rstrip() for line in lines)
