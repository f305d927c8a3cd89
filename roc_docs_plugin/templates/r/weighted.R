# Analyses with sampling weights, or corrected for partial verification. Base R only.
# Every vector has all the rows of the analysis. A curve gives the others a weight of 0.

# How the rows were drawn. `errors` turns a term for each row into a vector whose squares sum to the
# variance of the terms' sum: the units' totals, with a 0 for each absent unit, centred by stratum.
design_of <- function(size, cluster = NULL, stratum = NULL, sampled = NULL) {
  unit <- if (is.null(cluster)) seq_len(size) else match(cluster, unique(cluster))
  stratum <- if (is.null(stratum)) rep(1, size) else stratum
  sampled <- if (is.null(sampled)) rep(max(unit), size) else as.numeric(sampled)
  first <- !duplicated(unit)
  errors <- function(terms) {
    unlist(Map(function(totals, n) {
      totals <- c(totals, rep(0, n[1] - length(totals)))
      if (n[1] == 1) totals else (totals - mean(totals)) * sqrt(n[1] / (n[1] - 1))
    }, split(rowsum(terms, unit), stratum[first]), split(sampled[first], stratum[first])), use.names = FALSE)
  }
  list(unit = unit, stratum = stratum, errors = errors)
}

typical <- function(w) sum(w^2) / sum(w)

# One group's rows. `opposite` is what each would weigh if it had the other outcome.
sampled_group <- function(design, among, is_case, w) {
  w <- as.numeric(w) * among
  ratio <- min(w[among & is_case]) / min(w[among & !is_case])
  units <- function(rows) length(unique(design$unit[rows]))
  df <- units(among) - length(unique(design$stratum[among]))
  list(w = w, case = among & is_case, control = among & !is_case, tested = among, errors = design$errors,
       opposite = w * pmin(ifelse(is_case, 1 / ratio, ratio), 1), design_df = df,
       units = c(units(among & is_case), units(among & !is_case)),
       df = min(df, units(among & is_case) - 1, units(among & !is_case) - 1, max(sum(w) / typical(rowsum(w, design$unit)) - 1, 1)))
}

# The likelihood-ratio statistic of `hits` verified among the first `below` of `size` rows.
step_of <- function(below, hits, size, verified) {
  fit <- function(x, n) x * log(pmax(x, 1) / n) + (n - x) * log(pmax(n - x, 1) / n)
  round(2 * (fit(hits, below) + fit(verified - hits, size - below) - fit(verified, size)), 6)
}

# Split the rows where the chance of verification clearly steps, or else evenly, again and again.
classes_of <- function(rows, scores, verified, least) {
  size <- length(rows)
  count <- sum(verified[rows])
  splits <- NULL
  for (i in seq_along(scores)[count < size]) {
    score <- scores[[i]][rows]
    cuts <- sort(unique(score))[-1]
    below <- findInterval(cuts, sort(score), left.open = TRUE)
    hits <- findInterval(cuts, sort(score[verified[rows]]), left.open = TRUE)
    merit <- step_of(below, hits, size, count)
    fewer <- pmin(hits, count - hits)
    steps <- which(fewer > 0 & merit > 15)
    halves <- which(fewer >= least[i])
    for (at in steps[which.max(merit[steps])]) splits <- rbind(splits, c(1, merit[at], i, cuts[at]))
    for (at in halves[which.min(abs(2 * below[halves] - size))]) splits <- rbind(splits, c(0, merit[at], i, cuts[at]))
  }
  if (is.null(splits)) return(list(rows))
  best <- splits[order(-splits[, 1], -splits[, 2])[1], ]
  sides <- split(rows, scores[[best[3]]][rows] < best[4])
  c(classes_of(sides[[1]], scores, verified, least), classes_of(sides[[2]], scores, verified, least))
}

# One group's verified rows, each weighted by its class's size over the number verified in it.
verified_group <- function(design, among, is_case, verified, scores) {
  verified <- verified & among
  least <- sapply(scores, function(score) if (length(unique(score[among])) <= 10) 1 else max(10, sum(verified) %/% 100))
  classes <- classes_of(which(among), scores, verified, least)
  class <- integer(length(among))
  class[unlist(classes)] <- rep(seq_along(classes), lengths(classes))
  n <- pmax(ave(verified + 0, class, FUN = sum), 1)
  w <- ave(among + 0, class, FUN = sum) / n
  errors <- function(terms) {
    own <- ifelse(verified, terms / w, 0)
    mean <- ave(own, class, FUN = sum) / n
    departure <- verified * (own - mean * (n > 1 | w == 1))
    design$errors(mean + departure * sqrt(w + w * (w - 1) * n / pmax(n - 1, 1)))
  }
  modifyList(sampled_group(design, verified, is_case, w),
             list(tested = among, errors = errors, opposite = w * verified, classes = length(classes)))
}

