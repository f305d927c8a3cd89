- title: CT ratings, with Hanley and McNeil's interval
  source: >-
    The ratings and the area are from
    Hanley JA, McNeil BJ (1982). The meaning and use of the area under a receiver operating characteristic (ROC) curve. Radiology 143:29-36.
    The standard error is their formula's, with Q1 = A/(2 − A) and Q2 = 2A²/(1 + A).
  keys: {dataset: hanley1982, interval: hanley-mcneil, cutoffs: {}}
  values:
    auc: ["AUC", "0.893"]
    auc.se: ["Standard error of the AUC", "0.0325"]
    auc.low: ["AUC, lower limit", "0.829"]
    auc.high: ["AUC, upper limit", "0.957"]
- title: CT ratings, with DeLong's interval and the Youden cut-off
  source: >-
    Computed with pROC 1.18.0 and R's prop.test without continuity correction, on the same ratings.
    Method: DeLong ER, DeLong DM, Clarke-Pearson DL (1988). Comparing the areas under two or more
    correlated receiver operating characteristic curves: a nonparametric approach. Biometrics 44:837-845.
    Software: Robin X and others (2011). pROC: an open-source package for R and S+ to analyze and compare ROC curves. BMC Bioinformatics 12:77.
  keys: {dataset: hanley1982}
  values:
    auc: ["AUC", "0.893171"]
    auc.se: ["Standard error of the AUC", "0.030724"]
    auc.low: ["AUC, lower limit", "0.83295"]
    auc.high: ["AUC, upper limit", "0.95339"]
    at.youden.youden: ["Youden's J", "0.639"]
    at.youden.sensitivity: ["Sensitivity", "0.863"]
    at.youden.sensitivity.low: ["Sensitivity, lower limit", "0.743"]
    at.youden.sensitivity.high: ["Sensitivity, upper limit", "0.932"]
    at.youden.specificity: ["Specificity", "0.776"]
    at.youden.specificity.low: ["Specificity, lower limit", "0.653"]
    at.youden.specificity.high: ["Specificity, upper limit", "0.864"]
    at.youden.lr_positive: ["Positive likelihood ratio", "3.85"]
    at.youden.lr_negative: ["Negative likelihood ratio", "0.177"]
- title: Two scores of the Wisconsin breast cancer data, paired
  source: >-
    Computed with pROC 1.18.0.
    Standardized partial AUC: McClish DK (1989). Analyzing a portion of the ROC curve. Medical Decision Making 9:190-195.
    Data: Wolberg, Mangasarian, Street and Street. Breast Cancer Wisconsin (Diagnostic). UCI Machine Learning Repository, doi:10.24432/C5DW2B.
  keys:
    dataset: wdbc
    score: {radius: mean_radius, texture: mean_texture}
    partial: {specificity: [0.8, 1]}
    resamples: 20
    cutoffs: {}
  values:
    radius.auc: ["AUC of the radius", "0.937517"]
    texture.auc: ["AUC of the texture", "0.775824"]
    radius.partial_auc: ["Partial AUC of the radius", "0.159381"]
    radius.partial_auc.standardized: ["The same, standardized", "0.887170"]
    radius.vs.texture.statistic: ["DeLong's z for the difference", "7.308787"]
    radius.vs.texture.difference.low: ["Difference in AUC, lower limit", "0.118332"]
    radius.vs.texture.difference.high: ["Difference in AUC, upper limit", "0.205052"]
- title: CT ratings, with the binormal curve by maximum likelihood
  source: The clm function of R's ordinal package, with a probit link and a scale effect, on the ratings of Hanley and McNeil (1982), Radiology 143:29-36.
  keys: {dataset: hanley1982, smooth: maximum-likelihood, cutoffs: {}}
  values:
    smooth.a: ["Intercept a", "1.656782"]
    smooth.b: ["Slope b", "0.713002"]
    smooth.auc: ["AUC of the fitted curve", "0.911331"]
    smooth.auc.se: ["Its standard error", "0.029506"]
- title: CT ratings, with the likelihood ratio of the top rating
  source: Base R, from the counts of Hanley and McNeil (1982), Radiology 143:29-36, with the log-scale interval.
  keys: {dataset: hanley1982, bands: [5], cutoffs: {}, proportions: wilson}
  values:
    bands.2.likelihood_ratio: ["Likelihood ratio of a rating of 5", "18.76471"]
    bands.2.likelihood_ratio.low: ["Lower limit", "4.73592"]
    bands.2.likelihood_ratio.high: ["Upper limit", "74.34967"]
- title: Two scores of the Wisconsin breast cancer data at given cut-offs
  source: R's binom.test of the malignant masses on which the two cut-offs disagree.
  keys:
    dataset: wdbc
    score: {radius: mean_radius, texture: mean_texture}
    cutoffs: {given: {radius: 15, texture: 20}}
  values:
    radius.vs.texture.at.given.sensitivity.p: ["McNemar's exact p for sensitivity", "0.058574"]
- title: Two scores in Wisconsin's masses with large and with small nuclei
  source: pROC 1.18.0.
  keys:
    dataset: wdbc
    score: {radius: mean_radius, texture: mean_texture}
    samples: {large: {where: {mean_radius: {min: 14}}}, small: {where: {mean_radius: {below: 14}}}}
    interval: delong
    cutoffs: {}
  values:
    large.texture.vs.small.texture.p: ["DeLong's unpaired p for the texture", "0.377209"]
