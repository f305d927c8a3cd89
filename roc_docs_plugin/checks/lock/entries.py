"""Gather what the lock records of a block."""

import math
from collections.abc import Iterator

from roc_docs_plugin.checks.lock.file import Entry, places_kept
from roc_docs_plugin.compute.stored_ids import masked
from roc_docs_plugin.config.fingerprints import fingerprint
from roc_docs_plugin.config.options import DEFAULT_SMALLEST_GROUP
from roc_docs_plugin.pages.block import Block
from roc_docs_plugin.site import Site
from roc_engine.results.record import Scalar, Value

FIGURE = "(figure) "  # no value's name can start so


def locked_values(site: Site, block: Block) -> dict[str, Value]:
    """Return a block's values, and the mean of each drawn series, so that figures count too."""
    means = {
        f"{FIGURE}{name}.{column}": Value(math.fsum(n / len(numbers) for n in numbers), "number")
        for name, series in site.computed(block).record.series.items()
        for column, numbers in series.items()
    }
    values = site.values(block).items()
    return {name: value for name, value in values if not value.is_unprinted} | means


def entry_of(site: Site, block: Block, old: Entry | None = None) -> Entry:
    """Make a block's entry. Values that agree with the `old` one stay, so noise makes no diff."""
    values = locked_values(site, block)

    def kept(name: str, value: Value) -> Scalar:
        if value.kind == "threshold" or value.printable:
            return value.value
        # One that was private was rounded, and would no longer agree once it is public.
        if old is not None and name not in old.places and old.agrees(name, value):
            return old.values[name]
        return float(f"{value.value:.12g}") if isinstance(value.value, float) else value.value

    return Entry(
        *inputs_of(site, block),
        values={name: kept(name, value) for name, value in values.items()},
        printed={name: value.text for name, value in values.items() if value.text},
        places={n: at for n, v in values.items() if (at := places_kept(v)) is not None},
    )


def inputs_of(site: Site, block: Block, entry: Entry | None = None) -> tuple[str, str]:
    """Fingerprint what was typed and the data, for a block and all that it draws on.

    The keys count as typed, so a default that a release changes is drift. Ids do not count, unless
    an earlier release locked this `entry` with just these.
    """
    inputs = _inputs(site, block, with_ids=False)
    if entry is None or entry.block == inputs[0]:
        return inputs
    earlier = _inputs(site, block, with_ids=True)
    return earlier if entry.block == earlier[0] else inputs


def _inputs(site: Site, block: Block, *, with_ids: bool) -> tuple[str, str]:
    typed, data = [], []
    for each in involved(site, block):
        plan = site.plan(each)
        arguments = plan.job.arguments
        given = {key: given.value for key, given in plan.given.items()}
        keys = sorted((given if with_ids else masked(given, site.computed(each).arguments)).items())
        seed = arguments.get("seed") if site.computed(each).record.is_random else None
        typed.append([keys, sorted(each.page_keys.derive.items()), seed])
        if arguments.get("smallest_group", DEFAULT_SMALLEST_GROUP) != DEFAULT_SMALLEST_GROUP:
            typed[-1].append(arguments["smallest_group"])
        data += [file.portable_sha256 for file in plan.job.files.values()]
    return fingerprint(typed)[:16], fingerprint(data)[:16]


def involved(site: Site, block: Block) -> list[Block]:
    """List a block and all that it draws on."""
    found = [block]
    for each in found:
        found += [other for other in dict.fromkeys(_drawn_on(site, each)) if other not in found]
    return found


def _drawn_on(site: Site, block: Block) -> Iterator[Block]:
    taken = (found.block for found in site.plan(block).references.values())
    yield from sorted(taken, key=lambda other: other.identity)
    for name in sorted(block.page_keys.derive):
        yield from (other for other, _ in site.operands(block, name))
