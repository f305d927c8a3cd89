"""ROC analysis of a censored time to an event, by inverse probability of censoring weights."""

from collections.abc import Sequence
from functools import partial
from itertools import combinations

import numpy as np
from msgspec import structs

from roc_engine.entry import takes
from roc_engine.keys.cutoffs import CHOSEN_WARNING
from roc_engine.keys.limits import Limits
from roc_engine.methods.time_dependent import accuracy, checks, drawing
from roc_engine.methods.time_dependent.censoring import Censoring, Horizon
from roc_engine.methods.time_dependent.cohort import Cohort, RankedScore, load_cohort
from roc_engine.methods.time_dependent.concordance import concordances
from roc_engine.methods.time_dependent.inference import Inference, Linearized
from roc_engine.methods.time_dependent.keys import TimeDependentKeys
from roc_engine.methods.time_dependent.result import TimeDependentResult
from roc_engine.results.findings import Columns, Findings, Undefined, stored
from roc_engine.stats.coarsening import withheld
from roc_engine.stats.printing import score_text, threshold_value
from roc_engine.stats.sample import count_clusters

NO_PAIRS = Undefined("nobody is followed beyond another's event")

Cutoffs = dict[str, float]


@takes(TimeDependentKeys)
def time_dependent(keys: TimeDependentKeys, limits: Limits) -> TimeDependentResult:
    """The AUC at each horizon and the concordance, under censoring and competing events.

    A case has had the event by the horizon. A control is followed beyond it, or has had a
    competing event. Both are weighted by the inverse of their chance of being still uncensored.

    >>> result = time_dependent(
    ...     time=[1, 2, 3, 4, 6, 7], outcome=[1, 0, 1, 1, 0, 1], score=[9, 5, 7, 2, 3, 1],
    ...     horizons={"five": 5},
    ... )
    >>> round(result["at.five.auc"], 4), round(result["concordance"], 4)
    (0.8214, 0.9)
    """
    horizons = keys.named_horizons
    limits.require("cutoffs", len(horizons), "horizons", "horizons")
    limits.require("cutoffs", len(keys.cutoffs), "cut-offs", "cutoffs")
    cohort = load_cohort(keys, limits)
    scores = len(cohort.scores)
    passes = len(cohort.rows) * len(horizons) * scores * (scores + 2 * len(keys.cutoffs))
    limits.require("draws", passes, "rows × horizons × estimates", "horizons")
    cutoffs = _cutoffs_of_each(cohort, keys)

    findings = Findings("time-dependent")
    _describe(findings, cohort)
    for name, time in horizons.items():
        _add_horizon(findings, name, time, cohort, cutoffs, keys.level)
    _add_origins(findings, cohort, keys)
    _add_concordances(findings, cohort, max(horizons.values()), keys.level)
    for score in cohort.scores:
        own = findings.under(score.sample.curve.name)
        own.draw("over_time", partial(drawing.auc_over_time, cohort, score, keys), aggregate=True)
    findings.add("level", keys.level, "setting")
    checks.check(findings, cohort, keys)
    return TimeDependentResult(findings)


def _cutoffs_of_each(cohort: Cohort, keys: TimeDependentKeys) -> list[Cutoffs]:
    each = {name: cohort.by_score(given, "cutoffs") for name, given in keys.named_cutoffs.items()}
    return [
        {name: given[score] for name, given in each.items() if score in given}
        for score in cohort.samples
    ]


def _add_origins(findings: Findings, cohort: Cohort, keys: TimeDependentKeys) -> None:
    is_any_chosen = False
    for cutoff, (name, given) in zip(keys.cutoffs, keys.named_cutoffs.items(), strict=True):
        origins = cohort.by_score(keys.origins.get(cutoff, {}), "origins")
        for score in cohort.by_score(given, "cutoffs"):
            origin = origins.get(score, "given")
            is_any_chosen |= origin == "chosen"
            own = findings.under(cohort.samples[score].curve.name)
            for horizon in keys.named_horizons:
                own.add(f"at.{horizon}.at.{name}.origin", origin, "text")
    if is_any_chosen:
        findings.note("chosen-cutoff", CHOSEN_WARNING)


def _describe(findings: Findings, cohort: Cohort) -> None:
    cohort.rows.describe(findings)
    events, censored = cohort.is_event.sum(), cohort.censoring.is_censored.sum()
    findings.add("events", events, "count")
    findings.add("competing", len(cohort.rows) - events - censored, "count")
    findings.add("censored", censored, "count")
    for number, word in enumerate(cohort.competing, 1):
        findings.add(f"competing.outcome.{number}", word, "text")
    if cohort.clusters is not None:
        findings.add("clusters", count_clusters(cohort.clusters), "count")
    for score in cohort.scores:
        findings.curves.append(score.sample.curve)
        findings.under(score.sample.curve.name).add("direction", score.sample.direction, "text")


