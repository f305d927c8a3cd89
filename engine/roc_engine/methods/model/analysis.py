"""Combine predictors by logistic regression, and test what more of them add."""

from typing import Any

import numpy as np
from msgspec.structs import replace

from roc_engine.authoring import (
    Columns,
    CompleteRows,
    CountedResult,
    Curve,
    Estimate,
    Estimated,
    Findings,
    FittedEquation,
    InputError,
    Limits,
    Undefined,
    load_rows,
    split_outcome,
    takes,
    verdict,
    with_apparent,
)
from roc_engine.methods.model.fitting import Fitted, count_coefficients, fit_model
from roc_engine.methods.model.keys import ModelKeys
from roc_engine.methods.model.likelihood_ratio import add_test, overall_p
from roc_engine.methods.model.optimism import Refits, refit
from roc_engine.methods.model.performance import add_performance, mean_of
from roc_engine.methods.model.predictors import Predictor, read_predictors
from roc_engine.methods.model.terms import add_terms, add_wald_test
from roc_engine.stats.coarsening import Coarsening, withheld
from roc_engine.stats.intervals import expit
from roc_engine.stats.ranking import Ranking
from roc_engine.stats.sample import RowIdentity, Sample, Study
from roc_engine.stats.thinning import thinned

FEW_EVENTS = 10  # for each coefficient
# Each refit has a fixed cost, which is about that of so many rows.
_LEAST_ROWS = 2000


class ModelResult(CountedResult):
    auc = Estimated[Estimate]()

    @property
    def risk(self) -> str:
        """Return the fitted equation. As another analysis's `score`, it applies the model."""
        equation: str = self["risk"]
        return equation

    def __getitem__(self, name: str) -> Any:
        value = super().__getitem__(name)
        if name in ("risk", "base.risk") and self.samples:
            value = FittedEquation(value)
            assert isinstance(self.inputs, ModelKeys)
            models = (form.model for form in self.inputs.forms.values() if form.model)
            earlier = (rows for model in models for rows in model.fitted_rows)
            value.rows, value.table = (self.samples[name != "risk"], *earlier), self.inputs
        return value


@takes(ModelKeys)
def model(keys: ModelKeys, limits: Limits) -> ModelResult:
    """Fit a logistic regression, correct its AUC for optimism, and test any added predictors.

    References
    ----------
    Harrell FE, Lee KL, Mark DB (1996). Multivariable prognostic models: issues in developing
    models, evaluating assumptions and adequacy, and measuring and reducing errors. Statistics in
    Medicine 15:361-387.

    Efron B, Tibshirani R (1997). Improvements on cross-validation: the .632+ bootstrap method.
    Journal of the American Statistical Association 92:548-560.

    Cordeiro GM (1983). Improved likelihood ratio statistics for generalized linear models. Journal
    of the Royal Statistical Society B 45:404-413.

    Cordeiro GM, McCullagh P (1991). Bias correction in generalized linear models. Journal of the
    Royal Statistical Society B 53:629-643.

    Firth D (1993). Bias reduction of maximum likelihood estimates. Biometrika 80:27-38.

    >>> result = model(dataset="wdbc", predictors=["mean_radius"], added=["log(mean_texture)"])
    >>> round(result["base.auc"], 4), result["added.df"]
    (0.9375, 1)
    """
    rows = _load(keys, limits)
    predictors, sample = _in_canonical_order(rows, keys)
    size = count_coefficients(predictors)
    _check_size(sample, size, keys, limits)
    _require_new_people(predictors, sample)
    full = fit_model(predictors, sample.is_case, keys.penalty is not None)

    findings = Findings("model")
    sample = replace(sample, scores=full.risks, model=full.equation)
    Study([sample], excluded=rows.excluded).describe(findings)
    sample.describe(findings)
    findings.add("prevalence", sample.is_case.mean(), "proportion")
    findings.add("level", keys.level, "setting")
    findings.add("seed", keys.seed, "setting")
    findings.add("resamples", keys.resamples, "count")
    _add_events(findings, sample, size)
    add_terms(findings, full, keys.level)
    refits = _add_model(findings, full, sample, keys)
    if not full.is_penalized and isinstance(mean_of(refits.optimism), Undefined):
        advice = "Too many resamples are separated to correct the AUC. Add `penalty: firth`."
        findings.note("separated-resamples", "", advice=advice)
    if keys.added:
        base = fit_model(predictors[: len(keys.predictors)], sample.is_case, full.is_penalized)
        base_curve = replace(sample.curve, name="base")
        findings.samples.append(replace(sample, curve=base_curve, scores=base.risks))
        base_refits = _add_model(findings.under("base"), base, sample, keys)
        if keys.imputation is None:
            add_test(findings.under("added"), full, base, sample.is_case)
        else:  # likelihood ratios could be pooled only from their sizes, which loses much power
            is_added = np.arange(len(full.basis)) >= len(base.basis)
            add_wald_test(findings.under("added"), full, is_added.astype(np.float64))
        gain = Ranking(sample).auc - Ranking(replace(sample, scores=base.risks)).auc
        findings.add("added.gain", gain, "bounded")
        optimism = refits.optimism - base_refits.optimism
        findings.add("corrected.gain", mean_of(gain - optimism), "bounded")
    return ModelResult(findings)


