"""Run `roc-docs lock`."""

from pathlib import Path

import click
from msgspec.structs import replace

from roc_docs_plugin.checks.lock import report
from roc_docs_plugin.checks.lock.changes import changes
from roc_docs_plugin.checks.lock.entries import entry_of
from roc_docs_plugin.checks.lock.file import FORMAT, Entry, Lock, read_lock, write_lock
from roc_docs_plugin.checks.typed_numbers.finding import typed_numbers
from roc_docs_plugin.cli.session import opened_site
from roc_docs_plugin.config.fingerprints import versions_of
from roc_docs_plugin.config.methods import DEFAULT_METHOD
from roc_docs_plugin.config.project import RESULTS
from roc_docs_plugin.pages.block import Block
from roc_docs_plugin.pages.page import Page
from roc_docs_plugin.problems import Collected
from roc_docs_plugin.site import Site


def lock_site(config: Path) -> None:
    """Report what changed, then write the lock and the stored results."""
    with opened_site(config) as site:
        old, problems = read_lock(site.project), Collected()
        pages = site.check_all(problems)
        problems.raise_any()
        if old and (found := changes(site, old)):
            click.echo(f"{report.as_text(found)}\n")
        blocks = [block for page in pages for block in page.blocks]
        before = old.blocks if old else {}
        entries = {block.identity: _entry(site, block, before) for block in blocks}
        if old:
            _keep_typed(site, pages, old, entries)
        results = ((site.plan(block).job, site.computed(block)) for block in blocks)
        stored, unused = site.runner.stored.write(results)
        write_lock(site.project, Lock(FORMAT, _versions(site, blocks), entries))
    click.echo(f"Locked {report.counted(len(entries), 'block')} in {site.project.lock_file.name}.")
    if stored:
        click.echo(
            f"Stored {report.counted(stored, 'result')} of private data in {RESULTS}/. "
            "Commit that too, and the site builds without the data."
        )
    for name in unused:
        click.echo(f"No block uses {RESULTS}/{name}. It was kept, as it cannot be made again here.")


def _entry(site: Site, block: Block, before: dict[str, Entry]) -> Entry:
    entry = entry_of(site, block, before.get(block.identity))
    return replace(entry, revision=site.computed(block).revision)


def _keep_typed(site: Site, pages: list[Page], old: Lock, entries: dict[str, Entry]) -> None:
    """Remember the former values that prose still has, so that `check` goes on reporting them."""
    for finding in typed_numbers(site, pages, old):
        if finding.matches[0].is_stale:
            click.echo(finding.problem)
            for match in finding.matches:
                former = entries[match.block.identity].typed.setdefault(match.name, [])
                # Of a private score, the page itself has only the typed digits.
                value = site.values(match.block)[match.name]
                number = float(finding.mention.number) if value.printable else match.value.value
                former += [] if number in former else [number]


def _versions(site: Site, blocks: list[Block]) -> dict[str, str]:
    methods = dict.fromkeys([DEFAULT_METHOD, *(site.plan(block).job.method for block in blocks)])
    return {name: version for each in methods for name, version in versions_of(each).items()}
