"""Simulate indeterminate results, non-inferiority and subgroups of yes/no tests."""

from functools import partial

import numpy as np
from numpy.random import Generator

from coverage_study import Design, Verdict, covers, rejects
from coverage_study.binormal import clustered, correlated, outcomes
from roc_engine import accuracy
from roc_engine.stats.distributions import normal_quantile

RATES = ("sensitivity", "specificity")


def _clusters(rows: int, size: int) -> tuple[np.ndarray, dict[str, np.ndarray]]:
    cluster = np.arange(rows) // size
    return cluster, {"cluster": cluster} if size > 1 else {}


def unclear(rng: Generator, sizes: tuple[int, int], shares: tuple[float, float], size: int):
    """Draw results that are right, indeterminate or wrong. `shares` are those of the first two."""
    is_case = outcomes(*sizes)
    cluster, keys = _clusters(len(is_case), size)
    kind = normal_quantile(np.cumsum(shares)).searchsorted(clustered(rng, 1, cluster, 0.5)[0])
    test = np.where(kind == 1, 9, is_case == (kind == 0))
    result = accuracy(outcome=is_case, test=test, indeterminate=9, **keys)
    return {
        f"{rate.capitalize()} in the {case} case": covers(result, f"{case}.{rate}", truth)
        for case, truth in (("worst", shares[0]), ("best", sum(shares)))
        for rate in RATES
    }


def at_the_margin(
    rng: Generator, sizes: tuple[int, int], rate: float, margin: float, design: str, size: int
) -> dict[str, Verdict]:
    """Draw a new test that is worse than the old one by just the margin."""
    is_case = outcomes(*sizes)
    cluster, keys = _clusters(len(is_case), size)
    noises = (
        clustered(rng, 2, cluster, 0.5)
        if design == "paired"
        else correlated(rng, 2, len(cluster), 0)
    )
    new, old = (noises < normal_quantile([[rate - margin], [rate]])) == is_case
    if design == "paired":
        keys |= {"outcome": is_case, "test": {"a": new, "b": old}}
    else:
        group = np.repeat(["a", "b"], len(new))
        keys = {"outcome": np.tile(is_case, 2), "test": np.r_[new, old], "group": group}
    result = accuracy(**keys, margin=margin)
    return {
        f"{rate.capitalize()}: the test of non-inferiority": rejects(
            result, f"a.vs.b.{rate}.noninferiority.p"
        )
        for rate in RATES
    }


def levels(rng: Generator, sizes: list[tuple[int, int]], rate: float, size: int):
    is_case = np.concatenate([outcomes(*own) for own in sizes])
    cluster, keys = _clusters(len(is_case), size)
    test = (clustered(rng, 1, cluster, 0.5)[0] < normal_quantile(rate)) == is_case
    level = np.repeat(range(len(sizes)), [sum(own) for own in sizes])
    result = accuracy(outcome=is_case, test=test, subgroups={"by": level}, **keys)
    return {"A subgroup's sensitivity": covers(result, "subgroup.by.0.sensitivity", rate)} | {
        f"{rate.capitalize()}: the test of heterogeneity": rejects(result, f"subgroup.by.{rate}.p")
        for rate in RATES
    }


def _design(words: str, study, size: int, **settings) -> Design:
    words += f", in clusters of {size}" * (size > 1)
    return Design(words, partial(study, size=size, **settings))


METHOD = "accuracy"
DESIGNS = [
    *(
        _design(
            f"{m} + {n}, {right:.0%} right and {other:.0%} indeterminate",
            unclear,
            size,
            sizes=(m, n),
            shares=(right, other),
        )
        for m, n, right, other, size in [(30, 200, 0.8, 0.12, 1), (60, 120, 0.75, 0.1, 3)]
    ),
    *(
        _design(
            f"{m} + {n}, {design}, {rate - margin:.0%} against {rate:.0%}",
            at_the_margin,
            size,
            sizes=(m, n),
            rate=rate,
            margin=margin,
            design=design,
        )
        for m, n, rate, margin, design, size in [
            (30, 100, 0.9, 0.1, "paired", 1),
            (60, 400, 0.98, 0.05, "paired", 1),
            (30, 100, 0.9, 0.1, "unpaired", 1),
            (60, 400, 0.98, 0.05, "unpaired", 1),
            (45, 150, 0.9, 0.1, "paired", 3),
            (60, 300, 0.98, 0.05, "paired", 3),
        ]
    ),
    *(
        _design(f"{words}, {rate:.0%} right", levels, size, sizes=sizes, rate=rate)
        for words, sizes, rate, size in [
            ("Eight levels of 15 + 45", [(15, 45)] * 8, 0.9, 1),
            ("Levels of 6 + 10, 30 + 60 and 80 + 300", [(6, 10), (30, 60), (80, 300)], 0.95, 1),
            ("Two levels of 5 + 10 and 100 + 200", [(5, 10), (100, 200)], 0.98, 1),
            ("Four levels of 3 + 5, and one of 200 + 200", [(3, 5)] * 4 + [(200, 200)], 0.97, 1),
            ("Three levels of 30 + 60", [(30, 60)] * 3, 0.8, 3),
        ]
    ),
]
