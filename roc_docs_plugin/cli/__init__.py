"""Declare the `roc-docs` commands. Each imports its work when it runs, so `--help` is quick."""

import io
import json
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from roc_docs_plugin.config.files import DISK_FULL, WriteError, is_disk_full
from roc_docs_plugin.problems import ProblemError
from roc_engine import __version__

FAILED_CHECK, BAD_INPUT = 1, 2

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_OUTPUT = click.Path(dir_okay=False, path_type=Path)


def _config_file(context: click.Context, option: click.Parameter, given: Path | None) -> Path:
    from roc_docs_plugin.config.project import find_config

    return given or find_config(Path())


_site = click.option(
    "-f",
    "--config-file",
    "config",
    type=click.Path(dir_okay=False, path_type=Path),
    help="The site's configuration.  [default: mkdocs.yml]",
    callback=_config_file,
)


class _Command(click.Command):
    """A command that reports bad input and the system's refusals without a traceback."""

    def invoke(self, context: click.Context) -> Any:
        for stream in (sys.stdout, sys.stderr):
            # Redirected on Windows, these would otherwise have no ≥ or →.
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding="utf-8")
        try:
            return super().invoke(context)
        except ProblemError as error:
            click.echo(error, err=True)
            is_input_fine = all(problem.is_failed_check for problem in error.problems)
            context.exit(FAILED_CHECK if is_input_fine else BAD_INPUT)
        except OSError as error:
            if isinstance(error, BrokenPipeError):
                raise  # click ends quietly, as after `| head`
            click.echo(_refusal(error, context), err=True)
            try:
                sys.stdout.flush()
            except OSError:  # Python would try again as it exits, and print the exception
                with suppress(OSError):
                    sys.stdout.close()
            context.exit(BAD_INPUT)


def _refusal(error: OSError, context: click.Context) -> str:
    """Say what the system refused. A temporary file is reported as what it was needed for."""
    if isinstance(error, WriteError):
        return str(error)
    if error.filename is not None and not is_disk_full(error):
        return f"{error.filename}: {error.strerror}."
    if target := context.params.get("output") or context.params.get("folder"):
        return str(WriteError(target, error))
    reason = DISK_FULL if is_disk_full(error) else f"{error.strerror or error}."
    return f"`roc-docs {context.info_name}` could not finish: {reason}"


class _Commands(click.Group):
    command_class = _Command


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="roc-docs")
def main() -> None:
    """ROC analyses that run when your documentation builds.

    Exit status 0 is success, 1 a failed check, and 2 bad input.
    """


@main.command()
@click.argument("block", type=_FILE)
@click.option("--json", "as_json", is_flag=True, help="Print each name and value, in full.")
def run(block: Path, as_json: bool) -> None:
    """Run one block's YAML, with paths from the current folder."""
    from roc_docs_plugin.cli.run import run_block

    run_block(block, as_json)


@main.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option("--paper", is_flag=True, help="Start with a manuscript in STARD's order.")
@click.option("--tripod", is_flag=True, help="Start with a prediction-model paper (TRIPOD+AI).")
def init(folder: Path, paper: bool, tripod: bool) -> None:
    """Make a new site that builds as it is."""
    from roc_docs_plugin.cli.init import make_site

    if paper and tripod:
        raise click.UsageError("--paper and --tripod start different manuscripts. Give one.")
    make_site(folder, "tripod" if tripod else "paper" if paper else "site")


@main.command()
@click.argument("page")
@_site
def values(page: str, config: Path) -> None:
    """List the names that a page can quote, with their values."""
    from roc_docs_plugin.cli.values import list_values

    list_values(config, page)


@main.command()
@_site
def lock(config: Path) -> None:
    """Record the site's values in roc.lock, and private results in roc.results/."""
    from roc_docs_plugin.cli.lock import lock_site

    lock_site(config)


@main.command()
@_site
@click.option("--fix", is_flag=True, help="Rewrite typed numbers that match just one value.")
@click.option("--markdown", is_flag=True, help="Print the report as Markdown, for a pull request.")
@click.option(
    "--since",
    type=_FILE,
    help="Say what changed since this earlier lock. With --markdown, as a page for readers.",
)
def check(config: Path, fix: bool, markdown: bool, since: Path | None) -> None:
    """Check claims, drift from the lock, and typed numbers."""
    from roc_docs_plugin.cli.check import changes_since, check_site

    sys.exit(changes_since(config, since, markdown) if since else check_site(config, fix, markdown))


