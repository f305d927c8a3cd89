"""The true risks from a normal score that is partly missing and is imputed."""

import math
from functools import partial

from numpy.random import Generator
from scipy.special import expit, logit, ndtr

from coverage_study import Design, Verdict, covers
from coverage_study.designs.roc_imputed import STUDIES, Incomplete
from roc_engine import calibration, decision_curve


def study(rng: Generator, design: Incomplete) -> dict[str, Verdict]:
    data, shift = design.draw(rng), design.shift
    prevalence = design.cases / (design.cases + design.controls)
    data["risk"] = expit(logit(prevalence) + shift * (data["a"] - shift / 2))
    keys = {"outcome": "outcome", "score": "risk", "imputation": "set"}
    result, benefit = calibration(data, **keys), decision_curve(data, **keys, thresholds=0.5)
    cutoff = shift / 2 + math.log(1 / prevalence - 1) / shift
    true_benefit = prevalence * ndtr(shift - cutoff) - (1 - prevalence) * ndtr(-cutoff)
    verdicts = {
        "Observed over expected": covers(result, "observed_expected", 1),
        "The intercept": covers(result, "intercept", 0),
        "The slope": covers(result, "slope", 1),
        "Net benefit": covers(benefit, "at.50.net_benefit", true_benefit),
    }
    return {f"{words}, pooled": verdict for words, verdict in verdicts.items()}


METHOD = "calibration"
DESIGNS = [Design(str(each), partial(study, design=each)) for each in STUDIES]
