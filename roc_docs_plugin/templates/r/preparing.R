# What reproduce.R uses to stack, join and define columns again, in the table `made`. Base R only.
# A column NAME of words may have its numbers in NAME.number, and its dates in NAME.date.

read_source <- function(file) read_clean(paste0(source_folder, file))
first_of <- function(...) made[[intersect(c(...), names(made))[1]]]

as_number <- function(x) {
  if (!is.character(x)) return(as.numeric(x))
  truth <- match(tolower(x), c("false", "true")) - 1
  suppressWarnings(ifelse(is.na(truth), as.numeric(sub(",", ".", x)), truth))
}
number <- function(name) as_number(first_of(paste0(name, ".number"), name))
truth <- function(name) as.logical(made[[name]])
cell <- function(name) structure(made[[name]], code = made[[paste0(name, ".number")]])
date <- function(name) {
  x <- first_of(paste0(name, ".date"), name)
  if (!is.character(x)) return(x)
  time <- ifelse(nchar(x) > 10, substring(x, 12), "00:00:00")
  as.numeric(as.POSIXct(paste(substr(x, 1, 10), time), "UTC", format = "%Y-%m-%d %H:%M:%OS")) / 86400
}

# The CSV has a quote mark before a label that a spreadsheet would run as a formula.
folded <- function(x) tolower(trimws(sub("^'(?='*[-+=@])", "", x, perl = TRUE)))
# Compares numbers by value and labels without letter case. A value label also equals its code.
same <- function(a, b, relative = 0) {
  near <- function(x, y) (x == y | abs(x - y) <= 1e-9 + relative * abs(y)) %in% TRUE
  coded <- function(x, y) if (is.null(attr(x, "code"))) FALSE else near(as_number(attr(x, "code")), as_number(y))
  alike <- near(as_number(a), as_number(b)) | folded(a) == folded(b) | coded(a, b) | coded(b, a)
  as.vector(ifelse(is.na(a) | is.na(b), NA, alike))
}

bands <- function(x, limits, labels) labels[findInterval(x, limits) + 1]
recoded <- function(x, to) {
  labels <- rep(NA_character_, length(x))
  for (label in names(to)) for (value in to[[label]]) {
    is_blank <- folded(value) %in% c("", "na", "n/a", "nan", ".", "#n/a", "<na>", "#null!", "null")
    labels[same(x, value) %in% TRUE | (is_blank & is.na(x))] <- label
  }
  labels
}

stack_tables <- function(column, tables) {
  every <- unique(unlist(lapply(tables, names)))
  do.call(rbind, unname(Map(function(table, label) {
    for (name in setdiff(every, names(table))) {
      plain <- sub("[.]number$", "", name)
      table[[name]] <- if (plain != name && plain %in% names(table)) table[[plain]] else NA_character_
    }
    table[[column]] <- label
    table[c(every, column)]
  }, tables, names(tables))))
}

ids_of <- function(table, columns) {
  parts <- lapply(table[columns], function(x) sub("^0*([0-9]+)([.]0*)?$", "\\1", folded(x)))
  ifelse(complete.cases(table[columns]), do.call(paste, c(unname(parts), sep = "\r")), NA)
}
join_table <- function(other, by, prefixes, counted = 1) {
  partner <- match(ids_of(made, by), ids_of(other, by), incomparables = NA)
  check(paste0(prefixes, "unmatched"), sum(is.na(partner) * counted))
  check(paste0(prefixes, "unused"), sum(!seq_len(nrow(other)) %in% partner))
  added <- setdiff(names(other), c(by, paste0(by, ".number"), paste0(by, ".date")))
  made[added] <- other[partner, added, drop = FALSE]
  made
}

one_row <- function(per, times, end) {
  ranked <- do.call(order, c(times, decreasing = end == "last"))
  made[sort(ranked[!duplicated(ids_of(made, per)[ranked])]), ]
}

# Compares the analysed rows of the clean CSV, which the rest of the script reads, with those made here.
check_made <- function(file, columns, sample = NULL) {
  clean <- read_source(file)
  if (!is.null(sample)) clean <- clean[clean$sample == sample, , drop = FALSE]
  for (name in names(columns)) {
    ours <- cell(columns[[name]])
    agrees <- nrow(clean) == nrow(made) && all(truth("is excluded") |
      (is.na(ours) & is.na(clean[[name]])) | same(ours, clean[[name]], 1e-9) %in% TRUE)
    cat(format(paste("column", name), width = 36), if (agrees) "made again" else "DIFFERS from the clean CSV", "\n")
    outcome$differing <- outcome$differing + !agrees
  }
}
