"""Expand snippets with the extension's own code, noting which files it reads."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from roc_docs_plugin.config.internals import on_snippet_lookup
from roc_docs_plugin.config.project import PAGE_FOLDER


class Snippets:
    def __init__(self, settings: Mapping[str, Any], on_missing: Callable[[Path], None]) -> None:
        self._settings, self._on_missing = settings, on_missing
        self.encoding: str = settings.get("encoding", "utf-8-sig")

    def expand(self, lines: list[str], folder: Path) -> tuple[list[str], list[Path]]:
        if not self._settings.get("auto_append") and not any("8<-" in line for line in lines):
            return lines, []
        from markdown import Markdown
        from pymdownx.snippets import SnippetExtension

        bases = [base.replace(PAGE_FOLDER, str(folder)) for base in self._settings["base_path"]]
        # A missing snippet is for the builder to report.
        extension = SnippetExtension(**{**self._settings, "base_path": bases, "check_paths": False})
        expander, read = Markdown(extensions=[extension]).preprocessors["snippet"], list[Path]()

        def note(name: str, found: str | None) -> None:
            if found:
                read.append(Path(found))
            else:
                for base in bases:
                    self._on_missing(Path(base, name))

        on_snippet_lookup(expander, note)
        return expander.run(list(lines)), list(dict.fromkeys(read))
