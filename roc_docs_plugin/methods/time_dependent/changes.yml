- release: 0.3.0
  reason: >-
    Kaplan-Meier weights are biased if dropout depends on a score. Where it seems to, the weights
    come from a Cox model, and Harrell's C is not given. `censoring: kaplan-meier` gives the
    earlier figures.
  values:
    - auc
    - auc.se
    - sensitivity*
    - specificity*
    - concordance*
    - at.*.difference*
    - at.*.statistic
    - at.*.censoring
    - curve
    - over_time
  before:
    keys: {censoring: kaplan-meier}
- release: 0.3.0
  reason: >-
    With few events, the intervals were too narrow and the tests rejected too often. They use the
    logit scale and the t distribution. `interval: wald` gives the earlier ones.
  values: [auc.low, auc.high, auc.method, concordance*.low, concordance*.high, difference.low,
    difference.high, p]
  before:
    keys: {interval: wald}
    values: {auc.method: wald}
- release: 0.3.0
  reason: >-
    The concordances took a competing event as censoring, and so answered another question than
    the AUC. They take it as the AUC does. Listing it under `negative` gives the earlier ones.
  values: [concordance*, competing_as]
  before:
    values: {competing_as: censoring}
- release: 0.3.0
  reason: >-
    Someone who was last seen at the horizon itself, without the event, is a control and is not
    counted as censored.
  values: [at.*.controls, at.*.followed, at.*.censored, controls_followed]
  before:
    values: {controls_followed: beyond}
- release: 0.3.0
  reason: Each cut-off has its predictive values.
  values: [ppv, ppv.*, npv, npv.*]
- release: 0.3.0
  reason: >-
    With 1 to 3 right or wrong results, Wilson's interval at a cut-off stopped too far from 0 or
    100%. The default allows for that. `interval: wald` gives the earlier one.
  values: [at.*.at.*.low, at.*.at.*.high]
