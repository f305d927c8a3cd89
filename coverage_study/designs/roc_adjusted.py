"""Simulate `adjust`: the covariate-adjusted AUC."""

from functools import partial

import numpy as np
from numpy.random import Generator

from coverage_study import Design, Verdict, covers
from coverage_study.binormal import Marker, clustered, outcomes
from roc_engine import roc


def study(
    rng: Generator, sizes: tuple[int, int], marker: Marker, older: float, sites: int, size: int
) -> dict[str, Verdict]:
    """Draw a marker that rises with age and differs by site. Cases are `older` by so many SDs."""
    is_case = outcomes(*sizes)
    cluster = np.arange(len(is_case)) // size
    age, site = rng.normal(older * is_case), np.arange(len(is_case)) % sites
    score = marker.scores(is_case, clustered(rng, 1, cluster, 0.5)[0]) + age + site
    result = roc(
        outcome=is_case,
        score=score,
        adjust=[age, np.array(list("abcd"))[site]],
        cutoffs={},
        resamples=100,
        seed=int(rng.integers(2**31)),
        **({"cluster": cluster} if size > 1 else {}),
    )
    return {"The covariate-adjusted AUC": covers(result, "adjusted.auc", marker.auc)}


METHOD = "roc"
DESIGNS = [
    Design(
        f"{m} + {n}, adjusted {marker}, {'matched on age' if not older else 'older cases'}"
        + f", {sites} sites" * (sites > 1)
        + f", in clusters of {size}" * (size > 1),
        partial(study, sizes=(m, n), marker=marker, older=older, sites=sites, size=size),
        600,
    )
    for m, n, marker, older, sites, size in [
        (20, 20, Marker(0.8), 1, 1, 1),
        (30, 40, Marker(0.95), 0, 4, 1),
        (15, 150, Marker(0.9, 2), 1, 2, 1),
        (150, 150, Marker(0.7), 1, 3, 1),
        (60, 120, Marker(0.8), 0.5, 2, 3),
    ]
]
