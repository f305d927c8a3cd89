"""Reviews that compare groups of few and many studies, which are alike or differ in sensitivity."""

from functools import partial

import numpy as np

from coverage_study import Design, covers, rejects
from coverage_study.designs.meta_analysis import encloses
from data.simulate_studies import grouped_studies, studies
from roc_engine import meta_analysis

HUGE = 10**8  # a study of this size shows its true accuracy


def review(rng, counts, accuracy=(0.8, 0.9), gain=0, sds=(0.6, 0.7), largest=120):
    """Judge the first group, whose sensitivity is higher than the others' by `gain`."""
    first = accuracy[0] + gain, accuracy[1]
    accuracies = [first] + [accuracy] * (len(counts) - 1)
    result = meta_analysis(**grouped_studies(rng, counts, accuracies, sds=sds, largest=largest))
    new = studies(rng, 1, first, sds, largest=HUGE)
    new = np.append(new["tp"] / (new["tp"] + new["fn"]), new["tn"] / (new["tn"] + new["fp"]))
    regions = result.record().series
    verdicts = {
        "A group's sensitivity": covers(result, "A.sensitivity", first[0]),
        "A group's specificity": covers(result, "A.specificity", first[1]),
        "A group's confidence region": encloses(regions["A.confidence"], *first),
        "A group's predicted sensitivity": covers(result, "A.prediction.sensitivity", new[0]),
        "A group's prediction region": encloses(regions["A.prediction"], *new),
        "Groups' difference in sensitivity": covers(result, "A.vs.B.sensitivity.difference", gain),
        "Groups' difference in specificity": covers(result, "A.vs.B.specificity.difference", 0),
        "Test of two groups' specificities": rejects(result, "A.vs.B.specificity.p"),
    }
    return verdicts if gain else verdicts | {"Test that groups are alike": rejects(result, "p")}


def design(counts, more="", repeats=800, **settings):
    words = f"{' + '.join(map(str, counts))} studies{more}"
    return Design(words, partial(review, counts=counts, **settings), repeats)


METHOD = "meta-analysis"
DESIGNS = [
    design([3, 3], " of up to 2,000 cases", largest=2000),
    design([2, 8]),
    design([4, 4, 4], repeats=2400),
    design([6, 6], ", sensitivity 90% and 60%", accuracy=(0.6, 0.9), gain=0.3),
    design([15, 15]),
    design([8, 8], ", small, specificity 99.5%", accuracy=(0.9, 0.995), sds=(1, 2.5), largest=60),
]
