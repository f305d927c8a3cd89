"""The engine's one Newton solver, on losses whose minima are known."""

import numpy as np
import pytest
from scipy.optimize import rosen, rosen_der, rosen_hess

from roc_engine import InputError, model
from roc_engine.stats.newton import MOST_STEPS, minimize, minimize_each


@pytest.mark.parametrize("start", [[-1.2, 1], [0, 3], [30, -40]])
def test_it_follows_rosenbrocks_valley_to_the_last_digits(start):
    found = minimize(lambda x: (rosen(x), rosen_der(x), rosen_hess(x)), np.array(start))
    assert found == pytest.approx([1, 1], abs=1e-12)


def test_it_leaves_a_saddle():
    def wells(p):
        x, y = p
        gradient = np.array([4 * x * (x * x - 1), 2 * y])
        return (x * x - 1) ** 2 + y * y, gradient, np.diag([12 * x * x - 4, 2])

    assert abs(minimize(wells, np.zeros(2))) == pytest.approx([1, 0], abs=1e-12)


def test_it_stays_where_the_loss_is_finite():
    def barrier(x):
        return x[0] - 0.01 * np.log(x[0]) if x[0] > 0 else np.inf, 1 - 0.01 / x, 0.01 / x[None] ** 2

    assert minimize(barrier, np.array([0.7])) == pytest.approx([0.01], rel=1e-12)


@pytest.mark.parametrize(
    "objective",
    [
        lambda x: (np.exp(x[0]), np.exp(x), np.exp(x)[None]),
        lambda x: (x[0], np.ones(1), np.zeros((1, 1))),
        lambda x: (-(x[0] ** 2), -2 * x, np.array([[-2.0]])),
        lambda x: (np.nan, x * np.nan, np.full((1, 1), np.nan)),
        lambda x: (abs(x[0]), np.ones(1), np.ones((1, 1))),
    ],
    ids=["no lowest point", "a slope", "a peak", "not a number", "wrong derivatives"],
)
def test_it_ends_without_a_minimum(objective):
    calls = []
    assert minimize(lambda x: calls.append(x) or objective(x), np.zeros(1)) is None
    assert len(calls) <= MOST_STEPS


def test_problems_solved_together_do_not_touch_each_other():
    centres = np.array([[0.0], [np.nan], [40.0], [-3.0]])

    def bowls(x, rows):
        away = x - centres[rows]
        return np.cosh(away[:, 0]), np.sinh(away), np.cosh(away)[..., None]

    np.testing.assert_allclose(minimize_each(bowls, np.zeros((4, 1))), centres, atol=1e-12)


@pytest.mark.parametrize("power", [-320, -170, -120, 120, 170, 307])
def test_a_predictor_of_any_size_gives_the_same_fit_or_an_error(power):
    random = np.random.default_rng(0)
    y = random.random(60) < 0.5
    x, keys = random.normal(y), {"outcome": "y", "predictors": ["x"], "resamples": 20}
    scaled = {"y": y, "x": x * 10.0**power}
    if abs(power) > 130:
        with pytest.raises(InputError, match=f"too {'small' if power < 0 else 'large'}"):
            model(scaled, **keys)
        return
    plain, result = model({"y": y, "x": x}, **keys), model(scaled, **keys)
    assert result["coefficient.x"] * 10.0**power == pytest.approx(plain["coefficient.x"])
    for name in ("auc", "corrected.auc", "coefficient.x.p"):
        assert result[name] == pytest.approx(plain[name])
