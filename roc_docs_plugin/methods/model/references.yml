- title: A logistic regression of the Wisconsin breast cancer data, with an added predictor
  source: R 4.2.2's glm, confint.default and anova, and pROC 1.18.0. The corrected figures are from rms 6.5.0's validate with 3,000 resamples, to the digits that do not depend on the draws.
  keys:
    dataset: wdbc
    predictors: [mean_radius]
    added: [log(mean_texture)]
    resamples: 200
  values:
    coefficient.intercept: ["Intercept", "-29.610241"]
    coefficient.mean_radius: ["Coefficient of the radius", "1.065278"]
    coefficient.log_mean_texture: ["Coefficient of the log of the texture", "4.709375"]
    coefficient.log_mean_texture.se: ["Its standard error", "0.766909"]
    odds_ratio.mean_radius: ["Odds ratio of the radius", "2.901645"]
    odds_ratio.mean_radius.low: ["Odds ratio, lower limit", "2.371006"]
    odds_ratio.mean_radius.high: ["Odds ratio, upper limit", "3.551042"]
    auc: ["Apparent AUC", "0.953689"]
    auc.low: ["Apparent AUC, lower limit", "0.936478"]
    base.auc: ["Apparent AUC without the texture", "0.937517"]
    added.statistic: ["Likelihood-ratio χ² for the texture", "44.723161"]
    corrected.auc: ["Corrected AUC", "0.95"]
    corrected.slope: ["Corrected calibration slope", "1.0"]

- title: A restricted cubic spline and an interaction, in the Wisconsin breast cancer data
  source: rms 6.5.0's lrm, anova and contrast, with the same knots
  keys:
    dataset: wdbc
    predictors: ["spline(mean_texture, 13, 17, 21, 27)", mean_radius, mean_smoothness, "mean_radius:mean_smoothness"]
    at: {mean_texture: 19, mean_smoothness: 0.1}
    per: {mean_radius: 2, mean_smoothness: 0.01}
    resamples: 20
  values:
    coefficient.mean_texture.1: ["The spline's straight term", "0.757986"]
    coefficient.mean_texture.3: ["Its last curved term", "-1.515538"]
    term.mean_texture.statistic: ["Wald χ² for the whole spline", "46.388358"]
    term.mean_texture.nonlinear.statistic: ["Wald χ² for a departure from a straight line", "17.507168"]
    odds_ratio.mean_texture.knot.4: ["Odds ratio of a texture of 27 against 19", "3.730912"]
    odds_ratio.mean_texture.knot.4.low: ["Its lower limit", "1.116590"]
    term.mean_radius.statistic: ["Wald χ² for the radius, with its interaction", "75.537584"]
    term.mean_radius_mean_smoothness.p: ["p-value of the interaction", "0.947042"]
    odds_ratio.mean_radius: ["Odds ratio per 2 units of radius, at a smoothness of 0.1", "19.005523"]

- title: Firth's penalty, where every large tumour is malignant
  source: brglm2 0.9's brglmFit. Its intercept is not compared, since roc-docs estimates that again so that the mean risk is right.
  keys:
    dataset: wdbc
    define: {large: "if(mean_radius > 18, 1, 0)"}
    predictors: [large, mean_texture]
    penalty: firth
    resamples: 20
  values:
    coefficient.large: ["Coefficient of a radius above 18", "6.064348"]
    coefficient.large.se: ["Its standard error", "1.432675"]
    odds_ratio.large.low: ["Odds ratio, lower limit", "25.954828"]
    coefficient.mean_texture: ["Coefficient of the texture", "0.200289"]
- title: A coefficient, pooled over three imputed sets
  source: mice 3.15.0 (`mice`, then `pool` of `glm` fits), on 40 simulated people.
  keys:
    data:
      set: [1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1,
        1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2,
        2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3,
        3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3]
      ill: [0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0,
        1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1,
        0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0,
        1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1]
      marker: [52, 66, 59, 63, 52, 64, 37, 66, 69, 75, 56, 57, 56, 57, 50, 59, 62, 57, 49, 57, 56,
        54, 62, 70, 56, 54, 63, 66, 41, 69, 52, 68, 42, 42, 56, 66, 48, 66, 45, 51, 52, 63, 59, 63,
        42, 64, 37, 57, 69, 75, 56, 57, 42, 57, 50, 59, 62, 57, 49, 66, 56, 69, 69, 70, 56, 54, 63,
        66, 41, 69, 52, 68, 42, 42, 49, 57, 48, 66, 45, 51, 52, 64, 59, 63, 45, 64, 37, 66, 69, 75,
        56, 57, 62, 57, 50, 59, 62, 57, 49, 51, 45, 64, 45, 70, 56, 54, 63, 66, 41, 69, 52, 68, 42,
        42, 52, 57, 48, 66, 45, 51]
    imputation: set
    outcome: ill
    predictors: [marker]
    resamples: 20
  values:
    coefficient.marker: ["Pooled coefficient", "0.134094"]
    coefficient.marker.se: ["Its standard error", "0.048377"]
    coefficient.marker.low: ["Its lower limit", "0.035935"]
    coefficient.marker.high: ["Its upper limit", "0.232253"]
    coefficient.marker.p: ["Its p-value", "0.008815"]
