"""Run `roc-docs check`."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import click

from roc_docs_plugin.checks.leaks import leaks
from roc_docs_plugin.checks.lock import report
from roc_docs_plugin.checks.lock.changes import Change, changes
from roc_docs_plugin.checks.lock.file import FORMAT, Lock, read_lock
from roc_docs_plugin.checks.lock.outdated import outdated_results, revealing_results
from roc_docs_plugin.checks.lock.readers import for_readers
from roc_docs_plugin.checks.typed_numbers import finding as typed_numbers
from roc_docs_plugin.checks.typed_numbers.levels import mislabelled_intervals
from roc_docs_plugin.checks.typed_numbers.unmatched import list_doubts, unmatched_aucs
from roc_docs_plugin.cli import BAD_INPUT, FAILED_CHECK
from roc_docs_plugin.cli.session import opened_site
from roc_docs_plugin.config.project import RESULTS, load_project
from roc_docs_plugin.pages.page import Page
from roc_docs_plugin.problems import Collected, Problem, ProblemError
from roc_docs_plugin.site import Site


def check_site(config: Path, fix: bool, markdown: bool) -> int:
    """Check a site and, if it has no fault so far, build it on trial. Return the exit status."""
    site, problems = Site(load_project(config)), Collected()
    pages = site.check_all(problems, render=True)
    lock, found = None, list[Change]()
    with problems:
        lock = read_lock(site.project)
        found = changes(site, lock) if lock else []
    typed = typed_numbers.typed_numbers(site, pages, lock)
    if fixed := typed_numbers.fix(typed) if fix else []:
        for finding in fixed:
            rewritten = f"{finding.mention.text} is now {finding.inline_values[0]}"
            click.echo(f"{finding.problem.place}: {rewritten}", err=markdown)
        # The pages have changed, and a limit that is now inline may have the wrong label.
        return check_site(config, False, markdown)
    problems += [finding.problem for finding in typed]
    problems += [*mislabelled_intervals(site, pages), *leaks(site.library, site.private_files())]
    if lock and lock.format == FORMAT and not found:
        problems += _not_stored(site, pages)
    doubts = unmatched_aucs(site, pages, typed)
    of_stored = [say(site, markdown=markdown) for say in (outdated_results, revealing_results)]
    if problems or found or not site.project.options.enabled:
        site.prune_cache()
    else:  # the build prunes, and knows more that is worth keeping
        from roc_docs_plugin.hosts.built_page import trial_build  # it loads MkDocs

        problems += trial_build(site.project)

    listed = ProblemError(problems).problems
    if markdown:
        click.echo(report.as_markdown(found, listed))
    elif listed or found:
        drift = [report.heading(found), report.as_text(found)] if found else []
        click.echo("\n\n".join(filter(None, [str(ProblemError(listed)), *drift])))
    else:
        click.echo(_all_is_well(site, pages, lock))
    for note in filter(None, of_stored):
        click.echo(note)
    for advice in site.advice(block for page in pages for block in page.blocks):
        click.echo(advice, err=True)
    if doubts:
        click.echo(list_doubts(doubts, markdown=markdown))
    if not all(problem.is_failed_check for problem in listed):
        return BAD_INPUT
    return FAILED_CHECK if listed or found else 0


def _not_stored(site: Site, pages: list[Page]) -> Iterator[Problem]:
    """Report the blocks that would fail where their data are not."""
    for block in (block for page in pages for block in page.blocks):
        with suppress(ProblemError):
            job = site.plan(block).job
            if not job.printing or job.absent:
                continue
            if lack := site.runner.stored.lack(job, site.computed(block)):
                message = (
                    f"this block would fail where its data are not, as {lack} "
                    f"Run `roc-docs lock`, and commit {RESULTS}/."
                )
                yield Problem(block.place, message, is_failed_check=True)


def _all_is_well(site: Site, pages: list[Page], lock: Lock | None) -> str:
    jobs = [site.plan(block).job for page in pages for block in page.blocks]
    state = "the lock is current" if lock else "there is no lock yet (`roc-docs lock` writes one)"
    lines = [f"Checked {report.counted(len(jobs), 'block')}: the claims hold, and {state}."]
    if stored := sum(bool(job.absent) for job in jobs):
        lines.append(f"For lack of their data, {stored} of them came from {RESULTS}/.")
    if lock and lock.format < FORMAT and any(job.printing for job in jobs):
        lines.append("The lock has format 1, which holds private scores. Run `roc-docs lock`.")
    return "\n".join(lines)


def changes_since(config: Path, earlier: Path, markdown: bool) -> int:
    """Say what changed between an earlier lock and the current one."""
    with opened_site(config) as site:
        problems = Collected()
        site.check_all(problems)
        problems.raise_any()
        old, current = read_lock(site.project, earlier.absolute()), read_lock(site.project)
        assert old is not None
        if current and (pending := changes(site, current)):
            click.echo(f"{report.heading(pending)}\n\n{report.as_text(pending)}", err=True)
            return FAILED_CHECK
        found = changes(site, old, is_for_readers=markdown)
        if markdown:
            click.echo(for_readers(site, found, old.versions.get("engine", "")), nl=False)
        else:
            click.echo(report.as_text(found) or "No number has changed.")
    return 0
