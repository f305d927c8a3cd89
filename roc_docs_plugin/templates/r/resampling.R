# Checks of values that rest on random numbers. R draws its own, so its answer differs a little. Each
# check works out how far apart the two may be by chance, which is their Monte Carlo error.
set.seed(1)
rare <- 1e-6  # the chance that a right value falls past either end of its range

check_within <- function(name, value, range) {
  if (is.na(stated(name)) || anyNA(range)) return(invisible())
  agrees <- stated(name) >= min(range) - 1e-9 && stated(name) <= max(range) + 1e-9
  report(name, agrees, paste0(format(value, digits = 4), " (by chance ", paste(signif(sort(range), 4), collapse = " to "), ")"))
  outcome$by_chance <- outcome$by_chance + 1
}

# Where the mean, or the SD, of the page's `count` draws may lie, given R's own draws `x`.
range_of_mean <- function(x, count) {
  mean(x) + qnorm(c(rare, 1 - rare)) * max(sd(x), 0.005) * sqrt(1 / length(x) + 1 / count)
}
range_of_sd <- function(x, count) {
  kurtosis <- max(mean((x - mean(x))^4) / var(x)^2, 3)
  sd(x) * exp(qnorm(c(rare, 1 - rare)) * sqrt((kurtosis - 1) / 4 * (1 / length(x) + 1 / count)))
}

# The fewest and the most hits in `size` trials, if their chance has a beta distribution. That lies
# between the distributions of the `k`th and the next of `count` uniform numbers.
range_of_hits <- function(size, k, count) {
  hits <- 0:size
  below <- function(k) cumsum(exp(lchoose(size, hits) + lbeta(hits + k, size - hits + count - k + 1) - lbeta(k, count - k + 1)))
  c(if (k > 0) sum(below(k) < rare) else 0, if (k < count) min(sum(below(k + 1) < 1 - rare), size) else size)
}
range_of_rate <- function(happened, count) range_of_hits(count, sum(happened), length(happened)) / count
range_of_quantile <- function(x, p, count) {
  # No draw of the page's will lie much beyond all of R's.
  c(min(x) - 3 * sd(x), sort(x), max(x) + 3 * sd(x))[range_of_hits(length(x), floor(1 + (count - 1) * p), count) + 1:2]
}

# A percentile interval and its standard error. `outer` are limits that it must at least reach.
check_percentiles <- function(name, x, count, level, outer = c(Inf, -Inf)) {
  check_within(paste0(name, ".se"), sd(x), range_of_sd(x, count))
  for (side in 1:2) {
    p <- (1 + c(-level, level)[side]) / 2
    widen <- function(limit) list(pmin, pmax)[[side]](limit, outer[side])
    check_within(paste0(name, c(".low", ".high")[side]), widen(quantile(x, p)), widen(range_of_quantile(x, p, count)))
  }
}

# All that choose_cutoff and counts_at need of a curve, from scores that are higher in cases.
plain_curve <- function(cases, controls) {
  list(sign = 1, cases = cases, controls = controls, case_scores = sort(cases), control_scores = sort(controls))
}
ranked <- function(curve) {
  ranks <- rank(curve$sign * curve$measured, na.last = "keep")
  plain_curve(na.omit(ranks[curve$original.response]), na.omit(ranks[!curve$original.response]))
}

# A statistic of some curves on the same rows, in resamples of the cases and of the controls.
bootstrap <- function(curves, statistic) {
  sizes <- sizes_of(curves[[1]])
  replicate(min(max(5e5 %/% sum(sizes), 50), 1000), {
    rows <- lapply(sizes, function(size) sample.int(size, replace = TRUE))
    do.call(statistic, lapply(curves, function(curve) plain_curve(curve$cases[rows[[1]]], curve$controls[rows[[2]]])))
  })
}

# The area under a plain curve, within a range of specificity or of sensitivity.
area_within <- function(curve, axis = "specificity", range = 0:1) {
  k <- counts_at(curve, c(sort(unique(c(curve$cases, curve$controls))), Inf))
  rates <- list(specificity = k$tn / length(curve$controls), sensitivity = k$tp / length(curve$cases))
  x <- rates[[axis]]
  y <- rates[[setdiff(names(rates), axis)]]
  cut <- pmin(pmax(x, range[1]), range[2])
  middle <- (cut[-1] + head(cut, -1)) / 2
  sum(abs(diff(cut)) * (head(y, -1) + diff(y) * (middle - head(x, -1)) / diff(x)), na.rm = TRUE)
}

