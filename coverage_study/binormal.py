"""Scores whose true ROC curve is known, for the designs of `roc` and `accuracy`."""

import math
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from roc_engine.stats.distributions import normal_cdf, normal_quantile
from roc_engine.stats.ranking import Floats

_GRADE_LIMITS = np.array([-0.5, 0.5, 1.2, 2.0])


class Marker(NamedTuple):
    """A score that is standard normal in controls, and normal with this SD in cases."""

    latent_auc: float
    sd: float = 1.0
    is_graded: bool = False  # reported in five grades, and so with many ties

    def __str__(self) -> str:
        spread = f", cases' SD {self.sd:g}" if self.sd != 1 else ""
        return f"AUC {self.auc:.2f}{spread}{', five grades' * self.is_graded}"

    @property
    def shift(self) -> float:
        return float(normal_quantile(self.latent_auc)) * math.hypot(1, self.sd)

    @property
    def auc(self) -> float:
        if not self.is_graded:
            return self.latent_auc
        cases, controls = (
            np.diff(normal_cdf(z), prepend=0, append=1)
            for z in ((_GRADE_LIMITS - self.shift) / self.sd, _GRADE_LIMITS)
        )
        return float(cases @ (controls.cumsum() - controls / 2))

    def scores(self, is_case: np.ndarray, noise: Floats) -> Floats:
        latent = np.where(is_case, self.shift + self.sd * noise, noise)
        return _GRADE_LIMITS.searchsorted(latent) * 1.0 if self.is_graded else latent

    def rates(self, threshold: float) -> tuple[float, float]:
        """Return the true sensitivity and specificity at a threshold."""
        if self.is_graded:
            threshold = np.r_[-np.inf, _GRADE_LIMITS][int(threshold)]
        return float(normal_cdf((self.shift - threshold) / self.sd)), float(normal_cdf(threshold))

    def partial_auc(self, specificity: float) -> float:
        """Return the true area from this specificity up."""
        grid = specificity + (1 - specificity) * (np.arange(2000) + 0.5) / 2000
        heights = normal_cdf((self.shift - normal_quantile(grid)) / self.sd)
        return float(heights.mean() * (1 - specificity))


def outcomes(cases: int, controls: int) -> np.ndarray:
    return np.repeat([True, False], [cases, controls])


def correlated(rng: Generator, scores: int, rows: int, correlation: float) -> Floats:
    """Draw standard normal noise for several scores on the same rows."""
    own = rng.normal(size=(scores, rows)) * math.sqrt(1 - correlation)
    return own + rng.normal(size=rows) * math.sqrt(correlation)


def clustered(rng: Generator, scores: int, cluster: np.ndarray, icc: float) -> Floats:
    """Draw standard normal noise for several scores, alike within each cluster."""
    shared = correlated(rng, scores, cluster.max() + 1, 0.5)[:, cluster] * math.sqrt(icc)
    return shared + correlated(rng, scores, len(cluster), 0.5) * math.sqrt(1 - icc)


# Each measure of a two-by-two table, as the validation page calls it.
MEASURES = {
    "sensitivity": "Sensitivity",
    "specificity": "Specificity",
    "ppv": "PPV",
    "npv": "NPV",
    "accuracy": "Accuracy",
    "youden": "Youden's J",
    "lr_positive": "LR+",
    "lr_negative": "LR−",
    "odds_ratio": "Odds ratio",
    "f1": "F1",
    "mcc": "Matthews' coefficient",
}


def true_measures(sensitivity: float, specificity: float, prevalence: float) -> dict[str, float]:
    """Work out each measure in a population. A ratio may be infinite."""
    tp, fn = prevalence * np.array([sensitivity, 1 - sensitivity])
    tn, fp = (1 - prevalence) * np.array([specificity, 1 - specificity])
    with np.errstate(divide="ignore", invalid="ignore"):
        ratios = np.array([sensitivity, 1 - sensitivity]) / [1 - specificity, specificity]
        values = (
            *(sensitivity, specificity, tp / (tp + fp), tn / (tn + fn), tp + tn),
            *(sensitivity + specificity - 1, *ratios, ratios[0] / ratios[1]),
            2 * tp / (2 * tp + fp + fn),
            (tp * tn - fp * fn) / np.sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn)),
        )
    return dict(zip(MEASURES, map(float, values), strict=True))
