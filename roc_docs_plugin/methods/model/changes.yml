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
