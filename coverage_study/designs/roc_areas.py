"""One ROC curve: its AUC, whole, partial, smoothed, clustered and cross-validated."""

from functools import cache, partial

import numpy as np
from numpy.random import Generator

from coverage_study import Design, Verdict, covers, rejects
from coverage_study.binormal import Marker, clustered, outcomes
from roc_engine import roc
from roc_engine.stats.distributions import normal_cdf, normal_quantile

METHOD = "roc"


def _judged(result, truth: float, rows: str = "") -> dict[str, Verdict]:
    test = {f"The test of an AUC of 0.5{rows}": rejects(result, "auc.p")} if truth == 0.5 else {}
    return {f"The AUC{rows}": covers(result, "auc", truth), **test}


def plain(rng: Generator, sizes: tuple[int, int], marker: Marker) -> dict[str, Verdict]:
    is_case = outcomes(*sizes)
    score = marker.scores(is_case, rng.normal(size=len(is_case)))
    return _judged(roc(outcome=is_case, score=score, cutoffs={}), marker.auc)


def in_clusters(
    rng: Generator, clusters: int, size: int, is_mixed: bool, marker: Marker
) -> dict[str, Verdict]:
    cluster = np.arange(clusters).repeat(size)
    is_case = rng.random(len(cluster)) < 0.4 if is_mixed else cluster < clusters / 2
    score = marker.scores(is_case, clustered(rng, 1, cluster, 0.5)[0])
    result = roc(outcome=is_case, score=score, cluster=cluster, cutoffs={})
    return _judged(result, marker.auc, ", with clusters")


def in_folds(
    rng: Generator, folds: int, size: int, predictors: int, auc: float
) -> dict[str, Verdict]:
    """Cross-validate the difference of the groups' means. Only the first predictor has signal."""
    shift = np.eye(predictors)[0] * Marker(auc).shift
    is_case = np.tile(outcomes(size, size), (folds, 1))
    x = rng.normal(size=(*is_case.shape, predictors)) + is_case[..., None] * shift
    gaps = x[:, :size].mean(axis=1) - x[:, size:].mean(axis=1)
    weights = gaps.sum(axis=0) - gaps
    weights /= np.linalg.norm(weights, axis=1, keepdims=True)
    data = {
        "y": is_case.ravel(),
        "score": np.einsum("kip,kp->ki", x, weights).ravel(),
        "fold": np.arange(folds).repeat(2 * size),
    }
    result = roc(data=data, outcome="y", score="score", folds="fold", cutoffs={})
    truth = float(normal_cdf(weights @ shift / np.sqrt(2)).mean())
    return _judged(result, truth, ", over folds")


_true_partial_auc = cache(Marker.partial_auc)


def resampled(rng: Generator, sizes: tuple[int, int], marker: Marker) -> dict[str, Verdict]:
    is_case = outcomes(*sizes)
    result = roc(
        outcome=is_case,
        score=marker.scores(is_case, rng.normal(size=len(is_case))),
        cutoffs={},
        partial={"specificity": [0.8, 1]},
        smooth=True,
        resamples=500,
        seed=int(rng.integers(2**31)),
    )
    return {
        "The partial AUC": covers(result, "partial_auc", _true_partial_auc(marker, 0.8)),
        "The binormal AUC, by least squares": covers(result, "smooth.auc", marker.auc),
    }


def banded(rng: Generator, sizes: tuple[int, int], marker: Marker) -> dict[str, Verdict]:
    is_case = outcomes(*sizes)
    score, seed = marker.scores(is_case, rng.normal(size=len(is_case))), int(rng.integers(2**31))
    result = roc(
        outcome=is_case, score=score, cutoffs={}, band=True, bands=[0, 1], resamples=200, seed=seed
    )
    (cases_from, controls_below), (cases_above, controls_upto) = map(marker.rates, (0, 1))
    ratio = (cases_from - cases_above) / (controls_upto - controls_below)
    return {
        f"The curve's band, at {percent}% specificity": covers(
            result,
            f"band.{percent}.sensitivity",
            marker.rates(float(normal_quantile(percent / 100)))[0],
        )
        for percent in (50, 90)
    } | {"A band's likelihood ratio": covers(result, "bands.2.likelihood_ratio", ratio)}


def rated(rng: Generator, sizes: tuple[int, int], marker: Marker) -> dict[str, Verdict]:
    is_case = outcomes(*sizes)
    score = marker.scores(is_case, rng.normal(size=len(is_case)))
    result = roc(outcome=is_case, score=score, cutoffs={}, smooth="maximum-likelihood")
    truth = marker.latent_auc
    return {"The binormal AUC, by maximum likelihood": covers(result, "smooth.auc", truth)}


def _designs(study, more: str, repeats: int, *cells: tuple[int, int, Marker]) -> list[Design]:
    return [
        Design(f"{m} + {n}, {marker}{more}", partial(study, sizes=(m, n), marker=marker), repeats)
        for m, n, marker in cells
    ]


DESIGNS = [
    *_designs(
        plain,
        "",
        2000,
        (10, 10, Marker(0.5)),
        (10, 10, Marker(0.8)),
        (15, 150, Marker(0.5, 2)),
        (15, 150, Marker(0.9, 2)),
        (30, 30, Marker(0.7, is_graded=True)),
        (30, 30, Marker(0.95)),
        (40, 160, Marker(0.5, 2)),
        (40, 160, Marker(0.95, 2)),
        (50, 50, Marker(0.9, is_graded=True)),
        (50, 50, Marker(0.99, 2)),
        (100, 400, Marker(0.9, 2)),
        (300, 300, Marker(0.5)),
        (300, 300, Marker(0.95)),
    ),
    *(
        Design(
            f"{count} clusters of {size}, of {'mixed outcomes' if mixed else 'one outcome'}, "
            f"{marker}",
            partial(in_clusters, clusters=count, size=size, is_mixed=mixed, marker=marker),
        )
        for count, size, mixed, marker in [
            (12, 8, True, Marker(0.5)),
            (12, 8, True, Marker(0.9)),
            (20, 4, False, Marker(0.5)),
            (30, 4, False, Marker(0.9, 2)),
            (100, 2, True, Marker(0.8)),
        ]
    ),
    *(
        Design(
            f"{folds} folds of {size} + {size}, {predictors} predictors, best AUC {auc:.2f}",
            partial(in_folds, folds=folds, size=size, predictors=predictors, auc=auc),
        )
        for folds, size, predictors, auc in [
            (10, 5, 5, 0.5),
            (10, 10, 5, 0.5),
            (10, 10, 5, 0.65),
            (10, 10, 5, 0.85),
            (5, 10, 30, 0.85),
        ]
    ),
    *_designs(
        resampled,
        ", 500 resamples",
        1000,
        (15, 15, Marker(0.8)),
        (15, 150, Marker(0.95)),
        (30, 30, Marker(0.95)),
        (100, 20, Marker(0.9, 0.5)),
        (50, 100, Marker(0.8)),
        (150, 150, Marker(0.85, 2)),
    ),
    *_designs(
        banded,
        ", 200 resamples",
        600,
        (30, 30, Marker(0.95)),
        (60, 20, Marker(0.85, 0.5)),
        (50, 100, Marker(0.8)),
    ),
    *_designs(
        rated,
        ", binormal fit",
        600,
        (20, 40, Marker(0.9, 1.5, is_graded=True)),
        (50, 50, Marker(0.8, is_graded=True)),
    ),
]