check_bootstrap_auc <- function(prefix, curve, count, level) {
  check_percentiles(paste0(prefix, "auc"), bootstrap(list(ranked(curve)), area_within), count, level)
}

# With `widens`, the interval reaches at least as far as Newcombe's.
check_partial_interval <- function(prefix, curve, axis, range, count, level, widens) {
  name <- paste0(prefix, "partial_auc")
  curve <- ranked(curve)
  outer <- c(Inf, -Inf)
  if (widens) {
    sizes <- if (axis == "specificity") sizes_of(curve) else rev(sizes_of(curve))
    part <- max(sizes[2] * min(1 - range[1], range[2]), 1)
    share <- min(area_within(curve, axis, range) / diff(range), 1)
    outer <- diff(range) * newcombe_limits(share, if (part < 5) min(sizes[1], part) else sizes[1], part, qnorm((1 + level) / 2))
  }
  check_percentiles(name, bootstrap(list(curve), function(own) area_within(own, axis, range)), count, level, outer)
  chance <- diff(range) * (2 - sum(range)) / 2
  standardized <- pmin(1, (1 + (stated(paste0(name, c(".low", ".high"))) - chance) / (diff(range) - chance)) / 2)
  if (!is.na(stated(paste0(name, ".standardized")))) check(paste0(name, ".standardized", c(".low", ".high")), standardized)
}

check_partial_differences <- function(curves, paired, axis, range, count) {
  area <- function(curve) area_within(curve, axis, range)
  for (pair in pairs_of(names(curves), paired)) {
    name <- paste0(pair$prefix, "partial.difference")
    if (is.na(stated(paste0(name, ".se")))) next
    both <- lapply(if (pair$paired) on_shared_rows(curves[pair$names]) else curves[pair$names], ranked)
    draws <- if (pair$paired) bootstrap(unname(both), function(a, b) area(a) - area(b)) else {
      each <- lapply(both, function(curve) bootstrap(list(curve), area))
      head(each[[1]], min(lengths(each))) - head(each[[2]], min(lengths(each)))
    }
    difference <- area(both[[1]]) - area(both[[2]])
    check(name, difference)
    check_within(paste0(name, ".se"), sd(draws), range_of_sd(draws, count))
    check(paste0(pair$prefix, "partial.statistic"), difference / stated(paste0(name, ".se")))
  }
}

# Venkatraman's test of paired curves. The page puts tied scores in a random order, which R cannot repeat.
check_permutations <- function(curves, count) {
  for (pair in Filter(function(pair) pair$paired, pairs_of(names(curves), TRUE))) {
    if (is.na(stated(name <- paste0(pair$prefix, "permutation.p")))) next
    both <- on_shared_rows(curves[pair$names])
    ranks <- sapply(both, function(curve) rank(curve$sign * curve$measured))
    if (anyDuplicated(ranks[, 1]) || anyDuplicated(ranks[, 2])) next
    is_case <- both[[1]]$original.response
    gap <- function(a, b) 2 * sum(abs(which(is_case[order(a)]) - which(is_case[order(b)])))
    check(paste0(pair$prefix, "permutation.statistic"), observed <- gap(ranks[, 1], ranks[, 2]))
    as_large <- replicate(min(max(5e5 %/% nrow(ranks), 50), 1000), {
      swapped <- runif(nrow(ranks)) < 0.5
      # Where swapping makes equal ranks meet, a coin decides.
      coin <- runif(nrow(ranks), -0.1, 0.1)
      jittered <- cbind(ranks[, 1] + coin[ranks[, 1]], ranks[, 2] - coin[ranks[, 2]])
      gap(ifelse(swapped, jittered[, 2], jittered[, 1]), ifelse(swapped, jittered[, 1], jittered[, 2])) >= observed
    })
    check_within(name, mean(c(TRUE, as_large)), (1 + count * range_of_rate(as_large, count)) / (1 + count))
  }
}

