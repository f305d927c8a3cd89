"""The same data through the engine and through real pROC."""

import numpy as np
import pytest
from pytest import approx

from roc_engine import roc

STUDIES = 200

ORACLE = """
library(pROC)
lapply(input, function(study) {
  curve <- function(score, direction, rows = TRUE)
    roc(study$y[rows], as.numeric(score[rows]), levels = c(0, 1), direction = direction)
  a <- curve(study$a, study$da)
  b <- curve(study$b, study$db)
  both <- !is.na(study$a) & !is.na(study$b)
  paired <- roc.test(curve(study$a, study$da, both), curve(study$b, study$db, both),
                     paired = TRUE, method = "delong")
  unpaired <- roc.test(a, b, paired = FALSE, method = "delong")
  partial <- function(focus, correct) suppressWarnings(as.numeric(
    auc(a, partial.auc = study$range, partial.auc.focus = focus, partial.auc.correct = correct)))
  at <- coords(a, study$cutoff, input = "threshold", ret = c("tp", "tn", "ppv", "npv", "accuracy"))
  best <- function(method) coords(a, "best", best.method = method)[1, ]
  list(
    auc = as.numeric(ci.auc(a, conf.level = study$level)), variance = var(a),
    p = wilcox.test(a$cases, a$controls, exact = FALSE)$p.value,
    specificity = c(partial("specificity", FALSE), partial("specificity", TRUE)),
    sensitivity = c(partial("sensitivity", FALSE), partial("sensitivity", TRUE)),
    at = as.numeric(at), youden = as.numeric(best("youden")),
    closest = as.numeric(best("closest.topleft")),
    paired = c(paired$statistic, paired$p.value, paired$conf.int),
    unpaired = c(unpaired$statistic, unpaired$p.value, unpaired$parameter)
  )
})
"""


def make_study(seed):
    """Ties, imbalance, missing scores and both directions."""
    random = np.random.default_rng(seed)
    y = np.repeat([1, 0], [random.integers(12, 50), random.integers(12, 200)])
    shared, study = random.normal(size=len(y)), {"y": y.tolist()}
    for name in "ab":
        score = (shared + random.normal(size=len(y)) + y * random.uniform(0.7, 2)) * 2
        study[f"d{name}"] = random.choice(["<", ">"])
        score = score.round(random.choice([0, 1, 5])) * (1 if study[f"d{name}"] == "<" else -1)
        study[name] = [None if random.random() < seed % 3 * 0.04 else value for value in score]
    return study | {
        "level": random.choice([0.9, 0.95]),
        "range": sorted(random.choice(np.arange(0, 11) / 10, 2, replace=False)),
        "cutoff": random.uniform(-1, 1),
    }


def direction(sign):
    return "higher" if sign == "<" else "lower"


@pytest.fixture(scope="module")
def studies(rscript):
    made = [make_study(seed) for seed in range(STUDIES)]
    return list(zip(made, rscript(ORACLE, made), strict=True))


def close(values):
    if isinstance(values, list):
        return [value if value is None else close(value) for value in values]
    return approx(values, abs=1e-10, rel=1e-10)


def test_one_curve(studies):
    for study, proc in studies:
        keys = {"outcome": study["y"], "score": study["a"], "direction": direction(study["da"])}
        cutoffs = {"given": study["cutoff"], "youden": "youden", "closest": "closest"}
        result = roc(**keys, level=study["level"], cutoffs=cutoffs, interval="delong")
        auc, at = result.auc, result.at["given"]
        assert [auc.low, auc, auc.high] == close(proc["auc"])
        assert [auc.se**2, auc.p] == close([proc["variance"], proc["p"]])
        assert [at.tp, at.tn, at.ppv, at.npv, at.accuracy] == close(proc["at"])
        for rule in ("youden", "closest"):
            best = result.at[rule]
            # pROC loses ties to rounding, so with a tie it may pick the other.
            if best["ties"] == 1:
                assert [best.midpoint, best.specificity, best.sensitivity] == close(proc[rule])
        for axis in ("specificity", "sensitivity"):
            partial = roc(**keys, partial={axis: study["range"]}, resamples=20, cutoffs={})
            assert [partial["partial_auc"], partial["partial_auc.standardized"]] == close(
                proc[axis]
            )


