"""A model of normal predictors, of which one is partly missing and is imputed."""

from functools import partial

from numpy.random import Generator

from coverage_study import Design, Verdict, covers, rejects
from coverage_study.designs.roc_imputed import STUDIES, Incomplete
from coverage_study.imputing import imputed
from roc_engine import model


def study(rng: Generator, design: Incomplete) -> dict[str, Verdict]:
    size = design.cases + design.controls
    is_case = rng.random(size) < design.cases / size
    rows = {"outcome": is_case, "b": rng.normal(design.shift * is_case)}
    # Given `b`, the imputed `a` says nothing of the outcome.
    rows["a"] = rng.normal(0.5 * rows["b"])
    data = imputed(rng, rows, "a", design.share, design.sets)
    keys = {"outcome": "outcome", "imputation": "set", "resamples": 20}
    result = model(data, **keys, predictors=["b"], added=["spline(a, -1, 0.3, 1.5)"])
    verdicts = {
        "A coefficient": covers(result, "coefficient.b", design.shift),
        "The test of a whole term": rejects(result, "term.a.p"),
        "The test of added predictors": rejects(result, "added.p"),
    }
    return {f"{words}, pooled": verdict for words, verdict in verdicts.items()}


METHOD = "model"
DESIGNS = [Design(str(each), partial(study, design=each)) for each in STUDIES]
