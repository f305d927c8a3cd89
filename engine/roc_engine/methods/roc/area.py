"""The area under the curve, whole and partial."""

import math
from typing import Any

import numpy as np

from roc_engine.authoring import Findings, Interval, Undefined, verdict
from roc_engine.methods.roc.keys import Partial, RocKeys
from roc_engine.stats import auc_intervals, delong, intervals
from roc_engine.stats.auc_intervals import AucInterval
from roc_engine.stats.distributions import t_tail
from roc_engine.stats.independence import cluster_df, group_units, too_few
from roc_engine.stats.ranking import Floats, Ranking, Staircase, run_lengths, run_starts
from roc_engine.stats.resampling import Resampler
from roc_engine.stats.sample import Sample

# Past this ratio of DeLong's variance to its own, Mann and Whitney's test rejects over 6%.
_UNEVEN_SPREAD = 1.1


def add_auc(findings: Findings, ranking: Ranking, keys: RocKeys, resampler: Resampler) -> None:
    """Add the AUC with its interval, and its test against 0.5."""
    auc, interval = ranking.auc, interval_by_keys(ranking, keys, resampler)
    add_interval(findings, ranking.sample, auc, interval)
    if ranking.sample.clusters is None and keys.imputation is None:
        _add_rank_test(findings, ranking, interval.se, keys)
    else:
        add_wald_test(findings, auc, interval.se, ranking.sample, keys)
    if ranking.sample.true_auc is not None:
        findings.add("true_auc", ranking.sample.true_auc, "bounded")


def add_interval(findings: Findings, sample: Sample, auc: float, interval: AucInterval) -> None:
    """Add the AUC with its interval, and a warning if that had to be capped at 0 or 1."""
    if isinstance(limits := interval.limits, Interval):
        clipped = limits.low < 0 or limits.high > 1
        warning = (
            "The AUC's interval reached past 0 or 1 and was capped there, so it is too narrow on "
            "the other side."
        )
        advice = "Remove `interval`: the default interval stays between 0 and 1."
        passed = "The AUC's interval lies between 0 and 1."
        findings.notes.append(verdict("clipped", sample.curve, clipped, warning, passed, advice))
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


def interval_from_se(
    auc: float, se: float | Undefined, sample: Sample, keys: RocKeys
) -> AucInterval:
    """Return the interval that the keys ask for, given the AUC's standard error."""
    if keys.interval == "auto":
        return auc_intervals.default_interval(auc, se, sample, keys.level)
    formula = auc_intervals.logit if keys.interval == "logit" else intervals.wald
    limits = se if isinstance(se, Undefined) else formula(auc, se, keys.level)
    return AucInterval(limits, se, keys.interval)


def add_wald_test(
    findings: Findings, auc: float, se: float | Undefined, sample: Sample, keys: RocKeys
) -> None:
    """Test the AUC against 0.5 by its standard error."""
    df = cluster_df(sample) if keys.interval == "auto" else math.inf
    # With few clusters, a test on the AUC's own scale rejects too often.
    is_logit = (df < math.inf or keys.imputation is not None) and not isinstance(se, Undefined)
    gap = math.log(auc / (1 - auc)) * auc * (1 - auc) if is_logit else auc - 0.5
    findings.add("auc.p", se if isinstance(se, Undefined) else 2 * t_tail(abs(gap) / se, df), "p")
    findings.add("auc.test", "logit" if is_logit else "wald", "text")


def _add_rank_test(
    findings: Findings, ranking: Ranking, se: float | Undefined, keys: RocKeys
) -> None:
    m, n, test = ranking.m, ranking.n, "mann-whitney"
    p: float | Undefined = Undefined("all scores are equal")
    if min(ranking.cases[0], ranking.controls[0]) < max(ranking.cases[-1], ranking.controls[-1]):
        wins, ties = ranking.staircase.doubled_wins[0], _ties(ranking)
        z = float(mann_whitney_z(wins, m, n, ties))
        if keys.interval == "auto" and not isinstance(se, Undefined):
            default = float(default_z(wins, m, n, ties, se))
            z, test = (default, "logit") if default < z else (z, test)
        p = intervals.two_sided_p(z)
    findings.add("auc.p", p, "p")
    findings.add("auc.test", test, "text")


