- release: 0.3.0
  reason: >-
    With few clusters, the bootstrap's intervals were too narrow. The usual intervals are used at
    the effective sample size. `cluster_interval: bootstrap` gives the earlier ones.
  values: [low, high, seed, resamples]
  before:
    keys: {cluster_interval: bootstrap}
- release: 0.3.0
  reason: >-
    With a count of 3 or less in a two-by-two table, Wilson's interval and those of the ratios
    often understated a very good test, or did not exist. The default allows for small counts.
    `proportions: wilson` gives the earlier ones.
  values: [low, high]
  before:
    keys: {proportions: wilson}
