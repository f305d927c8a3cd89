"""Differences between AUCs, and the test that several are equal."""

from functools import cache, partial

import numpy as np
from numpy.random import Generator

from coverage_study import Design, Verdict, covers, rejects
from coverage_study.binormal import Marker, clustered, correlated, outcomes
from roc_engine import roc

METHOD = "roc"
_true_partial_auc = cache(Marker.partial_auc)


def _judged(
    rng: Generator, data: dict, markers: list[Marker], how: str, **keys
) -> dict[str, Verdict]:
    """Compare the curves `a`, `b` and so on. A difference is tested at the margin that it has."""
    gap = round(markers[0].auc - markers[1].auc, 10)
    margin = {"margin": -gap} if gap < 0 else {}
    seed = int(rng.integers(2**31))
    result = roc(data=data, outcome="y", cutoffs={}, seed=seed, resamples=200, **margin, **keys)
    if len(markers) > 2:
        return {f"The test that all AUCs are equal, {how}": rejects(result, "all_equal.p")}
    if "partial" in keys:
        truth = _true_partial_auc(markers[0], 0.8) - _true_partial_auc(markers[1], 0.8)
        return {"A difference in partial AUC": covers(result, "a.vs.b.partial.difference", truth)}
    if "permutation" in keys:
        return {"Venkatraman's test": rejects(result, "a.vs.b.permutation.p")}
    verdicts = {f"A difference in AUC, {how}": covers(result, "a.vs.b.difference", gap)}
    if margin:
        verdicts["The test of non-inferiority"] = rejects(result, "a.vs.b.noninferiority.p")
    elif not gap:
        verdicts[f"The test of two AUCs, {how}"] = rejects(result, "a.vs.b.p")
    return verdicts


def _columns(is_case: np.ndarray, markers: list[Marker], noise: np.ndarray) -> dict:
    scores = (marker.scores(is_case, own) for marker, own in zip(markers, noise, strict=True))
    return dict(zip("abcdef", scores, strict=False))


def paired(rng: Generator, sizes: tuple[int, int], markers: list[Marker], **keys):
    is_case = outcomes(*sizes)
    scores = _columns(is_case, markers, correlated(rng, len(markers), len(is_case), 0.6))
    return _judged(rng, {"y": is_case, **scores}, markers, "paired", score=list(scores), **keys)


def unpaired(rng: Generator, sizes: list[tuple[int, int]], markers: list[Marker], **keys):
    each = [outcomes(*own) for own in sizes]
    scores = [m.scores(y, rng.normal(size=len(y))) for m, y in zip(markers, each, strict=True)]
    group = np.repeat(list("abcdef"[: len(each)]), list(map(len, each)))
    data = {"y": np.concatenate(each), "x": np.concatenate(scores), "group": group}
    return _judged(rng, data, markers, "unpaired", score="x", group="group", **keys)


def in_clusters(rng: Generator, clusters: int, markers: list[Marker]):
    cluster = np.arange(clusters).repeat(6)
    is_case = cluster < clusters / 2
    scores = _columns(is_case, markers, clustered(rng, len(markers), cluster, 0.5))
    data = {"y": is_case, "id": cluster, **scores}
    return _judged(rng, data, markers, "with clusters", score=list(scores), cluster="id")


def in_folds(rng: Generator):
    """Cross-validate two differences of group means, each of five useless predictors."""
    x = rng.normal(size=(2, 10, 20, 5))
    gaps = x[:, :, :10].mean(axis=2) - x[:, :, 10:].mean(axis=2)
    a, b = np.einsum("skip,skp->ski", x, gaps.sum(axis=1, keepdims=True) - gaps).reshape(2, -1)
    data = {"y": np.tile(outcomes(10, 10), 10), "a": a, "b": b, "fold": np.arange(10).repeat(20)}
    return _judged(rng, data, [Marker(0.5)] * 2, "over folds", score=["a", "b"], folds="fold")


def _words(markers: list[Marker]) -> str:
    if len(set(markers)) == 1:
        return f"{len(markers)} curves, each {markers[0]}"
    return " against ".join(map(str, markers))


def _paired(m: int, n: int, markers: list[Marker], more: str = "", **keys) -> Design:
    study = partial(paired, sizes=(m, n), markers=markers, **keys)
    return Design(f"{m} + {n}, {_words(markers)}{more}", study)


def _unpaired(
    sizes: list[tuple[int, int]], markers: list[Marker], more: str = "", **keys
) -> Design:
    groups = " and ".join(f"{m} + {n}" for m, n in dict.fromkeys(sizes))
    study = partial(unpaired, sizes=sizes, markers=markers, **keys)
    return Design(f"Groups of {groups}, {_words(markers)}{more}", study)


_PARTIAL = {"more": ", 200 resamples", "partial": {"specificity": [0.8, 1]}}
_PERMUTED = {"more": ", 200 permutations", "permutation": True}
DESIGNS = [
    _paired(10, 10, [Marker(0.7)] * 2),
    _paired(15, 150, [Marker(0.7, 2), Marker(0.7)]),
    _paired(15, 150, [Marker(0.95, 2), Marker(0.95)]),
    _paired(30, 30, [Marker(0.9), Marker(0.97)]),
    _paired(50, 50, [Marker(0.8, is_graded=True)] * 2),
    _paired(200, 200, [Marker(0.85), Marker(0.9, 2)]),
    _paired(12, 60, [Marker(0.7)] * 4),
    _paired(100, 100, [Marker(0.9)] * 4),
    _unpaired([(15, 60), (100, 100)], [Marker(0.95, 2)] * 2),
    _unpaired([(30, 30)] * 2, [Marker(0.8, is_graded=True)] * 2),
    _unpaired([(200, 200), (60, 160)], [Marker(0.75), Marker(0.85, 2)]),
    _unpaired([(15, 45)] * 4, [Marker(0.9, 2)] * 4),
    _unpaired([(15, 60), (40, 40), (100, 100)], [Marker(0.95)] * 3),
    _unpaired([(80, 80)] * 4, [Marker(0.8)] * 4),
    *(
        Design(
            f"{count} clusters of 6, {_words(markers)}",
            partial(in_clusters, clusters=count, markers=markers),
        )
        for count, markers in [(16, [Marker(0.75)] * 2), (40, [Marker(0.7)] * 4)]
    ),
    Design("10 folds of 10 + 10, two models of five useless predictors", in_folds),
    _paired(20, 40, [Marker(0.95), Marker(0.8)], **_PARTIAL),
    _paired(60, 100, [Marker(0.8)] * 2, **_PARTIAL),
    _unpaired([(15, 60), (80, 80)], [Marker(0.9)] * 2, **_PARTIAL),
    _paired(25, 25, [Marker(0.8, is_graded=True)] * 2, **_PERMUTED),
]
