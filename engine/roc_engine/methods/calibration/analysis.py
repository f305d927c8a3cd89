"""Measure whether predicted risks match how often the outcome occurs."""

import numpy as np

from roc_engine.authoring import (
    CountedResult,
    Estimate,
    Estimated,
    Findings,
    Limits,
    Named,
    Undefined,
    check_group_sizes,
    load_study,
    takes,
    verdict,
)
from roc_engine.methods.calibration.curves import add_bins, bin_edges, smooth_curve
from roc_engine.methods.calibration.keys import CalibrationKeys
from roc_engine.methods.calibration.predictions import Fit, Predictions
from roc_engine.stats import intervals
from roc_engine.stats.coarsening import note_withheld, withheld
from roc_engine.stats.distributions import critical_t
from roc_engine.stats.independence import too_few
from roc_engine.stats.risks import in_own_rows, note_own_rows
from roc_engine.stats.sample import Sample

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
        _add_curve(sample.describe(findings), sample, keys)
    findings.add("level", keys.level, "setting")
    return CalibrationResult(findings)


def _add_curve(findings: Findings, sample: Sample, keys: CalibrationKeys) -> None:
    rows, lacking = Predictions.of(sample, keys.robust), too_few(sample)
    if why := withheld(sample):
        note_withheld(findings, sample.curve.name, "the drawn curve and its bins", why)
    # A handful of exact sums over a handful of people can be solved for their risks.
    solvable = why if len(rows) < 2 * sample.curve.smallest_group else None
    flattered = in_own_rows(sample)
    _add_averages(findings, rows, keys.level, lacking, solvable, flattered)

    certain = len(rows) - len(rows.uncertain)
    wrong = int(np.count_nonzero(rows.risks == ~rows.is_case))
    findings.add("certain", certain, "count")
    findings.add("certain.wrong", wrong, "count")
    warning = (
        f"Risks of exactly 0 or 1: {certain:,}, of which {wrong:,} proved wrong. They have no log "
        "odds, so the slope, intercepts and smooth curve cannot use them. Do not round risks."
    )
    passed = "No risk is exactly 0 or 1."
    findings.notes.append(verdict("certain-risks", sample.curve, certain > 0, warning, passed))

    refused = flattered or solvable
    shift, line = (refused, refused) if refused else _models(rows, wrong)
    coefficients = {"intercept": (shift, 0), "slope": (line, 1), "joint_intercept": (line, 0)}
    for name, (model, term) in coefficients.items():
        if isinstance(model, Undefined):
            findings.estimate(name, model, model, se=True)
            continue
        value, se = model.coefficients[term], np.sqrt(model.covariance[term, term])
        interval = intervals.student(value, se, keys.level, rows.df) if se else _NO_VARIANCE
        findings.estimate(name, value, lacking or interval, se=True)

    note_own_rows(findings, sample)
    is_drawn, level = not (why or flattered), keys.level
    add_bins(findings, rows, bin_edges(sample, rows.risks, keys.bins) if is_drawn else [0], keys)
    findings.draw("smooth", lambda: smooth_curve(rows, level) if is_drawn else {}, aggregate=True)
    check_group_sizes(findings, sample.curve)


def _add_averages(
    findings: Findings,
    rows: Predictions,
    level: float,
    lacking: Undefined | None,
    hidden: Undefined | None,
    flattered: Undefined | None,
) -> None:
    observed, expected = int(np.count_nonzero(rows.is_case)), float(rows.risks.sum())
    findings.add("prevalence", observed / len(rows), "proportion")
    findings.add("mean_risk", hidden or expected / len(rows), "risk")
    findings.add("expected", hidden or expected, "score")
    hidden, stretch = flattered or hidden, critical_t(level, rows.df) / intervals.critical_z(level)

    squares = np.square(rows.is_case - rows.risks)
    brier = float(squares.mean())
    se = stretch * rows.standard_error(squares - brier) / len(rows)
    varies = se > 1e-12 * brier
    interval = (
        intervals.on_logit_scale(brier, se / (brier * (1 - brier)), level) if varies else None
    )
    findings.estimate("brier", hidden or brier, lacking or interval or _NO_VARIANCE, "bounded")

    if expected < 1e-200:
        no_risk = Undefined("no case is expected")
        findings.estimate("observed_expected", no_risk, no_risk)
        return
    ratio = observed / expected
    se = stretch * rows.standard_error(rows.is_case - ratio * rows.risks) / observed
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
