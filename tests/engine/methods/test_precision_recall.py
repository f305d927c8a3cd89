import numpy as np
import pytest
from scipy.special import expit, logit
from scipy.stats import binomtest, norm, t
from sklearn.metrics import average_precision_score

from roc_engine import InputError, precision_recall, simulate


def study(seed=1, **keys):
    return simulate(**{"seed": seed, "n": 200, "prevalence": 0.2, "auc": 0.8} | keys)


@pytest.mark.parametrize("keys", [{}, {"round": 1}, {"distribution": "ordinal"}, {"auc": 0.3}])
@pytest.mark.parametrize("prevalence", [None, 0.01])
def test_average_precision_is_scikit_learns(keys, prevalence):
    outcome, score = study(**keys).values()
    result = precision_recall(outcome=outcome, score=score, prevalence=prevalence, resamples=20)
    share = prevalence or 0.2
    weights = np.where(outcome, share / 0.2, (1 - share) / 0.8)
    expected = average_precision_score(outcome, score, sample_weight=weights)
    assert result.average_precision == pytest.approx(expected, abs=1e-12)
    assert result.prevalence == share
    if prevalence:
        own = average_precision_score(outcome, score)
        assert result["sample.average_precision"] == pytest.approx(own, abs=1e-12)


def test_the_curve_is_steps_whose_area_is_the_average():
    result = precision_recall(controls=[1, 3, 4], cases=[2, 5, 4])
    # By hand: 1 of 1 at score 5, 2 of 3 at score 4, and 3 of 5 at score 2.
    curve = result.record().series["curve"]
    assert curve["x"] == pytest.approx([0, 1 / 3, 1 / 3, 2 / 3, 2 / 3, 1])
    assert curve["y"] == pytest.approx([1, 1, 2 / 3, 2 / 3, 3 / 5, 3 / 5])
    assert result.average_precision == pytest.approx((1 + 2 / 3 + 3 / 5) / 3)


def test_direction_row_order_and_weights_change_nothing():
    outcome, score = study(round=1).values()
    weight = np.arange(200) % 3 + 1
    repeated = precision_recall(outcome=outcome.repeat(weight), score=score.repeat(weight))
    turned = precision_recall(
        outcome=outcome[::-1], score=-score[::-1], weight=weight[::-1], direction="lower"
    )
    assert dict(turned) == dict(repeated) | {"direction": "lower", "excluded.weight": 0}


def test_copies_within_clusters_do_not_narrow_the_interval():
    outcome, score = study().values()
    once = precision_recall(outcome=outcome, score=score).average_precision
    copied = precision_recall(
        outcome=outcome.repeat(4), score=score.repeat(4), cluster=np.arange(200).repeat(4)
    ).average_precision
    # Taken as independent, four copies would halve the error.
    assert copied.se == pytest.approx(once.se, rel=0.08)


def coverage(cases, controls, prevalence):
    cuts, shift = np.linspace(-8, 9, 20_001), norm.ppf(0.8) * 2**0.5
    hits, false = prevalence * norm.sf(cuts - shift), (1 - prevalence) * norm.sf(cuts)
    truth = np.trapezoid(hits / (hits + false) * norm.pdf(cuts - shift), cuts)
    covered = 0
    for seed in range(300):
        population = {"seed": seed, "cases": cases, "controls": controls, "auc": 0.8}
        keys = {"prevalence": prevalence, "resamples": 300, "seed": seed}
        found = precision_recall(simulate=population, **keys).average_precision
        covered += found.low <= truth <= found.high
    return covered / 300


def test_the_interval_covers():
    assert coverage(120, 480, 0.2) == pytest.approx(0.95, abs=0.038)  # three Monte Carlo errors


def test_a_rare_outcome_with_few_controls_is_covered_and_warned_of():
    assert coverage(100, 100, 0.01) > 0.95 - 0.038
    result = precision_recall(
        simulate={"seed": 1, "cases": 99, "controls": 99, "auc": 0.8}, prevalence=0.01
    )
    assert [note.code for note in result.notes] == ["few-controls"]


def test_the_interval_is_students_on_the_logit_scale():
    found = precision_recall(*study(n=50).values()).average_precision
    reach = t.ppf(0.975, 9) * found.se / (found * (1 - found))
    assert [found.low, found.high] == pytest.approx(
        expit(logit(float(found)) + np.array([-reach, reach]))
    )


def test_a_perfect_score_has_wilsons_interval():
    result = precision_recall(controls=range(30), cases=range(30, 42))
    expected = binomtest(12, 12).proportion_ci(method="wilson")
    assert [result.average_precision.low, result.average_precision.high] == pytest.approx(expected)
    assert result["average_precision.method"] == "wilson"


def test_one_case_has_no_interval_and_no_resampling():
    result = precision_recall(controls=[1, 3], cases=[2])
    assert result.average_precision == 0.5
    assert "fewer than two" in result.reason("average_precision.low")
    assert "seed" not in result


def test_too_much_resampling_is_refused():
    with pytest.raises(InputError, match="past the limit"):
        precision_recall(controls=[1, 3], cases=[2, 4], resamples=10**6)