def test_comparisons(studies):
    for study, proc in studies:
        directions = {name: direction(study[f"d{name}"]) for name in "ab"}
        scores = {name: study[name] for name in "ab"}
        for missing in ("complete", "pairwise"):
            result = roc(
                outcome=study["y"],
                score=scores,
                direction=directions,
                missing=missing,
                interval="delong",
            )
            pair = result.comparisons["a", "b"]
            assert [pair.statistic, pair.p, pair.difference.low, pair.difference.high] == close(
                proc["paired"]
            )
        assert result["a.auc"] == close(proc["auc"][1])
        samples = {
            name: {"outcome": study["y"], "score": study[name], "direction": directions[name]}
            for name in "ab"
        }
        pair = roc(samples=samples, interval="delong").comparisons["a", "b"]
        assert [pair.statistic, pair.p, pair["df"]] == close(proc["unpaired"])


@pytest.fixture(scope="module")
def asah(rscript):
    return rscript(
        "data(aSAH, package = 'pROC'); with(aSAH, list(outcome = outcome, s100b = s100b, "
        "wfns = as.numeric(wfns), ndka = ndka, gender = gender))"
    )


def test_asah(asah):
    result = roc(asah, outcome="outcome", positive="Poor", score=["wfns", "s100b"])
    pair = result.comparisons["wfns", "s100b"]
    found = (
        result["s100b.auc"],
        result["wfns.auc"],
        pair.statistic,
        *(pair.difference.low, pair.difference.high),
    )
    assert found == approx((0.731369, 0.823679, 2.208984, 0.010406, 0.174214), abs=5e-7)


def test_asah_resampled(asah, rscript):
    proc = rscript("""
        library(pROC); data(aSAH); set.seed(1); options(pROCProgress = list(name = "none"))
        a <- roc(aSAH$outcome, aSAH$s100b, direction = "<")
        b <- roc(aSAH$outcome, aSAH$ndka, direction = "<")
        part <- function(x) roc(aSAH$outcome, x, direction = "<", partial.auc = c(0.8, 1))
        list(auc = as.numeric(ci.auc(a, method = "bootstrap"))[-2],
             partial = as.numeric(ci.auc(part(aSAH$s100b), method = "bootstrap"))[-2],
             band = as.numeric(ci.se(a, specificities = 0.7))[-2],
             difference = roc.test(part(aSAH$s100b), part(aSAH$ndka))$statistic,
             smooth = as.numeric(auc(smooth(a, n = 20000))))""")
    result = roc(
        asah,
        outcome="outcome",
        positive="Poor",
        score=["s100b", "ndka"],
        interval="bootstrap",
        partial={"specificity": [0.8, 1]},
        band=True,
        smooth=True,
        resamples=20_000,
    )
    # A 2.5% quantile of pROC's 2,000 resamples has an SE of 0.06 SDs. These allow four of those.
    for name, theirs, sd in (
        ("auc", "auc", 0.052),
        ("partial_auc", "partial", 0.018),
        ("band.70.sensitivity", "band", 0.09),
    ):
        ours = [result[f"s100b.{name}.{limit}"] for limit in ("low", "high")]
        assert ours == approx(proc[theirs], abs=0.25 * sd)
    assert result["s100b.vs.ndka.partial.statistic"] == approx(proc["difference"], rel=0.07)
    assert result["s100b.smooth.auc"] == approx(proc["smooth"], abs=1e-5)  # theirs is by trapezoids


def test_paired_venkatraman(rscript):
    random = np.random.default_rng(3)
    y = np.repeat([0, 1], [45, 35])
    a, b = random.normal(y * 1.2), random.normal(y * 0.8, 1 + y)
    statistic, p = rscript(
        "library(pROC); set.seed(1); options(pROCProgress = list(name = 'none'))\n"
        "curve <- function(x) roc(input$y, x, direction = '<')\n"
        "test <- roc.test(curve(input$a), curve(input$b), method = 'venkatraman')\n"
        "c(test$statistic, test$p.value)",
        {"y": y.tolist(), "a": a.tolist(), "b": b.tolist()},
    )
    result = roc(outcome=y, score={"a": a, "b": b}, permutation=True, resamples=20_000)
    assert result["a.vs.b.permutation.statistic"] == statistic
    assert result["a.vs.b.permutation.p"] == approx(p, abs=4 * (p * (1 - p) / 2000) ** 0.5)
