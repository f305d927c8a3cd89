"""The defaults that stand in for DeLong's and McNemar's where those do not hold."""

import numpy as np
import pytest
from pytest import approx
from scipy import optimize, special, stats

from roc_engine import accuracy, roc, simulation

Z = stats.norm.ppf(0.975)


def newcombe(auc, m, n):
    """Method 5 of Newcombe (2006), solved by SciPy."""
    star = (m + n) / 2 - 1

    def excess(t):
        spread = 1 + star * (1 - t) / (2 - t) + star * t / (1 + t)
        return abs(auc - t) - Z * np.sqrt(t * (1 - t) * spread / (m * n))

    high = optimize.brentq(excess, auc, 1) if auc < 1 else 1
    return optimize.brentq(excess, 0, min(auc, 1 - 1e-9)), high


def two_scores(size, shifts, seed=0):
    y, random = np.repeat([1, 0], size), np.random.default_rng(seed)
    shared = random.normal(size=len(y))
    return y, {
        name: shared + random.normal(y * shift) for name, shift in zip("ab", shifts, strict=True)
    }


@pytest.mark.parametrize(
    "keys", [{"dataset": "hanley1982"}, {"dataset": "wdbc", "score": "mean_radius"}]
)
def test_delongs_interval_stays_where_it_holds(keys):
    default, delong = roc(**keys), roc(**keys, interval="delong")
    for name in ("auc.low", "auc.high", "auc.p", "auc.method"):
        assert default[name] == delong[name]


def test_a_high_auc_in_a_small_study_gets_the_outer_limits():
    y, scores = two_scores(25, (3, 3))
    result = roc(outcome=y, score=scores["a"])
    auc = result.auc
    logit = special.expit(special.logit(auc) + np.array([-Z, Z]) * auc.se / (auc * (1 - auc)))
    limits = [*logit, *newcombe(auc, 25, 25)]
    assert (auc.low, auc.high) == approx((min(limits), max(limits)))
    assert result["auc.method"] == "logit-newcombe"


def test_an_auc_of_one_or_zero_has_an_interval():
    keys = {"controls": list(range(12)), "cases": list(range(20, 27))}
    low, _ = newcombe(1, 7, 12)
    result, flipped = roc(**keys), roc(**keys, direction="lower")
    assert (result.auc.low, result.auc.high, result["auc.method"]) == (approx(low), 1, "newcombe")
    assert (flipped.auc.low, flipped.auc.high) == (0, approx(1 - low))


@pytest.mark.parametrize("is_paired", [True, False])
@pytest.mark.parametrize("seed", range(4))
def test_a_small_comparisons_interval_agrees_with_its_tests(is_paired, seed):
    y, scores = two_scores(15, (3, 1.5), seed)
    samples = {name: {"outcome": y, "score": own} for name, own in scores.items()}
    keys = {"outcome": y, "score": scores} if is_paired else {"samples": samples}
    pair = roc(**keys, cutoffs={}, margin=0.1).comparisons["a", "b"]
    assert "newcombe" in pair["difference.method"]
    for p, null in ((pair.p, 0), (2 * pair["noninferiority.p"], -0.1)):
        wider, narrower = (
            roc(**keys, cutoffs={}, level=1 - p * k)["a.vs.b.difference.low"] for k in (0.99, 1.01)
        )
        assert wider < null < narrower


def test_folds_are_tested_with_nadeau_and_bengios_variance():
    y, scores = two_scores(50, (0.3, 0.1))
    keys = {"outcome": y, "score": scores, "folds": np.arange(100) % 5}
    default, plain = roc(**keys), roc(**keys, interval="delong")
    for name in ("a.auc.se", "a.vs.b.difference.se"):
        assert default[name] ** 2 == approx(plain[name] ** 2 * 5 * (1 / 5 + 1 / 4))


def test_corrected_rates_have_wilsons_interval_and_python_does_not_pay_for_them():
    y, scores = two_scores(40, (1.5, 1.5))
    assert "at.youden.corrected.sensitivity" not in roc(outcome=y, score=scores["a"])
    at = roc(outcome=y, score=scores["a"], optimism="quick").at["youden"]
    rate = at["corrected.sensitivity"]
    assert rate < at.sensitivity and at["corrected.ppv"] == approx(
        rate / (rate + 1 - at["corrected.specificity"])
    )
    for limit in (at["corrected.sensitivity.low"], at["corrected.sensitivity.high"]):
        assert abs(rate - limit) == approx(Z * np.sqrt(limit * (1 - limit) / 40))


def test_a_difference_at_chosen_cutoffs_has_the_spread_of_choosing_again():
    y, scores = two_scores(40, (1.5, 1.5))
    name, random = "a.vs.b.at.youden.sensitivity.difference", np.random.default_rng(1)

    def sensitivity(score):
        cases, controls = np.sort(score[:40]), score[40:]
        hits = (cases >= cases[:, None]).sum(axis=1)
        return hits[(hits + (controls < cases[:, None]).sum(axis=1)).argmax()] / 40

    result = roc(outcome=y, score=scores, optimism=True)
    draws = random.integers(0, 40, (2000, 80)) + 40 * (1 - y)
    slow = np.array([sensitivity(scores["a"][i]) - sensitivity(scores["b"][i]) for i in draws])
    reach = stats.t.ppf(0.975, 39) * slow.std()
    assert result[f"{name}.high"] - result[name] == approx(reach, rel=0.08)
    assert "optimism" in roc(outcome=y, score=scores).reason(f"{name}.high")


def test_clusters_of_copies_count_once_even_where_nothing_varies():
    truth, test = np.repeat([[1, 0, 0], [1, 1, 0]], [30, 10, 30], axis=1)
    result = accuracy(outcome=truth.repeat(4), test=test.repeat(4), cluster=np.arange(70).repeat(4))
    size = 30 * (Z / stats.t.ppf(0.975, 29)) ** 2
    assert result.sensitivity.low == approx(size / (size + Z * Z))


def test_a_simulation_shows_that_the_default_holds_where_delongs_does_not():
    result = simulation(simulate={"cases": 30, "controls": 30, "auc": 0.95}, cutoffs={})
    assert result["coverage.delong"] < 0.9 and 0.94 < result["coverage.auto"] < 0.99
