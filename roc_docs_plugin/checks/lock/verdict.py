"""Decide what a build does about the lock."""

from typing import NamedTuple

from roc_docs_plugin.checks.lock import report
from roc_docs_plugin.checks.lock.changes import changes
from roc_docs_plugin.checks.lock.file import read_lock
from roc_docs_plugin.pages.library import Library
from roc_docs_plugin.problems import Problem
from roc_docs_plugin.site import Site


class Verdict(NamedTuple):
    """How a site differs from its lock."""

    report: str = ""  # empty if the lock is current, or if there is none
    has_moved_values: bool = False


def lock_verdict(site: Site) -> Verdict:
    """Compare a site with its lock."""
    site.project.depends_on(site.project.lock_file)
    lock = read_lock(site.project)
    found = changes(site, lock) if lock else []
    if not found:
        return Verdict()
    text = f"{report.heading(found)}\n\n{report.as_text(found)}"
    return Verdict(text, any(change.values for change in found))


def blocks_past_the_lock(library: Library) -> list[Problem]:
    """Report the blocks that a locked site's build met, but that `roc-docs lock` does not see."""
    if not library.project.lock_file.exists():
        return []
    message = (
        "another plugin makes, includes or changes this block, so no lock can hold it. Write it "
        "out in the page, or include it with a snippet (`--8<--`)."
    )
    return [Problem(block.place, message) for block in library.generated_blocks]
