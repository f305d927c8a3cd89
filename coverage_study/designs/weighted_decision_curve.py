"""The net benefit of true risks, in samples with unequal weights."""

import math
from functools import partial

from numpy.random import Generator

from coverage_study import Design, Verdict, covers
from coverage_study.unequal import PREVALENCE, SAMPLED, Scheme
from roc_engine import decision_curve

METHOD = "decision-curve"
THRESHOLD = 0.1


def study(rng: Generator, scheme: Scheme) -> dict[str, Verdict]:
    scores = {"a": "a_risk", "b": "b_risk"}
    result = decision_curve(**scheme.block(rng), score=scores, thresholds={"x": THRESHOLD})
    odds, shift = THRESHOLD / (1 - THRESHOLD), scheme.marker.shift
    cutoff = math.log(odds * (1 - PREVALENCE) / PREVALENCE) / shift + shift / 2
    sensitivity, specificity = scheme.marker.rates(cutoff)
    benefit = PREVALENCE * sensitivity - (1 - PREVALENCE) * (1 - specificity) * odds
    avoided = (benefit - PREVALENCE + (1 - PREVALENCE) * odds) / odds
    truths = {
        "Net benefit": ("a.at.x.net_benefit", benefit),
        "Interventions avoided": ("a.at.x.interventions_avoided", avoided),
        "A difference in net benefit": ("a.vs.b.at.x.difference", 0),
    }
    return {f"{words}, with sampling weights": covers(result, *at) for words, at in truths.items()}


DESIGNS = [Design(str(scheme), partial(study, scheme=scheme)) for scheme in SAMPLED]
