"""Average predicted risks and outcomes over rows that are weighted, with their variances."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from roc_engine.errors import InputError
from roc_engine.keys.follow_up import RiskKeys
from roc_engine.keys.imputation import rows_per_person
from roc_engine.results.findings import Findings, Undefined
from roc_engine.stats.censoring import Censoring
from roc_engine.stats.dropout import normal_scores
from roc_engine.stats.horizon import Horizon
from roc_engine.stats.independence import effective_size
from roc_engine.stats.ranking import Floats
from roc_engine.stats.sample import Indices, Mask, Sample, Study
from roc_engine.stats.sampling import Sampling, WeightedEstimate
from roc_engine.stats.weighted_curve import design_df

NOT_FOLLOWED = Undefined("none of these participants was followed to the horizon")


class Linearized(NamedTuple):
    """An estimate whose error is about the sum of its rows' influences."""

    value: float
    influence: Floats

    def times(self, other: "Linearized") -> "Linearized":
        influence = self.influence * other.value + other.influence * self.value
        return Linearized(self.value * other.value, influence)

    def minus(self, other: "Linearized") -> "Linearized":
        return Linearized(self.value - other.value, self.influence - other.influence)


class Weighted(Struct, frozen=True, dict=True):
    """A sample with sampling weights, and the base of one that is weighted for censoring.

    Every array that goes in or comes out has the sample's rows, in its order.
    """

    sample: Sample

    @staticmethod
    def of(sample: Sample, study: Study, keys: RiskKeys) -> "Weighted | None":
        """Weight one of a study's samples, unless its rows all count alike."""
        return Weighted(sample) if sample.sampling else CensoringWeighted.of(sample, study, keys)

    def __len__(self) -> int:
        return len(self.sample.scores)

    def describe(self, findings: Findings, keys: RiskKeys) -> None:
        """Add what the sample does not say itself."""

    @property
    def _sampling(self) -> Sampling:
        assert self.sample.sampling is not None
        return self.sample.sampling

    @cached_property
    def weights(self) -> Floats:
        return np.asarray(self._sampling.weights / self._sampling.weights.mean())

    def influence(self, terms: Floats) -> Floats:
        """Add the estimation of the weights, if any, to each row's influence at known weights."""
        return terms

    def mean(self, values: Floats | Mask, among: Mask | None = None) -> Linearized:
        """Average what does not depend on the outcome, such as the predicted risk."""
        return self.outcome_mean(values, among)

    def outcome_mean(self, values: Floats | Mask, among: Mask | None = None) -> Linearized:
        """Average what depends on the outcome. One of these rows must have a known outcome."""
        weights = self.weights if among is None else self.weights * among
        total = weights.sum()
        mean = float((weights * values).sum() / total)
        return Linearized(mean, self.influence(weights * (values - mean) / total))

    def risk(self, among: Mask) -> Linearized | Undefined:
        """Estimate the share of cases among some rows, of which there must be one."""
        own = self._for_risk(among)
        return NOT_FOLLOWED if own is None else own.outcome_mean(self.sample.is_case, among)

    def risk_value(self, among: Mask) -> float:
        """Return `risk` without its influences, which take most of the time. NaN if undefined."""
        own = self._for_risk(among)
        if own is None:
            return np.nan
        return float(np.average(self.sample.is_case, weights=own.weights * among))

    def _for_risk(self, among: Mask) -> "Weighted | None":
        """Return the weighting behind some rows' risk, if they have one."""
        return self

    def covariance(self, influences: Floats) -> Floats:
        """Estimate the covariance of estimates, each of which has a row of `influences`."""
        errors = np.array(list(map(self._sampling.errors, influences)))
        return np.asarray(errors @ errors.T)

    @cached_property
    def plain_size(self) -> float:
        """Return Kish's number of plain rows that the weights are worth."""
        return float(self.weights.sum() ** 2 / np.square(self.weights).sum())

    def effective_size(self, share: Linearized, among: Mask) -> float:
        """Return the number of plain rows that would give a share of these rows as precisely."""
        variance = self.covariance(share.influence[None])[0, 0]
        if 1e-13 < share.value < 1 - 1e-13 and variance > 1e-18:
            return float(share.value * (1 - share.value) / variance)
        return self._sampling.effective_size(among)

    def df(self, influence: Floats) -> float:
        """Return the degrees of freedom of an estimate's design-based variance."""
        return WeightedEstimate(0, self._sampling.errors(influence), design_df(self.sample)).df


