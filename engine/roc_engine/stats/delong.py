"""The variance of AUCs from placements: DeLong et al. (1988), and Obuchowski (1997) for clusters.

A case's placement is the share of controls that it outscores, and a control's the share of cases
that outscore it. They are kept as doubled counts, so that equal placements give a variance of
exactly zero.
"""

from typing import Any

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from roc_engine.results.findings import Undefined
from roc_engine.stats import threads
from roc_engine.stats.ranking import Counts, Floats, Ranking, Staircase
from roc_engine.stats.sample import Mask, Sample, count_clusters

TOO_FEW = Undefined("a group has fewer than two participants")
TOO_FEW_CLUSTERS = Undefined("fewer than two clusters hold a case, or a control")


def variances(curves: Staircase) -> Floats:
    """Return DeLong's variance of each curve in a batch, without going back to the rows."""
    m, n, wins = curves.m, curves.n, curves.doubled_wins[:, None]
    # One array is reused, as fresh memory costs more here than arithmetic.
    deviations = np.add(curves.below, curves.upto, dtype=float)
    deviations -= wins / m
    of_cases = _squares(curves.cases, deviations)
    np.multiply(curves.tp, 2.0, out=deviations)
    deviations -= wins / n
    # Controls between two steps share a placement, as do those beyond the steps or tied with one.
    of_controls = _squares(curves.below[:, 1:] - curves.upto[:, :-1], deviations[:, 1:])
    of_controls += _squares(curves.below[:, :1], deviations[:, :1])
    of_controls += _squares(n - curves.upto[:, -1:], wins / n)
    if curves.upto is not curves.below:
        deviations -= curves.cases
        of_controls += _squares(curves.upto - curves.below, deviations)
    cases, controls = m[:, 0].astype(float), n[:, 0].astype(float)
    spread = of_cases / ((cases - 1) * controls) + of_controls / ((controls - 1) * cases)
    return np.asarray(spread / (4 * cases * controls))


def _squares(counts: Counts, deviations: Floats) -> Floats:
    return np.asarray(np.einsum("ij,ij,ij->i", counts, deviations, deviations))


def variance(ranking: Ranking) -> float | Undefined:
    """Return the variance of one AUC: DeLong's, or Obuchowski's if the rows are clustered."""
    if ranking.sample.clusters is not None:
        matrix = Placements.of(ranking).covariance()
        return matrix if isinstance(matrix, Undefined) else float(matrix[0, 0])
    return TOO_FEW if min(ranking.m, ranking.n) < 2 else float(variances(ranking.staircase)[0])


class Placements(Struct, frozen=True):
    """Doubled placements in row order: one row for each AUC, or each difference of two."""

    sample: Sample
    cases: Counts
    controls: Counts

    @classmethod
    def of(cls, ranking: Ranking) -> "Placements":
        sample, at_step = ranking.sample, ranking.staircase.cases[0]
        # Half the memory to shuffle. Placements are only ever summed in 64 bits.
        small = np.int32 if 2 * len(sample.scores) < 2**31 else np.int64

        of_cases = np.add(ranking.below, ranking.upto, dtype=small)
        of_cases = of_cases.repeat(at_step.astype(np.intp, copy=False))
        # A case drops out of a control's count once on reaching it, and again on passing it.
        passed = np.zeros(ranking.n + 1, small)
        for ends in (ranking.below, ranking.upto):
            np.add.at(passed, ends, at_step.astype(small))
        of_controls = 2 * ranking.m - passed[:-1].cumsum(dtype=small)

        def in_row_order(group: tuple[Mask, Counts]) -> Counts:
            rows, ordered = group
            placements = np.empty_like(ordered)
            placements[sample.oriented(sample.scores.compress(rows)).argsort()] = ordered
            return placements

        groups = (sample.is_case, of_cases), (~sample.is_case, of_controls)
        cases, controls = threads.each(in_row_order, groups, len(sample.scores))
        return cls(sample, cases[None], controls[None])

    def minus(self, others: "list[Placements]") -> "Placements":
        """Return the placements of this AUC minus each of the others, on the same rows."""
        return Placements(
            self.sample,
            np.concatenate([self.cases - other.cases for other in others]),
            np.concatenate([self.controls - other.controls for other in others]),
        )

    def covariance(self) -> Floats | Undefined:
        """Return the covariance matrix of the AUCs, or of their differences."""
        if min(self.cases.shape[1], self.controls.shape[1]) < 2:
            return TOO_FEW
        x, y = self.deviations()
        if self.sample.clusters is None:
            return _scatter(x, x, x.shape[1]) + _scatter(y, y, y.shape[1])
        clusters, is_case = self.sample.clusters, self.sample.is_case
        with_case, with_control, in_all = map(
            count_clusters, (clusters[is_case], clusters[~is_case], clusters)
        )
        if min(with_case, with_control) < 2:
            return TOO_FEW_CLUSTERS
        cross = _scatter(x, y, in_all)
        return _scatter(x, x, with_case) + _scatter(y, y, with_control) + cross + cross.T

    def deviations(self) -> tuple[Floats, Floats]:
        """Centre and scale the placements of cases and controls, and sum them by any cluster."""
        clusters, is_case = self.sample.clusters, self.sample.is_case
        scale = 2 * self.cases.shape[1] * self.controls.shape[1]

        def of(placements: Counts, rows: NDArray[Any]) -> Floats:
            mean = placements.sum(axis=1, keepdims=True, dtype=np.int64) / placements.shape[1]
            if clusters is None:
                centred: Floats = placements - mean
                centred /= scale
                return centred
            held, width = clusters[rows], clusters.max() + 1
            sums = np.array([np.bincount(held, row, width) for row in placements])
            deviations = sums - np.bincount(held, minlength=width) * mean
            # Clusters that all agree with the mean must give zero, not rounding noise.
            return np.where(abs(deviations) > 1e-13 * abs(sums), deviations / scale, 0.0)

        return of(self.cases, is_case), of(self.controls, ~is_case)


def _scatter(x: Floats, y: Floats, units: int) -> Floats:
    products: Floats = np.einsum("ik,jk->ij", x, y)
    return products * units / (units - 1)


def shared_cluster_covariance(first: Placements, second: Placements) -> float:
    """Return the covariance of two groups' AUCs, when a cluster can have rows in both."""
    errors = []
    for placements in (first, second):
        assert placements.sample.clusters is not None
        units = count_clusters(placements.sample.clusters)
        x, y = placements.deviations()
        errors.append((x + y)[0] * np.sqrt(units / max(units - 1, 1)))
    common = min(map(len, errors))
    return float((errors[0][:common] * errors[1][:common]).sum())
