"""Reviews of few and many studies, with much and little variation, and with sparse counts."""

from functools import partial

import numpy as np
from matplotlib.path import Path

from coverage_study import Design, Verdict, covers
from data.simulate_studies import studies
from roc_engine import meta_analysis

CORRELATION = -0.4


def encloses(outline, sensitivity, specificity):
    """Judge whether a region of the summary ROC plot holds a point."""
    if not outline:
        return Verdict("interval", [], False)
    path = Path(np.column_stack([outline["x"], outline["y"]]))
    limits = [min(outline["y"]), max(outline["y"])]
    return Verdict("interval", limits, bool(path.contains_point((1 - specificity, sensitivity))))


def review(rng, count, accuracy=(0.8, 0.9), sds=(0.6, 0.7), largest=120):
    tables = studies(rng, count, accuracy, sds, CORRELATION, largest)
    result = meta_analysis(**tables)
    sensitivity, specificity = accuracy
    positive, negative = sensitivity / (1 - specificity), (1 - sensitivity) / specificity
    first, second = rng.normal(size=2)
    effects = np.array([first, CORRELATION * first + (1 - CORRELATION**2) ** 0.5 * second]) * sds
    new = 1 / (1 + (1 / np.array(accuracy) - 1) * np.exp(-effects))
    regions = result.record().series
    return {
        "Summary sensitivity": covers(result, "sensitivity", sensitivity),
        "Summary specificity": covers(result, "specificity", specificity),
        "Positive likelihood ratio": covers(result, "lr_positive", positive),
        "Negative likelihood ratio": covers(result, "lr_negative", negative),
        "Diagnostic odds ratio": covers(result, "odds_ratio", positive / negative),
        "Confidence region": encloses(regions["confidence"], *accuracy),
        "Predicted sensitivity in a new study": covers(result, "prediction.sensitivity", new[0]),
        "Predicted specificity in a new study": covers(result, "prediction.specificity", new[1]),
        "Prediction region": encloses(regions["prediction"], *new),
    }


METHOD = "meta-analysis"
DESIGNS = [
    Design("3 studies", partial(review, count=3), 600),
    Design("5 studies of up to 2,000 cases", partial(review, count=5, largest=2000)),
    Design("10 studies", partial(review, count=10)),
    Design("10 studies that hardly differ", partial(review, count=10, sds=(0.2, 0.2)), 600),
    Design("30 studies", partial(review, count=30)),
    Design(
        "15 small studies, specificity 99.5%, many with no false positive",
        partial(review, count=15, accuracy=(0.9, 0.995), sds=(1, 2.5), largest=60),
    ),
]
