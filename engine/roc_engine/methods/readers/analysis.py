"""Analyse a reader study, with both the readers and the subjects random."""

import math
from functools import partial

import numpy as np

from roc_engine.authoring import (
    Columns,
    Curve,
    Estimate,
    Estimated,
    Findings,
    Interval,
    Limits,
    Named,
    Result,
    Undefined,
    add_exclusions,
    check_group_sizes,
    takes,
    verdict,
)
from roc_engine.methods.readers.comparison import add_difference, compare, degrees_of_freedom
from roc_engine.methods.readers.cutoffs import add_cutoffs
from roc_engine.methods.readers.design import ReaderDesign, load_design
from roc_engine.methods.readers.keys import ReadersKeys
from roc_engine.methods.readers.variance import NO_VARIATION, Accuracies, Error, area
from roc_engine.stats.auc_intervals import NO_OVERLAP, AucInterval, default_interval
from roc_engine.stats.coarsening import Coarsening, note_withheld, withheld
from roc_engine.stats.ranking import Ranking

FEW_READERS = 4
_GRID_STEPS = 400
_WHOLE_STUDY = Curve("", "")


class ReadersResult(Result):
    """The test and the size of a reader study. A modality's `auc` is on `curves[NAME]`."""

    auc = Estimated[Estimate]()
    statistic = Named[float | None]()
    df = Named[float | None]()
    p = Named[float | None]()
    readers = Named[int]()
    modalities = Named[int]()
    subjects = Named[int]()
    cases = Named[int]()
    controls = Named[int]()


@takes(ReadersKeys)
def readers(keys: ReadersKeys, limits: Limits) -> ReadersResult:
    """Compare modalities by their readers' mean AUC, with the Obuchowski-Rockette test.

    References
    ----------
    Obuchowski NA, Rockette HE (1995). Hypothesis testing of diagnostic accuracy for multiple
    readers and multiple tests: an ANOVA approach with dependent observations. Communications in
    Statistics - Simulation and Computation 24:285-308.

    Hillis SL (2007). A comparison of denominator degrees of freedom methods for multiple observer
    ROC analysis. Statistics in Medicine 26:596-619.

    Hillis SL (2014). A marginal-mean ANOVA approach for analyzing multireader multicase
    radiological imaging data. Statistics in Medicine 33:330-360.

    >>> result = readers(
    ...     modality=["CT"] * 8 + ["MRI"] * 8,
    ...     reader=(["Ada"] * 4 + ["Ben"] * 4) * 2,
    ...     subject=[1, 2, 3, 4] * 4,
    ...     outcome=[0, 0, 1, 1] * 4,
    ...     score=[1, 3, 2, 4, 2, 3, 1, 4, 1, 2, 3, 4, 1, 3, 3, 4],
    ... )
    >>> result["CT.auc"], result["MRI.reader.Ben.auc"], result["CT.vs.MRI.difference"]
    (0.625, 0.875, -0.3125)
    """
    design = load_design(keys, limits)
    areas = Accuracies.of(design, area, keys.covariance)
    findings = Findings("readers")
    _describe(findings, design)
    for at, curve in enumerate(design.modalities):
        own, error = findings.under(curve.name), areas[at].mean_error(keys.degrees_of_freedom)
        _add_mean(own, areas[at].mean, error, keys)
        own.add("auc.df", degrees_of_freedom(error), "number")
        each = zip(design.readers, areas[at].of_readers(), design.rankings[at], strict=True)
        for reader, (auc, error), ranking in each:
            _add_own_auc(own.under(f"reader.{reader}"), auc, error, ranking, keys)
        _check_direction(findings, curve, design)
    for pair, differences in compare(findings, areas, keys).items():
        for reader, found in zip(design.readers, differences.of_readers(), strict=True):
            add_difference(findings.under(f"{pair}.reader.{reader}"), *found, keys, "bounded")
    thresholds = add_cutoffs(findings, design, keys)
    findings.add("level", keys.level, "setting")

    if why := withheld(design.rankings[0][0].sample):
        note_withheld(findings, "", "the averaged curves", why)
    for curve, rankings in zip(design.modalities, design.rankings, strict=True):
        drawn = partial(_mean_curve, rankings, thresholds)
        findings.under(curve.name).draw("curve", dict if why else drawn, aggregate=True)
    return ReadersResult(findings)