def _load(keys: ModelKeys, limits: Limits) -> CompleteRows:
    try:
        return load_rows(keys, limits)
    except InputError as error:
        fault = error.faults[0]
        form = keys.forms.get(fault.key)
        if form is None or ":" not in form.term.column or "no column" not in fault.message:
            raise
        hint = "For an interaction, list each of its two predictors by itself as well."
        raise InputError(f"{fault.message} {hint}", *fault.key) from None


def _require_new_people(predictors: list[Predictor], sample: Sample) -> None:
    """Refuse an existing model in its own rows, where no bootstrap would see its optimism."""
    for predictor in (each for each in predictors if each.form.model):
        applied = replace(sample, scores=expit(predictor.values), model=predictor.form.model)
        if with_apparent(Study([applied])).samples[0].curve.is_apparent:
            raise InputError(
                "the existing model was fitted to some or all of these people, so it would look "
                "better than it is. Update it in new people, or list its predictors instead.",
                *predictor.key,
            )


def _in_canonical_order(rows: CompleteRows, keys: ModelKeys) -> tuple[list[Predictor], Sample]:
    """Sort by outcome and predictors, so that no sum or resample depends on the table's order."""
    predictors, read = read_predictors(rows, keys), rows.read
    outcome = split_outcome(read, keys)
    is_case = outcome.is_positive[rows.picks]
    order = np.lexsort([*(predictor.values for predictor in predictors), is_case])
    positive, negative = " or ".join(outcome.positive), " or ".join(outcome.negative)
    sample = Sample(
        Curve("", "Model", "risk", positive, negative, rows.smallest_group),
        np.zeros(len(order)),
        is_case[order],
        excluded=rows.excluded,
        rows=RowIdentity(read.identity, read.kept, len(read), rows.picks),
    )
    return [predictor.take(order) for predictor in predictors], sample


def _check_size(sample: Sample, coefficients: int, keys: ModelKeys, limits: Limits) -> None:
    if why := withheld(sample):
        raise InputError(
            f"there are too few events for a model that keeps them private: {why.reason}.",
            "predictors",
        )
    rows = len(sample.is_case)
    limits.require("cells", rows * coefficients, "rows times coefficients", "predictors")
    limits.require("resamples", keys.resamples, "resamples", "resamples")
    # A refit takes about as long as this many resamples of an AUC.
    cost = (10 + 2 * coefficients + coefficients**2 // 20) * (2 if keys.added else 1)
    cost *= 2 + coefficients // 2 if keys.penalty else 1
    draws = max(rows, _LEAST_ROWS) * keys.resamples * cost
    limits.require("draws", draws, "draws, counting the work of each refit,", "resamples")


def _add_events(findings: Findings, sample: Sample, coefficients: int) -> None:
    cases = int(np.count_nonzero(sample.is_case))
    events, group = min((cases, "cases"), (len(sample.is_case) - cases, "controls"))
    findings.add("coefficients", coefficients, "count")
    findings.add("events_per_coefficient", events / coefficients, "number")
    warning = (
        f"There are few events for a model of this size: {events:,} {group}, which is fewer than "
        f"{FEW_EVENTS} for each coefficient. The odds ratios are likely to be too extreme, and "
        "even the corrected AUC may be too high."
    )
    passed = f"There are at least {FEW_EVENTS} cases and controls for each coefficient."
    is_few = events < FEW_EVENTS * coefficients
    findings.notes.append(verdict("few-events", sample.curve, is_few, warning, passed))


def _add_model(findings: Findings, fitted: Fitted, sample: Sample, keys: ModelKeys) -> Refits:
    ranking = Ranking(replace(sample, scores=fitted.risks))
    refits = refit(fitted, sample.is_case, keys.resamples, keys.seed)
    add_performance(findings, ranking, refits, overall_p(fitted, sample.is_case), keys.level)
    findings.add("risk", str(fitted.equation), "text")
    findings.draw("curve", lambda: _curve(ranking), aggregate=True)
    return refits


def _curve(ranking: Ranking) -> Columns:
    if ranking.sample.curve.is_coarse:
        return Coarsening(ranking).curve()
    pooled = ranking.pooled
    x, y = 1 - pooled.controls_below / ranking.n, 1 - pooled.cases_below / ranking.m
    return thinned(np.append(x, 0)[::-1], np.append(y, 0)[::-1])
