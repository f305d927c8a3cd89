"""Reader studies that are not fully crossed, and the readers' accuracy at a cut-off."""

from functools import partial
from statistics import NormalDist

from coverage_study import Design, covers, rejects
from coverage_study.designs.readers import SKILL_VARIANCE, true_auc
from data.simulate_readers import reader_study, split_plot
from roc_engine import readers


def overlapping(study):
    """Give each subject to half of the readers, and the next subject to the next half."""
    count = study["reader"].max()
    kept = (study["reader"] + study["subject"]) % count < count / 2
    return {name: column[kept] for name, column in study.items()}


def unpaired(study):
    kept = study["modality"] % 2 == study["subject"] % 2
    return {name: column[kept] for name, column in study.items()}


def trial(rng, count, cases, controls, separation, cutoff, arranged):
    study = reader_study(rng, [separation] * 2, count, cases, controls)
    # Readers also differ in how readily they call a reading positive.
    eagerness = rng.normal(0, EAGERNESS_VARIANCE**0.5, (2, count)) + rng.normal(0, 0.2, count)
    study["score"] += eagerness[study["modality"] - 1, study["reader"] - 1]
    result = readers(**arranged(study), cutoffs={"x": cutoff})
    spread = 1 + EAGERNESS_VARIANCE + 0.2**2
    sensitivity = 1 - NormalDist(separation, (spread + SKILL_VARIANCE) ** 0.5).cdf(cutoff)
    auc = true_auc(separation, 1 + SKILL_VARIANCE, is_rated=False)
    return {
        "The readers' mean AUC": covers(result, "1.auc", auc),
        "Test of equal mean AUCs": rejects(result, "p"),
        "The readers' mean sensitivity": covers(result, "1.at.x.sensitivity", sensitivity),
        "The readers' mean specificity": covers(
            result, "1.at.x.specificity", NormalDist(0, spread**0.5).cdf(cutoff)
        ),
        "Difference in mean sensitivity": covers(result, "1.vs.2.at.x.sensitivity.difference", 0),
        "Test of equal mean specificities": rejects(result, "at.x.specificity.p"),
    }


def design(words, count, cases, controls, separation, cutoff, arranged=dict):
    sizes = {"count": count, "cases": cases, "controls": controls}
    study = partial(trial, **sizes, separation=separation, cutoff=cutoff, arranged=arranged)
    return Design(f"{count} readers, {cases} + {controls}, {words}", study)


def blocks(count):
    return partial(split_plot, blocks=count)


EAGERNESS_VARIANCE = 0.02
METHOD = "readers"
DESIGNS = [
    design("crossed, at a cut-off", 3, 50, 50, 1.5, 0.75),
    design("crossed, sensitivity 96%", 5, 25, 50, 2.8, 0.9),
    design("in two blocks", 4, 60, 60, 1.5, 0.75, blocks(2)),
    design("in three blocks, specificity 97%", 6, 90, 90, 2.3, 2.0, blocks(3)),
    design("in two unequal blocks", 7, 50, 100, 1.5, 0.75, blocks(2)),
    design("each with subjects of their own", 5, 100, 100, 1.5, 0.75, blocks(5)),
    design("each subject read by three", 6, 60, 60, 1.5, 0.75, overlapping),
    design("each subject in one modality", 4, 80, 80, 1.5, 0.75, unpaired),
]
