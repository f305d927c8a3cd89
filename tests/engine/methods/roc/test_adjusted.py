"""The covariate-adjusted curve, and the simultaneous band."""

import numpy as np
import pytest

from benchmarks.biases import ADJUSTED, SIMULTANEOUS, matched_study
from roc_engine import InputError, roc

DATA = matched_study(0, 160)
KEYS = {"outcome": "y", "score": "x", "cutoffs": {}}
ADJUST = {**KEYS, "adjust": ["age", "sex"]}


def in_r(rscript, oracle, data):
    return rscript(oracle, {name: column.tolist() for name, column in data.items()})


def test_the_adjusted_auc_is_that_of_lm_and_proc(rscript):
    expected = in_r(rscript, ADJUSTED.replace("2000", "300"), DATA)
    result = roc(DATA, **ADJUST)
    assert result["adjusted.auc"] == pytest.approx(expected["adjusted.auc"], abs=1e-12)
    assert result["adjusted.auc.se"] == pytest.approx(expected["adjusted.auc.se"], rel=0.15)
    assert result["auc"] == roc(DATA, **KEYS)["auc"] < result["adjusted.auc"]


@pytest.mark.parametrize("keys", [{}, {"cluster": "family"}])
def test_order_units_and_direction_change_nothing(keys):
    data = DATA | {"x": DATA["x"].round(), "family": np.arange(160) // 2}
    order = np.random.default_rng(1).permutation(160)
    other = {name: column[order] for name, column in data.items()}
    other |= {"x": other["x"] * -0.1 + 7, "age": other["age"] * 365.25}
    first = roc(data, **ADJUST, **keys, resamples=50)
    second = roc(other, **ADJUST, **keys, resamples=50, direction="lower")
    for name in ("adjusted.auc", "adjusted.auc.se"):
        assert second[name] == pytest.approx(first[name], rel=1e-9)


def test_residuals_tie_across_categories():
    # The second site's scores are the first's plus 0.1, which floats cannot add exactly.
    x, y = np.tile([1, 2, 2, 3, 3, 4.0, 2, 3, 4, 4], 4), np.tile([0] * 6 + [1] * 4, 4)
    site = np.repeat(["a", "b"], 20)
    result = roc(y, x + 0.1 * (site == "b"), adjust=site, resamples=20)
    assert result["adjusted.auc"] == roc(y, x)["auc"]
    curve = result.record().series["adjusted.curve"]
    assert np.trapezoid(curve["y"], curve["x"]) == pytest.approx(result["adjusted.auc"])


@pytest.mark.parametrize(
    ("columns", "reason"),
    [
        ({"sex": np.where(DATA["y"] & (DATA["age"] > 70), "X", DATA["sex"])}, "fewer than two"),
        ({"sex": np.array([f"pair {i // 8}" for i in range(160)])}, "for each coefficient"),
        ({"sex": DATA["age"] * 12}, "follows from the others"),
    ],
)
def test_controls_that_cannot_give_the_model(columns, reason):
    auc = roc(DATA | columns, **ADJUST).record().values["adjusted.auc"]
    assert auc.value is None and reason in auc.reason


def test_a_row_without_a_covariate_is_in_neither_auc():
    result = roc(DATA | {"age": np.r_[np.nan, DATA["age"][1:]]}, **ADJUST, resamples=20)
    assert (result["n"], result["excluded.adjust"]) == (159, 1)


@pytest.mark.parametrize("first", ["inf", "<-9"])
def test_scores_must_be_measurements(first):
    with pytest.raises(InputError, match="needs a number for every score"):
        roc(DATA | {"x": [first, *map(str, DATA["x"][1:])]}, **ADJUST)


@pytest.mark.parametrize("digits", [0, 9])
def test_the_simultaneous_band_is_as_wide_as_in_r(rscript, digits):
    data = DATA | {"x": DATA["x"].round(digits)}
    expected = in_r(rscript, SIMULTANEOUS.replace("2000", "500"), data)
    result, pointwise = (roc(data, **KEYS, band=band) for band in ("simultaneous", True))
    assert {name: result[name] for name in expected} == pytest.approx(expected, rel=0.08)
    name = "band.50.sensitivity"
    assert result[name] == pointwise[name]
    assert result[f"{name}.low"] < pointwise[f"{name}.low"]


def test_groups_that_do_not_overlap_have_the_rule_of_three():
    result = roc(cases=list(range(100, 130)), controls=list(range(60)), band="simultaneous")
    assert result["band.50.sensitivity.low"] == pytest.approx(1 - 3 / 30, abs=2e-4)
