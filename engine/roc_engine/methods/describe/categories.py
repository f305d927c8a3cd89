"""Count the rows that have each level of a column of categories."""

import numpy as np
from msgspec.structs import replace

from roc_engine.authoring import (
    CompleteRows,
    Findings,
    InputError,
    KeyPath,
    LabelledCells,
    Limits,
    Withheld,
    add_size,
    curve_names,
    listed,
    meaning,
    meanings,
    natural_order,
    without_zeros,
)
from roc_engine.methods.describe.measurements import NO_VALUES
from roc_engine.stats.independence import independent_units
from roc_engine.stats.sample import Indices, Mask
from roc_engine.stats.sampling import TELLING, Sampling
from roc_engine.stats.variables import Variable

Levels = dict[str, Mask]  # each label's rows

RARE = "rare_levels"

# Up to this many levels, a published column is listed even if few rows share each.
_FEW_LEVELS = 10


def as_categories(variable: Variable) -> Variable | None:
    """Return the column as labels, if it has those, or no number but 0 and 1."""
    if variable.labels is not None:
        return variable
    present = variable.values[~variable.missing]
    if len(present) and np.isin(present, (0, 1)).all():
        return replace(variable, values=(variable.values == 1).astype(np.int8), labels=["0", "1"])
    return None


def levels_of(
    variable: Variable,
    path: KeyPath,
    rows: CompleteRows,
    limits: Limits,
    order: list[str] | None = None,
) -> Levels:
    """Return the levels that occur: those of `order`, then the rest by code or else by text.

    Refuse ids and free text.
    """
    assert variable.labels is not None
    key = path[0]
    present = variable.values[~variable.missing]
    codes = np.unique(present).tolist()
    few = 2 if rows.smallest_group else _FEW_LEVELS
    if len(codes) > few and 2 * len(codes) > len(present):
        raise InputError(
            f"`{variable.name}` has {len(codes):,} different values in {len(present):,} rows, as "
            f"ids, dates or free text do, so it cannot be listed. Take it out of `{key}`.",
            key,
        )
    limits.require("curves", len(codes), f"levels of `{variable.name}`", key)
    labels = [without_zeros(variable.labels[code]) for code in codes]
    cells, sort_by = rows.read.columns[path].column.cells, labels
    if isinstance(cells, LabelledCells):
        sort_by = [str(cells.code_of(variable.labels[code])) for code in codes]
    first = variable.first
    if order and (read := rows.read.columns[path].labels):
        read.require(asked := read.named(order), "group_order")
        first = [*map(read.meanings.index, asked), *first]
    return {
        labels[at]: (variable.values == codes[at]) & ~variable.missing
        for at in natural_order(sort_by, [codes.index(code) for code in first if code in codes])
    }


def in_given_order(
    levels: Levels, given: list[str], variable: Variable, rows: CompleteRows
) -> Levels:
    """Return every level that the author lists, even one that no row has."""
    wanted, found = meanings(given), {meaning(label): label for label in levels}
    for meant, label in found.items():
        if meant not in wanted:
            problem = f"but its `categories` are {listed(given)}. Add it to those."
            raise rows.error(variable, int(np.argmax(levels[label])), problem)
    nobody = np.zeros(len(rows), bool)
    return {
        label: levels[found[meant]] if meant in found else nobody for meant, label in wanted.items()
    }


def common_levels(levels: Levels, clusters: Indices | None, fewest: int) -> Levels:
    """Drop the rare levels, whose very label is a fact about a few people."""
    return {
        label: has for label, has in levels.items() if independent_units(has, clusters) >= fewest
    }


def add_levels(
    findings: Findings,
    name: str,
    levels: Levels,
    groups: dict[str, Mask],
    clusters: Indices | None,
    fewest: int,
    sampling: Sampling | None,
) -> Levels:
    """Add each level's count and share in each group, and return its rows by its name.

    `groups` are the rows of each group that have a value. The one named "" is all.
    """
    names = curve_names(levels, "columns", f"Recode that level of `{name}`.")
    counted = dict(zip(names, levels.values(), strict=True))
    for level, label in zip(names, levels, strict=True):
        findings.add(f"{name}.{level}.label", label, "text")
    if fewest > 1:
        counted[RARE] = np.logical_and.reduce([groups[""], *(~has for has in levels.values())])
    for group, among in groups.items():
        size = _total(among, sampling)
        # Any group's shares follow from those of the others and of all.
        hidden = _telling(counted, groups if group else {"": among}, sampling)
        for level, has in counted.items():
            own = findings.under(group).under(f"{name}.{level}")
            add_size(own, "n", has & among, None if group else clusters)
            share = _total(has & among, sampling) / size if size else NO_VALUES
            own.add("share", hidden or share, "proportion")
    return counted


def _total(rows: Mask, sampling: Sampling | None) -> float:
    return float(sampling.weights[rows].sum() if sampling else np.count_nonzero(rows))


def _telling(levels: Levels, groups: dict[str, Mask], sampling: Sampling | None) -> Withheld | None:
    """Say why weighted shares are withheld, if one would show the weights of a few people."""
    if not (sampling and sampling.fewest):
        return None
    cells = (has & among for has in levels.values() for among in groups.values())
    return TELLING if any(map(sampling.is_telling, cells)) else None
