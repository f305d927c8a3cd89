"""Work out net benefit: true positives, less false ones weighted by the threshold's odds."""

import math
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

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
from roc_engine.stats import intervals
from roc_engine.stats.coarsening import Coarsening, note_withheld, withheld
from roc_engine.stats.distributions import critical_t
from roc_engine.stats.independence import effective_size, too_few
from roc_engine.stats.ranking import Floats, Ranking
from roc_engine.stats.risks import in_own_rows, note_own_rows, risks_of
from roc_engine.stats.sample import Sample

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


class _Ledger:
    """Works out what treating more or fewer of a sample's rows is worth, for each row.

    A row is one of six kinds: control or case, and treated less, the same or more. A net benefit is
    a weighted sum of the kinds' shares. Its interval combines their Wilson intervals and their
    correlations, because a normal one fails where a heavily weighted kind is rare.
    """

    def __init__(self, sample: Sample, keys: DecisionCurveKeys) -> None:
        self.keys, self.lacking = keys, too_few(sample)
        self.prevalence = keys.prevalence or np.count_nonzero(sample.is_case) / len(sample.scores)
        # A stated prevalence is no estimate, so a kind is then a share of its own group only.
        groups = np.eye(2, dtype=np.int64) if keys.prevalence else np.ones((2, 2), np.int64)
        self.among = np.kron(groups, np.ones((3, 3), np.int64))
        self.weights = [1 - keys.prevalence, keys.prevalence] if keys.prevalence else [1.0, 1.0]
        self.kinds: NDArray[Any] = 3 * sample.is_case.astype(np.int8) + 1
        self.clusters = 0
        if sample.clusters is not None:
            distinct, clusters = np.unique(sample.clusters, return_inverse=True)
            self.kinds, self.clusters = self.kinds + 6 * clusters, len(distinct)

    def benefit(
        self, change: Any, possible: list[int], odds: float
    ) -> tuple[float, Interval | Undefined]:
        """Return a policy's net benefit with its interval.

        `change` is 1 for a row that is treated, or -1, 0 or 1 against another policy.
        """
        counts = np.bincount(self.kinds + change, minlength=6 * max(self.clusters, 1))
        # Each line of `tallies` is a cluster or a kind of row, and occurs `copies` times.
        if self.clusters:
            tallies, copies = counts.reshape(-1, 6), np.ones(self.clusters, np.int64)
        else:
            tallies, copies = np.eye(6, dtype=np.int64), counts
        kinds = [3 * is_case + 1 + step for is_case in (0, 1) for step in possible]
        worth = np.outer(np.multiply([-odds, 1], self.weights), possible).ravel()
        hits, rows = tallies[:, kinds], tallies @ self.among[:, kinds]
        sizes = copies @ rows
        shares = copies @ hits / sizes
        benefit = math.fsum(worth * shares)
        if self.lacking:
            return benefit, self.lacking
        errors = (hits - shares * rows) / sizes
        covariance = errors.T * copies @ errors * copies.sum() / (copies.sum() - 1)
        if self.clusters:
            # The variance is itself estimated from few clusters, which Student's t allows for.
            level = self.keys.level
            stretch = critical_t(level, self.clusters - 1) / intervals.critical_z(level)
            effective = map(effective_size, shares, covariance.diagonal(), rows.T)
            sizes = np.array([size / stretch**2 for size in effective])
        limits = [
            intervals.binomial(share * size, size, self.keys.level, "wilson")[:2]
            for share, size in zip(shares, sizes, strict=True)
        ]
        down, up = np.sort(worth[:, None] * (np.array(limits) - shares[:, None])).T
        sds = np.sqrt(covariance.diagonal()) * np.sign(worth)
        sds[abs(sds) < 1e-14] = np.inf
        correlation = covariance / np.outer(sds, sds)
        np.fill_diagonal(correlation, 1)
        below, above = (math.sqrt(max(side @ correlation @ side, 0)) for side in (down, up))
        return benefit, Interval(benefit - below, benefit + above)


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
    for sample, own in zip(study.samples, risks, strict=True):
        _add_curve(sample.describe(findings), sample, own, _Ledger(sample, keys))
    for first, second in pairs:
        ledger, refused = (
            _Ledger(samples[first], keys),
            in_own_rows(samples[first], samples[second]),
        )
        pair = findings.under(".vs.".join(study.samples[i].curve.name for i in (first, second)))
        for name, risk in thresholds.items():
            change = (risks[first] >= risk).astype(np.int8) - (risks[second] >= risk)
            difference, interval = ledger.benefit(change, [-1, 1], _odds(risk))
            pair.estimate(f"at.{name}.difference", refused or difference, interval)
    findings.add("level", keys.level, "setting")
    findings.add(
        "interval", "wilson-t" if any(s.clusters is not None for s in samples) else "wilson", "text"
    )
    return DecisionCurveResult(findings)


def _odds(risk: Any) -> Any:
    return risk / (1 - risk)


def _add_curve(findings: Findings, sample: Sample, risks: Floats, ledger: _Ledger) -> None:
    findings.add("prevalence", ledger.prevalence, "proportion")
    refused = in_own_rows(sample)
    for name, risk in ledger.keys.named_thresholds.items():
        own, odds, treated = findings.under(f"at.{name}"), _odds(risk), risks >= risk
        own.add("threshold", risk, "setting")
        own.add("tp", np.count_nonzero(treated & sample.is_case), "count")
        own.add("fp", np.count_nonzero(treated & ~sample.is_case), "count")
        benefit, interval = ledger.benefit(treated, [1], odds)
        own.estimate("net_benefit", refused or benefit, interval)
        everyone, interval = ledger.benefit(1, [1], odds)
        if ledger.keys.prevalence:
            interval = Undefined("it follows from the stated prevalence alone")
        own.estimate("treat_all", everyone, interval)
        gain, interval = ledger.benefit(treated.astype(np.int8) - 1, [-1], odds)
        if isinstance(interval, Interval):
            interval = Interval(interval.low / odds, interval.high / odds)
        own.estimate("interventions_avoided", refused or gain / odds, interval)
    if why := withheld(sample):
        note_withheld(findings, sample.curve.name, "the drawn curve", why)
    note_own_rows(findings, sample)
    drawn = dict if why or refused else partial(_on_grid, sample, risks, ledger)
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


def _on_grid(sample: Sample, risks: Floats, ledger: _Ledger) -> Columns:
    grid = _grid(sample, ledger.keys)

    def treated(group: Floats) -> Floats:
        return np.asarray(1 - np.sort(group).searchsorted(grid) / len(group))

    gained, lost = ledger.prevalence, (1 - ledger.prevalence) * _odds(grid)
    benefit = gained * treated(risks[sample.is_case]) - lost * treated(risks[~sample.is_case])
    return {"x": grid, "y": benefit, "treat_all": gained - lost}
