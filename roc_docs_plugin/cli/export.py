"""Write a page as a Word document, for `roc-docs export`."""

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
from roc_docs_plugin.export.word.document import as_document
from roc_docs_plugin.hosts.built_page import BuildStoppedError, BuiltPage, built_page
from roc_docs_plugin.pages.page import Page
from roc_docs_plugin.problems import Collected, Place, ProblemError
from roc_docs_plugin.site import Site


def export_page(config: Path, name: str, output: Path) -> int:
    """Build the site, write one page to `output`, and return the exit status."""
    if output.suffix.lower() != ".docx":
        raise click.BadParameter("the file's name must end in .docx.", param_hint="--output")
    find_pandoc()  # before a build, which may take long
    project = load_project(config)
    path = page_named(project, name)
    if not project.options.enabled:
        message = "roc-docs is turned off, so the page has no results. Set `enabled: true`."
        raise ProblemError.at(Place(config.name, 1), message)
    try:
        with built_page(config, path) as built:
            page = built.site.library.page(path)
            _check_typed_numbers(built.site, page)
            document = as_document(
                _with_title(built), built.site, page.met_blocks, built.file_at, built.language
            )
    except BuildStoppedError as stopped:
        click.echo(f"The site does not build, so {output} was not written.", err=True)
        return FAILED_CHECK if stopped.is_failed_check else BAD_INPUT
    write_atomically(output, document.content)
    for warning in document.warnings:
        click.echo(f"{page.sources[0].name}: {warning}", err=True)
    click.echo(f"Wrote {output}.", err=True)
    return 0


def _check_typed_numbers(site: Site, page: Page) -> None:
    """Check the page's typed numbers, since nothing can once it is a Word document."""
    found = typed_numbers(site, [page], read_lock(site.project))
    problems = [*(finding.problem for finding in found), *mislabelled_intervals(site, [page])]
    Collected(problems).raise_any()


def _with_title(built: BuiltPage) -> str:
    """Add the top heading that the theme would, if the page has none."""
    return built.html if "<h1" in built.html else f"<h1>{built.title}</h1>{built.html}"