check_group <- function(prefix, g, prevalence = NULL) {
  known <- sum(g$case, g$control)
  check(paste0(prefix, c("n", "cases", "controls", "prevalence")),
        c(sum(g$tested), sum(g$case), sum(g$control), c(prevalence, sum(g$w[g$case]) / sum(g$w))[1]))
  check(paste0(prefix, c("population", "effective_n", "design_df")), c(sum(g$w), sum(g$w) / typical(g$w), g$design_df))
  check(paste0(prefix, c("verified.n", "unverified", "verification.classes")), c(known, sum(g$tested) - known, g$classes))
}

# For each kind of result, the weight of one more person with each outcome, beyond that of those who
# were seen. It is spread over the rows with the other outcome.
missed <- function(g, results = 0) {
  spread <- numeric(length(g$w))
  for (result in unique(results)) for (own in list(g$case, g$control)) {
    rows <- own & results == result
    seen <- g$w[g$w > 0 & !own & results == result]
    excess <- weighted.mean(g$opposite[rows], g$w[rows])^2 - (1 + 1e-9) * (if (length(seen)) typical(seen)^2 else 0)
    spread[rows] <- sqrt(pmax(excess, 0) * g$w[rows] / sum(g$w[rows]))
  }
  spread
}

# An estimate with its standard error, without and with the allowance for missed people. Its degrees
# of freedom are the design's, or Satterthwaite's if those are fewer.
estimate_of <- function(value, errors, most, allowance = 0) {
  variance <- sum(errors^2)
  uneven <- sum(errors^4) - variance^2 / length(errors)
  exists <- most >= 1 && isTRUE(sqrt(variance) > 1e-9 * max(abs(value), 1e-3))
  list(value = value, errors = errors, allowance = allowance, most = most, se = if (exists) sqrt(variance) else NA,
       spread = if (exists) sqrt((variance + sum(allowance^2)) * (1 + 1 / most)) else NA,
       df = max(min(most, if (isTRUE(uneven > 0)) 2 * variance^2 / uneven), 1))
}

minus <- function(a, b) estimate_of(a$value - b$value, a$errors - b$errors, min(a$most, b$most), a$allowance - b$allowance)

limits_of <- function(e, level, scale = "plain") {
  reach <- c(-1, 1) * qt((1 + level) / 2, e$df) * e$spread
  x <- e$value
  switch(scale, plain = x + reach, log = x * exp(pmax(pmin(reach / x, 100), -100)),
         logit = plogis(qlogis(x) + reach / (x * (1 - x))), atanh = tanh(atanh(x) + reach / (1 - x^2)))
}

mean_of <- function(g, x, among = TRUE) {
  share <- g$w * among / sum(g$w * among)
  estimate_of(sum(share * x), g$errors(share * (x - sum(share * x))), g$df)
}

# `score` is higher in cases.
auc_of <- function(g, score) {
  below <- function(rows) {
    total <- c(0, cumsum(g$w[rows][order(score[rows])])) / sum(g$w[rows])
    (total[findInterval(score, sort(score[rows])) + 1] + total[findInterval(score, sort(score[rows]), left.open = TRUE) + 1]) / 2
  }
  area <- round(sum(g$w * g$case * below(g$control)) / sum(g$w[g$case]), 13)
  as_case <- (below(g$control) - area) / sum(g$w[g$case])
  as_control <- (1 - below(g$case) - area) / sum(g$w[g$control])
  estimate_of(area, g$errors(g$w * ifelse(g$case, as_case, as_control)), g$df,
              sqrt(0.5) * missed(g) * ifelse(g$case, as_control, as_case))
}

check_weighted_auc <- function(prefix, g, auc, level) {
  area <- auc$value
  sizes <- c(sum(g$case), sum(g$control)) + 0
  limits <- limits_of(auc, level, "logit")
  perfect <- area %in% 0:1 && g$df > 0
  if (perfect) sizes <- pmin(g$units, sapply(list(g$w[g$case], g$w[g$control]), function(w) sum(w) / typical(w)))
  if (perfect || (!is.na(auc$se) && !suits_delong(area, sizes[1], sizes[2]))) {
    limits <- range(limits, newcombe_limits(area, sizes[1], sizes[2], qnorm((1 + level) / 2)), na.rm = TRUE)
  }
  check(paste0(prefix, "auc", c("", ".se", ".low", ".high", ".p")),
        c(area, auc$se, limits, 2 * pt(-abs(qlogis(area)) * area * (1 - area) / auc$spread, auc$df)))
}

