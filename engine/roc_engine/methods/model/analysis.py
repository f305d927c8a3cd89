"""Combine predictors by logistic regression, and test what more of them add."""

import math
from typing import Any

import numpy as np
from msgspec.structs import replace

from roc_engine.entry import takes
from roc_engine.errors import InputError
from roc_engine.keys.equation import FittedEquation
from roc_engine.keys.limits import Limits
from roc_engine.methods.model.fitting import Fitted, count_coefficients, fit_model
from roc_engine.methods.model.keys import ModelKeys
from roc_engine.methods.model.names import term_names
from roc_engine.methods.model.optimism import Refits, refit
from roc_engine.methods.model.predictors import Predictor, read_predictors
from roc_engine.results.checks import verdict
from roc_engine.results.counted import CountedResult
from roc_engine.results.findings import Columns, Findings, Interval, Undefined
from roc_engine.results.record import Curve
from roc_engine.results.result import Estimate, Estimated
from roc_engine.stats import delong, intervals, logistic
from roc_engine.stats.coarsening import Coarsening, withheld
from roc_engine.stats.distributions import chi_squared_tail
from roc_engine.stats.ranking import Floats, Ranking
from roc_engine.stats.sample import RowIdentity, Sample, Study
from roc_engine.stats.thinning import thinned
from roc_engine.study import CompleteRows, load_rows
from roc_engine.study.scored import split_outcome

FEW_EVENTS = 10  # for each coefficient
# Each refit has a fixed cost, which is about that of so many rows.
_LEAST_ROWS = 2000

_UNSTABLE = Undefined("the model cannot be fitted to too many of the resamples")
_OUT_OF_RANGE = Undefined("one unit of the predictor is far too large a step; rescale it")


class ModelResult(CountedResult):
    auc = Estimated[Estimate]()

    @property
    def risk(self) -> str:
        """The fitted equation. Pass it as another analysis's `score` to apply the model there."""
        equation: str = self["risk"]
        return equation

    def __getitem__(self, name: str) -> Any:
        value = super().__getitem__(name)
        if name in ("risk", "base.risk") and self.samples:
            value = FittedEquation(value)
            value.rows, value.table = self.samples[name != "risk"], self.inputs
        return value


@takes(ModelKeys)
def model(keys: ModelKeys, limits: Limits) -> ModelResult:
    """Odds ratios, the AUC corrected for optimism, and the test of added predictors.

    >>> result = model(dataset="wdbc", predictors=["mean_radius"], added=["log(mean_texture)"])
    >>> round(result["base.auc"], 4), result["added.df"]
    (0.9375, 1)
    """
    rows = load_rows(keys, limits)
    predictors, sample = _in_canonical_order(rows, keys)
    size = count_coefficients(predictors)
    _check_size(sample, size, keys, limits)
    full = fit_model(predictors, sample.is_case)

    findings = Findings("model")
    sample = replace(sample, scores=full.risks, model=full.equation)
    Study([sample], excluded=rows.excluded).describe(findings)
    sample.describe(findings)
    findings.add("prevalence", sample.is_case.mean(), "proportion")
    findings.add("level", keys.level, "setting")
    findings.add("seed", keys.seed, "setting")
    findings.add("resamples", keys.resamples, "count")
    _add_events(findings, sample, size)
    _add_coefficients(findings, full, keys.level)
    refits = _add_performance(findings, full, sample, keys)
    if keys.added:
        base = fit_model(predictors[: len(keys.predictors)], sample.is_case)
        base_curve = replace(sample.curve, name="base")
        findings.samples.append(replace(sample, curve=base_curve, scores=base.risks))
        base_refits = _add_performance(findings.under("base"), base, sample, keys)
        _add_test(findings.under("added"), full, base, sample)
        gain = Ranking(sample).auc - Ranking(replace(sample, scores=base.risks)).auc
        findings.add("added.gain", gain, "bounded")
        optimism = refits.optimism - base_refits.optimism
        findings.add("corrected.gain", _mean(gain - optimism), "bounded")
    return ModelResult(findings)


def _in_canonical_order(rows: CompleteRows, keys: ModelKeys) -> tuple[list[Predictor], Sample]:
    """By outcome and then by predictor, so that no sum or resample depends on the table's order."""
    predictors, read = read_predictors(rows, keys), rows.read
    outcome = split_outcome(read, keys)
    is_case = outcome.is_positive[rows.picks]
    order = np.lexsort([*(predictor.values for predictor in predictors), is_case])
    positive, negative = " or ".join(outcome.positive), " or ".join(outcome.negative)
    sample = Sample(
        Curve("", "Model", "risk", positive, negative, rows.smallest_group),
        np.zeros(len(order)),
        is_case[order],
        excluded=rows.excluded,
        rows=RowIdentity(read.identity, read.kept, len(read), rows.picks),
    )
    return [predictor.take(order) for predictor in predictors], sample


