- title: The predictive value of a liver scan, by Bayes' theorem
  source: >-
    Altman DG, Bland JM (1994). Diagnostic tests 2: predictive values. BMJ 309:102.
    Of their 344 patients, 258 had abnormal pathology, and 231 of the 263 abnormal scans were right.
  keys:
    variable: prevalence
    range: [0, 1]
    define:
      sensitivity: 231 / 258
      specificity: 54 / 86
      ppv: sensitivity * prevalence / (sensitivity * prevalence + (1 - specificity) * (1 - prevalence))
    at: {study: 0.75}
  values:
    at.study.ppv: ["PPV at the study's own prevalence", "0.88"]
- title: A binormal ROC curve and a normal density
  source: Computed with pnorm, qnorm and dnorm in R 4.2.2.
  keys:
    variable: x
    range: [0, 1]
    define: {sensitivity: pnorm(1.5 + 0.7 * qnorm(x)), density: dnorm(10 * x)}
    at: {tenth: 0.1}
  values:
    at.tenth.sensitivity: ["Sensitivity at a false positive rate of 0.1", "0.72671702"]
    at.tenth.density: ["Density one SD from the mean", "0.24197072"]
