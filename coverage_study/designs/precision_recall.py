"""The average precision of binormal scores."""

from functools import cache, partial
from typing import Any

import numpy as np
from numpy.random import Generator
from scipy.special import ndtr, ndtri

from coverage_study import Design, Verdict, covers
from roc_engine import precision_recall

RATINGS = np.arange(-1.0, 3)  # the boundaries between five ratings


@cache
def true_average(shift: float, sd: float, prevalence: float, is_rated: bool) -> float:
    cuts = np.append(-np.inf, RATINGS if is_rated else shift + sd * np.linspace(-6, 6, 50_001))
    recall = ndtr((shift - cuts) / sd)
    precision = prevalence * recall / (prevalence * recall + (1 - prevalence) * ndtr(-cuts))
    return float(-np.diff(recall, append=0) @ precision)


def study(
    rng: Generator,
    cases: int,
    controls: int,
    auc: float,
    sd: float = 1,
    prevalence: float | None = None,
    is_rated: bool = False,
    per_cluster: int = 1,
) -> dict[str, Verdict]:
    shift, size = ndtri(auc) * np.hypot(1, sd), cases + controls
    is_case, cluster = np.arange(size) < cases, np.arange(size) // per_cluster
    noise = (rng.normal(size=size) + rng.normal(size=size)[cluster]) / 2**0.5
    score = np.where(is_case, shift + sd * noise, noise)
    # So few resamples keep the study quick. Their noise can only lower the coverage.
    result = precision_recall(
        outcome=is_case,
        score=RATINGS.searchsorted(score) if is_rated else score,
        cluster=cluster if per_cluster > 1 else None,
        prevalence=prevalence,
        resamples=200,
        seed=int(rng.integers(2**31)),
    )
    truth = true_average(shift, sd, prevalence or cases / size, is_rated)
    return {"Average precision": covers(result, "average_precision", truth)}


def design(cases: int, controls: int, auc: float, words: str = "", **keys: Any) -> Design:
    run = partial(study, cases=cases, controls=controls, auc=auc, **keys)
    return Design(f"{cases} + {controls}, AUC {auc}{words}", run)


METHOD = "precision-recall"
DESIGNS = [
    design(10, 40, 0.8),
    design(10, 100, 0.5),
    design(15, 150, 0.95, ", cases' SD 2", sd=2),
    design(20, 20, 0.95, ", cases' SD 0.5", sd=0.5),
    design(30, 300, 0.9),
    design(30, 60, 0.85, ", five ratings", is_rated=True),
    design(60, 15, 0.8),
    design(100, 100, 0.8, ", at a prevalence of 1%", prevalence=0.01),
    design(150, 600, 0.8),
    design(40, 120, 0.8, ", in clusters of 4", per_cluster=4),
]
