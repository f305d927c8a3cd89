"""Calibration and net benefit for an event by a horizon."""

import numpy as np
import pytest
from pytest import approx

from roc_engine import InputError, calibration, decision_curve, model, time_dependent
from tests.engine.methods.time_dependent.cohorts import KEYS, cohort

BY_ONE = KEYS | {"horizon": 1, "score": "risk"}
PLAIN = BY_ONE | {"censoring": "kaplan-meier"}


def with_risks(seed, rows, **kinds):
    data = cohort(seed, rows, **kinds)
    risks = {"risk": 0.8 * data["a"], "other": 0.5 * data["b"]}
    return data | {name: 1 - np.exp(-0.8 * np.exp(x)) for name, x in risks.items()}


ORACLE = """
    library(survival); library(riskRegression); library(prodlim)
    rows <- as.data.frame(input)
    risk_in <- function(among) {
      fit <- summary(survfit(Surv(time, factor(status, 0:2)) ~ 1, rows[among, ]), 1, extend = TRUE)
      c(fit$pstate[2], fit$std.err[2])
    }
    scored <- Score(list(rows$risk), Hist(time, status) ~ 1, rows, times = 1, metrics = "brier",
                    null.model = FALSE, cause = 1)$Brier$score
    G <- prodlim(Hist(time, status > 0) ~ 1, rows, reverse = TRUE)
    before <- stepfun(G$time, c(1, G$surv), right = TRUE)
    weight <- with(rows, (status > 0 | time >= 1) / before(pmin(time, 1)))
    y <- with(rows, status == 1 & time <= 1)
    line <- glm(y ~ qlogis(risk), quasibinomial, rows, weight, control = list(epsilon = 1e-13))
    list(all = risk_in(TRUE), high = risk_in(rows$risk >= 0.5), line = unname(coef(line)),
         north = risk_in(rows$b > 0), brier = c(scored$Brier, scored$se))"""


def test_against_survival_and_riskregression(rscript, require_r):
    require_r("riskRegression")
    data = with_risks(1, 300, competing=True)
    theirs = rscript(ORACLE, {name: column.tolist() for name, column in data.items()})
    keys = PLAIN | {"competing": 2}
    ours = calibration(
        data | {"north": 1 * (data["b"] > 0)}, **keys, subgroups="north", robust=False
    )
    assert ours["prevalence"] == approx(theirs["all"][0])
    assert ours["observed_expected"] == approx(theirs["all"][0] / data["risk"].mean())
    assert ours["subgroup.north.1.prevalence"] == approx(theirs["north"][0])
    assert [ours["joint_intercept"], ours["slope"]] == approx(theirs["line"])
    brier, se = theirs["brier"]
    width = np.diff(np.log([(b := ours[f"brier.{end}"]) / (1 - b) for end in ("low", "high")]))[0]
    assert ours["brier"] == approx(brier)
    assert width / 2 * brier * (1 - brier) == approx(1.96 * se, rel=1e-4)

    benefit = decision_curve(data, **keys, thresholds=0.5)
    treated = np.mean(data["risk"] >= 0.5)
    assert benefit["at.50.net_benefit"] == approx(treated * (2 * theirs["high"][0] - 1))
    everyone = benefit.at["50"].treat_all
    assert everyone == approx(2 * theirs["all"][0] - 1)
    assert everyone.high - everyone.low == approx(4 * 1.96 * theirs["all"][1], rel=0.02)


def test_kaplan_meier_by_hand_with_ties_at_the_horizon():
    # 1 − (5/6)(3/4)(2/3): at time 5 the event counts, and the one censored then was followed.
    rows = {"time": [1, 2, 3, 5, 5, 9], "outcome": [1, 0, 1, 1, 0, 1], "score": [0.5] * 6}
    result = calibration(**rows, horizon=5)
    assert result["prevalence"] == result["bin.1.observed"] == approx(7 / 12)
    assert [result[name] for name in ("n", "cases", "controls", "censored")] == [6, 3, 2, 1]


def test_without_censoring_the_estimates_are_the_usual_ones():
    data = with_risks(2, 200)
    followed = data | {"status": np.ones(200, int), "ill": data["time"] <= 1}
    for method in (calibration, decision_curve):
        plain, timed = method(followed, outcome="ill", score="risk"), method(followed, **BY_ONE)
        estimates = [name for name in plain if not name.endswith((".low", ".high", ".se"))]
        assert {name: timed[name] for name in estimates} == approx({n: plain[n] for n in estimates})


