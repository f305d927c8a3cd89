"""Cut-offs: given, carried from another sample, or chosen from the data."""

import math

from roc_engine.authoring import (
    CHOSEN_WARNING,
    CRITERIA,
    Findings,
    InputError,
    Rule,
    Undefined,
    Value,
    Withheld,
    agreed,
    aliases,
    as_number,
    group_label,
    group_name,
    identifiers,
    score_name,
    stored,
    suggestion,
    verdict,
)
from roc_engine.methods.roc.keys import RocKeys
from roc_engine.methods.roc.optimism import add_optimism
from roc_engine.methods.roc.stops import Stops
from roc_engine.stats.choosing import choose
from roc_engine.stats.coarsening import withheld
from roc_engine.stats.extremes import add_extremes_at
from roc_engine.stats.printing import given_score, midpoint_value, score_text, threshold_value
from roc_engine.stats.ranking import Ranking
from roc_engine.stats.resampling import Resampler
from roc_engine.stats.sample import Study
from roc_engine.stats.verification import Verification
from roc_engine.stats.weighted_curve import weighed_staircase
from roc_engine.stats.weighted_table import measurer_for

# By the cut-off's name, the threshold of each curve that has a rule for it.
Thresholds = dict[str, dict[Ranking, float | Undefined]]


def add_cutoffs(
    findings: Findings,
    study: Study,
    stops: list[Stops],
    keys: RocKeys,
    resampler: Resampler,
    repeater: Resampler,
) -> Thresholds:
    """Add the table at each cut-off. `repeater` repeats the choices, to correct them."""
    rankings = [each.ranking for each in stops]
    measurer = measurer_for(keys)
    names = identifiers(keys.cutoffs, "cutoffs", "Rename the cut-off.")
    any_chosen = any_corrected = False
    thresholds: Thresholds = {name: {} for name in names}
    for cutoff, name in zip(keys.cutoffs, names, strict=True):
        if isinstance(rules := keys.cutoffs[cutoff], dict):
            for curve_name in rules:
                _curve_named(curve_name, rankings, cutoff)
        for ranking, own_stops in zip(rankings, stops, strict=True):
            if (rule := keys.rule_for(cutoff, ranking.sample.curve)) is None:
                continue
            own = findings.under(ranking.sample.curve.name).under(f"at.{name}")
            source, score = None, score_name(ranking.sample.curve)
            of_score = [each for each in rankings if score_name(each.sample.curve) == score]
            if rule.value is None:
                source = _source(rule, ranking, study, of_score, cutoff)
                threshold, equals = _choose(source, rule, keys.prevalence)
                if not isinstance(threshold, Withheld):
                    threshold, equals = agreed(keys, own.prefix, (threshold, equals))
                is_seen = source is ranking or study.share_clusters(source.sample, ranking.sample)
                origin = "chosen" if is_seen else "carried"
            else:
                threshold = given_score(rule.value, ranking, "cutoffs", cutoff, rules=[*CRITERIA])
                equals = 0
                origin = "prespecified" if rule.prespecified else rule.origin or "given"
            thresholds[name][ranking] = threshold
            own.add("origin", origin, "text")
            _add_settings(own, rule)
            if isinstance(threshold, Undefined):
                own.add("threshold", threshold, "threshold")
                own.add("midpoint", threshold, "threshold")
                measurer.add(own, threshold)
            else:
                is_exact = rule.value is not None and not rule.origin
                printed = rule.printed or (score_text(threshold) if is_exact else None)
                classified = of_score if rule.chosen_in else [ranking]
                value = threshold_value(
                    threshold, list(map(_tested, classified)), printed, rule.value is not None
                )
                own.put("threshold", value)
                own.put("midpoint", _midpoint(ranking, threshold))
                shown = as_number(value.text or "")
                own_stops.cutoffs.append(threshold if shown is None else shown)
                measurer.add_at(own, ranking, threshold, resampler)
                any_chosen |= origin == "chosen"
            add_extremes_at(own, ranking, threshold, measurer, resampler)
            if source is ranking:
                if isinstance(threshold, Withheld):
                    own.add("ties", threshold, "count")
                else:
                    _check_ties(own, ranking, rule, equals)
                if keys.optimism:
                    add_optimism(own, ranking, rule, keys, repeater, threshold)
                    any_corrected = True
    if keys.optimism and keys.optimism != "quick" and not any_corrected:
        message = "`optimism` corrects a cut-off that this block chooses, and it chooses none."
        raise InputError(f"{message} Add a rule such as `youden` to `cutoffs`.", "optimism")
    if any_chosen:
        exception = " The corrected estimates allow for it." if any_corrected else ""
        findings.note("chosen-cutoff", CHOSEN_WARNING + exception)
    return thresholds


