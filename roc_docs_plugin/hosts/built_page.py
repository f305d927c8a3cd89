"""Build a site in a temporary folder: for finished pages, or on trial for `check`."""

import logging
import os
import re
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from importlib.util import find_spec
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple, TextIO
from urllib.parse import unquote, urljoin, urlsplit

import yaml
from mkdocs.commands.build import build
from mkdocs.config import load_config
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import MkDocsException
from mkdocs.plugins import BasePlugin, event_priority
from mkdocs.structure.pages import Page

from roc_docs_plugin.config.project import Project
from roc_docs_plugin.hosts.mkdocs import RocDocsPlugin
from roc_docs_plugin.problems import Place, Problem, ProblemError
from roc_docs_plugin.site import Site

# They add nothing to a page's text, and are slow or need the network.
_NEEDLESS_PLUGINS = ("search", "social", "privacy", "optimize")
_PROBLEM = re.compile(r"^(.+?):(\d+): (.*?)(?=\n.+?:\d+: |\s*\Z)", re.M | re.S)


class BuildStoppedError(Exception):
    """The build failed. The builder has logged why, and `problems` are ours among its reasons."""

    def __init__(self, problems: list[Problem], is_failed_check: bool) -> None:
        self.problems, self.is_failed_check = problems, is_failed_check


class BuiltPage(NamedTuple):
    """One page of a built site."""

    site: Site
    html: str  # without the theme around it
    title: str  # as HTML
    language: str
    url: str  # from the server's root
    site_path: str  # likewise
    output: Path

    def file_at(self, address: str) -> Path | None:
        """Find the file of the built site that an address on this page leads to."""
        target = urlsplit(urljoin(self.url, address))
        file = self.output / unquote(target.path).removeprefix(self.site_path).lstrip("/")
        is_own = not target.scheme and not target.netloc
        is_own = is_own and file.resolve().is_relative_to(self.output.resolve())
        return file if is_own and file.is_file() else None


class _Capture(BasePlugin):  # type: ignore[type-arg,no-untyped-call]
    def __init__(self, paths: Sequence[str], plugin: RocDocsPlugin) -> None:
        self._paths, self._plugin = paths, plugin
        self.built: dict[str, BuiltPage] = {}

    @event_priority(-100)
    def on_post_page(self, output: str, /, *, page: Page, config: MkDocsConfig) -> None:
        if (path := page.file.src_uri) in self._paths and path not in self.built:
            site_path = urlsplit(config.site_url or "/").path
            self.built[path] = BuiltPage(
                self._plugin._build.site,
                self._plugin.on_post_page(page.content or "", page=page, config=config),
                str(page.title or ""),
                str(config.theme.get("language") or config.theme.locale.language),
                urljoin(site_path, page.url),
                site_path,
                Path(config.site_dir),
            )


@contextmanager
def built_pages(config_file: Path, paths: Sequence[str]) -> Iterator[list[BuiltPage]]:
    """Build the whole site in a temporary folder, so that every check of a build is made."""
    place = Place(config_file.name, 1)
    with TemporaryDirectory(prefix="roc-docs-") as folder:
        try:
            with _logged(sys.stderr):
                pages = _built(load_config(str(config_file), site_dir=folder), place, paths)
        except MkDocsException as error:
            raise ProblemError.at(place, f"the site cannot be built. {error}") from None
        for path in (path for path in paths if path not in pages):
            raise ProblemError.at(place, f"the build has left out `{path}`. Check its plugins.")
        yield [pages[path] for path in paths]


