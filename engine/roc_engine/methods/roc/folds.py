"""The mean AUC and the mean curve over the folds of a cross-validation.

The folds' AUCs are not independent, so their SD gives no interval. LeDell, Petersen and van der
Laan (2015) take the variance from each row's influence within its own fold, which is its placement.
That ignores the training rows that the folds share, which matter most when the signal is weak.
Nadeau and Bengio's (2003) factor allows for them.
"""

import math
from functools import cached_property

import numpy as np

from roc_engine.authoring import Columns, Findings, InputError, Undefined, natural_order
from roc_engine.methods.roc.area import add_interval, add_wald_test, interval_from_se
from roc_engine.methods.roc.keys import RocKeys
from roc_engine.stats import delong
from roc_engine.stats.auc_intervals import standard_error
from roc_engine.stats.coarsening import withheld
from roc_engine.stats.independence import independent_units
from roc_engine.stats.ranking import Floats, Ranking
from roc_engine.stats.sample import count_clusters

_MOST_SEGMENTS = 500
# So many standard errors above 0.5, the folds' models agree, and their errors barely correlate.
_CLEAR_SIGNAL = 5
_TOO_FEW = Undefined("a fold has fewer than two independent cases, or controls")


class Folds:
    """One curve's rows, fold by fold."""

    def __init__(self, pooled: Ranking) -> None:
        self.pooled, sample = pooled, pooled.sample
        column = sample.variables["folds"]
        labels, self.rankings = column.labels or [], []
        where = f" of `{sample.curve.label}`" if sample.curve.name else ""
        for code in natural_order(labels):
            fold = sample.take(column.values == code)
            if not len(fold.scores):
                continue
            if fold.is_case.all() or not fold.is_case.any():
                raise InputError(
                    f"fold `{labels[code]}`{where} has no "
                    f"{'controls' if fold.is_case.any() else 'cases'}, so it has no AUC. Use fewer "
                    "folds, stratified by outcome, or remove `folds` to pool the predictions.",
                    "folds",
                )
            self.rankings.append(Ranking(fold))
        if len(self.rankings) < 2:
            raise InputError(f"`{column.name}` has only one fold{where}. Remove `folds`.", "folds")
        if sample.clusters is not None:
            each = (r.sample.clusters for r in self.rankings if r.sample.clusters is not None)
            if sum(map(count_clusters, each)) > count_clusters(sample.clusters):
                raise InputError(
                    "a cluster has rows in two folds, so it was used to predict itself. "
                    "Cross-validate with each cluster in one fold.",
                    "folds",
                )

    @cached_property
    def auc(self) -> float:
        return math.fsum(ranking.auc for ranking in self.rankings) / len(self.rankings)

    @cached_property
    def variance(self) -> float | Undefined:
        variances = [v for v in map(delong.variance, self.rankings) if isinstance(v, float)]
        if len(variances) < len(self.rankings):
            return _TOO_FEW
        return math.fsum(variances) / len(variances) ** 2

    @property
    def overlap_factor(self) -> float:
        """Return Nadeau and Bengio's factor on the variance: 1 + K × test rows / training rows."""
        return 1 + len(self.rankings) / (len(self.rankings) - 1)

    def curve(self) -> Columns:
        """Return the folds' mean sensitivity at each specificity."""
        sample, segments = self.pooled.sample, _MOST_SEGMENTS
        if withheld(sample):
            return {}
        if sample.curve.is_coarse:
            controls = independent_units(~sample.is_case, sample.clusters)
            segments = min(segments, controls // sample.curve.smallest_group)
        x = np.arange(segments + 1) / segments
        y = np.mean([_sensitivities(ranking, x) for ranking in self.rankings], axis=0)
        if sample.curve.is_coarse:  # the rise at the start may be one person
            return {"x": x, "y": np.r_[0, y[1:]]}
        return {"x": np.r_[0, x], "y": np.r_[0, y]}


def _sensitivities(ranking: Ranking, false_positive_rates: Floats) -> Floats:
    """Return the highest sensitivity at each rate, interpolated along ties."""
    pooled = ranking.pooled
    x = np.r_[0, ranking.n - pooled.controls_below[::-1]] / ranking.n
    y = np.r_[0, ranking.m - pooled.cases_below[::-1]] / ranking.m
    at = x.searchsorted(false_positive_rates, "right") - 1
    slopes = np.r_[np.diff(y) / np.maximum(np.diff(x), 0.5 / ranking.n), 0]
    return np.asarray(y[at] + slopes[at] * (false_positive_rates - x[at]))


def add_mean_auc(findings: Findings, folds: Folds, keys: RocKeys) -> None:
    """Add the folds' mean AUC with its interval, its test against 0.5, and their mean curve."""
    auc, sample, variance = folds.auc, folds.pooled.sample, "ledell"
    se = test_se = standard_error(auc, folds.variance)
    if keys.interval == "auto" and isinstance(se, float):
        test_se = se * math.sqrt(folds.overlap_factor)
        if auc - 0.5 < _CLEAR_SIGNAL * test_se:
            se, variance = test_se, "nadeau-bengio"
    add_interval(findings, sample, auc, interval_from_se(auc, se, sample, keys))
    add_wald_test(findings, auc, test_se, sample, keys)
    findings.add("auc.variance", variance, "text")
    findings.add("folds", len(folds.rankings), "count")
    findings.add("pooled.auc", folds.pooled.auc, "bounded")
    findings.draw("mean_curve", folds.curve, aggregate=True)
