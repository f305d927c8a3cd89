"""Load named samples, each with its own keys, and refuse any that are not independent."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from itertools import combinations
from typing import ClassVar

import numpy as np
from msgspec import structs
from msgspec.structs import replace

from roc_engine.errors import Fault, InputError
from roc_engine.keys.columns import asked_columns, column_roles
from roc_engine.keys.cutoffs import Indeterminate
from roc_engine.keys.data import SampleKeys, StudyKeys, TableKeys
from roc_engine.keys.limits import Limits
from roc_engine.keys.names import curve_names
from roc_engine.keys.preparing import PREPARING_KEYS
from roc_engine.keys.spelling import loose_name
from roc_engine.results.curves import in_group
from roc_engine.results.exclusions import Exclusions
from roc_engine.stats.sample import Mask, Study
from roc_engine.study.ids import id_ranks
from roc_engine.study.markers import directions
from roc_engine.study.rows import SelectedRows
from roc_engine.study.scored import ScoredRows, read_scored, unused_keys
from roc_engine.study.splitting import TableStudy, split_rows
from roc_engine.tables.source import opened

_SOURCES = ("data", "dataset", "simulate", "counts")


class _RankedSampleKeys(SampleKeys, frozen=True, kw_only=True):
    """A sample of a method that needs only the order of its scores."""

    ranks_scores: ClassVar[bool] = True

    indeterminate: Indeterminate = None


def sample_studies(keys: StudyKeys, limits: Limits) -> list[TableStudy]:
    samples = keys.samples or {}
    limits.require("curves", len(samples), "samples", "samples")
    names = curve_names(samples, "samples", "Rename the sample.")
    keys = replace(keys, data=opened(keys.data, limits))
    merged, scored_rows = {}, {}
    standard = column_roles(StudyKeys)
    added = {path: one for path, one in asked_columns(keys).items() if path[0] not in standard}
    size = 0
    for label, own in samples.items():
        with in_sample(label, own):
            merged[label] = sample_keys(keys, label)
            scored_rows[label] = scored = read_scored(merged[label], limits, added, keys)
            if not merged[label].own_data and not isinstance(own.outcome, str | None):
                # Two studies of one size may well be given the same array of outcomes.
                scored.rows.identity = label
            _require_same_scores(scored, *next(iter(scored_rows.items())))
        size += scored.rows.count(np.ones(len(scored.rows), bool))
        limits.require("rows", size, "rows", "samples")
    curves = sum(len(scored.markers) for scored in scored_rows.values())
    limits.require("curves", curves, "scores × samples", "samples")
    _inherit_directions(keys, scored_rows)
    is_shared = share_clusters([scored.rows for scored in scored_rows.values()])
    parts = {}
    for name, (label, scored) in zip(names, scored_rows.items(), strict=True):
        with in_sample(label, samples[label]):
            part = split_rows(scored, limits, pairwise=keys.missing == "pairwise")
        named = [replace(s, curve=in_group(s.curve, name, label)) for s in part.study.samples]
        study = replace(part.study, samples=named, clusters_shared=is_shared)
        parts[label] = part._replace(study=study)
    _require_independent(parts, merged)
    return list(parts.values())


def combined(parts: list[TableStudy]) -> Study:
    return Study(
        [sample for part in parts for sample in part.study.samples],
        clusters_shared=parts[0].study.clusters_shared,
        excluded=in_no_sample([(p.scored.rows, p.unused, p.study.excluded) for p in parts]),
    )


def in_no_sample(parts: list[tuple[SelectedRows, Mask | None, Exclusions]]) -> Exclusions:
    """Count each row of each table once: as used, else as excluded, else as filtered.

    Each sample gives its rows, those of them that are unused, and its own counts.
    """
    each = [excluded for _, _, excluded in parts]
    counts = dict.fromkeys([*(reason for own in each for reason in own.counts), "filtered"], 0)
    by_table = defaultdict[Hashable, list[tuple[SelectedRows, Mask | None]]](list)
    for rows, unused, _ in parts:
        by_table[id(rows) if rows.identity is None else rows.identity].append((rows, unused))
    for sharing in by_table.values():
        tables = [rows for rows, _ in sharing]
        seen = np.concatenate([rows.positions()[rows.picks(unused)] for rows, unused in sharing])
        # An unused row that lacks nothing else lacks a score.
        omitted = [entry for rows, unused in sharing for entry in rows.incomplete(unused).items()]
        omitted += [("where", rows.undecided) for rows in tables]
        omitted += [("filtered", own) for rows in tables for own in rows.filtered.values()]
        for reason, (positions, weights) in omitted:
            if len(positions):
                counts[reason] += int(weights[~np.isin(positions, seen)].sum())
                seen = np.append(seen, positions)
    filtered = counts.pop("filtered")
    return Exclusions(
        counts,
        sum(own.used for own in each),
        filtered,
        any(own.uses_hidden for own in each),
        limits=[limit for own in each for limit in own.limits],
    )


@contextmanager
def in_sample(label: str, own: SampleKeys) -> Iterator[None]:
    """Name the sample in errors, and point at its key unless that is a default."""
    try:
        yield
    except InputError as error:
        faults = []
        for message, key in error.faults:
            is_own = bool(key) and getattr(own, str(key[0]), None) is not None
            path = ("samples", label, *key) if is_own else ("samples", label)
            faults.append(Fault(f"sample `{label}`: {message}", path))
        raise InputError.of(faults) from None


def sample_keys(keys: TableKeys, label: str) -> SampleKeys:
    """Return a named sample's keys, with those beside `samples` as their defaults."""
    own, shared = keys.of_sample(label), structs.asdict(keys)
    given = {key: value for key, value in structs.asdict(own).items() if value is not None}
    defaults = {key: shared.get(key) for key in own.__struct_fields__ if key != "direction"}
    defaults |= dict.fromkeys(PREPARING_KEYS)
    is_stacked = keys.named_samples[label].stacks_own_files
    lists = "cases" in given and not isinstance(own.cases, str)
    if lists or is_stacked or any(key in given for key in _SOURCES):
        defaults |= dict.fromkeys((*_SOURCES, "publish"))
        if "data" not in given:
            defaults |= dict.fromkeys(
                ("sheet", "header", "encoding", "unweighted", "cases", "controls")
            )
    elif own.publish:
        raise InputError("`publish` must stand beside the `data` that it publishes.", "publish")
    defaults |= dict.fromkeys(unused_keys(SampleKeys, given))
    tested = {loose_name(name) for name in defaults["where"] or {}}
    if not lists and (twice := tested.intersection(map(loose_name, own.where or {}))):
        raise InputError(
            f"`where` tests `{min(twice)}` both here and beside `samples`. "
            "Give that column's whole condition in each sample.",
            "where",
        )
    given["where"] = keys.where_of(label) or None
    if shared.get("indeterminate") is not None and not own.simulate:
        given["indeterminate"] = shared["indeterminate"]
    return (_RankedSampleKeys if keys.ranks_scores else SampleKeys)(**defaults | given)


