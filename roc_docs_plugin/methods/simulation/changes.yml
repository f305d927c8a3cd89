- release: 0.3.0
  reason: >-
    Each simulated study has the default test of `roc`, which allows for unequal spreads, and the
    coverage of its default interval is given too.
  values: [rejection, rejection.*, coverage.auto, coverage.auto.*]
- release: 0.3.0
  reason: >-
    With 1 to 3 right or wrong results, Wilson's interval for a rate stopped too far from 0
    or 100%. The default allows for that. `proportions: wilson` gives the earlier one.
  values: [at.*.coverage, at.*.coverage.*]
  before:
    keys: {proportions: wilson}
