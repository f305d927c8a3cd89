# What reproduce.R uses to read the data and compare values. Base R and pROC only.

read_text <- function(file) {
  read.csv(file, colClasses = "character", check.names = FALSE, encoding = "UTF-8",
           na.strings = c("", "NA"))
}

published <- read_text("published.csv")
published <- published[!published$kind %in% c("text", "setting") & !published$name %in% c("resamples", "repeats") &
                         !endsWith(published$name, ".resamples"), ]
outcome <- new.env()
outcome$checked <- outcome$confirmed <- character()
outcome$differing <- outcome$intended <- outcome$by_chance <- 0

# Published values. Once one has been checked, what follows from it can be checked too.
stated <- function(names) as.numeric(published$value[match(names, published$name)])

# Print R's answer for a published value, and count it.
report <- function(name, agrees, answer) {
  row <- published[published$name == name, ]
  # An earlier release may have computed it in another way than this script does.
  why <- if (is.na(row$differs_from_r)) row$not_recomputed else row$differs_from_r
  intended <- !agrees && !is.na(why)
  cat(format(name, width = 36), answer,
      if (intended) paste0("differs as intended from the published ", row$value, ": ", why)
      else if (!agrees) paste("DIFFERS from the published", row$value), "\n")
  outcome$checked <- c(outcome$checked, name)
  if (agrees) outcome$confirmed <- c(outcome$confirmed, name)
  outcome$differing <- outcome$differing + (!agrees && !intended)
  outcome$intended <- outcome$intended + intended
}

# Compare values with the published ones of these names. NA, NaN and 1/0 mean "not defined".
check <- function(names, values) {
  values <- rep_len(as.numeric(values), length(names))
  for (i in which(names %in% published$name)) {
    row <- published[published$name == names[i], ]
    theirs <- as.numeric(row$value)
    ours <- if (is.finite(values[i]) || row$kind == "threshold" || identical(values[i], theirs)) values[i] else NA
    slack <- 1e-8 * abs(theirs) + if (row$kind %in% c("p", "threshold")) 1e-300 else 1e-10
    # A score of an unpublished file was published only to the digits that the page prints.
    if (!is.na(row$within)) slack <- as.numeric(row$within)
    same <- if (is.na(theirs) || is.na(ours)) is.na(theirs) && is.na(ours) else
      theirs == ours || (is.finite(theirs) && abs(theirs - ours) <= slack)
    report(names[i], same, if (is.na(ours)) "not defined" else format(ours, digits = 12))
  }
}

# An estimate, then the limits of its interval.
check_estimate <- function(name, value, limits = NULL) {
  check(name, value)
  has_limits <- is.finite(value) || isTRUE(is.finite(limits[1]) & limits[2] == Inf)  # an infinite ratio
  if (!is.null(limits)) check(paste0(name, c(".low", ".high")), if (has_limits) limits else NA)
}

# End this block's script, and go on to the next if the page's script is running it.
end_block <- function(status) {
  if (is.null(findRestart("end_block"))) quit(status = status) else invokeRestart("end_block", status)
}

# Where an analysis took every row of its file, the counts of rows and of exclusions follow.
check_whole_file <- function(size) {
  for (prefix in sub("n$", "", grep("(^|[.])n$", outcome$confirmed, value = TRUE))) {
    used <- size - sum(stated(paste0(prefix, "indeterminate.n")), na.rm = TRUE)
    if (!identical(stated(paste0(prefix, c("n", "filtered"))), c(used, 0))) next
    left_out <- published$name[startsWith(paste0(published$name, "."), paste0(prefix, "excluded."))]
    check(setdiff(paste0(prefix, c("rows", "selected")), outcome$checked), size)
    check(setdiff(c(paste0(prefix, "filtered"), left_out), outcome$checked), 0)
  }
}

finish <- function() {
  if (length(outcome$sizes) == 1) check_whole_file(outcome$sizes[[1]])
  outcome$unchecked <- setdiff(published$name, outcome$checked)
  if (length(outcome$unchecked)) {
    cat("\nNot checked in R:\n")
    cat(strwrap(paste(outcome$unchecked, collapse = ", "), indent = 2, exdent = 2), sep = "\n")
  }
  cat("\nThis block: ", length(outcome$checked), " values checked, ", outcome$differing, " differ, ",
      if (outcome$intended) paste(outcome$intended, "differ as intended, "),
      length(outcome$unchecked), " not checked.\n", sep = "")
  end_block(if (outcome$differing > 0 || !length(outcome$checked)) 1 else 0)
}

read_clean <- function(file) {
  if (!file.exists(file)) {
    message(file, " is not in the zip. Write it with: python reproduce.py --export")
    end_block(2)
  }
  read_text(file)
}

# The tests of `where`, in order. A row counts under the first that it fails.
check_filters <- function(file, prefix, scores, tests) {
  rows <- read_clean(file)
  weight <- as.numeric(rows$weight)
  count <- function(name, which) {
    check(paste0(c(prefix, paste0(prefix, scores, ".")), name), sum(weight[which]))
  }
  meets <- list(min = `>=`, above = `>`, max = `<=`, below = `<`)
  passes <- rep(TRUE, nrow(rows))  # NA for a row that only lacks a value
  for (test in tests) {
    column <- function(kind) rows[[paste0(test$name, ".", kind)]]
    own <- if (nzchar(test$listed)) as.logical(column("listed")) == (test$listed == "keep") else TRUE
    for (bound in names(test$bounds)) {
      own <- own & meets[[bound]](as.numeric(column("number")), test$bounds[[bound]])
    }
    count(paste0("filtered.", test$name), own %in% FALSE & !passes %in% FALSE)
    passes <- passes & own
  }
  count("rows", TRUE)
  count("filtered", passes %in% FALSE)
  count("excluded.where", is.na(passes))
  count("selected", passes %in% TRUE)
}

