"""The covariate-adjusted ROC curve of Janes and Pepe (2009).

A linear model among the controls says what score to expect of each participant. The curve is that
of the residuals, and each bootstrap resample fits the model again.
"""

import math
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from roc_engine.authoring import Columns, Findings, InputError, Limits, Undefined
from roc_engine.methods.roc.listings import drawn_curve
from roc_engine.methods.roc.stops import Stops
from roc_engine.stats import auc_intervals, intervals
from roc_engine.stats.coarsening import Coarsening, withheld
from roc_engine.stats.independence import group_units, too_few
from roc_engine.stats.isolating import isolates_a_few
from roc_engine.stats.ranking import Counts, Floats, Ranking
from roc_engine.stats.resampling import Draw, Resampler
from roc_engine.stats.sample import Sample

# With fewer, the model fits the controls' noise, and their residuals are too small.
CONTROLS_PER_TERM = 10
# Residuals tie if they differ by less than this share of the scores' range: that is rounding.
_TIED = 1e-11


class _OutcomeGroup(NamedTuple):
    """Cases or controls, in the order in which a resample counts them."""

    terms: Floats  # a column for each, the intercept included
    scores: Floats


def add_adjusted(findings: Findings, stops: Stops, level: float, resampler: Resampler) -> None:
    """Add `adjusted.auc`, the adjusted curve, and how each covariate was modelled."""
    ranking, sample, own = stops.ranking, stops.ranking.sample, findings.under("adjusted")
    scores = _measurements(sample)
    for place, column in enumerate(sample.variables.each("adjust").values(), 1):
        own.add(f"form.{place}", "linear" if column.labels is None else "categories", "text")
    if isinstance(terms := _terms(sample, resampler.limits), Undefined):
        own.estimate("auc", terms, terms, "bounded", se=True)
        own.draw("curve", dict, aggregate=True)
        return
    resampler.require(terms.size)
    clusters = [] if sample.clusters is None else [sample.clusters]
    order = np.lexsort([*terms.T, *clusters, sample.oriented(sample.scores), ~sample.is_case])
    cases, controls = (
        _OutcomeGroup(terms[rows], scores[rows]) for rows in np.split(order, [ranking.m])
    )

    def aucs(draw: Draw) -> Floats:
        counts = zip(draw.cases, draw.controls, strict=True)
        return np.array([_auc(cases, controls, *each) for each in counts])

    auc = float(aucs(Draw.observed(ranking))[0])
    resampled = too_few(sample) or resampler.bootstrap([ranking], aucs)
    variance = resampled if isinstance(resampled, Undefined) else _variance(resampled)
    limits, se, _ = auc_intervals.default_interval(
        auc, auc_intervals.standard_error(auc, variance), sample, level
    )
    auc_intervals.AucInterval(limits, se, "bootstrap").add_to(own, auc)

    def curve() -> Columns:
        residuals = scores - terms @ _fit(controls, np.ones(ranking.n, np.int64))
        ranked = replace(sample, scores=_without_noise(residuals), direction="higher")
        if not sample.curve.is_coarse:
            return drawn_curve(Stops(Ranking(ranked)))
        # The two orders may be nearly alike, and cuts at other places would single people out.
        return {} if withheld(sample) else Coarsening(Ranking(ranked)).curve_near(stops.allowed)

    own.draw("curve", curve, aggregate=True)


def _measurements(sample: Sample) -> Floats:
    """Return the oriented scores, scaled to lie between 0 and 1."""
    scores = sample.oriented(sample.scores).astype(float)
    unfit = {
        "is a rating in words": bool(sample.levels),
        "has values beyond a limit of detection": bool(sample.excluded.limits),
        "has an infinite value": not math.isfinite(np.ptp(scores)),
    }
    if problem := next((problem for problem, is_so in unfit.items() if is_so), None):
        raise InputError(
            f"`adjust` needs a number for every score, and `{sample.curve.score}` {problem}. "
            "Make a column of numbers with `define`, or use `subgroups`.",
            "adjust",
        )
    return np.asarray((scores - scores.min()) / (np.ptp(scores) or 1))


def _terms(sample: Sample, limits: Limits) -> Floats | Undefined:
    """Return the model's matrix, or why the controls cannot give its coefficients."""
    columns, is_control = [np.ones(len(sample.scores))], ~sample.is_case
    lacks_controls = False
    for covariate in sample.variables.each("adjust").values():
        values = covariate.values
        if covariate.labels is None:
            if not math.isfinite(spread := np.ptp(values := values.astype(float))):
                raise InputError(f"`{covariate.name}` has an infinite value.", "adjust")
            columns += [(values - values[is_control].mean()) / spread] if spread else []
            continue
        used = np.unique(values)
        limits.require("curves", len(used), f"categories of `{covariate.name}`", "adjust")
        lacks_controls |= np.bincount(values[is_control], minlength=used[-1] + 1)[used].min() < 2
        columns += [values == code for code in used[1:]]
    terms, fewest = np.column_stack(columns), sample.curve.smallest_group
    # This comes first, as whether the controls suffice would tell the outcomes of those few.
    if isolates_a_few(terms, fewest, sample.clusters):
        raise InputError(
            f"the covariates set fewer than {fewest} people apart, as a rare level does, so the "
            "adjusted results would show their outcomes. Merge levels by `recode` under `define`, "
            "or add `publish: exact` if those may be shown.",
            "adjust",
        )
    if lacks_controls:
        return Undefined("a category of a covariate has fewer than two controls")
    if group_units(sample)[1] < CONTROLS_PER_TERM * (len(columns) - 1):
        return Undefined(f"there are fewer than {CONTROLS_PER_TERM} controls for each coefficient")
    if np.linalg.matrix_rank(terms[is_control], rtol=1e-5) < len(columns):
        return Undefined("among the controls, a covariate is constant or follows from the others")
    return terms


def _fit(controls: _OutcomeGroup, counts: Counts) -> Floats:
    """Return the least-squares coefficients. A resample may lack a category, and so its term."""
    weighted = controls.terms.T * counts
    fit = np.linalg.lstsq(weighted @ controls.terms, weighted @ controls.scores, 1e-13)
    return np.asarray(fit[0], np.float64)


def _auc(
    cases: _OutcomeGroup, controls: _OutcomeGroup, case_counts: Counts, control_counts: Counts
) -> float:
    """Return the AUC of the residuals, with each participant counted so many times."""
    coefficients = _fit(controls, control_counts)
    of_cases, of_controls = (
        np.sort((rows.scores - rows.terms @ coefficients).repeat(counts))
        for rows, counts in ((cases, case_counts), (controls, control_counts))
    )
    wins = sum(int(of_controls.searchsorted(of_cases + slack).sum()) for slack in (-_TIED, _TIED))
    pairs = len(of_cases) * len(of_controls)
    return wins / (2 * pairs) if pairs else math.nan


def _variance(resampled: Floats) -> float | Undefined:
    aucs = intervals.usable(resampled)
    return aucs if isinstance(aucs, Undefined) else float(np.var(aucs - aucs[0], ddof=1))


def _without_noise(residuals: Floats) -> Floats:
    """Rank the residuals, with one rank for those that tie."""
    order = residuals.argsort()
    ranks = np.empty(len(order))
    ranks[order] = np.cumsum(np.diff(residuals[order], prepend=-np.inf) > _TIED)
    return ranks
