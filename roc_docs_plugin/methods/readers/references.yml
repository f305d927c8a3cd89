- title: Three readers, two modalities and twelve subjects
  source: >-
    Computed in R 4.2.2 on made-up ratings, with auc in pROC 1.18.0 for each reader and modality,
    leaving out each subject in turn, and anova for the mean squares.
    Software: Robin X and others (2011). pROC: an open-source package for R and S+ to analyze and compare ROC curves. BMC Bioinformatics 12:77.
  keys:
    data:
      modality: [
        A, A, A, A, A, A, A, A, A, A, A, A,
        A, A, A, A, A, A, A, A, A, A, A, A,
        A, A, A, A, A, A, A, A, A, A, A, A,
        B, B, B, B, B, B, B, B, B, B, B, B,
        B, B, B, B, B, B, B, B, B, B, B, B,
        B, B, B, B, B, B, B, B, B, B, B, B,
      ]
      reader: [
        1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1,
        2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2,
        3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3,
        1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1,
        2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2,
        3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3,
      ]
      subject: [
        1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12,
        1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12,
        1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12,
        1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12,
        1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12,
        1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12,
      ]
      outcome: [
        1, 1, 1, 1, 1, 1, 0, 0, 0, 0, 0, 0,
        1, 1, 1, 1, 1, 1, 0, 0, 0, 0, 0, 0,
        1, 1, 1, 1, 1, 1, 0, 0, 0, 0, 0, 0,
        1, 1, 1, 1, 1, 1, 0, 0, 0, 0, 0, 0,
        1, 1, 1, 1, 1, 1, 0, 0, 0, 0, 0, 0,
        1, 1, 1, 1, 1, 1, 0, 0, 0, 0, 0, 0,
      ]
      score: [
        5, 4, 4, 3, 4, 3, 3, 4, 1, 4, 3, 3,
        5, 5, 5, 4, 5, 4, 2, 1, 1, 3, 2, 1,
        4, 4, 5, 3, 4, 5, 4, 3, 1, 1, 3, 3,
        4, 3, 2, 2, 4, 2, 4, 4, 2, 5, 3, 3,
        4, 3, 4, 3, 3, 3, 3, 2, 2, 3, 2, 2,
        2, 3, 4, 1, 3, 3, 5, 3, 2, 3, 3, 3,
      ]
    reader: reader
    modality: modality
    subject: subject
    outcome: outcome
    score: score
    degrees_of_freedom: hillis
  values:
    A.auc: ["Mean AUC of modality A", "0.870370"]
    B.auc: ["Mean AUC of modality B", "0.537037"]
    A.vs.B.difference.low: ["Difference in mean AUC, lower limit", "-0.135131"]
    A.vs.B.difference.high: ["Difference in mean AUC, upper limit", "0.801798"]
    statistic: ["Obuchowski and Rockette's F", "8.323699"]
    df: ["Hillis's degrees of freedom", "2.133500"]
    p: ["P-value", "0.094732"]
- title: A split plot of two blocks, each with two readers and ten subjects
  source: >-
    Computed in R 4.2.2 on made-up ratings, with auc in pROC 1.18.0, a jackknife within each block,
    and anova for the mean square of modality by reader within blocks.
  keys:
    data:
      modality: [
        A, A, A, A, A, A, A, A, A, A, A, A, A, A, A, A, A, A, A, A,
        A, A, A, A, A, A, A, A, A, A, A, A, A, A, A, A, A, A, A, A,
        B, B, B, B, B, B, B, B, B, B, B, B, B, B, B, B, B, B, B, B,
        B, B, B, B, B, B, B, B, B, B, B, B, B, B, B, B, B, B, B, B,
      ]
      reader: [
        1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2,
        3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4,
        1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2,
        3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4,
      ]
      subject: [
        1, 3, 5, 7, 9, 11, 13, 15, 17, 19, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20,
        1, 3, 5, 7, 9, 11, 13, 15, 17, 19, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20,
        1, 3, 5, 7, 9, 11, 13, 15, 17, 19, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20,
        1, 3, 5, 7, 9, 11, 13, 15, 17, 19, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20,
      ]
      outcome: [
        1, 1, 1, 1, 1, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 0, 0, 0, 0, 0,
        1, 1, 1, 1, 1, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 0, 0, 0, 0, 0,
        1, 1, 1, 1, 1, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 0, 0, 0, 0, 0,
        1, 1, 1, 1, 1, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 0, 0, 0, 0, 0,
      ]
      score: [
        3, 3, 3, 3, 3, 3, 3, 1, 4, 2, 5, 5, 5, 4, 4, 2, 2, 2, 2, 3,
        4, 3, 4, 4, 5, 3, 4, 2, 4, 2, 5, 5, 3, 4, 5, 2, 1, 2, 1, 2,
        1, 2, 1, 1, 3, 4, 3, 2, 2, 3, 3, 5, 5, 3, 3, 3, 2, 3, 1, 3,
        3, 2, 2, 4, 4, 4, 4, 2, 3, 4, 5, 5, 4, 4, 4, 3, 2, 3, 1, 2,
      ]
    modality: modality
    reader: reader
    subject: subject
    outcome: outcome
    score: score
    cutoffs: {x: 4}
    degrees_of_freedom: hillis
  values:
    statistic: ["Obuchowski and Rockette's F", "6.994286"]
    df: ["Hillis's degrees of freedom", "38.281250"]
    p: ["P-value", "0.011793"]
    at.x.sensitivity.statistic: ["F for sensitivity", "0.684492"]
    at.x.sensitivity.p: ["P-value for sensitivity", "0.474086"]