# The rows of a clean CSV that have these columns, each repeated as often as its weight says.
read_rows <- function(file, needed, weight = NULL) {
  rows <- read_clean(file)
  outcome$sizes[file] <- if (is.null(weight)) nrow(rows) + 0 else sum(as.numeric(rows[[weight]]))
  rows <- rows[complete.cases(rows[c(needed, weight)]), , drop = FALSE]
  if (is.null(weight)) rows else rows[rep(seq_len(nrow(rows)), as.numeric(rows[[weight]])), ]
}

# A column of labels as a factor, whose levels are the names of the list `labels`.
named <- function(text, labels) {
  # The CSV has an apostrophe before a label that a spreadsheet would run, and may write 1 as 1.0.
  plain <- function(x) sub("^(-?[0-9]+)[.,]0{1,2}$", "\\1", sub("^'", "", x))
  factor(plain(text), plain(unlist(labels)), names(labels))
}

as_score <- function(text, levels = NULL) {
  if (!is.null(levels)) return(match(text, levels))
  score <- as.numeric(text)
  if (length(unique(score[abs(score) >= 2^53])) < length(unique(text[abs(score) >= 2^53]))) {
    message("R cannot tell integers this large apart, so nothing was checked.")
    end_block(3)
  }
  score
}

# A pROC curve, which also keeps the measured scores. pROC refuses infinite ones, so it gets ranks.
roc_of <- function(is_case, score, direction = "higher") {
  curve <- pROC::roc(is_case, rank(score, na.last = "keep"), levels = c(FALSE, TRUE), quiet = TRUE,
                     direction = if (direction == "higher") "<" else ">")
  curve$sign <- if (direction == "higher") 1 else -1
  curve$measured <- score
  curve$case_scores <- sort(curve$sign * score[is_case])
  curve$control_scores <- sort(curve$sign * score[!is_case])
  curve
}

normal_limits <- function(value, se, level) value + c(-1, 1) * qnorm((1 + level) / 2) * se
positive_or_na <- function(x) if (isTRUE(is.finite(x) && x > 1e-15)) x else NA
quietly <- function(x) tryCatch(suppressWarnings(suppressMessages(x)), error = function(e) NA)

check_counts <- function(prefix, is_case, prevalence = NULL) {
  check(paste0(prefix, c("n", "cases", "controls", "prevalence")),
        c(length(is_case), sum(is_case), sum(!is_case), c(prevalence, mean(is_case))[1]))
}

# pROC has no variance for clustered rows, so for those only the AUC itself.
check_auc <- function(prefix, curve, level, interval, independent = TRUE) {
  name <- paste0(prefix, "auc")
  area <- as.numeric(pROC::auc(curve))
  check(name, area)
  if (!independent) return(invisible())
  m <- as.numeric(length(curve$cases))
  n <- as.numeric(length(curve$controls))
  se <- if (min(m, n) > 1) sqrt(positive_or_na(quietly(pROC::var(curve, method = "delong")))) else NA
  p <- wilcox.test(curve$cases, curve$controls, exact = FALSE)$p.value
  # Where the groups' spreads differ, a Wald test on the logit scale must agree.
  if (interval == "auto" && isTRUE(se^2 > 1.1 * var(rank(c(curve$cases, curve$controls))) / (m * n * (m + n)))) {
    p <- max(p, 2 * pnorm(-abs(qlogis(area)) * area * (1 - area) / se))
  }
  check(paste0(name, ".p"), p)
  if (interval == "bootstrap") return(invisible())
  if (interval == "hanley-mcneil" && !is.na(se)) {
    se <- sqrt((area * (1 - area) + (m - 1) * (area / (2 - area) - area^2) +
                  (n - 1) * (2 * area^2 / (1 + area) - area^2)) / (m * n))
  }
  check(paste0(name, c(".se", ".low", ".high")), c(se, auc_limits(area, se, level, interval, m, n)))
}

# Newcombe's score interval: the true AUCs from which this one is few enough standard errors away.
newcombe_variance <- function(t, m, n) t * (1 - t) * (1 + ((m + n) / 2 - 1) * ((1 - t) / (2 - t) + t / (1 + t))) / (m * n)
newcombe_limits <- function(area, m, n, z) {
  excess <- function(t) (area - t)^2 - z^2 * newcombe_variance(t, m, n)
  sapply(0:1, function(end) {
    start <- area + (end - area) * 1e-13
    if (area == end || excess(start) >= 0) area else uniroot(excess, c(start, end), tol = 1e-15)$root
  })
}

suits_delong <- function(area, m, n) min(m, n) * min(area, 1 - area) >= 5 - 1e-9

# The outer limits of Newcombe's interval and the logit interval, at z standard errors.
outer_limits <- function(area, se, m, n, z) {
  range(newcombe_limits(area, m, n, z), plogis(qlogis(area) + c(-z, z) * se / (area * (1 - area))), na.rm = TRUE)
}

