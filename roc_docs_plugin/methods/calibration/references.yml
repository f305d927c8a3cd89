- title: Calibration of 800 simulated risks that are too extreme
  source: >-
    The intercepts and slope were computed with glm and confint.default in R 4.2.2, the ratio with
    base R, and the limits for the highest bin with prop.test without continuity correction. The
    Brier score and the bins are from brier_score_loss and calibration_curve in scikit-learn 1.9.1.
    Software: Pedregosa F and others (2011). Scikit-learn: machine learning in Python. Journal of Machine Learning Research 12:2825-2830.
  keys:
    simulate: {seed: 4, n: 800, prevalence: 0.3, auc: 0.8, distribution: risk, slope: 0.7}
    robust: false
  values:
    observed_expected: ["Observed over expected cases", "1.178520"]
    intercept: ["Intercept, with the slope held at 1", "0.357699"]
    intercept.low: ["Intercept, lower limit", "0.167496"]
    intercept.high: ["Intercept, upper limit", "0.547902"]
    slope: ["Calibration slope", "0.684820"]
    slope.low: ["Calibration slope, lower limit", "0.569997"]
    slope.high: ["Calibration slope, upper limit", "0.799643"]
    joint_intercept: ["Intercept, fitted with the slope", "0.040943"]
    brier: ["Brier score", "0.161619"]
    bin.10.predicted: ["Mean predicted risk in the highest tenth", "0.835526"]
    bin.10.observed: ["Observed risk in the highest tenth", "0.7875"]
    bin.10.observed.low: ["Observed risk there, lower limit", "0.685778"]
    bin.10.observed.high: ["Observed risk there, upper limit", "0.862876"]
