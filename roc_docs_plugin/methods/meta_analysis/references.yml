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
- title: Two groups of five studies
  source: >-
    Computed on made-up counts with glmer in lme4 1.1.31 for R, with a mean for each group and one
    covariance, and with anova against the model without groups.
  keys:
    tp: [86, 45, 67, 97, 60, 67, 15, 45, 51, 50]
    fp: [28, 11, 2, 14, 11, 28, 3, 29, 14, 10]
    fn: [16, 9, 25, 23, 8, 25, 54, 37, 36, 23]
    tn: [72, 85, 88, 114, 129, 86, 37, 177, 56, 84]
    group: [A, A, A, A, A, B, B, B, B, B]
    interval: wald
  values:
    A.logit.sensitivity: ["Logit of sensitivity in group A", "1.5388"]
    A.logit.sensitivity.se: ["Its standard error", "0.2768"]
    B.logit.sensitivity: ["Logit of sensitivity in group B", "0.2222"]
    A.logit.specificity: ["Logit of specificity in group A", "2.1457"]
    B.logit.specificity: ["Logit of specificity in group B", "1.8306"]
    statistic: ["Likelihood-ratio χ²", "11.836"]
    p: ["P-value", "0.00269"]
