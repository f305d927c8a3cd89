- release: 0.3.0
  reason: >-
    DeLong's interval was too narrow for a high AUC in a small study, and missing at an AUC of 1.
    There the default takes the outer limits of the logit and Newcombe's intervals.
    `interval: delong` gives the earlier one.
  values: [auc.low, auc.high, auc.method, interval]
  before:
    keys: {interval: delong}
