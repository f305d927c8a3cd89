"""Sampling weights and partial verification against R's survey, on the same rows."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from benchmarks.timing import command, duration, has_r, heading, race, row
from roc_engine import accuracy, calibration, decision_curve, describe, roc

ROUNDS, USUAL_ROWS = 3, 5000

# Timed inside R, so that neither its start nor reading the data counts.
SURVEY = """
    suppressMessages(library(survey))
    rows <- as.data.frame(matrix(readBin("data", "double", {size}), ncol = {columns}))
    names(rows) <- c({names})
    sampled <- function() svydesign(~psu, strata = ~stratum, weights = ~w, data = rows)
    verified <- function(by) twophase(list(~1, ~1), strata = list(NULL, by), data = rows,
                                      subset = ~!is.na(checked), method = "approx")
    placements <- function(w, rows) {{
      cases <- rowsum(w * rows$y, rows$a) / sum(w * rows$y)
      controls <- rowsum(w * (1 - rows$y), rows$a) / sum(w * (1 - rows$y))
      list(cases = cases, below = cumsum(controls) - controls / 2,
           above = 1 - cumsum(cases) + cases / 2)
    }}
    auc <- function(w, rows) with(placements(w, rows), sum(cases * below))
    rates <- function(d) c(
      svyciprop(~test, subset(d, y == 1)), svyciprop(~I(1 - test), subset(d, y == 0)),
      svyciprop(~y, subset(d, test == 1)), svyciprop(~I(1 - y), subset(d, test == 0)))
    laps <- numeric({rounds})
    for (i in seq_along(laps)) laps[i] <- system.time(found <- {{ {code} }})[["elapsed"]]
    cat(median(laps), format(found[[1]], digits = 15))"""

_SAMPLED = {"outcome": "y", "sampling_weight": "w", "strata": "stratum", "cluster": "psu"}
_PARTIAL = {"outcome": "checked", "verification": "partial"}
# Each analysis: ours, the value that must agree, and survey's.
ANALYSES: dict[str, tuple[Callable[..., Any], str, str]] = {
    "Weighted AUC": (
        partial(roc, **_SAMPLED, score="a", cutoffs={}),
        "auc",
        "coef(withReplicates(as.svrepdesign(sampled()), auc))",
    ),
    "Weighted two-by-two table": (
        partial(accuracy, **_SAMPLED, test="test"),
        "sensitivity",
        "rates(sampled())",
    ),
    "Weighted calibration": (
        partial(calibration, **_SAMPLED, score="risk"),
        "observed_expected",
        """d <- sampled()
        svyglm(y ~ qlogis(risk), d, family = quasibinomial())
        svyglm(y ~ offset(qlogis(risk)), d, family = quasibinomial())
        svyby(~y + risk, ~I(ceiling(10 * rank(risk) / length(risk))), d, svymean)
        svymean(~I((y - risk)^2), d); coef(svyratio(~y, ~risk, d))""",
    ),
    "Weighted net benefit": (
        partial(decision_curve, **_SAMPLED, score="risk"),
        "at.5.net_benefit",
        """d <- sampled()
        sapply(c(0.05, 0.1, 0.2, 0.3, 0.5), function(t) {
          worth <- rows$y - (1 - rows$y) * t / (1 - t)
          coef(svymean(cbind(worth * (rows$risk >= t), worth, -worth * (rows$risk < t)), d))
        })""",
    ),
    "Weighted Table 1": (
        partial(describe, **_SAMPLED, columns=["a", "risk", "test"]),
        "a.mean",
        """d <- sampled()
        sapply(list(d, subset(d, y == 1), subset(d, y == 0)), function(d) c(
          coef(svymean(~a + risk + test, d)), diag(svyvar(~a + risk, d)),
          coef(svyquantile(~a + risk, d, 1:3 / 4, ci = FALSE))))""",
    ),
    "Partially verified test": (
        partial(accuracy, **_PARTIAL, test="test"),
        "sensitivity",
        "rates(verified(~test))",
    ),
    "Partially verified rating": (
        partial(roc, **_PARTIAL, score="grade", cutoffs={"x": 1}),
        "auc",
        """d <- verified(~grade); w <- weights(d)
        known <- transform(subset(rows, !is.na(checked)), a = grade)
        p <- placements(w, known); area <- auc(w, known); at <- factor(known$a)
        svytotal(known$y * (p$below[at] - area) / sum(w * known$y) +
                 (1 - known$y) * (p$above[at] - area) / sum(w * (1 - known$y)), d)
        c(area, rates(d))""",
    ),
    "Partially verified score": (partial(roc, **_PARTIAL, score="a"), "", ""),
}


def study(seed: int, rows: int) -> dict[str, np.ndarray]:
    """Draw a survey with clusters of 25, and verify a fifth of its test negatives."""
    random = np.random.default_rng(seed)
    y = (random.random(rows) < 0.2) * 1.0
    a = random.normal(size=rows) + y
    data = {"y": y, "a": a, "risk": 1 / (1 + np.exp(1.9 - a)), "test": (a >= 0.5) * 1.0}
    data |= {"grade": np.floor(a + 0.5).clip(-2, 3), "w": random.lognormal(3, 0.5, rows)}
    data |= {"psu": np.arange(rows) // 25 * 1.0, "stratum": np.arange(rows) // 250 * 1.0}
    return data | {"checked": np.where((a >= 0.5) | (random.random(rows) < 0.2), y, np.nan)}


def in_survey(data: dict[str, np.ndarray], code: str) -> list[float]:
    """Return its time and its first value, or nothing if it is not installed."""
    if not (code and has_r("survey")):
        return []
    values, names = np.concatenate(list(data.values())), ", ".join(map(repr, data))
    script = SURVEY.format(
        size=len(values), columns=len(data), names=names, rounds=ROUNDS, code=code
    )
    with TemporaryDirectory() as folder:
        values.tofile(Path(folder, "data"))
        Path(folder, "timed.R").write_text(script, "utf-8")
        return list(map(float, command("Rscript", "timed.R", folder=Path(folder)).split()))


def main(seed: int) -> None:
    heading(
        f"Sampling weights and partial verification, in {USUAL_ROWS:,} rows",
        ["Analysis", "roc-docs", "survey", "Times as fast", "Ours, 10 times the rows", "100 times"],
    )
    data, *larger = (study(seed, USUAL_ROWS * times) for times in (1, 10, 100))
    for words, (ours, name, code) in ANALYSES.items():
        taken = [race({"": partial(ours, own)}, ROUNDS)[""] for own in (data, *larger)]
        against = ["not run", ""]
        if theirs := in_survey(data, code):
            if abs((value := ours(data)[name]) - theirs[1]) > 1e-7:
                raise SystemExit(f"{words}: `{name}` is {value} here and {theirs[1]} in survey.")
            against = [duration(theirs[0]), f"{theirs[0] / taken[0]:.1f}"]
        row(words, duration(taken[0]), *against, *map(duration, taken[1:]))
