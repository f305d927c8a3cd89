"""Find each block's entry in the lock, though its page, its id or its content may have changed."""

from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress

from roc_docs_plugin.checks.lock.entries import inputs_of
from roc_docs_plugin.checks.lock.file import Entry, Lock
from roc_docs_plugin.pages.block import Block
from roc_docs_plugin.pages.page import Page
from roc_docs_plugin.problems import ProblemError
from roc_docs_plugin.site import Site

# What a moved block may have kept, the surest first, from its identity and its two fingerprints.
_MARKS: list[Callable[[str, str, str], object]] = [
    lambda identity, typed, data: (typed, data, identity.rpartition("#")[2]),
    lambda identity, typed, data: (typed, identity.rpartition("#")[2]),
    lambda identity, typed, data: (typed, data),
]


def locked_entries(site: Site, pages: list[Page], lock: Lock) -> dict[Block, str]:
    """Find the identity under which each block was locked, if it was."""
    blocks = {block.identity: block for page in reversed(pages) for block in reversed(page.blocks)}
    paired = {block: identity for identity, block in blocks.items() if identity in lock.blocks}
    gone = {identity: lock.blocks[identity] for identity in lock.blocks if identity not in blocks}
    inputs = {}
    for block in (block for block in blocks.values() if gone and block not in paired):
        with suppress(ProblemError):
            inputs[block] = inputs_of(site, block)

    # Most have only moved, and are found without comparing each with each.
    for mark in _MARKS:
        alike = defaultdict(list)
        for identity, entry in gone.items():
            alike[mark(identity, entry.block, entry.data)].append(identity)
        for block, own in inputs.items():
            if block not in paired and (found := alike.get(mark(block.identity, *own))):
                paired[block] = found.pop(0)
                del gone[paired[block]]

    candidates = []
    for block in (block for block in inputs if block not in paired):
        with suppress(ProblemError):
            candidates += [
                (likeness, block.identity, old)
                for old, entry in gone.items()
                if (likeness := _likeness(site, block, inputs[block], old, entry))
            ]
    for _, identity, old in sorted(candidates, reverse=True):
        if blocks[identity] not in paired and old in gone:
            del gone[old]
            paired[blocks[identity]] = old
    return paired


def _likeness(
    site: Site, block: Block, inputs: tuple[str, str], old: str, entry: Entry
) -> tuple[bool, bool, int] | None:
    """Rate how well a block matches an entry that has lost its own, the best sorting last."""
    page, _, name = old.rpartition("#")
    is_typed_alike, is_named_alike = inputs[0] == entry.block, name == block.id
    if not (is_typed_alike or is_named_alike or page == block.page):
        return None
    values = site.values(block)
    has_same_size = "n" in values and entry.agrees("n", values["n"])
    if not (is_typed_alike or is_named_alike or has_same_size):
        return None
    return is_typed_alike, is_named_alike, sum(map(entry.agrees, values, values.values()))
