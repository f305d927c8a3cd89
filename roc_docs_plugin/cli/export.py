"""Write pages as a Word document, for `roc-docs export`."""

from collections.abc import Sequence
from pathlib import Path

import click

from roc_docs_plugin.checks.lock.file import read_lock
from roc_docs_plugin.checks.typed_numbers.finding import typed_numbers
from roc_docs_plugin.checks.typed_numbers.levels import mislabelled_intervals
from roc_docs_plugin.cli import BAD_INPUT, FAILED_CHECK
from roc_docs_plugin.cli.pages import page_named
from roc_docs_plugin.config.files import write_atomically
from roc_docs_plugin.config.pandoc import find_pandoc
from roc_docs_plugin.config.project import load_project
from roc_docs_plugin.export.word.document import WebPage, as_document
from roc_docs_plugin.export.word.template import template
from roc_docs_plugin.hosts.built_page import BuildStoppedError, BuiltPage, built_pages
from roc_docs_plugin.pages.page import Page
from roc_docs_plugin.problems import Collected, Place, ProblemError
from roc_docs_plugin.site import Site


def export_pages(
    config: Path, names: Sequence[str], output: Path, reference: Path | None, line_numbers: bool
) -> int:
    """Build the site, write these pages to `output`, and return the exit status."""
    if output.suffix.lower() != ".docx":
        raise click.BadParameter("the file's name must end in .docx.", param_hint="--output")
    if reference and output.exists() and output.samefile(reference):
        raise click.BadParameter("it would replace the reference document.", param_hint="--output")
    find_pandoc()  # before a build, which may take long
    project = load_project(config)
    lettered = project.options.bibliography is not None
    styles = template(reference, line_numbers=line_numbers, lettered=lettered)
    paths = list(dict.fromkeys(page_named(project, name) for name in names))
    if not project.options.enabled:
        message = "roc-docs is turned off, so the page has no results. Set `enabled: true`."
        raise ProblemError.at(Place(config.name, 1), message)
    try:
        with built_pages(config, paths) as built:
            site = built[0].site
            _check(site, pages := list(map(site.library.page, paths)))
            document = as_document(
                list(map(_as_shown, built, pages)), site, styles, built[0].language
            )
    except BuildStoppedError as stopped:
        click.echo(f"The site does not build, so {output} was not written.", err=True)
        return FAILED_CHECK if stopped.is_failed_check else BAD_INPUT
    write_atomically(output, document.content)
    for warning in document.warnings:
        click.echo(warning, err=True)
    click.echo(f"Wrote {output}.", err=True)
    return 0


def _check(site: Site, pages: list[Page]) -> None:
    """Check typed numbers and labels, since nothing can once they are in a Word document."""
    problems = Collected(
        each.problem for each in typed_numbers(site, pages, read_lock(site.project))
    )
    problems += mislabelled_intervals(site, pages)
    problems += site.numbering.clashes(page.path for page in pages)
    problems.raise_any()


def _as_shown(built: BuiltPage, page: Page) -> WebPage:
    """Add the top heading that the theme would, if the page has none."""
    html = built.html if "<h1" in built.html else f"<h1>{built.title}</h1>{built.html}"
    return WebPage(html, page.met_blocks, page.sources[0].name, built.url, built.file_at)
