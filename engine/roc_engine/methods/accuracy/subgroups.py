"""Estimate a test's sensitivity and specificity in each subgroup, and test that they are equal."""

from roc_engine.authoring import Findings, Subgroup, Undefined
from roc_engine.stats.confusion import Measurer
from roc_engine.stats.rates import RATES, equal_shares, rates_of
from roc_engine.stats.resampling import Resampler
from roc_engine.stats.sample import Indices, Mask, Sample

_TOO_FEW = Undefined("fewer than two levels have enough participants")


def add_levels(
    findings: Findings, levels: list[Subgroup], measurer: Measurer, resampler: Resampler
) -> None:
    """Add the rates in each level of one column, and each rate's test of heterogeneity."""
    for level in levels:
        rates = rates_of(level.sample, measurer, resampler)
        for rate, side in RATES.items():
            estimate = (why, why) if (why := level.lacks(side)) else rates[rate]
            level.findings.estimate(rate, *estimate, "proportion")
    for rate, side in RATES.items():
        parts = [_hits(level.sample, side) for level in levels if level.is_tested(side)]
        statistic, p = equal_shares(parts) if parts[1:] else (_TOO_FEW, _TOO_FEW)
        findings.add(f"{rate}.statistic", statistic, "number")
        findings.add(f"{rate}.df", max(len(parts) - 1, 0), "count")
        findings.add(f"{rate}.p", p, "p")


def _hits(test: Sample, is_case: bool) -> tuple[Mask, Indices | None]:
    """Tell which of the cases, or of the controls, have the right result, and their clusters."""
    rows = test.is_case == is_case
    clusters = None if test.clusters is None else test.clusters.compress(rows)
    return test.scores.compress(rows) == is_case, clusters
