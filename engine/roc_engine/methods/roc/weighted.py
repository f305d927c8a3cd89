"""The AUCs of curves that are weighted for sampling or for partial verification."""

import math
from functools import cache

import numpy as np
from msgspec.structs import replace

from roc_engine.authoring import Findings, Undefined
from roc_engine.methods.roc.cutoffs import Thresholds
from roc_engine.methods.roc.design import Design
from roc_engine.methods.roc.keys import RocKeys
from roc_engine.stats.auc_intervals import interval_of
from roc_engine.stats.confusion import Measurer
from roc_engine.stats.ranking import Floats, Ranking
from roc_engine.stats.resampling import Resampler
from roc_engine.stats.sample import Study
from roc_engine.stats.sampling import NO_DEGREES, WeightedEstimate
from roc_engine.stats.weighted_curve import weighted_auc, weighted_auc_interval


class WeightedDesign(Design):
    """A design whose variances and covariances all follow from how the rows were sampled."""

    method = "design-based"

    def __init__(self, study: Study) -> None:
        super().__init__(study)
        self.estimate = cache(lambda ranking: weighted_auc(ranking.sample))

    def add_auc(self, findings: Findings, ranking: Ranking, level: float) -> None:
        """Add the AUC with its interval, and its test against 0.5 on the logit scale."""
        auc = self.estimate(ranking)
        interval, area = weighted_auc_interval(auc, ranking.sample, level), auc.value
        interval.add_to(findings, area)
        if not isinstance(p := interval.se, Undefined):
            p = auc._replace(value=math.log(area / (1 - area)) * area * (1 - area)).p
        findings.add("auc.p", p, "p")
        findings.add("auc.test", "logit", "text")

    def auc(self, ranking: Ranking) -> float:
        return self.estimate(ranking).value

    def _differences(self, rankings: list[Ranking]) -> list[WeightedEstimate]:
        first, *others = map(self.estimate, rankings)
        return list(map(first.minus, others))

    def robust_df(self, rankings: list[Ranking]) -> float:
        return min(difference.df for difference in self._differences(rankings))

    def welch_df(self, first: Ranking, second: Ranking) -> float:
        return self.robust_df([first, second])

    def stated_error(self, pair: list[Ranking], used: float) -> float:
        return float(np.linalg.norm(self._differences(pair)[0].errors))

    def covariance(self, rankings: list[Ranking]) -> Floats | Undefined:
        differences = self._differences(rankings)
        if min(each.design_df for each in differences) < len(differences):
            return NO_DEGREES
        errors = np.array(
            [
                np.append(each.errors, each.allowance) * isinstance(each.se, float)
                for each in differences
            ]
        )
        return errors @ errors.T * (1 + 1 / min(each.design_df for each in differences))


def add_uncorrected(
    findings: Findings, ranking: Ranking, found: Thresholds, keys: RocKeys, resampler: Resampler
) -> None:
    """Add the AUC, and the measures at the same cut-offs, of the verified participants alone."""
    plain, measurer = Ranking(replace(ranking.sample, sampling=None)), Measurer.of(keys)
    interval_of(plain, keys.level).add_to(findings, plain.auc)
    for name, thresholds in found.items():
        if isinstance(threshold := thresholds.get(ranking), Undefined):
            measurer.add(findings.under(f"at.{name}"), threshold)
        elif threshold is not None:
            measurer.add_at(findings.under(f"at.{name}"), plain, threshold, resampler)
