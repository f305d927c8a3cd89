"""Make a new site, for `roc-docs init`."""

import json
from contextlib import suppress
from importlib import metadata
from pathlib import Path

import click

from roc_docs_plugin.cli.cohort import cohort_csv, model_cohorts
from roc_docs_plugin.cli.lock import lock_site
from roc_docs_plugin.config.files import write_atomically
from roc_docs_plugin.config.project import ZENSICAL_TOML
from roc_docs_plugin.config.templates import render
from roc_engine import __version__

# Each file of a new site, and its template.
_FILES = {
    "mkdocs.yml": "mkdocs.yml",
    "docs/index.md": "index.md",
    "docs/validation.md": "validation.md",
    "references.bib": "references.bib",
    "data/README.md": "data.md",
    "requirements.txt": "requirements.txt",
    ".gitignore": "gitignore",
    ".github/workflows/docs.yml": "workflow.yml",
}
# The folders of the templates that each kind of site has in place of the usual ones.
_PAPER = dict.fromkeys(("mkdocs.yml", "index.md", "gitignore"), "paper")
_OWN = {
    "site": {},
    "paper": _PAPER,
    "tripod": _PAPER | dict.fromkeys(("index.md", "references.bib"), "tripod"),
}


def make_site(folder: Path, kind: str = "site") -> None:
    """Write a site's files and its first lock, over nothing that is there."""
    data = {"data/simulated-paper.csv": cohort_csv()} if kind == "paper" else {}
    data |= model_cohorts() if kind == "tripod" else {}
    files = dict(data)
    for name, template in _FILES.items():
        path = f"{_OWN[kind].get(template, 'site')}/{template}.jinja"
        files[name] = render(path, requirement=_requirement(), simulated=data)
    if taken := [name for name in (*files, "roc.lock", ZENSICAL_TOML) if (folder / name).exists()]:
        raise click.UsageError(f"{folder} already has {', '.join(taken)}. Choose a new folder.")
    try:
        for name, text in files.items():
            write_atomically(folder / name, text.encode())
        lock_site(folder / "mkdocs.yml")
    except OSError:
        # Half a site would refuse the next try.
        for name in files:
            with suppress(OSError):
                (folder / name).unlink()
        raise
    click.echo(f"Made a site in {folder}. There, run `mkdocs serve` and edit docs/index.md.")


def _requirement() -> str:
    """Name this very roc-docs for pip, which might find another package by the bare name."""
    origin = json.loads(metadata.distribution("roc-docs").read_text("direct_url.json") or "{}")
    if repository := origin.get("vcs_info"):
        return f"roc-docs @ {repository['vcs']}+{origin['url']}@{repository['commit_id']}"
    return f"roc-docs @ {origin['url']}" if origin else f"roc-docs=={__version__}"
