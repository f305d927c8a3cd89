"""Yes/no tests: their measures and their differences. `roc` has the same at a fixed cut-off."""

from functools import partial

import numpy as np
from numpy.random import Generator

from coverage_study import Design, Verdict, covers, rejects
from coverage_study.binormal import MEASURES, clustered, correlated, outcomes, true_measures
from roc_engine import accuracy
from roc_engine.stats.distributions import normal_quantile

METHOD = "accuracy"
Rates = tuple[float, float]  # sensitivity and specificity


def _positives(is_case: np.ndarray, noise: np.ndarray, rates: Rates) -> np.ndarray:
    return noise < np.where(is_case, *normal_quantile([rates[0], 1 - rates[1]]))


def one_table(rng: Generator, sizes: tuple[int, int], rates: Rates) -> dict[str, Verdict]:
    """Draw the number of cases too, as the sample's own predictive values assume."""
    rows = sum(sizes)
    cases = int(np.clip(rng.binomial(rows, sizes[0] / rows), 1, rows - 1))
    tp, tn = rng.binomial([cases, rows - cases], rates).tolist()
    table = {"tp": tp, "fn": cases - tp, "tn": tn, "fp": rows - cases - tn}
    own, stated = accuracy(table=table), accuracy(table=table, prevalence=0.05)
    truths, rare = true_measures(*rates, sizes[0] / rows), true_measures(*rates, 0.05)
    return {MEASURES[name]: covers(own, name, truths[name]) for name in MEASURES} | {
        f"{MEASURES[name]} at a stated prevalence": covers(stated, name, rare[name])
        for name in ("ppv", "npv")
    }


def _differences(result, rates: list[Rates], prevalence: float, how: str) -> dict[str, Verdict]:
    first, second = (true_measures(*own, prevalence) for own in rates)
    verdicts = {}
    for name in ("sensitivity", "specificity", "ppv", "npv"):
        at, words, gap = f"a.vs.b.{name}", f"{MEASURES[name]}{how}", first[name] - second[name]
        verdicts[f"{words}: a difference"] = covers(result, f"{at}.difference", gap)
        if not gap:
            verdicts[f"{words}: the test of a difference"] = rejects(result, f"{at}.p")
    return verdicts


def two_tests(rng: Generator, sizes: tuple[int, int], rates: list[Rates], is_paired: bool, **keys):
    is_case = outcomes(*sizes)
    noises = correlated(rng, 2, len(is_case), 0.5 * is_paired)
    a, b = (_positives(is_case, *each) for each in zip(noises, rates, strict=True))
    if is_paired:
        keys |= {"data": {"y": is_case, "a": a, "b": b}, "outcome": "y", "test": ["a", "b"]}
    else:
        group = np.repeat(["a", "b"], len(a))
        keys |= {"outcome": np.tile(is_case, 2), "test": np.r_[a, b], "group": group}
    return _differences(accuracy(**keys), rates, keys.get("prevalence", is_case.mean()), "")


def in_clusters(rng: Generator, clusters: int, size: int, rates: Rates) -> dict[str, Verdict]:
    cluster = np.arange(clusters).repeat(size)
    is_case = rng.random(len(cluster)) < 0.4
    a, b = (_positives(is_case, own, rates) for own in clustered(rng, 2, cluster, 0.5))
    data = {"y": is_case, "a": a, "b": b, "id": cluster}
    result = accuracy(data=data, outcome="y", test=["a", "b"], cluster="id")
    return {
        f"{MEASURES[name]}, with clusters": covers(result, f"a.{name}", truth)
        for name, truth in true_measures(*rates, 0.4).items()
    } | _differences(result, [rates] * 2, 0.4, ", with clusters")


def _words(*rates: Rates) -> str:
    each = (f"{100 * a:g}% sensitive and {100 * b:g}% specific" for a, b in dict.fromkeys(rates))
    return " against ".join(each)


DESIGNS = [
    *(
        Design(f"{m} + {n}, {_words(rates)}", partial(one_table, sizes=(m, n), rates=rates), 2000)
        for m, n, rates in [
            (10, 10, (0.8, 0.8)),
            (15, 150, (0.9, 0.95)),
            (30, 30, (0.95, 0.95)),
            (100, 400, (0.7, 0.99)),
            (300, 300, (0.9, 0.7)),
            (15, 150, (0.99, 0.9)),
            (50, 500, (0.8, 0.999)),
            (100, 100, (0.99, 0.99)),
        ]
    ),
    *(
        Design(
            f"{m} + {n}, {'paired' if is_paired else 'unpaired'}, {_words(*rates)}"
            + (", at a prevalence of 5%" if keys else ""),
            partial(two_tests, sizes=(m, n), rates=rates, is_paired=is_paired, **keys),
        )
        for m, n, rates, is_paired, keys in [
            (15, 60, [(0.8, 0.9)] * 2, True, {}),
            (30, 30, [(0.95, 0.9), (0.8, 0.8)], True, {}),
            (150, 300, [(0.9, 0.8)] * 2, True, {"prevalence": 0.05}),
            (20, 60, [(0.9, 0.8)] * 2, False, {}),
            (80, 80, [(0.8, 0.8)] * 2, False, {"prevalence": 0.05}),
        ]
    ),
    *(
        Design(
            f"{count} clusters of {size}, {_words(rates)}",
            partial(in_clusters, clusters=count, size=size, rates=rates),
        )
        for count, size, rates in [(12, 8, (0.9, 0.8)), (60, 3, (0.8, 0.95))]
    ),
]
