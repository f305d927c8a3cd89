"""Non-inferiority of sensitivity and specificity, and a yes/no test's subgroups."""

import numpy as np
import pytest
from scipy import stats

from roc_engine import InputError, accuracy, roc

RANDOM = np.random.default_rng(5)
ROWS = np.arange(360)
SICK = ROWS % 3 == 0
SCORES = RANDOM.normal(SICK * 1.6, 0.7, (2, 360)) + RANDOM.normal(0, 0.7, 360)
DATA = {
    "y": SICK,
    "new": SCORES[0] >= 0.8,
    "old": SCORES[1] >= 0.8,
    "site": np.array(["a", "b"])[ROWS // 3 % 2],
    "age": np.array(["<40", "40-79", "80+"])[ROWS // 120],
    "family": ROWS // 6,
}
RATES = ("sensitivity", "specificity")
PAIRED = {"data": DATA, "outcome": "y", "test": ["new", "old"]}
ONE = PAIRED | {"test": "new"}


@pytest.mark.parametrize("rate", RATES)
@pytest.mark.parametrize(
    ("keys", "pair"), [(PAIRED, "new.vs.old"), (ONE | {"group": "site"}, "a.vs.b")]
)
def test_a_margin_at_the_lower_limit_has_half_the_level(keys, pair, rate):
    low = accuracy(**keys, level=0.999)[f"{pair}.{rate}.difference.low"]
    result = accuracy(**keys, margin={rate: -low})
    assert result[f"{pair}.{rate}.noninferiority.p"] == pytest.approx(0.0005)
    assert sum(name.endswith("noninferiority.p") for name in result) == 1


def test_tangos_statistic_by_maximizing_the_likelihood():
    b, c = ((DATA[x] & ~DATA[y] & SICK).sum() for x, y in (("new", "old"), ("old", "new")))
    shares = np.linspace(0.1 + 1e-6, 0.5, 400_001)  # of `old` alone, if `new` is 0.1 worse
    logs = b * np.log(shares - 0.1) + c * np.log(shares) + (120 - b - c) * np.log(1.1 - 2 * shares)
    variance = 120 * (2 * shares[logs.argmax()] - 0.1 - 0.1**2)
    found = accuracy(**PAIRED, margin=0.1)["new.vs.old.sensitivity.noninferiority.statistic"]
    assert found == pytest.approx((b - c + 12) / variance**0.5, rel=1e-5)


@pytest.mark.parametrize("keys", [{}, {"cluster": DATA["family"]}])
def test_roc_has_the_same_tests_at_a_cutoff(keys):
    scores = dict(zip(("new", "old"), SCORES, strict=True))
    margins = {"auc": 0.03, "specificity": 0.1}
    result = roc(SICK, scores, cutoffs={"c": 0.8}, margin=margins, **keys)
    expected = accuracy(**PAIRED, margin=0.1, **keys)["new.vs.old.specificity.noninferiority.p"]
    assert result["new.vs.old.at.c.specificity.noninferiority.p"] == expected
    name = "new.vs.old.noninferiority.p"
    assert result[name] == roc(SICK, scores, margin=0.03, **keys)[name]
    assert "new.vs.old.at.c.sensitivity.noninferiority.p" not in result


def test_copies_of_a_row_in_one_cluster_add_no_evidence():
    name, copies = "new.vs.old.sensitivity.noninferiority.p", ROWS.repeat(5)
    data = {key: column[copies] for key, column in DATA.items()} | {"id": copies}
    once, often = (
        accuracy(**PAIRED, margin=0.1),
        accuracy(**PAIRED | {"data": data}, margin=0.1, cluster="id"),
    )
    assert once[name] <= often[name] < 1.5 * once[name]
    once, often = (
        accuracy(**ONE | more, subgroups="age")["subgroup.age.sensitivity.statistic"]
        for more in ({}, {"data": data, "cluster": "id"})
    )
    assert often == pytest.approx(once)


@pytest.mark.parametrize(
    ("keys", "problem"),
    [(ONE | {"margin": 0.1}, "only one"), (PAIRED | {"margin": {"auc": 0.1}}, "has no AUC")],
)
def test_a_margin_needs_something_to_test(keys, problem):
    with pytest.raises(InputError, match=problem):
        accuracy(**keys)


@pytest.mark.parametrize("keys", [{}, {"cluster": "family"}])
def test_levels_are_groups(keys):
    result, groups = accuracy(**ONE, **keys, subgroups="age"), accuracy(**ONE, **keys, group="age")
    assert [level for _, level in result.subgroups] == list(groups.curves)
    for level, curve in groups.curves.items():
        own = result.subgroups["age", level]
        assert all(own[name] == curve[name] for name in own if name != "label")


def test_heterogeneity_is_pearsons_test():
    result = accuracy(**ONE, subgroups="age")
    for rate, side in zip(RATES, (True, False), strict=True):
        table = stats.contingency.crosstab(DATA["age"][side == SICK], DATA["new"][side == SICK])
        expected = stats.chi2_contingency(table.count)
        found = [result[f"subgroup.age.{rate}.{name}"] for name in ("statistic", "p", "df")]
        assert found == pytest.approx([expected.statistic, expected.pvalue, 2])


def test_one_miss_in_a_tiny_level_is_no_heterogeneity():
    counts = {
        "y": [1, 1, 1, 1, 0],
        "t": [1, 0, 1, 0, 0],
        "s": list("aabbb"),
        "w": [3, 1, 194, 6, 9],
    }
    result = accuracy(counts, outcome="y", test="t", weight="w", subgroups="s")
    pearson, ratio = (stats.chi2_contingency([[3, 1], [194, 6]], False, power) for power in (1, 0))
    assert pearson.pvalue < 0.05 < result["subgroup.s.sensitivity.p"] == pytest.approx(ratio.pvalue)


def test_a_level_of_controls_has_only_a_specificity():
    where = np.where(~SICK & (ROWS < 60), "home", DATA["site"])
    result = accuracy(**ONE, subgroups={"in": where})
    assert result["subgroup.in.home.sensitivity"] is None
    assert result["subgroup.in.home.specificity"] == 1 - DATA["new"][where == "home"].mean()
    assert (result["subgroup.in.sensitivity.df"], result["subgroup.in.specificity.df"]) == (1, 2)
