"""Censored outcomes against riskRegression and survival, and imputed sets against mice."""

from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.follow_up import cohort
from benchmarks.timing import command, duration, has_r, heading, race, row
from coverage_study.imputing import imputed
from roc_engine import calibration, decision_curve, model, roc

SETS, RESAMPLES = 20, 50

# Each function of `rows` returns the number that is compared. It is timed inside R.
CALIBRATION = """
    scored <- Score(list(rows$risk), Hist(time, status) ~ 1, rows, times = 1, metrics = "brier",
                    null.model = FALSE)
    bin <- cut(rank(rows$risk), 10)
    summary(survfit(Surv(time, status) ~ bin, rows), 1, extend = TRUE)
    G <- prodlim(Hist(time, status) ~ 1, rows, reverse = TRUE)
    weight <- with(rows, (status > 0 | time > 1) / stepfun(G$time, c(1, G$surv))(pmin(time, 1)))
    for (form in c(~ qlogis(risk), ~ offset(qlogis(risk))))
      glm(update(form, status > 0 & time <= 1 ~ .), quasibinomial, cbind(rows, weight), weight)
    scored$Brier$score$Brier"""
NET_BENEFIT = """
    sapply(c(0.5, 0.05, 0.1, 0.2, 0.3, 0), function(t) {
      treated <- rows[rows$risk >= t, ]
      risk <- 1 - summary(survfit(Surv(time, status) ~ 1, treated), 1, extend = TRUE)$surv
      nrow(treated) / nrow(rows) * (risk - (1 - risk) * t / (1 - t))
    })[1]"""
AUCS = """
    found <- sapply(split(rows, rows$set), function(set) {
      curves <- roc(outcome ~ a + b, set, direction = "<", quiet = TRUE)
      test <- roc.test(curves$a, curves$b)
      area <- test$estimate
      gap <- area[1] - area[2]
      c(qlogis(area), gap, sapply(curves, var) / (area * (1 - area))^2, (gap / test$statistic)^2)
    })
    plogis(sapply(1:3, function(k) pool.scalar(found[k, ], found[k + 3, ])$qbar)[1])"""
MODEL = f"""
    sets <- split(rows, rows$set)
    for (set in sets) validate(lrm(outcome ~ a + b, set, x = TRUE, y = TRUE), B = {RESAMPLES})
    summary(pool(lapply(sets, function(set) glm(outcome ~ a + b, binomial, set))))$estimate[2]"""
PACKAGES = ("survival", "prodlim", "riskRegression", "pROC", "mice", "rms")


def compare(words: str, data: dict[str, np.ndarray], ours: Callable[[], float], code: str) -> None:
    size = len(next(iter(data.values())))
    script = f"""
        for (package in c{PACKAGES}) suppressMessages(library(package, character.only = TRUE))
        rows <- as.data.frame(matrix(readBin("data", "double", {size * len(data)}), {size}))
        names(rows) <- c{tuple(data)}
        work <- function(rows) {{{code}}}
        invisible(work(rows[seq(1, {size}, length.out = 2000), ]))
        cat(system.time(found <- work(rows))[["elapsed"]], format(found, digits = 15))"""
    with TemporaryDirectory() as folder:
        np.concatenate(list(data.values()), dtype=float).tofile(Path(folder, "data"))
        Path(folder, "oracle.R").write_text(script)
        theirs, found = map(float, command("Rscript", "oracle.R", folder=Path(folder)).split())
    if abs(ours() - found) > 1e-6:
        raise SystemExit(f"{words}: {ours()} here, and {found} in R.")
    own = race({"ours": ours}, 3)["ours"]
    row(words, duration(own), duration(theirs), f"{theirs / own:.1f}")


def censored(seed: int, rows: int) -> None:
    data = cohort(seed, rows)
    data["risk"] = 1 - np.exp(-0.5 * np.exp(data["a"] / 2))
    keys = {"outcome": "status", "score": "risk", "time": "time", "horizon": 1}
    keys["censoring"] = "kaplan-meier"
    compare(
        f"Calibration, {rows:,} censored",
        data,
        lambda: calibration(data, **keys)["brier"],
        CALIBRATION,
    )
    compare(
        f"Net benefit, {rows:,} censored",
        data,
        lambda: decision_curve(data, **keys)["at.50.net_benefit"],
        NET_BENEFIT,
    )


def pooled(seed: int, rows: int) -> None:
    random = np.random.default_rng(seed)
    is_case = random.random(rows) < 0.3
    whole = {"outcome": is_case, "a": random.normal(is_case), "b": random.normal(0.8 * is_case)}
    data, keys = imputed(random, whole, "a", 0.3, SETS), {"outcome": "outcome", "imputation": "set"}
    size = f"{SETS} sets of {rows:,}"
    scores = {"score": ["a", "b"], "cutoffs": {}}
    compare(f"Two AUCs, {size}", data, lambda: roc(data, **keys, **scores)["a.auc"], AUCS)
    if rows <= 2000:
        keys |= {"predictors": ["a", "b"], "resamples": RESAMPLES}
        compare(f"A model, {size}", data, lambda: model(data, **keys)["coefficient.a"], MODEL)


def main(seed: int) -> None:
    if not has_r(*PACKAGES):
        print(f"\nThis benchmark needs R with {', '.join(PACKAGES)}.")
        return
    heading("Censored outcomes and imputed sets", ["Work", "roc-docs", "R", "Times as fast"])
    for rows in (2000, 50_000):
        censored(seed, rows)
        pooled(seed, rows)
