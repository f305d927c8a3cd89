# The analyses whose numbers snapshot.json holds. Data files are those of the released site.
# After adding one, run `python -m tests.plugin.changes.snapshot`.
# No group is small enough to be left out, since stored results take that rule as they are read.
shared:
  - &study {data: study.csv, outcome: status, positive: ill}
  - &marker {<<: *study, score: marker}
  - &risk {<<: *study, score: risk}
  - &few {resamples: 40}
  - &readings {data: readings.csv, outcome: status, positive: ill, reader: reader, modality: modality, subject: patient, score: rating}
  - &follow-up {<<: *marker, time: years, horizons: {four: 4}}
  - &grades {data: study.csv, outcome: grade, classes: [mild, moderate, severe], resamples: 40}

roc:
  - {<<: *study, score: [marker, other], imputation: fold}  # the folds stand in for imputed sets
  - {dataset: hanley1982, prevalence: 0.1, smooth: maximum-likelihood}
  - {dataset: hanley1982, interval: delong, proportions: exact, level: 0.9, cutoffs: {x: 4}}
  - {dataset: hanley1982, interval: logit, cutoffs: {}}
  - {dataset: hanley1982, interval: hanley-mcneil, cutoffs: {}}
  - {<<: [*marker, *few], interval: bootstrap, band: true, optimism: bootstrap, smooth: binormal, bands: [19, 24]}
  - {<<: [*marker, *few], optimism: cross-validation, cutoffs: {c: closest, s: {specificity: 0.9}, m: {miss_cost: 2.5}}}
  - {<<: [*study, *few], score: [marker, other], partial: {specificity: [0.8, 1]}, permutation: true, margin: 0.05, cutoffs: {}}
  - {<<: [*study, *few], score: [marker, other], cluster: family}
  - {<<: [*study, *few], score: [marker, other, risk], cutoffs: {}}
  - {<<: *marker, group: site, where: {site: [north, south]}, direction: lower, smallest_group: 5, cutoffs: {g: 21}}
  - {<<: *marker, subgroups: [site], cutoffs: {g: 21}}
  - {<<: *marker, subgroups: [site], cutoffs: {}, smallest_group: 5}
  - {<<: *marker, folds: fold, cutoffs: {}}
  - {<<: *marker, weight: fold, where: {site: [north, east]}, smallest_group: 5}
  - {cases: [3.5, 5, 6, 7, 9], controls: [1, 2, 3, 4]}
  - {cases: [5, 6, 7], controls: [1, 2, 3, 4]}
  - {simulate: {seed: 1, cases: 30, controls: 40, auc: 0.9}, cutoffs: {}}
  - {<<: [*marker, *few], adjust: [years, test], band: simultaneous, cutoffs: {}}
  - {<<: [*study, *few], score: [marker, other], cutoffs: {g: {marker: 21, other: 52}}, margin: {sensitivity: 0.1}}
  - {<<: [*study, *few], score: [marker, other], sampling_weight: years, strata: fold, optimism: quick, cutoffs: {g: 21, y: youden}}
  - {<<: *marker, outcome: grade, positive: severe, missing_codes: {grade: moderate}, verification: partial}
accuracy:
  - {<<: *study, test: test, test_positive: "yes", sampling_weight: years, cluster: family}
  - {<<: *study, outcome: grade, positive: severe, missing_codes: {grade: moderate}, test: test, test_positive: "yes", verification: partial}
  - {table: {tp: 45, fp: 10, fn: 5, tn: 90}, prevalence: 0.05}
  - {table: {tp: 8, fp: 0, fn: 0, tn: 12}, proportions: exact}
  - {<<: *study, test: test, test_positive: "yes", group: site}
  - {<<: [*study, *few], test: test, test_positive: "yes", cluster: family}
  - {<<: *study, test: grade, test_positive: severe, indeterminate: moderate, subgroups: fold}
  - {<<: *study, test: test, test_positive: "yes", group: fold, margin: 0.1}
  - {<<: *study, test: test, test_positive: "yes", group: fold, margin: 0.1, cluster: family}
calibration:
  - {<<: *risk, sampling_weight: years, strata: fold, bins: 3}
  - {<<: *risk, time: years, horizon: 4, subgroups: [fold]}
  - {<<: *risk, outcome: grade, positive: severe, competing: moderate, time: years, horizon: 4, censoring: cox}
  - {<<: *risk, imputation: fold}
  - {<<: *risk}
  - {<<: *risk, bins: 3, cluster: family, level: 0.9}
  - {<<: *risk, bins: 4, group: site, where: {site: [north, south]}, smallest_group: 5}
decision-curve:
  - {<<: *risk, sampling_weight: years, cluster: family}
  - {<<: *risk, time: years, horizon: 4, cluster: family}
  - {<<: *risk}
  - {<<: *risk, thresholds: {low: 0.125, high: 0.4}, prevalence: 0.2, cluster: family}
  - {<<: *risk, group: site, where: {site: [north, south]}, thresholds: {low: 0.3}, smallest_group: 5}
describe:
  - {<<: *study, columns: [marker, grade], sampling_weight: years}
  - {<<: *study, columns: [marker, years, site, grade]}
  - {<<: *study, columns: [marker, fold], categories: [fold], smallest_group: 5}
  - {<<: *study, columns: [marker, site], standardized: true}
formula:
  - {variable: x, range: [0, 1], define: {a: 1.5, y: pnorm(a + qnorm(x))}, percent: [y]}
imported:
  - {data: fit.json}
meta-analysis:
  - {data: studies.csv}
  - {data: studies.csv, proportions: exact, level: 0.9}
  - {tp: [86, 45, 67, 15, 45], fp: [28, 11, 2, 3, 29], fn: [16, 9, 25, 54, 37], tn: [72, 85, 88, 37, 177], group: [A, A, A, B, B]}
model:
  - {<<: [*study, *few], predictors: [marker], added: [other]}
  - {<<: [*study, *few], predictors: [marker, test], log: [marker], smallest_group: 5}
  - {<<: [*study, *few], predictors: ["spline(marker, 3)", other], added: ["marker:other"], per: {other: 10}, penalty: firth}
multiclass:
  - {<<: *grades, score: marker}
  - {<<: *grades, score: marker, cluster: family, smallest_group: 5}
precision-recall:
  - {<<: [*marker, *few]}
  - {<<: [*study, *few], score: [marker, other], prevalence: 0.1, cluster: family, smallest_group: 5}
readers:
  - {<<: *readings}
  - {<<: *readings, covariance: delong, level: 0.9, smallest_group: 5}
  - {<<: *readings, cutoffs: {g: 71}}
sample-size:
  - {auc: 0.8, prevalence: 0.25, width: 0.1, power: 0.8}
  - {auc: 0.8, against: 0.75, correlation: 0.5, power: 0.8, ratio: 1.5, cluster_size: 2.5, icc: 0.2}
  - {sensitivity: 0.8, prevalence: 0.25, width: 0.1}
simulation:
  - {repeats: 100, simulate: {seed: 1, cases: 10, controls: 10, auc: 0.95}}
  - {repeats: 100, simulate: {seed: 2, cases: 40, controls: 60, auc: 0.75}, cutoffs: {y: youden}}
time-dependent:
  - {<<: *follow-up, cutoffs: {g: 21}}
  - {<<: *follow-up, score: [marker, other], cluster: family, smallest_group: 5}
  - {<<: *follow-up, outcome: grade, positive: severe, competing: moderate}
