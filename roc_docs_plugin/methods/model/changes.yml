- release: 0.3.0
  reason: >-
    The corrected AUC has an interval. The apparent AUC's, which the page printed, held the model's
    true AUC too seldom.
  values: [corrected.auc.low, corrected.auc.high]
- release: 0.3.0
  reason: >-
    The corrected slope is not defined for a model that does no better than chance, or where it
    swings too widely between resamples, because it was only noise.
  values: [corrected.slope]
- release: 0.3.0
  reason: >-
    The likelihood-ratio test rejected too often with many predictors for the events. There it has
    Bartlett's correction. `added.uncorrected.p` is the earlier p-value.
  values: [added.p, added.bartlett, added.uncorrected.p]
- release: 0.3.0
  reason: >-
    A strong predictor's interval missed too often in a model of many predictors, as the fit
    exaggerates it. Where that bias is large, the interval and the test allow for it.
  values: [coefficient.*.low, coefficient.*.high, coefficient.*.p, coefficient.*.bias,
           odds_ratio.*.low, odds_ratio.*.high]
- release: 0.3.0
  reason: Each predictor has one test of all its coefficients.
  values: [term.*]
