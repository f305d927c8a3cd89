"""What differs between the site and its lock."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from msgspec import Struct, field

from roc_docs_plugin.checks.lock.entries import FIGURE, inputs_of, involved, locked_values
from roc_docs_plugin.checks.lock.file import FORMAT, Entry, Lock, places_kept
from roc_docs_plugin.checks.lock.migration import changed_by_the_gate
from roc_docs_plugin.checks.lock.pairing import locked_entries
from roc_docs_plugin.checks.lock.sentences import Quotes, Reading
from roc_docs_plugin.config.fingerprints import code_versions, library_versions
from roc_docs_plugin.pages.block import Block
from roc_docs_plugin.problems import Collected, Place, ProblemError
from roc_docs_plugin.render.views import formatting
from roc_docs_plugin.render.views.showing import printed_formats
from roc_docs_plugin.site import Site
from roc_engine.errors import InputError
from roc_engine.results.record import Value


class ValueChange(NamedTuple):
    name: str
    old: Value
    new: Value
    readings: list[Reading]  # in prose
    prints: list[tuple[str, str]]  # old and new, in the block's own tables and figures

    @property
    def is_drawn(self) -> bool:
        return self.name.startswith(FIGURE)

    @property
    def printed(self) -> list[tuple[str, str]]:
        return [*self.prints, *((reading.old, reading.new) for reading in self.readings)]

    @property
    def prints_differently(self) -> bool:
        return any(old != new for old, new in self.printed)


class Change(Struct):
    identity: str
    place: Place
    cause: str
    is_drift: bool = False
    values: list[ValueChange] = field(default_factory=list)
    added: int = 0
    removed: int = 0


def changes(site: Site, lock: Lock) -> list[Change]:
    """Blocks that cannot be computed are passed over: their own errors say more."""
    unreadable = Collected()
    pages = site.library.all(unreadable)
    blocks = [block for page in pages for block in page.blocks]
    site.prepare(blocks, render=False)
    entries, quotes = locked_entries(site, pages, lock), Quotes(site, pages)
    taken = {*entries.values(), *(block.identity for block in blocks)}
    gone = [] if unreadable else [identity for identity in lock.blocks if identity not in taken]
    found, seen = [], set()
    for block in blocks:
        if block.identity not in seen:  # blocks without an id can be twins
            seen.add(block.identity)
            with suppress(ProblemError):
                if change := _change(site, block, entries.get(block), lock, quotes):
                    found.append(change)
    place = Place(site.project.lock_file.name, 1)
    return found + [Change(each, place, "the block is no longer on the site") for each in gone]


def _change(
    site: Site, block: Block, locked_as: str | None, lock: Lock, quotes: Quotes
) -> Change | None:
    values = locked_values(site, block)
    if locked_as is None:
        return Change(block.identity, block.place, "the block is not in the lock")
    (typed, data), entry = inputs_of(site, block), lock.blocks[locked_as]
    renamed = [f"it was locked as {locked_as}"] if locked_as != block.identity else []
    edits = ["the block, or one that it draws on, changed"] if typed != entry.block else []
    edits += ["the data changed"] if data != entry.data else []
    software = list(dict.fromkeys(_software_changes(site, block, lock)))
    gated = changed_by_the_gate(site, block, entry) if lock.format < FORMAT else set()

    names = [n for n, value in values.items() if n in entry.values and not entry.agrees(n, value)]
    moved = list(_moved(site, block, {name: values[name] for name in names}, entry, quotes))
    # Of what the gate changed, the author need read only the sentences that now differ.
    moved = [
        each
        for each in moved
        if each.name not in gated or any(reading.old != reading.new for reading in each.readings)
    ]
    # Prose decides which private scores there are, and a release may add any value.
    added = {name for name in values.keys() - entry.values.keys() if not values[name].printable}
    added = set() if software or lock.format < FORMAT else added
    removed = entry.values.keys() - values.keys() - site.values(block).keys() - gated
    if not (renamed or edits or moved or added or removed):
        return None
    if moved and not edits and _follows_other_digits(site, block, moved, lock):
        edits = ["a private value that it uses is now printed with other digits"]
    is_drift = not edits and any(each.name not in gated for each in moved)
    causes = edits + software
    if moved and not edits and not is_drift:
        causes = ["less of its private data is now let out"]
    elif moved and not causes:
        causes = ["nothing known changed, so the lock was edited or this machine differs"]
    cause = "; ".join(renamed + causes) or "the block shows other outputs"
    return Change(block.identity, block.place, cause, is_drift, moved, len(added), len(removed))


def _follows_other_digits(site: Site, block: Block, moved: list[ValueChange], lock: Lock) -> bool:
    """What is worked out from a private score has only its printed digits to go by."""
    if not site.plan(block).job.taken and any(v.name not in block.page_keys.derive for v in moved):
        return False
    return any(
        places != places_kept(site.values(each)[name])
        for each in involved(site, block)
        if each.identity in lock.blocks
        for name, places in lock.blocks[each.identity].places.items()
        if name in site.values(each)
    )


def _moved(
    site: Site, block: Block, values: dict[str, Value], entry: Entry, quotes: Quotes
) -> Iterator[ValueChange]:
    formats: dict[str, set[str]] = {}
    if values:
        with suppress(InputError, ProblemError):
            subject = site.look(block).subject(site.computed(block))
            formats = printed_formats(
                subject, site.plan(block).show, values.keys() & subject.record.named()
            )
    for name, new in values.items():
        old = entry.value(name, new)
        prints = [(_printed(old, spec), _printed(new, spec)) for spec in formats.get(name, ())]
        yield ValueChange(name, old, new, quotes.of(block, name, entry), sorted(prints))


def _printed(value: Value, spec: str) -> str:
    try:
        return formatting.printed(value, spec)
    except InputError:
        return formatting.in_full(value)


def _software_changes(site: Site, block: Block, lock: Lock) -> Iterator[str]:
    then = lock.versions
    for method in (site.plan(each).job.method for each in involved(site, block)):
        code = code_versions(method)
        for name in (name for name in code if not name.endswith(" source")):
            what = "the engine" if name == "engine" else f"the package {name}"
            if code[name] != then.get(name, code[name]):
                yield f"{what} changed ({then[name]} → {code[name]})"
            elif code[f"{name} source"] != then.get(f"{name} source"):
                yield f"{what} changed (its source, still at {code[name]})"
        for name, now in library_versions(method).items():
            if then.get(name, now) != now:
                yield f"a library changed ({name} {then[name]} → {now})"
