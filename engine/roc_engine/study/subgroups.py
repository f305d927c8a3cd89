"""Divide a sample by the levels of each column of `subgroups`."""

from typing import Any, NamedTuple

import numpy as np
from msgspec.structs import replace

from roc_engine.errors import InputError, suggestion
from roc_engine.keys.columns import asked_columns
from roc_engine.keys.limits import Limits
from roc_engine.keys.names import curve_names
from roc_engine.keys.spelling import meaning, tidy, without_zeros
from roc_engine.results.checks import SMALL_GROUP, verdict
from roc_engine.results.findings import Findings, Undefined
from roc_engine.stats.independence import independent_units
from roc_engine.stats.sample import Mask, Sample
from roc_engine.stats.variables import Variable
from roc_engine.study.natural_order import natural_order
from roc_engine.study.people import add_nesting, add_size

_SIDES = {True: "cases", False: "controls"}


class Subgroup(NamedTuple):
    """One level of a column. It may lack cases or controls."""

    findings: Findings  # under `subgroup.COLUMN.LEVEL`
    rows: Mask  # of the whole sample
    sample: Sample

    def units(self, is_case: bool) -> int:
        """Count its independent cases, or controls."""
        return independent_units(
            self.sample.is_case if is_case else self.sample.is_control, self.sample.clusters
        )

    def lacks(self, *sides: bool) -> Undefined | None:
        """Say why it has no estimate that needs cases (True) or controls (False), if it has not."""
        absent = (side for side in sides if not self.units(side))
        return next((Undefined(f"the subgroup has no {_SIDES[side]}") for side in absent), None)

    def is_tested(self, *sides: bool) -> bool:
        """Tell whether it has enough cases (True) or controls (False) to be compared."""
        return min(map(self.units, sides)) >= max(self.sample.curve.smallest_group, 2)


def add_subgroups(
    findings: Findings, sample: Sample, keys: Any, limits: Limits
) -> list[tuple[Findings, list[Subgroup]]]:
    """Add each level's label and sizes. Return each column's findings, with its levels."""
    columns, divided = _columns(sample, keys), []
    for name in keys.subgroup_order:
        if name not in columns:
            message = f"`{name}` is not in `subgroups`. {suggestion(name, columns)}"
            raise InputError(message, "subgroup_order", name)
    remedy = "Give `subgroups` as a mapping of short name to column."
    for name, asked in zip(curve_names(columns, "subgroups", remedy), columns, strict=True):
        column, own = columns[asked], findings.under(f"subgroup.{name}")
        limits.require(
            "curves", len(column.labels or []), f"levels of `{column.name}`", "subgroups"
        )
        rows = _rows_by_label(column, asked, keys.subgroup_order.get(asked, []))
        own.add("label", column.name, "text")
        own.add("missing", np.count_nonzero(column.missing), "count")
        names = curve_names(map(without_zeros, rows), "subgroups", f"Recode it in `{column.name}`.")
        levels = [
            _described(own.under(level), label, among, sample)
            for level, (label, among) in zip(names, rows.items(), strict=True)
        ]
        divided.append((own, levels))
    every = [level for _, levels in divided for level in levels]
    if sample.curve.is_coarse:
        add_nesting(findings, {f"{level.findings.prefix}n": level.rows for level in every})
    is_small = any(0 < level.units(side) <= SMALL_GROUP for level in every for side in _SIDES)
    warning = (
        f"Some subgroups have no more than {SMALL_GROUP} cases or controls. Their estimates "
        "are rough, and a real difference between them may well be missed."
    )
    passed = f"Each subgroup has more than {SMALL_GROUP} cases and controls."
    findings.notes.append(verdict("small-subgroup", sample.curve, is_small, warning, passed))
    return divided


def _columns(sample: Sample, keys: Any) -> dict[str, Variable]:
    """Return the columns by their short names, or else as the keys spell them."""
    columns = {}
    for path, (given, *_) in asked_columns(keys).items():
        if path[0] == "subgroups":
            column = sample.variables.by_path[path]
            column = replace(column, name=given) if isinstance(given, str) else column
            name = path[1] if path[1:] and isinstance(path[1], str) else column.name
            if name in columns:
                raise InputError(f"`subgroups` lists `{name}` twice.", *path)
            columns[name] = column
    return columns


def _rows_by_label(column: Variable, asked: str, order: list[str]) -> dict[str, Mask]:
    """Return the rows of each level that has any, in the order to show them."""
    labels = column.labels or []
    meant, first = list(map(meaning, labels)), []
    for label in order:
        if meaning(tidy(label)) not in meant:
            message = f"`{column.name}` has no level `{label}`. {suggestion(label, labels)}"
            raise InputError(message, "subgroup_order", asked)
        first.append(meant.index(meaning(tidy(label))))
    codes = natural_order(labels, first + column.first)
    levels = {labels[code]: rows for code in codes if (rows := column.values == code).any()}
    if len(levels) > 2 and np.median(list(map(np.count_nonzero, levels.values()))) <= 2:
        raise InputError(
            f"most levels of `{column.name}` have only one or two rows. "
            "`subgroups` takes columns with a few large groups.",
            "subgroups",
        )
    return levels


def _described(findings: Findings, label: str, rows: Mask, whole: Sample) -> Subgroup:
    sample = whole.take(rows)
    findings.add("label", label, "text")
    is_case = sample.is_case
    for name, among in {
        "n": is_case | True,
        "cases": is_case,
        "controls": sample.is_control,
    }.items():
        add_size(findings, name, among, sample.clusters)
    return Subgroup(findings, rows, sample)
