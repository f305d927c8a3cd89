"""Measure whether predicted risks match how often the outcome occurs."""

from functools import partial

import numpy as np

from roc_engine.authoring import (
    CountedResult,
    Estimate,
    Estimated,
    Findings,
    Limits,
    Named,
    Subgroup,
    Undefined,
    add_subgroups,
    check_group_sizes,
    load_study,
    takes,
    verdict,
)
from roc_engine.methods.calibration.curves import add_bins, bin_edges, distribution, smooth_curve
from roc_engine.methods.calibration.keys import CalibrationKeys
from roc_engine.methods.calibration.predictions import Fit, Predictions
from roc_engine.stats import intervals
from roc_engine.stats.coarsening import note_withheld, withheld
from roc_engine.stats.distributions import critical_t
from roc_engine.stats.independence import too_few
from roc_engine.stats.ranking import Floats
from roc_engine.stats.risks import in_own_rows, note_own_rows
from roc_engine.stats.sample import Sample
from roc_engine.stats.weighted import NOT_FOLLOWED, CensoringWeighted, Weighted

_NO_VARIANCE = Undefined("the estimated variance is zero")
_NO_PEAK = Undefined("the logistic fit does not converge")


class CalibrationResult(CountedResult):
    mean_risk = Named[float]()
    expected = Named[float]()
    bins = Named[int]()
    brier = Estimated[Estimate]()
    observed_expected = Estimated[Estimate | None]()
    intercept = Estimated[Estimate | None]()
    slope = Estimated[Estimate | None]()
    joint_intercept = Estimated[Estimate | None]()


@takes(CalibrationKeys)
def calibration(keys: CalibrationKeys, limits: Limits) -> CalibrationResult:
    """Compare risks with outcomes: calibration slope and intercept, O/E ratio and Brier score.

    References
    ----------
    Cox DR (1958). Two further applications of a model for binary regression. Biometrika
    45:562-565.

    Van Calster B, Nieboer D, Vergouwe Y, De Cock B, Pencina MJ, Steyerberg EW (2016). A calibration
    hierarchy for risk models was defined: from utopia to empirical data. Journal of Clinical
    Epidemiology 74:167-176.

    >>> result = calibration(outcome=[0, 1, 0, 1], score=[0.25, 0.25, 0.75, 0.75])
    >>> result["brier"], result["observed_expected"]
    (0.3125, 1.0)
    """
    study = load_study(keys, limits)
    findings = Findings("calibration")
    study.describe(findings)
    for sample in study.samples:
        own, weighted = sample.describe(findings), Weighted.of(sample, study, keys)
        if weighted:
            weighted.describe(own, keys)
        _add_curve(own, sample, Predictions.of(sample, keys.robust, weighted), keys)
        if keys.subgroups is not None:
            for _, levels in add_subgroups(own, sample, keys, limits):
                for level in levels:
                    _add_level(level, weighted, keys)
    findings.add("level", keys.level, "setting")
    return CalibrationResult(findings)


def _add_curve(
    findings: Findings, sample: Sample, rows: Predictions, keys: CalibrationKeys
) -> None:
    if why := withheld(sample):
        note_withheld(findings, sample.curve.name, "the drawn curve and its bins", why)
    certain, wrong = _add_estimates(findings, rows, sample, keys.level)
    findings.add("certain", certain, "count")
    findings.add("certain.wrong", wrong, "count")
    fact = (
        f"{certain:,} {'risk was' if certain == 1 else 'risks were'} exactly 0 or 1, of which "
        f"{wrong:,} proved wrong. The slope, intercepts and smooth curve cannot use such risks."
    )
    passed, advice = "No risk is exactly 0 or 1.", "Do not round risks."
    findings.notes.append(
        verdict("certain-risks", sample.curve, certain > 0, fact, passed, advice=advice)
    )
    note_own_rows(findings, sample)
    is_drawn = not (why or in_own_rows(sample))
    add_bins(findings, rows, bin_edges(sample, rows.risks, keys) if is_drawn else [0], keys)
    for name, columns in {
        "smooth": partial(smooth_curve, rows, keys.level),
        "distribution": partial(distribution, sample, rows),
    }.items():
        findings.draw(name, columns if is_drawn else dict, aggregate=True)
    check_group_sizes(findings, sample.curve)


