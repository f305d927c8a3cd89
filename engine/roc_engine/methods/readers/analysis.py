"""Analyse a fully crossed reader study, with both the readers and the subjects random."""

import math
from functools import partial
from itertools import combinations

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
from roc_engine.methods.readers.design import CrossedDesign, load_design
from roc_engine.methods.readers.keys import ReadersKeys
from roc_engine.methods.readers.variance import NO_VARIATION, Areas, Error
from roc_engine.stats.auc_intervals import NO_OVERLAP, AucInterval, default_interval
from roc_engine.stats.coarsening import Coarsening, note_withheld, withheld
from roc_engine.stats.intervals import holm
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
    rankings = [list(map(Ranking, samples)) for samples in design.samples]
    areas = Areas.of(rankings, keys.covariance)
    findings = Findings("readers")
    _describe(findings, design)
    for at, curve in enumerate(design.modalities):
        own, error = findings.under(curve.name), areas[at].mean_error(keys.degrees_of_freedom)
        _add_mean(own, areas[at].mean, error, keys)
        own.add("auc.df", _df(error), "number")
        for place, reader in enumerate(design.readers):
            _add_own_auc(own.under(f"reader.{reader}"), areas[at][place], design, keys)
        _check_direction(findings, curve, design, areas[at])
    _compare(findings, design, areas, keys)
    findings.add("level", keys.level, "setting")

    if why := withheld(design.samples[0][0]):
        note_withheld(findings, "", "the averaged curves", why)
    for curve, own_rankings in zip(design.modalities, rankings, strict=True):
        drawn = partial(_mean_curve, own_rankings)
        findings.under(curve.name).draw("curve", dict if why else drawn, aggregate=True)
    return ReadersResult(findings)


def _describe(findings: Findings, design: CrossedDesign) -> None:
    findings.curves.extend(design.modalities)
    cases, count = np.count_nonzero(design.is_case), len(design.readers)
    findings.add("n", design.excluded.used, "count")
    findings.add("modalities", len(design.modalities), "count")
    findings.add("readers", count, "count")
    findings.add("subjects", len(design.is_case), "count")
    findings.add("cases", cases, "count")
    findings.add("controls", len(design.is_case) - cases, "count")
    add_exclusions(findings, design.excluded)
    findings.add("direction", design.samples[0][0].direction, "text")
    for name, label in design.readers.items():
        findings.add(f"reader.{name}.label", label, "text")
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
    findings: Findings, areas: Areas, design: CrossedDesign, keys: ReadersKeys
) -> None:
    """Add one reader's AUC, whose interval by default is that of any single AUC."""
    auc, error = areas.mean, areas.subject_error()
    se = error if isinstance(error, Undefined) else math.sqrt(error.variance)
    if keys.interval == "wald":
        limits = error if isinstance(error, Undefined) else error.interval(auc, keys.level, 0.0)
        interval = AucInterval(limits, se, "delong")
    else:
        se = NO_OVERLAP if auc in (0, 1) and error == NO_VARIATION else se
        interval = default_interval(auc, se, design.samples[0][0], keys.level)
    interval.add_to(findings, auc)


def _add_difference(
    findings: Findings, areas: Areas, error: Error | Undefined, level: float
) -> None:
    interval = error if isinstance(error, Undefined) else error.interval(areas.mean, level, -1.0)
    findings.estimate("difference", areas.mean, interval, "bounded", se=True)


def _df(error: Error | Undefined) -> float | Undefined:
    if isinstance(error, Undefined):
        return error
    if math.isinf(error.df):
        return Undefined("it is infinite, as the readers agree exactly")
    return error.df


def _compare(findings: Findings, design: CrossedDesign, areas: Areas, keys: ReadersKeys) -> None:
    """Test the modalities together and in pairs, with one error term pooled over them all."""
    count, level, rule = len(design.modalities), keys.level, keys.degrees_of_freedom
    error = areas.difference_error(rule) if count > 1 else Undefined("there is only one modality")
    pairs = {
        f"{first.name}.vs.{second.name}": areas[a] - areas[b]
        for (a, first), (b, second) in combinations(enumerate(design.modalities), 2)
    }
    statistic: float | Undefined
    p: float | Undefined
    p_values: list[float | Undefined]
    if isinstance(error, Undefined):
        statistic, p, p_values = error, error, [error] * len(pairs)
    else:
        # F = MS(T) / D is also the mean of the pairs' squared t statistics.
        squares = [pair.mean**2 / error.variance for pair in pairs.values()]
        statistic = math.fsum(squares) / len(squares)
        p, p_values = error.p(statistic, count - 1), [error.p(square) for square in squares]
    findings.add("statistic", statistic, "number")
    findings.add("df.numerator", count - 1, "count")
    findings.add("df", _df(error), "number")
    findings.add("p", p, "p")
    for name, own_p, adjusted in zip(pairs, p_values, holm(p_values), strict=True):
        own = findings.under(name)
        _add_difference(own, pairs[name], error, level)
        own.add("p", own_p, "p")
        own.add("p_holm", adjusted, "p")
        for at, reader in enumerate(design.readers):
            pair = pairs[name][at]
            _add_difference(own.under(f"reader.{reader}"), pair, pair.subject_error(), level)


def _check_direction(findings: Findings, curve: Curve, design: CrossedDesign, areas: Areas) -> None:
    """Warn of a reader who used the scale upside down, and so would drag the mean down."""
    reversed_by = []
    for at, (name, label) in enumerate(design.readers.items()):
        high = findings.values[f"{curve.prefix}reader.{name}.auc.high"].value
        if areas[at].mean == 0 or (isinstance(high, float) and high < 0.5):
            reversed_by.append(f"Reader {label}" if label.isdigit() else label)
    who = "every reader" if len(reversed_by) == len(design.readers) else ", ".join(reversed_by)
    warning = f"Some AUCs are clearly below 0.5 ({who})."
    advice = "Check the direction and which outcome is positive; neither is ever flipped for you."
    passed = "No reader's AUC is clearly below 0.5."
    findings.notes.append(verdict("direction", curve, bool(reversed_by), warning, passed, advice))


def _mean_curve(rankings: list[Ranking]) -> Columns:
    """Return the readers' mean sensitivity at each specificity, whose area is their mean AUC."""
    grid = np.arange(_GRID_STEPS + 1) / _GRID_STEPS
    total = np.zeros(len(grid))
    for ranking in rankings:
        if ranking.sample.curve.is_coarse:
            coarsening = Coarsening(ranking)
            fn, tn = coarsening.negatives(coarsening.positions)
        else:
            fn = np.append(ranking.pooled.cases_below, ranking.m)
            tn = np.append(ranking.pooled.controls_below, ranking.n)
        total += np.interp(grid, (ranking.n - tn[::-1]) / ranking.n, 1 - fn[::-1] / ranking.m)
    return {"x": np.append(0, grid), "y": np.append(0, total / len(rankings))}
