"""The worst and the best case for a test's indeterminate results: all wrong, and all right."""

import numpy as np
from msgspec.structs import replace

from roc_engine.results.findings import Findings, Undefined
from roc_engine.stats.confusion import Confusion, Measurer
from roc_engine.stats.ranking import Ranking
from roc_engine.stats.resampling import Resampler

_ARE_RIGHT = {"worst": False, "best": True}


def add_extremes_at(
    findings: Findings,
    ranking: Ranking,
    threshold: float | Undefined,
    measurer: Measurer,
    resampler: Resampler,
) -> None:
    """Add both cases at a threshold, if the sample has a place for indeterminate results."""
    sample, unclear = ranking.sample, ranking.sample.indeterminate
    if unclear is None:
        return
    if sample.clusters is None and not isinstance(threshold, Undefined):
        table = Confusion.of(ranking, *ranking.negatives(threshold))
        cases = int(np.count_nonzero(unclear.is_case))
        add_extremes(findings, table, cases, len(unclear.is_case) - cases, measurer)
        return
    for name, are_right in _ARE_RIGHT.items():
        if isinstance(threshold, Undefined):
            _add_rates(findings.under(name), measurer, threshold)
            continue
        everybody = replace(
            sample,
            scores=np.r_[ranking.positives(threshold), unclear.is_case == are_right].astype(int),
            is_case=np.r_[sample.is_case, unclear.is_case],
            direction="higher",
            clusters=np.r_[sample.clusters, unclear.clusters],
        )
        tables = measurer.tables_at(Ranking(everybody), 1, resampler)
        _add_rates(findings.under(name), measurer, *tables)


def add_extremes(
    findings: Findings, table: Confusion, cases: int, controls: int, measurer: Measurer
) -> None:
    """Add both cases for a table of counts, with so many indeterminate cases and controls."""
    worst = table._replace(fn=table.fn + cases, fp=table.fp + controls)
    best = table._replace(tp=table.tp + cases, tn=table.tn + controls)
    _add_rates(findings.under("worst"), measurer, worst)
    _add_rates(findings.under("best"), measurer, best)


def _add_rates(
    findings: Findings,
    measurer: Measurer,
    table: Confusion | Undefined,
    parts: Confusion | Undefined | None = None,
) -> None:
    estimates = measurer.estimates(table, parts)
    for rate in ("sensitivity", "specificity"):
        findings.estimate(rate, *estimates[rate], "proportion")
