"""Published values, and small inputs whose answers can be seen by hand."""

import math

import numpy as np
import pytest
from pytest import approx

from roc_engine import InputError, roc

# Hanley and McNeil (1982), Radiology 143:29-36.
RATINGS = {"scores": [1, 2, 3, 4, 5], "controls": [33, 6, 6, 11, 2], "cases": [3, 2, 2, 11, 33]}


def warnings(result):
    return {note.code for note in result.notes}


def rounded(estimate, digits):
    return tuple(round(part, digits) for part in (estimate, estimate.low, estimate.high))


def test_hanley_and_mcneil():
    result = roc(counts=RATINGS, interval="hanley-mcneil")
    assert round(result["auc"], 6) == 0.893171
    assert round(result.auc.se, 4) == 0.0325
    assert rounded(result.auc, 3) == (0.893, 0.829, 0.957)


def test_delong_and_youden_on_the_ratings():
    result = roc(dataset="hanley1982")
    assert round(result.auc.se, 6) == 0.030724
    assert rounded(result.auc, 5)[1:] == (0.83295, 0.95339)
    best = result.at["youden"]
    assert (best.threshold, best.midpoint, best.origin) == (4, 3.5, "chosen")
    assert round(best.youden, 3) == 0.639
    assert rounded(best.sensitivity, 3) == (0.863, 0.743, 0.932)
    assert rounded(best.specificity, 3) == (0.776, 0.653, 0.864)
    assert (round(best.lr_positive, 2), round(best.lr_negative, 3)) == (3.85, 0.177)


@pytest.mark.parametrize(
    ("rating", "rates"), [(5, (0.647, 0.966)), (3, (0.902, 0.672)), (2, (0.941, 0.569))]
)
def test_other_operating_points(rating, rates):
    at = roc(counts=RATINGS, cutoffs={"x": rating}).at["x"]
    assert (round(at.sensitivity, 3), round(at.specificity, 3)) == rates


def test_wdbc():
    assert round(roc(dataset="wdbc", score="mean_radius")["auc"], 6) == 0.937517


def test_scores_one_bit_apart_are_not_tied():
    result = roc(controls=[0, 1], cases=[1 + 2**-52, 2])
    assert (result["auc"], result["at.youden.youden"]) == (1, 1)
    assert float(result.record().values["at.youden.threshold"].text) > 1
    assert {"separation", "rounding-noise"} <= warnings(result)
    assert result["auc.se"] is None and "do not overlap" in result.reason("auc.se")


def test_tiny_scores_are_no_noise():
    result = roc(controls=[0, 0], cases=[1e-10, 1e-10])
    assert result["auc"] == 1 and "rounding-noise" not in warnings(result)


def test_a_reversed_score_is_not_flipped():
    result = roc(controls=[3, 4], cases=[1, 2])
    assert result["auc"] == 0 and "direction" in warnings(result)


def test_infinite_scores_rank_as_they_stand():
    result = roc(controls=[1, math.inf], cases=[math.inf, math.inf])
    assert (result["auc"], result["at.youden.threshold"]) == (0.75, math.inf)
    assert result.record().values["at.youden.threshold"].value == "Infinity"


def test_a_missing_score_is_counted():
    result = roc(controls=[1, None], cases=[2, 3])
    assert (result["auc"], result["excluded"], result["excluded.score"]) == (1, 1, 1)


def test_equal_scores_have_no_cutoff():
    result = roc(controls=[5, 5], cases=[5, 5])
    assert result["auc"] == 0.5
    assert result["at.youden.threshold"] is result["auc.p"] is result["auc.low"] is None
    assert "no usable cut-off" in result.reason("at.youden.sensitivity")


def test_one_case_has_no_interval():
    result = roc(controls=[1, 3], cases=[2])
    assert result["auc"] == 0.5 and "fewer than two" in result.reason("auc.high")


def test_no_controls():
    with pytest.raises(InputError, match="sick"):
        roc(outcome=["sick", "sick"], score=[1, 2], positive="sick")


