"""`roc-docs run`."""

import json
from pathlib import Path

import click

from roc_docs_plugin.config.project import Project
from roc_docs_plugin.pages.block import Block
from roc_docs_plugin.pages.source import Source
from roc_docs_plugin.problems import Place
from roc_docs_plugin.render.text import as_text
from roc_docs_plugin.site import Site
from roc_engine.errors import InputError


def lone_block(name: str, text: str, *, is_own_view: bool = False) -> tuple[Site, Block]:
    """Make a block that belongs to no page. It is its user's own, so it may read any file."""
    site = Site(Project.of_folder(Path.cwd(), confined=False), is_own_view=is_own_view)
    block = Block(name, Place(name, 0), text, site.project.options.limits)
    site.library.add(name, Source(name, [""])).ids |= {block.id: block} if block.id else {}
    return site, block


def run_block(file: Path, as_json: bool) -> None:
    lines = Source.read(file, file.as_posix()).lines
    # A block copied from a page comes with its fence.
    text = "\n".join(
        "" if line.startswith(("```", "~~~")) else line.expandtabs(4) for line in lines
    )
    site, block = lone_block(file.as_posix(), text, is_own_view=True)
    values = site.values(block)
    if as_json:
        click.echo(json.dumps({name: value.value for name, value in values.items()}, indent=1))
    else:
        plan = site.plan(block)
        try:
            click.echo(
                as_text(
                    site.look(block).subject(site.computed(block)),
                    plan.show,
                    {name: values[name] for name in block.page_keys.derive},
                )
            )
        except InputError as error:
            raise plan.error(error) from None
    site.check_claims(block)
