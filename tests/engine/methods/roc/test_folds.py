"""The mean AUC over cross-validation folds."""

import numpy as np
import pytest
from scipy.stats import norm

from roc_engine import InputError, roc
from roc_engine.tables.file import DataFile

Y, FOLD = np.arange(200) % 2, np.arange(200) // 40
A, B = (np.sin(np.arange(200) * step) + Y * shift for step, shift in ((1.7, 0.9), (2.3, 0.5)))


def test_it_is_cvauc_with_each_folds_variance_unbiased():
    """From cvAUC's ci.cvAUC, which divides by a fold's 20 cases or controls, and not by 19."""
    auc = roc(outcome=Y, score=A, folds=FOLD).auc
    assert (auc, auc.se * (19 / 20) ** 0.5) == pytest.approx((0.7925, 0.0307420721488), rel=1e-9)


def test_uneven_folds_are_those_of_proc(rscript):
    fold = np.random.default_rng(0).choice(4, 200, p=[0.1, 0.2, 0.3, 0.4])
    a, b = A.round(1), B.round(1)
    auc, variance, of_difference = rscript(
        """each <- sapply(split(as.data.frame(input), input$fold), function(rows) {
          a <- pROC::roc(rows$y, rows$a, direction = "<")
          b <- pROC::roc(rows$y, rows$b, direction = "<")
          c(pROC::auc(a), pROC::var(a), pROC::var(a) + pROC::var(b) - 2 * pROC::cov(a, b))
        })
        rowSums(each) / c(4, 16, 16)""",
        {"y": Y.tolist(), "a": a.tolist(), "b": b.tolist(), "fold": fold.tolist()},
    )
    result = roc(outcome=Y, score={"a": a, "b": b}, folds=fold, interval="delong")
    ours = result["a.auc"], result["a.auc.se"] ** 2, result["a.vs.b.difference.se"] ** 2
    assert ours == pytest.approx((auc, variance, of_difference))
    assert result["a.vs.b.difference"] == result["a.auc"] - result["b.auc"]
    assert result["a.pooled.auc"] == roc(outcome=Y, score=a).auc != result["a.auc"]


@pytest.mark.parametrize("score", [A, A.round()])
def test_the_area_under_the_mean_curve_is_the_mean_area(score):
    result = roc(outcome=Y, score=score + 10 * FOLD, folds=FOLD)
    curve = result.record().series["mean_curve"]
    assert np.trapezoid(curve["y"], curve["x"]) == pytest.approx(result.auc, abs=0.002)


def test_a_private_mean_curve_has_steps_of_several_people():
    rows = "".join(f"{y},{a},{fold}\n" for y, a, fold in zip(Y, A, FOLD, strict=True))
    data = DataFile("x.csv", f"y,a,fold\n{rows}".encode())
    result = roc(data, outcome="y", score="a", folds="fold", smallest_group=5)
    assert np.diff(result.record().series["mean_curve"]["x"]) * 100 == pytest.approx([5] * 20)


@pytest.mark.parametrize(
    ("keys", "why"),
    [
        ({"folds": np.arange(200) % 4}, "fold `0` has no cases"),
        ({"folds": np.zeros(200)}, "only one fold"),
        ({"folds": FOLD, "cluster": np.arange(200) % 50}, "two folds"),
        ({"folds": FOLD, "band": True}, "not worked out over folds"),
        ({"folds": FOLD, "interval": "bootstrap"}, "not worked out over folds"),
    ],
)
def test_refusals(keys, why):
    with pytest.raises(InputError, match=why):
        roc(outcome=Y, score=A, **keys)


def coverage(repeats, rows=200, folds=10, predictors=3):
    """Of the mean true AUC of the folds' own linear discriminants, which is LeDell's target."""
    random, y, fold = np.random.default_rng(1), np.arange(rows) % 2, np.arange(rows) // 2 % folds
    shift, covered = np.full(predictors, 1.2 / predictors**0.5), []
    for _ in range(repeats):
        x, score, truths = random.normal(np.outer(y, shift)), np.empty(rows), []
        for held in (fold == k for k in range(folds)):
            weights = x[~held & (y == 1)].mean(axis=0) - x[~held & (y == 0)].mean(axis=0)
            score[held] = x[held] @ weights
            truths.append(norm.cdf(weights @ shift / np.linalg.norm(weights) / 2**0.5))
        auc = roc(outcome=y, score=score, folds=fold, cutoffs={}).auc
        covered.append(auc.low < np.mean(truths) < auc.high)
    return np.mean(covered)


def size(repeats):
    random = np.random.default_rng(2)
    draws = ({name: random.normal(Y) for name in "ab"} for _ in range(repeats))
    keys = {"folds": FOLD, "cutoffs": {}, "interval": "delong"}  # as no model was fitted
    return np.mean([roc(outcome=Y, score=s, **keys)["a.vs.b.p"] < 0.05 for s in draws])


def test_coverage_and_size():
    assert 0.91 < coverage(400) < 0.98 and 0.02 < size(400) < 0.08
