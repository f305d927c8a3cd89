"""Tell which locked values differ only because a later release lets less of private data out."""

import re

from roc_docs_plugin.checks.lock.entries import FIGURE, involved
from roc_docs_plugin.checks.lock.file import Entry
from roc_docs_plugin.pages.block import Block
from roc_docs_plugin.site import Site
from roc_engine.results.record import Value

_BIN = re.compile(r"(^|\.)(bins$|bin\.\d+\.)")


def locked_as_stored(site: Site, block: Block, entry: Entry) -> set[str]:
    """Name the locked values that agree with the block's stored result, as its file has it."""
    if not (job := site.plan(block).job).stored:
        return set()
    stored, passed = site.runner.stored.as_stored(job).record, site.computed(block).record
    return {name for name, value in stored.named().items() if entry.agrees(name, value)} | {
        f"{FIGURE}{name}.{column}"
        for name, series in stored.series.items()
        if series != passed.series.get(name)
        for column in series
    }


def locked_before_the_gate(site: Site, block: Block, entry: Entry) -> set[str]:
    """Name the values that a lock of format 1 holds as they were before any privacy rule."""
    jobs = [site.plan(each).job for each in involved(site, block)]
    if not any(job.printing for job in jobs):
        return set()
    own = site.computed(block).record.values

    def is_affected(name: str, value: Value | None) -> bool:
        if value is None:  # a figure, a listing's cell, or a derived value
            return name in block.page_keys.derive or jobs[0].printing is not None
        if value.kind == "threshold" and value.text and value.text == entry.printed.get(name):
            return True
        # What is taken from a private block is its printed number.
        is_rounded = value.is_on_scale and bool(jobs[0].taken)
        return value.withheld or is_rounded or bool(jobs[0].printing and _BIN.search(name))

    return {name for name in (*entry.values, *own) if is_affected(name, own.get(name))}