# The differences of `estimate(first, second)` for each pair of curves, under A.vs.B and `under`.
check_gaps <- function(names, under, level, estimate, margin = NULL, bound = Inf) {
  pairs <- if (length(names) > 1) pairs_of(names, TRUE)
  tests <- sapply(pairs, function(pair) {
    at <- paste0(pair$prefix, under)
    gap <- estimate(pair$names[1], pair$names[2])
    statistics <- (gap$value + c(0, c(margin, 0)[1])) / gap$spread
    statistics[2] <- min(statistics[2], gap$score)  # for a rate, a score test must agree
    p <- c(2 * pt(-abs(statistics[1]), gap$df), pt(-statistics[2], gap$df))
    check(paste0(at, "difference"), gap$value)
    if (!is.na(published$value[published$name == paste0(at, "p")][1])) {  # a chosen cut-off has no test
      check(paste0(at, c("difference.low", "difference.high", "difference.se", "statistic", "df", "p")),
            c(pmin(pmax(limits_of(gap, level), -bound), bound), gap$se, statistics[1], gap$df, p[1]))
      check(paste0(at, "noninferiority.", c("statistic", "p")), c(statistics[2], p[2]))
    } else p <- c(NA, NA)
    p
  })
  for (i in 1:2) if (length(pairs)) {
    at <- paste0(sapply(pairs, `[[`, "prefix"), under, c("", "noninferiority.")[i], "p_holm")
    check(at, p.adjust(tests[i, ], "holm"))
  }
}

check_all_aucs <- function(prefix, aucs) {
  gaps <- lapply(aucs[-1], minus, a = aucs[[1]])
  errors <- sapply(gaps, function(gap) c(gap$errors, gap$allowance))
  values <- sapply(gaps, `[[`, "value")
  k <- length(gaps)
  most <- min(sapply(gaps, `[[`, "most"))
  statistic <- if (most < k) NA else quietly(sum(values * solve(crossprod(errors) * (1 + 1 / most), values, tol = 1e-10)))
  check(paste0(prefix, c("statistic", "df", "p")), c(statistic, k, pf(statistic / k, k, min(sapply(gaps, `[[`, "df")), lower.tail = FALSE)))
}

# The most sensitive of the best scores. The weights become whole numbers, so that ties are exact.
weighted_cutoff <- function(g, score, rule = NULL, sensitivity = NULL, specificity = NULL, miss_cost = NULL, prevalence = NULL) {
  w <- ceiling(g$w * 2^(39 - floor(log2(sum(g$w)))))
  cuts <- sort(unique(score[g$case]))
  below <- function(rows) c(0, cumsum(w[rows][order(score[rows])]))[findInterval(cuts, sort(score[rows]), left.open = TRUE) + 1]
  m <- sum(w[g$case])
  n <- sum(w[g$control])
  fn <- below(g$case)
  fp <- n - below(g$control)
  share <- c(prevalence, m / (m + n))[1]
  loss <- if (!is.null(sensitivity)) ifelse((m - fn) / m >= sensitivity, fp, Inf)
    else if (!is.null(specificity)) ifelse((n - fp) / n >= specificity, fn, Inf)
    else if (!is.null(miss_cost)) miss_cost * share * fn / m + (1 - share) * fp / n
    else if (rule == "closest") (fn / m)^2 + (fp / n)^2 else fn / m + fp / n
  best <- which(loss <= min(loss) * (1 + 1e-14))[1]
  useless <- is.infinite(loss[best]) || (!is.null(rule) && fp[best] == n) || isTRUE(miss_cost * share < loss[best] * (1 - 1e-14))
  if (useless) NA else cuts[best]
}

