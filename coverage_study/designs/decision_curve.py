"""The net benefit of predicted risks, and of a noisy copy of them."""

from functools import cache, partial
from typing import Any

import numpy as np
from numpy.random import Generator
from scipy.special import expit, logit, ndtr

from coverage_study import Design, Verdict, covers
from coverage_study.designs.calibration import RiskPopulation
from roc_engine import decision_curve


@cache
def truths(population: RiskPopulation, threshold: float) -> tuple[float, list[float]]:
    """Return the prevalence, and the net benefit of each score and of treating all."""
    x = population.everyone()
    true, odds = population.true_risk(x), threshold / (1 - threshold)
    policies = x >= logit(threshold), ndtr(x - logit(threshold)), 1
    return true.mean(), [np.mean(treated * (true - (1 - true) * odds)) for treated in policies]


def study(
    rng: Generator,
    size: int,
    population: RiskPopulation,
    threshold: float,
    per_cluster: int = 1,
    cases: int = 0,
) -> dict[str, Verdict]:
    """With `cases`, draw that many and the rest as controls, and state the prevalence."""
    prevalence = truths(population, threshold)[0]
    rows = population.draw(rng, 100 * size if cases else size, per_cluster)
    if cases:
        groups = np.flatnonzero(rows["outcome"]), np.flatnonzero(~rows["outcome"])
        kept = np.append(groups[0][:cases], groups[1][: size - cases])
        rows = {name: column[kept] for name, column in rows.items()}
    result = decision_curve(
        rows | {"noisy": expit(rng.normal(logit(rows["score"])))},
        outcome="outcome",
        score=["score", "noisy"],
        cluster="cluster" if per_cluster > 1 else None,
        thresholds={"x": threshold},
        prevalence=float(prevalence) if cases else None,
    )
    verdicts = judged(result, population, threshold)
    return {words: own for words, own in verdicts.items() if not cases or words != "Treating all"}


def judged(result: Any, population: RiskPopulation, threshold: float) -> dict[str, Verdict]:
    own, other, everyone = truths(population, threshold)[1]
    avoided = (own - everyone) * (1 - threshold) / threshold
    return {
        "Net benefit": covers(result, "score.at.x.net_benefit", own),
        "Interventions avoided": covers(result, "score.at.x.interventions_avoided", avoided),
        "A difference in net benefit": covers(
            result, "score.vs.noisy.at.x.difference", own - other
        ),
        "Treating all": covers(result, "score.at.x.treat_all", everyone),
    }


def design(words: str, size: int, mean: float, threshold: float, **keys: Any) -> Design:
    population = RiskPopulation(mean, 1.5)
    run = partial(study, size=size, population=population, threshold=threshold, **keys)
    return Design(f"{words}, threshold {threshold:.0%}", run)


METHOD = "decision-curve"
DESIGNS = [
    design("50 people", 50, -1, 0.2),
    design("100 people", 100, -1, 0.05),
    design("100 people, few cases", 100, -2.5, 0.5),
    design("1,000 people", 1000, -2, 0.1),
    design("30 cases and 60 controls", 90, -2.5, 0.2, cases=30),
    design("15 clusters of 10", 150, -1, 0.3, per_cluster=10),
]
