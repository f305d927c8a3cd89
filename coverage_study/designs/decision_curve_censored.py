"""The net benefit of predicted risks, and of a noisy copy of them, in a cohort with dropout."""

from functools import partial

from numpy.random import Generator
from scipy.special import expit, logit

from coverage_study import Design, Verdict
from coverage_study.designs.calibration_censored import COHORTS, Cohort
from coverage_study.designs.decision_curve import judged
from roc_engine import decision_curve


def study(rng: Generator, cohort: Cohort, threshold: float) -> dict[str, Verdict]:
    keys = cohort.draw(rng)
    scores = {"score": keys["score"], "noisy": expit(rng.normal(logit(keys["score"])))}
    result = decision_curve(**keys | {"score": scores}, thresholds={"x": threshold})
    verdicts = judged(result, cohort.population, threshold)
    return {f"{words}, with censoring": verdict for words, verdict in verdicts.items()}


METHOD = "decision-curve"
DESIGNS = [
    Design(f"{words}, threshold {risk:.0%}", partial(study, cohort=cohort, threshold=risk))
    for (words, cohort), risk in zip(COHORTS.items(), (0.1, 0.2, 0.5, 0.2, 0.3), strict=True)
]