# `m` and `n` count the cases and controls. Only the default interval, "auto", needs them.
auc_limits <- function(area, se, level, interval, m, n) {
  if (interval == "auto" && !suits_delong(area, m, n)) {
    if (min(m, n) < 2 || (is.na(se) && !area %in% 0:1)) return(c(NA, NA))
    return(outer_limits(area, se, m, n, qnorm((1 + level) / 2)))
  }
  if (interval == "logit") return(plogis(normal_limits(qlogis(area), se / (area * (1 - area)), level)))
  pmin(pmax(normal_limits(area, se, level), 0), 1)
}

# The clusters, and Obuchowski's (1997) variance of the AUC. It sums the placements within each cluster.
check_clusters <- function(prefix, curve, level, interval) {
  cluster <- curve$clusters[!is.na(curve$measured)]
  score <- na.omit(curve$sign * curve$measured)
  is_case <- curve$response
  units <- c(length(unique(cluster)), length(unique(cluster[is_case])), length(unique(cluster[!is_case])))
  check(paste0(prefix, "clusters", c("", ".cases", ".controls")), units)
  if (interval != "auto" || min(units) < 2 || !is.null(curve$folds)) return(invisible())
  sizes <- sizes_of(curve)
  area <- area_of(curve)
  beaten <- rank(score) - ave(rank(score), is_case, FUN = rank)
  x <- rowsum(is_case * (beaten / sizes[2] - area) / sizes[1], cluster)
  y <- rowsum((!is_case) * (1 - beaten / sizes[1] - area) / sizes[2], cluster)
  se <- sqrt(positive_or_na(sum(units / (units - 1) * c(2 * sum(x * y), sum(x^2), sum(y^2)))))
  if (is.na(se)) return(invisible())
  t <- qt((1 + level) / 2, min(units) - 1)
  # Clustered rows count for less than one each.
  worth <- pmax(units[-1], sizes * min(1, newcombe_variance(area, sizes[1], sizes[2]) / se^2))
  limits <- if (suits_delong(area, units[2], units[3])) area + c(-t, t) * se else outer_limits(area, se, worth[1], worth[2], t)
  check(paste0(prefix, "auc", c(".se", ".low", ".high")), c(se, pmin(pmax(limits, 0), 1)))
}

partial_auc <- function(curve, focus, range, standardized = FALSE) {
  as.numeric(quietly(pROC::auc(curve, partial.auc = range, partial.auc.focus = focus,
                               partial.auc.correct = standardized)))
}

check_binormal <- function(prefix, curve) {
  line <- quietly(coef(pROC::smooth(curve, method = "binormal")$model))
  b <- positive_or_na(-1 / line[2])
  check(paste0(prefix, "smooth.", c("a", "b", "auc")), c(line[1] * b, b, pnorm(line[1] * b / sqrt(1 + b^2))))
}

# The cases and controls in each category, after merging neighbours that have only the same one.
rating_table <- function(curve, most = 400) {
  merged <- function(category) {
    counts <- table(category, rep(c("cases", "controls"), lengths(list(curve$case_scores, curve$control_scores))))
    kind <- ifelse(counts[, 1] > 0 & counts[, 2] > 0, -seq_len(nrow(counts)), counts[, 1] > 0)
    rowsum(unclass(counts), cumsum(c(TRUE, diff(kind) != 0)))
  }
  below <- rank(c(curve$case_scores, curve$control_scores), ties.method = "min") - 1
  counts <- merged(below)
  if (nrow(counts) > most) merged((below * most) %/% length(below)) else counts
}

# The binormal log likelihood with its gradient and Hessian, at a, b and the categories' boundaries.
binormal_likelihood <- function(theta, counts) {
  cuts <- theta[-(1:2)]
  if (theta[2] <= 0 || is.unsorted(cuts, strictly = TRUE)) return(list(value = -Inf))
  unit <- diag(length(cuts))
  groups <- list(list(z = theta[2] * cuts - theta[1], slope = cbind(-1, cuts, theta[2] * unit)),
                 list(z = cuts, slope = cbind(0, 0, unit)))
  value <- gradient <- hessian <- 0
  for (g in 1:2) {
    z <- groups[[g]]$z
    slope <- groups[[g]]$slope
    n <- counts[, g]
    p <- ifelse(n > 0, diff(c(0, pnorm(z), 1)), 1)
    dp <- diff(rbind(0, dnorm(z) * slope, 0))
    pull <- -diff(n / p) * dnorm(z)
    value <- value + sum(n * log(p))
    gradient <- gradient + colSums(n / p * dp)
    hessian <- hessian - crossprod(dp, n / p^2 * dp) - crossprod(slope, z * pull * slope)
    if (g == 1) hessian[2, -(1:2)] <- hessian[-(1:2), 2] <- hessian[2, -(1:2)] + pull
  }
  list(value = value, gradient = gradient, hessian = hessian)
}

