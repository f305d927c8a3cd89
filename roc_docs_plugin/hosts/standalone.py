"""The extension without the plugin, as in plain Python-Markdown. A page carries all it needs."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from markdown import Markdown
from mkdocs.exceptions import PluginError

from roc_docs_plugin.config.internals import is_mkdocs
from roc_docs_plugin.config.project import Project, find_config, load_project
from roc_docs_plugin.hosts.host import asset
from roc_docs_plugin.pages.source import Source
from roc_docs_plugin.problems import Problem, ProblemError
from roc_docs_plugin.render.rendered import self_contained
from roc_docs_plugin.site import Site


class Standalone:
    serves_files = False

    def __init__(self) -> None:
        self._embedded, self._root = 0, "."

    def locate(self, md: Markdown, page: str | None, lines: list[str]) -> tuple[Site, str]:
        config = find_config(Path.cwd())
        project = load_project(config) if config.exists() else Project.of_folder(Path.cwd())
        if is_mkdocs(md) and project.options.enabled:
            # Without it, MkDocs could skip a page whose data changed.
            raise PluginError("the extension needs its plugin here. Add `roc-docs` to `plugins`.")
        site = Site(project)
        site.library.add("", Source("<text>", lines))
        return site, ""

    def embed(self, html: str, files: Mapping[str, bytes]) -> str:
        self._embedded += 1
        return self_contained(html, files, self._embedded, self._root)

    def finished(self, html: str) -> str:
        if not re.search('class="roc-(block|value|error|formula|references|captioned)', html):
            return html
        styles, script = asset("roc-docs.css"), asset("roc-docs.js")
        return f"{html}<style data-search-exclude>{styles}</style><script>{script}</script>"

    def report(self, problems: Iterable[Problem]) -> None:
        if (error := ProblemError(problems)).problems:
            raise error
