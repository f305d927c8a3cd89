"""Estimate a curve's AUC and rates in each level of other columns, and compare the AUCs."""

from msgspec import Struct
from msgspec.structs import replace

from roc_engine.authoring import Findings, Limits, Subgroup, Undefined, add_subgroups
from roc_engine.methods.roc.area import interval_by_keys
from roc_engine.methods.roc.comparison import equality_method, equality_test
from roc_engine.methods.roc.cutoffs import Thresholds
from roc_engine.methods.roc.design import Design
from roc_engine.methods.roc.keys import RocKeys
from roc_engine.stats.auc_intervals import AucInterval
from roc_engine.stats.confusion import Measurer
from roc_engine.stats.ranking import Ranking
from roc_engine.stats.rates import RATES, Rate, rates_of
from roc_engine.stats.resampling import Resampler
from roc_engine.stats.sample import Study


class Subgroups(Struct, frozen=True):
    keys: RocKeys
    limits: Limits
    resampler: Resampler
    thresholds: Thresholds

    def add(self, findings: Findings, whole: Ranking) -> None:
        for column, levels in add_subgroups(findings, whole.sample, self.keys, self.limits):
            tested = []
            for level in levels:
                ranking = level.lacks(True, False) or Ranking(level.sample)
                self._add_level(level, ranking, whole)
                if isinstance(ranking, Ranking) and level.is_tested(True, False):
                    tested.append(ranking)
            _add_heterogeneity(column, tested, self.keys)

    def _add_level(self, level: Subgroup, ranking: Ranking | Undefined, whole: Ranking) -> None:
        if isinstance(ranking, Undefined):
            AucInterval(ranking, ranking, "delong").add_to(level.findings, ranking)
        else:
            interval_by_keys(ranking, self.keys, self.resampler).add_to(level.findings, ranking.auc)
        for cutoff, thresholds in self.thresholds.items():
            if whole in thresholds:
                for rate, estimate in self._rates(level, ranking, whole, thresholds[whole]).items():
                    level.findings.estimate(f"at.{cutoff}.{rate}", *estimate, "proportion")

    def _rates(
        self,
        level: Subgroup,
        ranking: Ranking | Undefined,
        whole: Ranking,
        threshold: float | Undefined,
    ) -> dict[str, Rate]:
        if isinstance(threshold, Undefined):
            return dict.fromkeys(RATES, (threshold, threshold))
        measurer = replace(Measurer.of(self.keys), prevalence=None)
        if isinstance(ranking, Ranking):
            rates = measurer.estimates(*measurer.tables_at(ranking, threshold, self.resampler))
        else:
            test = replace(level.sample, scores=whole.positives(threshold)[level.rows])
            rates = rates_of(test, measurer, self.resampler)
        return {
            rate: (why, why) if (why := level.lacks(side)) else rates[rate]
            for rate, side in RATES.items()
        }


def _add_heterogeneity(findings: Findings, rankings: list[Ranking], keys: RocKeys) -> None:
    """Add the test that these levels' AUCs are equal."""
    statistic: float | Undefined
    p: float | Undefined
    study = Study([ranking.sample for ranking in rankings], clusters_shared=True)
    design, method = Design(study, is_default=keys.interval == "auto"), "delong"
    if len(rankings) < 2:
        statistic = p = Undefined("fewer than two levels have enough cases and controls")
    elif not design.is_default and any(ranking.auc in (0, 1) for ranking in rankings):
        statistic = p = Undefined("a level has no overlap, so its estimated variance is zero")
    else:
        statistic, p = equality_test(design, rankings)
        method = equality_method(design, rankings)
    findings.add("statistic", statistic, "number")
    findings.add("df", max(len(rankings) - 1, 0), "count")
    findings.add("p", p, "p")
    findings.add("method", method, "text")