check_maximum_likelihood <- function(prefix, curve, level) {
  counts <- rating_table(curve)
  theta <- c(0, 1, qnorm(head(cumsum(rowSums(counts)), -1) / sum(counts)))
  values <- NA
  for (iteration in seq_len(if (nrow(counts) > 2) 300 else 0)) {
    here <- binormal_likelihood(theta, counts)
    information <- quietly(eigen(-here$hessian, symmetric = TRUE))
    if (!is.list(information) || min(abs(information$values)) < 1e-12 * max(information$values)) break
    step <- with(information, c(vectors %*% (crossprod(vectors, here$gradient) / abs(values))))
    if (max(abs(step)) < 1e-10) {
      spread <- sqrt(1 + theta[2]^2)
      z <- theta[1] / spread
      slope <- c(1, -z * theta[2] / spread) / spread
      se <- sqrt(c(slope %*% solve(-here$hessian)[1:2, 1:2] %*% slope))
      values <- c(theta[1:2], pnorm(z), se * dnorm(z), pnorm(normal_limits(z, se, level)))
      break
    }
    while (!isTRUE(binormal_likelihood(theta + step, counts)$value >= here$value - 1e-9)) step <- step / 2
    theta <- theta + step
  }
  check(paste0(prefix, "smooth.", c("a", "b", "auc", "auc.se", "auc.low", "auc.high")), values)
}

# The curve on each level of a column, or NA for a level that lacks cases or controls.
split_curve <- function(curve, column, levels = sort(unique(column))) {
  lapply(levels, function(level) {
    rows <- column %in% level & !is.na(curve$measured)
    quietly(roc_of(curve$original.response[rows], curve$measured[rows], if (curve$sign > 0) "higher" else "lower"))
  })
}

# The AUC, or with `curve$folds` their mean.
area_of <- function(curve) {
  if (is.null(curve$folds)) as.numeric(pROC::auc(curve)) else mean(sapply(curve$folds, area_of))
}

sizes_of <- function(curve) c(length(curve$cases), length(curve$controls)) + 0

# Nadeau and Bengio's factor on the variance, for the training rows that folds share.
overlap_factor <- function(curve, interval) {
  k <- length(curve$folds)
  if (k && interval == "auto") 1 + k / (k - 1) else 1
}

# Whether DeLong's tests need help: for paired curves, one AUC that suits will do.
is_small <- function(curves, paired, interval) {
  suited <- sapply(curves, function(curve) suits_delong(area_of(curve), sizes_of(curve)[1], sizes_of(curve)[2]))
  interval == "auto" && !(if (paired) any(suited) && min(sizes_of(curves[[1]])) >= 20 else all(suited))
}

check_folds <- function(prefix, curve, level, interval, independent = TRUE) {
  area <- area_of(curve)
  check(paste0(prefix, c("auc", "pooled.auc", "folds")), c(area, pROC::auc(curve), length(curve$folds)))
  if (!independent) return(invisible())
  se <- sqrt(positive_or_na(auc_covariance(list(curve), FALSE)[1]))
  test_se <- se * sqrt(overlap_factor(curve, interval))
  if (isTRUE(area - 0.5 < 5 * test_se)) se <- test_se
  sizes <- sizes_of(curve)
  check(paste0(prefix, "auc", c(".se", ".low", ".high", ".p")),
        c(se, auc_limits(area, se, level, interval, sizes[1], sizes[2]), 2 * pnorm(-abs(area - 0.5) / test_se)))
}

# Being in a band is a yes/no test, whose LR+ and PPV are the band's ratio and probability.
check_bands <- function(prefix, curve, limits, level = 0.95, proportions = NULL, prevalence = NULL) {
  band <- findInterval(curve$measured, sort(limits), left.open = curve$sign < 0) + 1
  check(paste0(prefix, "bands.limit.", seq_along(limits)), sort(limits))
  for (i in seq_len(length(limits) + 1)) {
    counts <- counts_of(list(is_case = curve$original.response, positive = band == i))
    check_table(paste0(prefix, "bands.", i, "."), counts, level, proportions, prevalence,
                as = c(tp = "cases", fp = "controls", lr_positive = "likelihood_ratio", ppv = "probability"))
  }
}

counts_at <- function(curve, threshold) {
  fn <- findInterval(curve$sign * threshold, curve$case_scores, left.open = TRUE)
  tn <- findInterval(curve$sign * threshold, curve$control_scores, left.open = TRUE)
  lapply(list(tp = length(curve$cases) - fn, fp = length(curve$controls) - tn, tn = tn, fn = fn),
         as.numeric)
}

# The most sensitive of the best observed scores. If none is of use, NA; or with `or_extreme`, a
# threshold that calls everybody positive, or nobody.
choose_cutoff <- function(curve, rule = NULL, sensitivity = NULL, specificity = NULL,
                          miss_cost = NULL, prevalence = NULL, or_extreme = FALSE) {
  candidates <- curve$sign * sort(unique(c(curve$case_scores, curve$control_scores)))
  k <- counts_at(curve, candidates)
  m <- as.numeric(length(curve$cases))
  n <- as.numeric(length(curve$controls))
  share <- c(prevalence, m / (m + n))[1]
  loss <- if (!is.null(sensitivity)) {
    ifelse(k$tp / m >= sensitivity & k$tp > 0, k$fp, Inf)
  } else if (!is.null(specificity)) {
    ifelse(k$tn / n >= specificity, k$fn * (n + 1) + k$fp, Inf)
  } else if (!is.null(miss_cost)) {
    miss_cost * share * k$fn / m + (1 - share) * k$fp / n
  } else if (rule == "closest") {
    (k$fn * n)^2 + (k$fp * m)^2
  } else {
    k$fn * n + k$fp * m
  }
  best <- which(loss <= min(loss) * (1 + 1e-14))[1]
  useless <- is.infinite(loss[best]) || k$tp[best] == 0 || (!is.null(rule) && k$tn[best] == 0) ||
    (!is.null(miss_cost) && miss_cost * share < loss[best] * (1 - 1e-14))
  if (!useless) candidates[best] else if (!or_extreme) NA else curve$sign * if (is.null(rule)) Inf else -Inf
}

