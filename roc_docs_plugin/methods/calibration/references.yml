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
- title: Calibration at four years, under censoring and a competing event
  source: >-
    survival 3.5-3 (`survfit`) for the observed risk, riskRegression 2022.11.28 (`Score`) for the
    Brier score, and glm with prodlim's censoring weights for the intercept and slope, on 40
    simulated people.
  keys:
    time: [0.26, 3.62, 5.36, 5.38, 8.84, 0.86, 3.63, 4.03, 2.17, 8.03, 4.56, 4.03, 8.13, 1.36,
        3.06, 4.58, 4.35, 1.7, 4.03, 3.21, 1.59, 0.58, 5.61, 1.02, 3.96, 2.04, 2.28, 5.39, 6.65,
        2.06, 2.79, 1.67, 0.72, 2.32, 3.64, 5.42, 2.9, 3.21, 3.07, 5.09]
    outcome: [1, 0, 0, 1, 0, 1, 0, 0, 1, 0, 0, 0, 0, 1, 1, 0, 0, 0, 0, 0, 1, 1, 0, 1, 1, 0,
        1, 0, 1, 1, 2, 1, 2, 0, 0, 0, 2, 0, 0, 0]
    score: [0.69, 0.19, 0.26, 0.32, 0.15, 0.25, 0.25, 0.09, 0.46, 0.36, 0.17, 0.23, 0.34, 0.21,
        0.21, 0.11, 0.35, 0.27, 0.3, 0.1, 0.67, 0.28, 0.2, 0.84, 0.24, 0.11, 0.2, 0.06, 0.47, 0.2,
        0.16, 0.47, 0.09, 0.35, 0.07, 0.17, 0.12, 0.6, 0.72, 0.2]
    positive: 1
    horizon: 4
    censoring: kaplan-meier
    competing: 2
  values:
    prevalence: ["Aalen-Johansen risk of the event", "0.320158"]
    observed_expected: ["Observed over expected risk", "1.110697"]
    brier: ["Brier score", "0.178228"]
    intercept: ["Intercept, with the slope held at 1", "0.254917"]
    slope: ["Calibration slope", "1.310345"]
- title: Weighted calibration of a risk from the nuclear radius, with the texture standing in for a sampling weight
  source: Computed with svyglm and svyratio in R's survey 4.1.1.
  keys:
    dataset: wdbc
    sampling_weight: mean_texture
    define: {risk: expit(mean_radius - 15)}
    score: risk
  values:
    slope: ["Calibration slope", "1.066066"]
    slope.se: ["Its design-based standard error", "0.092877"]
    observed_expected: ["Observed over expected cases", "1.098573"]
