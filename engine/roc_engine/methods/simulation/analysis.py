"""Repeat a simulated study, and compare what each one reports with the truth."""

import math

import numpy as np

from roc_engine.authoring import (
    Estimate,
    Estimated,
    Findings,
    Kind,
    Limits,
    Named,
    Result,
    Undefined,
    draw_studies,
    takes,
    true_auc,
    true_rates,
)
from roc_engine.methods.simulation.keys import SimulationKeys
from roc_engine.methods.simulation.studies import Studies
from roc_engine.stats import intervals
from roc_engine.stats.auc_intervals import hanley_mcneil_variance, newcombe_variance, suits_delong
from roc_engine.stats.buffers import Buffers
from roc_engine.stats.ranking import Floats
from roc_engine.stats.resampling import in_chunks
from roc_engine.stats.sample import Mask

_DRAWN_STUDIES = 100
_TOO_FEW = Undefined("fewer than two of the studies have it")


class SimulationResult(Result):
    """A simulation's values. An estimate's `se`, `low` and `high` are its Monte Carlo error."""

    n = Named[int]()
    repeats = Named[int]()
    seed = Named[int]()
    level = Named[float]()
    true_auc = Named[float]()
    auc = Estimated[Estimate | None]()
    bias = Estimated[Estimate | None]()
    best_direction_auc = Estimated[Estimate | None]()
    rejection = Estimated[Estimate]()


@takes(SimulationKeys)
def simulation(keys: SimulationKeys, limits: Limits) -> SimulationResult:
    """Simulate the coverage of intervals, and the bias of a cut-off chosen from the data.

    References
    ----------
    Morris, White and Crowther (2019), Stat Med 38:2074, for the Monte Carlo errors.

    >>> result = simulation(simulate={"cases": 30, "controls": 30, "auc": 0.95})
    >>> result["coverage.delong"] < 0.9 < result["coverage.logit"]
    True
    """
    population, rules = keys.simulate, keys.rules
    cells = population.size * len(population.markers)
    limits.require("cutoffs", len(rules), "cut-offs", "cutoffs")
    limits.require("curves", len(population.markers), "scores", "simulate")
    limits.require("rows", population.size, "rows", "simulate")
    limits.require("cells", cells, "scores in all", "simulate")
    limits.require("resamples", keys.repeats, "repeats", "repeats")
    draws = (cells + population.size * len(rules)) * keys.repeats
    limits.require("draws", draws, "rows × repeats × (scores + cut-offs)", "repeats")
    stream = "repeats" if population.seed is None else f"repeats/{population.seed}"
    buffers = Buffers()

    def analyse(first: int, count: int) -> Floats:
        scores, is_case = draw_studies(population, keys.seed, stream, first, count, keys.score)
        studies = Studies.of(scores, is_case, buffers)
        return np.hstack([studies.areas(), *map(studies.cutoff, rules.values())])

    m, n, auc, se, z, *cuts = in_chunks(keys.repeats, cells, analyse).T
    findings = Findings("simulation")
    findings.add("n", population.size, "count")
    if population.sizes == "fixed":
        findings.add("cases", population.case_count, "count")
        findings.add("controls", population.size - population.case_count, "count")
    findings.add("prevalence", population.share, "proportion")
    findings.add("repeats", keys.repeats, "count")
    findings.add("seed", keys.seed, "setting")
    findings.add("level", keys.level, "setting")
    _add_auc(findings, keys, m, n, auc, se)
    _add_rate(findings, "rejection", z > intervals.critical_z(keys.level), keys.level)
    for place, name in enumerate(rules):
        thresholds, tp, tn = cuts[3 * place : 3 * place + 3]
        _add_cutoff(findings.under(f"at.{name}"), keys, thresholds, np.c_[tp, m], np.c_[tn, n])
    return SimulationResult(findings)


def _add_mean(findings: Findings, name: str, values: Floats, level: float, kind: Kind) -> None:
    """Add the mean over the studies that have the value."""
    values = values[~np.isnan(values)]
    if len(values) < 2:
        findings.estimate(name, _TOO_FEW, _TOO_FEW, kind, se=True)
        return
    mean, se = float(values.mean()), float(values.std(ddof=1)) / math.sqrt(len(values))
    findings.estimate(name, mean, intervals.wald(mean, se, level), kind, se=True)


def _add_rate(findings: Findings, name: str, happened: Mask, level: float) -> None:
    hits, total = int(np.count_nonzero(happened)), len(happened)
    se = math.sqrt(hits * (total - hits) / total**3)
    interval = intervals.binomial(hits, total, level, "wilson")._replace(se=se)
    findings.estimate(name, hits / total, interval, "proportion", se=True)