@main.command()
@_site
@click.option(
    "--only",
    type=click.Choice(["Python", "R"], case_sensitive=False),
    help="Run these scripts alone.",
)
def verify(config: Path, only: str | None) -> None:
    """Run every reproduce script against the published values."""
    from roc_docs_plugin.cli.verify import verify_site

    sys.exit(verify_site(config, (only,) if only else ("Python", "R")))


@main.command()
@click.argument("file", type=_FILE)
@click.option("--outcome", help="The column of true outcomes.")
@click.option("--score", multiple=True, help="A column of scores. Repeat to compare.")
@click.option("--cases", help="The column of the cases' scores, in a file with no outcome column.")
@click.option("--controls", help="The column of the controls' scores, likewise.")
@click.option("--positive", multiple=True, help="The outcome that means a case.")
@click.option("--negative", multiple=True, help="The outcomes that mean a control.")
@click.option(
    "--direction",
    type=click.Choice(["higher", "lower"]),
    multiple=True,
    help="Which scores indicate a case: once, or once for each score.  [default: higher]",
)
@click.option("--group", help="A column that splits the rows into independent curves.")
@click.option("--cluster", help="A column that says which rows belong together.")
@click.option("--weight", help="A column that says how often each row counts.")
@click.option("--define", multiple=True, metavar="NAME=FORMULA", help="Add a column. Repeatable.")
@click.option(
    "--where", multiple=True, metavar="COLUMN=VALUE", help="Keep only these rows. Repeatable."
)
@click.option(
    "--missing",
    type=click.Choice(["complete", "pairwise"]),
    help="Keep the rows that have all the scores, or use each score's own.  [default: complete]",
)
@click.option("--sheet", help="The sheet of a workbook.")
@click.option("--decimal", type=click.Choice(["point", "comma"]), help="The file's decimal mark.")
@click.option("--levels", multiple=True, help="A word of a text rating. Repeat, lowest first.")
@click.option("--missing-codes", multiple=True, help="Another spelling of missing. Repeatable.")
@click.option(
    "--cutoff",
    multiple=True,
    metavar="[SCORE=]RULE",
    help="A number, youden or closest, for all scores or for one. Repeatable.",
)
@click.option("--prevalence", help="The prevalence for predictive values, such as 0.1.")
@click.option("--publish", is_flag=True, help="Put the rows in use into the report's zip.")
@click.option("--exact", is_flag=True, help="Draw the exact curve and small groups, with no rows.")
@click.option(
    "--set",
    "settings",
    multiple=True,
    metavar="KEY=VALUE",
    help="Any key of a block, with its value in YAML, such as level=0.9. Repeatable.",
)
@click.option("--unit", multiple=True, help="A unit, such as ng/mL: once for each score.")
@click.option("--title", help="The report's title.")
@click.option("-o", "--output", type=_OUTPUT, required=True, help="The .html or .docx to write.")
def report(file: Path, output: Path, title: str | None, **options: Any) -> None:
    """Write a self-contained report on a data file, in HTML or Word."""
    from roc_docs_plugin.cli.report import write_report

    write_report(file, output, title, options)


@main.command()
@click.argument("pages", nargs=-1, required=True)
@_site
@click.option("-o", "--output", type=_OUTPUT, required=True, help="The .docx file to write.")
@click.option("--reference-doc", type=_FILE, help="A Word file whose styles and page to use.")
@click.option("--line-numbers", is_flag=True, help="Number the lines, for reviewers.")
def export(
    pages: list[str], config: Path, output: Path, reference_doc: Path | None, line_numbers: bool
) -> None:
    """Write one or more pages as a Word document. Needs pandoc."""
    from roc_docs_plugin.cli.export import export_pages

    sys.exit(export_pages(config, pages, output, reference_doc, line_numbers))


@main.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path), required=False)
@_site
def runtime(folder: Path | None, config: Path) -> None:
    """Download the calculator's Python, to host it yourself. Needs npm.

    Without FOLDER, it goes into docs/, at the path in the site's `runtime` option.
    """
    from roc_docs_plugin.cli.runtime import copy_runtime
    from roc_docs_plugin.config.project import load_project

    if folder := folder or load_project(config).runtime_folder:
        copy_runtime(folder)
    else:
        click.echo("Nothing to download: the `runtime` option names no folder of this site.")


@main.command()
@click.argument("kind", type=click.Choice(["block", "options"]), default="block")
def schema(kind: str) -> None:
    """Print the JSON Schema of a block, or of the plugin's options."""
    from roc_docs_plugin.cli.schema import block_schema, options_schema

    click.echo(json.dumps(block_schema() if kind == "block" else options_schema(), indent=1))
