- release: 0.3.0
  reason: >-
    Bootstrap percentiles were too narrow for a high AUC in small classes. The intervals rest on
    DeLong's variance, as in `method: roc`. `bootstrap: true` gives the earlier ones.
  values: [auc.*, macro_auc.*, seed, resamples]
  before:
    keys: {bootstrap: true}
