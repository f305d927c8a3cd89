"""Analyse a score against a censored time to an event, by weighting for censoring."""

from collections.abc import Sequence
from functools import partial
from itertools import combinations

from msgspec import structs

from roc_engine.authoring import CHOSEN_WARNING, Columns, Findings, Limits, Undefined, stored, takes
from roc_engine.methods.time_dependent import accuracy, checks, drawing
from roc_engine.methods.time_dependent.cohort import Cohort, RankedScore, load_cohort
from roc_engine.methods.time_dependent.concordance import Concordances
from roc_engine.methods.time_dependent.inference import Inference
from roc_engine.methods.time_dependent.keys import TimeDependentKeys
from roc_engine.methods.time_dependent.result import TimeDependentResult
from roc_engine.stats.coarsening import withheld
from roc_engine.stats.horizon import Horizon
from roc_engine.stats.printing import score_text, threshold_value
from roc_engine.stats.sample import count_clusters
from roc_engine.stats.weighted import Linearized

NO_PAIRS = Undefined("nobody is followed beyond another's event")

_APPARENT = Undefined("a model was fitted to these participants, which flatters it")

Cutoffs = dict[str, float]

_BIASED_BY_DROPOUT = Undefined(
    "dropout that depends on a score biases Harrell's C, and Uno's C allows for it"
)


@takes(TimeDependentKeys)
def time_dependent(keys: TimeDependentKeys, limits: Limits) -> TimeDependentResult:
    """Estimate the AUC at each horizon and the concordance, with censoring and competing events.

    A case has had the event by the horizon. A control is followed to it without the event, or has
    had a competing event. Both are weighted by the inverse of their chance of being uncensored.

    References
    ----------
    Blanche P, Dartigues JF, Jacqmin-Gadda H (2013). Estimating and comparing time-dependent areas
    under receiver operating characteristic curves for censored event times with competing risks.
    Statistics in Medicine 32:5381-5397.

    Uno H, Cai T, Pencina MJ, D'Agostino RB, Wei LJ (2011). On the C-statistics for evaluating
    overall adequacy of risk prediction procedures with censored survival data. Statistics in
    Medicine 30:1105-1117.

    Wolbers M, Blanche P, Koller MT, Witteman JCM, Gerds TA (2014). Concordance for prognostic
    models with competing risks. Biostatistics 15:526.

    Datta S, Bandyopadhyay D, Satten GA (2010). Inverse probability of censoring weighted
    U-statistics for right-censored data. Scandinavian Journal of Statistics 37:680-700.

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
        horizon = cohort.at(time)
        _add_horizon(findings, name, horizon, cohort, cutoffs, keys)
        checks.check_horizon(findings, cohort, horizon, keys.time_words(time))
    _add_origins(findings, cohort, keys)
    _add_concordances(findings, cohort, horizon, keys)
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
    findings.add("controls_followed", "to", "text")
    findings.add("competing_as", "controls", "text")
    if cohort.clusters is not None:
        findings.add("clusters", count_clusters(cohort.clusters), "count")
    for score in cohort.scores:
        findings.curves.append(score.sample.curve)
        score.sample.note_apparent(findings)
        findings.under(score.sample.curve.name).add("direction", score.sample.direction, "text")


def _add_horizon(
    findings: Findings,
    name: str,
    horizon: Horizon,
    cohort: Cohort,
    cutoffs: list[Cutoffs],
    keys: TimeDependentKeys,
) -> None:
    time, shared = keys.named_horizons[name], findings.under(f"at.{name}")
    cases, controls = horizon.is_case.sum(), horizon.is_control.sum()
    shared.add("time", time, "setting")
    shared.add("cases", cases, "count")
    shared.add("controls", controls, "count")
    shared.add("followed", horizon.followed, "count")
    shared.add("competing", controls - horizon.followed, "count")
    shared.add("censored", len(cohort.rows) - cases - controls, "count")
    shared.add("censoring", "cox" if horizon.cox else "kaplan-meier", "text")

    why = accuracy.why_undefined(horizon)
    inference = accuracy.inference_at(horizon, cohort, keys)
    areas = [why or accuracy.auc(horizon, score) for score in cohort.scores]
    for score, area, own_cutoffs in zip(cohort.scores, areas, cutoffs, strict=True):
        own = findings.under(score.sample.curve.name).under(f"at.{name}")
        inference.of_auc(area).add_to(own, area if isinstance(area, Undefined) else area.value)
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
            for measure in ("sensitivity", "specificity", "ppv", "npv"):
                own.estimate(measure, why, why, "proportion", se=True)
    elif cutoffs:
        ranking = accuracy.ranking_at(horizon, score)
        for name, threshold in cutoffs.items():
            own = findings.under(f"at.{name}")
            own.put("threshold", threshold_value(threshold, [ranking], score_text(threshold), True))
            is_positive = accuracy.positives(score, ranking, threshold)
            for measure, (among, hits) in accuracy.measures(horizon, is_positive).items():
                if among.any():
                    share = accuracy.weighted_share(horizon, among, hits)
                    interval = inference.wilson(share, among)
                    own.estimate(measure, share.value, interval, "proportion", se=True)
                else:
                    side = "positive" if measure == "ppv" else "negative"
                    why = Undefined(f"no case or control is {side}")
                    own.estimate(measure, why, why, "proportion", se=True)


def _curve(cohort: Cohort, time: float, score: RankedScore, cutoffs: Cutoffs) -> Columns:
    horizon = cohort.at(time)
    if accuracy.why_undefined(horizon) or withheld(drawing.known_rows(horizon, score)):
        return {}
    return drawing.roc_curve(horizon, score, list(cutoffs.values()))


def _add_concordances(
    findings: Findings, cohort: Cohort, horizon: Horizon, keys: TimeDependentKeys
) -> None:
    """Add Harrell's C over all follow-up, and Uno's up to this horizon."""
    no_uno = accuracy.why_undefined(horizon)
    pairs = Concordances(cohort.is_event, horizon, with_uno=not no_uno)
    no_pairs = None if pairs.compared[0].any() else NO_PAIRS
    found = [[] if no_pairs else pairs.of(score.grades) for score in cohort.scores]
    no_harrell = no_pairs or (_BIASED_BY_DROPOUT if horizon.cox else None)
    lacking = {"concordance": no_harrell, "concordance.uno": no_uno}
    for at, (name, why) in enumerate(lacking.items()):
        events = {} if why else {"events to compare": pairs.compared[at]}
        inference = Inference.between(events, keys, cohort.clusters, jackknife=True)
        estimates = [why or own[at] for own in found]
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
    curves = [score.sample.curve for score in cohort.scores]
    for (a, first), (b, second) in combinations(zip(curves, estimates, strict=True), 2):
        own = findings.under(f"{a.name}.vs.{b.name}.{name}")
        inference.compare(own, _APPARENT if a.is_apparent or b.is_apparent else first, second)
