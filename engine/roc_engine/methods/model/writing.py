"""Write a fitted model as an equation that needs nothing but the predictors' columns."""

import math
from collections.abc import Iterator
from itertools import product

import numpy as np

from roc_engine.authoring import Equation, Term, risks, term_values
from roc_engine.methods.model.forms import PredictorForm
from roc_engine.methods.model.predictors import Predictor
from roc_engine.methods.model.splines import spline_terms
from roc_engine.stats.ranking import Floats

# Each term keeps about this many decimals of the log odds. That is far more than any result
# shows, and far fewer than two machines agree on, so the text is the same on both.
_DECIMALS = 9


def equation_of(predictors: list[Predictor], coefficients: Floats) -> Equation:
    """Round the coefficients, and multiply out splines, interactions and an existing model."""
    intercept, *rest = coefficients.tolist()
    sizes, constants = iter(rest), [round(intercept, _DECIMALS)]
    shares, existing = dict[Term, list[float]](), dict[Term, float]()
    for predictor in predictors:
        form = predictor.form
        shares |= {term: [] for term in _levels(form)}
        typical = abs(predictor.columns()).mean(axis=1)
        for weights, usual in zip(_weights(form), typical, strict=True):
            size = round(next(sizes), _DECIMALS + (0 if form.levels else round(np.log10(usual))))
            if form.model:
                constants.append(size * form.model.intercept)
                existing = {term: size * weight for term, weight in weights.items()}
                continue
            for term, weight in weights.items():
                shares.setdefault(term, []).append(size * weight)
    # An existing model may know a level for which this one has no coefficient.
    categories = {each.form.term.column for each in predictors if each.form.levels}
    for term, share in existing.items():
        levels = (f for f in term.factors if f.level is not None and f.column in categories)
        if all(level in shares for level in levels):
            shares.setdefault(term, []).append(share)
    return Equation(_total(constants), {term: _total(own) for term, own in shares.items()})


def _total(shares: list[float]) -> float:
    return float(f"{math.fsum(shares):.15g}")


def _levels(form: PredictorForm) -> list[Term]:
    return [form.term._replace(level=level) for level in form.levels]


def _weights(form: PredictorForm) -> list[dict[Term, float]]:
    """Say for each coefficient which of the equation's terms it multiplies, and by how much."""
    if form.parts:
        return [
            {a._replace(times=b): first[a] * second[b] for a, b in product(first, second)}
            for first, second in product(*map(_weights, form.parts))
        ]
    if form.model:
        return [form.model.coefficients]
    if form.knots:
        return spline_terms(form.term, form.knots)
    return [{term: 1.0} for term in _levels(form)[1:] or [form.term]]


def risks_of(equation: Equation, predictors: list[Predictor]) -> Floats:
    """Work out the risks from the equation, as any other analysis of these rows would."""
    return risks(equation, dict(factor for each in predictors for factor in _factors(each)))


def _factors(predictor: Predictor) -> Iterator[tuple[Term, Floats]]:
    form, values = predictor.form, predictor.values
    yield from predictor.factors.items()
    for code, term in enumerate(_levels(form)):
        yield term, np.equal(values, code).astype(np.float64)
    if not (form.levels or form.parts or form.model):
        for term in (form.term._replace(knot=knot) for knot in (None, *form.knots)):
            yield term, term_values(term, values)
