"""Reader studies against a jackknife on pROC, and meta-analyses against lme4."""

import json
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.timing import Work, command, duration, has_r, heading, race, row
from data.simulate_readers import reader_study, split_plot
from data.simulate_studies import grouped_studies, studies
from roc_engine import meta_analysis, readers

# Each oracle is the body of an R function of `input`. The tests hold the engine to them too.
JACKKNIFE = """
    rows <- as.data.frame(input)
    cells <- split(rows, rows[c("reader", "modality")])
    auc <- function(cell) as.numeric(
      pROC::auc(cell$outcome, cell$score, levels = c(0, 1), direction = "<", quiet = TRUE))
    subjects <- unique(rows$subject)
    left_out <- sapply(cells, function(cell)
      sapply(subjects, function(k) auc(cell[cell$subject != k, ])))
    V <- cov(left_out) * (length(subjects) - 1)^2 / length(subjects)
    areas <- do.call(rbind, lapply(cells, function(cell) cbind(cell[1, ], auc = auc(cell))))
    squares <- anova(lm(auc ~ factor(modality) + factor(reader), areas))
    others <- outer(areas$reader, areas$reader, "!=")
    same <- outer(areas$modality, areas$modality, "==")
    shared <- max(mean(V[others & same]) - mean(V[others & !same]), 0)
    D <- squares[3, 3] + length(unique(rows$reader)) * shared
    df <- D^2 * squares[3, 1] / squares[3, 3]^2
    list(statistic = squares[1, 3] / D, df = df,
         p = pf(squares[1, 3] / D, squares[1, 1], df, lower.tail = FALSE))
"""
# Hillis's (2014) test for equal blocks, of the AUC and of the sensitivity at a score of 1.
SPLIT_PLOT = """
    rows <- as.data.frame(input)
    rows$block <- factor(ave(rows$subject, rows$reader, FUN = min))
    test <- function(measure) {
      blocks <- lapply(split(rows, rows$block), function(own) {
        cells <- split(own, own[c("reader", "modality")])
        subjects <- unique(own$subject)
        left_out <- sapply(cells, function(cell)
          sapply(subjects, function(k) measure(cell[cell$subject != k, ])))
        V <- cov(left_out) * (length(subjects) - 1)^2 / length(subjects)
        found <- do.call(rbind, lapply(cells, function(cell) cbind(cell[1, ], y = measure(cell))))
        others <- outer(found$reader, found$reader, "!=")
        same <- outer(found$modality, found$modality, "==")
        cbind(found, shared = mean(V[others & same]) - mean(V[others & !same]))
      })
      found <- do.call(rbind, blocks)
      squares <- anova(lm(y ~ factor(modality) * block + factor(reader), found))
      within <- squares["Residuals", ]
      D <- within[[3]] + length(unique(rows$reader)) / length(blocks) * max(mean(found$shared), 0)
      df <- D^2 * within[[1]] / within[[3]]^2
      list(statistic = squares[1, 3] / D, df = df,
           p = pf(squares[1, 3] / D, squares[1, 1], df, lower.tail = FALSE))
    }
    as.list(unlist(c(
      test(function(cell) as.numeric(
        pROC::auc(cell$outcome, cell$score, levels = c(0, 1), direction = "<", quiet = TRUE))),
      list(at.x.sensitivity = test(function(cell) mean(cell$score[cell$outcome == 1] >= 1))))))
"""
GLMER = """
    k <- length(input$tp)
    rows <- with(input, data.frame(study = rep(seq_len(k), 2), ok = c(tp, tn), bad = c(fn, fp),
                                   sens = rep(1:0, each = k), spec = rep(0:1, each = k)))
    fit <- lme4::glmer(cbind(ok, bad) ~ 0 + sens + spec + (0 + sens + spec | study), rows, binomial,
                       control = lme4::glmerControl("bobyqa", tolPwrss = 1e-13))
    between <- lme4::VarCorr(fit)$study
    values <- c(lme4::fixef(fit), sqrt(diag(as.matrix(vcov(fit)))), sqrt(diag(between)))
    names(values) <- sprintf(rep(c("logit.%s", "logit.%s.se", "sd.%s"), each = 2),
                             c("sensitivity", "specificity"))
    c(as.list(values), correlation = cov2cor(between)[1, 2])
"""
GLMER_BY_GROUP = """
    k <- length(input$tp)
    rows <- with(input, data.frame(study = rep(seq_len(k), 2), ok = c(tp, tn), bad = c(fn, fp),
                                   measure = rep(c("sensitivity", "specificity"), each = k), group))
    fit <- function(formula) lme4::glmer(formula, rows, binomial,
                                         control = lme4::glmerControl("bobyqa", tolPwrss = 1e-13))
    apart <- fit(cbind(ok, bad) ~ 0 + group:measure + (0 + measure | study))
    test <- anova(fit(cbind(ok, bad) ~ 0 + measure + (0 + measure | study)), apart)
    means <- sub("group(.*):measure", "\\\\1.logit.", names(lme4::fixef(apart)))
    values <- c(lme4::fixef(apart), sqrt(diag(as.matrix(vcov(apart)))))
    c(setNames(as.list(values), c(means, paste0(means, ".se"))),
      statistic = test$Chisq[2], df = test$Df[2], p = test[2, "Pr(>Chisq)"])
"""


