"""Read a study's sampling weights and strata, and give each sample its `Sampling`."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from roc_engine.errors import InputError
from roc_engine.stats.ranking import Floats
from roc_engine.stats.sample import Indices
from roc_engine.stats.sampling import Sampling, Strata
from roc_engine.stats.variables import Variables
from roc_engine.study.columns import ReadColumn, numbers_if_any
from roc_engine.study.ids import id_ranks
from roc_engine.study.rows import SelectedRows
from roc_engine.tables.cells import NumberCells, either, if_any
from roc_engine.tables.column import Column

_WEIGHT, _STRATA, _SAMPLED = ("sampling_weight",), ("strata",), ("sampled_in_stratum",)
_LIGHTEST, _HEAVIEST = 1e-12, 1e12
_MOST_UNITS = 5 * 10**7  # a larger number is the population's size, and not the sample's


def read_design(rows: SelectedRows) -> None:
    """Check the sampling weights, and count each stratum's units in the whole table.

    The rows that `where` leaves out were sampled too. A variance that forgot them would take the
    subgroup's size in each stratum as fixed, and be too small.
    """
    read = rows.columns[_WEIGHT]
    values = read.values if read.absent is None else np.where(read.absent, 0, read.values)
    if len(unfit := np.flatnonzero((values != 0) & ((values < _LIGHTEST) | (values > _HEAVIEST)))):
        problem = "but a sampling weight is a positive number, or 0 for a row outside the sample."
        raise read.column.error(int(unfit[0]), problem)
    rows.columns[_WEIGHT] = replace(read, absent=either(read.absent, if_any(values == 0)))
    if _SAMPLED not in rows.columns:
        sampled = _sampled_in_stratum(rows)[rows.positions()]
        column = Column(_SAMPLED[0], NumberCells(sampled), _SAMPLED)
        rows.columns[_SAMPLED] = ReadColumn(column, "number", sampled, keep_missing=True)


def _sampled_in_stratum(rows: SelectedRows) -> Indices:
    """Return the number of units in the stratum of each row of the whole table."""
    is_sampled = numbers_if_any(rows.whole[_WEIGHT]) > 0
    strata = np.zeros(len(is_sampled), np.intp)
    if _STRATA in rows.whole:
        strata = rows.whole[_STRATA].leniently().labels().codes.astype(np.intp) + 1
        is_sampled &= strata > 0
    of_units, count = strata[is_sampled], int(strata.max(initial=0)) + 1
    if rows.cluster:
        clusters = id_ranks(rows.whole["cluster",].leniently()).values[is_sampled].astype(np.int64)
        of_units = np.unique((clusters * count + of_units)[clusters >= 0]) % count
    return np.bincount(of_units, minlength=count)[strata]


def samplings(
    parts: Sequence[tuple[Variables, Indices | None]], smallest_group: int
) -> list[Sampling]:
    """Make one design for sets of rows that do not overlap, each with its columns and clusters."""
    units = numbered_units([(len(own[_WEIGHT[0]].values), clusters) for own, clusters in parts])
    every_unit = np.concatenate(units)

    def joined(key: str) -> Indices:
        columns = (own[key] for own, _ in parts)
        return np.concatenate([np.where(each.missing, 0, each.values) for each in columns])

    has_strata = _STRATA[0] in parts[0][0]
    codes = joined(_STRATA[0]).astype(np.intp) if has_strata else np.zeros_like(every_unit)
    of_row = _without_gaps(codes)
    of_unit = np.zeros(every_unit.max() + 1, np.intp)
    of_unit[every_unit] = of_row
    if (of_unit[every_unit] != of_row).any():
        raise InputError(
            "a cluster has rows in several strata. If clusters are numbered anew in each stratum, "
            "give each its own number, as in `define: {site: 100 * stratum + psu}`. If one "
            "cluster really spans strata, remove `strata`.",
            "strata",
        )
    present, stated = np.bincount(of_unit), joined(_SAMPLED[0])
    sampled = np.zeros(len(present))
    sampled[of_row] = stated
    is_unfit = (sampled < present).any() or sampled.sum() > _MOST_UNITS or (sampled % 1).any()
    if is_unfit or (sampled[of_row] != stated).any():
        raise InputError(
            "`sampled_in_stratum` counts the rows, or the clusters, that were sampled. It is the "
            "same whole number throughout a stratum, and no less than the file has.",
            *_SAMPLED,
        )
    strata, made = Strata(of_unit, sampled.astype(np.intp), len(every_unit)), list[Sampling]()
    for (columns, _), own in zip(parts, units, strict=True):
        weights = columns[_WEIGHT[0]].values.astype(np.float64)
        is_rare = smallest_group > 1 and _has_rare_weight(weights, own, smallest_group)
        first = sum(len(each.weights) for each in made)
        made.append(Sampling(weights, own, strata, first, smallest_group * bool(is_rare)))
    return made


def _has_rare_weight(weights: Floats, units: Indices, fewest: int) -> bool:
    """Tell whether a weight is shared by so few people that it is as good as a name.

    One that outweighs the next heaviest people together is refused, since no sum can hide it.
    """
    distinct, codes = np.unique(weights, return_inverse=True)
    # A cluster counts once for each weight that it has.
    held = np.unique(codes * np.int64(len(units)) + _without_gaps(units)) // len(units)
    if len(held) >= fewest > 2 and distinct[-1] > distinct[held[-fewest:-1]].sum():
        raise InputError(
            f"one sampling weight is larger than the next {fewest - 1} together, so the weighted "
            "results would show that participant's outcome. Check the weight, or add "
            "`publish: exact` if that may be shown.",
            *_WEIGHT,
        )
    return bool(np.bincount(held).min() < fewest)


def numbered_units(parts: Sequence[tuple[int, Indices | None]]) -> list[Indices]:
    """Number the clusters, or else the rows, of sets of so many rows in one series."""
    ends = np.cumsum([size for size, _ in parts])
    clusters = [own for _, own in parts if own is not None]
    units = _without_gaps(np.concatenate(clusters)) if clusters else np.arange(ends[-1])
    return np.split(units, ends[:-1])


def _without_gaps(codes: Indices) -> Indices:
    return np.asarray((np.cumsum(np.bincount(codes) > 0) - 1)[codes])
