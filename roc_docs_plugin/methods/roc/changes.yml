- release: 0.3.0
  reason: >-
    In small studies, with high AUCs, few clusters or cross-validation folds, the AUC's usual
    intervals were too narrow and its tests rejected too often. The default allows for that.
    `interval: delong` gives the earlier ones.
  values:
    - interval
    - auc.*
    - partial_auc.*
    - vs.*.difference.*
    - vs.*.statistic
    - vs.*.df
    - vs.*.p
    - vs.*.p_holm
    - all_equal.*
    - subgroup.*.statistic
    - subgroup.*.p
    - subgroup.*.method
    - subgroup.*.clusters*
    - band
    - band.*
  before:
    keys: {interval: delong}
- release: 0.3.0
  reason: >-
    With few clusters, the bootstrap's intervals at a cut-off were too narrow. The usual intervals
    are used at the effective sample size. `cluster_interval: bootstrap` gives the earlier ones.
  values: [at.*.low, at.*.high, bands.*.low, bands.*.high, resamples]
  before:
    keys: {cluster_interval: bootstrap}
- release: 0.3.0
  reason: >-
    The figures at a cut-off that was chosen from the data come with corrected ones and their
    intervals, and comparisons at it allow for the choice. `optimism: false` leaves both out.
  values: [corrected.*, optimism.*, resamples, vs.*.at.*]
  before:
    keys: {optimism: false}
- release: 0.3.0
  reason: >-
    A model is not compared with another score in the rows that it was fitted to, since the test
    favoured the model.
  values: [vs.*, all_equal.*]
- release: 0.3.0
  reason: >-
    A cut-off that is chosen in a file that is not published is the shortest number that classifies
    everybody the same, in place of somebody's own score. Groups of such a file are left out if they
    have too few cases or controls, and its small subgroups are withheld by the rule for every method.
  values: ["at.*.threshold", "at.*.threshold.low", "at.*.threshold.high", explorer, subgroup.*]
- release: 0.3.0
  reason: >-
    With a count of 3 or less in a two-by-two table, Wilson's interval and those of the ratios
    often understated a very good test, or did not exist. The default allows for small counts.
    `proportions: wilson` gives the earlier ones.
  values: [at.*.low, at.*.high, bands.*.low, bands.*.high]
  before:
    keys: {proportions: wilson}
- release: 0.3.0
  reason: A small example whose data are published can list its rows.
  values: [rows]
