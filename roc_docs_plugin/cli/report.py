"""`roc-docs report`."""

from contextlib import chdir
from pathlib import Path
from typing import Any

import click
from markupsafe import Markup

from roc_docs_plugin.cli.report_block import block_keys, block_text
from roc_docs_plugin.cli.run import lone_block
from roc_docs_plugin.config.files import write_atomically
from roc_docs_plugin.config.project import find_config
from roc_docs_plugin.config.templates import render
from roc_docs_plugin.export.downloads import Download
from roc_docs_plugin.hosts.host import asset
from roc_docs_plugin.pages.block import Block
from roc_docs_plugin.problems import ProblemError
from roc_docs_plugin.render.rendered import standalone_html
from roc_docs_plugin.render.views import grouping
from roc_docs_plugin.render.views.subject import joined
from roc_docs_plugin.site import Site


def write_report(file: Path, output: Path, title: str | None, options: dict[str, Any]) -> None:
    if output.suffix.lower() not in (".html", ".htm", ".docx"):
        message = "the report's name must end in .html or .docx."
        raise click.BadParameter(message, param_hint="--output")
    keys, in_site = block_keys(options), _path_in_site(file)
    # The report names its file by no more than a site would, and never by a path of this machine.
    data = in_site or Path(file.name)
    with chdir(file.absolute().parents[len(data.parts) - 1]):
        site, block = lone_block("report", block_text(keys, data.as_posix()))
    try:
        site.check_block(block)
        content = _report(site, block, file.name, title, output.suffix.lower() == ".docx")
    except ProblemError as error:
        if all(problem.is_failed_check for problem in error.problems):
            raise
        # There is no block for a line number to point into.
        messages = "\n".join(problem.message for problem in error.problems)
        raise click.UsageError(
            f"{messages}\nHere a key such as `positive` is the option --positive, "
            "and any key can be given as --set KEY=VALUE."
        ) from None
    output.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(output, content)
    for text in site.look(block).subject(site.computed(block)).advice():
        options_hint = " See --direction and --positive." if "flipped" in text else ""
        click.echo(f"Advice: {text}{options_hint}", err=True)
    copy = "" if in_site else f", with {file.name} in the site's data/ folder"
    click.echo(f"Wrote {output}. This block gives the same in a guide{copy}:\n", err=True)
    click.echo(f"```roc-run\n{block_text(keys, (in_site or 'data' / data).as_posix())}```")


def _path_in_site(file: Path) -> Path | None:
    """Return a file's path from mkdocs.yml, if it is where a site may keep its data."""
    path = file.absolute()
    root = next((folder for folder in path.parents if find_config(folder).is_file()), None)
    if root is None or path.is_relative_to(root / "docs") or ".." in path.relative_to(root).parts:
        return None
    return path.relative_to(root)


def _report(site: Site, block: Block, file: str, title: str | None, is_word: bool) -> bytes:
    subject = site.look(block).subject(site.computed(block))
    assessed = grouping.scope(subject) or joined(grouping.scores(subject))
    rendered = site.parts(block)
    page = render(
        "html/report.html.jinja",
        title=title or f"ROC analysis of {file if assessed == 'the score' else assessed}",
        file=file,
        styles=Markup(asset("roc-docs.css")),
        block=Markup(standalone_html(rendered, Download(site, block.page, [block]).content)),
    )
    if not is_word:
        return page.encode()
    from roc_docs_plugin.export.word.document import WebPage, as_document
    from roc_docs_plugin.export.word.template import template

    return as_document([WebPage(page, [block])], site, template()).content
