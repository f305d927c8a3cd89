"""The AUCs of classes whose scores are normal."""

from functools import partial
from itertools import combinations
from statistics import fmean

import numpy as np
from numpy.random import Generator
from scipy.special import ndtr

from coverage_study import Design, Verdict, covers
from roc_engine import multiclass

MEAN, PAIR, POOLED = "Hand and Till's AUC", "A pair's AUC", "A class against the others"


def ordered(
    rng: Generator,
    sizes: list[int],
    step: float,
    growth: float = 1,
    per_cluster: int = 1,
    is_rounded: bool = False,
) -> dict[str, Verdict]:
    """Draw one score, whose mean rises by `step` and whose SD by `growth` from class to class."""
    places, names = np.arange(len(sizes)), list("abcde"[: len(sizes)])
    index, means, sds = places.repeat(sizes), step * places, growth**places
    cluster = np.arange(len(index)) // per_cluster
    noise = (rng.normal(size=len(index)) + rng.normal(size=len(index))[cluster]) / 2**0.5
    score = means[index] + sds[index] * noise
    result = multiclass(
        outcome=np.array(names)[index],
        score=score.round() if is_rounded else score,
        cluster=cluster if per_cluster > 1 else None,
        classes=names,
    )

    def auc(low: int, high: int) -> float:
        if not is_rounded:
            return float(ndtr((means[high] - means[low]) / np.hypot(sds[low], sds[high])))
        below, other = (ndtr((np.arange(-20.5, 21) - means[at]) / sds[at]) for at in (low, high))
        return float(np.diff(other) @ (below[1:] + below[:-1]) / 2)

    pooled = np.average([auc(0, high) for high in places[1:]], weights=sizes[1:])
    return {
        MEAN: covers(
            result, "auc", fmean(auc(*pair) for pair in combinations(range(len(sizes)), 2))
        ),
        PAIR: covers(result, "a.vs.c.auc", auc(0, 2)),
        POOLED: covers(result, "b.or_later.auc", pooled),
    }


def unordered(rng: Generator, sizes: list[int], step: float) -> dict[str, Verdict]:
    """Draw a score for each class, which is higher by `step` in that class."""
    index, names = np.arange(3).repeat(sizes), ["a", "b", "c"]
    noise = rng.normal(size=(3, len(index)))
    # Like probabilities, the scores have a fixed sum. Each has an SD of 1.
    scores = (noise - noise.mean(axis=0)) * 1.5**0.5 + step * (index == np.arange(3)[:, None])
    data = dict(zip(names, scores, strict=True)) | {"class": np.array(names)[index]}
    result = multiclass(data, outcome="class", score=dict(zip(names, names, strict=True)))
    rows = {MEAN: "auc", PAIR: "a.vs.c.auc", POOLED: "a.auc", "The mean of those": "macro_auc"}
    return {row: covers(result, name, ndtr(step / 2**0.5)) for row, name in rows.items()}


METHOD = "multiclass"
DESIGNS = [
    Design("3 ordered classes of 10, 1 SD apart", partial(ordered, sizes=[10] * 3, step=1)),
    Design("3 ordered classes of 20, 2 SDs apart", partial(ordered, sizes=[20] * 3, step=2)),
    Design(
        "Ordered classes of 100, 30 and 12, with growing spread",
        partial(ordered, sizes=[100, 30, 12], step=2, growth=1.5),
    ),
    Design(
        "5 ordered classes of 15, rounded scores",
        partial(ordered, sizes=[15] * 5, step=0.8, is_rounded=True),
    ),
    Design("3 ordered classes of 150", partial(ordered, sizes=[150] * 3, step=1)),
    Design(
        "3 ordered classes of 12 clusters of 4",
        partial(ordered, sizes=[48] * 3, step=1, per_cluster=4),
    ),
    Design("3 classes of 15, each AUC 0.95", partial(unordered, sizes=[15] * 3, step=2.326)),
    Design(
        "Classes of 12, 40 and 100, each AUC 0.8",
        partial(unordered, sizes=[12, 40, 100], step=1.19),
    ),
]
