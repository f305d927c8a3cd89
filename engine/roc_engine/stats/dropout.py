"""Weight for censoring that depends on the scores, by a Cox model of it up to one horizon.

The covariates are the scores' normal scores, so only their order matters, as it does for the AUC.
Ties are Efron's: of d rows that are censored together, the kth leaves when a share k / d of each
has gone. So every censored row is a step of its own.
"""

import numpy as np

from roc_engine.stats.censoring import Censoring
from roc_engine.stats.distributions import normal_quantile
from roc_engine.stats.newton import minimize
from roc_engine.stats.ranking import Floats
from roc_engine.stats.sample import Indices, Mask

# Too small to move a fit that exists. It settles one in which two scores are in the same order, or
# in which nobody on one side of a yes-or-no score is censored.
_RIDGE = 1e-7


def normal_scores(grades: Indices) -> Floats:
    """Return Φ⁻¹((rank − ½) / n) from each row's rank among the distinct scores."""
    counts = np.bincount(grades)
    return normal_quantile((counts.cumsum() - counts / 2) / len(grades))[grades]


class RiskSets:
    """Who is at risk at each censoring before a horizon. Rows are along an array's last axis."""

    def __init__(self, censoring: Censoring, is_lost: Mask) -> None:
        self.lost = np.flatnonzero(is_lost)
        steps = censoring.step[self.lost]
        self.later = censoring.ends[steps]  # the first row that outlasts each censoring
        counts = np.bincount(steps, minlength=len(censoring.ends))
        starts = counts.cumsum() - counts
        self.tied = counts[steps]  # how many censorings there are at its time
        self.staying = 1 - (np.arange(len(steps)) - starts[steps]) / self.tied
        self._runs = starts[counts > 0]  # the first censoring at each time
        self.passed = starts[censoring.step]  # how many censorings each row outlasts

    def total(self, of_rows: Floats) -> Floats:
        """Sum a value of the rows over the risk set of each censoring."""
        sums: Floats = _running(of_rows[..., ::-1]).take(of_rows.shape[-1] - self.later, axis=-1)
        sums += self.staying * self._within_ties(of_rows.take(self.lost, axis=-1))
        return sums

    def exposure(self, of_censorings: Floats) -> Floats:
        """Sum a value of the censorings, for each row, over those at which it is at risk."""
        sums: Floats = _running(of_censorings).take(self.passed, axis=-1)
        sums[..., self.lost] += self._within_ties(self.staying * of_censorings)
        return sums

    def residuals(self, of_censorings: Floats, risks: Floats, hazards: Floats) -> Floats:
        """Return each row's value at its own censoring, less the value that the model expects."""
        found = -risks * self.exposure(of_censorings * hazards)
        found[..., self.lost] += self._within_ties(of_censorings) / self.tied
        return found

    def _within_ties(self, values: Floats) -> Floats:
        if len(self._runs) == len(self.lost):  # none tie
            return values
        return np.add.reduceat(values, self._runs, axis=-1).repeat(self.tied[self._runs], axis=-1)


class CoxCensoring:
    """The Cox model at given coefficients. `covariates` has a row for each score."""

    def __init__(self, sets: RiskSets, covariates: Floats, coefficients: Floats) -> None:
        self.sets, self.covariates = sets, covariates
        self.risks = np.exp(coefficients @ covariates)
        self.hazards = 1 / sets.total(self.risks)
        self.means = sets.total(self.risks * covariates) * self.hazards
        self.cumulative = self.risks * sets.exposure(self.hazards)  # minus the log of each row's G
        own = covariates.take(sets.lost, axis=1).sum(axis=1)
        self.loss = float((_RIDGE / 2 * coefficients - own) @ coefficients)
        self.loss -= float(np.log(self.hazards).sum())
        self.gradient = _RIDGE * coefficients - own + self.means.sum(axis=1)
        self.information = (covariates * self.cumulative) @ covariates.T - self.means @ self.means.T
        self.information += _RIDGE * np.eye(len(covariates))

    @classmethod
    def fitted(cls, sets: RiskSets, covariates: Floats) -> "CoxCensoring | None":
        """Fit the model. There is none if the scores all but fix who is censored when."""

        def objective(coefficients: Floats) -> tuple[float, Floats, Floats]:
            model = cls(sets, covariates, coefficients)
            return model.loss, model.gradient, model.information

        with np.errstate(all="ignore"):  # an overflow only shortens the solver's step
            found = minimize(objective, np.zeros(len(covariates)))
        return None if found is None else cls(sets, covariates, found)

    def influence(self, terms: Floats) -> Floats:
        """Add the estimation of the model to `terms`, each row's influence at known weights."""
        sets, covariates = self.sets, self.covariates
        effects = sets.total(terms * self.risks) * self.hazards
        slopes = covariates @ (terms * self.cumulative) - self.means @ effects
        direction = np.linalg.solve(self.information, slopes)
        through_baseline = effects - direction @ self.means
        martingales = sets.residuals(np.ones_like(effects), self.risks, self.hazards)
        influence: Floats = terms + sets.residuals(through_baseline, self.risks, self.hazards)
        return influence + direction @ covariates * martingales


def trend_statistics(sets: RiskSets, covariates: Floats) -> Floats:
    """Return the size of each score's z in the score test that it is unrelated to censoring."""
    null = CoxCensoring(sets, covariates, np.zeros(len(covariates)))
    return np.asarray(abs(null.gradient) / np.sqrt(null.information.diagonal()))


def _running(values: Floats) -> Floats:
    """Return the running totals along the last axis, beginning with 0."""
    totals = np.zeros((*values.shape[:-1], values.shape[-1] + 1))
    np.cumsum(values, axis=-1, out=totals[..., 1:])
    return totals
