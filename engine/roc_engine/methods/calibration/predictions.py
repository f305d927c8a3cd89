"""Hold predicted risks with their outcomes, and estimate the variance of sums over them."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from roc_engine.authoring import Undefined
from roc_engine.stats import logistic
from roc_engine.stats.independence import independent_units
from roc_engine.stats.intervals import expit
from roc_engine.stats.ranking import Floats
from roc_engine.stats.risks import risks_of
from roc_engine.stats.sample import Indices, Mask, Sample
from roc_engine.stats.weighted import Linearized, Weighted


class Fit(NamedTuple):
    coefficients: Floats
    covariance: Floats  # the model's own, or the sandwich
    influences: Floats | None = None  # of the weighted sample's rows, on each coefficient


class Predictions(Struct, frozen=True, dict=True):
    """Rows by risk, then outcome, then cluster, so that no sum depends on the table's order."""

    risks: Floats
    is_case: Mask
    clusters: Indices | None
    is_robust: bool
    weighted: Weighted | None = None  # of the whole sample
    places: Indices | None = None  # of these rows in it, if it is weighted

    @classmethod
    def of(
        cls, sample: Sample, is_robust: bool, weighted: Weighted | None, among: Mask | None = None
    ) -> "Predictions":
        """Sort a sample's rows. If it is a part of the weighted one, `among` says which."""
        # Non-negative floats sort as their bits do, and the sign's place is free for the outcome.
        bits = risks_of(sample, "calibration").view(np.uint64) << 1 | sample.is_case
        clusters, order = sample.clusters, None
        if clusters is None and weighted is None:
            bits.sort()
        else:
            order = bits.argsort() if clusters is None else np.lexsort([clusters, bits])
            bits, clusters = bits[order], None if clusters is None else clusters[order]
        risks, is_case = (bits >> 1).view(np.float64), (bits & 1).astype(bool)
        places = order if among is None or order is None else np.flatnonzero(among)[order]
        return cls(risks, is_case, clusters, is_robust, weighted, places)

    def __len__(self) -> int:
        return len(self.risks)

    def __getitem__(self, rows: slice | Mask) -> "Predictions":
        clusters, places = (
            None if own is None else own[rows] for own in (self.clusters, self.places)
        )
        risks, is_case = self.risks[rows], self.is_case[rows]
        return Predictions(risks, is_case, clusters, self.is_robust, self.weighted, places)

    @cached_property
    def known(self) -> "Predictions":
        """Return the rows whose outcome is known."""
        return self if self.weights is None else self[self.weights > 0]

    @cached_property
    def weights(self) -> Floats | None:
        return None if self.weighted is None else self.weighted.weights[self.places]

    @cached_property
    def represented(self) -> Floats:
        """Return how many people each row stands for."""
        sampling = self.weighted.sample.sampling if self.weighted else None
        return sampling.weights[self.places] if sampling else np.ones(len(self))

    @cached_property
    def among(self) -> Mask:
        """Mark these rows in the weighted sample."""
        return self._in_sample(np.ones(len(self))) > 0

    def _in_sample(self, values: Floats | Mask) -> Floats:
        assert self.weighted is not None
        whole = np.zeros(len(self.weighted))
        whole[self.places] = values
        return whole

    def observed(self) -> Linearized | Undefined:
        """Estimate the share of cases."""
        return self.weighted.risk(self.among) if self.weighted else self.outcome_mean(self.is_case)

    def predicted(self) -> Linearized:
        """Estimate the mean risk."""
        if self.weighted:
            return self.weighted.mean(self._in_sample(self.risks), self.among)
        return self.outcome_mean(self.risks)

    def outcome_mean(self, values: Floats | Mask) -> Linearized:
        if self.weighted:
            return self.weighted.outcome_mean(self._in_sample(values), self.among)
        mean = float(values.mean())
        return Linearized(mean, (values - mean) / len(self))

    @cached_property
    def uncertain(self) -> "Predictions":
        """Return the rows with an outcome whose risk is neither 0 nor 1, and so has log odds."""
        rows = self.known
        return rows[rows.risks.searchsorted(0, "right") : rows.risks.searchsorted(1)]

    @cached_property
    def log_odds(self) -> Floats:
        return np.log(self.risks / (1 - self.risks))

    @cached_property
    def units(self) -> Indices | None:
        """Number each row's cluster, without gaps."""
        return None if self.clusters is None else np.unique(self.clusters, return_inverse=True)[1]

    def df(self, influence: Floats | None = None) -> float:
        """Return the degrees of freedom of Student's t, for clusters and for weights."""
        if self.weighted and self.weighted.sample.sampling:
            return self.weighted.df(
                np.zeros(len(self.weighted)) if influence is None else influence
            )
        if self.weighted and self.is_robust:
            # A sandwich variance rests on the smaller group.
            known = self.known
            sizes = (independent_units(known.is_case == side, known.clusters) for side in (0, 1))
            return max(min(sizes) - 1, 1)
        return np.inf if self.units is None or not self.is_robust else max(int(self.units.max()), 1)

    def fit(self, terms: Floats, offset: Floats | None = None) -> Fit | None:
        """Fit the logistic regression of the outcome on `terms`. None if it has no peak."""
        weights, start = self.weights, np.zeros((1, len(terms)))
        each = None if weights is None else weights[None]
        [coefficients] = logistic.fit_each(
            terms[None], self.is_case, start, weights=each, offset=offset
        )
        if np.isnan(coefficients).any():
            return None
        fitted = expit(coefficients @ terms + (0 if offset is None else offset))
        if self.weighted and weights is not None:
            bread = np.linalg.inv(logistic.products(terms, weights * fitted * (1 - fitted)))
            direct = map(self._in_sample, bread @ terms * (weights * (self.is_case - fitted)))
            influences = np.array(list(map(self.weighted.influence, direct)))
            return Fit(coefficients, self.covariance(influences), influences)
        covariance = logistic.covariance(terms, fitted)
        # A slope that is wrongly held at 1 makes the model's own variance wrong.
        if self.clusters is not None or (self.is_robust and offset is not None):
            covariance = self.covariance(covariance @ terms * (self.is_case - fitted))
        return Fit(coefficients, covariance)

    def covariance(self, terms: Floats) -> Floats:
        """Estimate the covariance of the rows' sums, each of which is 0. Zero for one cluster."""
        if self.weighted:
            return self.weighted.covariance(terms)
        if self.units is not None:
            sums = np.array([np.bincount(self.units, row) for row in terms])
            # Clusters that all agree with the estimate must give zero, not rounding noise.
            noise = 1e-9 * np.array([np.bincount(self.units, abs(row)) for row in terms])
            terms = np.where(abs(sums) > noise, sums, 0.0)
        count = terms.shape[1]
        return np.asarray(terms @ terms.T * (count / (count - 1) if count > 1 else 0.0))

    def standard_error(self, terms: Floats) -> float:
        return float(np.sqrt(self.covariance(terms[None])[0, 0]))
