"""Predicted risks whose log odds are normal, and which are right or wrong by a known line."""

from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator
from scipy.optimize import brentq
from scipy.special import expit, logit, ndtr, ndtri

from coverage_study import Design, Verdict, covers
from roc_engine import calibration


class RiskPopulation(NamedTuple):
    """The true log odds are `intercept + slope * x`, where x is the predicted log odds."""

    mean: float
    sd: float
    intercept: float = 0.0
    slope: float = 1.0

    def true_risk(self, x: Any) -> Any:
        return expit(self.intercept + self.slope * x)

    def everyone(self) -> Any:
        """Return log odds at evenly spaced quantiles, which stand for the whole population."""
        return self.mean + self.sd * ndtri((np.arange(200_000) + 0.5) / 200_000)

    def draw(self, rng: Generator, size: int, per_cluster: int) -> dict[str, Any]:
        """Draw rows. Within a cluster, the risks and the outcomes' luck are both correlated."""
        cluster = np.arange(size) // per_cluster
        x, luck = (rng.normal(size=(2, size)) + rng.normal(size=(2, size))[:, cluster]) / 2**0.5
        x = self.mean + self.sd * x
        rows = {"outcome": ndtr(luck) < self.true_risk(x), "score": expit(x)}
        if not 1 < rows["outcome"].sum() < size - 1:
            return self.draw(rng, size, per_cluster)
        return rows | ({"cluster": cluster} if per_cluster > 1 else {})


@cache
def truths(population: RiskPopulation) -> dict[str, float]:
    x = population.everyone()
    said, true = expit(x), population.true_risk(x)
    return {
        "observed_expected": true.mean() / said.mean(),
        "intercept": brentq(lambda shift: np.mean(expit(x + shift) - true), -9, 9),
        "slope": population.slope,
        "joint_intercept": population.intercept,
        "brier": np.mean(true * (1 - true) + (true - said) ** 2),
    }


ROWS = {
    "observed_expected": "Observed over expected",
    "intercept": "The intercept",
    "slope": "The slope",
    "joint_intercept": "The intercept beside the slope",
    "brier": "The Brier score",
}


def study(
    rng: Generator, size: int, population: RiskPopulation, per_cluster: int
) -> dict[str, Verdict]:
    rows = population.draw(rng, size, per_cluster)
    return judged(rng, calibration(**rows), rows["score"], population)


def judged(
    rng: Generator, result: Any, risks: Any, population: RiskPopulation
) -> dict[str, Verdict]:
    """Judge the measures, one bin and one point of the curve."""
    verdicts = {ROWS[name]: covers(result, name, own) for name, own in truths(population).items()}

    number = rng.integers(result.bins) + 1
    start = sum(result[f"bin.{earlier}.n"] for earlier in range(1, number))
    held = np.sort(risks)[start : start + result[f"bin.{number}.n"]]
    in_bin = population.true_risk(logit(held)).mean()
    verdicts["A bin's observed risk"] = covers(result, f"bin.{number}.observed", in_bin)

    band, limits, truth = result.record().series["smooth"], {".low": None, ".high": None}, 0.0
    if "low" in band:
        at = np.abs(np.subtract(band["x"], rng.choice(risks))).argmin()
        limits = {f".{side}": band[side][at] for side in ("low", "high")}
        truth = population.true_risk(logit(band["x"][at]))
    return verdicts | {"The smooth curve, at one person's risk": covers(limits, "", truth)}


METHOD = "calibration"
DESIGNS = [
    Design(words, partial(study, size=size, population=population, per_cluster=per_cluster))
    for words, size, population, per_cluster in [
        ("50 people, right risks", 50, RiskPopulation(-1, 1), 1),
        ("100 people, 13% cases, AUC 0.92", 100, RiskPopulation(-3.5, 2.5), 1),
        ("100 people, slope 0.5", 100, RiskPopulation(-1, 2, 0, 0.5), 1),
        ("500 people, 2% cases", 500, RiskPopulation(-4.5, 1), 1),
        ("500 people, slope 0.4, intercept −0.5", 500, RiskPopulation(-1, 2.5, -0.5, 0.4), 1),
        ("1,000 people, slope 1.8, intercept 0.5", 1000, RiskPopulation(-1, 0.7, 0.5, 1.8), 1),
        ("15 clusters of 10", 150, RiskPopulation(-1, 1.5), 10),
        ("100 clusters of 3", 300, RiskPopulation(-1, 1.5), 3),
    ]
]