def _add_auc(
    findings: Findings, keys: SimulationKeys, m: Floats, n: Floats, auc: Floats, se: Floats
) -> None:
    truth, level = true_auc(keys.simulate, keys.score), keys.level
    findings.add("true_auc", truth, "bounded")
    _add_mean(findings, "auc", auc, level, "bounded")
    _add_mean(findings, "bias", auc - truth, level, "bounded")
    _add_mean(findings, "best_direction_auc", np.maximum(auc, 1 - auc), level, "bounded")
    exists, critical = ~np.isnan(se), intervals.critical_z(level)
    with np.errstate(divide="ignore", invalid="ignore"):
        # An interval holds the truth if that is few enough standard errors away, on its own scale.
        log_odds_ratio = np.log(auc * (1 - truth) / ((1 - auc) * truth))
        errors = {
            "delong": (auc - truth) / se,
            "logit": log_odds_ratio * auc * (1 - auc) / se,
            "hanley_mcneil": (auc - truth) / np.sqrt(hanley_mcneil_variance(auc, m, n)),
        }
        by_score = (auc - truth) ** 2 <= critical**2 * newcombe_variance(truth, m, n)
    by_score &= exists | (np.isin(auc, (0, 1)) & (np.minimum(m, n) > 1))
    by_delong, by_logit = (abs(errors[name]) <= critical for name in ("delong", "logit"))
    by_default = np.where(suits_delong(auc, m, n), by_delong, by_logit | by_score)
    _add_rate(findings, "coverage.auto", by_default, level)
    for name, error in errors.items():
        _add_rate(findings, f"coverage.{name}", exists & (abs(error) <= critical), level)
    findings.add("no_interval", undefined := int(np.count_nonzero(~exists)), "count")
    findings.add("no_auc", np.count_nonzero(np.isnan(auc)), "count")
    if undefined:
        findings.note(
            "no-interval",
            f"In {undefined:,} of the {keys.repeats:,} studies DeLong's interval did not exist, as "
            "the variance was zero or a group had fewer than two participants. "
            "They count as misses.",
        )
    shown = np.flatnonzero(~np.isnan(auc[:_DRAWN_STUDIES]))
    margin = critical * np.nan_to_num(se[shown])
    columns = {
        "study": shown + 1,
        "auc": auc[shown],
        "low": np.maximum(auc[shown] - margin, 0),
        "high": np.minimum(auc[shown] + margin, 1),
        "covers": abs(errors["delong"][shown]) <= critical,
    }
    findings.draw("intervals", lambda: columns)


def _add_cutoff(
    findings: Findings, keys: SimulationKeys, thresholds: Floats, cases: Floats, controls: Floats
) -> None:
    """Add a cut-off's means and coverage, from each group's right calls and size by study."""
    exists, level = ~np.isnan(thresholds), keys.level
    findings.add("no_cutoff", np.count_nonzero(~exists), "count")
    truths = true_rates(keys.simulate, thresholds[exists], keys.score)
    groups = cases[exists], controls[exists]
    apparent = [group[:, 0] / group[:, 1] for group in groups]
    youden = apparent[0] + apparent[1] - 1, truths[0] + truths[1] - 1
    measures: list[tuple[str, Floats, Floats, Kind]] = [
        ("sensitivity", apparent[0], truths[0], "proportion"),
        ("specificity", apparent[1], truths[1], "proportion"),
        ("youden", *youden, "bounded"),
    ]
    for name, seen, truth, kind in measures:
        _add_mean(findings, f"{name}.apparent", seen, level, kind)
        _add_mean(findings, f"{name}.true", truth, level, kind)
        _add_mean(findings, f"{name}.optimism", seen - truth, level, kind)
    for name, group, truth in zip(("sensitivity", "specificity"), groups, truths, strict=True):
        # Few different tables occur, so each interval is worked out once.
        tables, which = np.unique(group, axis=0, return_inverse=True)
        limits = [intervals.binomial(a, b, level, keys.proportions)[:2] for a, b in tables.tolist()]
        low, high = np.reshape(limits, (-1, 2))[which.ravel()].T
        covers = np.zeros(len(exists), bool)
        covers[exists] = (low <= truth) & (truth <= high)
        _add_rate(findings, f"{name}.coverage", covers, level)
    drawn = {"apparent": youden[0][:_DRAWN_STUDIES], "true": youden[1][:_DRAWN_STUDIES]}
    findings.draw("youden", lambda: drawn)