def _built(config: MkDocsConfig, place: Place, paths: Sequence[str] = ()) -> dict[str, BuiltPage]:
    """Run a build, and return the pages that it made of these `paths`."""
    plugins = config.plugins
    plugin = next((each for each in plugins.values() if isinstance(each, RocDocsPlugin)), None)
    if plugin is None:
        raise ProblemError.at(place, "MkDocs needs the plugin. Add `roc-docs` to `plugins`.")
    for name, each in plugins.items():
        if name.removeprefix("material/") in _NEEDLESS_PLUGINS and "enabled" in each.config:
            each.config["enabled"] = False
    plugins["roc-docs-export"] = capture = _Capture(paths, plugin)
    plugins.on_startup(command="build", dirty=False)
    try:
        build(config)
    except MkDocsException:
        own = getattr(plugin, "_build", None)
        is_stale = bool(own and own.has_failed and all(p.is_failed_check for p in own.problems))
        raise BuildStoppedError(own.problems if own else [], is_stale) from None
    finally:
        plugins.on_shutdown()
    return capture.built


@contextmanager
def _logged(stream: TextIO) -> Iterator[None]:
    """Print the builder's warnings and errors, such as of a citation that it cannot find."""
    logger, handler = logging.getLogger("mkdocs"), logging.StreamHandler(stream)
    handler.setLevel(logging.WARNING)
    logger.addHandler(handler)
    try:
        yield
    finally:
        logger.removeHandler(handler)


class _NotOursError(Exception):
    """A builder refuses the site for reasons of its own, so the site may be meant for another."""


def trial_build(project: Project) -> list[Problem]:
    """Try each builder that the site is set up for. One must finish, and we must stop none."""
    assert project.config_file is not None
    builders = {"MkDocs": _with_mkdocs}
    if project.names_extension and find_spec("zensical"):
        builders["Zensical"] = _with_zensical
    refusals = []
    for name, attempt in builders.items():
        try:
            if problems := attempt(project, project.config_file):
                return problems
        except _NotOursError as error:
            message = f"{name} cannot build the site: {str(error).strip()}"
            refusals.append(Problem(Place(project.config_file.name, 1), message))
    return refusals if len(refusals) == len(builders) else []


def _with_mkdocs(project: Project, config_file: Path) -> list[Problem]:
    log, place = StringIO(), Place(config_file.name, 1)
    with TemporaryDirectory(prefix="roc-docs-") as folder:
        try:
            # What a theme or a plugin prints is no part of the report. Workers need real files.
            with (
                Path(os.devnull).open("w", encoding="utf-8") as nowhere,
                redirect_stdout(nowhere),
                redirect_stderr(nowhere),
                _logged(log),
            ):
                _built(load_config(str(config_file), site_dir=folder), place)
        except BuildStoppedError as stopped:
            if not stopped.problems:
                raise _NotOursError(log.getvalue()) from None
            return _renamed(stopped.problems, project.shown(Path(folder)), "site")
        except ProblemError as error:
            raise _NotOursError(error.problems[0].message) from None
        except Exception as error:  # any plugin's
            raise _NotOursError(f"{log.getvalue()}{error}") from None
    return []


def _with_zensical(project: Project, config_file: Path) -> list[Problem]:
    # Zensical takes its site folder only from its configuration, and only within the project.
    with TemporaryDirectory(prefix=".roc-docs-check-", dir=project.root) as folder:
        output, own = Path(folder).name, Path(f"{folder}.yml")
        command = [sys.executable, "-X", "utf8", "-m", "zensical", "build", "-f", str(own)]
        try:
            own.write_text(yaml.safe_dump({"INHERIT": config_file.name, "site_dir": output}))
            ended = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")
        finally:
            own.unlink(missing_ok=True)
    if not ended.returncode:
        return []
    said = ended.stderr.replace(own.name, config_file.name).replace(output, "site")
    if not (found := _PROBLEM.findall(said.partition("roc-docs stopped the build:\n")[2])):
        raise _NotOursError(said or ended.stdout)
    return [Problem(Place(file, int(line)), message) for file, line, message in found]


def _renamed(problems: list[Problem], folder: str, name: str) -> list[Problem]:
    return [
        Problem(Place(file.replace(folder, name), line), message.replace(folder, name), is_check)
        for (file, line), message, is_check in problems
    ]
