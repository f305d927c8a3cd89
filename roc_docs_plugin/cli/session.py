"""A site for the length of one command."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from roc_docs_plugin.config.project import load_project
from roc_docs_plugin.site import Site


@contextmanager
def opened_site(config: Path) -> Iterator[Site]:
    site = Site(load_project(config))
    try:
        yield site
    finally:
        site.prune_cache()