# A measure from the cells tp, fp, tn and fn, which may be complex so that it can be differentiated.
measure_at <- function(k, name, prevalence) {
  se <- k[1] / (k[1] + k[4])
  sp <- k[3] / (k[2] + k[3])
  p <- c(prevalence, (k[1] + k[4]) / sum(k))[1]
  switch(name, sensitivity = se, specificity = sp, accuracy = (k[1] + k[3]) / sum(k), youden = se + sp - 1,
         ppv = se * p / (se * p + (1 - sp) * (1 - p)), npv = sp * (1 - p) / (sp * (1 - p) + (1 - se) * p),
         lr_positive = se / (1 - sp), lr_negative = (1 - se) / sp, odds_ratio = k[1] * k[3] / (k[2] * k[4]),
         f1 = 2 * k[1] / (2 * k[1] + k[2] + k[4]),
         mcc = (k[1] * k[3] - k[2] * k[4]) / sqrt((k[1] + k[2]) * (k[1] + k[4]) * (k[3] + k[2]) * (k[3] + k[4])))
}

cell_of <- function(is_case, positive) ifelse(positive, 2 - is_case, 3 + is_case)

# `added` is weight to put in each cell.
weighted_measure <- function(g, positive, name, prevalence, missed, added = 0) {
  cell <- cell_of(g$case, positive)
  k <- sapply(1:4, function(i) sum(g$w[cell == i])) + added
  slopes <- sapply(1:4, function(i) Im(measure_at(k + 1e-30i * (1:4 == i), name, prevalence)) * 1e30)
  estimate_of(measure_at(k, name, prevalence), g$errors(g$w * slopes[cell]), g$df, missed * slopes[cell_of(!g$case, positive)])
}

# Returns the test, for comparing. `proportions` is for the uncorrected measures.
check_weighted_test <- function(curve, at, g, positive, level, prevalence = NULL, proportions = NULL) {
  prefix <- paste0(curve, at)
  cell <- cell_of(g$case, positive)
  flipped <- cell_of(!g$case, positive)
  counts <- tabulate(cell[g$w > 0], 4)
  check(paste0(prefix, c("tp", "fp", "tn", "fn")), counts)
  check(paste0(prefix, "unverified.", c("positive", "negative")), c(sum(g$tested & !g$w & positive), sum(g$tested & !g$w & !positive)))
  check_table(paste0(curve, "verified.", at), as.list(c(tp = 0, fp = 0, tn = 0, fn = 0) + counts), level, proportions, prevalence)
  # An interval also covers the table with z squared people in each empty cell.
  added <- sapply(1:4, function(i) {
    alike <- if (any(g$w > 0 & flipped == i)) g$opposite[flipped == i] else g$w[cell == 5 - i]
    if (counts[i]) 0 else qnorm((1 + level) / 2)^2 * typical(alike)
  })
  unseen <- missed(g, positive) * (counts[flipped] > 0)
  scales <- c(sensitivity = "logit", specificity = "logit", ppv = "logit", npv = "logit", accuracy = "logit", f1 = "logit",
              youden = "atanh", mcc = "atanh", lr_positive = "log", lr_negative = "log", odds_ratio = "log")
  for (name in names(scales)) {
    both <- lapply(list(0, added), function(more) weighted_measure(g, positive, name, prevalence, unseen, more))
    limits <- quietly(range(sapply(both, function(e) {
      c(e$value, limits_of(modifyList(e, list(df = min(g$df, max(e$df, 10)))), level, scales[[name]]))
    }), na.rm = TRUE))
    check_estimate(paste0(prefix, name), both[[1]]$value, if (g$df < 1) c(NA, NA) else limits)
  }
  list(g = g, positive = positive)
}

check_weighted_cutoff <- function(curve, at, own, threshold, level, grades = FALSE, ...) {
  name <- paste0(curve, at, "threshold")
  if (is.na(threshold)) {
    check(name, NA)
    return(NULL)
  }
  scores <- own$score[own$g$tested]
  sides <- c(max(scores[scores < threshold], -Inf), min(scores[scores >= threshold], Inf))
  # Of an unpublished file, any number that classifies everybody the same may stand for the score.
  short <- own$sign * as.numeric(published$value[published$name == name & !is.na(published$within)])
  check(name, own$sign * if (isTRUE(sides[1] < short & short <= sides[2])) short else threshold)
  check(paste0(curve, at, "midpoint"), if (grades || !all(is.finite(sides))) NA else own$sign * sum(sides / 2))
  check_weighted_test(curve, at, own$g, own$score >= threshold, level, ...)
}

check_weighted_thresholds <- function(prefix, own, prevalence = NULL) {
  listed <- published[startsWith(published$name, paste0(prefix, "thresholds.")) & endsWith(published$name, ".threshold"), ]
  for (i in seq_len(nrow(listed))) {
    at <- sub("threshold$", "", listed$name[i])
    cell <- cell_of(own$g$case, own$score >= own$sign * as.numeric(listed$value[i]))
    check(paste0(at, c("tp", "fp", "tn", "fn")), tabulate(cell[own$g$w > 0], 4))
    k <- sapply(1:4, function(j) sum(own$g$w[cell == j]))
    for (name in c("sensitivity", "specificity", "ppv", "npv", "youden")) check(paste0(at, name), measure_at(k, name, prevalence))
  }
}

