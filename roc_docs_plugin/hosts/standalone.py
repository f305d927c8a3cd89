"""The extension without the plugin, as in plain Python-Markdown. A page carries all it needs."""

import re
from base64 import b64encode
from collections.abc import Iterable
from pathlib import Path

from markdown import Markdown

from roc_docs_plugin.answers import Answers
from roc_docs_plugin.config.internals import is_mkdocs
from roc_docs_plugin.config.project import Project, find_config, load_project
from roc_docs_plugin.hosts.host import asset
from roc_docs_plugin.pages.source import Source
from roc_docs_plugin.problems import Problem, ProblemError
from roc_docs_plugin.render.rendered import Fragment, Served

_MEDIA_TYPES = {"csv": "text/csv", "svg": "image/svg+xml", "png": "image/png", "tiff": "image/tiff"}
_MEDIA_TYPES |= {"css": "text/css", "js": "text/javascript"}


def data_address(name: str, file: Served) -> str:
    """A download that needs no file."""
    kind = name.rpartition(".")[2]
    media_type = _MEDIA_TYPES.get(kind, f"application/{kind}")
    return f"data:{media_type};base64,{b64encode(b''.join(file.stretches)).decode()}"


class Standalone:
    serves_files = False

    def __init__(self) -> None:
        self._embedded, self._root = 0, "."

    def locate(self, md: Markdown, page: str | None, lines: list[str]) -> tuple[Answers, str]:
        config = find_config(Path.cwd())
        project = load_project(config) if config.exists() else Project.of_folder(Path.cwd())
        if is_mkdocs(md) and project.options.enabled:
            from mkdocs.exceptions import PluginError

            # Without it, MkDocs could skip a page whose data changed.
            raise PluginError("the extension needs its plugin here. Add `roc-docs` to `plugins`.")
        answers = Answers(project)
        answers.library.add("", Source("<text>", lines))
        return answers, ""

    def embed(self, fragment: Fragment) -> str:
        self._embedded += 1
        return fragment.placed(f"roc-script-{self._embedded}", data_address, self._root)

    def finished(self, html: str) -> str:
        if not re.search('class="roc-(block|value|error)', html):
            return html
        styles, script = asset("roc-docs.css"), asset("roc-docs.js")
        return f"{html}<style data-search-exclude>{styles}</style><script>{script}</script>"

    def report(self, problems: Iterable[Problem]) -> None:
        if (error := ProblemError(problems)).problems:
            raise error