def _add_settings(findings: Findings, rule: Rule) -> None:
    target = rule.specificity if rule.sensitivity is None else rule.sensitivity
    settings = {"target": target, "miss_cost": rule.miss_cost, "cost_prevalence": rule.prevalence}
    for name, setting in settings.items():
        if setting is not None:
            findings.add(name, setting, "setting")


def _curve_named(name: str, rankings: list[Ranking], cutoff: str) -> Ranking:
    curves = [ranking.sample.curve for ranking in rankings]
    for ranking, curve in zip(rankings, curves, strict=True):
        if name in aliases(curve):
            return ranking
    # A misspelt key of a rule looks like the name of a curve.
    hint = suggestion(
        name, [*(curve.name for curve in curves if curve.name), *Rule.__struct_fields__]
    )
    raise InputError(
        f"`{name}` is not a curve's name or a key of a rule. {hint}", "cutoffs", cutoff, name
    )


def _source(
    rule: Rule, ranking: Ranking, study: Study, rankings: list[Ranking], cutoff: str
) -> Ranking:
    """Find the sample in which a rule chooses, among the `rankings` of one score."""
    if rule.chosen_in is None:
        return ranking
    if study.paired or len(rankings) == 1:
        raise InputError("`chosen_in` needs `samples` or `group`.", "cutoffs", cutoff, "chosen_in")
    source = _curve_named(rule.chosen_in, rankings, cutoff)
    if rule.chosen_in not in (group_name(source.sample.curve), group_label(source.sample.curve)):
        raise InputError("`chosen_in` names a sample or group.", "cutoffs", cutoff, "chosen_in")
    scales = {(each.sample.direction, each.sample.levels) for each in (source, ranking)}
    if len(scales) > 1:
        raise InputError(
            f"a cut-off cannot be carried from `{rule.chosen_in}` to "
            f"`{ranking.sample.curve.name}`, whose score has another direction or other levels.",
            *("cutoffs", cutoff, "chosen_in"),
        )
    return source


def _choose(
    ranking: Ranking, rule: Rule, prevalence: float | None
) -> tuple[float | Undefined, int]:
    if why := withheld(ranking.sample):
        return why, 0
    choice = choose(weighed_staircase(ranking), rule, prevalence)
    if choice.tp[0] == 0:
        if rule.miss_cost:
            return Undefined("no usable cut-off, as it costs least to call nobody positive"), 0
        return Undefined("no usable cut-off, as none this specific detects a case"), 0
    if rule.rule and choice.tn[0] == 0:
        return Undefined("no usable cut-off, as none beats calling everybody positive"), 0
    sample = ranking.sample
    threshold = sample.measured(ranking.steps[choice.step[0]])
    if sample.sampling:
        why = sample.sampling.withheld(sample.is_case, ranking.positives(threshold))
    return why or threshold, int(choice.equals[0])


def _tested(ranking: Ranking) -> Ranking:
    """Rank all whom a cut-off's counts include, which under partial verification is everybody."""
    sample = ranking.sample
    is_partial = isinstance(sample.sampling, Verification)
    return Ranking(sample.with_unverified()) if is_partial else ranking


def _midpoint(ranking: Ranking, threshold: float) -> Value:
    midpoint = withheld(ranking.sample) or _halfway(_tested(ranking), threshold)
    if isinstance(midpoint, Undefined):
        return stored(midpoint, "threshold")
    return midpoint_value(midpoint, _tested(ranking))


def _halfway(ranking: Ranking, threshold: float) -> float | Undefined:
    if ranking.sample.levels:
        return Undefined("nothing lies between two grades")
    negative, positive = ranking.neighbours(threshold)
    if negative is None or positive is None:
        return Undefined("all scores lie on one side of the cut-off")
    if math.isinf(negative) or math.isinf(positive):
        return Undefined("a score beside the cut-off is infinite")
    midpoint = negative / 2 + positive / 2
    is_between = min(negative, positive) < midpoint < max(negative, positive)
    return midpoint if is_between else Undefined("no number lies between the scores beside it")


def _check_ties(findings: Findings, ranking: Ranking, rule: Rule, equals: int) -> None:
    findings.add("ties", equals, "count")
    if rule.miss_cost:
        alarms = "false alarm" if rule.miss_cost == 1 else "false alarms"
        best = f"the lowest cost when a miss costs {rule.miss_cost:g} {alarms}"
    elif rule.rule:
        best = f"the {CRITERIA[rule.rule]}"
    else:
        return  # only one cut-off is best at a target
    warning = f"Of the {equals} cut-offs that tie for {best}, the most sensitive is shown."
    passed = f"Only one cut-off has {best}."
    findings.notes.append(
        verdict("tied-cutoffs", ranking.sample.curve, equals > 1, warning, passed)
    )
