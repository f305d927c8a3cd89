"""Add each predictor's coefficients, odds ratios and test, and the curve of a spline."""

import math
from functools import partial

import numpy as np

from roc_engine.authoring import Columns, Findings, Interval, Undefined
from roc_engine.methods.model.fitting import Fitted
from roc_engine.methods.model.forms import PredictorForm, partners
from roc_engine.methods.model.predictors import columns_of
from roc_engine.stats import intervals
from roc_engine.stats.distributions import chi_squared_tail
from roc_engine.stats.ranking import Floats

# In standard errors. With this much bias, a 95% Wald interval covers 93%.
_TOLERATED_BIAS = 0.4
_POINTS = 61

_OUT_OF_RANGE = Undefined("one unit of the predictor is far too large a step")


def add_terms(findings: Findings, fitted: Fitted, level: float) -> None:
    forms, units = fitted.forms, iter(np.eye(len(fitted.solution)))
    _add_coefficient(findings, "intercept", fitted, next(units), level)
    for form in forms:
        steps = np.eye(len(form.endings)) * form.step
        for ending, step in zip(form.endings, steps, strict=True):
            _add_coefficient(findings, form.name + ending, fitted, next(units), level)
            if not form.is_curved:
                name = f"odds_ratio.{form.name}{ending}"
                size, interval, p, _ = _estimate(fitted, _change(forms, form, step, {}), level)
                _add_ratio(findings, name, size, interval)
                if partners(form, forms):  # then its coefficient's test is of another question
                    findings.add(f"{name}.p", p, "p")
    for form in forms:
        own, every = findings.under(f"term.{form.name}"), np.ones(len(form.endings))
        add_wald_test(own, fitted, _change(forms, form, every, None))
        if form.at is not None:
            own.add("at", form.at, "setting")
        if form.knots:
            add_wald_test(
                own.under("nonlinear"),
                fitted,
                _change(forms, form, np.append(0.0, every[1:]), None),
            )
            _add_spline(findings, fitted, form, level)


def _change(
    forms: list[PredictorForm], changed: PredictorForm, by: Floats, held: dict[str, int] | None
) -> Floats:
    """Return the weights of the coefficients in the effect of changing one predictor's columns.

    Those that it interacts with are at their reference, or at the level in `held`. If that is
    None, every coefficient that could have a share in the effect gets a weight.
    """

    def columns(form: PredictorForm) -> Floats:
        if form.name == changed.name:
            return by
        if held is None:
            return np.ones(len(form.endings))
        value = held.get(form.name, 0) if form.at is None else form.at
        return columns_of(form, np.array([value], np.float64))[:, 0]

    def weights(form: PredictorForm) -> Floats:
        if any(part.name == changed.name for part in form.parts):
            return np.kron(*map(columns, form.parts)).astype(np.float64)
        return by if form.name == changed.name else np.zeros(len(form.endings))

    return np.concatenate([[0.0], *map(weights, forms)])


def _estimate(
    fitted: Fitted, weights: Floats, level: float
) -> tuple[float, Interval, float, float]:
    """Return a sum of coefficients with its interval, its p and the bias that those allow for."""
    (size, se), bias = fitted.contrast(weights), float(weights @ fitted.biases)
    shift = bias if abs(bias) > _TOLERATED_BIAS * se else 0.0
    low, high, _ = intervals.wald(size - shift, se, level)
    interval = Interval(min(low, size), max(high, size), se)
    return size, interval, intervals.two_sided_p((size - shift) / se), shift


def _add_coefficient(
    findings: Findings, name: str, fitted: Fitted, weights: Floats, level: float
) -> None:
    size, interval, p, shift = _estimate(fitted, weights, level)
    findings.estimate(f"coefficient.{name}", size, interval, se=True)
    findings.add(f"coefficient.{name}.p", p, "p")
    findings.add(f"coefficient.{name}.bias", shift, "number")


def _add_ratio(findings: Findings, name: str, size: float, interval: Interval) -> None:
    if max(-interval.low, interval.high) > 700:
        findings.estimate(name, _OUT_OF_RANGE, _OUT_OF_RANGE)
    else:
        ratios = Interval(math.exp(interval.low), math.exp(interval.high))
        findings.estimate(name, math.exp(size), ratios)


def add_wald_test(findings: Findings, fitted: Fitted, weights: Floats) -> None:
    """Add the Wald test that every coefficient with a weight is zero."""
    positions = np.flatnonzero(weights)
    statistic = fitted.wald(positions)
    findings.add("statistic", statistic, "number")
    findings.add("df", len(positions), "count")
    findings.add("p", chi_squared_tail(statistic, len(positions)), "p")
    covariance = fitted.covariance[np.ix_(positions, positions)]
    findings.tested[findings.prefix] = fitted.coefficients[positions], covariance


def _add_spline(findings: Findings, fitted: Fitted, form: PredictorForm, level: float) -> None:
    """Add the odds ratios against `at`, for each level of a category that it interacts with."""
    for number, knot in enumerate(form.knots, 1):
        findings.add(f"term.{form.name}.knot.{number}", knot, "setting")
    curves: dict[str, dict[str, int]] = {form.name: {}}
    for other in [other for other in partners(form, fitted.forms) if other.levels][:1]:
        curves = {
            f"{form.name}.{end}": {other.name: at} for at, end in enumerate(other.level_names)
        }
    # The curve ends at the outer knots, since anything further out would tell of the extremes.
    grid = (np.geomspace if form.term.is_log else np.linspace)(
        form.knots[0], form.knots[-1], _POINTS
    )
    if form.at is not None and grid[0] < form.at < grid[-1]:
        grid[1 + abs(grid[1:-1] - form.at).argmin()] = form.at
    for name, held in curves.items():
        effect = partial(_effect, fitted, form, held, level)
        at_knots = effect(np.array(form.knots))
        for at, size in enumerate(at_knots["y"]):
            interval = Interval(at_knots["low"][at], at_knots["high"][at])
            _add_ratio(findings, f"odds_ratio.{name}.knot.{at + 1}", size, interval)
        findings.draw(f"term.{name}.curve", partial(effect, grid), aggregate=True)


def _effect(
    fitted: Fitted, form: PredictorForm, held: dict[str, int], level: float, x: Floats
) -> Columns:
    """Return the log odds ratios of the values `x` against the spline's `at`."""
    changes = columns_of(form, x) - columns_of(form, np.array([form.at]))
    changes[:, x == form.at] = 0
    found = [fitted.contrast(_change(fitted.forms, form, by, held)) for by in changes.T]
    low, high, _ = np.array([intervals.wald(size, se, level) for size, se in found]).T
    return {"x": x, "y": np.array(found)[:, 0], "low": low, "high": high}
