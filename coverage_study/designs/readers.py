"""Reader studies of equally good modalities, with few readers, high AUCs and ratings."""

from functools import partial
from statistics import NormalDist

import numpy as np

from coverage_study import Design, covers, rejects
from data.simulate_readers import SKILL_VARIANCES, reader_study
from roc_engine import readers

SKILL_VARIANCE = sum(SKILL_VARIANCES.values())
RATING_LIMITS = [-0.4, 0.4, 1.1, 1.9]


def true_auc(separation, case_variance, is_rated):
    """Return the AUC of normal cases against standard normal controls, or of their ratings."""
    if not is_rated:
        return NormalDist().cdf(separation / (1 + case_variance) ** 0.5)
    cases, controls = (
        np.diff([0, *map(group.cdf, RATING_LIMITS), 1])
        for group in (NormalDist(separation, case_variance**0.5), NormalDist())
    )
    return cases @ (controls.cumsum() - controls / 2)


def trial(rng, count, cases, controls, separation, modalities=2, is_rated=False):
    def analysed(study):
        if is_rated:
            study = study | {"score": np.digitize(study["score"], RATING_LIMITS)}
        return readers(**study)

    result = analysed(reader_study(rng, [separation] * modalities, count, cases, controls))
    # A reader's own interval is about that reader, whose skill must then be known.
    fixed = analysed(reader_study(rng, [separation] * 2, 2, cases, controls, skill_variances={}))
    return {
        "The readers' mean AUC": covers(
            result, "1.auc", true_auc(separation, 1 + SKILL_VARIANCE, is_rated)
        ),
        "Difference in mean AUC": covers(result, "1.vs.2.difference", 0),
        "Test of equal mean AUCs": rejects(result, "p"),
        "One reader's AUC": covers(fixed, "1.reader.1.auc", true_auc(separation, 1, is_rated)),
        "One reader's difference in AUC": covers(fixed, "1.vs.2.reader.1.difference", 0),
    }


def design(count, cases, controls, separation, more="", **settings):
    auc = true_auc(separation, 1 + SKILL_VARIANCE, settings.get("is_rated", False))
    study = partial(
        trial, count=count, cases=cases, controls=controls, separation=separation, **settings
    )
    return Design(f"{count} readers, {cases} + {controls}, AUC {auc:.2f}{more}", study)


METHOD = "readers"
DESIGNS = [
    design(2, 100, 100, 1.0),
    design(3, 25, 25, 1.5),
    design(5, 25, 25, 2.5),
    design(5, 15, 90, 2.0),
    design(4, 40, 60, 1.5, ", five ratings, three modalities", modalities=3, is_rated=True),
    design(3, 200, 200, 0.75),
    design(10, 100, 100, 1.5),
]
