"""What the Markdown extension asks of a builder."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Protocol

from markdown import Markdown

from roc_docs_plugin.problems import Problem
from roc_docs_plugin.site import Site

POLL_SECONDS = 0.3  # how often a server looks at the files that it cannot watch itself


class Host(Protocol):
    serves_files: bool  # or else each download is written into its link

    def locate(self, md: Markdown, page: str | None, lines: list[str]) -> tuple[Site, str]:
        """Find the site and the page in conversion. `page` is what the text was tied to."""

    def embed(self, html: str, files: Mapping[str, bytes]) -> str:
        """Return a block's HTML with its downloads served, or a slot for that."""

    def finished(self, html: str) -> str:
        """Return the converted page, with whatever the builder has no other way to add."""

    def report(self, problems: Iterable[Problem]) -> None:
        """Fail with these problems, now or when all the pages have been seen."""


def asset(name: str) -> str:
    return (Path(__file__).parents[1] / "assets" / name).read_text("utf-8")
