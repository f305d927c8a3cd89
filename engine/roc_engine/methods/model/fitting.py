"""Fit one model, or say why these rows cannot support it."""

from functools import cached_property

import numpy as np
from msgspec import Struct

from roc_engine.authoring import Equation, InputError, Term, listed, risks
from roc_engine.methods.model.predictors import Predictor
from roc_engine.stats import logistic
from roc_engine.stats.intervals import expit
from roc_engine.stats.ranking import Floats
from roc_engine.stats.sample import Mask

# A term is collinear if the earlier ones leave less than this share of its standard deviation.
_LEAST_OWN_SPREAD = 1e-5
_LARGEST = 1e130  # past this or its inverse, the square of a value or a coefficient can overflow
# In the equation, each term keeps about this many decimals of the log odds. That is far more than
# any result shows, and far fewer than two machines agree on, so the text is the same on both.
_DECIMALS = 9


class Fitted(Struct, frozen=True, dict=True):
    """A fitted model. Its terms are uncorrelated and of size 1, so that no units matter."""

    predictors: list[Predictor]
    basis: Floats  # those terms, one a row, the constant first
    solution: Floats  # their coefficients
    to_own_units: Floats  # the matrix that turns those into the intercept and the predictors' own

    @property
    def terms(self) -> list[Term]:
        return [term for predictor in self.predictors for term in predictor.estimated]

    @property
    def coefficients(self) -> Floats:
        return self.to_own_units @ self.solution

    @cached_property
    def log_odds(self) -> Floats:
        return self.solution @ self.basis

    @cached_property
    def _covariance(self) -> Floats:
        return logistic.covariance(self.basis, expit(self.log_odds))

    @property
    def standard_errors(self) -> Floats:
        return np.sqrt(np.diag(self.to_own_units @ self._covariance @ self.to_own_units.T))

    @property
    def biases(self) -> Floats:
        """Estimate each coefficient's first-order bias (Cordeiro and McCullagh 1991)."""
        risks, pulls = expit(self.log_odds), self._covariance @ self.basis
        leverages = (pulls * self.basis).sum(axis=0) * risks * (1 - risks)
        return np.asarray(self.to_own_units @ (pulls @ (leverages * (risks - 0.5))))

    @cached_property
    def _values(self) -> dict[Term, Floats]:
        return {term: each.of(term) for each in self.predictors for term in each.terms}

    @cached_property
    def equation(self) -> Equation:
        intercept, *sizes = self.coefficients.tolist()
        rounded = dict.fromkeys(self._values, 0.0)
        for term, size in zip(self.terms, sizes, strict=True):
            typical = 1 if term.level is not None else np.mean(abs(self._values[term]))
            rounded[term] = round(size, _DECIMALS + round(float(np.log10(typical))))
        return Equation(round(intercept, _DECIMALS), rounded)

    @property
    def risks(self) -> Floats:
        """Work out the risks from the equation, as any other analysis of these rows would."""
        return risks(self.equation, self._values)


def count_coefficients(predictors: list[Predictor]) -> int:
    """Count the coefficients, without the intercept."""
    return sum(len(predictor.estimated) for predictor in predictors)


def fit_model(predictors: list[Predictor], is_case: Mask) -> Fitted:
    _require_events(count_coefficients(predictors), is_case)
    for predictor in predictors:
        if predictor.values.min() == predictor.values.max():
            message = f"`{predictor.name}` is the same in every row in use. Leave it out."
            raise InputError(message, *predictor.key)
        _require_usable_scale(predictor)
        _refuse_separation(predictor, is_case)
    basis, to_own_units = _orthogonal(predictors)
    solution = logistic.fit(basis, is_case)
    if solution is None:
        raise InputError(
            f"together, {listed(each.name for each in predictors)} separate the cases from the "
            "controls, in all rows or in a part of them. With such separation the coefficients "
            "are infinite. Use fewer predictors, or more rows.",
            predictors[-1].key[0],
        )
    return Fitted(predictors, basis, solution, to_own_units)


def _require_events(coefficients: int, is_case: Mask) -> None:
    for group, rows in (("cases", is_case), ("controls", ~is_case)):
        if (size := np.count_nonzero(rows)) <= coefficients:
            raise InputError(
                f"there are too few events to fit this model: it has {coefficients + 1} "
                f"coefficients with the intercept, and the {group} number {size}. "
                "Use fewer predictors, or more rows.",
                "predictors",
            )


def _require_usable_scale(predictor: Predictor) -> None:
    size = abs(predictor.values).max()
    if not 1 / _LARGEST < size < _LARGEST:
        raise InputError(
            f"the values of `{predictor.name}` are too {'small' if size < 1 else 'large'} to "
            "compute with. Express them in another unit, so that they lie nearer to 1.",
            *predictor.key,
        )


def _refuse_separation(predictor: Predictor, is_case: Mask) -> None:
    """Name a predictor that separates the groups by itself."""
    cases, controls = predictor.values[is_case], predictor.values[~is_case]
    if predictor.is_category:
        for group, rows in (("cases", cases), ("controls", controls)):
            sizes = np.bincount(rows.astype(np.intp), minlength=len(predictor.terms))
            if not sizes.all():
                raise InputError(
                    f"there are no {group} where `{predictor.name}` is "
                    f"`{predictor.terms[sizes.argmin()].level}`. With such separation a "
                    "coefficient is infinite. Merge that level with another by `recode` under "
                    "`define`, or drop the predictor.",
                    *predictor.key,
                )
    elif cases.min() >= controls.max() or controls.min() >= cases.max():
        raise InputError(
            f"`{predictor.name}` separates the cases from the controls by itself. With such "
            "separation its coefficient is infinite. Check that it was not used to decide the "
            "outcome, and leave it out.",
            *predictor.key,
        )


def _orthogonal(predictors: list[Predictor]) -> tuple[Floats, Floats]:
    """Return a model's `basis` and `to_own_units`."""
    owners = [each for each in predictors for _ in each.estimated]
    values = np.array([each.of(term) for each in predictors for term in each.estimated])
    means, spreads = values.mean(axis=1), values.std(axis=1)
    standard = (values - means[:, None]) / spreads[:, None]
    triangle = np.linalg.qr(standard.T, mode="r") / np.sqrt(values.shape[1])
    for at in np.flatnonzero(abs(np.diag(triangle)) < _LEAST_OWN_SPREAD)[:1]:
        shares = np.linalg.solve(triangle[:at, :at], triangle[:at, at])
        others = [owners[i].name for i in np.flatnonzero(abs(shares) > 100 * _LEAST_OWN_SPREAD)]
        others = [name for name in dict.fromkeys(others) if name != owners[at].name]
        raise InputError(
            f"`{owners[at].name}` is collinear with {listed(others)}: one follows from the rest, "
            "so their coefficients cannot be told apart. Leave one of them out.",
            *owners[at].key,
        )
    inverse = np.linalg.inv(triangle)
    to_own_units = np.eye(len(values) + 1)
    to_own_units[1:, 1:] = inverse / spreads[:, None]
    to_own_units[0, 1:] = -means @ to_own_units[1:, 1:]
    return np.vstack([np.ones(values.shape[1]), inverse.T @ standard]), to_own_units
