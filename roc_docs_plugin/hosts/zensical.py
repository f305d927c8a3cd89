"""Build under Zensical, which runs extensions but no plugins, and drops any file that they write.

It keeps a page's HTML for as long as its text and the extensions' options stay the same, whatever
happens to its data. So the option `build` must be new each time that the configuration is read.
Pages are then converted again, and our own cache keeps that quick.

It copies and writes files while pages are converted, and has no last step. So a build is judged
when the process exits, by which time nothing more is written.
"""

import atexit
import os
import subprocess
import sys
import time
import traceback
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from html import escape
from pathlib import Path
from threading import Lock, Thread
from typing import NoReturn

from markdown import Markdown
from mkdocs.utils import get_relative_url

from roc_docs_plugin.config import internals
from roc_docs_plugin.config.options import Options
from roc_docs_plugin.config.project import (
    Project,
    files_under,
    load_project,
    refuse_zensical_toml,
    stamp,
)
from roc_docs_plugin.hosts.build import Build
from roc_docs_plugin.hosts.host import POLL_SECONDS
from roc_docs_plugin.hosts.inline import front_matter
from roc_docs_plugin.hosts.standalone import Standalone
from roc_docs_plugin.pages.library import Library
from roc_docs_plugin.problems import Place, Problem, ProblemError
from roc_docs_plugin.site import Site

_STALE_CACHE = """\
Zensical's cache would keep old numbers with this configuration. Use a mkdocs.yml that has:
markdown_extensions:
  - roc_docs_plugin.extension:
      build: !!python/name:roc_docs_plugin.extension.build"""

_SUPERVISED = "ROC_DOCS_SUPERVISED"  # a variable that `supervise` sets
_START_AGAIN = 75  # the exit status that asks it for a new server

_issued: set[str] = set()
_builds: dict[str, Build] = {}  # the current one, by its `build` option
# Pages are converted in threads. The first works out the whole site, and the rest only read it.
_FIRST_PAGE = Lock()
_command = lru_cache(internals.zensical_command)


def new_build() -> str:
    """Name the build whose configuration is being read."""
    if internals.is_zensical_serving():
        if _builds:
            # The configuration was edited. Zensical's own reload may find its port still in use.
            _restart()
        if os.name == "nt" and _SUPERVISED not in os.environ:
            supervise()
    _issued.add(build := os.urandom(16).hex())
    return build


class Zensical(Standalone):
    """The host for one page that Zensical converts."""

    def __init__(self, build: str) -> None:
        super().__init__()
        self._name = build

    def locate(self, md: Markdown, page: str | None, lines: list[str]) -> tuple[Site, str]:
        current = internals.ZensicalPage(md)
        with _FIRST_PAGE:
            if self._name not in _builds:
                _builds.clear()
                _builds[self._name] = _started(self._name, current)
        self._build, self._page = _builds[self._name], current.path
        self._root = get_relative_url(".", current.url)
        site, path = self._build.site, current.path
        if site.project.options.enabled:
            if self._build.is_serving:
                self._build.forget(path)  # it may have been edited since
            with self._build.problems_of(path):
                site.library.page(path, lines)
                self._build.note_conversion(path, current.url)
                meta = front_matter(site, path, current.meta)
                if meta.get("title") != current.meta.get("title"):
                    # Unlike the rest of the front matter, a title goes into the page as it is.
                    current.set_title(front_matter(site, path, current.meta, escape)["title"])
                    del meta["title"]
                current.meta.update(meta)
        return site, path

    def report(self, problems: Iterable[Problem]) -> None:
        self._build.problems_of(self._page).extend(problems)

    def finished(self, html: str) -> str:
        if self._build.is_serving:
            html = self._build.with_notice(self._page, html)
        elif _command() is None and self._build.has_failed:
            # A program that calls Zensical would go on to publish before it exits.
            raise RuntimeError(self._build.report)
        return super().finished(html)


def _config_file(root: Path) -> Path:
    if (command := _command()) and command.config_file:
        return root / Path(command.config_file).name
    is_yaml = (root / "mkdocs.yaml").exists() and not (root / "mkdocs.yml").exists()
    return root / ("mkdocs.yaml" if is_yaml else "mkdocs.yml")


