"""The Python-Markdown extension, for Zensical and for plain Python-Markdown."""

from typing import Any

from markdown import Extension, Markdown

from roc_docs_plugin.config import internals
from roc_docs_plugin.hosts import zensical
from roc_docs_plugin.hosts.standalone import Standalone
from roc_docs_plugin.hosts.steps import Steps


class RocDocsExtension(Extension):
    def __init__(self, **options: Any) -> None:
        self.config = {"build": ["", "Under Zensical: `!!python/name:` of this module's `build`."]}
        super().__init__(**options)

    def extendMarkdown(self, md: Markdown) -> None:
        is_zensical = internals.is_zensical(md)
        host = zensical.Zensical(self.getConfig("build")) if is_zensical else Standalone()
        Steps(host).extendMarkdown(md)


def makeExtension(**options: Any) -> RocDocsExtension:
    return RocDocsExtension(**options)


def __getattr__(name: str) -> str:
    """Return a new `build` each time that a configuration names it. See `hosts.zensical`."""
    if name != "build":
        raise AttributeError(name)
    return zensical.new_build()