def test_dropout_at_high_risk_takes_a_cox_model_that_removes_the_bias():
    data = with_risks(3, 20_000, link=1)
    truth = np.mean(1 - np.exp(-np.exp(data["a"])))
    default, plain = calibration(data, **BY_ONE), calibration(data, **PLAIN)
    assert default["censoring"] == "cox" and default["prevalence"] == approx(truth, abs=0.01)
    assert plain["prevalence"] < truth - 0.02


def test_differences_and_the_curve_agree_with_the_net_benefits():
    result = decision_curve(with_risks(4, 300), **PLAIN | {"score": ["risk", "other"]})
    first, second = (result.curves[name].at["50"] for name in ("risk", "other"))
    assert result["risk.vs.other.at.50.difference"] == approx(
        first.net_benefit - second.net_benefit
    )
    assert first.interventions_avoided == approx(first.net_benefit - first.treat_all)
    curve = result.record().series["risk.curve"]
    assert curve["y"][curve["x"].index(0.5)] == approx(first.net_benefit)


def test_a_threshold_that_only_the_censored_reach_has_no_net_benefit():
    rows = {"time": [1, 2, 3, 6, 7], "outcome": [0, 1, 1, 0, 0], "score": [0.9, 0.4, 0.4, 0.1, 0.1]}
    result = decision_curve(**rows, horizon=5, thresholds=[0.2, 0.5])
    assert result["at.20.net_benefit"] == approx(0.6)
    assert "followed to the horizon" in result.reason("at.50.net_benefit")


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"horizon": None}, "`time` needs `horizon`"),
        ({"time": None}, "`horizon` needs `time`"),
        ({"horizon": 1000}, "nobody is followed"),
        ({"horizon": 1e-9}, "nobody has the event by"),
        ({"competing": None}, "may be a competing event or censoring"),
        ({"prevalence": 0.1}, "`prevalence` is for cases and controls"),
        ({"time": "a"}, "a time of follow-up is finite, and 0 or more"),
    ],
)
def test_keys_that_do_not_fit_are_refused(keys, message):
    data = with_risks(5, 100, competing=True)
    data["status"][data["time"].argmax()] = 0
    with pytest.raises(InputError, match=message):
        decision_curve(data, **BY_ONE | {"competing": 2} | keys)


def test_time_dependent_takes_a_model_and_a_published_cox_equation():
    data = with_risks(6, 200)
    fitted = model(data, outcome="status", predictors=["a"], resamples=20)
    cox = {"cox": "1 - 0.6 ^ exp(0.9 * (a - 0.2))"}
    scores = {"a": "a", "model": fitted.risk, "cox": "cox"}
    result = time_dependent(data, **KEYS, define=cox, score=scores, horizons=1)
    assert result["model.at.1.auc"] == result["cox.at.1.auc"] == result["a.at.1.auc"]
    assert "fitted to these" in result.reason("a.vs.model.at.1.difference")
    assert [note.curve for note in result.notes if note.code == "apparent"] == ["model"]


def test_a_subgroup_is_calibrated_as_it_would_be_alone():
    data = with_risks(7, 300)
    data["side"] = np.where(data["b"] > 0, "left", "right")
    for keys in ({"outcome": "status", "score": "risk"}, PLAIN):
        split = calibration(data, **keys, subgroups="side")
        alone = calibration(data, **keys, where={"side": "left"})
        for name in ("brier", "slope", "intercept", "observed_expected", "slope.low"):
            assert split[f"subgroup.side.left.{name}"] == approx(
                alone[name], rel=0.01 if "." in name else 1e-9
            )


def test_the_distribution_counts_the_risks_below_round_numbers():
    risks = [0, 0.01, 0.02, 0.5, 1]
    series = calibration([0, 1, 0, 1, 1], risks).record().series["distribution"]
    below = dict(zip(series["x"], series["below"], strict=True))
    assert [below[x] for x in (0, 0.02, 0.04, 0.5, 0.52, 1)] == [0, 0.4, 0.6, 0.6, 0.8, 1]
