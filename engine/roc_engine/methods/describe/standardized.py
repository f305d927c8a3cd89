"""Standardized differences between the two groups of a Table 1."""

import math

from roc_engine.authoring import Findings, InputError, Undefined, Withheld

_NO_SPREAD = Undefined("the values do not vary within either group")


def add_standardized_differences(findings: Findings) -> None:
    """Add `smd` for each column of numbers and each level: the first group minus the second.

    It is the difference in means or shares over the root of the mean of the two variances.
    """
    if len(findings.curves) != 2:
        raise InputError(
            "standardized differences compare two groups, and this table has "
            f"{len(findings.curves) or 'none'}. Give an `outcome`, or two groups or samples.",
            "standardized",
        )
    prefixes = [curve.prefix for curve in findings.curves]
    for name in list(findings.values):
        own, _, statistic = name.rpartition(".")
        if statistic in ("mean", "share") and all(at + name in findings.values for at in prefixes):
            difference = _difference(findings, [f"{at}{own}." for at in prefixes], statistic)
            # As a score, it leaves a private file only with its printed digits, as the means do.
            findings.add(f"{own}.smd", difference, "score")


def _difference(findings: Findings, prefixes: list[str], centre: str) -> float | Undefined:
    names = ("mean", "sd") if centre == "mean" else ("share",)
    values = [findings.values[at + name] for name in names for at in prefixes]
    numbers = []
    for value in sorted(values, key=lambda value: not value.withheld):
        if not isinstance(value.value, int | float):
            return (Withheld if value.withheld else Undefined)(value.reason or "")
        numbers.append(value.value)
    first, second, *sds = numbers
    variances = [sd**2 for sd in sds] or [share * (1 - share) for share in (first, second)]
    return (first - second) / math.sqrt(sum(variances) / 2) if any(variances) else _NO_SPREAD
