"""Logistic models of normal predictors, of which only the first differs between the groups."""

from functools import partial
from statistics import NormalDist

import numpy as np
from numpy.random import Generator

from coverage_study import Design, Verdict, covers, rejects
from roc_engine import InputError, model


def study(
    rng: Generator, size: int, share: float, auc: float, base: int, added: int
) -> dict[str, Verdict]:
    """Judge the corrected AUC against the fitted model's own AUC in the population."""
    shift, is_case = NormalDist().inv_cdf(auc) * 2**0.5, rng.random(size) < share
    columns = {f"x{at}": rng.normal(shift * is_case * (at == 0)) for at in range(base + added)}
    names = list(columns)
    try:
        # So few resamples keep the study quick. Their noise can only lower the coverage.
        result = model(
            columns | {"y": is_case},
            outcome="y",
            predictors=names[:base],
            added=names[base:],
            resamples=20,
            seed=int(rng.integers(2**31)),
        )
    except InputError:  # separation
        return study(rng, size, share, auc, base, added)
    weights = np.array([result[f"coefficient.{name}"] for name in names])
    true_auc = NormalDist().cdf(shift * weights[0] / np.sqrt(2 * weights @ weights))
    return {
        "The corrected AUC": covers(result, "corrected.auc", true_auc),
        # With a variance of 1 in both groups, a predictor's coefficient is its shift.
        "An odds ratio": covers(result, "odds_ratio.x0", np.exp(shift)),
        "The test of a coefficient": rejects(result, f"coefficient.{names[-1]}.p"),
        "The test of added predictors": rejects(result, "added.p"),
    }


METHOD = "model"
DESIGNS = [
    Design(
        f"{size} people, {share:.0%} cases, AUC {auc}, {base} + {added} predictors",
        partial(study, size=size, share=share, auc=auc, base=base, added=added),
        repeats=600,
    )
    for size, share, auc, base, added in [
        (50, 0.4, 0.75, 2, 3),
        (100, 0.3, 0.5, 4, 1),
        (100, 0.3, 0.8, 1, 1),
        (150, 0.3, 0.95, 2, 2),
        (200, 0.5, 0.6, 2, 8),
        (200, 0.5, 0.85, 19, 1),
        (300, 0.07, 0.9, 2, 1),
        (600, 0.3, 0.8, 2, 1),
    ]
]
