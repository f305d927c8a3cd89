- release: 0.3.0
  reason: >-
    Each simulated study has the default test of `roc`, which allows for unequal spreads, and the
    coverage of its default interval is given too.
  values: [rejection, rejection.*, coverage.auto, coverage.auto.*]
