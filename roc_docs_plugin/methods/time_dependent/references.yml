- title: Two scores under censoring and a competing event
  source: >-
    riskRegression 2022.11.28 (`Score`) for the AUCs, and survival 3.5-3 (`finegray`, then
    `concordance`) for the concordance, on the first 40 rows of the simulated cohort in roc-docs' guide to follow-up.
  keys:
    time: &time [0.26, 3.62, 5.36, 5.38, 8.84, 0.86, 3.63, 4.03, 2.17, 8.03, 4.56, 4.03, 8.13, 1.36,
        3.06, 4.58, 4.35, 1.7, 4.03, 3.21, 1.59, 0.58, 5.61, 1.02, 3.96, 2.04, 2.28, 5.39, 6.65,
        2.06, 2.79, 1.67, 0.72, 2.32, 3.64, 5.42, 2.9, 3.21, 3.07, 5.09]
    outcome: &outcome [1, 0, 0, 1, 0, 1, 0, 0, 1, 0, 0, 0, 0, 1, 1, 0, 0, 0, 0, 0, 1, 1, 0, 1, 1, 0, 1, 0,
        1, 1, 2, 1, 2, 0, 0, 0, 2, 0, 0, 0]
    score:
      marker: &marker [27.6, 7.6, 10.2, 12.8, 6.2, 10, 10, 3.5, 18.4, 14.3, 6.9, 9, 13.5, 8.5, 8.6, 4.2,
        13.9, 10.8, 11.8, 4, 26.9, 11, 7.9, 33.8, 9.7, 4.2, 7.8, 2.5, 18.8, 7.8, 6.4, 19, 3.7,
        13.8, 2.9, 6.7, 4.9, 24, 28.9, 8.2]
      size: [34, 10, 24, 18, 15, 24, 13, 22, 32, 21, 15, 11, 13, 10, 35, 18, 14, 13, 14, 18, 13,
        36, 15, 15, 22, 33, 32, 17, 22, 21, 24, 22, 14, 13, 21, 13, 32, 20, 14, 18]
    positive: 1
    competing: 2
    interval: wald
    horizons: {four: 4}
  values:
    marker.at.four.auc: ["AUC of the marker at four years", "0.729957"]
    marker.at.four.auc.se: ["Its standard error", "0.090628"]
    marker.at.four.auc.low: ["Its lower limit", "0.552330"]
    marker.at.four.auc.high: ["Its upper limit", "0.907583"]
    marker.vs.size.at.four.difference: ["Difference in AUC, marker minus size", "-0.004667"]
    marker.vs.size.at.four.difference.se: ["Standard error of the difference", "0.144081"]
    marker.vs.size.at.four.p: ["p-value of the difference", "0.974159"]
    marker.concordance: ["Harrell's C of the marker", "0.721199"]
    marker.concordance.se: ["Standard error of Harrell's C", "0.070116"]
- title: The same marker, with the competing event taken as censoring
  source: riskRegression 2022.11.28 (`Score`) and survival 3.5-3 (`concordance`), on the same rows.
  keys:
    time: *time
    outcome: *outcome
    positive: 1
    negative: [0, 2]
    score: *marker
    horizons: {four: 4}
  values:
    at.four.auc: ["AUC at four years", "0.690621"]
    at.four.auc.se: ["Standard error of the AUC", "0.100577"]
    concordance: ["Harrell's C", "0.710526"]
    concordance.se: ["Standard error of Harrell's C", "0.072630"]
    concordance.uno: ["Uno's C, to four years", "0.690769"]
    concordance.uno.se: ["Standard error of Uno's C", "0.076046"]
