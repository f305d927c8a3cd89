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