def _check_size(sample: Sample, coefficients: int, keys: ModelKeys, limits: Limits) -> None:
    if why := withheld(sample):
        raise InputError(
            f"there are too few events for a model that keeps them private: {why.reason}.",
            "predictors",
        )
    rows = len(sample.is_case)
    limits.require("cells", rows * coefficients, "rows times coefficients", "predictors")
    limits.require("resamples", keys.resamples, "resamples", "resamples")
    # A refit takes about as long as this many resamples of an AUC.
    cost = (10 + 2 * coefficients + coefficients**2 // 20) * (2 if keys.added else 1)
    draws = max(rows, _LEAST_ROWS) * keys.resamples * cost
    limits.require("draws", draws, "draws, counting the work of each refit,", "resamples")


def _add_events(findings: Findings, sample: Sample, coefficients: int) -> None:
    cases = int(np.count_nonzero(sample.is_case))
    events, group = min((cases, "cases"), (len(sample.is_case) - cases, "controls"))
    findings.add("coefficients", coefficients, "count")
    findings.add("events_per_coefficient", events / coefficients, "number")
    warning = (
        f"There are few events for a model of this size: {events:,} {group}, which is fewer than "
        f"{FEW_EVENTS} for each coefficient. The odds ratios are likely to be too extreme, and "
        "even the corrected AUC may be too high."
    )
    passed = f"There are at least {FEW_EVENTS} cases and controls for each coefficient."
    is_few = events < FEW_EVENTS * coefficients
    findings.notes.append(verdict("few-events", sample.curve, is_few, warning, passed))


def _add_coefficients(findings: Findings, fitted: Fitted, level: float) -> None:
    own_names = term_names(fitted.equation.coefficients)
    names = ["intercept", *(own_names[term] for term in fitted.terms)]
    for name, size, se in zip(names, fitted.coefficients, fitted.standard_errors, strict=True):
        interval = intervals.wald(size, se, level)
        findings.estimate(f"coefficient.{name}", size, interval, se=True)
        findings.add(f"coefficient.{name}.p", intervals.two_sided_p(size / se), "p")
        if name == "intercept":
            continue
        if max(-interval.low, interval.high) > 700:
            findings.estimate(f"odds_ratio.{name}", _OUT_OF_RANGE, _OUT_OF_RANGE)
        else:
            ratios = Interval(math.exp(interval.low), math.exp(interval.high))
            findings.estimate(f"odds_ratio.{name}", math.exp(size), ratios)


def _add_performance(findings: Findings, fitted: Fitted, sample: Sample, keys: ModelKeys) -> Refits:
    ranking = Ranking(replace(sample, scores=fitted.risks))
    refits = refit(fitted, sample.is_case, keys.resamples, keys.seed)
    findings.add("corrected.auc", _mean(ranking.auc - refits.optimism), "bounded")
    findings.add("corrected.slope", _mean(refits.slope), "number")
    findings.estimate("auc", ranking.auc, _auc_interval(ranking, keys.level), "bounded", se=True)
    findings.add("optimism", _mean(refits.optimism), "bounded")
    findings.add("failed.resamples", np.count_nonzero(np.isnan(refits.optimism)), "count")
    findings.add("risk", str(fitted.equation), "text")
    findings.draw("curve", lambda: _curve(ranking), aggregate=True)
    return refits


def _mean(resampled: Floats) -> float | Undefined:
    usable = intervals.usable(resampled)
    return _UNSTABLE if isinstance(usable, Undefined) else float(usable.mean())


def _auc_interval(ranking: Ranking, level: float) -> Interval | Undefined:
    variance = delong.variance(ranking)
    if isinstance(variance, Undefined) or variance <= 0:
        return Undefined("the estimated variance is zero")
    low, high, se = intervals.wald(ranking.auc, math.sqrt(variance), level)
    return Interval(max(low, 0.0), min(high, 1.0), se)


def _curve(ranking: Ranking) -> Columns:
    if ranking.sample.curve.is_coarse:
        return Coarsening(ranking).curve()
    pooled = ranking.pooled
    x, y = 1 - pooled.controls_below / ranking.n, 1 - pooled.cases_below / ranking.m
    return thinned(np.append(x, 0)[::-1], np.append(y, 0)[::-1])


def _add_test(findings: Findings, full: Fitted, base: Fitted, sample: Sample) -> None:
    """The likelihood-ratio test."""
    before, after = (logistic.deviance(each.log_odds, sample.is_case) for each in (base, full))
    # Where nothing is gained, the difference of two sums is rounding noise of either sign.
    statistic = before - after if before - after > 1e-13 * before else 0.0
    df = len(full.terms) - len(base.terms)
    findings.add("statistic", statistic, "number")
    findings.add("df", df, "count")
    findings.add("p", chi_squared_tail(statistic, df), "p")