# Tango's test of a margin if paired, or else Newcombe's, at the effective sample size.
score_statistic <- function(pair, of_cases, paired, margin, spread) {
  w <- lapply(pair, function(own) own$g$w * (if (of_cases) own$g$case else own$g$control))
  hits <- lapply(pair, function(own) own$positive == of_cases)
  n <- sapply(w, function(own) sum(own) / typical(own))
  p <- mapply(weighted.mean, hits, w)
  gap <- p[[1]] - p[[2]] + margin
  if (paired) {
    only <- c(weighted.mean(hits[[1]] > hits[[2]], w[[1]]), weighted.mean(hits[[2]] > hits[[1]], w[[1]]))
    B <- -sum(only) - (2 - only[1] + only[2]) * margin
    q <- (sqrt(max(B^2 - 8 * only[2] * margin * (1 + margin), 0)) - B) / 4
    z <- gap / sqrt((2 * q - margin * (1 + margin)) / n[[1]])
    variance <- (sum(only) - diff(only)^2) / n[[1]]
  } else {
    excess <- function(z) {
      sqrt(sum(((p + z^2 / (2 * n) + c(-z, z) * sqrt(p * (1 - p) / n + z^2 / (4 * n^2))) / (1 + z^2 / n) - p)^2)) - abs(gap)
    }
    z <- if (gap == 0 || excess(40 * sign(gap)) < 0) 40 * sign(gap) else uniroot(excess, c(0, 40 * sign(gap)), tol = 1e-13)$root
    variance <- sum(p * (1 - p) / n)
  }
  z / sqrt(if (variance > 0) max(spread^2 / variance, 1) else 1)
}

# `tests` has each curve's group and who is positive.
check_weighted_tests <- function(tests, under, level, prevalence = NULL, margins = NULL) {
  for (name in c("sensitivity", "specificity", "ppv", "npv")) {
    check_gaps(names(tests), paste0(under, name, "."), level, margin = margins[[name]], bound = 1, function(a, b) {
      pair <- tests[c(a, b)]
      paired <- identical(pair[[1]]$g$tested, pair[[2]]$g$tested)
      each <- lapply(pair, function(own) {
        results <- if (paired) 2 * pair[[1]]$positive + pair[[2]]$positive else own$positive
        weighted_measure(own$g, own$positive, name, prevalence, missed(own$g, results))
      })
      gap <- minus(each[[1]], each[[2]])
      if (!is.null(margins[[name]])) gap$score <- score_statistic(pair, name == "sensitivity", paired, margins[[name]], gap$spread)
      gap
    })
  }
}

# The engine gives no estimate for a model in its own rows, nor where a fit has no peak.
is_given <- function(name) !is.na(published$value[published$name == name][1])

