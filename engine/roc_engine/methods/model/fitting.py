"""Fit one model, or say why these rows cannot support it."""

from functools import cached_property

import numpy as np
from msgspec import Struct

from roc_engine.authoring import Equation, InputError, listed
from roc_engine.methods.model.forms import PredictorForm
from roc_engine.methods.model.predictors import Predictor
from roc_engine.methods.model.writing import equation_of, risks_of
from roc_engine.stats import firth, logistic
from roc_engine.stats.intervals import expit
from roc_engine.stats.ranking import Floats
from roc_engine.stats.sample import Indices, Mask

# A term is collinear if the earlier ones leave less than this share of its standard deviation.
_LEAST_OWN_SPREAD = 1e-5
_LARGEST = 1e130  # past this or its inverse, the square of a value or a coefficient can overflow
_FIRTH = "add `penalty: firth`, which keeps it finite"


class Fitted(Struct, frozen=True, dict=True):
    """A fitted model. Its terms are uncorrelated and of size 1, so that no units matter."""

    predictors: list[Predictor]
    basis: Floats  # those terms, one a row, the constant first
    solution: Floats  # their coefficients
    to_own_units: Floats  # the matrix that turns those into the intercept and the predictors' own
    is_penalized: bool = False
    recentring: float = 0.0  # what the intercept gains, so that the risks sum to the cases

    @property
    def forms(self) -> list[PredictorForm]:
        return [predictor.form for predictor in self.predictors]

    @cached_property
    def coefficients(self) -> Floats:
        coefficients = self.to_own_units @ self.solution
        coefficients[0] += self.recentring
        return coefficients

    @cached_property
    def log_odds(self) -> Floats:
        return self.solution @ self.basis

    @cached_property
    def _covariance(self) -> Floats:
        return logistic.covariance(self.basis, expit(self.log_odds))

    @property
    def covariance(self) -> Floats:
        return self.to_own_units @ self._covariance @ self.to_own_units.T

    def contrast(self, weights: Floats) -> tuple[float, float]:
        """Return a weighted sum of the coefficients, and its standard error."""
        own = weights @ self.to_own_units
        return float(weights @ self.coefficients), float(np.sqrt(own @ self._covariance @ own))

    def wald(self, positions: Indices) -> float:
        """Return Wald's χ² for some coefficients other than the intercept."""
        # Any axes that span them give the same, and these lose no digits to the predictors' units.
        axes = np.linalg.qr(self.to_own_units[positions].T)[0]
        sizes = self.solution @ axes
        return float(sizes @ np.linalg.solve(axes.T @ self._covariance @ axes, sizes))

    @cached_property
    def biases(self) -> Floats:
        """Estimate each coefficient's first-order bias (Cordeiro and McCullagh 1991)."""
        if self.is_penalized:  # which is what the penalty removes
            return np.zeros(len(self.solution))
        risks, pulls = expit(self.log_odds), self._covariance @ self.basis
        leverages = (pulls * self.basis).sum(axis=0) * risks * (1 - risks)
        return np.asarray(self.to_own_units @ (pulls @ (leverages * (risks - 0.5))))

    @cached_property
    def equation(self) -> Equation:
        return equation_of(self.predictors, self.coefficients)

    @cached_property
    def risks(self) -> Floats:
        return risks_of(self.equation, self.predictors)


def count_coefficients(predictors: list[Predictor]) -> int:
    """Count the coefficients, without the intercept."""
    return sum(len(predictor.form.endings) for predictor in predictors)