class CensoringWeighted(Weighted, frozen=True):
    """A sample in which a known outcome also stands for those that censoring hid."""

    order: Indices  # of the rows that are weighted, by time
    horizon: Horizon  # of those rows, in that order

    @staticmethod
    def of(sample: Sample, study: Study, keys: RiskKeys) -> "Weighted | None":
        if sample.is_lost is None or keys.horizon is None:
            return None
        # The scores of the same rows share one model of censoring, and so one observed risk.
        paired = [each for each in study.samples if study.are_paired(sample, each)]
        is_alike = all(each.present is None for each in (sample, *paired))
        others = [each for each in paired if is_alike and each is not sample]
        # What happens after the horizon makes no difference, so follow-up ends there.
        times = sample.variables["time"].values
        end = float(np.float32(keys.horizon)) if times.dtype == np.float32 else keys.horizon
        times = np.minimum(times, end, dtype=np.float64)
        is_censored = sample.is_lost | ((times == end) & ~sample.is_case)
        order = np.lexsort((is_censored, times))
        if sample.is_lost[order[-1]]:
            which = f" for `{sample.curve.name}`" if sample.curve.name else ""
            raise InputError(
                f"nobody is followed to {keys.horizon_words}{which}, so the risk by then cannot "
                "be estimated. Check that `horizon` is in the unit of `time`.",
                "horizon",
            )
        modelled = [] if keys.censoring == "kaplan-meier" else [sample, *others]
        grades = (np.unique(each.scores, return_inverse=True)[1] for each in modelled)
        covariates = np.array([normal_scores(own)[order] for own in grades]).reshape(-1, len(order))
        censoring = Censoring(times[order], is_censored[order])
        horizon = Horizon.at(
            end, censoring, sample.is_case[order], covariates, keys.censoring, rows_per_person(keys)
        )
        return CensoringWeighted(sample, order, horizon)

    def describe(self, findings: Findings, keys: RiskKeys) -> None:
        horizon = self.horizon
        findings.add("horizon", keys.horizon, "setting")
        findings.add("competing", horizon.is_control.sum() - horizon.followed, "count")
        findings.add("censoring", "cox" if horizon.cox else "kaplan-meier", "text")

    def _in_row_order(self, by_time: Floats) -> Floats:
        values = np.zeros(len(self))
        values[self.order] = by_time
        return values

    @cached_property
    def weights(self) -> Floats:
        """Return how much each row's outcome counts, which is 0 if it is not known."""
        return self._in_row_order(self.horizon.weights)

    def influence(self, terms: Floats) -> Floats:
        """Add the estimation of the weights to each row's influence at known weights."""
        return self._in_row_order(self.horizon.influence(terms[self.order]))

    def mean(self, values: Floats | Mask, among: Mask | None = None) -> Linearized:
        """Average what is known of everyone, censored or not, such as the predicted risk."""
        shares = np.full(len(self), 1 / len(self)) if among is None else among / among.sum()
        mean = float((shares * values).sum())
        return Linearized(mean, shares * (values - mean))

    def _for_risk(self, among: Mask) -> Weighted | None:
        """Use the Cox model, or else these rows' own Kaplan-Meier or Aalen-Johansen estimate."""
        own = self if self.horizon.cox else self.within(among, "kaplan-meier")
        return None if own is None or not (among & (own.weights > 0)).any() else own

    def within(self, among: Mask, model: str = "") -> "Weighted | None":
        """Weight some rows by their own censoring. None if none is followed to the horizon."""
        kept = np.flatnonzero(among[self.order])
        horizon = self.horizon.within(kept, model or self.horizon.weighting)
        is_followed = horizon.is_case[-1] or horizon.is_control[-1]
        return CensoringWeighted(self.sample, self.order[kept], horizon) if is_followed else None

    @cached_property
    def units(self) -> Indices | None:
        """Number each row's cluster, without gaps."""
        clusters = self.sample.clusters
        return None if clusters is None else np.unique(clusters, return_inverse=True)[1]

    def covariance(self, influences: Floats) -> Floats:
        """Estimate the covariance of estimates, each of which has a row of `influences`."""
        if self.units is not None:
            influences = np.array([np.bincount(self.units, row) for row in influences])
        count = influences.shape[1]
        return np.asarray(influences @ influences.T * (count / max(count - 1, 1)))

    def effective_size(self, share: Linearized, among: Mask) -> float:
        """Return the number of plain rows that would give a share of these rows as precisely."""
        known = among & (self.weights > 0)
        sizes = known if self.units is None else np.bincount(self.units[known])
        variance = self.covariance(share.influence[None])[0, 0]
        return effective_size(share.value, variance, sizes.astype(np.int64))
