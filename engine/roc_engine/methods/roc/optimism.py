"""Correct a chosen cut-off's figures by repeating the choice in resamples."""

from collections.abc import Callable

import numpy as np
from msgspec.structs import replace

from roc_engine.authoring import Findings, Interval, Rule, Undefined
from roc_engine.methods.roc.keys import RocKeys
from roc_engine.stats import intervals
from roc_engine.stats.choosing import choose
from roc_engine.stats.confusion import MEASURES, Confusion, Measurer
from roc_engine.stats.independence import too_few
from roc_engine.stats.printing import threshold_value
from roc_engine.stats.ranking import Floats, Ranking
from roc_engine.stats.resampling import Draw, Resampler, Units, in_chunks
from roc_engine.stats.streams import Stream
from roc_engine.stats.weighted_curve import weighed, weighed_staircase
from roc_engine.stats.weighted_table import WeightedTable

FOLDS = 10


def for_optimism(resampler: Resampler, keys: RocKeys, rows: int) -> Resampler:
    """Return the resampler that repeats a choice among this many rows.

    The mean of B resamples adds 1/B to a corrected figure's variance, so few are needed. Fewer
    still serve a large study, whose optimism is small.
    """
    if keys.optimism != "quick":
        return resampler
    return replace(resampler, resamples=min(max(10**6 // rows, 25), 100, resampler.resamples))


def add_optimism(
    findings: Findings,
    ranking: Ranking,
    rule: Rule,
    keys: RocKeys,
    resampler: Resampler,
    threshold: float | Undefined,
) -> None:
    """Add the corrected figures and, unless the correction is `quick`, the threshold's interval."""
    observed = weighed_staircase(ranking)
    sizes = np.r_[observed.m[0], observed.n[0]]
    # True positives and negatives of the whole sample at each step, then with nobody positive.
    whole = np.c_[np.r_[observed.tp[0], 0], np.r_[observed.below[0], sizes[1]]]

    def repeat_choice(draw: Draw) -> Floats:
        """Return the step chosen, its tp and tn in the draw, and the draw's m and n."""
        curves = weighed(draw).staircase
        choice = choose(curves, rule, keys.prevalence)
        step = np.where(np.minimum(curves.m, curves.n)[:, 0] > 0, choice.step, np.nan)
        return np.column_stack([step, choice.tp, choice.tn, curves.m, curves.n])

    measurer = replace(Measurer.of(keys), cluster_interval="design-effect")
    lacking = threshold if isinstance(threshold, Undefined) else too_few(ranking.sample)
    repeats = lacking or intervals.usable(resampler.bootstrap([ranking], repeat_choice))
    if isinstance(repeats, Undefined) or isinstance(threshold, Undefined):
        for name in () if keys.optimism == "quick" else ("threshold.low", "threshold.high"):
            findings.add(name, repeats, "threshold")
        assert isinstance(repeats, Undefined)
        _add_corrected(findings, measurer.estimates(repeats), repeats)
        return
    if keys.optimism != "quick":
        _add_threshold_interval(findings, ranking, repeats[:, 0].astype(int), keys.level)

    missed, cleared = ranking.shares(*ranking.negatives(threshold))
    apparent = np.array([1 - missed, cleared])
    if keys.optimism == "cross-validation":
        folds = intervals.usable(_cross_validate(ranking, repeat_choice, resampler))
        if isinstance(folds, Undefined):
            _add_corrected(findings, measurer.estimates(folds), folds)
            return
        held_out = whole[folds[:, 0].astype(int)] - folds[:, 1:3]
        corrected = held_out.sum(axis=0) / (sizes - folds[:, 3:]).sum(axis=0)
    else:
        optimism = repeats[:, 1:3] / repeats[:, 3:] - whole[repeats[:, 0].astype(int)] / sizes
        corrected = np.clip(apparent - optimism.mean(axis=0), 0, 1)
    gaps = dict(zip(("sensitivity", "specificity"), apparent - corrected, strict=True))
    gaps["youden"] = sum(gaps.values())
    if ranking.sample.sampling:
        table = WeightedTable.of(ranking.sample, ranking.positives(threshold), measurer)
        estimates = table.at_rates(*corrected.round(12)).estimates()
    else:
        tp, tn = (corrected * sizes).round(9).tolist()
        _, clusters = measurer.tables_at(ranking, threshold, resampler)
        estimates = measurer.estimates(Confusion.of(ranking, ranking.m - tp, tn), clusters)
    _add_corrected(findings, estimates, gaps)


def _add_corrected(
    findings: Findings,
    estimates: dict[str, tuple[float | Undefined, Interval | Undefined]],
    gaps: dict[str, float] | Undefined,
) -> None:
    """Add the measures of the table that the corrected rates imply, with the usual intervals."""
    for name, (value, interval) in estimates.items():
        findings.estimate(f"corrected.{name}", value, interval, MEASURES[name][0])
    for name in ("sensitivity", "specificity", "youden"):
        findings.add(
            f"optimism.{name}", gaps if isinstance(gaps, Undefined) else gaps[name], "bounded"
        )


def _add_threshold_interval(
    findings: Findings, ranking: Ranking, steps: Floats, level: float
) -> None:
    """Add percentiles of the resamples' choices, rounded outwards to observed scores."""
    low, high = intervals.tails(level)
    ends = [np.quantile(steps, low, method="lower"), np.quantile(steps, high, method="higher")]
    names = ("low", "high") if ranking.sample.direction == "higher" else ("high", "low")
    for name, step in sorted(zip(names, ends, strict=True), reverse=True):
        if step == len(ranking.steps):
            findings.add(
                f"threshold.{name}", Undefined("many resamples have no cut-off"), "threshold"
            )
        else:
            score = ranking.sample.measured(ranking.steps[int(step)])
            findings.put(f"threshold.{name}", threshold_value(score, [ranking]))


def _cross_validate(
    ranking: Ranking, repeat_choice: Callable[[Draw], Floats], resampler: Resampler
) -> Floats:
    """Repeat the choice without each fold, dealing the units anew every `FOLDS` resamples."""
    units, stream = Units.of([ranking]), Stream(resampler.seed, "cross-validation")
    total = sum(units.strata)
    stratum = np.repeat(range(len(units.strata)), units.strata)

    def deal(first: int, count: int) -> Floats:
        shuffle = stream.uniform(first * total, count * total).reshape(count, total)
        fold = (shuffle + stratum).argsort(axis=1).argsort(axis=1) % FOLDS
        return np.concatenate(
            [repeat_choice(*units.draws((fold != k).astype(np.int64))) for k in range(FOLDS)],
            axis=1,
        )

    deals = in_chunks(-(-resampler.resamples // FOLDS), units.rows, deal)
    return deals.reshape(len(deals) * FOLDS, -1)
