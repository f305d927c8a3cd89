"""Hold predicted risks with their outcomes, and estimate the variance of sums over them."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from roc_engine.stats import logistic
from roc_engine.stats.intervals import expit
from roc_engine.stats.ranking import Floats
from roc_engine.stats.risks import risks_of
from roc_engine.stats.sample import Indices, Mask, Sample


class Fit(NamedTuple):
    coefficients: Floats
    covariance: Floats  # the model's own, or the sandwich


class Predictions(Struct, frozen=True, dict=True):
    """Rows by risk, then outcome, then cluster, so that no sum depends on the table's order."""

    risks: Floats
    is_case: Mask
    clusters: Indices | None
    is_robust: bool

    @classmethod
    def of(cls, sample: Sample, is_robust: bool) -> "Predictions":
        # Non-negative floats sort as their bits do, and the sign's place is free for the outcome.
        bits = risks_of(sample, "calibration").view(np.uint64) << 1 | sample.is_case
        if (clusters := sample.clusters) is None:
            bits.sort()
        else:
            order = np.lexsort([clusters, bits])
            bits, clusters = bits[order], clusters[order]
        return cls((bits >> 1).view(np.float64), (bits & 1).astype(bool), clusters, is_robust)

    def __len__(self) -> int:
        return len(self.risks)

    def __getitem__(self, rows: slice) -> "Predictions":
        clusters = None if self.clusters is None else self.clusters[rows]
        return Predictions(self.risks[rows], self.is_case[rows], clusters, self.is_robust)

    @cached_property
    def uncertain(self) -> "Predictions":
        """Return the rows whose risk is neither 0 nor 1, and so has log odds."""
        return self[self.risks.searchsorted(0, "right") : self.risks.searchsorted(1)]

    @cached_property
    def log_odds(self) -> Floats:
        return np.log(self.risks / (1 - self.risks))

    @cached_property
    def units(self) -> Indices | None:
        """Number each row's cluster, without gaps."""
        return None if self.clusters is None else np.unique(self.clusters, return_inverse=True)[1]

    @property
    def df(self) -> float:
        """Return the degrees of freedom of Student's t, which are finite only for clusters."""
        return np.inf if self.units is None or not self.is_robust else max(int(self.units.max()), 1)

    def fit(self, terms: Floats, offset: Floats | None = None) -> Fit | None:
        """Fit the logistic regression of the outcome on `terms`. None if it has no peak."""
        coefficients = logistic.fit(terms, self.is_case, offset=offset)
        if coefficients is None:
            return None
        fitted = expit(coefficients @ terms + (0 if offset is None else offset))
        covariance = logistic.covariance(terms, fitted)
        # A slope that is wrongly held at 1 makes the model's own variance wrong.
        if self.clusters is not None or (self.is_robust and offset is not None):
            covariance = self.covariance(covariance @ terms * (self.is_case - fitted))
        return Fit(coefficients, covariance)

    def covariance(self, terms: Floats) -> Floats:
        """Estimate the covariance of the rows' sums, each of which is 0. Zero for one cluster."""
        if self.units is not None:
            sums = np.array([np.bincount(self.units, row) for row in terms])
            # Clusters that all agree with the estimate must give zero, not rounding noise.
            noise = 1e-9 * np.array([np.bincount(self.units, abs(row)) for row in terms])
            terms = np.where(abs(sums) > noise, sums, 0.0)
        count = terms.shape[1]
        return np.asarray(terms @ terms.T * (count / (count - 1) if count > 1 else 0.0))

    def standard_error(self, terms: Floats) -> float:
        return float(np.sqrt(self.covariance(terms[None])[0, 0]))
