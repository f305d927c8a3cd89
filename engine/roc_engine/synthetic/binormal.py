"""A simulated score: a hidden normal value in each group, and how it is delivered."""

import math
from statistics import NormalDist

import numpy as np
from msgspec import Struct
from msgspec.structs import replace
from numpy.typing import NDArray

from roc_engine.keys.simulate import Population, SimulatedScore
from roc_engine.stats.distributions import normal_cdf
from roc_engine.stats.intervals import expit
from roc_engine.stats.sample import Mask, Scores

Floats = NDArray[np.float64]

_REACH = 9.0  # standard deviations past which a normal tail is below 1e-18


class Model(Struct, frozen=True):
    distribution: str
    means: tuple[float, float]  # of the hidden value: the controls', then the cases'
    sds: tuple[float, float]
    categories: int
    decimals: int | None

    def scores(self, deviates: Floats, is_case: Mask) -> Scores:
        (mean_0, mean_1), (sd_0, sd_1) = self.means, self.sds
        hidden = deviates * (sd_0 if sd_0 == sd_1 else np.where(is_case, sd_1, sd_0))
        hidden += np.where(is_case, mean_1, mean_0)
        if self.distribution == "ordinal":
            return np.searchsorted(self._cuts(), hidden, side="right").astype(np.int64) + 1
        measured = self._measured(hidden)
        # Adding zero turns -0.0 into 0.0.
        return measured if self.decimals is None else np.round(measured, self.decimals) + 0.0

    def rates(self, thresholds: Floats) -> tuple[Floats, Floats]:
        """Return sensitivity and specificity at or above each threshold."""
        if self.distribution == "ordinal":
            edges = np.concatenate([[-np.inf], self._cuts(), [np.inf]])
            lowest = np.clip(np.ceil(thresholds), 1, self.categories + 1).astype(np.intp)
            return self._rates(edges[lowest - 1])
        if self.decimals is not None:
            scale = 10.0**self.decimals
            steps = np.rint(thresholds * scale)
            steps = steps + (np.round(thresholds, self.decimals) < thresholds)
            thresholds = (steps - 0.5) / scale
        return self._rates(self._hidden(thresholds))

    def auc(self) -> float:
        if self.distribution == "ordinal":
            edges = self._cuts()
        elif self.decimals is None:
            return NormalDist().cdf((self.means[1] - self.means[0]) / math.hypot(*self.sds))
        else:
            # Both edges of each rounding step that a fine grid meets. The steps that it passes
            # over are so narrow that joining them moves the area by less than 1e-8.
            grid = np.linspace(-_REACH, _REACH, 40_001)
            hidden = np.concatenate(
                [m + s * grid for m, s in zip(self.means, self.sds, strict=True)]
            )
            scale = 10.0**self.decimals
            steps = np.unique(np.rint(self._measured(hidden) * scale))
            edges = self._hidden(np.union1d(steps - 0.5, steps + 0.5) / scale)
        sensitivity, specificity = self._rates(np.concatenate([[-np.inf], edges, [np.inf]]))
        return float(np.trapezoid(sensitivity, specificity))

    def _cuts(self) -> Floats:
        """Return evenly spaced limits of the categories, over the bulk of both groups."""
        pairs = list(zip(self.means, self.sds, strict=True))
        low = min(mean - 1.5 * sd for mean, sd in pairs)
        high = max(mean + 1.5 * sd for mean, sd in pairs)
        return np.linspace(low, high, self.categories + 1)[1:-1]

    def _rates(self, hidden: Floats) -> tuple[Floats, Floats]:
        (mean_0, mean_1), (sd_0, sd_1) = self.means, self.sds
        return normal_cdf((mean_1 - hidden) / sd_1), normal_cdf((hidden - mean_0) / sd_0)

    def _measured(self, hidden: Floats) -> Floats:
        if self.distribution == "risk":
            return expit(hidden)
        return np.exp(hidden) if self.distribution == "log-normal" else hidden

    def _hidden(self, measured: Floats) -> Floats:
        with np.errstate(divide="ignore"):
            if self.distribution == "risk":
                risks = np.clip(measured, 0, 1)
                return np.log(risks) - np.log1p(-risks)
            if self.distribution == "log-normal":
                return np.log(np.maximum(measured, 0))
        return measured


def model_of(population: Population, score: str | None) -> Model:
    markers = population.markers
    keys = markers[score or next(iter(markers))]
    (mean_0, mean_1), sds = keys.means, keys.sds
    if keys.auc is not None:
        mean_1 = mean_0 + NormalDist().inv_cdf(keys.auc) * math.hypot(*sds)
    assert mean_1 is not None  # the keys give one or the other
    distribution = keys.distribution or "normal"
    model = Model(distribution, (mean_0, mean_1), sds, keys.categories or 5, keys.round)
    if distribution == "risk":
        return _as_risk(model, keys, population.share)
    if distribution == "ordinal" and keys.auc is not None:
        return _attaining(model, keys.auc)
    return model


def _as_risk(model: Model, keys: SimulatedScore, prevalence: float) -> Model:
    """Make the score a risk. Groups d SDs apart have a log likelihood ratio N(±d²/2, d²)."""
    distance = model.means[1] - model.means[0]
    slope = keys.slope or 1.0
    centre = math.log(prevalence / (1 - prevalence)) - (keys.intercept or 0.0)
    means = (centre - distance**2 / 2) / slope, (centre + distance**2 / 2) / slope
    return replace(model, means=means, sds=(distance / slope, distance / slope))


def _attaining(model: Model, auc: float) -> Model:
    """Move the cases until the categories have this AUC, for their ties pull it towards 0.5."""
    start, reach = model.means[0], 4 * _REACH * max(model.sds)
    low, high = start - reach, start + reach
    for _ in range(60):
        middle = (low + high) / 2
        model = replace(model, means=(start, middle))
        low, high = (middle, high) if model.auc() < auc else (low, middle)
    return model