- title: The mean AUC of three folds of made-up scores
  source: The ci.cvAUC function of R's cvAUC package. Its standard error is multiplied by √(4/3), which makes the variance of each fold's four cases and four controls unbiased.
  keys:
    data: &parts
      outcome: [0, 0, 0, 0, 1, 1, 1, 1, 0, 0, 0, 0, 1, 1, 1, 1, 0, 0, 0, 0, 1, 1, 1, 1]
      score: [1, 3, 5, 8, 4, 7, 10, 12, 2, 4, 6, 9, 3, 8, 11, 13, 1, 2, 7, 10, 5, 6, 9, 14]
      part: [1, 1, 1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 2, 2, 2, 2, 3, 3, 3, 3, 3, 3, 3, 3]
    outcome: outcome
    score: score
    folds: part
    interval: delong
    cutoffs: {}
  values:
    auc: ["Mean AUC", "0.750000"]
    auc.se: ["Its standard error", "0.115370"]
- title: The same three parts as subgroups
  source: Cochran's Q of pROC 1.18.0's AUCs and DeLong variances.
  keys: {data: *parts, outcome: outcome, score: score, subgroups: part, interval: delong, cutoffs: {}}
  values:
    subgroup.part.1.auc: ["AUC of the first", "0.812500"]
    subgroup.part.statistic: ["χ² for heterogeneity", "0.204644"]
- title: A marker that rises with age, before and after adjustment
  source: pROC 1.18.0, on the scores and on their residuals from R's lm among the controls.
  keys:
    data:
      outcome: [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1]
      age: [41, 44, 47, 50, 52, 55, 58, 61, 63, 66, 69, 72, 43, 49, 54, 60, 65, 71]
      score: [3.1, 4.4, 3.6, 5.2, 4.1, 5.9, 5.0, 6.8, 5.7, 7.3, 6.4, 8.1, 4.9, 4.6, 6.6, 6.1, 8.0, 8.8]
    outcome: outcome
    score: score
    adjust: age
    resamples: 20
    cutoffs: {}
  values:
    auc: ["Pooled AUC", "0.666667"]
    adjusted.auc: ["Adjusted AUC", "0.833333"]
- title: The simultaneous band of 10 cases who all score above 20 controls
  source: By hand. No resample differs from the sample, so the band has its least width, ln(20)/10 in sensitivity.
  keys: {counts: {scores: [1, 2], controls: [20, 0], cases: [0, 10]}, band: simultaneous, resamples: 20, cutoffs: {}}
  values:
    band.50.sensitivity.low: ["Lower edge at 50% specificity", "0.700427"]
- title: An AUC, pooled over three imputed sets
  source: >-
    mice 3.15.0 (`pool.scalar`), on the logits of pROC's AUCs with DeLong's variances, for 40
    simulated people.
  keys:
    data:
      set: [1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1,
        1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2,
        2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3,
        3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3]
      ill: [0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0,
        1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1,
        0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0,
        1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1]
      marker: [52, 66, 59, 63, 52, 64, 37, 66, 69, 75, 56, 57, 56, 57, 50, 59, 62, 57, 49, 57, 56,
        54, 62, 70, 56, 54, 63, 66, 41, 69, 52, 68, 42, 42, 56, 66, 48, 66, 45, 51, 52, 63, 59, 63,
        42, 64, 37, 57, 69, 75, 56, 57, 42, 57, 50, 59, 62, 57, 49, 66, 56, 69, 69, 70, 56, 54, 63,
        66, 41, 69, 52, 68, 42, 42, 49, 57, 48, 66, 45, 51, 52, 64, 59, 63, 45, 64, 37, 66, 69, 75,
        56, 57, 62, 57, 50, 59, 62, 57, 49, 51, 45, 64, 45, 70, 56, 54, 63, 66, 41, 69, 52, 68, 42,
        42, 52, 57, 48, 66, 45, 51]
    imputation: set
    outcome: ill
    score: marker
    interval: delong
    cutoffs: {}
  values:
    auc: ["Pooled AUC", "0.797569"]
    auc.low: ["Its lower limit", "0.610096"]
    auc.high: ["Its upper limit", "0.908431"]
- title: The weighted AUC of the nuclear radius, with the texture standing in for a sampling weight
  source: Computed with svytotal of each row's placement in R's survey 4.1.1.
  keys:
    dataset: wdbc
    sampling_weight: mean_texture
    score: mean_radius
    cutoffs: {x: 15}
  values:
    auc: ["Weighted AUC", "0.941243"]
    auc.se: ["Its design-based standard error", "0.009917"]
    at.x.sensitivity: ["Weighted sensitivity at 15", "0.764001"]
- title: Partial verification of a rating, with made-up numbers of unverified patients
  source: Computed with pROC 1.18.0, after repeating each verified patient for those whom they stand for.
  keys:
    data:
      disease: [1, 1, 1, 1, 1, 0, 0, 0, 0, 0, NA, NA, NA]
      rating: [1, 2, 3, 4, 5, 1, 2, 3, 4, 5, 1, 2, 3]
      people: [3, 2, 2, 11, 33, 33, 6, 6, 11, 2, 108, 16, 8]
    outcome: disease
    score: rating
    weight: people
    verification: partial
    cutoffs: {x: 4}
  values:
    auc: ["Corrected AUC", "0.852511"]
    at.x.sensitivity: ["Corrected sensitivity at 4", "0.666667"]
    at.x.specificity: ["Corrected specificity at 4", "0.925714"]
