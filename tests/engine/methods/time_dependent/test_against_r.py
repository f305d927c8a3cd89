"""riskRegression's `Score` and survival's `concordance` as live oracles."""

import numpy as np
import pytest
from pytest import approx

from roc_engine import time_dependent
from tests.engine.methods.time_dependent.cohorts import KEYS, cohort

CLASSIC = {"censoring": "kaplan-meier", "interval": "wald"}
ORACLE = """
library(survival); library(prodlim); library(riskRegression)
rows <- as.data.frame(input$data)
scored <- Score(list(a = rows$a, b = rows$b), Hist(time, status) ~ 1, rows, times = input$horizons,
                metrics = "auc", null.model = FALSE, cause = 1)$AUC
concordances <- function(...) {
  fits <- lapply(input$data[c("a", "b")], function(x) {
    concordancefit(Surv(rows$time, rows$status == 1), x, reverse = TRUE, influence = 1, ...)
  })
  list(value = unname(sapply(fits, `[[`, "concordance")),
       var = unname(crossprod(sapply(fits, `[[`, "dfbeta"))))
}
list(score = as.list(scored$score), contrasts = as.list(scored$contrasts),
     concordances = list(concordances(), concordances(timewt = "n/G2", ymax = max(input$horizons))))
"""


@pytest.fixture(scope="module")
def r_with_oracles(rscript, require_r):
    require_r("riskRegression", "survival")
    return rscript


@pytest.mark.parametrize(("competing", "ties"), [(False, False), (True, False), (True, True)])
def test_simulated_cohorts(r_with_oracles, competing, ties):
    data, horizons = cohort(5, 400, competing=competing), [0.5, 1.5]
    if ties:
        # Score takes a censoring at the horizon itself as unknown, so none is.
        data |= {"time": data["time"].round(2) + 0.005, "a": data["a"].round(1)}
    theirs = r_with_oracles(
        ORACLE, {"data": {k: v.tolist() for k, v in data.items()}, "horizons": horizons}
    )
    keys = (
        KEYS | CLASSIC | {"score": ["a", "b"], "horizons": dict(zip("xy", horizons, strict=True))}
    )
    result = time_dependent(data, **keys, competing=2 if competing else None)
    slack = 2e-3 if ties else 1e-8
    areas = [f"{score}.at.{name}.auc" for score in "ab" for name in "xy"]
    assert [result[name] for name in areas] == approx(theirs["score"]["AUC"], rel=1e-10)
    for ours, part in (("se", "se"), ("low", "lower"), ("high", "upper")):
        assert [result[f"{name}.{ours}"] for name in areas] == approx(theirs["score"][part], slack)
    for at, name in enumerate("xy"):
        pair, contrasts = f"a.vs.b.at.{name}.", theirs["contrasts"]
        assert result[f"{pair}difference"] == approx(-contrasts["delta.AUC"][at])
        assert result[f"{pair}difference.se"] == approx(contrasts["se"][at], slack)
        assert np.log(result[f"{pair}p"]) == approx(np.log(contrasts["p"][at]), 3 * slack)
    result = time_dependent(data, **keys, negative=[0, 2] if competing else 0)
    for name, found in zip(("concordance", "concordance.uno"), theirs["concordances"], strict=True):
        covariance = np.array(found["var"])
        assert [result[f"{score}.{name}"] for score in "ab"] == approx(found["value"], 1e-10)
        assert [result[f"{score}.{name}.se"] ** 2 for score in "ab"] == approx(
            covariance.diagonal()
        )
        assert result[f"a.vs.b.{name}.difference.se"] ** 2 == approx([1, -1] @ covariance @ [1, -1])


def test_the_mayo_clinic_trial(r_with_oracles):
    """The expected values are riskRegression 2022.11.28's and survival 3.5-3's."""
    data = r_with_oracles("as.list(survival::pbc[1:312, c('time', 'status', 'bili', 'protime')])")
    keys = {"time": "time", "outcome": "status", "positive": 2, "score": ["protime", "bili"]}
    keys |= CLASSIC
    horizons = {"five": 1825, "ten": 3650}
    death = time_dependent(data, **keys, negative=[0, 1], horizons=horizons)
    competing = time_dependent(data, **keys, competing=1, horizons=horizons)
    for result, name, value, se in [
        (death, "bili.at.five.auc", 0.8757640780, 0.02291958611),
        (death, "protime.vs.bili.at.five.difference", -0.1531556989, 0.03813356151),
        (competing, "bili.at.five.auc", 0.8624609148, 0.02370364180),
        (death, "bili.concordance", 0.7939552746, 0.01965116693),
        (death, "bili.concordance.uno", 0.7656351953, 0.02230015931),
    ]:
        assert (result[name], result[f"{name}.se"]) == (approx(value, 1e-9), approx(se, 1e-4))
    years = data | {"time": np.ceil(np.array(data["time"]) / 365.25)}
    tied = time_dependent(years, **keys, negative=[0, 1], horizons=5.5)
    assert tied["bili.at.5_5.auc"] == approx(0.8762538775, 1e-9)
