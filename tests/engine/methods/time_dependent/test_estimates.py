import numpy as np
import pytest
from pytest import approx

from roc_engine import roc, time_dependent
from tests.engine.methods.time_dependent import cohorts
from tests.engine.methods.time_dependent.cohorts import KEYS, cohort


@pytest.mark.parametrize("seed", range(24))
def test_estimates_follow_their_definitions(seed):
    data = cohort(seed, 30 + 3 * seed, competing=seed % 2, ties=seed % 3)
    competing = {"competing": 2} if 2 in data["status"] else {}
    result = time_dependent(
        data,
        **KEYS,
        **competing,
        score="a",
        horizons={"h": 0.5},
        cutoffs={"c": 0},
        censoring="kaplan-meier",
    )
    at, (cases, controls) = result.at["h"], cohorts.weights(data, 0.5)
    assert (at.cases, at.controls) == (np.count_nonzero(cases), np.count_nonzero(controls))
    assert at.auc == approx(cohorts.auc(data, 0.5), abs=1e-12)
    assert at.at["c"].sensitivity == approx(np.average(data["a"] >= 0, weights=cases))
    assert at.at["c"].specificity == approx(np.average(data["a"] < 0, weights=controls))
    is_positive = data["a"] >= 0
    assert at.at["c"].ppv == approx(np.average(cases > 0, weights=(cases + controls) * is_positive))
    assert at.at["c"].npv == approx(
        np.average(cases == 0, weights=(cases + controls) * ~is_positive)
    )
    for name, until in (("concordance", None), ("concordance.uno", 0.5)):
        assert (result[name], result[f"{name}.se"]) == approx(cohorts.concordance(data, until))
    curve = result.record().series["at.h.curve"]
    assert np.trapezoid(curve["y"], curve["x"]) == approx(at.auc, abs=1e-4)


def test_without_censoring_it_is_the_ordinary_analysis():
    data = cohort(1, 200) | {"status": np.ones(200, int)}
    at = time_dependent(data, **KEYS, score="a", horizons=1, cutoffs={"c": 0.2}).at["1"]
    plain = roc(outcome=data["time"] <= 1, score=data["a"], cutoffs={"c": 0.2})
    assert (at.auc, at.auc.se) == (approx(plain["auc"]), approx(plain["auc.se"], rel=0.01))
    for name in ("sensitivity", "sensitivity.low", "specificity", "specificity.high"):
        assert at[f"at.c.{name}"] == approx(plain[f"at.c.{name}"], abs=1e-3)


def numbers(result):
    return {name: value for name, value in result.items() if isinstance(value, float)}


def test_order_direction_and_weights_change_nothing():
    data = cohort(2, 90, competing=True, ties=True)
    keys = {**KEYS, "competing": 2, "score": ["a", "b"], "horizons": [0.5, 1], "cutoffs": {"c": 0}}
    counts = np.random.default_rng(0).integers(1, 4, 90)
    expected = numbers(time_dependent({k: v.repeat(counts)[::-1] for k, v in data.items()}, **keys))
    turned = data | {"a": -data["a"], "w": counts}
    found = time_dependent(turned, **keys, weight="w", direction=["lower", "higher"])
    assert numbers(found) == approx(expected, abs=1e-11)


def test_copies_within_a_cluster_add_no_precision():
    data = cohort(3, 120) | {"who": np.arange(120)}
    keys = {**KEYS, "score": ["a", "b"], "horizons": 1, "censoring": "kaplan-meier"}
    tripled = time_dependent({k: v.repeat(3) for k, v in data.items()}, **keys, cluster="who")
    assert numbers(tripled) == approx(numbers(time_dependent(data, **keys)))
    assert tripled["clusters"] == 120


def test_single_precision_meets_its_horizon_and_cutoff():
    time, score = np.float32([0.1, 0.1, 0.3, 0.4]), np.float32([0.7, 0.2, 0.1, 0.7])
    result = time_dependent(
        time=time, outcome=[1, 1, 0, 0], score=score, horizons={"h": 0.1}, cutoffs={"c": 0.7}
    )
    assert (result["at.h.cases"], result["at.h.at.c.sensitivity"]) == (2, 0.5)


def test_the_auc_over_time_passes_through_other_horizons():
    data = cohort(4, 300)
    series = (
        time_dependent(data, **KEYS, score="a", horizons=2, censoring="kaplan-meier")
        .record()
        .series["over_time"]
    )
    at = series["x"].index(0.75)
    assert series["y"][at] == approx(cohorts.auc(data, 0.75))
    assert series["low"][at] < series["y"][at] < series["high"][at]


def test_follow_up_that_ends_at_the_horizon_gives_the_ordinary_analysis():
    data = cohort(5, 200)
    is_case = data["time"] <= 0.5
    ended = data | {"time": np.minimum(data["time"], 0.5), "status": is_case.astype(int)}
    result = time_dependent(ended, **KEYS, score="a", horizons={"h": 0.5, "early": 0.2})
    assert result["at.h.auc"] == approx(roc(outcome=is_case, score=data["a"])["auc"])
    assert result["concordance.uno"] == approx(result["concordance"])


def test_with_a_competing_event_the_concordance_and_the_auc_agree_in_direction():
    """A high score hastens the event, but hastens the competing one far more."""
    random = np.random.default_rng(0)
    a = random.normal(size=2000)
    times = random.exponential([np.full(2000, 5), np.exp(-0.2 * a), np.exp(-1.5 * a)])
    data = {"time": times.min(axis=0), "status": times.argmin(axis=0)}
    result = time_dependent(data, **KEYS, competing=2, score=a, horizons=2)
    assert (
        max(result[f"{name}.high"] for name in ("at.2.auc", "concordance.uno", "concordance")) < 0.5
    )
