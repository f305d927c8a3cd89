"""The one gate through which a private file's result leaves the author's machine.

Pages, downloads, the cache, the lock and the stored results hold only what passes. The gate treats
every method alike, and applies these rules in order:

1. No id leaves, even of a file that is published.
2. Nothing leaves of the outcomes or results of a few people whom a label picks out.
3. No row leaves, nor any series or table that may show single rows.
4. A value on the scale of somebody's measurement leaves only with the digits that the site prints.
"""

from collections.abc import Callable, Collection, Mapping
from typing import Any, NamedTuple

from msgspec.structs import replace

from roc_docs_plugin.compute.computed import Computed, Copy
from roc_docs_plugin.compute.job import Job
from roc_docs_plugin.privacy.digits import cut_to, knows
from roc_docs_plugin.privacy.ids import without_ids
from roc_docs_plugin.privacy.small_sets import without_small_sets
from roc_engine.results.record import Curve, Record, Value

Formats = dict[str, set[str]]  # by the name of the value that prints in them


class Prints(NamedTuple):
    """Which of a block's scores the site prints, and to what digits."""

    shown: Formats  # by the block's tables, figures and paragraphs
    quoted: Formats  # by sentences
    used: Formats  # by claims and derived values, which make do with any digits that are printed


def gated(computed: Computed, job: Job, prints_of: Callable[[Computed], Prints]) -> Computed:
    """Return what may leave of a result. A stored result can pass again, and then only loses.

    Raises `NotStoredError` if the block shows digits that a stored result has lost.
    """
    computed = _without_rows(screened(computed, job), job.extras)
    return _with_printed_scores(computed, prints_of(computed))


def screened(computed: Computed, job: Job) -> Computed:
    """Apply the first two rules, which hold whatever the site prints. Once is enough."""
    if computed.record.is_screened or not job.files:
        return computed
    computed = without_ids(computed, job)
    record, copy = without_small_sets(computed.record, computed.keys), computed.copy
    gone = {curve.name for curve in computed.record.curves if curve not in record.curves}
    if copy and gone:
        copy = replace(copy, sources=_sources_of(record.curves, copy.sources))
    footprints = {name: own for name, own in computed.footprints.items() if name not in gone}
    record = replace(record, inside={}, is_screened=True)
    return replace(computed, record=record, footprints=footprints, copy=copy)


def _sources_of(curves: list[Curve], sources: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Keep what the R script needs for these curves, so that it names no other."""
    kept = {"", *(word for curve in curves for word in curve.name.split("."))}
    return [
        source
        | {"groups": {label: name for label, name in source["groups"].items() if name in kept}}
        | {"scores": {name: score for name, score in source["scores"].items() if name in kept}}
        for source in sources
        if source["sample"] in kept
    ]


def is_score(value: Value) -> bool:
    """Tell whether a value may be somebody's measurement, or is what the gate left of one."""
    return value.is_on_scale and (isinstance(value.value, int | float) or value.is_unprinted)


def _without_rows(computed: Computed, extras: Collection[str]) -> Computed:
    record = computed.record

    def is_kept(name: str) -> bool:
        return name.rpartition(".")[2] in extras and name not in record.of_rows

    record = replace(
        record,
        series={name: columns for name, columns in record.series.items() if is_kept(name)},
        tables={name: rows for name, rows in record.tables.items() if is_kept(name)},
        withheld=record.of_rows,
    )
    return replace(computed, record=record, copy=computed.copy and Copy(computed.copy.sources))


def _with_printed_scores(computed: Computed, prints: Prints) -> Computed:
    def released(name: str, value: Value) -> Value:
        def known(wanted: Formats) -> set[str]:
            # A format that is wrong, or that needs absent data, is reported at its sentence.
            return {spec for spec in wanted.get(name, ()) if knows(value, spec)}

        kept = cut_to(value, prints.shown.get(name, set()) | known(prints.quoted))
        if name in prints.used and kept.is_unprinted:
            return value if value.printable else cut_to(value, known(prints.used))
        return kept

    named = computed.record.named().items()
    scores = {name: released(name, value) for name, value in named if is_score(value)}
    return replace(computed, record=with_values(computed.record, scores))


def with_values(record: Record, new: Mapping[str, Value]) -> Record:
    """Put these in place of a record's values and cells of the same names."""

    def swapped(values: dict[str, Value], prefix: str = "") -> dict[str, Value]:
        return {name: new.get(prefix + name, value) for name, value in values.items()}

    tables = {
        table: [swapped(row, f"{table}.{number}.") for number, row in enumerate(rows, 1)]
        for table, rows in record.tables.items()
    }
    return replace(record, values=swapped(record.values), tables=tables)
