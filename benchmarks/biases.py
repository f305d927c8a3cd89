"""Indeterminate results, covariates, margins, the simultaneous band and subgroups, against R."""

from functools import partial

import numpy as np

from benchmarks.designs import in_r
from benchmarks.timing import duration, has_r, heading, race, row
from roc_engine import accuracy, roc

# Each oracle is the body of an R function of `input`. The tests hold the engine to them too.
_RESAMPLED = """
    rows <- as.data.frame(input)
    resampled <- function(statistic) replicate(2000, statistic(rows[unlist(lapply(
      split(seq_len(nrow(rows)), rows$y), sample, replace = TRUE)), ]))
    curve_of <- function(y, x) pROC::roc(y + 0, x, levels = 0:1, direction = "<", quiet = TRUE)
    set.seed(1)
"""
ADJUSTED = f"""{_RESAMPLED}
    adjusted <- function(own) as.numeric(
      curve_of(own$y, own$x - predict(lm(x ~ age + sex, own[!own$y, ]), own))$auc)
    list(adjusted.auc = adjusted(rows), adjusted.auc.se = sd(resampled(adjusted)))
"""
SIMULTANEOUS = f"""{_RESAMPLED}
    up <- sqrt(sum(rows$y)); across <- sqrt(sum(!rows$y))
    turned <- function(own) with(curve_of(own$y, own$x),
      list(x = across * (1 - specificities) + up * sensitivities, y = up * sensitivities))
    observed <- turned(rows)
    gap <- function(a, b) max(abs(a$y - approx(b, xout = a$x, rule = 2)$y))
    reach <- quantile(names = FALSE, probs = 0.95, resampled(function(own) {{
      own <- turned(own); max(gap(own, observed), gap(observed, own)) }}))
    list(band.shift.sensitivity = reach / up, band.shift.specificity = reach / across)
"""
_RATES = """
    rows <- as.data.frame(input)
    rate <- function(hit) c(mean(hit), prop.test(sum(hit), length(hit), correct = FALSE)$conf.int)
    rates <- function(y, positive) c(rate(positive[y]), rate(!positive[!y]))
    # With the predictive values and the accuracy, which are some of what `accuracy` also gives.
    measures <- function(y, positive) c(rates(y, positive), rates(positive, y), rate(y == positive))
"""
EXTREMES = f"""{_RATES}
    clear <- rows$result != "equivocal"
    positive <- rows$result == "positive"
    usual <- measures(rows$y[clear], positive[clear])
    worst <- rates(rows$y, ifelse(clear, positive, !rows$y))
    best <- rates(rows$y, ifelse(clear, positive, rows$y))
    list(sensitivity = usual[1], worst.sensitivity.low = worst[2], best.specificity.high = best[6],
         indeterminate.cases = table(rows$result, rows$y)["equivocal", "TRUE"])
"""
MARGIN = f"""{_RATES}
    each <- c(measures(rows$y, rows$new), measures(rows$y, rows$old))
    tango <- function(new, old) {{
      pairs <- table(new, old); b <- pairs[2, 1]; c <- pairs[1, 2]; n <- length(new)
      z <- function(d) {{
        B <- -b - c + (2 * n - b + c) * d
        q <- (sqrt(B^2 + 8 * n * c * d * (1 - d)) - B) / (4 * n)
        (b - c - n * d) / sqrt(n * (2 * q + d * (1 - d)))
      }}
      limit <- function(p) uniroot(function(d) z(d) - qnorm(p), c(-0.99, 0.99))$root
      c(z(-0.1), limit(0.975), limit(0.025), binom.test(b, b + c)$p.value)
    }}
    with(rows, list(
      new.vs.old.sensitivity.noninferiority.statistic = tango(new[y], old[y])[1],
      new.vs.old.specificity.noninferiority.statistic = tango(!new[!y], !old[!y])[1]))
"""
SUBGROUPS = f"""{_RATES}
    overall <- measures(rows$y, rows$new)
    each <- lapply(split(rows, rows$site), function(own) rates(own$y, own$new))
    test <- function(own) with(chisq.test(table(own$site, own$new), correct = FALSE), {{
      ratio <- if (min(expected) < 5) 2 * sum(observed * log(observed / expected), na.rm = TRUE)
      unname(pchisq(min(statistic, ratio), parameter, lower.tail = FALSE)) }})
    list(subgroup.site.sensitivity.p = test(rows[rows$y, ]),
         subgroup.site.specificity.p = test(rows[!rows$y, ]))
"""


def matched_study(seed: int, rows: int) -> dict[str, np.ndarray]:
    """Draw cases and controls of the same ages, and a marker that rises with age."""
    random, y = np.random.default_rng(seed), np.arange(rows) % 2 == 0
    age, sex = random.normal(60, 10, rows).round(1), random.choice(["F", "M"], rows)
    x = (random.normal(y) + age / 10 + (sex == "M")).round(9)
    return {"y": y, "x": x, "age": age, "sex": sex}


def yes_no_study(seed: int, rows: int) -> dict[str, np.ndarray]:
    random, y = np.random.default_rng(seed), np.arange(rows) % 3 == 0
    new, old = random.normal(1.6 * y, size=(2, rows)) > 0.8
    result = np.where(random.random(rows) < 0.1, "equivocal", np.where(new, "positive", "negative"))
    return {"y": y, "new": new, "old": old, "result": result, "site": random.integers(6, size=rows)}


_CURVE = partial(roc, outcome="y", score="x", cutoffs={})
_TEST = partial(accuracy, outcome="y")
_UNCLEAR = partial(_TEST, test="result", test_positive="positive", indeterminate="equivocal")
WORK = {
    "`adjust`, 2,000 resamples": (matched_study, partial(_CURVE, adjust=["age", "sex"]), ADJUSTED),
    "`band: simultaneous`": (matched_study, partial(_CURVE, band="simultaneous"), SIMULTANEOUS),
    "`indeterminate`": (yes_no_study, _UNCLEAR, EXTREMES),
    "`margin`": (yes_no_study, partial(_TEST, test=["new", "old"], margin=0.1), MARGIN),
    "`subgroups`": (yes_no_study, partial(_TEST, test="new", subgroups="site"), SUBGROUPS),
}


def main(seed: int) -> None:
    has_proc = has_r("jsonlite", "pROC")
    heading("Biases and their remedies", ["Key", "Rows", "roc-docs", "R", "Faster by"])
    for work, (study, ours, oracle) in WORK.items():
        is_resampled = study is matched_study
        for rows in (500, 5_000) if is_resampled else (500, 5_000, 50_000):
            data = study(seed, rows)
            own = race({"ours": partial(ours, data)}, 3 if is_resampled else 21)["ours"]
            if not has_proc or (is_resampled and rows > 500):
                row(work, f"{rows:,}", duration(own), "not run", "")
                continue
            times = 1 if is_resampled else 50  # R's clock counts whole milliseconds
            repeated = f"for (each in 1:{times}) values <- {{ {oracle} }}; values"
            taken, values = in_r(repeated, "pROC", data, 1 if is_resampled else 3)
            taken /= times
            found, slack = ours(data), 0.1 if is_resampled else 1e-6
            assert all(np.isclose(found[name], values[name], slack) for name in values)
            row(work, f"{rows:,}", duration(own), duration(taken), f"{taken / own:.1f}×")
