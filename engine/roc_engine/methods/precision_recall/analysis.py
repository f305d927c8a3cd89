"""Trace precision against recall, and measure the area under its steps."""

import numpy as np

from roc_engine.authoring import (
    SMALL_GROUP,
    Columns,
    CountedResult,
    Estimate,
    Estimated,
    Findings,
    Interval,
    Limits,
    Named,
    Undefined,
    check_group_sizes,
    load_study,
    takes,
    verdict,
)
from roc_engine.methods.precision_recall.keys import PrecisionRecallKeys
from roc_engine.stats import intervals
from roc_engine.stats.coarsening import Coarsening, note_withheld, withheld
from roc_engine.stats.distributions import critical_t
from roc_engine.stats.independence import independent_units, too_few
from roc_engine.stats.ranking import Floats, Ranking, Staircase
from roc_engine.stats.resampling import Draw, Resampler
from roc_engine.stats.sample import Sample
from roc_engine.stats.thinning import thinned

# Where a control stands for many, some of those outscore every case, which no resample can show.
# The lower limit supposes that this share of one control's added weight does.
UNSEEN_CONTROLS = 0.5
# Lost precision, in members of the smaller group: one less a little so that rounding cannot decide.
_FEW_ERRORS = 1 - 1e-9


class PrecisionRecallResult(CountedResult):
    direction = Named[str]()
    average_precision = Estimated[Estimate]()


@takes(PrecisionRecallKeys)
def precision_recall(keys: PrecisionRecallKeys, limits: Limits) -> PrecisionRecallResult:
    """Estimate the average precision of each score, at the sample's or a stated prevalence.

    References
    ----------
    Boyd K, Eng KH, Page CD (2013). Area under the precision-recall curve: point estimates and
    confidence intervals. In: Machine Learning and Knowledge Discovery in Databases, 451-466.

    >>> precision_recall(controls=[1, 3, 4], cases=[2, 5])["average_precision"]
    0.75
    """
    study = load_study(keys, limits)
    resampler = Resampler(keys.resamples, keys.seed, limits)
    resampler.require(sum(len(sample.scores) for sample in study.samples))
    findings = Findings("precision-recall")
    study.describe(findings)
    for sample in study.samples:
        own = sample.describe(findings)
        own.add("direction", sample.direction, "text")
        _add_curve(own, Ranking(sample), keys, resampler)
        check_group_sizes(
            own,
            sample.curve,
            "In small groups the average precision runs high.",
        )
    findings.add("level", keys.level, "setting")
    if not all(map(too_few, study.samples)):
        findings.add("seed", keys.seed, "setting")
        findings.add("resamples", keys.resamples, "count")
    return PrecisionRecallResult(findings)


def _add_curve(
    findings: Findings, ranking: Ranking, keys: PrecisionRecallKeys, resampler: Resampler
) -> None:
    share = ranking.m / (ranking.m + ranking.n)
    prevalences = {"": keys.prevalence or share} | ({"sample.": share} if keys.prevalence else {})

    def averages(draw: Draw) -> Floats:
        return np.column_stack([_average(draw.staircase, at) for at in prevalences.values()])

    lacking = too_few(ranking.sample)
    resampled = np.empty(0) if lacking else resampler.bootstrap([ranking], averages)
    for column, (prefix, prevalence) in enumerate(prevalences.items()):
        findings.add(f"{prefix}prevalence", prevalence, "proportion")
        average = float(_average(ranking.staircase, prevalence)[0])
        cautious = float(_average(ranking.staircase, prevalence, UNSEEN_CONTROLS)[0])
        interval, method = (
            (lacking, "logit-t")
            if lacking
            else _interval(average, cautious, resampled[:, column], ranking.sample, keys.level)
        )
        findings.estimate(f"{prefix}average_precision", average, interval, "bounded", se=True)
        findings.add(f"{prefix}average_precision.method", method, "text")
    if why := withheld(ranking.sample):
        note_withheld(findings, ranking.sample.curve.name, "the drawn curve", why)
    findings.draw("curve", lambda: {} if why else _steps(ranking, prevalences[""]), aggregate=True)
    if keys.prevalence and keys.prevalence < share:
        # The cases that a population with just these controls would have.
        matching = ranking.n * keys.prevalence / (1 - keys.prevalence)
        findings.notes.append(
            verdict(
                "few-controls",
                ranking.sample.curve,
                matching <= SMALL_GROUP,
                "At so low a prevalence, precision depends on false alarms that are too rare to "
                "measure well in this many controls. The average precision runs high.",
                "There are enough controls for the stated prevalence.",
            )
        )


def _interval(
    average: float, cautious: float, resampled: Floats, sample: Sample, level: float
) -> tuple[Interval | Undefined, str]:
    """Return the logit interval by Student's t, and the name of its method.

    It uses the resamples' SD, as their percentiles would add the estimate's upward bias again.
    Close to 1 that SD misses errors that happened not to occur, which Wilson's limit allows for.
    """
    cases, controls = (
        independent_units(side, sample.clusters) for side in (sample.is_case, ~sample.is_case)
    )
    floor = intervals.binomial(cautious * cases, cases, level, "wilson").low
    if average == 1:
        return Interval(floor, 1.0, 0.0), "wilson"
    spread = intervals.percentile(resampled, level)
    if isinstance(spread, Undefined) or spread.se is None:
        return spread, "logit-t"
    stretch = critical_t(level, min(cases, controls) - 1) / intervals.critical_z(level)
    logit_se = stretch * spread.se / (average * (1 - average))
    low = intervals.on_logit_scale(cautious, logit_se, level).low
    high = intervals.on_logit_scale(average, logit_se, level).high
    if min(cases, controls) * (1 - average) < _FEW_ERRORS and floor < low:
        return Interval(floor, high, spread.se), "logit-t-wilson"
    return Interval(low, high, spread.se), "logit-t"


def _precisions(curves: Staircase, prevalence: float, unseen: float = 0.0) -> Floats:
    """Return each step's precision, with the controls weighted to their share of the population."""
    weight = (1 - prevalence) / prevalence * curves.m / curves.n
    called: Floats = (curves.n - curves.below) * weight
    called += curves.tp
    if unseen:
        called += unseen * np.maximum(weight - 1, 0)
    # A resample may have nobody at or above a step, which then adds no recall either.
    return np.divide(curves.tp, np.maximum(called, 1, out=called), out=called)


def _average(curves: Staircase, prevalence: float, unseen: float = 0.0) -> Floats:
    precisions = _precisions(curves, prevalence, unseen)
    precisions *= curves.cases
    return np.asarray(precisions.sum(axis=1) / curves.m[:, 0])


def _steps(ranking: Ranking, prevalence: float) -> Columns:
    """Draw each precision over the recall that its step adds, so that the area is the average."""
    curves = ranking.staircase
    if ranking.sample.curve.is_coarse:
        coarsening = Coarsening(ranking)
        fn, tn = coarsening.negatives(coarsening.positions)
        curves = Staircase(np.diff(fn)[None], tn[None, :-1], tn[None, 1:], curves.m, curves.n)
    recall = np.c_[(curves.tp - curves.cases)[0], curves.tp[0]][::-1].ravel() / curves.m[0, 0]
    return thinned(recall, _precisions(curves, prevalence)[0, ::-1].repeat(2))
