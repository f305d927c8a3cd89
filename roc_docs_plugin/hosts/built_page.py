"""One page as MkDocs builds it, for a command that needs its finished text."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
from urllib.parse import unquote, urljoin, urlsplit

from mkdocs.commands.build import build
from mkdocs.config import load_config
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import MkDocsException
from mkdocs.plugins import BasePlugin, event_priority
from mkdocs.structure.pages import Page

from roc_docs_plugin.hosts.mkdocs import RocDocsPlugin
from roc_docs_plugin.problems import Place, ProblemError
from roc_docs_plugin.site import Site

# They add nothing to a page's text, and are slow or need the network.
_NEEDLESS_PLUGINS = ("search", "social", "privacy", "optimize")


class BuildStoppedError(Exception):
    """The builder has logged why."""

    def __init__(self, is_failed_check: bool) -> None:
        self.is_failed_check = is_failed_check


class BuiltPage(NamedTuple):
    site: Site
    html: str  # without the theme around it
    title: str  # as HTML
    language: str
    url: str  # from the server's root
    site_path: str  # likewise
    output: Path

    def file_at(self, address: str) -> Path | None:
        """The file of the built site that an address on this page leads to."""
        target = urlsplit(urljoin(self.url, address))
        file = self.output / unquote(target.path).removeprefix(self.site_path).lstrip("/")
        is_own = not target.scheme and not target.netloc
        is_own = is_own and file.resolve().is_relative_to(self.output.resolve())
        return file if is_own and file.is_file() else None


class _Capture(BasePlugin):  # type: ignore[type-arg,no-untyped-call]
    def __init__(self, path: str, plugin: RocDocsPlugin) -> None:
        self._path, self._plugin = path, plugin
        self.built: BuiltPage | None = None

    @event_priority(-100)
    def on_post_page(self, output: str, /, *, page: Page, config: MkDocsConfig) -> None:
        if page.file.src_uri == self._path and self.built is None:
            site_path = urlsplit(config.site_url or "/").path
            self.built = BuiltPage(
                self._plugin._build.site,
                self._plugin.on_post_page(page.content or "", page=page, config=config),
                str(page.title or ""),
                str(config.theme.get("language") or config.theme.locale.language),
                urljoin(site_path, page.url),
                site_path,
                Path(config.site_dir),
            )


@contextmanager
def built_page(config_file: Path, path: str) -> Iterator[BuiltPage]:
    """Build the whole site in a temporary folder, so that every check of a build is made."""
    place = Place(config_file.name, 1)
    with TemporaryDirectory(prefix="roc-docs-") as folder:
        try:
            with _logged():
                capture = _built(load_config(str(config_file), site_dir=folder), path, place)
        except MkDocsException as error:
            raise ProblemError.at(place, f"the site cannot be built. {error}") from None
        if capture.built is None:
            raise ProblemError.at(place, f"the build has left out `{path}`. Check its plugins.")
        yield capture.built


def _built(config: MkDocsConfig, path: str, place: Place) -> _Capture:
    plugins = config.plugins
    plugin = next((each for each in plugins.values() if isinstance(each, RocDocsPlugin)), None)
    if plugin is None:
        raise ProblemError.at(place, "an export needs the plugin. Add `roc-docs` to `plugins`.")
    for name, each in plugins.items():
        if name.removeprefix("material/") in _NEEDLESS_PLUGINS and "enabled" in each.config:
            each.config["enabled"] = False
    plugins["roc-docs-export"] = capture = _Capture(path, plugin)
    plugins.on_startup(command="build", dirty=False)
    try:
        build(config)
    except MkDocsException:
        own = getattr(plugin, "_build", None)
        is_stale = bool(own and own.has_failed and all(p.is_failed_check for p in own.problems))
        raise BuildStoppedError(is_stale) from None
    finally:
        plugins.on_shutdown()
    return capture


@contextmanager
def _logged() -> Iterator[None]:
    """Print the builder's warnings and errors, such as of a citation that it cannot find."""
    logger, handler = logging.getLogger("mkdocs"), logging.StreamHandler()
    handler.setLevel(logging.WARNING)
    logger.addHandler(handler)
    try:
        yield
    finally:
        logger.removeHandler(handler)
