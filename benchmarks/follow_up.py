"""`time_dependent` against riskRegression's `Score`, on the same rows."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.timing import command, duration, has_r, heading, race, row
from roc_engine import time_dependent

HORIZONS = [0.5, 1, 2]
ROUNDS = 3

# Timed inside R, so that neither its start nor reading the data counts.
SCORE = """
    suppressMessages({{library(riskRegression); library(prodlim); library(survival)}})
    rows <- as.data.frame(matrix(readBin("data", "double", 4 * {rows}), ncol = 4))
    names(rows) <- c("time", "status", "a", "b")
    scored <- function(rows) Score(list(a = rows$a, b = rows$b), Hist(time, status) ~ 1, rows,
                                   times = c({horizons}), metrics = "auc", null.model = FALSE)
    invisible(scored(head(rows, 1000)))
    laps <- numeric({rounds})
    for (i in seq_along(laps)) laps[i] <- system.time(found <- scored(rows))[["elapsed"]]
    cat(median(laps), format(found$AUC$score$AUC[1], digits = 15))"""


def cohort(seed: int, rows: int) -> dict[str, np.ndarray]:
    random = np.random.default_rng(seed)
    a = random.normal(size=rows)
    event, censoring = random.exponential(np.exp(-a)), random.exponential(2, rows)
    time, status = np.minimum(event, censoring), (event <= censoring).astype(int)
    return {"time": time, "status": status, "a": a, "b": 0.5 * a + random.normal(size=rows)}


def score(data: dict[str, np.ndarray]) -> list[float]:
    """Its time and its first AUC, or nothing if it is not installed."""
    if not has_r("riskRegression"):
        return []
    horizons = ", ".join(map(str, HORIZONS))
    script = SCORE.format(rows=len(data["a"]), horizons=horizons, rounds=ROUNDS)
    with TemporaryDirectory() as folder:
        np.concatenate(list(data.values())).tofile(Path(folder, "data"))
        return list(map(float, command("Rscript", "-e", script, folder=Path(folder)).split()))


def main(seed: int) -> None:
    heading(
        "Follow-up: two scores at three horizons (ours with both concordances as well)",
        ["Rows", "roc-docs", "riskRegression", "Times as fast"],
    )
    for rows in (10_000, 100_000, 1_000_000):
        data = cohort(seed, rows)
        keys = {"time": "time", "outcome": "status", "score": ["a", "b"], "horizons": HORIZONS}
        ours = partial(time_dependent, data, **keys)
        area = ours(censoring="kaplan-meier")["a.at.0_5.auc"]
        taken = race({"ours": ours}, ROUNDS)["ours"]
        if rows > 100_000 or not (theirs := score(data)):
            row(f"{rows:,}", duration(taken), "not run", "")
            continue
        if abs(area - theirs[1]) > 1e-9:
            raise SystemExit(f"The AUC is {area} here and {theirs[1]} in riskRegression.")
        row(f"{rows:,}", duration(taken), duration(theirs[0]), f"{theirs[0] / taken:.1f}")