check_weighted_calibration <- function(prefix, g, risk, level) {
  y <- g$case
  estimate <- function(name, e, scale) if (is_given(paste0(prefix, name))) {
    check_estimate(paste0(prefix, name), e$value, limits_of(modifyList(e, list(spread = e$se)), level, scale))
    check(paste0(prefix, name, ".se"), e$se)
  }
  expected <- sum(g$w * risk)
  check(paste0(prefix, c("mean_risk", "expected", "certain", "certain.wrong")),
        c(expected / sum(g$w), expected, sum(g$w > 0 & risk %in% 0:1), sum(g$w > 0 & risk == !y)))
  ratio <- sum(g$w * y) / expected
  estimate("observed_expected", estimate_of(ratio, g$errors(g$w * (y - ratio * risk) / expected), g$df), "log")
  estimate("brier", mean_of(g, (y - risk)^2), "logit")
  w <- g$w / max(g$w) * !risk %in% 0:1
  x <- ifelse(w > 0, qlogis(risk), 0)
  coefficient <- function(name, terms, offset, term) if (is_given(paste0(prefix, name))) {
    fit <- suppressWarnings(glm.fit(terms, y, w, offset = offset, family = quasibinomial(), start = rep(0, ncol(terms)),
                                    control = glm.control(1e-15, 200)))
    p <- fit$fitted.values
    influence <- (terms * w * (y - p)) %*% solve(crossprod(terms, terms * w * p * (1 - p)))
    estimate(name, estimate_of(coef(fit)[[term]], g$errors(influence[, term]), g$df), "plain")
  }
  coefficient("intercept", matrix(1, length(x)), x, 1)
  coefficient("joint_intercept", cbind(1, x), 0 * x, 1)
  coefficient("slope", cbind(1, x), 0 * x, 2)

  # The bins, at the sizes that were published.
  size_of <- function(name) as.numeric(published$value[published$name == paste0(prefix, name)])
  ends <- sort(risk[g$w > 0])[cumsum(vapply(sprintf("bin.%d.n", seq_len(size_of("bins"))), size_of, 0))]
  for (bin in seq_along(ends)) {
    held <- g$w > 0 & risk <= ends[bin] & risk > c(-1, ends)[bin]
    at <- paste0(prefix, "bin.", bin, ".")
    share <- mean_of(g, y, held)
    check(paste0(at, c("cases", "predicted", "observed")), c(sum(y[held]), mean_of(g, risk, held)$value, share$value))
    size <- if (sum(share$errors^2) > 1e-18) share$value * (1 - share$value) / sum(share$errors^2) else sum(g$w[held]) / typical(g$w[held])
    size <- size * (qnorm((1 + level) / 2) / qt((1 + level) / 2, max(g$df, 1)))^2
    limits <- wilson_limits(share$value, size, level)
    # A count of 3 or less has a Poisson limit.
    counts <- size * c(share$value, 1 - share$value)
    poisson <- counts * qgamma(1 - level, pmax(round(counts), 1)) / pmax(round(counts), 1) / size
    if (min(counts) > 1e-9) limits <- range(limits, c(poisson[1], 1 - poisson[2])[counts < 3.5])
    if (is_given(paste0(at, "observed.low"))) check(paste0(at, "observed.", c("low", "high")), limits)
  }
}

wilson_limits <- function(share, size, level) {
  z <- qnorm((1 + level) / 2)
  (share * size + z^2 / 2 + c(-1, 1) * z * sqrt(max(size * share * (1 - share), 0) + z^2 / 4)) / (size + z^2)
}

# `change` is 1 for the treated, or the difference of two policies, and `steps` its values but 0.
check_weighted_benefit <- function(name, g, change, steps, threshold, level, per = 1) {
  if (!is_given(name)) return(invisible())
  kinds <- expand.grid(step = steps, case = c(FALSE, TRUE))
  worth <- kinds$step * ifelse(kinds$case, 1, -threshold / (1 - threshold)) / per
  change <- rep_len(change, length(g$w))
  unseen <- missed(g, change)
  shares <- Map(function(step, case) {
    own <- if (case) g$case else g$control
    share <- mean_of(g, own & change == step)
    more <- sum(unseen[!own & change == step]^2) / sum(g$w)^2
    variance <- sum(share$errors^2)
    size <- if (variance > 1e-18) share$value * (1 - share$value) / (variance + more) else
      if (more) 1 / sqrt(more) else sum(g$w) / typical(g$w[own])
    size <- size * (qnorm((1 + level) / 2) / qt((1 + level) / 2, max(g$df, 1)))^2
    c(share, list(reach = wilson_limits(share$value, size, level) - share$value))
  }, kinds$step, kinds$case)
  benefit <- sum(worth * sapply(shares, `[[`, "value"))
  reach <- apply(worth * t(sapply(shares, `[[`, "reach")), 1, sort)
  covariance <- crossprod(sapply(shares, `[[`, "errors"))
  sds <- ifelse(diag(covariance) > 1e-28, sqrt(diag(covariance)), Inf) * sign(worth)
  correlation <- covariance / (sds %o% sds)
  diag(correlation) <- 1
  check_estimate(name, benefit, if (min(g$units) > 1) benefit + c(-1, 1) * sqrt(pmax(diag(reach %*% correlation %*% t(reach)), 0)) else NA)
}

check_weighted_decision <- function(at, g, risk, threshold, level) {
  treated <- risk >= threshold
  check(paste0(at, c("tp", "fp")), c(sum(treated & g$case), sum(treated & g$control)))
  check_weighted_benefit(paste0(at, "net_benefit"), g, treated, 1, threshold, level)
  check_weighted_benefit(paste0(at, "treat_all"), g, 1, 1, threshold, level)
  check_weighted_benefit(paste0(at, "interventions_avoided"), g, treated - 1, -1, threshold, level, threshold / (1 - threshold))
}