def _ties(ranking: Ranking) -> float:
    """Sum t³ − t over the sizes t of the ties."""

    def excess(runs: Any) -> float:
        tied = runs[runs > 1].astype(float)
        return float((tied * tied * tied - tied).sum())

    ties = 0.0
    if (ranking.controls[1:] == ranking.controls[:-1]).any():
        ties += excess(run_lengths(run_starts(ranking.controls), ranking.n))
    if ranking.cases_tie or ranking.upto is not ranking.below:
        controls = ranking.upto - ranking.below
        ties += excess(controls + ranking.staircase.cases[0]) - excess(controls)
    return ties


def _null_variance(m: Any, n: Any, ties: Any) -> Any:
    """Return the variance of Mann and Whitney's U if cases and controls score alike."""
    total = m + n
    return m * n / 12 * (total + 1 - ties / (total * (total - 1)))


def mann_whitney_z(doubled_wins: Any, m: Any, n: Any, ties: Any) -> Any:
    """Return the size of z, corrected for ties and continuity, for one study or many."""
    return np.maximum(abs(doubled_wins - m * n) / 2 - 0.5, 0) / np.sqrt(_null_variance(m, n, ties))


def default_z(doubled_wins: Any, m: Any, n: Any, ties: Any, se: Any) -> Any:
    """Return the size of z in the default test against 0.5, for one study or many.

    Mann and Whitney's test rejects too often if the smaller group has the wider spread. That shows
    in DeLong's variance, and a Wald test on the logit scale must then agree.
    """
    z, auc = mann_whitney_z(doubled_wins, m, n, ties), doubled_wins / (2 * m * n)
    wald = abs(np.log(auc / (1 - auc))) * auc * (1 - auc) / se
    is_uneven = (se * m * n) ** 2 > _UNEVEN_SPREAD * _null_variance(m, n, ties)
    return np.where(is_uneven, np.minimum(z, wald), z)


def partial_areas(curves: Staircase, partial: Partial) -> Floats:
    """Return each curve's area over a range of one axis. Each step is a straight stretch."""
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
    """Return the area, as far as `reach`, under a line that falls from 1 to 0 over `length`."""
    covered = np.clip(reach, 0, length)
    return np.asarray(covered - covered * covered / (2 * np.maximum(length, 1e-300)))


def _partial_score_interval(
    area: float, sample: Sample, partial: Partial, keys: RocKeys
) -> Interval | None:
    """Return Newcombe's interval, if too few people are in the range for the bootstrap alone.

    Divided by its width, a partial AUC is the AUC of one group against part of the other.
    """
    start, end = partial.range
    sizes: tuple[float, float] = group_units(sample)
    whole, cut = sizes if partial.axis == "specificity" else sizes[::-1]
    part, share = max(cut * min(1 - start, end), 1), min(area / (end - start), 1.0)
    if keys.interval != "auto" or auc_intervals.suits_delong(share, whole, part):
        return None
    # With so few in the range, where it begins is the main uncertainty.
    whole = min(whole, part) if part < 5 else whole
    low, high, _ = auc_intervals.newcombe(share, whole, part, keys.level)
    return Interval(low * (end - start), high * (end - start))


def add_partial_auc(
    findings: Findings, ranking: Ranking, partial: Partial, keys: RocKeys, resampler: Resampler
) -> None:
    """Add the partial AUC, raw and standardized, with its interval."""
    area = float(partial_areas(ranking.staircase, partial)[0])
    interval: Interval | Undefined | None = too_few(ranking.sample)
    se: float | Undefined
    method = "bootstrap"
    if isinstance(interval, Undefined):
        se = interval
    else:
        resampled = resampler.bootstrap([ranking], lambda d: partial_areas(d.staircase, partial))
        interval = intervals.percentile(resampled, keys.level)
        score = _partial_score_interval(area, ranking.sample, partial, keys)
        se = interval if isinstance(interval, Undefined) else interval.se or 0.0
        if score:
            interval = intervals.outer(
                score, score if isinstance(interval, Undefined) else interval
            )
            method = "bootstrap-newcombe"
    AucInterval(interval, se, method).add_to(findings, area, "partial_auc")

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
