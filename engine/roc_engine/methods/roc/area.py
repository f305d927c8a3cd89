"""The area under the curve, whole and partial."""

import math
from typing import Any

import numpy as np

from roc_engine.methods.roc.keys import Partial, RocKeys
from roc_engine.results.checks import verdict
from roc_engine.results.findings import Findings, Interval, Undefined
from roc_engine.stats import auc_intervals, delong, intervals
from roc_engine.stats.auc_intervals import AucInterval
from roc_engine.stats.independence import too_few
from roc_engine.stats.ranking import Floats, Ranking, Staircase, run_lengths, run_starts
from roc_engine.stats.resampling import Resampler
from roc_engine.stats.sample import Sample


def add_auc(findings: Findings, ranking: Ranking, keys: RocKeys, resampler: Resampler) -> None:
    """Add the AUC with its interval, and its test against 0.5."""
    auc, interval = ranking.auc, interval_by_keys(ranking, keys, resampler)
    add_interval(findings, ranking.sample, auc, interval)
    if ranking.sample.clusters is None:
        findings.add("auc.p", _mann_whitney_p(ranking), "p")
    else:
        se = interval.se
        p = se if isinstance(se, Undefined) else intervals.two_sided_p((auc - 0.5) / se)
        findings.add("auc.p", p, "p")
    if ranking.sample.true_auc is not None:
        findings.add("true_auc", ranking.sample.true_auc, "bounded")


def add_interval(findings: Findings, sample: Sample, auc: float, interval: AucInterval) -> None:
    """Add the AUC with its interval, and a warning if that had to be capped at 0 or 1."""
    if isinstance(limits := interval.limits, Interval):
        clipped = limits.low < 0 or limits.high > 1
        warning = (
            "The AUC's interval reached past 0 or 1 and was capped there, so it is too narrow on "
            "the other side. The default interval stays inside."
        )
        passed = "The AUC's interval lies between 0 and 1."
        findings.notes.append(verdict("clipped", sample.curve, clipped, warning, passed))
    interval.add_to(findings, auc)


def interval_by_keys(ranking: Ranking, keys: RocKeys, resampler: Resampler) -> AucInterval:
    """Return the interval of a curve's AUC that the keys ask for."""
    se = auc_intervals.standard_error(ranking.auc, delong.variance(ranking))
    if keys.interval == "bootstrap" and not isinstance(se, Undefined):
        resampled = resampler.bootstrap([ranking], lambda draw: draw.staircase.auc)
        limits = intervals.percentile(resampled, keys.level)
        se = limits if isinstance(limits, Undefined) else limits.se or 0.0
        return AucInterval(limits, se, keys.interval)
    if keys.interval == "hanley-mcneil" and not isinstance(se, Undefined):
        se = math.sqrt(auc_intervals.hanley_mcneil_variance(ranking.auc, ranking.m, ranking.n))
    return interval_from_se(ranking.auc, se, ranking.sample, keys)


def auc_interval(ranking: Ranking, keys: RocKeys, resampler: Resampler) -> Interval | Undefined:
    limits, se, _ = interval_by_keys(ranking, keys, resampler)
    if isinstance(limits, Undefined):
        return limits
    return limits._replace(se=None if isinstance(se, Undefined) else se)


def capped(interval: Interval | Undefined) -> Interval | Undefined:
    if isinstance(interval, Undefined):
        return interval
    return Interval(max(interval.low, 0.0), min(interval.high, 1.0), interval.se)


def interval_from_se(
    auc: float, se: float | Undefined, sample: Sample, keys: RocKeys
) -> AucInterval:
    """Return the interval that the keys ask for, given the AUC's standard error."""
    if keys.interval == "auto":
        return auc_intervals.default_interval(auc, se, sample, keys.level)
    formula = auc_intervals.logit if keys.interval == "logit" else intervals.wald
    limits = se if isinstance(se, Undefined) else formula(auc, se, keys.level)
    return AucInterval(limits, se, keys.interval)


