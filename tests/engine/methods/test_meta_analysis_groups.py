import numpy as np
import pytest
from scipy import special, stats

from benchmarks.designs import GLMER_BY_GROUP
from data.simulate_studies import grouped_studies, studies
from roc_engine import meta_analysis
from roc_engine.results.tolerance import agree
from tests.engine.methods.test_meta_analysis import FOUR, LOPSIDED, refusal, said

ACCURACIES = [(0.8, 0.9), (0.65, 0.9), (0.8, 0.8)]


def review(seed, *counts, **settings):
    return grouped_studies(seed, counts, ACCURACIES[: len(counts)], **settings)


@pytest.mark.parametrize("counts", [(14, 16), (4, 7, 5)])
def test_the_fit_and_its_test_agree_with_glmer(rscript, require_r, counts):
    require_r("lme4")
    tables = review(1, *counts)
    expected = rscript(GLMER_BY_GROUP, {name: own.tolist() for name, own in tables.items()})
    result = meta_analysis(**tables, interval="wald")
    assert {name: result[name] for name in expected} == pytest.approx(expected, abs=2e-4)


def test_very_large_studies_give_the_exact_tests_of_their_logits():
    tables = review(2, 3, 5, largest=10**7)
    logits = np.log([tables["tp"] / tables["fn"], tables["tn"] / tables["fp"]])
    first, second = logits[:, :3], logits[:, 3:]
    result, student = meta_analysis(**tables), stats.ttest_ind(first[0], second[0])
    limits = [result[f"A.vs.B.logit.sensitivity.difference.{side}"] for side in ("low", "high")]
    assert limits == pytest.approx(student.confidence_interval(), abs=1e-4)
    assert result["A.vs.B.sensitivity.p"] == pytest.approx(student.pvalue, rel=1e-3)
    gap, pooled = first.mean(1) - second.mean(1), (2 * np.cov(first) + 4 * np.cov(second)) / 6
    hotelling = gap @ np.linalg.solve(pooled, gap) * 3 * 5 / 8
    assert result.p == pytest.approx(stats.f.sf(hotelling * 5 / 12, 2, 5), rel=1e-3)


def test_a_difference_reaches_zero_where_its_test_stops_rejecting():
    tables = review(3, 6, 6)
    result = meta_analysis(**tables)
    means = [result[f"{group}.logit.sensitivity"] for group in "BA"]
    assert result["A.vs.B.sensitivity.difference"] == pytest.approx(np.diff(special.expit(means)))
    edge = meta_analysis(**tables, level=1 - result["A.vs.B.sensitivity.p"])
    assert edge["A.vs.B.sensitivity.difference.low"] == pytest.approx(0, abs=1e-9)


def test_one_group_is_the_whole_review():
    whole, result = meta_analysis(**LOPSIDED), meta_analysis(**LOPSIDED, group=["all"] * 10)
    own = result.curves["all"]
    assert dict(own) == {name: whole[name] for name in own} and "lr_negative" in own
    assert "two groups" in result.reason("p")


def test_twin_groups_of_sparse_studies_have_the_fit_of_one():
    twice = {cell: counts * 2 for cell, counts in LOPSIDED.items()}
    alone = meta_analysis(**LOPSIDED, interval="wald")
    result = meta_analysis(**twice, group=["A", "B"] * 5 + ["B", "A"] * 5, interval="wald")
    assert result["integration.specificity"] == "quadrature"
    for name in ("logit.specificity", "sd.specificity", "logit.sensitivity"):
        assert result[f"B.{name}"] == pytest.approx(alone[name])
    assert result.statistic == pytest.approx(0, abs=1e-9)


def test_a_group_of_one_study_is_shown_and_changes_nothing():
    tables = review(4, 5, 6, 1)
    result = meta_analysis(**tables)
    without = meta_analysis(tables, group="group", where={"group": {"not": "C"}})
    for name in ("A.sensitivity.low", "A.vs.B.specificity.p_holm", "p", "df"):
        assert result[name] == pytest.approx(without[name])
    assert result["C.study.12.tp"] == tables["tp"][-1]
    assert "at least 2 studies" in said(result)["no-summary"]


def test_a_group_without_a_false_positive_counts_in_the_test():
    tables = review(5, 6, 6)
    tables["fp"][:6] = 0
    result = meta_analysis(**tables)
    assert "100%" in result.reason("A.specificity") and result["A.vs.B.sensitivity.p"]
    assert result.df == 2 and result.p < 0.001


def test_the_fit_is_tight_enough_for_a_lock():
    for seed in range(10):
        tables = review(seed, 2 + seed, 3, 4)
        first = meta_analysis(**tables)
        second = meta_analysis(**{cell: counts[::-1] for cell, counts in tables.items()})
        for name in (name for name in first if ".study." not in name):
            assert agree(first[name], second[name], "number"), name


def test_groups_are_ordered_and_a_study_without_one_is_counted():
    data = studies(1, 7) | {"age": ["≥40", "<40", "≥40", "<40", None, "<40", "≥40"]}
    result = meta_analysis(data, group="age")
    assert list(result.curves) == ["lt_40", "ge_40"] and result["excluded.group"] == 1
    assert next(iter(meta_analysis(data, group="age", group_order=["≥40"]).curves)) == "ge_40"
    assert "use `study`" in refusal(**FOUR, group=list("ABCD"))
    assert "`group` needs a list" in refusal(**FOUR, group="setting")
    assert "needs `group`" in refusal(**FOUR, group_order=["A"])
