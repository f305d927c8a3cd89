"""Interval likelihood ratios, and F1 and Matthews' coefficient."""

import numpy as np
import pytest
from scipy.stats import norm

from roc_engine import InputError, accuracy, roc
from roc_engine.tables.file import DataFile


def test_hanley_and_mcneils_top_rating():
    result = roc(dataset="hanley1982", bands=[5, 3], prevalence=0.2, proportions="wilson")
    assert [result[f"bands.{band}.cases"] for band in (1, 2, 3)] == [5, 13, 33]
    ratio = [result[f"bands.3.likelihood_ratio{part}"] for part in ("", ".low", ".high")]
    assert ratio == pytest.approx([18.76470588, 4.735921006, 74.34967484], rel=1e-9)
    after = [result[f"bands.3.probability{part}"] for part in ("", ".low", ".high")]
    assert after == pytest.approx([lr / (lr + 4) for lr in ratio])


def test_a_score_at_a_limit_goes_to_the_side_of_the_cases():
    result = roc(dataset="hanley1982", bands=[2], direction="lower")
    assert (result["bands.1.cases"], result["bands.1.controls"]) == (5, 39)


def test_empty_bands_say_why():
    result = roc(controls=[1, 2], cases=[2, 5], bands=[2, 4, 9])
    assert result["bands.1.likelihood_ratio"] == 0
    assert "no control" in result.reason("bands.3.likelihood_ratio")
    assert "nobody" in result.reason("bands.4.probability")


@pytest.mark.parametrize(
    ("bands", "why"), [([2, 2], "twice"), (["high"], "no number"), ({"x": [2]}, "no curve")]
)
def test_refusals(bands, why):
    with pytest.raises(InputError, match=why):
        roc(dataset="hanley1982", bands=bands)


def test_one_small_band_of_a_private_file_withholds_them_all():
    data = DataFile("x.csv", ("y,x\n" + "".join(f"{i % 2},{i}.5\n" for i in range(60))).encode())
    keys = {"outcome": "y", "score": "x", "smallest_group": 5}
    assert roc(data, **keys, bands=[20, 25])["bands.2.cases"] == 2
    values = roc(data, **keys, bands=[20, 24]).record().values
    assert all(values[f"bands.{band}.cases"].withheld for band in (1, 2, 3))


def test_copies_within_clusters_do_not_narrow_the_interval():
    y = np.arange(400) % 2
    score = np.random.default_rng(0).normal(y)
    once = roc(outcome=y, score=score, bands=[0, 1])
    cluster = np.arange(400).repeat(4)
    copied = roc(outcome=y.repeat(4), score=score.repeat(4), cluster=cluster, bands=[0, 1])
    for end in ("low", "high"):
        name = f"bands.2.likelihood_ratio.{end}"
        assert copied[name] == pytest.approx(once[name], rel=0.04)


def test_f1_and_mcc_are_the_harmonic_mean_and_the_correlation():
    result = accuracy(table={"tp": 44, "fp": 13, "fn": 7, "tn": 45}, prevalence=0.01)
    assert result.f1 == pytest.approx(2 / (51 / 44 + 57 / 44))
    outcome, test = (np.repeat(cells, [44, 13, 7, 45]) for cells in ([1, 0, 1, 0], [1, 1, 0, 0]))
    assert result.mcc == pytest.approx(np.corrcoef(outcome, test)[0, 1])
    perfect = {"tp": 4, "fp": 0, "fn": 0, "tn": 5}
    assert accuracy(table=perfect, proportions="wilson").mcc.low is None
    assert accuracy(table={"tp": 4, "fp": 5, "fn": 0, "tn": 0}).mcc is None


def coverage(repeats, rows=150):
    random, share = np.random.default_rng(1), 0.3
    hit, alarm = norm.sf(-0.5), norm.sf(1)
    tp, fp = share * hit, (1 - share) * alarm
    truth = {
        "at.x.f1": 2 * tp / (tp + fp + share),
        "at.x.mcc": (hit - alarm) * np.sqrt(share * (1 - share) / ((tp + fp) * (1 - tp - fp))),
        "bands.2.likelihood_ratio": (norm.cdf(-0.5) - norm.cdf(-1.5)) / (norm.cdf(1) - 0.5),
    }
    covered = []
    for _ in range(repeats):
        y = random.random(rows) < share
        result = roc(outcome=y, score=random.normal(1.5 * y), cutoffs={"x": 1}, bands=[0, 1])
        covered.append([result[f"{k}.low"] < v < result[f"{k}.high"] for k, v in truth.items()])
    return np.mean(covered, axis=0)


def test_coverage():
    assert coverage(1000) == pytest.approx([0.95] * 3, abs=0.025)
