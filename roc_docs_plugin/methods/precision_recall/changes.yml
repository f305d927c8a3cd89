- release: 0.3.0
  reason: >-
    The interval was too narrow with few cases or controls, and missing at an average precision of
    1. It uses Student's t, and close to 1 it reaches down to Wilson's limit.
  values: [average_precision.*]
  before:
    values: {average_precision.method: logit}
