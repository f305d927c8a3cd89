- release: 0.3.0
  reason: >-
    With few clusters, the bootstrap's intervals were too narrow. The usual intervals are used at
    the effective sample size. `cluster_interval: bootstrap` gives the earlier ones.
  values: [low, high, seed, resamples]
  before:
    keys: {cluster_interval: bootstrap}
