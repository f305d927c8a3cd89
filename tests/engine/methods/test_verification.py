"""Partial verification: the correction, and the guard against leaving it out."""

import numpy as np
import pytest
from pytest import approx

from roc_engine import InputError, accuracy, decision_curve, precision_recall, roc

PARTIAL = {"outcome": "y", "verification": "partial"}


def cohort(rows, chance, seed=0):
    random = np.random.default_rng(seed)
    ill = random.random(rows) < 0.25
    a, b = random.normal(size=(2, rows)) + 1.2 * ill
    y = np.where(random.random(rows) < chance(a, b), ill, np.nan)
    return {"ill": ill, "y": y, "a": a, "b": b, "test": a >= 1, "grade": a.round().clip(-1, 2)}


def counted(*people):
    """Cases, controls and the unverified: first among test positives, then among negatives."""
    data = {"y": [1, 0, None] * 2, "test": [1, 1, 1, 0, 0, 0], "people": people}
    return {"data": data, "test": "test", "weight": "people", **PARTIAL}


def test_begg_and_greenes_by_hand():
    result = accuracy(**counted(231, 32, 166, 27, 54, 140))
    found, missed = 429 * 231 / 263, 221 * 27 / 81
    assert result["sensitivity"] == approx(found / (found + missed))
    assert result["specificity"] == approx((221 - missed) / (650 - found - missed))
    assert result["ppv"] == approx(result["verified.ppv"]) == approx(231 / 263)
    assert result["verified.specificity"] == 54 / 86
    counts = ("n", "verified.n", "unverified.positive", "unverified.negative", "tp", "excluded")
    assert [result[name] for name in counts] == [650, 344, 166, 140, 231, 0]
    # Their variance of the logit, whose first term is that of the estimated weights.
    se = (650 / (429 * 221) + 32 / (231 * 263) + 54 / (27 * 81)) ** 0.5
    low, high = (np.log(p / (1 - p)) for p in (result.sensitivity.low, result.sensitivity.high))
    assert (high - low) / 2 / 1.96 == approx(se, rel=0.04)


def test_a_rating_agrees_with_surveys_two_phase_design(rscript, require_r):
    require_r("survey")
    data = cohort(1500, lambda a, _: np.where(a > 0.5, 0.9, 0.25))
    theirs = rscript(
        """
        library(survey)
        rows <- data.frame(x = input$x, y = input$y, verified = input$verified)
        d <- twophase(list(~1, ~1), strata = list(NULL, ~x), subset = ~verified, data = rows)
        w <- weights(d); x <- rows$x[rows$verified]; y <- rows$y[rows$verified]
        wins <- outer(x, x, ">") + outer(x, x, "==") / 2
        area <- c((w * y) %*% wins %*% (w * !y)) / sum(w * y) / sum(w * !y)
        u <- y * (wins %*% (w * !y) / sum(w * !y) - area) / sum(w * y) +
          (1 - y) * (t(wins) %*% (w * y) / sum(w * y) - area) / sum(w * !y)
        c(area, SE(svytotal(c(u), d)))""",
        {
            "x": data["grade"].tolist(),
            "y": (data["ill"] * 1).tolist(),
            "verified": (~np.isnan(data["y"])).tolist(),
        },
    )
    result = roc(data, score="grade", **PARTIAL)
    assert result["auc"] == approx(theirs[0]) and result["auc.se"] == approx(theirs[1], rel=2e-3)


@pytest.mark.parametrize(
    "chance",
    [
        lambda a, _: np.where(a > 0.73, 1, 0.15),
        lambda a, _: 0.05 + 0.9 / (1 + np.exp(1 - 2 * a)),
        lambda a, _: np.where(abs(a - 1) < 0.6, 0.95, 0.2),
        lambda a, b: np.where((a > 1) | (b > 1), 1, 0.1),
    ],
    ids=["a step", "a slope", "a grey zone", "either of two"],
)
def test_the_correction_recovers_what_full_verification_would_give(chance):
    data, keys = cohort(60_000, chance), {"score": ["a", "b"], "cutoffs": {"x": 0.73}}
    full, corrected = roc(data, outcome="ill", **keys), roc(data, **PARTIAL, **keys)
    for name in ("auc", "at.x.sensitivity", "at.x.specificity", "prevalence"):
        assert corrected[f"a.{name}"] == approx(full[f"a.{name}"], abs=0.012)
    assert abs(corrected["a.verified.at.x.specificity"] - full["a.at.x.specificity"]) > 0.1


def test_with_everybody_verified_nothing_is_corrected():
    result = roc(cohort(300, lambda *_: 1), score="a", **PARTIAL)
    assert result["auc"] == approx(result["verified.auc"]) and result["unverified"] == 0
    assert result["auc.se"] == approx(result["verified.auc.se"], rel=0.01)


def test_a_printed_cutoff_gives_the_counts_of_the_unverified_too():
    data = cohort(500, lambda a, _: np.where(a > 1.5, 1, 0.2))
    result = roc(data, score="a", **PARTIAL)
    printed = float(result.record().values["at.youden.threshold"].text)
    positive = np.isnan(data["y"]) & (data["a"] >= printed)
    assert result["at.youden.unverified.positive"] == positive.sum() > 0


def test_results_that_nobody_stands_for_are_refused():
    with pytest.raises(InputError, match="none of 140 participants"):
        accuracy(**counted(231, 32, 0, 0, 0, 140))
    data = cohort(1000, lambda a, b: (a > 1) | (b > 1))
    with pytest.raises(InputError, match="nobody can stand for them"):
        roc(data, score=["a", "b"], **PARTIAL)


def test_selective_verification_stops_the_block_until_the_author_chooses():
    data = cohort(400, lambda a, _: np.where(a >= 1, 1, 0.4))
    for method, keys in [
        (accuracy, {"test": "test"}),
        (roc, {"score": "a"}),
        (roc, {"score": "a", "samples": {"all": {}}}),
    ]:
        with pytest.raises(InputError, match=r"`verification: partial`.*verified-only"):
            method(data, outcome="y", **keys)
        result = method(data, outcome="y", verification="verified-only", **keys)
        assert result["excluded.outcome"] == np.isnan(data["y"]).sum()


@pytest.mark.parametrize("method", [decision_curve, precision_recall])
def test_it_also_stops_the_methods_that_cannot_correct(method):
    data = cohort(400, lambda a, _: np.where(a >= 1, 1, 0.4))
    keys = {"outcome": "y", "score": 1 / (1 + np.exp(-data["a"]))}
    with pytest.raises(InputError, match="cannot correct for that"):
        method(data, **keys)
    with pytest.raises(InputError, match="only blocks of `roc` and `accuracy`"):
        method(data, **keys, verification="partial")
    assert method(data, **keys, verification="verified-only")["n"] == np.isfinite(data["y"]).sum()


def test_it_stops_if_indeterminate_results_went_unverified():
    data = cohort(400, lambda _, b: b > -1)
    data["result"] = np.where(data["b"] > -1, data["test"], 7)
    with pytest.raises(InputError, match=r"100% of those with clear results.*cannot correct"):
        accuracy(data, outcome="y", test="result", indeterminate=7)


def test_outcomes_that_are_missing_by_chance_do_not():
    for seed in range(100):
        assert roc(cohort(200, lambda *_: 0.8, seed), outcome="y", score="a")["excluded"] > 0
    # In a large study, a dependence can be certain and yet too slight to matter.
    slight = cohort(200_000, lambda a, _: np.where(a >= 1, 0.99, 0.97))
    assert accuracy(slight, outcome="y", test="test")["excluded"] > 0
