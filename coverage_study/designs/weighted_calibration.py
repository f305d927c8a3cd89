"""The calibration of true risks, in samples with unequal weights."""

from functools import cache, partial

import numpy as np
from numpy.random import Generator, default_rng

from coverage_study import Design, Verdict, covers
from coverage_study.binormal import Marker
from coverage_study.unequal import SAMPLED, Scheme, cohort
from roc_engine import calibration

METHOD = "calibration"


@cache
def true_brier(marker: Marker) -> float:
    risks = cohort(default_rng(0), marker, 10**6)["a_risk"]
    return float(np.mean(risks * (1 - risks)))


def study(rng: Generator, scheme: Scheme) -> dict[str, Verdict]:
    result = calibration(**scheme.block(rng), score="a_risk", bins=5)
    truths = {
        "Observed over expected": ("observed_expected", 1),
        "The intercept": ("intercept", 0),
        "The slope": ("slope", 1),
        "The Brier score": ("brier", true_brier(scheme.marker)),
        "The middle bin's share": ("bin.3.observed", result["bin.3.predicted"]),
    }
    return {f"{words}, with sampling weights": covers(result, *at) for words, at in truths.items()}


DESIGNS = [Design(str(scheme), partial(study, scheme=scheme)) for scheme in SAMPLED]
