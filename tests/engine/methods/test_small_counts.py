"""The default intervals of a two-by-two table that has a count of 3 or less."""

import math

import numpy as np
import pytest
from pytest import approx
from scipy.stats import binom, binomtest, chi2

from roc_engine import accuracy, roc


def table(tp, fp, fn, tn, **keys):
    return accuracy(table={"tp": tp, "fp": fp, "fn": fn, "tn": tn}, **keys)


def limits(result, name):
    return [result[f"{name}.low"], result[f"{name}.high"]]


def wilson(hits, total, level=0.95):
    return binomtest(hits, total).proportion_ci(level, "wilson")


@pytest.mark.parametrize("level", [0.9, 0.95, 0.99])
@pytest.mark.parametrize("few", [1, 2, 3])
def test_few_hits_or_misses_have_a_poisson_limit(few, level):
    result, own = table(80 - few, 80 - few, few, few, level=level), wilson(few, 80, level)
    low = chi2.ppf(1 - level, 2 * few) / 2 / 80
    assert limits(result, "specificity") == approx([low, own.high])
    assert limits(result, "sensitivity") == approx([1 - own.high, 1 - low])


@pytest.mark.parametrize("counts", [(44, 13, 7, 45), (4, 4, 4, 4)])
def test_other_tables_keep_wilsons_and_the_log_intervals(counts):
    for keys in ({}, {"prevalence": 0.05}):
        assert dict(table(*counts, **keys)) == dict(table(*counts, **keys, proportions="wilson"))


def test_a_ratio_combines_its_rates_limits_on_the_log_scale():
    result, cleared = table(14, 15, 1, 135, prevalence=0.2), wilson(135, 150)
    down = math.hypot(math.log(-math.log(0.95)), math.log(cleared.high / 0.9))
    up = math.hypot(math.log(15 * wilson(1, 15).high), math.log(cleared.low / 0.9))
    low, high = math.exp(-down) / 13.5, math.exp(up) / 13.5
    assert limits(result, "lr_negative") == approx([low, high])
    assert limits(result, "npv") == approx([4 / (4 + high), 4 / (4 + low)])
    plain = table(14, 15, 1, 135, proportions="wilson")
    assert limits(result, "lr_positive") == limits(plain, "lr_positive")


def test_a_ratio_with_a_zero_has_one_limit():
    result, found, cleared = table(9, 0, 0, 4), wilson(9, 9).low, wilson(4, 4).low
    assert result["lr_positive"] is result["odds_ratio"] is None
    assert limits(result, "lr_positive") == approx([found / (1 - cleared), math.inf])
    assert limits(result, "lr_negative") == approx([0, (1 - found) / cleared])
    assert result["odds_ratio.low"] == approx(found / (1 - found) * cleared / (1 - cleared))
    assert limits(table(0, 0, 5, 7), "lr_positive") == [None, None]


@pytest.mark.parametrize("missed", [0.001, 0.01, 0.03, 0.06, 0.1])
def test_the_exact_coverage_holds_for_a_very_sensitive_test(missed):
    truths = {"sensitivity": 1 - missed, "lr_negative": missed / 0.9}
    truths["odds_ratio"] = 9 * (1 - missed) / missed
    covered = dict.fromkeys(truths, 0)
    for fn in range(7):
        for fp in range(10):
            result = table(15 - fn, fp, fn, 30 - fp)
            for name, truth in truths.items():
                low, high = limits(result, name)
                chance = binom.pmf(fn, 15, missed) * binom.pmf(fp, 30, 0.1)
                covered[name] += chance * (low <= truth <= high)
    assert min(covered.values()) >= 0.92


def test_a_cutoff_and_a_band_have_the_same_intervals():
    outcome, score = np.repeat([[1, 1, 0], [1, 0, 0]], [14, 1, 20], axis=1)
    result = roc(outcome=outcome, score=score, cutoffs={"c": 1}, bands=[1])
    expected = table(14, 0, 1, 20)
    for name in ("sensitivity", "npv", "lr_positive", "lr_negative", "odds_ratio", "mcc"):
        assert limits(result, f"at.c.{name}") == limits(expected, name)
    assert limits(result, "bands.2.likelihood_ratio") == limits(expected, "lr_positive")
