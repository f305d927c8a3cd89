"""Simulate `subgroups`: a level's AUC and rates, and the test that the levels' AUCs are equal."""

from functools import partial

import numpy as np
from numpy.random import Generator

from coverage_study import Design, Verdict, covers, rejects
from coverage_study.binormal import Marker, clustered, outcomes
from roc_engine import roc

_CUTOFF = 1.0


def study(
    rng: Generator, sizes: list[tuple[int, int]], marker: Marker, cluster_size: int = 1
) -> dict[str, Verdict]:
    """Draw levels of these numbers of cases and controls, in all of which the marker is as good."""
    is_case = np.concatenate([outcomes(*size) for size in sizes])
    level = np.repeat(range(len(sizes)), [sum(size) for size in sizes])
    cluster = np.arange(len(level)) // cluster_size
    result = roc(
        outcome=is_case,
        score=marker.scores(is_case, clustered(rng, 1, cluster, 0.5)[0]),
        subgroups={"by": level},
        cutoffs={"c": _CUTOFF},
        **({"cluster": cluster} if cluster_size > 1 else {}),
    )
    sensitivity = marker.rates(_CUTOFF)[0]
    return {
        "A subgroup's AUC": covers(result, "subgroup.by.0.auc", marker.auc),
        "A subgroup's sensitivity": covers(result, "subgroup.by.0.at.c.sensitivity", sensitivity),
        "The subgroups' test of heterogeneity": rejects(result, "subgroup.by.p"),
    }


def _design(words: str, sizes: list[tuple[int, int]], marker: Marker, size: int = 1) -> Design:
    return Design(
        f"{words}, {marker}", partial(study, sizes=sizes, marker=marker, cluster_size=size)
    )


METHOD = "roc"
DESIGNS = [
    _design("Eight levels of 15 + 45", [(15, 45)] * 8, Marker(0.9)),
    _design("Two levels of 100 + 100", [(100, 100)] * 2, Marker(0.75)),
    _design(
        "Levels of 10 + 20, 30 + 60 and 80 + 160", [(10, 20), (30, 60), (80, 160)], Marker(0.85, 2)
    ),
    _design("Three levels of 30 + 60, in clusters of three", [(30, 60)] * 3, Marker(0.8), 3),
]