def _add_horizon(
    findings: Findings, name: str, time: float, cohort: Cohort, cutoffs: list[Cutoffs], level: float
) -> None:
    horizon, shared = cohort.at(time), findings.under(f"at.{name}")
    cases, controls = horizon.is_case.sum(), horizon.is_control.sum()
    shared.add("time", time, "setting")
    shared.add("cases", cases, "count")
    shared.add("controls", controls, "count")
    shared.add("followed", horizon.followed, "count")
    shared.add("competing", controls - horizon.followed, "count")
    shared.add("censored", len(cohort.rows) - cases - controls, "count")

    why = accuracy.why_undefined(horizon)
    inference = accuracy.inference_at(horizon, cohort, level)
    areas = [why or accuracy.auc(horizon, score) for score in cohort.scores]
    for score, area, own_cutoffs in zip(cohort.scores, areas, cutoffs, strict=True):
        own = findings.under(score.sample.curve.name).under(f"at.{name}")
        inference.add(own, "auc", area)
        _add_cutoffs(own, horizon, score, own_cutoffs, inference)
        own.draw("curve", partial(_curve, cohort, time, score, own_cutoffs), aggregate=True)
    _compare(findings, f"at.{name}", cohort, areas, inference)


def _add_cutoffs(
    findings: Findings, horizon: Horizon, score: RankedScore, cutoffs: Cutoffs, inference: Inference
) -> None:
    if why := accuracy.why_undefined(horizon):
        for name, threshold in cutoffs.items():
            own = findings.under(f"at.{name}")
            value = stored(threshold, "threshold", score_text(threshold))
            own.put("threshold", structs.replace(value, given=True))
            for measure in ("sensitivity", "specificity"):
                own.estimate(measure, why, why, "proportion", se=True)
    elif cutoffs:
        ranking = accuracy.ranking_at(horizon, score)
        for name, threshold in cutoffs.items():
            own = findings.under(f"at.{name}")
            own.put("threshold", threshold_value(threshold, [ranking], score_text(threshold), True))
            is_positive = accuracy.positives(score, ranking, threshold)
            for measure, among, shares, hits in (
                ("sensitivity", horizon.is_case, horizon.shares[0], is_positive),
                ("specificity", horizon.is_control, horizon.shares[1], ~is_positive),
            ):
                share = accuracy.weighted_share(horizon, shares, hits)
                interval = inference.wilson(share, among)
                own.estimate(measure, share.value, interval, "proportion", se=True)


def _curve(cohort: Cohort, time: float, score: RankedScore, cutoffs: Cutoffs) -> Columns:
    horizon = cohort.at(time)
    if accuracy.why_undefined(horizon) or withheld(drawing.known_rows(horizon, score)):
        return {}
    return drawing.roc_curve(horizon, score, list(cutoffs.values()))


def _add_concordances(findings: Findings, cohort: Cohort, until: float, level: float) -> None:
    """Harrell's over all follow-up, and Uno's up to a time. A competing event censors here."""
    is_event, times = cohort.is_event, cohort.censoring.times
    stages = 2 * cohort.censoring.step + ~is_event
    is_compared = is_event & (stages < stages[-1])
    horizon = cohort.at(until)
    lacking = {
        "concordance": None if is_compared.any() else NO_PAIRS,
        "concordance.uno": accuracy.why_undefined(horizon),
    }
    weights = {
        "concordance": is_compared.astype(float),
        "concordance.uno": horizon.is_case / np.square(Censoring(times, ~is_event).before),
    }
    defined = {name: weights[name] for name, why in lacking.items() if not why}
    found = [
        dict(zip(defined, concordances(stages, score.grades, [*defined.values()]), strict=True))
        for score in (cohort.scores if defined else [])
    ]
    for name, why in lacking.items():
        events = {"events to compare": weights[name] > 0}
        inference = Inference.between(events, level, cohort.clusters, jackknife=True)
        estimates = [why or Linearized(*found[at][name]) for at in range(len(cohort.scores))]
        for score, estimate in zip(cohort.scores, estimates, strict=True):
            inference.add(findings.under(score.sample.curve.name), name, estimate)
        _compare(findings, name, cohort, estimates, inference)


def _compare(
    findings: Findings,
    name: str,
    cohort: Cohort,
    estimates: Sequence[Linearized | Undefined],
    inference: Inference,
) -> None:
    names = [score.sample.curve.name for score in cohort.scores]
    for (a, first), (b, second) in combinations(zip(names, estimates, strict=True), 2):
        inference.compare(findings.under(f"{a}.vs.{b}.{name}"), first, second)