# The accuracy at a cut-off that `choose` picks, less what the choice gains in a resample.
check_optimism <- function(prefix, curve, choose, count, ...) {
  names <- paste0(prefix, "corrected.", c("sensitivity", "specificity"))
  if (anyNA(stated(names))) return(invisible())
  curve <- ranked(curve)
  sizes <- sizes_of(curve)
  rates <- function(curve, threshold) unlist(counts_at(curve, threshold)[c("tp", "tn")]) / sizes
  apparent <- rates(curve, choose(curve))
  gains <- bootstrap(list(curve), function(own) {
    threshold <- choose(own, or_extreme = TRUE)
    rates(own, threshold) - rates(curve, threshold)
  })
  for (i in 1:2) {
    corrected <- pmin(pmax(apparent[i] - c(mean(gains[i, ]), range_of_mean(gains[i, ], count)), 0), 1)
    check_within(names[i], corrected[1], corrected[-1])
  }
  optimism <- apparent - stated(names)
  check(paste0(prefix, "optimism.", c("sensitivity", "specificity", "youden")), c(optimism, sum(optimism)))
  right <- round(stated(names) * sizes, 9)
  k <- list(tp = right[1], fp = sizes[2] - right[2], tn = right[2], fn = sizes[1] - right[1])
  # R's intervals for small counts need whole ones.
  settings <- if (min(unlist(k)) < 3.5) modifyList(list(...), list(proportions = NULL)) else list(...)
  do.call(check_table, c(list(paste0(prefix, "corrected."), k), settings))
}

# The optimism of logistic models' AUCs, by refitting them. `designs` are named by their prefixes.
check_model_optimism <- function(designs, y, count, level) {
  if (is.na(stated("corrected.auc"))) return(invisible())
  auc_in <- function(rows, score) {
    area_within(plain_curve(score[rows][y[rows]], score[rows][!y[rows]]))
  }
  refit <- function(design, rows) {
    found <- suppressWarnings(glm.fit(design[rows, ], y[rows], family = binomial()))
    if (found$converged) round(drop(design %*% found$coefficients), 11) else NA * y
  }
  everyone <- seq_along(y)
  originals <- lapply(designs, refit, everyone)
  draws <- replicate(min(max(1e5 %/% length(y), 30), 200), simplify = "array", {
    rows <- sample(everyone, replace = TRUE)
    excess <- function(score) auc_in(rows, score) - auc_in(everyone, score)
    # The original model's excess has a mean of zero. Taking it off removes most of the noise.
    mapply(function(design, original) {
      score <- refit(design, rows)
      if (anyNA(score)) c(NA, NA) else c(excess(score) - excess(original), auc_in(-rows, score))
    }, designs, originals)
  })
  areas <- sapply(originals, auc_in, rows = everyone)
  check_less <- function(name, value, optimism) {
    optimism <- na.omit(optimism)
    check_within(name, value - mean(optimism), value - range_of_mean(optimism, count))
  }
  for (i in seq_along(designs)) {
    at <- function(name) paste0(names(designs)[i], name)
    check_less(at("corrected.auc"), areas[i], draws[1, i, ])
    corrected <- stated(at("corrected.auc"))
    if (!is.na(corrected)) check(at("optimism"), areas[i] - corrected)
    if (is.na(stated(at("corrected.auc.low")))) next
    # The lower limit is shifted to the .632+ estimate, from the AUC in the rows that were not drawn.
    limits <- function(left_out) {
      drop <- max(areas[i] - max(left_out, 0.5), 0)
      cautious <- areas[i] - if (drop > 0) drop * 0.632 / (1 - 0.368 * drop / (areas[i] - 0.5)) else 0
      reach <- qnorm((1 + level) / 2) * stated(at("auc.se")) / (areas[i] * (1 - areas[i]))
      range(plogis(qlogis(c(min(cautious, corrected), corrected)) + c(-reach, reach)),
            newcombe_limits(corrected, sum(y) + 0, sum(!y) + 0, qnorm((1 + level) / 2)))
    }
    left_out <- na.omit(draws[2, i, ])
    check_within(at("corrected.auc.low"), limits(mean(left_out))[1], sapply(range_of_mean(left_out, count), limits)[1, ])
    check(at("corrected.auc.high"), limits(mean(left_out))[2])
  }
  if (length(designs) > 1) check_less("corrected.gain", areas[1] - areas[2], draws[1, 1, ] - draws[1, 2, ])
}