def _add_level(level: Subgroup, whole: Weighted | None, keys: CalibrationKeys) -> None:
    """Add a subgroup's measures. Censoring is estimated within it, as it may have its own."""
    findings = level.findings
    weighted = whole.within(level.rows) if isinstance(whole, CensoringWeighted) else None
    if why := level.lacks(True, False) or (NOT_FOLLOWED if whole and not weighted else None):
        findings.add("prevalence", why, "proportion")
        findings.add("mean_risk", why, "risk")
        findings.add("expected", why, "score")
        findings.estimate("brier", why, why, "bounded")
        for name in ("observed_expected", "intercept", "slope", "joint_intercept"):
            findings.estimate(name, why, why, se=name != "observed_expected")
        return
    rows = Predictions.of(level.sample, keys.robust, weighted, level.rows)
    _add_estimates(findings, rows, level.sample, keys.level)


def _add_estimates(
    findings: Findings, rows: Predictions, sample: Sample, level: float
) -> tuple[int, int]:
    """Add the measures of these rows. Count their risks of 0 or 1, and the wrong ones."""
    lacking, flattered = too_few(sample), in_own_rows(sample)
    # A handful of exact sums over a handful of people can be solved for their risks.
    solvable = withheld(sample) if len(rows.known) < 2 * sample.curve.smallest_group else None
    _add_averages(findings, rows, level, lacking, solvable, flattered)

    wrong = int(np.count_nonzero(rows.known.risks == ~rows.known.is_case))
    refused = flattered or solvable
    shift, line = (refused, refused) if refused else _models(rows.known, wrong)
    coefficients = {"intercept": (shift, 0), "slope": (line, 1), "joint_intercept": (line, 0)}
    for name, (model, term) in coefficients.items():
        if isinstance(model, Undefined):
            findings.estimate(name, model, model, se=True)
            continue
        value, se = model.coefficients[term], np.sqrt(model.covariance[term, term])
        df = rows.df(None if model.influences is None else model.influences[term])
        interval = intervals.student(value, se, level, df) if se else _NO_VARIANCE
        findings.estimate(name, value, lacking or interval, se=True)
    return len(rows.known) - len(rows.uncertain), wrong


def _add_averages(
    findings: Findings,
    rows: Predictions,
    level: float,
    lacking: Undefined | None,
    hidden: Undefined | None,
    flattered: Undefined | None,
) -> None:
    observed, predicted = rows.outcome_mean(rows.is_case), rows.predicted()
    findings.add("prevalence", observed.value, "proportion")
    findings.add("mean_risk", hidden or predicted.value, "risk")
    findings.add("expected", hidden or predicted.value * rows.represented.sum(), "score")
    hidden = flattered or hidden

    def stretched_error(influence: Floats) -> float:
        stretch = critical_t(level, rows.df(influence)) / intervals.critical_z(level)
        return stretch * rows.standard_error(influence)

    brier, influence = rows.outcome_mean(np.square(rows.is_case - rows.risks))
    se = stretched_error(influence)
    varies = se > 1e-12 * brier
    interval = (
        intervals.on_logit_scale(brier, se / (brier * (1 - brier)), level) if varies else None
    )
    findings.estimate("brier", hidden or brier, lacking or interval or _NO_VARIANCE, "bounded")

    if predicted.value < 1e-200:
        no_risk = Undefined("no case is expected")
        findings.estimate("observed_expected", no_risk, no_risk)
        return
    ratio = observed.value / predicted.value
    influence = (observed.influence - ratio * predicted.influence) / observed.value
    se = stretched_error(influence)
    interval = intervals.on_log_scale(ratio, se, level) if se > 1e-12 else None
    findings.estimate("observed_expected", hidden or ratio, lacking or interval or _NO_VARIANCE)


def _models(predictions: Predictions, wrong: int) -> tuple[Fit | Undefined, Fit | Undefined]:
    """Fit the intercept with the slope held at 1, and then both coefficients.

    A risk of 0 or 1 that proves right has likelihood 1 under any positive slope, so leaving it out
    changes nothing. One that proves wrong has likelihood 0, and leaving it out would flatter.
    """
    if wrong:
        return (Undefined("a risk of exactly 0 or 1 proved wrong"),) * 2
    rows = predictions.uncertain
    cases, controls = rows.risks[rows.is_case], rows.risks[~rows.is_case]
    if not (len(cases) and len(controls)):
        return (Undefined("all cases or all controls have a risk of exactly 0 or 1"),) * 2
    terms = np.array([np.ones(len(rows)), rows.log_odds])
    shift = rows.fit(terms[:1], rows.log_odds) or _NO_PEAK
    if rows.risks[0] == rows.risks[-1]:
        return shift, Undefined("the risks do not vary")
    if cases[0] >= controls[-1] or controls[0] >= cases[-1]:
        return shift, Undefined("the risks separate the groups, so the slope is infinite")
    line = rows.fit(terms)
    if line and line.coefficients[1] <= 0 and len(rows) < len(predictions):
        return shift, Undefined("the risks of 0 or 1 need a positive slope, and the rest have none")
    return shift, line or _NO_PEAK
