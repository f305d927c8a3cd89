"""`roc-docs values`."""

from pathlib import Path

import click

from roc_docs_plugin.cli.pages import page_named
from roc_docs_plugin.compute.computed import NotStoredError
from roc_docs_plugin.config.project import load_project
from roc_docs_plugin.problems import Collected
from roc_docs_plugin.render.views import formatting
from roc_docs_plugin.render.views.typesetting import styled, with_hyphen
from roc_docs_plugin.site import Site
from roc_engine.results.record import Value


def list_values(config: Path, page: str) -> None:
    site = Site(project := load_project(config))
    path = page_named(project, page)
    blocks, problems = site.library.page(path).blocks, Collected()
    site.prepare(blocks, render=False)
    for block in blocks:
        with problems, styled(site.style):
            values = site.quotable(block)
            if block.id is None:
                click.echo(f"{block.place}: give this block an `id` to quote it.\n")
                continue
            names = formatting.quotable(values)
            width = max(map(len, names)) + len(block.id) + 5
            lines = (
                f"{f'roc:{block.id}.{name}':{width}}  {_as_known(values, name)}" for name in names
            )
            click.echo("\n".join([f"{block.place}:", *lines, ""]))
    if not blocks:
        click.echo("This page has no blocks.")
    problems.raise_any()


def _as_known(values: dict[str, Value], name: str) -> str:
    """Print a value. A private score has only the digits that the site prints."""
    try:
        return with_hyphen(formatting.quoted(values, name))
    except NotStoredError:
        parts = [values[part] for part in formatting.parts(values, name)]
        if any(part.is_unprinted for part in parts):
            return "(private until a page prints it)"
        return " to ".join(map(formatting.in_full, parts))
