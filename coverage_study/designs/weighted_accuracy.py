"""Weighted two-by-two tables: their measures, and the differences between two tests."""

from functools import partial

import numpy as np
from numpy.random import Generator

from coverage_study import Design, Verdict, covers, rejects
from coverage_study.binormal import MEASURES, true_measures
from coverage_study.unequal import BY_RESULT, CUTOFF, PREVALENCE, SAMPLED, Scheme
from roc_engine import accuracy

METHOD = "accuracy"


def two_tests(rng: Generator, scheme: Scheme, how: str) -> dict[str, Verdict]:
    result = accuracy(**scheme.block(rng), test={"a": "a_test", "b": "b_test"})
    truths = true_measures(*scheme.marker.rates(CUTOFF), PREVALENCE)
    verdicts = {f"{MEASURES[n]}, {how}": covers(result, f"a.{n}", truths[n]) for n in MEASURES}
    for name in ("sensitivity", "specificity", "ppv", "npv"):
        at, words = f"a.vs.b.{name}", f"{MEASURES[name]}, {how}"
        verdicts[f"{words}: a difference"] = covers(result, f"{at}.difference", 0)
        verdicts[f"{words}: the test of a difference"] = rejects(result, f"{at}.p")
    return verdicts


def at_the_margin(rng: Generator, cases: int) -> dict[str, Verdict]:
    """One test misses 5% of the cases that the other finds, which is just the margin."""
    is_case, luck = np.arange(2 * cases) < cases, rng.random(2 * cases)
    b = luck < np.where(is_case, 0.9, 0.2)
    data = {"y": is_case, "a": b & (luck > 0.05), "b": b, "w": rng.lognormal(0, 0.5, 2 * cases)}
    result = accuracy(data, outcome="y", test=["a", "b"], sampling_weight="w", margin=0.05)
    verdict = rejects(result, "a.vs.b.sensitivity.noninferiority.p")
    return {"Non-inferiority of sensitivity, with sampling weights": verdict}


DESIGNS = [
    Design(str(scheme), partial(two_tests, scheme=scheme, how=how))
    for how, schemes in [
        ("with sampling weights", SAMPLED),
        ("with partial verification", BY_RESULT),
    ]
    for scheme in schemes
]
DESIGNS += [Design("200 + 200 with unequal weights", partial(at_the_margin, cases=200))]
