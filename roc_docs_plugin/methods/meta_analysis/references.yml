- title: Eight studies, two of them without a false positive
  source: >-
    Computed on made-up counts with glmer in lme4 1.1.31 for R, by Laplace's approximation with the
    optimizer bobyqa and tolPwrss = 1e-13. The ratios follow from its coefficients and their
    covariance by the delta method.
  keys:
    tp: [10, 29, 32, 37, 55, 50, 20, 16]
    fp: [3, 2, 1, 0, 16, 0, 4, 7]
    fn: [5, 13, 11, 6, 3, 6, 8, 3]
    tn: [57, 68, 87, 26, 60, 46, 104, 19]
    interval: wald
  values:
    sensitivity: ["Summary sensitivity", "0.8243"]
    sensitivity.low: ["Summary sensitivity, lower limit", "0.7388"]
    sensitivity.high: ["Summary sensitivity, upper limit", "0.8861"]
    specificity: ["Summary specificity", "0.9567"]
    specificity.low: ["Summary specificity, lower limit", "0.8884"]
    specificity.high: ["Summary specificity, upper limit", "0.9839"]
    lr_positive: ["Positive likelihood ratio", "19.03"]
    lr_positive.low: ["Positive likelihood ratio, lower limit", "7.417"]
    lr_negative: ["Negative likelihood ratio", "0.1837"]
    lr_negative.high: ["Negative likelihood ratio, upper limit", "0.2741"]
    sd.sensitivity: ["SD of the logit of sensitivity between studies", "0.5569"]
    sd.specificity: ["SD of the logit of specificity between studies", "1.1713"]
    correlation: ["Correlation of the two logits", "-0.6326"]