# `...` goes to check_table.
check_cutoff <- function(prefix, curve, threshold, grades = FALSE, ...) {
  scores <- c(curve$case_scores, curve$control_scores)
  positive <- scores >= curve$sign * threshold
  sides <- c(max(scores[!positive], -Inf), min(scores[positive], Inf))
  middle <- sum(sides / 2)
  # Of an unpublished file, any number that classifies everybody the same may stand for the score.
  row <- published[published$name == paste0(prefix, "threshold") & !is.na(published$within), ]
  stated <- curve$sign * as.numeric(row$value)
  if (isTRUE(sides[1] < stated & stated <= sides[2])) threshold <- curve$sign * stated
  check(paste0(prefix, c("threshold", "midpoint")),
        c(threshold, if (!grades && isTRUE(sides[1] < middle && middle < sides[2])) curve$sign * middle else NA))
  check_table(prefix, counts_at(curve, threshold), ...)
}

# Clopper and Pearson's interval, or Wilson's. With "auto", a count of 1 to 3 has a Poisson limit.
binomial_limits <- function(x, n, level, proportions) {
  if (proportions == "exact") return(qbeta((1 + c(-level, level)) / 2, x + 0:1, n - x + 1:0))
  limits <- suppressWarnings(prop.test(x, n, conf.level = level, correct = FALSE))$conf.int[1:2]
  if (x == 0) limits[1] <- 0
  if (x == n) limits[2] <- 1
  if (proportions == "auto" && x > 0 && x < n) {
    if (x <= 3) limits[1] <- min(limits[1], qgamma(1 - level, x) / n)
    if (n - x <= 3) limits[2] <- max(limits[2], 1 - qgamma(1 - level, n - x) / n)
  }
  limits
}

# The limits of a ratio, from two estimates that are each followed by their own limits.
combined_ratio <- function(top, bottom) {
  value <- top[1] / bottom[1]
  if (is.nan(value)) return(c(NA, NA))
  if (value %in% c(0, Inf)) return(top[2:3] / bottom[3:2])
  value * exp(c(-1, 1) * sqrt(log(top[2:3] / top[1])^2 + log(bottom[3:2] / bottom[1])^2))
}

# With proportions = NULL, the estimates without their intervals. `as` renames values.
check_table <- function(prefix, k, level = 0.95, proportions = NULL, prevalence = NULL, as = NULL) {
  named <- function(name) paste0(prefix, ifelse(name %in% names(as), as[name], name))
  check(named(names(k)), unlist(k))
  estimate <- function(name, value, limits) {
    check_estimate(named(name), value, if (!is.null(proportions)) quietly(limits))
  }
  binomial <- function(x, n) binomial_limits(x, n, level, proportions)
  is_sparse <- function(...) proportions == "auto" && min(...) <= 3
  m <- k$tp + k$fn
  n <- k$fp + k$tn
  se <- k$tp / m
  sp <- k$tn / n
  share <- function(x, n) c(x / n, binomial(x, n))
  # A likelihood ratio's limits, from the cases and the controls with that result.
  likelihood <- function(a, b) {
    if (is_sparse(a, b)) return(combined_ratio(share(a, m), share(b, n)))
    exp(normal_limits(log(a / m / (b / n)), sqrt(positive_or_na((m - a) / m / a + (n - b) / n / b)), level))
  }
  estimate("sensitivity", se, binomial(k$tp, m))
  estimate("specificity", sp, binomial(k$tn, n))
  if (is.null(prevalence)) {
    estimate("ppv", k$tp / (k$tp + k$fp), binomial(k$tp, k$tp + k$fp))
    estimate("npv", k$tn / (k$tn + k$fn), binomial(k$tn, k$tn + k$fn))
  } else {
    ppv <- se * prevalence / (se * prevalence + (1 - sp) * (1 - prevalence))
    npv <- sp * (1 - prevalence) / (sp * (1 - prevalence) + (1 - se) * prevalence)
    estimate("ppv", ppv, plogis(qlogis(prevalence) + log(likelihood(k$tp, k$fp))))
    estimate("npv", npv, plogis(-qlogis(prevalence) - log(rev(likelihood(k$fn, k$tn)))))
  }
  estimate("accuracy", (k$tp + k$tn) / (m + n), binomial(k$tp + k$tn, m + n))
  estimate("youden", se + sp - 1, se + sp - 1 +
             c(-1, 1) * sqrt((binomial(k$tp, m) - se)^2 + (binomial(k$tn, n) - sp)^2))
  estimate("lr_positive", se / (k$fp / n), likelihood(k$tp, k$fp))
  estimate("lr_negative", k$fn / m / sp, likelihood(k$fn, k$tn))
  odds <- function(p) p / (1 - p)
  odds_ratio <- k$tp * k$tn / (k$fp * k$fn)
  estimate("odds_ratio", odds_ratio,
           if (is_sparse(unlist(k))) combined_ratio(odds(share(k$tp, m)), odds(share(k$fp, n)))
           else exp(normal_limits(log(odds_ratio), sqrt(positive_or_na(sum(1 / unlist(k)))), level)))
  jaccard_to_f1 <- function(j) 2 * j / (1 + j)
  estimate("f1", jaccard_to_f1(k$tp / (m + k$fp)), jaccard_to_f1(binomial(k$tp, m + k$fp)))
  # Matthews' coefficient is the correlation of outcome and result. Each cell's influence on it:
  shares <- c(k$tp, k$fp, k$tn, k$fn) / (m + n)
  standard <- function(x) (x - sum(shares * x)) / sqrt(sum(shares[x == 1]) * sum(shares[x == 0]))
  x <- standard(c(1, 0, 0, 1))
  y <- standard(c(1, 1, 0, 0))
  mcc <- sum(shares * x * y)
  mcc_se <- sqrt(sum(shares * (x * y - mcc * (x^2 + y^2) / 2)^2) / (m + n))
  mcc_at <- function(se, sp) {
    positives <- se * m + (1 - sp) * n
    (se + sp - 1) * sqrt(m * n / positives / (m + n - positives))
  }
  widened <- function(limits) {
    if (!is_sparse(unlist(k))) return(limits)
    reach <- sqrt((mcc_at(binomial(k$tp, m), sp) - mcc)^2 + (mcc_at(se, binomial(k$tn, n)) - mcc)^2)
    range(limits, pmin(pmax(mcc + c(-1, 1) * reach, -1), 1), na.rm = TRUE)
  }
  mcc_z_se <- mcc_se / positive_or_na(1 - mcc^2 - 1e-14)
  estimate("mcc", mcc, widened(tanh(normal_limits(suppressWarnings(atanh(mcc)), mcc_z_se, level))))
}