def fit_model(predictors: list[Predictor], is_case: Mask, is_penalized: bool = False) -> Fitted:
    _require_events(count_coefficients(predictors), is_case)
    for predictor in (each for each in predictors if not each.parts):
        if predictor.values.min() == predictor.values.max():
            message = f"`{predictor.name}` is the same in every row in use. Leave it out."
            raise InputError(message, *predictor.key)
        if not is_penalized:
            _refuse_separation(predictor, is_case)
    basis, to_own_units = _orthogonal(predictors)
    if is_penalized:
        solution, _ = fit_penalized(basis, is_case)
        # The penalty draws every risk towards a half, which a new intercept undoes (FLIC).
        recentring = logistic.fit(basis[:1], is_case, offset=solution @ basis)
        shift = 0.0 if recentring is None else float(recentring[0])
        return Fitted(predictors, basis, solution, to_own_units, True, shift)
    if (found := logistic.fit(basis, is_case)) is None:
        raise InputError(
            f"together, {listed(each.name for each in predictors)} separate the cases from the "
            "controls, in all rows or in a part of them. With such separation a coefficient is "
            f"infinite: {_FIRTH}.",
            predictors[-1].key[0],
        )
    return Fitted(predictors, basis, found, to_own_units)


def fit_penalized(basis: Floats, is_case: Mask, free: int | None = None) -> tuple[Floats, float]:
    if (found := firth.fit(basis, is_case, free)) is None:
        message = "the penalized fit does not settle. Use fewer predictors, or more rows."
        raise InputError(message, "penalty")
    return found


def _require_events(coefficients: int, is_case: Mask) -> None:
    for group, rows in (("cases", is_case), ("controls", ~is_case)):
        if (size := np.count_nonzero(rows)) <= coefficients:
            raise InputError(
                f"there are too few events to fit this model: it has {coefficients + 1} "
                f"coefficients with the intercept, and the {group} number {size}. "
                "Use fewer predictors, or more rows.",
                "predictors",
            )


def _require_usable_scale(predictor: Predictor, values: Floats) -> None:
    size = abs(values).max()
    if values.min() == values.max():
        message = f"a term of `{predictor.name}` is the same in every row in use. Leave it out."
        raise InputError(message, *predictor.key)
    if not 1 / _LARGEST < size < _LARGEST:
        raise InputError(
            f"the values of `{predictor.name}` are too {'small' if size < 1 else 'large'} to "
            "compute with. Express them in another unit, so that they lie nearer to 1.",
            *predictor.key,
        )


def _refuse_separation(predictor: Predictor, is_case: Mask) -> None:
    """Name a predictor that separates the groups by itself."""
    cases, controls = predictor.values[is_case], predictor.values[~is_case]
    if levels := predictor.form.levels:
        for group, rows in (("cases", cases), ("controls", controls)):
            sizes = np.bincount(rows.astype(np.intp), minlength=len(levels))
            if not sizes.all():
                raise InputError(
                    f"there are no {group} where `{predictor.name}` is "
                    f"`{levels[sizes.argmin()]}`. With such separation a coefficient is "
                    f"infinite: {_FIRTH}.",
                    *predictor.key,
                )
    elif cases.min() >= controls.max() or controls.min() >= cases.max():
        raise InputError(
            f"`{predictor.name}` separates the cases from the controls by itself. With such "
            "separation its coefficient is infinite. Check that it was not used to decide the "
            f"outcome. If it was not, {_FIRTH}.",
            *predictor.key,
        )


def _orthogonal(predictors: list[Predictor]) -> tuple[Floats, Floats]:
    """Return a model's `basis` and `to_own_units`."""
    owners = [each for each in predictors for _ in each.form.endings]
    with np.errstate(over="ignore", invalid="ignore"):
        values = np.vstack([each.columns() for each in predictors])
    for owner, own in zip(owners, values, strict=True):
        _require_usable_scale(owner, own)
    means, spreads = values.mean(axis=1), values.std(axis=1)
    standard = (values - means[:, None]) / spreads[:, None]
    triangle = np.linalg.qr(standard.T, mode="r") / np.sqrt(values.shape[1])
    for at in np.flatnonzero(abs(np.diag(triangle)) < _LEAST_OWN_SPREAD)[:1]:
        shares = np.linalg.solve(triangle[:at, :at], triangle[:at, at])
        others = [owners[i].name for i in np.flatnonzero(abs(shares) > 100 * _LEAST_OWN_SPREAD)]
        others = [name for name in dict.fromkeys(others) if name != owners[at].name]
        if not others:
            message = f"`{owners[at].name}` has too few different values for so many knots."
            raise InputError(f"{message} Use fewer, or list it without `spline`.", *owners[at].key)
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
