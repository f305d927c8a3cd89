- title: Tumour area in the Wisconsin breast cancer data
  source: R 4.2.2, by mean, sd and quantile.
  keys: {dataset: wdbc, columns: {area: mean_area}}
  values:
    area.mean: ["Mean", "654.88910"]
    area.sd: ["Standard deviation", "351.91413"]
    area.median: ["Median", "551.10"]
    area.q1: ["First quartile", "420.30"]
    area.q3: ["Third quartile", "782.70"]
    cases.area.mean: ["Mean of the malignant tumours", "978.37642"]
    cases.area.q3: ["Their third quartile", "1203.75"]
- title: Standardized difference in tumour area, malignant minus benign
  source: R 4.2.2, by mean and var.
  keys: {dataset: wdbc, columns: {area: mean_area}, standardized: true}
  values:
    area.smd: ["Standardized difference", "1.861605"]
- title: Weighted summaries of the nuclear radius, with the texture standing in for a sampling weight
  source: Computed with svymean, svyvar and svyquantile in R's survey 4.1.1.
  keys:
    dataset: wdbc
    sampling_weight: mean_texture
    columns: [mean_radius]
  values:
    mean_radius.mean: ["Mean", "14.381260"]
    mean_radius.sd: ["SD", "3.627207"]
    mean_radius.median: ["Median", "13.59"]