# The table of thresholds, at the thresholds that it lists.
check_thresholds <- function(prefix, curve, prevalence = NULL) {
  listed <- published[startsWith(published$name, paste0(prefix, "thresholds.")) &
                        endsWith(published$name, ".threshold"), ]
  for (i in seq_len(nrow(listed))) {
    check_table(sub("threshold$", "", listed$name[i]), counts_at(curve, as.numeric(listed$value[i])),
                prevalence = prevalence)
  }
}

on_shared_rows <- function(curves) {
  shared <- Reduce(`&`, lapply(curves, function(curve) !is.na(curve$measured)))
  if (all(shared)) return(curves)
  lapply(curves, function(curve) {
    quietly(roc_of(curve$original.response[shared], curve$measured[shared],
                   if (curve$sign > 0) "higher" else "lower"))
  })
}

# The limits of a difference at z standard errors, from the two AUCs' own outer limits.
combined_limits <- function(pair, covariance, z) {
  areas <- sapply(pair, area_of)
  se <- sqrt(diag(covariance))
  reach <- sapply(1:2, function(i) {
    abs(outer_limits(areas[i], se[i], sizes_of(pair[[i]])[1], sizes_of(pair[[i]])[2], z) - areas[i])
  })
  r <- if (all(se > 0)) covariance[1, 2] / prod(se) else 0
  areas[1] - areas[2] + c(-1, 1) * sqrt(pmax(reach[, 1]^2 + reach[2:1, 2]^2 - 2 * r * reach[, 1] * reach[2:1, 2], 0))
}

# The z at which those limits reach `null`.
combined_statistic <- function(pair, covariance, null) {
  side <- sign(area_of(pair[[1]]) - area_of(pair[[2]]) - null)
  gap <- function(z) side * (combined_limits(pair, covariance, z)[1 + (side < 0)] - null)
  if (gap(40) > 0) side * 40 else if (gap(0) <= 0) 0 else side * uniroot(gap, c(0, 40), tol = 1e-13)$root
}

# Returns the p-value.
check_pair <- function(prefix, pair, paired, level, margin = NULL, interval = "delong", independent = TRUE) {
  if (paired) pair <- on_shared_rows(pair)
  if (!all(vapply(pair, is.list, NA))) return(NA)
  sizes <- vapply(pair, function(curve) c(length(curve$cases), length(curve$controls)), c(0, 0))
  difference <- area_of(pair[[1]]) - area_of(pair[[2]])
  check(paste0(prefix, c("n", "difference")), c(sum(sizes) / (1 + paired), difference))
  if (!independent) return(NA)
  covariance <- auc_covariance(pair, paired, interval)
  se <- if (min(sizes) > 1) sqrt(positive_or_na(sum(covariance * c(1, -1, -1, 1)))) else NA
  test <- if (is.na(se)) {
    list(statistic = NA, p.value = NA)
  } else if (is.null(pair[[1]]$folds)) {
    quietly(pROC::roc.test(pair[[1]], pair[[2]], method = "delong", paired = paired))
  } else {
    df <- if (paired) Inf else se^4 / sum(diag(covariance)^2 / (colSums(sizes) - 1))
    list(statistic = difference / se, parameter = df, p.value = 2 * pt(-abs(difference) / se, df))
  }
  df <- c(test$parameter, Inf)[1]
  small <- !is.na(se) && is_small(pair, paired, interval)
  if (small) df <- if (paired) min(sizes) - 1 else Inf
  limits <- difference + c(-1, 1) * qt((1 + level) / 2, df) * se
  statistic <- test$statistic
  one_sided <- function(statistic, df) c(statistic, pt(-statistic, df))
  noninferior <- one_sided((difference + c(margin, 0)[1]) / se, df)
  if (small) {
    combined <- combined_limits(pair, covariance, qnorm((1 + level) / 2))
    by_limits <- one_sided(combined_statistic(pair, covariance, -c(margin, 0)[1]), Inf)
    if (paired) {  # the limit nearer zero stays, so that the interval agrees with the test
      limits <- ifelse(limits * c(1, -1) > 0, limits, range(limits, combined))
      if (by_limits[2] > noninferior[2]) noninferior <- by_limits
      if (pt(-statistic, df) < noninferior[2]) noninferior <- one_sided(statistic, df)
    } else {
      limits <- combined
      statistic <- combined_statistic(pair, covariance, 0)
      noninferior <- by_limits
    }
  }
  p <- if (small) 2 * pt(-abs(statistic), df) else test$p.value
  check(paste0(prefix, c("difference.se", "difference.low", "difference.high", "statistic", "p", "df")),
        c(se, limits, statistic, p, df))
  if (!is.null(margin)) check(paste0(prefix, "noninferiority.", c("statistic", "p")), noninferior)
  p
}

