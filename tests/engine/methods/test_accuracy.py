import math

import numpy as np
import pytest
from pytest import approx
from scipy.stats import binomtest
from scipy.stats.contingency import relative_risk

from roc_engine import InputError, accuracy

TABLE = {"tp": 44, "fp": 13, "fn": 7, "tn": 45}
Z = 1.959963984540054


def limits(estimate):
    return [estimate.low, estimate.high]


@pytest.mark.parametrize(
    ("hits", "total", "method", "expected"),
    [
        (64, 73, "exact", (0.7788, 0.9420)),
        (79, 167, "exact", (0.3954, 0.5517)),
        (22, 73, "exact", (0.1994, 0.4200)),
        (158, 167, "exact", (0.9002, 0.9751)),
        (47, 83, "exact", (0.4529, 0.6747)),
        (133, 157, "exact", (0.7811, 0.8995)),
        # Newcombe (1998)
        (15, 148, "wilson", (0.0624, 0.1605)),
        (15, 148, "exact", (0.0578, 0.1617)),
    ],
)
def test_published_intervals(hits, total, method, expected):
    result = accuracy(table={"tp": hits, "fn": total - hits, "fp": 1, "tn": 1}, proportions=method)
    assert limits(result.sensitivity) == approx(expected, abs=5e-5)


@pytest.mark.parametrize("method", ["wilson", "exact"])
@pytest.mark.parametrize(
    "table", [TABLE, {"tp": 9, "fp": 0, "fn": 0, "tn": 4}, {"tp": 0, "fp": 3, "fn": 5, "tn": 1}]
)
def test_proportions_against_scipy(table, method):
    result, (tp, fp, fn, tn) = accuracy(table=table, proportions=method, level=0.9), table.values()
    for name, hits, misses in (
        ("specificity", tn, fp),
        ("ppv", tp, fp),
        ("npv", tn, fn),
        ("accuracy", tp + tn, fp + fn),
    ):
        expected = binomtest(hits, hits + misses).proportion_ci(0.9, method)
        assert limits(getattr(result, name)) == approx(list(expected))


def test_ratios():
    result = accuracy(table=TABLE)
    assert limits(result.lr_positive) == approx(
        list(relative_risk(44, 51, 13, 58).confidence_interval())
    )
    assert limits(result.lr_negative) == approx(
        list(relative_risk(7, 51, 45, 58).confidence_interval())
    )
    woolf = math.exp(Z * math.sqrt(1 / 44 + 1 / 13 + 1 / 7 + 1 / 45))
    assert limits(result.odds_ratio) == approx([44 * 45 / 91 / woolf, 44 * 45 / 91 * woolf])


def test_youden_is_newcombes_difference_of_two_proportions():
    # Newcombe (1998), 56/70 − 48/80 by the score method.
    youden = accuracy(table={"tp": 56, "fn": 14, "fp": 48, "tn": 32}).youden
    assert limits(youden) == approx([0.0524, 0.3339], abs=5e-5)


def test_predictive_values_at_a_stated_prevalence():
    result, se, sp = accuracy(table=TABLE, prevalence=0.03), 44 / 51, 45 / 58
    logit = math.log(se * 0.03 / ((1 - sp) * 0.97))
    reach = Z * math.sqrt((1 - se) / se / 51 + sp / (1 - sp) / 58)  # Mercaldo's
    assert [result.ppv, *limits(result.ppv)] == approx(
        [1 / (1 + math.exp(-logit - k * reach)) for k in (0, -1, 1)]
    )
    assert (result.npv, result.prevalence) == (
        approx(sp * 0.97 / (sp * 0.97 + (1 - se) * 0.03)),
        0.03,
    )


def test_a_zero_cell_is_never_filled_in():
    table = {"tp": 9, "fp": 0, "fn": 0, "tn": 4}
    result = accuracy(table=table, prevalence=0.1, proportions="wilson")
    assert (
        result.lr_positive is result.odds_ratio is result.lr_negative.low is result.ppv.low is None
    )
    assert (result.lr_negative, result.ppv) == (0, 1)


def test_rows_give_what_their_table_gives():
    truth, test = np.repeat(
        [["ill", "well", "ill", "well"], ["+", "+", "-", "-"]], list(TABLE.values()), axis=1
    )
    result = accuracy(outcome=truth, positive="ill", test=test, test_positive="+")
    assert dict(result) == dict(accuracy(table=TABLE))


def test_copies_of_a_row_in_its_cluster_add_no_precision():
    truth, test = np.repeat([[1, 0, 1, 0], [1, 1, 0, 0]], list(TABLE.values()), axis=1)
    result = accuracy(
        outcome=truth.repeat(5), test=test.repeat(5), cluster=np.arange(109).repeat(5)
    )
    width = 2 * Z * math.sqrt(45 * 13 / 58**3)
    assert result.specificity.high - result.specificity.low == approx(width, rel=0.1)


@pytest.mark.parametrize(
    "keys", [{}, {"table": TABLE, "weight": "w"}, {"table": dict.fromkeys(TABLE, 0)}]
)
def test_refusals(keys):
    with pytest.raises(InputError, match="`table`"):
        accuracy(**keys)


def test_infinite_resamples_are_the_upper_tail():
    # No false positive is drawn with probability (47/50)^50, which is 4.5%.
    test = np.repeat([1, 0, 1, 0], [40, 10, 3, 47])
    result = accuracy(
        outcome=np.repeat([1, 0], 50),
        test=test,
        cluster=np.arange(100),
        cluster_interval="bootstrap",
    )
    assert result.lr_positive.high is None and "infinite" in result.reason("lr_positive.high")


def test_a_case_coded_zero_leaves_the_tests_coding_open():
    keys = {
        "outcome": np.repeat([0, 1], 40),
        "test": np.repeat([0, 1, 0], [36, 40, 4]),
        "positive": 0,
    }
    with pytest.raises(InputError, match="test_positive"):
        accuracy(**keys)
    assert accuracy(**keys, test_positive=0).sensitivity == 0.9
    assert "direction" in {note.code for note in accuracy(**keys, test_positive=1).notes}
