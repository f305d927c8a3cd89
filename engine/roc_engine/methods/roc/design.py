"""The variances and covariances of AUCs, by how their curves depend on each other."""

import math
from functools import cache
from itertools import combinations

import numpy as np

from roc_engine.authoring import Undefined
from roc_engine.methods.roc.folds import Folds
from roc_engine.stats import delong
from roc_engine.stats.auc_intervals import suits_delong
from roc_engine.stats.delong import Placements
from roc_engine.stats.independence import cluster_df, group_units
from roc_engine.stats.ranking import Floats, Ranking
from roc_engine.stats.sample import Sample, Study, count_clusters
from roc_engine.stats.two_tests import NO_SHARED_ROWS

# A model gains on its rival by fitting noise; see also Demler, Pencina and D'Agostino (2012).
APPARENT = Undefined(
    "a model was fitted to these rows, which flatters it; compare in new rows or by "
    "cross-validation, or test added predictors by the model's likelihood-ratio test"
)
_FEWEST_PAIRED = 20  # in a group, below which the paired test needs Student's t


class Design:
    """How a study's curves depend on each other. `is_default` allows for small samples."""

    method = "delong"  # as the values name the usual test

    def __init__(self, study: Study, is_default: bool = False) -> None:
        self.study, self.is_default = study, is_default
        self.placements = cache(Placements.of)
        self._variance = cache(delong.variance)

    def auc(self, ranking: Ranking) -> float:
        return ranking.auc

    def variance(self, ranking: Ranking) -> float | Undefined:
        return self._variance(ranking)

    def name(self, first: Ranking, second: Ranking) -> str:
        return self.study.design(first.sample, second.sample)

    def is_paired(self, rankings: list[Ranking]) -> bool:
        """Tell whether curves are on the same rows. They share a group, or else a score."""
        return self.study.are_paired(rankings[0].sample, rankings[1].sample)

    def comparable(self, rankings: list[Ranking]) -> tuple[list[Ranking] | Undefined, int]:
        """Return the curves on the rows that a comparison uses, and count those rows."""
        why = APPARENT if any(each.sample.curve.is_apparent for each in rankings) else None
        if not self.is_paired(rankings):
            return why or rankings, sum(ranking.m + ranking.n for ranking in rankings)
        samples = [_on_shared_rows(ranking.sample, rankings) for ranking in rankings]
        is_case = samples[0].is_case
        if why:
            return why, len(is_case)
        if is_case.all() or not is_case.any():
            return NO_SHARED_ROWS, len(is_case)
        pairs = zip(rankings, samples, strict=True)
        return [old if old.sample is new else Ranking(new) for old, new in pairs], len(is_case)

    def is_small(self, rankings: list[Ranking]) -> bool:
        """Tell whether DeLong's test needs help. For paired curves, one AUC that suits will do."""
        suited = (suits_delong(self.auc(each), *group_units(each.sample)) for each in rankings)
        if not self.is_paired(rankings):
            return self.is_default and not all(suited)
        is_few = min(group_units(rankings[0].sample)) < _FEWEST_PAIRED
        return self.is_default and (is_few or not any(suited))

    def robust_df(self, rankings: list[Ranking]) -> float:
        """Return the degrees of freedom of the variance: infinite if it counts as known."""
        if self.is_small(rankings) and self.is_paired(rankings):
            return min(group_units(rankings[0].sample)) - 1
        return cluster_df(*(each.sample for each in rankings)) if self.is_default else math.inf

    def covariance(self, rankings: list[Ranking]) -> Floats | Undefined:
        """Return the covariance of the first AUC's differences from each of the others."""
        if self.is_paired(rankings):
            first, *others = map(self.placements, rankings)
            return first.minus(others).covariance()
        matrix = self.unpaired_covariance(rankings)
        return matrix if isinstance(matrix, Undefined) else of_differences(matrix)

    def stated_error(self, pair: list[Ranking], used: float) -> float:
        """Return the standard error of a difference, given the one that its test used."""
        return used

    def unpaired_covariance(self, rankings: list[Ranking]) -> Floats | Undefined:
        """Return the covariance of the AUCs themselves, for curves on different rows."""
        variances = list(map(self.variance, rankings))
        if undefined := next((v for v in variances if isinstance(v, Undefined)), None):
            return undefined
        matrix = np.diag(np.array(variances, float))
        for (i, a), (j, b) in combinations(enumerate(rankings), 2):
            if self.name(a, b) == "shared clusters":
                shared = delong.shared_cluster_covariance(self.placements(a), self.placements(b))
                matrix[i, j] = matrix[j, i] = shared
        return matrix

    def welch_df(self, first: Ranking, second: Ranking) -> float:
        """Return Welch's degrees of freedom, from the two samples' rows or clusters."""
        variances, units = [], []
        for ranking in (first, second):
            clusters = ranking.sample.clusters
            variances.append(self.variance(ranking))
            units.append(ranking.m + ranking.n if clusters is None else count_clusters(clusters))
        v = np.array(variances, float)
        return float(v.sum() ** 2 / (v**2 / (np.array(units) - 1)).sum())


def of_differences(matrix: Floats) -> Floats:
    """Turn the covariance of estimates into that of the first one's differences from the rest."""
    differences: Floats = matrix[0, 0] - matrix[:1, 1:] - matrix[1:, :1] + matrix[1:, 1:]
    return np.where(abs(differences) > 1e-12 * matrix.max(), differences, 0.0)


def _on_shared_rows(sample: Sample, rankings: list[Ranking]) -> Sample:
    for other in [ranking.sample for ranking in rankings if ranking.sample is not sample]:
        sample = sample.shared_with(other)
    return sample


class FoldedDesign(Design):
    """A design in which each AUC is a mean over cross-validation folds."""

    def __init__(self, study: Study, is_default: bool, folds: dict[Ranking, Folds]) -> None:
        super().__init__(study, is_default)
        self.folds = folds

    def auc(self, ranking: Ranking) -> float:
        return self.folds[ranking].auc

    def variance(self, ranking: Ranking) -> float | Undefined:
        variance = self.folds[ranking].variance
        return variance if isinstance(variance, Undefined) else variance * self._factor(ranking)

    def _factor(self, ranking: Ranking) -> float:
        return self.folds[ranking].overlap_factor if self.is_default else 1.0

    def unpaired_covariance(self, rankings: list[Ranking]) -> Floats | Undefined:
        if any(self.name(*pair) == "shared clusters" for pair in combinations(rankings, 2)):
            return Undefined(
                "the groups share clusters, which the folds' variance cannot allow for"
            )
        return super().unpaired_covariance(rankings)

    def covariance(self, rankings: list[Ranking]) -> Floats | Undefined:
        if not self.is_paired(rankings):
            return super().covariance(rankings)
        matrices = []
        for fold in zip(*(self.folds[ranking].rankings for ranking in rankings), strict=True):
            if isinstance(matrix := super().covariance(list(fold)), Undefined):
                return Undefined(f"in one fold, {matrix.reason}")
            matrices.append(matrix)
        return np.asarray(np.sum(matrices, axis=0) / len(matrices) ** 2 * self._factor(rankings[0]))
