"""Run every block's reproduce scripts, for `roc-docs verify`."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import click

from roc_docs_plugin.cli import FAILED_CHECK
from roc_docs_plugin.cli.session import opened_site
from roc_docs_plugin.compute.progress import progress
from roc_docs_plugin.config.methods import method_named
from roc_docs_plugin.export.downloads import Download
from roc_docs_plugin.export.verifying import verify
from roc_docs_plugin.problems import Collected
from roc_engine.machine import core_count


def verify_site(config: Path, languages: tuple[str, ...]) -> int:
    """Print how each script ended, and return the exit status."""
    with opened_site(config) as site:
        problems = Collected()
        blocks = [block for page in site.check_all(problems, render=True) for block in page.blocks]
        problems.raise_any()
        stored = [block for block in blocks if site.plan(block).job.absent]
        blocks = [block for block in blocks if block not in stored and site.parts(block).kit]
        by_page = {page: Download(site, page) for page in {block.page for block in blocks}}
        downloads = [by_page[block.page] for block in blocks]
        work = [
            (site.plan(block).job, download.content, download.folders[block], languages)
            for block, download in zip(blocks, downloads, strict=True)
        ]
    tally: Counter[str] = Counter()
    lines = []
    threads = site.project.options.concurrency or core_count()
    with ThreadPoolExecutor(threads) as pool, progress("verify", len(work)) as bar:
        for runs, block in zip(pool.map(lambda args: verify(*args), work), blocks, strict=True):
            bar.update()
            for run in runs:
                tally[run.status] += 1
                outcome = (
                    "no R script" if run.status == "absent" else f"{run.language} {run.status}"
                )
                lines.append(f"{block.place}: {outcome}: {run.detail}")
                tally["R failed"] += (run.language, run.status) == ("R", "failed")
    imported = [block for block in blocks if method_named(site.plan(block).job.method).is_imported]
    for block in imported:
        file = site.plan(block).job.arguments["data"]
        lines.append(f"{block.place}: not recomputed: imported from `{file}`, which was read again")
    for block in stored:
        absent = site.plan(block).job.absent[0]
        lines.append(f"{block.place}: not recomputed: `{absent}` is not here")
    counts = ", ".join(f"{tally[status]} {status}" for status in ("passed", "failed", "skipped"))
    totals = [f"Scripts: {counts}."]
    totals += [f"Blocks without an R script: {tally['absent']}."] if "R" in languages else []
    totals += [f"Blocks not recomputed: {len(stored + imported)}."] if stored or imported else []
    click.echo("\n".join([*lines, " ".join(totals)]))
    if tally["skipped"]:
        click.echo("A skipped script is not a pass. To run without R, use `--only python`.")
    if tally["R failed"]:
        click.echo(
            "If the engine differs from R on purpose, list the values under the "
            "`intended_changes` option."
        )
    return FAILED_CHECK if tally["failed"] or tally["skipped"] else 0
