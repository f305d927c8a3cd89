"""Weighted curves: their AUCs, a given and a chosen cut-off, and their differences."""

from collections import defaultdict
from collections.abc import Mapping
from functools import partial
from typing import Any

from numpy.random import Generator

from coverage_study import Design, Verdict, covers, rejects
from coverage_study.binormal import MEASURES
from coverage_study.unequal import BY_RESULT, BY_SCORE, CUTOFF, SAMPLED, Scheme
from roc_engine import InputError, roc

METHOD = "roc"


def two_scores(rng: Generator, scheme: Scheme, how: str) -> dict[str, Verdict]:
    cutoffs = {"given": CUTOFF, "best": {"a": "youden"}}
    result: Mapping[str, Any]
    try:
        result = roc(**scheme.block(rng), score=["a", "b"], cutoffs=cutoffs, optimism="quick")
    except InputError:  # nobody in some range of scores was verified, so there is no interval
        result = defaultdict(lambda: None, {"a.at.best.threshold": CUTOFF})
    verdicts = {
        f"The AUC, {how}": covers(result, "a.auc", scheme.marker.auc),
        f"A difference in AUC, {how}": covers(result, "a.vs.b.difference", 0),
        f"The test of a difference in AUC, {how}": rejects(result, "a.vs.b.p"),
    }
    for cutoff, at, words in [
        (CUTOFF, "a.at.given", ""),
        (result["a.at.best.threshold"], "a.at.best.corrected", " at Youden's cut-off, corrected"),
    ]:
        truths = zip(("sensitivity", "specificity"), scheme.marker.rates(cutoff), strict=True)
        for name, truth in truths:
            verdicts[f"{MEASURES[name]}{words}, {how}"] = covers(result, f"{at}.{name}", truth)
    return verdicts


DESIGNS = [
    Design(str(scheme), partial(two_scores, scheme=scheme, how=how))
    for how, schemes in [
        ("with sampling weights", SAMPLED),
        ("with partial verification", BY_RESULT + BY_SCORE),
    ]
    for scheme in schemes
]
