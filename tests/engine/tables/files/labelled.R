# Writes the files with variable labels beside this script: Rscript labelled.R
library(haven)

pains <- c(none = 0, mild = 2, severe = 10, agonising = 11, unbearable = 12)
people <- data.frame(
  age = labelled(30 + 1:40 * 7 %% 11, label = "age at entry <years>"),
  pain = labelled(rep(c(10, 0, 2, 11), c(7, 20, 12, 1)), pains, label = "Pain at rest"),
  arm = labelled(rep(2:1, 20), c(placebo = 1, active = 2), label = "Study arm"),
  ward = labelled(rep(1:4, 10), label = "Ward of admission"),
  bare = 1:40 / 4
)
print(table(as_factor(people$pain)))
write_sav(people, "labelled.sav")
write_dta(people, "labelled.dta")
