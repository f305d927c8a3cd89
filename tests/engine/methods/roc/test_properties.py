"""Identities that hold for any data."""

import json

import msgspec
import numpy as np
import pytest
from pytest import approx
from scipy.stats import mannwhitneyu

from roc_engine import roc
from tests.engine.methods.roc import slow

EVERYTHING = {
    "interval": "bootstrap",
    "partial": {"specificity": [0.7, 1]},
    "band": True,
    "optimism": True,
    "smooth": True,
    "resamples": 40,
}
seeded = pytest.mark.parametrize("seed", range(25))


@seeded
def test_auc_is_u_and_the_area_under_the_drawn_curve(seed):
    cases, controls = slow.random_study(seed)
    result, test = (
        roc(cases=cases, controls=controls, interval="delong"),
        mannwhitneyu(cases, controls, method="asymptotic"),
    )
    assert result["auc"] == approx(test.statistic / len(cases) / len(controls), abs=1e-14)
    assert result["auc.p"] == approx(test.pvalue)
    drawn = result.record().series["curve"]
    assert result["auc"] == approx(np.trapezoid(drawn["y"], drawn["x"]), abs=1e-14)
    points = np.array(slow.points(cases, controls), float)[:0:-1]
    assert np.c_[1 - result.curve.specificity, result.curve.sensitivity] == approx(points)


@seeded
def test_the_other_direction_gives_the_complement(seed):
    cases, controls = slow.random_study(seed)
    higher, lower = (roc(cases=cases, controls=controls, direction=d) for d in ("higher", "lower"))
    assert lower["auc"] == approx(1 - higher["auc"]) and lower["auc.se"] == approx(higher["auc.se"])


@seeded
def test_only_the_order_of_scores_matters(seed):
    cases, controls = slow.random_study(seed)

    def unitless(result):
        return {
            k: v
            for k, v in result.items()
            if not any(w in k for w in ("threshold", "midpoint", "direction"))
        }

    plain = unitless(roc(cases=cases, controls=controls, **EVERYTHING))
    assert unitless(roc(cases=np.exp(cases), controls=np.exp(controls), **EVERYTHING)) == plain
    assert unitless(roc(cases=-cases, controls=-controls, direction="lower", **EVERYTHING)) == plain


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(
    "design",
    [
        {"score": ["a", "b", "c"], "permutation": True, "missing": "pairwise"},
        {"score": "a", "group": "site", "permutation": True, "optimism": "cross-validation"},
        {"score": ["a", "b"], "cluster": "patient"},
        {"score": "b", "cluster": "patient", "group": "site"},
    ],
)
def test_row_order_does_not_matter(seed, design):
    random = np.random.default_rng(seed)
    y = random.integers(0, 2, 90)
    data = {name: random.normal(y).round(1) for name in "abc"}
    data["c"][:9] = np.nan
    data |= {"y": y, "site": random.integers(0, 2, 90), "patient": random.integers(0, 30, 90)}
    order = random.permutation(90)
    first, second = (
        dict(roc(rows, outcome="y", **EVERYTHING | design))
        for rows in (data, {name: column[order] for name, column in data.items()})
    )
    assert first == {
        k: approx(v, rel=1e-12) if isinstance(v, float) else v for k, v in second.items()
    }


@seeded
def test_weights_are_repeated_rows(seed):
    random = np.random.default_rng(seed)
    y, weight = np.arange(30) % 2, random.integers(0, 4, 30)
    score = random.normal(y).round(1)
    weighted = roc(outcome=y, score=score, weight=weight, **EVERYTHING)
    repeated = roc(outcome=y.repeat(weight), score=score.repeat(weight), **EVERYTHING)
    assert dict(weighted) == dict(repeated) | {"excluded.weight": 0}


@pytest.mark.parametrize("seed", range(120))
def test_awkward_data_give_a_number_or_a_reason(seed):
    random = np.random.default_rng(seed)
    pool = [[0.0, 1.0], [-np.inf, 0, np.inf], [1e-320, 1.0, 1e308, -1e308], np.arange(9.0)][
        seed % 4
    ]
    size = random.integers(2, 9)
    y = np.r_[0, 1, random.integers(0, 2, size - 2)]
    keys = EVERYTHING | {"outcome": y, "score": {name: random.choice(pool, size) for name in "abc"}}
    keys |= {"cluster": random.integers(0, 3, size)} if seed % 3 == 0 else {"permutation": True}
    cutoffs = {"j": "youden", "s": {"specificity": 0.9}, "c": {"miss_cost": 0.3}, "one": 1}
    optimism = [True, "cross-validation"][seed % 2]
    result = roc(**keys | {"optimism": optimism}, cutoffs=cutoffs, margin=0.1, prevalence=0.2)
    record = result.record()
    assert all((value.value is None) == bool(value.reason) for value in record.named().values())
    assert json.loads(json.dumps(msgspec.to_builtins(record), allow_nan=False))


def test_inputs_are_left_alone():
    y, score = np.array([1, 0, 1, 0]), np.array([4.0, 3.0, 2.0, 1.0])
    y.flags.writeable = score.flags.writeable = False
    assert (
        roc(outcome=y, score=score, direction="lower", **EVERYTHING | {"optimism": False})["auc"]
        == 0.25
    )
