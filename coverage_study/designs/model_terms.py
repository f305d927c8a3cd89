"""Models with splines and interactions, and small ones with Firth's penalty."""

from functools import partial

import numpy as np
from numpy.random import Generator

from coverage_study import Design, Verdict, covers, rejects
from roc_engine import InputError, model
from roc_engine.stats.intervals import expit

_SLOPE, _SHIFT = 0.8, 0.7


def fitted(rng: Generator, columns: dict[str, np.ndarray], log_odds: np.ndarray, **keys):
    is_case = rng.random(len(log_odds)) < expit(log_odds)
    return model(
        columns | {"y": is_case}, outcome="y", resamples=20, seed=int(rng.integers(2**31)), **keys
    )


def curved(rng: Generator, size: int, intercept: float, knots: int) -> dict[str, Verdict]:
    """The true effect of x is a straight line, the same in both groups, and `noise` has none."""
    x, noise, group = rng.normal(size=size), rng.lognormal(size=size), rng.random(size) < 0.4
    columns = {"x": x, "noise": noise, "group": group * 1}
    listed = [f"spline(x, {knots})", "spline(noise, 3)", "group", "x:group"]
    try:
        result = fitted(rng, columns, intercept + _SLOPE * x + _SHIFT * group, predictors=listed)
    except InputError:  # separation
        return curved(rng, size, intercept, knots)
    reach = result[f"term.x.knot.{knots}"] - result["term.x.at"]
    return {
        "An odds ratio along a spline": covers(
            result, f"odds_ratio.x.knot.{knots}", np.exp(_SLOPE * reach)
        ),
        "An odds ratio in an interaction": covers(result, "odds_ratio.group", np.exp(_SHIFT)),
        "The test of a whole spline": rejects(result, "term.noise.p"),
        "The test of a straight line": rejects(result, "term.x.nonlinear.p"),
        "The test of an interaction": rejects(result, "term.x_group.p"),
    }


def penalized(
    rng: Generator, size: int, intercept: float, ratio: float, added: int
) -> dict[str, Verdict]:
    """A sign in a fifth of the people has this odds ratio, and often separates the groups."""

    def drawn(people: int) -> tuple[dict[str, np.ndarray], np.ndarray]:
        columns = {f"x{at}": rng.normal(size=people) for at in range(added + 1)}
        columns["sign"] = (rng.random(people) < 0.2) * 1
        return columns, intercept + _SLOPE * columns["x0"] + np.log(ratio) * columns["sign"]

    noise = [f"x{at + 1}" for at in range(added)]
    try:
        result = fitted(rng, *drawn(size), predictors=["x0", "sign"], added=noise, penalty="firth")
    except InputError:  # too few events
        return penalized(rng, size, intercept, ratio, added)
    population, log_odds = drawn(10_000)
    scores = sum(result[f"coefficient.{name}"] * own for name, own in population.items())
    risks = expit(log_odds)[scores.argsort()]
    true_auc = risks @ (np.cumsum(1 - risks) - (1 - risks) / 2) / risks.sum() / (1 - risks).sum()
    return {
        "An odds ratio, with Firth's penalty": covers(result, "odds_ratio.sign", ratio),
        "The corrected AUC, with Firth's penalty": covers(result, "corrected.auc", true_auc),
        "The test of a coefficient, with Firth's penalty": rejects(result, "coefficient.x1.p"),
        "The test of added predictors, with Firth's penalty": rejects(result, "added.p"),
    }


METHOD = "model"
DESIGNS = [
    Design(
        f"{size} people, baseline risk {expit(intercept):.0%}, {knots} knots",
        partial(curved, size=size, intercept=intercept, knots=knots),
        repeats=600,
    )
    for size, intercept, knots in [(150, -0.5, 3), (400, -2, 4), (1000, -1, 5)]
] + [
    Design(
        f"{size} people, baseline risk {expit(intercept):.0%}, odds ratio {ratio}, "
        f"2 + {added} predictors",
        partial(penalized, size=size, intercept=intercept, ratio=ratio, added=added),
        repeats=600,
    )
    for size, intercept, ratio, added in [
        (40, -0.5, 10, 1),
        (80, -1, 30, 4),
        (200, -3, 0.2, 2),
        (200, -1, 3, 8),
    ]
]
