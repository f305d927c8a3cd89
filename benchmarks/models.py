"""A model with 200 resamples against `rms::validate` and brglm2, on the same rows."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.timing import command, duration, has_r, heading, race, row
from roc_engine import model

RESAMPLES = 200
# Each of R's programs gives the optimism of the AUC.
RMS = f"""fit <- lrm(FORMULA, d, x = TRUE, y = TRUE)
    validate(fit, B = {RESAMPLES})["Dxy", "optimism"] / 2"""
BRGLM2 = f"""x <- model.matrix(FORMULA, d)
    mean(replicate({RESAMPLES}, {{
      rows <- sample(nrow(d), replace = TRUE)
      score <- x %*% coef(brglm2::brglmFit(x[rows, ], d$y[rows], family = binomial()))
      somers2(score[rows], d$y[rows])[["C"]] - somers2(score, d$y)[["C"]]
    }}))"""


def in_r(y: np.ndarray, x: np.ndarray, program: str) -> list[float]:
    """Its seconds, timed inside R, and its optimism of the AUC."""
    with TemporaryDirectory() as folder:
        np.vstack([y, x]).tofile(Path(folder, "data"))
        script = f"""
            suppressMessages({{library(rms); loadNamespace("brglm2")}}) -> loaded
            d <- data.frame(matrix(readBin("data", "double", {y.size + x.size}), nrow = {y.size}))
            names(d) <- c("y", paste0("x", seq_len({len(x)}) - 1)); start <- Sys.time()
            optimism <- {{ {program} }}
            cat(as.numeric(Sys.time() - start, units = "secs"), optimism)"""
        return list(map(float, command("Rscript", "-e", script, folder=Path(folder)).split()))


def compare(seed: int, rows: int, predictors: int, kind: str = "") -> None:
    random = np.random.default_rng(seed)
    y = random.random(rows) < 0.3
    x = random.normal(np.outer(random.uniform(0, 0.6, predictors), y))
    columns = {f"x{number}": values for number, values in enumerate(x)}
    listed, terms = [*columns], [*columns]
    if kind == "a spline and an interaction":
        listed = ["spline(x0)", *listed[1:], "x1:x2"]
        terms = ["rcs(x0, 4)", "x1 * x2", *terms[3:]]
    penalty = "firth" if kind == "Firth's penalty" else None

    def ours() -> float:
        keys = {"predictors": listed, "penalty": penalty, "resamples": RESAMPLES}
        return float(model(columns | {"y": y}, outcome="y", **keys)["optimism"])

    optimism, own = ours(), race({"ours": ours}, 3)["ours"]
    program = (BRGLM2 if penalty else RMS).replace("FORMULA", f"y ~ {' + '.join(terms)}")
    theirs, their_optimism = in_r(y, x, program)
    row(
        ", ".join(filter(None, [f"{rows:,} rows", f"{predictors} predictors", kind])),
        duration(own),
        f"{'brglm2' if penalty else 'rms'} {duration(theirs)}",
        f"{theirs / own:.0f}×",
        f"{optimism:.4f} and {their_optimism:.4f}",
    )


def main(seed: int) -> None:
    if not (has_r("rms") and has_r("brglm2")):
        print("\nThe model's benchmark needs R with rms and brglm2.")
        return
    columns = ["Data", "roc-docs", "R", "Faster", "Optimism of the AUC"]
    heading(f"A model, corrected in {RESAMPLES} resamples", columns)
    for rows, predictors in ((500, 5), (5000, 5), (5000, 15)):
        compare(seed, rows, predictors)
    for kind in ("a spline and an interaction", "Firth's penalty"):
        for rows in (500, 5000):
            compare(seed, rows, 5, kind)
