- release: 0.3.0
  reason: >-
    A mean or quartile that equals the lowest or highest value is withheld only if few people have
    that value. A mean and SD are withheld if all but one or two people share a value. With
    `cluster`, the people behind each count are counted too.
  values: [mean, sd, median, q1, q3, clusters, clusters.missing]
