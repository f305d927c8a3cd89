"""Describe who was studied, as Table 1 of a paper does."""

from collections.abc import Collection

import numpy as np

from roc_engine.authoring import (
    CompleteRows,
    Curve,
    Findings,
    InputError,
    Limits,
    Result,
    Undefined,
    add_nesting,
    add_size,
    curve_names,
    load_rows,
    meanings,
    samplings,
    takes,
)
from roc_engine.methods.describe import categories
from roc_engine.methods.describe.keys import DescribeKeys
from roc_engine.methods.describe.measurements import add_measurements
from roc_engine.methods.describe.standardized import add_standardized_differences
from roc_engine.stats.independence import independent_units
from roc_engine.stats.sample import Mask


@takes(DescribeKeys)
def describe(keys: DescribeKeys, limits: Limits) -> Result:
    """Summarize columns, overall and by outcome or group.

    References
    ----------
    Hyndman RJ, Fan Y (1996). Sample quantiles in statistical packages. The American Statistician
    50:361-365. The quartiles are their seventh definition.

    >>> people = {"ill": [0, 0, 1, 1], "age": [40, 50, 66, None], "sex": ["F", "M", "F", "F"]}
    >>> result = describe(people, outcome="ill", columns=["age", "sex"])
    >>> result["age.mean"], result["cases.age.missing"], result["sex.F.share"]
    (52.0, 1, 0.75)
    """
    rows, findings = load_rows(keys, limits), Findings("describe")
    clusters = rows["cluster"].values if "cluster" in rows else None
    rows.describe(findings)
    sampling = None
    if "sampling_weight" in rows:
        [sampling] = samplings([(rows, clusters)], rows.smallest_group)
        sampling.describe(findings)
    groups = {"": np.ones(len(rows), bool)}
    for curve, among in _groups(keys, rows, limits):
        findings.curves.append(curve)
        add_size(findings.under(curve.name), "n", among, clusters)
        groups[curve.name] = among
    if "group" in rows:
        findings.add("group_variable_label", _variable_label(rows, "group"), "text")
    if clusters is not None:
        findings.add("clusters", independent_units(groups[""], clusters), "count")

    sets = {}
    for column, name in keys.value_names.items():
        _require_own_name(column, name, groups)
        variable = rows.each("columns")[column]
        findings.add(f"{name}.variable_label", _variable_label(rows, "columns", column), "text")
        present = {group: among & ~variable.missing for group, among in groups.items()}
        for group, among in groups.items():
            own = findings.under(group).under(name)
            add_size(own, "n", present[group], clusters)
            add_size(own, "missing", among & variable.missing, clusters)
        sets[f"{name}.missing"] = variable.missing
        if (labelled := categories.as_categories(variable)) is None:
            add_measurements(findings, name, variable, rows, present, clusters, sampling)
            continue
        levels = categories.levels_of(labelled, ("columns", column), rows, limits)
        given = keys.categories.get(column) if isinstance(keys.categories, dict) else None
        if not given and labelled is not variable:
            given = labelled.labels
        if given:
            levels = categories.in_given_order(levels, given, variable, rows)
        elif not meanings(list(levels)).keys() <= {0, 1}:
            levels = categories.common_levels(levels, clusters, rows.smallest_group)
        counted = categories.add_levels(
            findings, name, levels, present, clusters, rows.smallest_group, sampling
        )
        sets |= {f"{name}.{level}.n": has for level, has in counted.items()}
    if keys.standardized:
        add_standardized_differences(findings)
    if rows.smallest_group > 1:
        add_nesting(findings, sets)
    return Result(findings)


def _require_own_name(column: str, name: str, groups: Collection[str]) -> None:
    if name in groups:
        raise InputError(
            f"the column `{column}` has the same name as the table's group `{name}`, so "
            f"`{name}.n` would count both. Give the column a short name, as in "
            f"`columns: {{{name}_column: {column}}}`.",
            "columns",
        )


def _variable_label(rows: CompleteRows, *path: str) -> str | Undefined:
    return rows.read.columns[path].column.variable_label or Undefined("the column has none")


def _groups(keys: DescribeKeys, rows: CompleteRows, limits: Limits) -> list[tuple[Curve, Mask]]:
    if "group" in rows:
        levels = categories.levels_of(rows["group"], ("group",), rows, limits, keys.group_order)
    elif "outcome" in rows:
        is_case = rows.is_case(keys)
        levels = {"cases": is_case, "controls": ~is_case}
    else:
        return []
    names = curve_names(levels, "group", "Recode that group.")
    return [
        (Curve(name, label, smallest_group=rows.smallest_group), among)
        for name, (label, among) in zip(names, levels.items(), strict=True)
    ]
