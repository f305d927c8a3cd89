"""Estimate the readers' sensitivity and specificity at a cut-off."""

import math
from functools import partial

import numpy as np

from roc_engine.authoring import CHOSEN_WARNING, Findings, Interval, Undefined
from roc_engine.methods.readers.comparison import compare
from roc_engine.methods.readers.design import ReaderDesign
from roc_engine.methods.readers.keys import ReadersKeys
from roc_engine.methods.readers.variance import TOO_FEW, Accuracies
from roc_engine.stats.distributions import critical_t
from roc_engine.stats.intervals import binomial, critical_z
from roc_engine.stats.printing import given_score, score_text, threshold_value
from roc_engine.stats.ranking import Counts, Ranking


def add_cutoffs(findings: Findings, design: ReaderDesign, keys: ReadersKeys) -> list[float]:
    """Add the accuracy at each cut-off, and return their thresholds."""
    thresholds = []
    for (name, given), key in zip(keys.named_cutoffs.items(), keys.cutoffs, strict=True):
        thresholds.append(threshold := given_score(given, design.rankings[0][0], "cutoffs", key))
        for curve, rankings in zip(design.modalities, design.rankings, strict=True):
            value = threshold_value(threshold, rankings, score_text(threshold), given=True)
            findings.put(f"{curve.prefix}at.{name}.threshold", value)
        for measure, of_cases in (("sensitivity", True), ("specificity", False)):
            rates = Accuracies.of(design, partial(_hits, threshold, of_cases), keys.covariance)
            for way in range(len(design.modalities)):
                _add_rates(findings, f"at.{name}.{measure}", rates[way], way, of_cases, keys)
            compare(findings, rates, keys, f"at.{name}.{measure}")
    if keys.chosen:
        findings.note("chosen-cutoff", CHOSEN_WARNING)
    return thresholds


def _hits(threshold: float, of_cases: bool, ranking: Ranking) -> list[tuple[Counts, int]]:
    """Mark the cases that a threshold calls positive, or else the controls that it does not."""
    fn, tn = ranking.negatives(threshold)
    nobody = np.zeros(0, np.int64), 1
    if of_cases:
        return [((ranking.cases.searchsorted(ranking.sample.cases) >= fn).astype(int), 1), nobody]
    return [nobody, ((ranking.controls.searchsorted(ranking.sample.controls) < tn).astype(int), 1)]


def _add_rates(
    findings: Findings, name: str, rates: Accuracies, way: int, of_cases: bool, keys: ReadersKeys
) -> None:
    """Add one modality's mean, and each reader's own rate."""
    design = rates.design
    findings = findings.under(design.modalities[way].name)
    read = np.concatenate(design.places[way])
    is_read = np.bincount(design.subject[read], minlength=len(design.is_case)) > 0
    subjects = int(np.count_nonzero(is_read & (design.is_case == of_cases)))
    findings.estimate(name, rates.mean, _mean_interval(rates, subjects, keys), "proportion")
    for reader, rate, own in zip(
        design.readers, rates.values[0], design.rankings[way], strict=True
    ):
        size = own.m if of_cases else own.n
        interval = binomial(round(rate * size), size, keys.level, "auto")
        findings.estimate(f"reader.{reader}.{name}", rate, interval, "proportion")


def _mean_interval(rates: Accuracies, subjects: int, keys: ReadersKeys) -> Interval | Undefined:
    """Return the interval of as many independent readings as would be this precise.

    Their number is lowered for the degrees of freedom, as Korn and Graubard (1998) do for surveys.
    """
    error, rate = rates.mean_error(keys.degrees_of_freedom), rates.mean
    if isinstance(error, Undefined):
        # Without any variation, all the readings of a subject count as one.
        is_lacking = error == TOO_FEW or keys.interval == "wald"
        return error if is_lacking else binomial(rate * subjects, subjects, keys.level, "auto")
    if keys.interval == "wald":
        return error.interval(rate, keys.level, 0.0)
    se = math.sqrt(error.variance) * critical_t(keys.level, error.df) / critical_z(keys.level)
    size = rate * (1 - rate) / se**2
    return binomial(rate * size, size, keys.level, "auto")
