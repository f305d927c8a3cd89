"""The mean AUC and the mean curve over the folds of a cross-validation.

The folds' AUCs are not independent, so their SD gives no interval. LeDell, Petersen and van der
Laan (2015) take the variance from each row's influence within its own fold, which is its placement.
"""

import math
from functools import cached_property

import numpy as np

from roc_engine.errors import InputError
from roc_engine.methods.roc.area import add_interval, interval_from_se
from roc_engine.methods.roc.keys import RocKeys
from roc_engine.results.findings import Columns, Findings, Undefined
from roc_engine.stats import delong, intervals
from roc_engine.stats.auc_intervals import standard_error
from roc_engine.stats.coarsening import withheld
from roc_engine.stats.independence import independent_units
from roc_engine.stats.ranking import Floats, Ranking
from roc_engine.stats.sample import count_clusters
from roc_engine.study.natural_order import natural_order

_MOST_SEGMENTS = 500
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

    def curve(self) -> Columns:
        """The folds' mean sensitivity at each specificity."""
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
    """The highest at each rate, interpolated along ties."""
    pooled = ranking.pooled
    x = np.r_[0, ranking.n - pooled.controls_below[::-1]] / ranking.n
    y = np.r_[0, ranking.m - pooled.cases_below[::-1]] / ranking.m
    at = x.searchsorted(false_positive_rates, "right") - 1
    slopes = np.r_[np.diff(y) / np.maximum(np.diff(x), 0.5 / ranking.n), 0]
    return np.asarray(y[at] + slopes[at] * (false_positive_rates - x[at]))


def add_mean_auc(findings: Findings, folds: Folds, keys: RocKeys) -> None:
    sample, se = folds.pooled.sample, standard_error(folds.auc, folds.variance)
    add_interval(findings, sample, folds.auc, interval_from_se(folds.auc, se, sample, keys))
    p = se if isinstance(se, Undefined) else intervals.two_sided_p((folds.auc - 0.5) / se)
    findings.add("auc.p", p, "p")
    findings.add("folds", len(folds.rankings), "count")
    findings.add("pooled.auc", folds.pooled.auc, "bounded")
    findings.draw("mean_curve", folds.curve, aggregate=True)
