- release: 0.3.0
  reason: >-
    With few studies, the summary's intervals and regions were too narrow. They use the t
    distribution and a corrected standard error. `interval: wald` gives the earlier ones.
  values:
    - sensitivity.low
    - sensitivity.high
    - specificity.low
    - specificity.high
    - logit.*.se
    - lr_*.low
    - lr_*.high
    - odds_ratio.*
    - confidence
    - prediction
  before:
    keys: {interval: wald}
- release: 0.3.0
  reason: >-
    Laplace's approximation is poor where many studies have no error and the rest differ widely.
    Such a measure is fitted alone by numerical integration, and a ratio that rests on less than
    half an expected error is not defined.
  values:
    - sensitivity
    - specificity
    - lr_positive
    - lr_negative
    - odds_ratio
    - correlation
    - boundary
- release: 0.3.0
  reason: >-
    With 1 to 3 right or wrong results, Wilson's interval for a study's rate stopped too far from 0
    or 100%. The default allows for that. `proportions: wilson` gives the earlier one.
  values: [study.*.low, study.*.high]
  before:
    keys: {proportions: wilson}
