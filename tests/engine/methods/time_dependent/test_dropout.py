"""Censoring that depends on the score."""

import numpy as np
import pytest
from pytest import approx

from roc_engine import time_dependent
from roc_engine.results.tolerance import agree
from tests.engine.methods.time_dependent import cohorts
from tests.engine.methods.time_dependent.cohorts import KEYS, cohort

# survival's weights. Events are moved a little earlier, as they come before censoring at a tie.
WEIGHTS = """
library(survival)
rows <- as.data.frame(input)
rows[c("a", "b")] <- lapply(rows[c("a", "b")], function(x) qnorm((rank(x) - 0.5) / length(x)))
rows$lost <- rows$status == 0 & rows$time < 1
rows$time <- rows$time - 1e-6 * (rows$status != 0)
fit <- coxph(Surv(time, lost) ~ a + b, rows, control = coxph.control(eps = 1e-11, timefix = FALSE))
base <- basehaz(fit, centered = FALSE)
exp(base$hazard[findInterval(rows$time, base$time)] * exp(c(cbind(rows$a, rows$b) %*% coef(fit))))
"""
BOTH = KEYS | {"score": ["a", "b"], "horizons": 1, "cutoffs": {"c": 0}}


@pytest.mark.parametrize("ties", [False, True])
def test_the_weights_are_those_of_survivals_cox_model(rscript, require_r, ties):
    require_r("survival")
    data = cohort(1, 300, competing=True, ties=ties, link=0.6)
    weights = np.array(rscript(WEIGHTS, {name: own.tolist() for name, own in data.items()}))
    cases, controls = (weights * group for group in cohorts.groups(data, 1))
    result, wins = time_dependent(data, **BOTH, competing=2), cohorts.wins(data["a"])
    assert result["at.1.censoring"] == "cox"
    assert result["a.at.1.auc"] == approx(cases @ wins @ controls / cases.sum() / controls.sum())
    assert result["a.at.1.at.c.specificity"] == approx(np.average(data["a"] < 0, weights=controls))
    pairs = np.outer(cases, controls + cases)
    pairs *= (controls > 0) | (data["time"][:, None] < data["time"])
    assert result["a.concordance.uno"] == approx(np.average(wins, weights=pairs))


def test_harrells_c_is_not_given_where_dropout_would_bias_it():
    data = cohort(1, 300, link=0.6)
    result = time_dependent(data, **BOTH)
    assert result["a.concordance"] is result["a.vs.b.concordance.p"] is None
    assert "dropout" in result.reason("a.concordance") and result["a.concordance.uno"] > 0.5
    assert time_dependent(data, **BOTH, censoring="kaplan-meier")["a.concordance"] > 0.5


def test_the_standard_errors_are_the_jackknifes():
    data = cohort(2, 250, link=0.7)
    names = ["a.at.1.auc", "a.at.1.at.c.specificity", "a.at.1.at.c.ppv", "a.concordance.uno"]
    left_out = (
        time_dependent({name: np.delete(own, row) for name, own in data.items()}, **BOTH)
        for row in range(250)
    )
    expected = np.std([[each[name] for name in names] for each in left_out], axis=0) * 249**0.5
    result = time_dependent(data, **BOTH)
    assert [result[f"{name}.se"] for name in names] == approx(expected, rel=0.1)


def test_the_default_is_unbiased_where_kaplan_meier_is_not():
    a = np.arange(-8, 8, 0.001) + 0.0005
    truth = np.average(a < 0, weights=np.exp(-a * a / 2 - np.exp(a)))
    data, name = cohort(3, 40_000, link=0.6), "a.at.1.at.c.specificity"
    assert time_dependent(data, **BOTH)[name] == approx(truth, abs=0.01)
    assert time_dependent(data, **BOTH, censoring="kaplan-meier")[name] > truth + 0.03


def test_only_the_order_of_scores_matters_and_the_fit_is_tight():
    data = cohort(4, 200, link=0.7)
    data["b"] = data["a"] ** 3  # the same order as `a`, so the model has no single maximum
    first = time_dependent(data, **BOTH)
    second = time_dependent({name: own[::-1] for name, own in data.items()}, **BOTH)
    alone = time_dependent(data, **BOTH | {"score": "b"})
    assert first["at.1.censoring"] == "cox" and first["a.at.1.auc"] == approx(alone["at.1.auc"])
    assert all(agree(first[name], second[name], "number") for name in first)


def test_a_group_that_alone_drops_out_is_alone_weighted():
    data = cohort(5, 400)
    data["a"] = (data["a"] > 0) * 1
    data["status"][data["a"] == 0] = 1
    result = time_dependent(data, **KEYS, score="a", horizons=1, cutoffs={"c": 1})
    assert result["at.1.censoring"] == "cox"
    assert result["at.1.at.c.npv"] == approx(np.mean(data["time"][data["a"] == 0] > 1))