def test_many_ties_do_not_overflow():
    auc = roc(controls=np.repeat([1, 2], 25_000), cases=np.repeat([2, 3], 25_000)).auc
    # Half of each group has placement 0.75 and half 1, so each variance is 1/64.
    assert auc == 0.875 and auc.se == approx(math.sqrt(2 / 64 / 49_999))


def test_a_score_at_the_cutoff_is_positive():
    at = roc(controls=[1, 2], cases=[2, 3], cutoffs={"two": 2}).at["two"]
    assert (at.sensitivity, at.specificity) == (1, 0.5)


@pytest.mark.parametrize(("sign", "direction"), [(1, "higher"), (-1, "lower")])
def test_small_paired_comparison(sign, direction):
    scores = {"A": sign * np.array([1, 2, 4, 3, 5, 6]), "B": sign * np.array([1, 4, 5, 2, 3, 6])}
    pair = roc(
        outcome=[0, 0, 0, 1, 1, 1], score=scores, direction=direction, interval="delong"
    ).comparisons["A", "B"]
    assert (round(pair.statistic, 4), round(pair.p, 4), pair.design) == (1.2247, 0.2207, "paired")


def test_a_youden_tie_is_not_lost_to_rounding():
    result = roc(controls=[1, 3, 4, 5, 7, 8], cases=[2, 6])
    assert (result["at.youden.threshold"], result["at.youden.ties"]) == (2, 2)
    assert "tied-cutoffs" in warnings(result)


def test_sensitivity_at_an_attained_specificity():
    result = roc(controls=list(range(1, 11)), cases=[3.5, 7.5, 7.6, 11], band=True)
    assert result["band.70.sensitivity"] == 0.75


@pytest.mark.parametrize("direction", ["higher", "lower"])
def test_large_integers_keep_their_order(direction):
    low, high = [-(2**63), 2**53], [2**53 + 1, 2**63 - 1]
    controls, cases = (low, high) if direction == "higher" else (high, low)
    edge = 2**53 + (direction == "higher")
    result = roc(
        controls=controls, cases=cases, direction=direction, cutoffs={"a": "youden", "b": edge}
    )
    assert (result["auc"], result["at.a.threshold"], result["at.b.youden"]) == (1, edge, 1)


def test_a_float32_score_is_at_the_cutoff_that_it_prints_as():
    score = np.array([0.1, 0.6, 0.7, 0.9], np.float32)
    result = roc(outcome=[0, 0, 1, 1], score=score, cutoffs={"given": 0.7, "best": "youden"})
    assert (result["at.given.sensitivity"], result["at.best.threshold"]) == (1, 0.7)


def test_checks_apply_only_where_they_should():
    assert warnings(roc(counts=RATINGS, cutoffs={"four": 4})) == set()
    result = roc(controls=[1, 2, 3, 5], cases=[4, 6, 7, 8], interval="delong")
    assert warnings(result) == {"small-group", "clipped", "chosen-cutoff", "tied-cutoffs"}
    assert result["auc.high"] == 1
    assert "clipped" not in warnings(
        roc(controls=[1, 2, 3, 5], cases=[4, 6, 7, 8], interval="logit")
    )


def test_a_band_of_no_width_is_no_interval():
    result = roc(
        controls=list(range(40)),
        cases=list(range(50, 90)),
        band=True,
        resamples=50,
        interval="delong",
    )
    assert (result["band.90.sensitivity"], result["band.90.sensitivity.low"]) == (1, None)


@pytest.mark.parametrize(
    ("controls", "cases"),
    [([0.3, 0.1 + 0.2], [1]), ([0], [0.3, 0.1 + 0.2]), ([0.3], [0.1 + 0.2]), ([0.1 + 0.2], [0.3])],
)
def test_rounding_noise_within_or_between_the_groups(controls, cases):
    assert "rounding-noise" in warnings(roc(controls=controls, cases=cases))
