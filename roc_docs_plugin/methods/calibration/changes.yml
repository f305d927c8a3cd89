- release: 0.3.0
  reason: >-
    The intercept's interval was too narrow for risks that are too extreme, and has a robust
    standard error. With clusters, intervals use Student's t. `robust: false` gives the earlier ones.
  values: [intercept.se, intercept.low, intercept.high, joint_intercept.low, joint_intercept.high,
           slope.low, slope.high, brier.low, brier.high, observed_expected.low,
           observed_expected.high, smooth]
  before:
    keys: {robust: false}
- release: 0.3.0
  reason: >-
    Calibration is not defined in the people to whom a model was fitted, where even a useless model
    looks perfect.
  values: [intercept, intercept.*, joint_intercept, joint_intercept.*, slope, slope.*, brier,
           brier.*, observed_expected, observed_expected.*, bins, bin.*, smooth]
- release: 0.3.0
  reason: >-
    In a bin with 3 cases or controls or fewer, Wilson's interval could be too narrow. The default
    allows for small counts. `proportions: wilson` gives the earlier ones.
  values: [bin.*.observed.low, bin.*.observed.high]
  before:
    keys: {proportions: wilson}
- release: 0.3.0
  reason: The calibration plot shows how the predicted risks are distributed.
  values: [distribution]
