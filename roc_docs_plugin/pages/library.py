"""A site's pages, each read when it is first needed."""

import posixpath
from functools import cached_property
from pathlib import Path

from roc_docs_plugin.config.project import Project
from roc_docs_plugin.pages.block import Block
from roc_docs_plugin.pages.page import Page
from roc_docs_plugin.pages.settings import references_in_settings
from roc_docs_plugin.pages.snippets import Snippets
from roc_docs_plugin.pages.source import Source
from roc_docs_plugin.problems import Collected, Place, Problem, ProblemError
from roc_engine.errors import suggestion


class Library:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.withheld: set[str] = set()  # pages that the builder leaves out, such as drafts
        self._pages: dict[str, Page] = {}
        self._snippet_sources: dict[Path, Source] = {}

    @cached_property
    def _snippets(self) -> Snippets | None:
        settings = self.project.snippets
        return None if settings is None else Snippets(settings, self.project.depends_on)

    @cached_property
    def _published(self) -> set[str]:
        return set(self.project.pages)

    @cached_property
    def _settings_problems(self) -> list[Problem]:
        return list(references_in_settings(self.project))

    def page(self, path: str, generated: list[str] | None = None) -> Page:
        """Return the page at a path from docs/.

        One that has no file there has the `generated` lines.
        """
        if path not in self._pages:
            file = self.project.file(path)
            name = self.project.shown(file) if path else "<text>"
            is_generated = generated is not None and not file.is_file()
            self.add(
                path, Source(name, generated or [""]) if is_generated else Source.read(file, name)
            )
        return self._pages[path]

    def forget(self, path: str) -> None:
        """Have a page and its snippets read anew."""
        self._pages.pop(path, None)
        self._snippet_sources.clear()

    def add(self, path: str, source: Source) -> Page:
        lines, files = (
            self._snippets.expand(
                source.lines, self.project.file(path).parent if path else self.project.docs
            )
            if self._snippets
            else (source.lines, [])
        )
        sources = [source, *map(self._snippet, files)]
        self._pages[path] = Page(path, sources, lines, self.project.options.limits)
        return self._pages[path]

    def _snippet(self, file: Path) -> Source:
        assert self._snippets is not None
        if file not in self._snippet_sources:
            self.project.depends_on(file)
            source = Source.read(file, self.project.shown(file), self._snippets.encoding)
            self._snippet_sources[file] = source
        return self._snippet_sources[file]

    @property
    def seen(self) -> list[Page]:
        """List the pages that were read so far, with those that another plugin made."""
        return list(self._pages.values())

    def generated_on(self, page: Page) -> list[Block]:
        """List the blocks that a build met, though no published page's file has them so."""
        written = set(page.blocks if page.path in self._published else ())
        others = [block for block in page.met_blocks if block not in written]
        return [] if others and self.project.is_draft(page.path) else others

    @property
    def generated_blocks(self) -> list[Block]:
        return [block for page in self.seen for block in self.generated_on(page)]

    @property
    def blocks(self) -> list[Block]:
        """List every block that is published."""
        return [*(block for page in self.all() for block in page.blocks), *self.generated_blocks]

    def all(self, problems: Collected | None = None) -> list[Page]:
        """List every published page that can be read. `problems` gets the faults outside blocks."""
        pages, found = [], Collected(self._settings_problems)
        for path in self.project.pages:
            with found:
                pages.append(self.page(path))
                found += pages[-1].problems
        if problems is not None:
            problems += found
        return pages

    def block(self, here: str, page: str | None, name: str, place: Place) -> Block:
        """Find the block with an id, on the page `here` or on the named one."""
        path = self.path(here, page, place)
        ids = self.page(path).ids
        if name in ids:
            return ids[name]
        hint = suggestion(name, ids) if ids else f"Add `id: {name}` to the block that you mean."
        if page is None:
            others = (other.path for other in self.all() if name in other.ids)
            if other := next(others, None):
                hint = f"Ids belong to their page. Did you mean `{other}#{name}`?"
        where = "this page" if page is None else f"`{path}`"
        raise ProblemError.at(place, f"no block on {where} has the id `{name}`. {hint}")

    def path(self, here: str, page: str | None, place: Place) -> str:
        """Find the page that a reference on the page `here` names."""
        if page is None:
            return here
        folder = posixpath.dirname(here) if page.startswith(("./", "../")) else ""
        path = posixpath.normpath(posixpath.join(folder, page.replace("\\", "/"))).lstrip("/")
        if path == here or path in self._published:
            return path
        hint = suggestion(path, self.project.pages)
        raise ProblemError.at(place, f"there is no page `{page}`. Paths start from docs/. {hint}")