# The pairs to compare. Names such as GROUP.SCORE are paired within a group, and else unpaired.
pairs_of <- function(names, paired) {
  pairs <- lapply(combn(names, 2, simplify = FALSE), function(pair) {
    parts <- strsplit(pair, ".", fixed = TRUE)
    same <- parts[[1]] == parts[[2]]
    if (length(same) > 1 && !any(same)) return(NULL)
    list(names = pair, prefix = paste0(pair[1], ".vs.", pair[2], "."),
         paired = if (length(same) > 1) same[1] else paired)
  })
  Filter(Negate(is.null), pairs)
}

check_comparisons <- function(curves, paired, level, margin = NULL, interval = "delong", independent = TRUE) {
  pairs <- pairs_of(names(curves), paired)
  p <- sapply(pairs, function(pair) {
    check_pair(pair$prefix, curves[pair$names], pair$paired, level, margin, interval, independent)
  })
  if (!independent) return(invisible())
  adjusted <- paste0(sapply(pairs, `[[`, "prefix"), "p_holm")
  check(adjusted, p.adjust(ifelse(adjusted %in% published$name, p, NA), "holm"))
  if (!grepl(".", names(curves)[1], fixed = TRUE)) return(check_all_equal("all_equal.", curves, paired, interval))
  groups <- sub("[.].*", "", names(curves))
  scores <- sub(".*[.]", "", names(curves))
  for (one in unique(groups)) check_all_equal(paste0("all_equal.in.", one, "."), curves[groups == one], TRUE, interval)
  for (one in unique(scores)) check_all_equal(paste0("all_equal.of.", one, "."), curves[scores == one], FALSE, interval)
}

check_all_equal <- function(prefix, curves, paired, interval = "delong") {
  if (paired) curves <- on_shared_rows(curves)
  if (length(curves) < 2 || !all(vapply(curves, is.list, NA))) return(invisible())
  areas <- vapply(curves, area_of, 0)
  covariance <- auc_covariance(curves, paired, interval)
  sizes <- sapply(curves, sizes_of)
  check(paste0(prefix, "n"), if (paired) sum(sizes[, 1]) else sum(sizes))
  if (!is_small(curves, paired, interval)) return(check_equal_areas(prefix, areas, covariance))
  if (paired) return(check_equal_areas(prefix, areas, covariance, min(sizes) - 1))
  # On the logit scale, with Newcombe's variance as a floor, and half a pair in from 0 and 1.
  half <- 0.5 / (sizes[1, ] * sizes[2, ])
  areas <- pmin(pmax(areas, half), 1 - half)
  variances <- pmax(diag(covariance), newcombe_variance(areas, sizes[1, ], sizes[2, ]))
  check_equal_areas(prefix, qlogis(areas), diag(variances / (areas * (1 - areas))^2))
}

auc_covariance <- function(curves, paired, interval = "delong") {
  of_two <- function(a, b, same) {
    if (!is.null(a$folds)) return(sum(mapply(of_two, a$folds, b$folds, same)) / length(a$folds)^2)
    quietly(if (same) pROC::var(a, method = "delong") else pROC::cov(a, b, method = "delong"))
  }
  outer(seq_along(curves), seq_along(curves), Vectorize(function(i, j) {
    if (i == j || paired) of_two(curves[[i]], curves[[j]], i == j) * overlap_factor(curves[[i]], interval) else 0
  }))
}

# `known` is the covariance's degrees of freedom.
check_equal_areas <- function(prefix, areas, covariance, known = Inf) {
  contrasts <- diff(diag(length(areas)))
  gaps <- contrasts %*% areas
  statistic <- quietly(t(gaps) %*% solve(contrasts %*% covariance %*% t(contrasts), gaps, tol = 1e-10))
  df <- length(areas) - 1
  p <- pf(statistic / df, df, known, lower.tail = FALSE)
  check(paste0(prefix, c("statistic", "df", "p")), c(statistic, df, p))
}

# A yes/no test is a list of `is_case` and `positive`, which is NA where there is no result.
as_result <- function(text, positive) ifelse(is.na(text), NA, text %in% positive)

test_at <- function(curve, threshold) {
  list(is_case = curve$original.response, positive = curve$sign * curve$measured >= curve$sign * threshold)
}

counts_of <- function(test) {
  cells <- with(test, list(tp = is_case & positive, fp = !is_case & positive,
                           tn = !is_case & !positive, fn = is_case & !positive))
  lapply(cells, function(rows) sum(rows + 0, na.rm = TRUE))
}

