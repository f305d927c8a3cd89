- title: Wilson's interval for 15 of 148
  source: >-
    Newcombe RG (1998). Two-sided confidence intervals for the single proportion: comparison of seven methods. Statistics in Medicine 17:857-872.
  keys: {table: {tp: 15, fn: 133, fp: 1, tn: 1}}
  values:
    sensitivity.low: ["Sensitivity, lower limit", "0.0624"]
    sensitivity.high: ["Sensitivity, upper limit", "0.1605"]
- title: The exact interval for 15 of 148
  source: >-
    Newcombe RG (1998). Two-sided confidence intervals for the single proportion: comparison of seven methods. Statistics in Medicine 17:857-872.
  keys: {table: {tp: 15, fn: 133, fp: 1, tn: 1}, proportions: exact}
  values:
    sensitivity.low: ["Sensitivity, lower limit", "0.0578"]
    sensitivity.high: ["Sensitivity, upper limit", "0.1617"]
- title: Exact intervals for 64 of 73 and 79 of 167
  source: Computed with binom.test in R 4.2.2.
  keys: {table: {tp: 64, fn: 9, fp: 88, tn: 79}, proportions: exact}
  values:
    sensitivity.low: ["Sensitivity, lower limit", "0.7788"]
    sensitivity.high: ["Sensitivity, upper limit", "0.9420"]
    specificity.low: ["Specificity, lower limit", "0.3954"]
    specificity.high: ["Specificity, upper limit", "0.5517"]
- title: Chest pain against an exercise test, in the same 871 people
  source: The counts are from the Coronary Artery Surgery Study, Weiner et al. (1979). The values are from R's binom.test, from Tango's interval in the PropCIs package, and from the weighted generalized score test in the DTComPair package, after Kosinski AS (2013), A weighted generalized score statistic for comparison of predictive values of diagnostic tests, Statistics in Medicine 32:964-977.
  keys:
    data:
      disease: [0, 0, 0, 0, 1, 1, 1, 1]
      pain: [0, 0, 1, 1, 0, 0, 1, 1]
      exercise: [0, 1, 0, 1, 0, 1, 0, 1]
      people: [151, 46, 44, 22, 25, 29, 81, 473]
    outcome: disease
    test: [pain, exercise]
    weight: people
  values:
    pain.vs.exercise.sensitivity.p: ["McNemar's exact p for sensitivity", "0.00000072936"]
    pain.vs.exercise.sensitivity.difference.low: ["Difference in sensitivity, lower limit", "0.052781"]
    pain.vs.exercise.sensitivity.difference.high: ["Difference in sensitivity, upper limit", "0.119655"]
    pain.vs.exercise.ppv.p: ["Kosinski's p for the positive predictive value", "0.368992"]
    pain.vs.exercise.npv.p: ["Kosinski's p for the negative predictive value", "0.0000020990"]
- title: Sensitivities of 56 of 70 and 48 of 80, in two groups
  source: The interval is from Table II of Newcombe RG (1998), Statistics in Medicine 17:873-890. The p-value is from R's fisher.test.
  keys:
    data:
      disease: [1, 1, 0, 1, 1, 0]
      result: [1, 0, 0, 1, 0, 0]
      site: [a, a, a, b, b, b]
      people: [56, 14, 9, 48, 32, 9]
    outcome: disease
    test: result
    group: site
    weight: people
  values:
    a.vs.b.sensitivity.difference.low: ["Difference in sensitivity, lower limit", "0.0524"]
    a.vs.b.sensitivity.difference.high: ["Difference in sensitivity, upper limit", "0.3339"]
    a.vs.b.sensitivity.p: ["Fisher's exact p", "0.012521"]
- title: F1 and Matthews' coefficient of the CT ratings, positive from 4
  source: R's cor of outcome and result, and the harmonic mean of sensitivity and PPV, on the counts of Hanley and McNeil (1982), Radiology 143:29-36.
  keys: {table: {tp: 44, fn: 7, fp: 13, tn: 45}}
  values:
    f1: ["F1", "0.814815"]
    mcc: ["Matthews' coefficient", "0.637960"]
- title: The worst and the best case, with 40 indeterminate results
  source: R's prop.test, on the counts with those results all wrong or all right.
  keys: {table: {tp: 45, fn: 5, fp: 10, tn: 90, indeterminate: {cases: 10, controls: 30}}}
  values:
    worst.sensitivity.low: ["Worst sensitivity, lower limit", "0.627679"]
    best.specificity.high: ["Best specificity, upper limit", "0.957683"]
- title: Non-inferiority of an exercise test to chest pain, with a margin of 12 points
  source: The counts are from the Coronary Artery Surgery Study, Weiner et al. (1979). Tango's score test was computed in R, with the restricted likelihood maximized by optimize.
  keys:
    data:
      disease: [0, 0, 0, 0, 1, 1, 1, 1]
      pain: [0, 0, 1, 1, 0, 0, 1, 1]
      exercise: [0, 1, 0, 1, 0, 1, 0, 1]
      people: [151, 46, 44, 22, 25, 29, 81, 473]
    outcome: disease
    test: [exercise, pain]
    weight: people
    margin: 0.12
  values:
    exercise.vs.pain.sensitivity.noninferiority.p: ["One-sided p for sensitivity", "0.023905"]
- title: Sensitivities of 56 of 70, 48 of 80 and 30 of 40, in three subgroups
  source: R's chisq.test.
  keys:
    data:
      disease: [1, 1, 1, 1, 1, 1, 0]
      result: [1, 0, 1, 0, 1, 0, 0]
      site: [a, a, b, b, c, c, c]
      people: [56, 14, 48, 32, 30, 10, 9]
    outcome: disease
    test: result
    subgroups: site
    weight: people
  values:
    subgroup.site.sensitivity.statistic: ["χ² for heterogeneity", "7.671908"]
    subgroup.site.sensitivity.p: ["Its p-value", "0.021581"]
- title: Begg and Greenes's correction, with 344 of 650 patients verified
  source: Computed with twophase and svymean in R's survey 4.1.1.
  keys:
    data:
      disease: [1, 0, NA, 1, 0, NA]
      result: [1, 1, 1, 0, 0, 0]
      people: [231, 32, 166, 27, 54, 140]
    outcome: disease
    test: result
    weight: people
    verification: partial
  values:
    sensitivity: ["Corrected sensitivity", "0.836467"]
    specificity: ["Corrected specificity", "0.738398"]
    prevalence: ["Corrected prevalence", "0.693029"]