def _project(name: str, config: Path) -> Project:
    refuse_zensical_toml(config.parent)
    if name not in _issued:
        raise ProblemError.at(Place(config.name, 1), _STALE_CACHE)
    project = load_project(config)
    page = project.options.validation_page
    if project.options.enabled and page and page not in project.pages:
        remedy = f"Create docs/{page} with the line `<!-- roc-docs: validation -->`."
        raise ProblemError.at(Place(config.name, 1), f"Zensical cannot add a page. {remedy}")
    return project


def _started(name: str, first: internals.ZensicalPage) -> Build:
    command = _command() or internals.ZensicalCommand(False, False, None)
    # None will be used again, and one may hold rows that are no longer published.
    internals.forget_zensical_pages(first.root)
    try:
        project, faults = _project(name, _config_file(first.root)), []
    except ProblemError as error:
        if command.is_serving:
            _stop(str(error))
        project = Project(first.root, first.root, Options(enabled=False, cache=False))
        faults = error.problems
    build = Build(project, first.output, is_serving=command.is_serving)
    build.problems_of("").extend(faults)
    if not command.is_serving and (faults or project.options.enabled):
        atexit.register(_judge, build, command.is_strict or first.is_strict)
    if project.options.enabled:
        build.site.check_all(build.problems_of(""), render=True)
        build.check_sources()
        if command.is_serving:
            build.finish()
            if build.report:
                print(build.report, file=sys.stderr)
            Thread(target=_watch, args=[build], daemon=True).start()
    return build


def _judge(build: Build, is_strict: bool) -> None:
    try:
        internals.forget_zensical_pages(build.project.root)
        if build.project.options.enabled:
            build.check_conversions()
            build.check_output()
            build.finish()
        # Zensical's strict mode does not count an extension's warnings.
        if build.has_failed or (is_strict and build.report):
            build.discard_output()
            _stop(f"roc-docs stopped the build:\n{build.report}")
        for text in filter(None, [build.advice, build.report]):
            print(text, file=sys.stderr)
    except BaseException:
        # Python would print it and exit with status 0.
        _stop(traceback.format_exc())


def _stop(message: str) -> NoReturn:
    sys.stdout.flush()
    print(message, file=sys.stderr, flush=True)
    os._exit(1)


def _watch(build: Build) -> None:
    """Start the server anew when a number may have changed, and keep private files out of it.

    It converts only the page that was edited, and knows nothing of data files or of what other
    pages quote. Its own `watch` would do, but in 0.1.6 that stops the server.
    """
    project = build.project

    def blocks(library: Library) -> list[object]:
        return [(block.page, block.keys) for page in library.all() for block in page.blocks]

    def stamps(files: Iterable[Path]) -> dict[Path, object]:
        return {file: stamp(file) for file in files}

    known_blocks, known_output = blocks(build.library), stamps([])
    known_sources = stamps([])
    while not project.is_outdated():
        time.sleep(POLL_SECONDS)
        with suppress(OSError):
            # The preview is served from the site folder, which outlives the server.
            output = stamps(build.output / name for name in files_under(build.output))
            if output != known_output:
                for problem in build.remove_copies():
                    print(problem, file=sys.stderr)
                known_output = output
            now = replace(project)
            if (sources := stamps(map(now.file, now.files))) != known_sources:
                # Any edit may have mended a problem that heads every page.
                may_be_mended = known_sources and build.has_general_problems
                if may_be_mended or blocks(Library(now)) != known_blocks:
                    break
                known_sources = sources
    print("roc-docs: a block or its data changed, so the server restarts.", file=sys.stderr)
    _restart()


def _restart() -> NoReturn:
    """Replace this server with a new one, which opens no further browser tab."""
    if _SUPERVISED in os.environ:
        os._exit(_START_AGAIN)
    os.execv(sys.executable, _serve_command(is_first=False))


def supervise() -> NoReturn:
    """Run the server as a child, and again each time that it asks. Call this before it listens.

    Windows cannot replace a process: `execv` returns to the prompt, and splits quoted arguments.
    """
    variables = os.environ | {_SUPERVISED: "1"}
    with suppress(KeyboardInterrupt):
        status = subprocess.call(_serve_command(is_first=True), env=variables)
        while status == _START_AGAIN:
            status = subprocess.call(_serve_command(is_first=False), env=variables)
        os._exit(status)
    os._exit(0)


def _serve_command(is_first: bool) -> list[str]:
    arguments = [each for each in sys.argv[1:] if is_first or each not in ("-o", "--open")]
    return [sys.executable, "-m", "zensical", *arguments]
