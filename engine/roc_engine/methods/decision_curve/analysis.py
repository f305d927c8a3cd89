"""Work out net benefit: true positives, less false ones weighted by the threshold's odds."""

from functools import partial

import numpy as np

from roc_engine.authoring import (
    Columns,
    CountedResult,
    Estimate,
    Estimated,
    Findings,
    InputError,
    Interval,
    Limits,
    Named,
    Undefined,
    Values,
    check_group_sizes,
    load_study,
    takes,
)
from roc_engine.methods.decision_curve.keys import DecisionCurveKeys
from roc_engine.methods.decision_curve.ledger import Ledger, SampledLedger, WeightedLedger, odds
from roc_engine.stats.coarsening import Coarsening, note_withheld, withheld
from roc_engine.stats.ranking import Floats, Ranking
from roc_engine.stats.risks import in_own_rows, note_own_rows, risks_of
from roc_engine.stats.sample import Mask, Sample
from roc_engine.stats.weighted import Weighted

_GRID_STEPS = 100


class Decision(Values):
    threshold = Named[float]()
    tp = Named[int]()
    fp = Named[int]()
    net_benefit = Estimated[Estimate]()
    treat_all = Estimated[Estimate]()
    interventions_avoided = Estimated[Estimate]()


class DecisionCurveResult(CountedResult):
    @property
    def at(self) -> dict[str, Decision]:
        """Return the values at each threshold, by its name."""
        return self._at(Decision)


@takes(DecisionCurveKeys)
def decision_curve(keys: DecisionCurveKeys, limits: Limits) -> DecisionCurveResult:
    """Estimate the net benefit of treating those whose predicted risk reaches a threshold.

    References
    ----------
    Vickers AJ, Elkin EB (2006). Decision curve analysis: a novel method for evaluating prediction
    models. Medical Decision Making 26:565-574.

    >>> result = decision_curve(outcome=[0, 0, 1, 1], score=[0.1, 0.6, 0.7, 0.9], thresholds=[0.5])
    >>> result["at.50.net_benefit"], result["at.50.treat_all"]
    (0.25, 0.0)
    """
    thresholds = keys.named_thresholds
    limits.require("cutoffs", len(thresholds), "thresholds", "thresholds")
    study = load_study(keys, limits)
    if any(sample.present is not None for sample in study.samples):
        raise InputError(
            "net benefits compare only on the same rows, and `missing: pairwise` gives these "
            "scores different ones. Remove it.",
            "missing",
        )
    samples = study.samples
    pairs = [(i, j) for i, j in study.pairs() if study.are_paired(samples[i], samples[j])]
    passes = len(thresholds) * sum(len(samples[first].scores) for first, _ in pairs)
    limits.require("draws", passes, "rows × thresholds × pairs of scores", "thresholds")
    findings = Findings("decision-curve")
    study.describe(findings)
    risks = [risks_of(sample, "decision-curve") for sample in study.samples]
    ledgers = []
    for sample, own_risks in zip(samples, risks, strict=True):
        own, weighted = sample.describe(findings), Weighted.of(sample, study, keys)
        if weighted:
            weighted.describe(own, keys)
        kind = SampledLedger if sample.sampling else WeightedLedger
        ledgers.append(kind(weighted, keys) if weighted else Ledger(sample, keys))
        _add_curve(own, sample, own_risks, ledgers[-1])
    for first, second in pairs:
        pair = findings.under(".vs.".join(samples[i].curve.name for i in (first, second)))
        for name, risk in thresholds.items():
            policies = risks[first] >= risk, risks[second] >= risk
            refused = _refused(samples[first], policies[0]) or _refused(
                samples[second], policies[1]
            )
            difference, interval = ledgers[first].benefit(*policies, risk)
            pair.estimate(f"at.{name}.difference", refused or difference, interval)
    findings.add("level", keys.level, "setting")
    findings.add(
        "interval", "wilson-t" if any(s.clusters is not None for s in samples) else "wilson", "text"
    )
    return DecisionCurveResult(findings)


def _refused(sample: Sample, treated: Mask) -> Undefined | None:
    """Say why the net benefit of treating these rows is not given, if it is not."""
    telling = sample.sampling.withheld(sample.is_case, treated) if sample.sampling else None
    return in_own_rows(sample) or telling


def _add_curve(findings: Findings, sample: Sample, risks: Floats, ledger: Ledger) -> None:
    findings.add("prevalence", ledger.prevalence, "proportion")
    for name, risk in ledger.keys.named_thresholds.items():
        own, treated = findings.under(f"at.{name}"), risks >= risk
        own.add("threshold", risk, "setting")
        own.add("tp", np.count_nonzero(treated & sample.is_case), "count")
        own.add("fp", np.count_nonzero(treated & sample.is_control), "count")
        refused = _refused(sample, treated)
        benefit, interval = ledger.benefit(treated, False, risk)
        own.estimate("net_benefit", refused or benefit, interval)
        everyone, interval = ledger.benefit(True, False, risk)
        if ledger.keys.prevalence:
            interval = Undefined("it follows from the stated prevalence alone")
        own.estimate("treat_all", everyone, interval)
        gain, interval = ledger.benefit(treated, True, risk)
        if isinstance(interval, Interval):
            interval = Interval(interval.low / odds(risk), interval.high / odds(risk))
        avoided = gain if isinstance(gain, Undefined) else gain / odds(risk)
        own.estimate("interventions_avoided", refused or avoided, interval)
    if why := withheld(sample):
        note_withheld(findings, sample.curve.name, "the drawn curve", why)
    note_own_rows(findings, sample)
    drawn = dict if why or in_own_rows(sample) else partial(_on_grid, sample, risks, ledger)
    findings.draw("curve", drawn, aggregate=True)
    check_group_sizes(findings, sample.curve)


def _grid(sample: Sample, keys: DecisionCurveKeys) -> Floats:
    start, end = keys.span
    named = [risk for risk in keys.named_thresholds.values() if start <= risk <= end]
    if not sample.curve.is_coarse:
        # Rounded, so that the grid's 0.07 is the 0.07 that a file has.
        inner = np.linspace(start, end, _GRID_STEPS + 1)[1:-1].round(12)
        return np.union1d(inner, [start, end, *named])
    # Each jump of the curve is someone's risk and outcome.
    coarsening = Coarsening(Ranking(sample))
    allowed = coarsening.around(named)
    stops = {risk: coarsening.position(risk) for risk in (start, end, *named)}
    stops |= coarsening.round_thresholds()
    for risk, position in coarsening.round_thresholds(5).items():
        # A second stop between the same two people would narrow down their risks.
        if position not in stops.values():
            stops[risk] = position
    kept = [risk for risk, at in stops.items() if start <= risk <= end and at in allowed]
    return np.array(sorted(kept), float)


def _on_grid(sample: Sample, risks: Floats, ledger: Ledger) -> Columns:
    grid = _grid(sample, ledger.keys)
    true, false = ledger.treated(risks, grid)
    benefit, prevalence = true - false * odds(grid), ledger.prevalence
    if isinstance(ledger, SampledLedger | WeightedLedger) and sample.curve.is_coarse:
        benefit = benefit.round(4)  # all its digits would tell the weights within a step
    columns = {"x": grid, "y": benefit, "treat_all": prevalence - (1 - prevalence) * odds(grid)}
    return {name: column[~np.isnan(benefit)] for name, column in columns.items()}