def _inherit_directions(keys: StudyKeys, scored_rows: dict[str, ScoredRows]) -> None:
    samples = keys.samples or {}
    heirs = {name: s.markers for name, s in scored_rows.items() if samples[name].direction is None}
    # The default is given for each score if there are several, and else for each sample.
    by_score = [[(marker.name, marker) for marker in own] for own in heirs.values() if own[1:]]
    by_sample = [(label, own[0]) for label, own in heirs.items()]
    for named in by_score or filter(None, [by_sample]):
        ways = directions(keys.direction, [(name, marker.column) for name, marker in named])
        for (_, marker), way in zip(named, ways, strict=True):
            marker.direction = way


def _require_same_scores(scored: ScoredRows, first_label: str, first: ScoredRows) -> None:
    if [marker.name for marker in scored.markers] != [marker.name for marker in first.markers]:
        raise InputError(
            f"its scores are not those of `{first_label}`. Every sample needs the same scores in "
            "the same order. If their columns differ, give `score` as a mapping of short name "
            "to column.",
            "score",
        )


def share_clusters(samples: list[SelectedRows]) -> bool:
    """Number all clusters in one series, if samples take them from one column."""
    by_column: dict[Hashable, list[SelectedRows]] = defaultdict(list)
    for rows in samples:
        if rows.cluster is not None:
            by_column[rows.identity, rows.cluster.column.name].append(rows)
    if by_column and any(rows.cluster is None for rows in samples):
        raise InputError("give `cluster` for every sample, or for none.", "samples")
    if all(len(sharing) == 1 for sharing in by_column.values()):
        return False
    first = 0
    for sharing in by_column.values():
        union = np.unique(np.concatenate([rows.positions() for rows in sharing]))
        ranks = id_ranks(sharing[0].whole["cluster",].take(union)).values
        for rows in sharing:
            numbers = first + ranks[np.searchsorted(union, rows.positions())]
            rows.columns["cluster",] = replace(rows.columns["cluster",], values=numbers)
        first += int(ranks.max(initial=-1)) + 1
    return True


def _require_independent(parts: dict[str, TableStudy], keys: dict[str, SampleKeys]) -> None:
    for first, second in combinations(parts, 2):
        both = f"the samples `{first}` and `{second}` are not independent"
        one, other = keys[first].simulate, keys[second].simulate
        if one is not None and other is not None and one.seed == other.seed:
            raise InputError(
                f"{both}: they are simulated from one seed. Give each its own `seed`, or, for "
                "scores of the same subjects, use one `simulate` with a `score` list.",
                "samples",
                second,
            )
        for key in ("cases", "controls", "counts"):
            values = getattr(keys[first], key)
            if values is getattr(keys[second], key) and not isinstance(values, str | None):
                raise InputError(f"{both}: they share their `{key}`.", "samples", second)
        if common := _common_rows(parts[first], parts[second]):
            raise InputError(
                f"{both}: they share {common:,} of their rows. To compare scores on the same "
                "rows, give `score` a list; to split the rows, give each sample a `where`.",
                "samples",
                second,
            )


def _common_rows(first: TableStudy, second: TableStudy) -> int:
    table = first.scored.rows.identity
    if table is None or table != second.scored.rows.identity:
        return 0
    return len(np.intersect1d(first.used(), second.used()))
