"""Find what differs between a site and its lock."""

from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from roc_docs_plugin.checks.lock.comparison import GATED, UNKNOWN, LockComparison
from roc_docs_plugin.checks.lock.file import Lock
from roc_docs_plugin.checks.lock.pairing import locked_entries
from roc_docs_plugin.checks.lock.parts import PartChange, changed_parts
from roc_docs_plugin.checks.lock.sentences import Quotes, Reading
from roc_docs_plugin.compute.computed import Computed
from roc_docs_plugin.pages.block import Block
from roc_docs_plugin.problems import Collected, Place, ProblemError
from roc_docs_plugin.render.views.showing import parts_of
from roc_docs_plugin.site import Site
from roc_engine.errors import InputError
from roc_engine.results.record import Value

NEW, GONE = "the block is not in the lock", "the block is no longer on the site"
JOINED = "a figure that it joins changed"


class ValueChange(NamedTuple):
    """A value as it was locked, and as it is."""

    name: str
    old: Value
    new: Value


class Change(Struct):
    """How one block differs from the lock. An empty reason stands for its `causes`."""

    identity: str
    place: Place
    causes: list[str]
    is_drift: bool = False
    values: list[ValueChange] = []
    readings: list[Reading] = []
    parts: list[PartChange] = []
    reasons: list[str] = []
    added: int = 0
    removed: int = 0


def changes(site: Site, lock: Lock, *, is_for_readers: bool = False) -> list[Change]:
    """List the blocks that differ. One that cannot be computed is left to its own errors."""
    unreadable = Collected()
    pages = site.library.all(unreadable)
    blocks = [block for page in pages for block in page.blocks]
    site.prepare(blocks, render=False)
    entries, quotes = locked_entries(site, pages, lock), Quotes(site, pages)

    @cache
    def compared(block: Block) -> LockComparison | None:
        if block not in entries:
            return None
        own = LockComparison(site, block, lock, entries[block], compared)
        for name in own.moved if is_for_readers else ():
            if (value := own.values[name]).withheld:  # so its former value must not be published
                own.moved[name] = replace(value, text="a result")
        return own

    found: dict[str, Change | None] = {}
    for block in blocks:
        with suppress(ProblemError):
            if block.identity in found:  # blocks without an id can be twins
                continue
            if (own := compared(block)) is None:
                site.values(block)
                found[block.identity] = Change(block.identity, block.place, [NEW])
                continue
            renamed = [f"it was locked as {entries[block]}"] * (entries[block] != block.identity)
            found[block.identity] = _change(site, block, own, renamed, quotes)
    taken = {*entries.values(), *(block.identity for block in blocks)}
    gone = [] if unreadable else [identity for identity in lock.blocks if identity not in taken]
    place = Place(site.project.lock_file.name, 1)
    return [*filter(None, found.values()), *(Change(each, place, [GONE]) for each in gone)]


def _change(
    site: Site, block: Block, own: LockComparison, renamed: list[str], quotes: Quotes
) -> Change | None:
    readings = {
        name: [
            each._replace(reasons=tuple(own.reasons(name) or [""]))
            for each in quotes.reworded(block, name, own.moved)
        ]
        for name in own.moved
    }
    # Of what privacy rules changed, the author need read only the sentences that now differ.
    names = [name for name in own.moved if name in own.counted or readings[name]]
    parts, added, removed = _parts(site, block, own), own.added(), own.removed()
    if not (renamed or own.edits or names or parts or added or removed):
        return None
    is_drift = not own.edits and not all(map(own.is_gated, names))
    causes = own.edits + own.software
    if names and not own.edits:
        causes = (causes or [UNKNOWN]) if is_drift else [GATED]
    elif parts and not own.edits:
        causes = [JOINED]
    return Change(
        block.identity,
        block.place,
        renamed + causes or ["the block shows other outputs"],
        is_drift,
        [ValueChange(name, own.moved[name], own.values[name]) for name in names],
        [each for found in readings.values() for each in found],
        parts,
        list(dict.fromkeys(reason for name in names for reason in own.reasons(name))),
        len(added),
        len(removed),
    )


def _parts(site: Site, block: Block, own: LockComparison) -> list[PartChange]:
    """Find the parts that changed, each with the reasons of the values that it prints."""
    lenders = [own.others(loan.block) for loan in site.loans.taken_by(block)]
    moved = [(each, name) for each in (own, *lenders) if each for name in sorted(each.counted)]
    if not moved:
        return []
    try:
        look = site.look(block)
        subject = look.subject(site.computed(block))
        new, numbers = parts_of(subject, look.show), site.numbering.of(block)
    except (ProblemError, InputError):  # reported at the block
        return []

    def changed(undone: Collection[tuple[LockComparison, str]]) -> dict[str, PartChange]:
        def as_locked(each: LockComparison) -> Computed:
            return each.as_locked({name for owner, name in undone if owner is each})

        try:
            loans = zip(look.borrowed, lenders, strict=True)
            borrowed = [replace(b, computed=as_locked(by)) if by else b for b, by in loans]
            old = parts_of(replace(look, borrowed=borrowed).subject(as_locked(own)), look.show)
        except Exception:  # a view need not cope with a mix of two results
            old = None
        return changed_parts(old, new, subject, numbers)

    by_reason = defaultdict(list)
    for each, name in moved:
        for reason in each.reasons(name) or [""]:
            by_reason[reason].append((each, name))
    found = changed(moved)
    ids = {why: changed(each) if len(by_reason) > 1 else found for why, each in by_reason.items()}
    return [
        part._replace(reasons=[why for why in ids if name in ids[why]] or [*ids])
        for name, part in found.items()
    ]
