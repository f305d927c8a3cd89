"""Studies that sample or verify with unequal chances, from a population whose truth is known."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from coverage_study.binormal import Marker, clustered, correlated
from roc_engine.stats.distributions import normal_cdf
from roc_engine.stats.intervals import expit

PREVALENCE, CUTOFF = 0.2, 0.9
Rows = dict[str, np.ndarray]


def cohort(rng: Generator, marker: Marker, size: int, per_cluster: int = 1) -> Rows:
    """Draw two equally good scores, `a` and `b`, and the true risk given each."""
    cluster = np.arange(size) // per_cluster
    noise = correlated(rng, 2, size, 0.5) if per_cluster == 1 else clustered(rng, 2, cluster, 0.1)
    luck = rng.normal(size=size) if per_cluster == 1 else clustered(rng, 1, cluster, 0.1)[0]
    rows = {"y": normal_cdf(luck) < PREVALENCE, "cluster": cluster}
    for name, score in zip("ab", marker.scores(rows["y"], noise), strict=True):
        log_odds = np.log(PREVALENCE / (1 - PREVALENCE)) + marker.shift * (score - marker.shift / 2)
        rows |= {name: score, f"{name}_risk": expit(log_odds), f"{name}_test": score >= CUTOFF}
    return rows


class Scheme(NamedTuple):
    """A way to draw a study's rows, with the keys that describe it."""

    words: str
    marker: Marker
    draw: Callable[[Generator, Marker], Rows]
    keys: dict[str, Any]

    def __str__(self) -> str:
        return f"{self.words}, {self.marker}"

    def block(self, rng: Generator) -> dict[str, Any]:
        return {"data": self.draw(rng, self.marker), "outcome": "y", **self.keys}


def stratified(column: str, sizes: tuple[int, int]) -> Callable[[Generator, Marker], Rows]:
    """Sample so many with a yes/no column false, and so many with it true."""

    def draw(rng: Generator, marker: Marker) -> Rows:
        sensitivity, specificity = marker.rates(CUTOFF)
        positive = PREVALENCE * sensitivity + (1 - PREVALENCE) * (1 - specificity)
        share = PREVALENCE if column == "y" else positive
        rows = cohort(rng, marker, 9 * max(sizes))
        picks = np.concatenate([np.flatnonzero(rows[column] == s)[: sizes[s]] for s in (0, 1)])
        rows = {name: values[picks] for name, values in rows.items()}
        stratum = rows[column].astype(int)
        return rows | {"stratum": stratum, "w": np.divide([1 - share, share], sizes)[stratum]}

    return draw


def survey(strata: int, clusters: int, size: int) -> Callable[[Generator, Marker], Rows]:
    """Keep each cluster's people with chances that vary at random, and rise with `b`."""

    def draw(rng: Generator, marker: Marker) -> Rows:
        rows = cohort(rng, marker, strata * clusters * size * 3, size * 3)
        chance = 0.08 + 0.92 * expit(0.6 * rows["b"] + rng.normal(-1.3, 0.7, len(rows["y"])))
        rows |= {"stratum": rows["cluster"] // clusters, "w": 1 / chance}
        kept = rng.random(len(chance)) < chance
        return {name: values[kept] for name, values in rows.items()}

    return draw


def uneven_clusters(rng: Generator, marker: Marker) -> Rows:
    rows = cohort(rng, marker, 400, 20)
    return rows | {"stratum": np.zeros(400), "w": rng.lognormal(size=20)[rows["cluster"]]}


def verified(size: int, chance: Callable[[Rows], Any]) -> Callable[[Generator, Marker], Rows]:
    def draw(rng: Generator, marker: Marker) -> Rows:
        rows = cohort(rng, marker, size)
        return rows | {"y": np.where(rng.random(size) < chance(rows), rows["y"], np.nan)}

    return draw


_STRATA = {"sampling_weight": "w", "strata": "stratum"}
_CLUSTERS, _PARTIAL = _STRATA | {"cluster": "cluster"}, {"verification": "partial"}
_FAIR, _GOOD = Marker(0.8), Marker(0.92)

SAMPLED = [
    Scheme("40 + 80 sampled by outcome", _GOOD, stratified("y", (80, 40)), _STRATA),
    Scheme("100 + 100 sampled by result", _FAIR, stratified("a_test", (100, 100)), _STRATA),
    Scheme("300 + 150 sampled by result", _GOOD, stratified("a_test", (150, 300)), _STRATA),
    Scheme("A survey of 15 strata with 2 clusters of 25", _FAIR, survey(15, 2, 25), _CLUSTERS),
    Scheme("A survey of 12 clusters of 20", _GOOD, survey(1, 12, 20), _CLUSTERS),
    Scheme("20 clusters of 20 with very unequal weights", _FAIR, uneven_clusters, _CLUSTERS),
]
BY_RESULT = [
    Scheme(
        f"{size:,} tested; all positives and {share:.0%} of negatives verified",
        marker,
        verified(size, lambda rows, share=share: np.where(rows["a_test"], 1, share)),
        _PARTIAL,
    )
    for size, share, marker in [(300, 0.3, _FAIR), (1000, 0.1, _GOOD), (2000, 0.1, _FAIR)]
]
BY_SCORE = [
    Scheme(
        f"{size:,} tested; verification rises with the score",
        marker,
        verified(size, lambda rows: 0.05 + 0.95 * expit(1.5 * rows["a"] - 1)),
        _PARTIAL,
    )
    for size, marker in [(400, _GOOD), (1000, _FAIR)]
]
