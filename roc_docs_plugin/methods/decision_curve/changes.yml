- release: 0.3.0
  reason: With few clusters the intervals were too narrow. For clustered rows they use Student's t.
  values: ["at.*.low", "at.*.high", interval]
  before:
    values: {interval: wilson}
- release: 0.3.0
  reason: >-
    Net benefit is not defined in the people to whom a model was fitted, where even a useless model
    seems to help.
  values: ["at.*.net_benefit*", "at.*.interventions_avoided*", "at.*.difference*", curve]