def _mann_whitney_p(ranking: Ranking) -> float | Undefined:
    """The normal approximation, corrected for ties and for continuity."""
    m, n = ranking.m, ranking.n
    if min(ranking.cases[0], ranking.controls[0]) == max(ranking.cases[-1], ranking.controls[-1]):
        return Undefined("all scores are equal")

    def excess(runs: Any) -> float:
        tied = runs[runs > 1].astype(float)
        return float((tied * tied * tied - tied).sum())

    ties = 0.0
    if (ranking.controls[1:] == ranking.controls[:-1]).any():
        ties += excess(run_lengths(run_starts(ranking.controls), n))
    if ranking.cases_tie or ranking.upto is not ranking.below:
        controls = ranking.upto - ranking.below
        ties += excess(controls + ranking.staircase.cases[0]) - excess(controls)
    z = mann_whitney_z(ranking.staircase.doubled_wins[0], m, n, ties)
    return intervals.two_sided_p(float(z))


def mann_whitney_z(doubled_wins: Any, m: Any, n: Any, ties: Any) -> Any:
    """Of one study or many. `ties` is the sum of t³ − t over the sizes of the ties."""
    total = m + n
    variance = m * n / 12 * (total + 1 - ties / (total * (total - 1)))
    return np.maximum(abs(doubled_wins - m * n) / 2 - 0.5, 0) / np.sqrt(variance)


def partial_areas(curves: Staircase, partial: Partial) -> Floats:
    """The area over a range of one axis. Each step is a straight stretch of the curve."""
    start, end = partial.range
    if curves.upto is curves.below and partial.axis == "specificity":  # no step slopes
        flat = curves.below / curves.n
        np.clip(flat, start, end, out=flat)
        flat -= start
        flat *= curves.cases / curves.m
        return np.asarray(flat.sum(axis=1))
    low, width = curves.below / curves.n, (curves.upto - curves.below) / curves.n
    height = curves.cases / curves.m
    if partial.axis == "specificity":
        # A step's cases are positive up to specificity `low`, then fade out over `width`.
        flat = np.clip(low, start, end) - start
        sloped = _ramp(end - low, width) - _ramp(start - low, width)
        areas: Floats = (height * (flat + sloped)).sum(axis=1)
    else:
        foot = curves.tp / curves.m - height
        flat = np.clip(end - foot, 0, height) - np.clip(start - foot, 0, height)
        sloped = _ramp(end - foot, height) - _ramp(start - foot, height)
        areas = (low * flat + width * sloped).sum(axis=1)
    return areas


def _ramp(reach: Floats, length: Floats) -> Floats:
    """The area, as far as `reach`, under a line that falls from 1 to 0 over `length`."""
    covered = np.clip(reach, 0, length)
    return np.asarray(covered - covered * covered / (2 * np.maximum(length, 1e-300)))


def add_partial_auc(
    findings: Findings, ranking: Ranking, partial: Partial, level: float, resampler: Resampler
) -> None:
    area = float(partial_areas(ranking.staircase, partial)[0])
    interval: Interval | Undefined | None = too_few(ranking.sample)
    if interval is None:
        resampled = resampler.bootstrap([ranking], lambda d: partial_areas(d.staircase, partial))
        interval = intervals.percentile(resampled, level)
    findings.estimate("partial_auc", area, interval, "bounded", se=True)

    start, end = partial.range
    most, chance = end - start, (end - start) * (2 - start - end) / 2

    def mcclish(raw: float) -> float:
        return min(1.0, (1 + (raw - chance) / (most - chance)) / 2)

    below_diagonal = Undefined("the curve lies below the diagonal in this range")
    standardized = below_diagonal if area < chance - 1e-14 else mcclish(area)
    if isinstance(interval, Interval):
        # The limits follow the same line past 0.5: dropping those resamples would flatter.
        interval = Interval(mcclish(interval.low), mcclish(interval.high))
    findings.estimate("partial_auc.standardized", standardized, interval, "bounded")
    findings.add("partial_auc.from", start, "setting")
    findings.add("partial_auc.to", end, "setting")
