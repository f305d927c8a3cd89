"""Sampling weights, against R's survey package and against repeated rows."""

import numpy as np
import pytest
from pytest import approx

from roc_engine import InputError, accuracy, calibration, decision_curve, describe, model, roc

KEYS = {"outcome": "y", "sampling_weight": "w"}


def survey(rows=600, seed=1):
    random = np.random.default_rng(seed)
    y = random.random(rows) < 0.35
    a, b = (random.normal(size=(2, rows)) + y).round(1)
    stratum = np.arange(rows) // 100
    stratum[-10:] = 9  # one cluster alone
    return {
        "y": y * 1,
        "a": a,
        "b": b,
        "test": (a >= 0.5) * 1,
        "risk": 1 / (1 + np.exp(1 - a)),
        "w": random.lognormal(2 + 0.2 * stratum - 0.5 * y, 0.5),
        "stratum": stratum,
        "psu": np.arange(rows) // 10,
        "sex": np.where(random.random(rows) < 0.2 + 0.1 * (np.arange(rows) // 10 % 5), "F", "M"),
    }


ORACLE = """
library(survey); options(survey.lonely.psu = "adjust")
rows <- as.data.frame(input$data)
# A row's share of the pairs that are in order, whose weighted sums linearize the AUC.
auc <- function(design, x) {
  w <- weights(design); y <- design$variables$y; x <- design$variables[[x]]
  wins <- outer(x, x, ">") + outer(x, x, "==") / 2
  area <- c((w * y) %*% wins %*% (w * !y)) / sum(w * y) / sum(w * !y)
  as_case <- wins %*% (w * !y) / sum(w * !y) - area
  as_control <- t(wins) %*% (w * y) / sum(w * y) - area
  list(area = area, u = c(y * as_case / sum(w * y) + (1 - y) * as_control / sum(w * !y)))
}
whole <- svydesign(if (input$clustered) ~psu else ~1, strata = ~stratum, weights = ~w, data = rows)
d <- subset(whole, sex == "F")
a <- auc(d, "a"); b <- auc(d, "b")
fit <- svyglm(y ~ qlogis(risk), d, family = quasibinomial(), epsilon = 1e-14)
sensitivity <- svyciprop(~test, subset(d, y == 1), method = "xlogit")
list(auc = a$area, se = c(SE(svytotal(a$u, d))), gap_se = c(SE(svytotal(a$u - b$u, d))),
     sensitivity = c(sensitivity)[[1]], limits = unname(c(confint(sensitivity))),
     slope = coef(fit)[[2]], slope_se = SE(fit)[[2]],
     ratio = coef(svyratio(~y, ~risk, d))[[1]], brier = coef(svymean(~I((y - risk)^2), d))[[1]],
     benefit = coef(svymean(~I((risk >= 0.2) * (y - (1 - y) / 4)), d))[[1]],
     mean = coef(svymean(~a, d))[[1]], sd = sqrt(coef(svyvar(~a, d))[[1]]),
     quartiles = unname(coef(svyquantile(~a, d, 1:3 / 4))), share = coef(svymean(~test, d))[[1]])
"""


@pytest.mark.parametrize("clustered", [False, True])
def test_a_subpopulation_of_a_stratified_sample_agrees_with_survey(rscript, require_r, clustered):
    require_r("survey")
    data = survey()
    lists = {name: column.tolist() for name, column in data.items()}
    theirs = rscript(ORACLE, {"data": lists, "clustered": clustered})
    keys = KEYS | {"data": data, "strata": "stratum", "where": {"sex": "F"}}
    keys |= {"cluster": "psu"} if clustered else {}
    curves, test = roc(**keys, score=["a", "b"]), accuracy(**keys, test="test")
    risks = calibration(**keys, score="risk")
    table = describe(**keys, columns=["a", "test"])
    ours = {
        "auc": curves["a.auc"],
        "se": curves["a.auc.se"],
        "gap_se": curves["a.vs.b.difference.se"],
        "sensitivity": test["sensitivity"],
        "slope": risks["slope"],
        "slope_se": risks["slope.se"],
        "ratio": risks["observed_expected"],
        "brier": risks["brier"],
        "benefit": decision_curve(**keys, score="risk")["at.20.net_benefit"],
        "mean": table["a.mean"],
        "sd": table["a.sd"],
        "share": table["test.1.share"],
    }
    assert ours == approx({name: theirs[name] for name in ours}, rel=1e-7)
    assert [table[f"a.{name}"] for name in ("q1", "median", "q3")] == theirs["quartiles"]
    # Ours has fewer degrees of freedom, and an allowance for people who were missed.
    low, high = theirs["limits"]
    assert (
        low - 0.02 < test["sensitivity.low"] <= low < high <= test["sensitivity.high"] < high + 0.02
    )


def test_a_jackknife_that_knows_no_formula_gives_the_aucs_standard_error():
    data = {name: column[:300] for name, column in survey().items()}
    result = roc(data, **KEYS, score="a", cluster="psu")
    left_out = [
        roc(data | {"w": data["w"] * (data["psu"] != psu)}, **KEYS, score="a")["auc"]
        for psu in range(30)
    ]
    assert result["auc.se"] == approx(np.std(left_out) * 29**0.5, rel=0.05)


@pytest.mark.parametrize("direction", ["higher", "lower"])
def test_whole_weights_give_the_estimates_of_repeated_rows_but_not_their_intervals(direction):
    data = survey(200)
    data |= {"w": np.ceil(data["w"]), "a": data["a"] * (1 if direction == "higher" else -1)}
    rules = {"y": "youden", "c": "closest", "s": {"sensitivity": 0.9}, "m": {"miss_cost": 2}}
    keys = {"data": data, "outcome": "y", "score": "a", "cutoffs": rules, "direction": direction}
    sampled, repeated = roc(**keys, sampling_weight="w"), roc(**keys, weight="w")
    names = ["auc", "prevalence"]
    names += [f"at.{at}.{n}" for at in rules for n in ("threshold", "sensitivity", "npv", "mcc")]
    assert [sampled[name] for name in names] == approx([repeated[name] for name in names])
    assert np.array(sampled.curve) == approx(np.array(repeated.curve))
    ours, theirs = (each.record().series["curve"] for each in (sampled, repeated))
    assert np.trapezoid(ours["y"], ours["x"]) == approx(np.trapezoid(theirs["y"], theirs["x"]))
    assert sampled["auc.se"] > 3 * repeated["auc.se"]
    assert (sampled["n"], sampled["population"]) == (200, repeated["n"])


def test_neither_the_scale_of_the_weights_nor_the_order_of_the_rows_matters():
    data = survey(200)
    order = np.random.default_rng(0).permutation(200)
    other = {name: column[order] for name, column in (data | {"w": data["w"] * 1024}).items()}
    keys = KEYS | {"score": ["a", "b"], "strata": "stratum", "group": "sex", "optimism": "quick"}
    first, second = (
        {
            name: value
            for name, value in roc(own, **keys).items()
            if "population" not in name and isinstance(value, float)
        }
        for own in (data, other)
    )
    assert first == approx(second, rel=1e-7)


def test_a_test_that_misses_nobody_allows_for_the_weight_that_a_miss_would_have():
    y, test = np.repeat([1, 0, 0], [50, 20, 50]), np.repeat([1, 1, 0], [50, 20, 50])
    by_result, by_outcome = (
        accuracy(outcome=y, test=test, sampling_weight=np.where(light, 1, 10))["sensitivity.low"]
        for light in (test, y)
    )
    # Wilson's limit is 50 / (50 + 3.84 misses), and a miss weighs 10 or 1.
    assert 0.45 < by_result < 50 / (50 + 38.4) and 0.9 < by_outcome < 50 / (50 + 3.84)


def test_a_weight_of_zero_or_none_is_an_exclusion():
    data = survey(100)
    data["w"][:3] = [0, np.nan, 0]
    result = roc(data, **KEYS, score="a")
    assert (result["n"], result["excluded.sampling_weight"]) == (97, 3)


@pytest.mark.parametrize(
    ("method", "keys", "message"),
    [
        (roc, {"band": True}, "`band` cannot allow for `sampling_weight`"),
        (roc, {"interval": "delong"}, "`interval` cannot allow"),
        (roc, {"subgroups": "sex"}, "`subgroups` cannot allow"),
        (roc, {"adjust": ["b"]}, "`adjust` cannot allow"),
        (roc, {"indeterminate": "x"}, "`indeterminate` cannot allow"),
        (roc, {"imputation": "stratum"}, "`imputation` cannot allow"),
        (roc, {"verification": "partial"}, "`verification` cannot allow"),
        (roc, {"weight": "psu"}, "`weight` cannot allow"),
        (roc, {"samples": {"f": {"where": {"sex": "F"}}}}, "use `group`"),
        (roc, {"cluster": "sex", "strata": "stratum"}, "several strata"),
        (roc, {"sampling_weight": "a"}, "a positive number"),
        (roc, {"sampled_in_stratum": "psu"}, "same whole number"),
        (roc, {"sampling_weight": None, "strata": "stratum"}, "needs `sampling_weight`"),
        (roc, {"sampling_weight": None, "weight": "w"}, "use `sampling_weight`"),
        (calibration, {"time": "w", "horizon": 5}, "`time` cannot allow.*either would bias"),
        (decision_curve, {"prevalence": 0.1}, "gives the population's prevalence"),
        (model, {"predictors": ["a"]}, "would be biased"),
    ],
)
def test_what_cannot_honour_the_weights_is_refused(method, keys, message):
    with pytest.raises(InputError, match=message):
        method(survey(100), **KEYS | {"score": "risk"} | keys)
