"""Simulate `band: simultaneous`: whether the band holds the whole of the true curve."""

from functools import partial

import numpy as np
from numpy.random import Generator

from coverage_study import Design, Verdict
from coverage_study.binormal import Marker, clustered, outcomes
from roc_engine import roc
from roc_engine.stats.distributions import normal_cdf, normal_quantile


def _true_curve(marker: Marker, x: np.ndarray) -> np.ndarray:
    if marker.is_graded:
        sensitivity, specificity = np.array([marker.rates(grade) for grade in range(4, -1, -1)]).T
        return np.interp(x, np.r_[0, 1 - specificity], np.r_[0, sensitivity])
    inside = x.clip(1e-12, 1 - 1e-12)
    return np.where(x % 1, normal_cdf((marker.shift + normal_quantile(inside)) / marker.sd), x)


def study(rng: Generator, sizes: tuple[int, int], marker: Marker, size: int) -> dict[str, Verdict]:
    is_case = outcomes(*sizes)
    cluster = np.arange(len(is_case)) // size
    result = roc(
        outcome=is_case,
        score=marker.scores(is_case, clustered(rng, 1, cluster, 0.5)[0]),
        band="simultaneous",
        cutoffs={},
        resamples=200,
        seed=int(rng.integers(2**31)),
        **({"cluster": cluster} if size > 1 else {}),
    )
    band = {name: np.array(own) for name, own in result.record(["band"]).series["band"].items()}
    truth = _true_curve(marker, band["x"])
    holds = (band["low"] <= truth + 1e-9).all() and (truth - 1e-9 <= band["high"]).all()
    shifts = [result[f"band.shift.{axis}"] for axis in ("sensitivity", "specificity")]
    return {"The simultaneous band, over the whole curve": Verdict("interval", shifts, bool(holds))}


METHOD = "roc"
DESIGNS = [
    Design(
        f"{m} + {n}, {marker}{f', in clusters of {size}' * (size > 1)}, 200 resamples",
        partial(study, sizes=(m, n), marker=marker, size=size),
        600,
    )
    for m, n, marker, size in [
        (10, 10, Marker(0.8), 1),
        (30, 30, Marker(0.95), 1),
        (15, 150, Marker(0.9, 2), 1),
        (100, 100, Marker(0.99), 1),
        (150, 300, Marker(0.7), 1),
        (50, 50, Marker(0.8, is_graded=True), 1),
        (60, 120, Marker(0.8), 3),
    ]
]
