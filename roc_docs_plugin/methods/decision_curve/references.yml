- title: Net benefit of two models in 600 simulated people
  source: >-
    Computed with dca in the Python package dcurves 1.1.7.
    Method: Vickers AJ, Elkin EB (2006). Decision curve analysis: a novel method for evaluating
    prediction models. Medical Decision Making 26:565-574.
  keys:
    simulate:
      seed: 4
      n: 600
      prevalence: 0.25
      distribution: risk
      scores: {full: {auc: 0.85}, simple: {auc: 0.72}}
      correlation: 0.5
    score: [full, simple]
    thresholds: [0.1, 0.3]
  values:
    full.at.10.net_benefit: ["Net benefit of the full model at a threshold of 10%", "0.196111"]
    full.at.30.net_benefit: ["Net benefit of the full model at 30%", "0.137619"]
    simple.at.30.net_benefit: ["Net benefit of the simple model at 30%", "0.052857"]
    full.at.30.treat_all: ["Net benefit of treating everyone at 30%", "-0.071429"]
    full.at.30.interventions_avoided: ["Interventions avoided by the full model at 30%", "0.487778"]
    full.vs.simple.at.30.difference: ["Full model minus simple model at 30%", "0.084762"]
- title: Net benefit in a case-control sample, at a stated prevalence
  source: Computed with dca in the Python package dcurves 1.1.7, on the made-up counts in the settings.
  keys:
    counts:
      scores: [0.02, 0.08, 0.25, 0.6]
      controls: [55, 28, 13, 4]
      cases: [10, 20, 35, 35]
    prevalence: 0.1
    thresholds: [0.2, 0.5]
  values:
    at.20.net_benefit: ["Net benefit at a threshold of 20%", "0.03175"]
    at.20.treat_all: ["Net benefit of treating everyone at 20%", "-0.12500"]
    at.20.interventions_avoided: ["Interventions avoided at 20%", "0.62700"]
    at.50.net_benefit: ["Net benefit at a threshold of 50%", "-0.00100"]
- title: Net benefit for an event by four years, under censoring
  source: Computed with dca in the Python package dcurves 1.1.7, on 40 simulated people.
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
    negative: [0, 2]
    thresholds: [0.2, 0.3]
  values:
    prevalence: ["Kaplan-Meier risk of the event", "0.333037"]
    at.20.net_benefit: ["Net benefit at a threshold of 20%", "0.228429"]
    at.20.treat_all: ["Net benefit of treating everyone at 20%", "0.166296"]
    at.20.interventions_avoided: ["Interventions avoided at 20%", "0.248533"]
    at.30.net_benefit: ["Net benefit at 30%", "0.028571"]
- title: Weighted net benefit of a risk from the nuclear radius, with the texture standing in for a sampling weight
  source: Computed with svymean in R's survey 4.1.1.
  keys:
    dataset: wdbc
    sampling_weight: mean_texture
    define: {risk: expit(mean_radius - 15)}
    score: risk
  values:
    at.20.net_benefit: ["Net benefit at 20%", "0.343740"]
