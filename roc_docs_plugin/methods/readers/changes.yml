- release: 0.3.0
  reason: >-
    The intervals of high AUCs were too narrow. A mean's is on the logit scale, and one reader's is
    the default interval of any AUC. `interval: wald` gives the earlier ones.
  values: [auc.low, auc.high, auc.method]
  before:
    keys: {interval: wald}
    values: {auc.method: delong}
- release: 0.3.0
  reason: >-
    With two or three readers, Hillis's degrees of freedom made the test reject too often, so they
    are lowered. `degrees_of_freedom: hillis` gives the earlier ones.
  values: [df, p, p_holm, difference.low, difference.high]
  before:
    keys: {degrees_of_freedom: hillis}
- release: 0.3.0
  reason: A reader study need not be fully crossed, so new values say what its design is.
  values: [design, blocks, paired, reader.*.subjects]
