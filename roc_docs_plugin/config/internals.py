"""Reach into builders and plugins where they have no public interface.

`tests/plugin/hosts/test_internals.py` holds each function to the real program.
"""

import os
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from markdown import Markdown

_ZENSICAL_CONTEXT = "rendering_context"


def is_mkdocs(md: "Markdown") -> bool:
    return "relpath" in md.treeprocessors


def is_blog_excerpt(md: "Markdown") -> bool:
    return "excerpt" in md.treeprocessors


def is_further_language(plugins: Any) -> bool:
    """Tell whether this build is one that mkdocs-static-i18n runs at the end of the first."""
    return bool(getattr(plugins.get("i18n"), "building", False))


def is_page_folder(path: object) -> bool:
    """Tell whether it is a bare `!relative`, which MkDocs resolves only within a page."""
    return type(path).__name__ == "RelativeDirPlaceholder"


def on_snippet_lookup(expander: Any, noted: Callable[[str, str | None], None]) -> None:
    """Have the snippets preprocessor tell each name that it looks for, and the file found."""
    find = expander.get_snippet_path

    def noting(name: str) -> str | None:
        found: str | None = find(name)
        noted(name, found)
        return found

    expander.get_snippet_path = noting


class SubSite(NamedTuple):
    prefix: str  # of its pages' paths in the whole site
    docs: Path
    config_file: Path


def monorepo_sites(nav: list[Any], config_file: Path) -> list[SubSite]:
    """List the sites that mkdocs-monorepo-plugin merges, as it finds them itself."""
    from mkdocs_monorepo_plugin.parser import Parser  # type: ignore

    found = Parser({"nav": nav, "config_file_path": str(config_file)}).getResolvedPaths()
    return [
        SubSite(alias, Path(os.path.normpath(docs)), Path(os.path.normpath(config)))
        for alias, docs, config in found
    ]


def is_zensical(md: "Markdown") -> bool:
    return _ZENSICAL_CONTEXT in md.preprocessors


class ZensicalPage:
    """The page that Zensical is converting, and its site's settings."""

    def __init__(self, md: "Markdown") -> None:
        context: Any = md.preprocessors[_ZENSICAL_CONTEXT]
        self._page = context.page
        self.path = Path(context.page.path).as_posix()
        self.url: str = context.page.url
        self.meta: dict[str, Any] = context.page.meta
        self.root = Path(context.config["root_dir"])
        self.output: Path = self.root / context.config["site_dir"]
        self.is_strict: bool = context.config["strict"]

    def set_title(self, html: str) -> None:
        self._page.rendered_metadata_title = self.meta["title"] = html


class ZensicalCommand(NamedTuple):
    is_serving: bool
    is_strict: bool
    config_file: str | None


def zensical_command() -> ZensicalCommand | None:
    """Read the command line as Zensical does. Return None if another program calls Zensical."""
    from zensical.main import cli

    name = sys.argv[1] if sys.argv[1:] else ""
    if name not in cli.commands:
        return None
    given = cli.commands[name].make_context(name, sys.argv[2:], resilient_parsing=True).params
    return ZensicalCommand(name == "serve", bool(given.get("strict")), given.get("config_file"))


def is_zensical_serving() -> bool:
    """Tell whether this process is `zensical serve`. Zensical need not be installed."""
    command = zensical_command() if "zensical.main" in sys.modules else None
    return command is not None and command.is_serving


def forget_zensical_pages(root: Path) -> None:
    """Delete the pages in Zensical's cache. Their files are named by number."""
    for file in (root / ".cache").glob("[0-9]*"):
        if file.name.isdigit():
            with suppress(OSError):
                file.unlink()