def _describe(findings: Findings, design: ReaderDesign) -> None:
    findings.curves.extend(design.modalities)
    cases, count = np.count_nonzero(design.is_case), len(design.readers)
    findings.add("n", design.excluded.used, "count")
    findings.add("modalities", len(design.modalities), "count")
    findings.add("readers", count, "count")
    findings.add("subjects", len(design.is_case), "count")
    findings.add("cases", cases, "count")
    findings.add("controls", len(design.is_case) - cases, "count")
    add_exclusions(findings, design.excluded)
    findings.add("direction", design.rankings[0][0].sample.direction, "text")
    findings.add("design", design.kind, "text")
    findings.add("blocks", design.block.max() + 1, "count")
    is_paired = design.excluded.used == len(design.modalities) * len(design.subject)
    findings.add("paired", int(is_paired), "count")
    for (name, label), read in zip(design.readers.items(), np.bincount(design.reader), strict=True):
        findings.add(f"reader.{name}.label", label, "text")
        findings.add(f"reader.{name}.subjects", read, "count")
    if design.kind == "partly-crossed":
        advice = (
            "Readers have different subjects, and not in separate blocks. That is sound if it was "
            "planned, but not if readers skipped the hard ones, or if ids are misspelt."
        )
        findings.note("partly-crossed", "", advice=advice)
    check_group_sizes(findings, _WHOLE_STUDY)
    warning = f"With only {count} readers, little is known of how much readers differ."
    passed = f"There are more than {FEW_READERS} readers."
    findings.notes.append(
        verdict("few-readers", _WHOLE_STUDY, count <= FEW_READERS, warning, passed)
    )


def _add_mean(findings: Findings, auc: float, error: Error | Undefined, keys: ReadersKeys) -> None:
    """Add the readers' mean AUC. One of 0 or 1 has no variation, and so no interval."""
    interval: Interval | Undefined
    if isinstance(error, Undefined):
        interval = error
    elif keys.interval == "wald":
        interval = error.interval(auc, keys.level, lowest=0.0)
    else:
        interval = error.logit_interval(auc, keys.level)
    findings.estimate("auc", auc, interval, "bounded", se=True)


def _add_own_auc(
    findings: Findings, auc: float, error: Error | Undefined, ranking: Ranking, keys: ReadersKeys
) -> None:
    """Add one reader's AUC, whose interval by default is that of any single AUC."""
    se = error if isinstance(error, Undefined) else math.sqrt(error.variance)
    if keys.interval == "wald":
        limits = error if isinstance(error, Undefined) else error.interval(auc, keys.level, 0.0)
        interval = AucInterval(limits, se, "delong")
    else:
        se = NO_OVERLAP if auc in (0, 1) and error == NO_VARIATION else se
        interval = default_interval(auc, se, ranking.sample, keys.level)
    interval.add_to(findings, auc)


def _check_direction(findings: Findings, curve: Curve, design: ReaderDesign) -> None:
    """Warn of a reader who used the scale upside down, and so would drag the mean down."""
    reversed_by = []
    for name, label in design.readers.items():
        auc = f"{curve.prefix}reader.{name}.auc"
        high = findings.values[f"{auc}.high"].value
        if findings.values[auc].value == 0 or (isinstance(high, float) and high < 0.5):
            reversed_by.append(f"Reader {label}" if label.isdigit() else label)
    who = "every reader" if len(reversed_by) == len(design.readers) else ", ".join(reversed_by)
    warning = f"Some AUCs are clearly below 0.5 ({who})."
    advice = "Check the direction and which outcome is positive; neither is ever flipped for you."
    passed = "No reader's AUC is clearly below 0.5."
    findings.notes.append(verdict("direction", curve, bool(reversed_by), warning, passed, advice))


def _mean_curve(rankings: list[Ranking], cutoffs: list[float]) -> Columns:
    """Return the readers' mean sensitivity at each specificity, whose area is their mean AUC."""
    grid = np.arange(_GRID_STEPS + 1) / _GRID_STEPS
    total = np.zeros(len(grid))
    for ranking in rankings:
        if ranking.sample.curve.is_coarse:
            coarsening = Coarsening(ranking)
            fn, tn = coarsening.negatives(coarsening.around(cutoffs))
        else:
            fn = np.append(ranking.pooled.cases_below, ranking.m)
            tn = np.append(ranking.pooled.controls_below, ranking.n)
        total += np.interp(grid, (ranking.n - tn[::-1]) / ranking.n, 1 - fn[::-1] / ranking.m)
    return {"x": np.append(0, grid), "y": np.append(0, total / len(rankings))}
