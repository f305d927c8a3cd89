"""Cut-offs that are chosen from the data: their corrected figures, and their comparisons."""

from functools import partial

import numpy as np
from numpy.random import Generator

from coverage_study import Design, Verdict, covers, rejects
from coverage_study.binormal import MEASURES, Marker, correlated, outcomes, true_measures
from roc_engine import roc

METHOD = "roc"
_RULES = {
    "the highest J": "youden",
    "90% sensitivity": {"sensitivity": 0.9},
    "90% specificity": {"specificity": 0.9},
}


def _as_on_a_page(rng: Generator, rule: str, **keys):
    seed = int(rng.integers(2**31))
    return roc(cutoffs={"best": _RULES[rule]}, optimism="quick", seed=seed, **keys)


def corrected(
    rng: Generator, sizes: tuple[int, int], marker: Marker, rule: str
) -> dict[str, Verdict]:
    """Judge by what the chosen cut-off would do in the whole population."""
    is_case = outcomes(*sizes)
    score = marker.scores(is_case, rng.normal(size=len(is_case)))
    result = _as_on_a_page(rng, rule, outcome=is_case, score=score)
    rates = marker.rates(result["at.best.threshold"] or 0)
    return {
        f"{MEASURES[name]} at a chosen cut-off, corrected": covers(
            result, f"at.best.corrected.{name}", truth
        )
        for name, truth in true_measures(*rates, float(is_case.mean())).items()
    }


def compared(rng: Generator, sizes: tuple[int, int], marker: Marker, rule: str, is_paired: bool):
    """Cut two equally good scores, or one score in two groups, each by the same rule."""
    is_case = outcomes(*sizes)
    a, b = marker.scores(is_case, correlated(rng, 2, len(is_case), 0.5 * is_paired))
    if is_paired:
        keys = {"data": {"y": is_case, "a": a, "b": b}, "outcome": "y", "score": ["a", "b"]}
    else:
        group = np.repeat(["a", "b"], len(a))
        keys = {"outcome": np.tile(is_case, 2), "score": np.r_[a, b], "group": group}
    result = _as_on_a_page(rng, rule, **keys)
    return {
        f"{MEASURES[name]} at chosen cut-offs: the test of a difference": rejects(
            result, f"a.vs.b.at.best.{name}.p"
        )
        for name in ("sensitivity", "specificity", "ppv", "npv")
    }


def threshold(rng: Generator, size: int) -> dict[str, Verdict]:
    marker, is_case = Marker(0.8), outcomes(size, size)
    score = marker.scores(is_case, rng.normal(size=len(is_case)))
    seed = int(rng.integers(2**31))
    result = roc(outcome=is_case, score=score, optimism=True, resamples=200, seed=seed)
    return {"The best cut-off": covers(result, "at.youden.threshold", marker.shift / 2)}


DESIGNS = [
    *(
        Design(
            f"{m} + {n}, {marker}, at {rule}",
            partial(corrected, sizes=(m, n), marker=marker, rule=rule),
        )
        for m, n, marker, rule in [
            (15, 150, Marker(0.9, 2), "the highest J"),
            (30, 30, Marker(0.6), "the highest J"),
            (30, 30, Marker(0.95), "the highest J"),
            (50, 50, Marker(0.8, is_graded=True), "the highest J"),
            (200, 200, Marker(0.8), "the highest J"),
            (50, 100, Marker(0.8), "90% sensitivity"),
            (100, 100, Marker(0.9), "90% specificity"),
        ]
    ),
    *(
        Design(
            f"{m} + {n}, two {'scores' if is_paired else 'groups'}, each {marker}, at {rule}",
            partial(compared, sizes=(m, n), marker=marker, rule=rule, is_paired=is_paired),
            600,
        )
        for m, n, marker, rule, is_paired in [
            (20, 20, Marker(0.9), "the highest J", True),
            (50, 100, Marker(0.8), "the highest J", True),
            (50, 100, Marker(0.8), "90% specificity", True),
            (100, 100, Marker(0.8, is_graded=True), "the highest J", False),
        ]
    ),
    *(
        Design(f"{size} + {size}, AUC 0.80, 200 resamples", partial(threshold, size=size))
        for size in (25, 60)
    ),
]