def in_r(
    oracle: str, package: str, data: Mapping[str, np.ndarray], rounds: int
) -> tuple[float, dict]:
    """The median time and the values. Neither R's start nor loading packages counts."""
    script = f"""
        input <- jsonlite::read_json("input.json", simplifyVector = TRUE)
        invisible(loadNamespace("{package}"))
        oracle <- function(input) suppressMessages({{ {oracle} }})
        laps <- replicate({rounds}, system.time(values <<- oracle(input))[["elapsed"]])
        cat(jsonlite::toJSON(list(median(laps), values), auto_unbox = TRUE, digits = NA))"""
    with TemporaryDirectory() as folder:
        columns = {name: column.tolist() for name, column in data.items()}
        Path(folder, "input.json").write_text(json.dumps(columns))
        Path(folder, "oracle.R").write_text(script)
        taken, values = json.loads(command("Rscript", "oracle.R", folder=Path(folder)))
    return taken, values


def compare(work: str, ours: Work, oracle: tuple[float, dict] | None) -> None:
    found = ours()
    own = race({"ours": ours}, 9)["ours"]
    if oracle is None:
        row(work, duration(own), "not run", "")
        return
    taken, values = oracle
    assert all(np.isclose(found[name], values[name], 1e-3, 1e-3) for name in values)
    row(work, duration(own), duration(taken), f"{taken / own:.0f}×")


def main(seed: int) -> None:
    has_proc, has_lme4 = has_r("jsonlite", "pROC"), has_r("jsonlite", "lme4")
    heading("Reader studies", ["Readings", "roc-docs", "Jackknife on pROC", "Faster by"])
    for count, subjects in ((5, 100), (10, 500), (10, 5_000), (10, 50_000)):
        data = reader_study(seed, readers=count, cases=subjects // 2, controls=subjects // 2)
        oracle = in_r(JACKKNIFE, "pROC", data, 1) if has_proc and subjects <= 500 else None
        work = f"2 modalities × {count} readers × {subjects:,} subjects"
        compare(work, partial(readers, **data), oracle)
    for subjects in (400, 4_000, 40_000):
        whole = reader_study(seed, readers=12, cases=subjects // 2, controls=subjects // 2)
        data = split_plot(whole, 4)
        oracle = in_r(SPLIT_PLOT, "pROC", data, 1) if has_proc and subjects <= 400 else None
        work = f"4 blocks of 3 readers, {subjects:,} subjects, a cut-off"
        compare(work, partial(readers, **data, cutoffs={"x": 1}), oracle)

    heading("Meta-analyses", ["Studies", "roc-docs", "lme4's glmer", "Faster by"])
    for count in (10, 30, 300, 3000):
        data = studies(seed, count)
        oracle = in_r(GLMER, "lme4", data, 5) if has_lme4 and count <= 300 else None
        compare(f"{count:,}", partial(meta_analysis, **data, interval="wald"), oracle)
    for count in (5, 15, 150, 1500):
        data = grouped_studies(seed, [count] * 2, [(0.8, 0.9), (0.7, 0.9)])
        oracle = in_r(GLMER_BY_GROUP, "lme4", data, 3) if has_lme4 and count <= 150 else None
        work = f"Two groups of {count:,}, and their test"
        compare(work, partial(meta_analysis, **data, interval="wald"), oracle)