# Tango's interval: the differences that a score test of the discordant pairs accepts.
tango_limits <- function(b, c, n, level) {
  excess <- function(d) {
    B <- -b - c + (2 * n - b + c) * d
    q <- (sqrt(max(B^2 + 8 * n * c * d * (1 - d), 0)) - B) / (4 * n)
    (b - c - n * d)^2 - qnorm((1 + level) / 2)^2 * n * (2 * q + d * (1 - d))
  }
  sapply(c(-1, 1), function(end) {
    if ((b - c) / n == end) end else uniroot(excess, c((b - c) / n + end * 1e-12, end), tol = 1e-14)$root
  })
}

# One measure of a test: the rows that it is a share of, its hits, its value and its limits.
measure_of <- function(test, name, level, prevalence) {
  called <- test$positive == (name %in% c("sensitivity", "ppv"))
  truth <- test$is_case == (name %in% c("sensitivity", "ppv"))
  among <- if (name %in% c("ppv", "npv")) called else truth
  hits <- called & truth
  value <- sum(hits) / sum(among)
  limits <- quietly(prop.test(sum(hits), sum(among), conf.level = level, correct = FALSE)$conf.int)
  influence <- hits - value * among
  if (!is.null(prevalence)) {
    # The logit is the log of the prior odds and of a likelihood ratio.
    rates <- c(mean(called[truth]), mean(called[!truth]))
    value <- plogis(qlogis(prevalence) * (if (name == "ppv") 1 else -1) + log(rates[1] / rates[2]))
    influence <- ifelse(truth, (called / rates[1] - 1) / sum(truth), (1 - called / rates[2]) / sum(!truth))
    limits <- plogis(normal_limits(qlogis(value), sqrt(positive_or_na(sum(influence^2))), level))
  }
  list(among = among, hits = hits, value = value, limits = limits[1:2], influence = influence)
}

# The difference, its limits and p.
compare_measure <- function(pair, name, paired, level, prevalence) {
  predictive <- name %in% c("ppv", "npv")
  if (!predictive) prevalence <- NULL
  a <- measure_of(pair[[1]], name, level, prevalence)
  b <- measure_of(pair[[2]], name, level, prevalence)
  difference <- a$value - b$value
  if (is.na(difference)) return(rep(NA, 4))
  if (paired && !predictive) {
    only <- c(sum(a$hits & !b$hits), sum(b$hits & !a$hits)) + 0
    return(c(difference, tango_limits(only[1], only[2], sum(a$among), level),
             if (sum(only)) binom.test(only[1], sum(only))$p.value else 1))
  }
  if (paired && all(a$among == b$among)) return(c(difference, NA, NA, NA))
  r <- if (paired) sum(a$influence * b$influence) / sqrt(sum(a$influence^2) * sum(b$influence^2)) else 0
  if (is.na(r)) r <- 0
  one <- abs(a$limits - a$value)
  other <- abs(rev(b$limits) - b$value)
  limits <- difference + c(-1, 1) * sqrt(pmax(one^2 + other^2 - 2 * r * one * other, 0))
  hits <- c(sum(a$hits), sum(b$hits))
  calls <- c(sum(a$among), sum(b$among))
  p <- if (paired) {  # Kosinski's weighted generalized score test
    pooled <- sum(hits) / sum(calls)
    shared <- (sum(a$hits & b$hits) * (1 - pooled)^2 + sum(a$among & b$among & !a$hits) * pooled^2) / sum(calls)
    variance <- positive_or_na(pooled * (1 - pooled) - 2 * shared) * sum(1 / calls)
    pchisq(diff(hits / calls)^2 / variance, 1, lower.tail = FALSE)
  } else if (is.null(prevalence)) {
    fisher.test(cbind(hits, calls - hits), conf.int = FALSE)$p.value
  } else if (anyNA(limits)) NA else {
    2 * pnorm(-abs(qlogis(a$value) - qlogis(b$value)) / sqrt(sum(a$influence^2, b$influence^2)))
  }
  c(difference, limits, p)
}

# Leave unchecked the intervals and tests under this prefix, which are from the engine's resamples.
outcome$resampled <- character()
tests_resampled <- function(prefix) outcome$resampled <- c(outcome$resampled, prefix)

# Named tests, pair by pair. For clustered rows, only the differences themselves.
check_differences <- function(tests, under, paired, level, prevalence = NULL, independent = TRUE) {
  if (length(tests) < 2 || !length(pairs <- pairs_of(names(tests), paired))) return(invisible())
  for (name in c("sensitivity", "specificity", "ppv", "npv")) {
    found <- sapply(pairs, function(pair) {
      kept <- lapply(tests[pair$names], function(test) !is.na(test$positive))
      if (pair$paired) kept <- rep(list(kept[[1]] & kept[[2]]), 2)
      both <- Map(function(test, rows) lapply(test, `[`, rows), tests[pair$names], kept)
      if (any(sapply(both, function(test) length(unique(test$is_case)) < 2))) return(rep(NA, 4))
      compare_measure(both, name, pair$paired, level, prevalence)
    })
    at <- paste0(sapply(pairs, `[[`, "prefix"), under, name, ".")
    check(paste0(at, "difference"), found[1, ])
    if (!independent) next
    fixed <- !at %in% paste0(outcome$resampled, name, ".")
    if (any(fixed)) check(outer(at[fixed], c("difference.low", "difference.high", "p"), paste0), t(found[-1, fixed, drop = FALSE]))
    if (all(fixed)) check(paste0(at, "p_holm"), p.adjust(found[4, ], "holm"))
  }
}
