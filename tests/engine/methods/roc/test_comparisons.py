import pickle

import numpy as np
import pytest
from pytest import approx
from scipy.stats import chi2, norm

from roc_engine import InputError, roc
from tests.engine.methods.roc import slow


def three_scores(seed=0, rows=60):
    random = np.random.default_rng(seed)
    y = np.arange(rows) % 3 == 0
    return y, {
        name: random.normal(y * shift).round(1)
        for name, shift in zip("abc", (1.5, 1, 0.2), strict=True)
    }


def test_all_equal_and_holm():
    y, scores = three_scores()
    result = roc(outcome=y, score=scores)
    psi = np.array([slow.wins(score[y], score[~y]) for score in scores.values()])
    covariance = np.cov(psi.mean(axis=2)) / y.sum() + np.cov(psi.mean(axis=1)) / (~y).sum()
    contrast = np.array([[1, -1, 0], [0, 1, -1]])
    gaps = contrast @ psi.mean(axis=(1, 2))
    statistic = gaps @ np.linalg.inv(contrast @ covariance @ contrast.T) @ gaps
    assert [result["all_equal.statistic"], result["all_equal.p"]] == approx(
        [statistic, chi2.sf(statistic, 2)]
    )
    pairs = sorted(result.comparisons.values(), key=lambda pair: pair.p)
    stepped = np.maximum.accumulate(
        [min(1, pair.p * k) for pair, k in zip(pairs, (3, 2, 1), strict=True)]
    )
    assert [pair.p_holm for pair in pairs] == approx(stepped)


def test_groups_are_independent_curves():
    y, scores = three_scores(rows=120)
    site = np.array(["north", "east", "west", "east"] * 30, object)
    site[:2] = None
    result = roc(outcome=y, score=scores["a"], group=site, interval="delong")
    assert list(result.curves) == ["east", "north", "west"] and result["excluded.group"] == 2
    alone = [
        roc(outcome=y[site == name], score=scores["a"][site == name]).auc for name in result.curves
    ]
    weights = np.array([auc.se**-2 for auc in alone])
    assert result["all_equal.statistic"] == approx(
        weights @ (alone - np.average(alone, weights=weights)) ** 2
    )
    assert result["east.vs.north.design"] == "unpaired"


def test_identical_scores_have_no_test():
    y, scores = three_scores()
    result = roc(outcome=y, score={"a": scores["a"], "same": scores["a"] * 2, "c": scores["c"]})
    assert result["a.vs.same.difference"] == 0
    assert result["a.vs.same.p"] is result["a.vs.same.p_holm"] is result["all_equal.p"] is None
    assert result["a.vs.c.p_holm"] == approx(2 * result["a.vs.c.p"])


def test_pairwise_scores_with_no_case_in_common():
    scores = {"a": [1, 2, 3, 4, None, None], "b": [1, 2, None, None, 3, 0]}
    result = roc(outcome=[0, 0, 1, 1, 1, 1], score=scores, missing="pairwise")
    assert (result["a.auc"], result["b.auc"], result["a.vs.b.difference"]) == (1, 0.5, None)


def test_noninferiority_agrees_with_the_interval():
    y, scores = three_scores()
    del scores["c"]
    low = roc(outcome=y, score=dict(reversed(scores.items())))["b.vs.a.difference.low"]
    result = roc(outcome=y, score=dict(reversed(scores.items())), margin=-low)
    assert result["b.vs.a.noninferiority.p"] == approx(0.025)


def clustered(seed, clusters=60):
    """Four rows a cluster, whose cases and whose controls each share an effect."""
    random = np.random.default_rng(seed)
    cluster = np.repeat(range(clusters), 4)
    y = random.random(len(cluster)) < random.uniform(0.1, 0.9, clusters)[cluster]
    effect = random.normal(0, 0.8, (2, clusters))[y.astype(int), cluster]
    return y, [y + effect + random.normal(0, 0.6, len(y)) for _ in "ab"], cluster


@pytest.mark.parametrize("seed", range(5))
def test_obuchowski_variances(seed):
    y, (a, b), cluster = clustered(seed, 12)
    a, b = a.round(1), b.round(1)
    result = roc(outcome=y, score={"a": a, "b": b}, cluster=cluster, cutoffs={})
    assert result["a.auc.se"] ** 2 == approx(slow.obuchowski(y, [a], cluster))
    assert result["a.vs.b.difference.se"] ** 2 == approx(slow.obuchowski(y, [a, b], cluster))


def test_clusters_of_one_row_change_nothing():
    y, scores = three_scores()
    keys = {"outcome": y, "score": scores, "cutoffs": {}, "interval": "delong"}
    plain, single = roc(**keys), roc(**keys, cluster=np.arange(len(y)))
    for name in ("a.auc.se", "a.vs.b.p", "all_equal.p"):
        assert single[name] == approx(plain[name])


def test_clustered_intervals_cover_where_naive_ones_do_not():
    truth = {"auc": norm.cdf(1 / 2**0.5), "at.x.sensitivity": norm.cdf(0.5)}
    hits = {"clustered": [], "naive": []}
    for seed in range(200):
        y, (score, _), cluster = clustered(seed)
        for design, keys in (("clustered", {"cluster": cluster}), ("naive", {})):
            result = roc(outcome=y, score=score, cutoffs={"x": 0.5}, resamples=200, **keys)
            hits[design].append(
                [result[f"{k}.low"] < v < result[f"{k}.high"] for k, v in truth.items()]
            )
    # The Monte Carlo error is 0.015.
    assert (np.mean(hits["clustered"], axis=0) > 0.905).all()
    assert (np.mean(hits["naive"], axis=0) < 0.905).all()


def test_groups_that_share_clusters_are_compared_as_dependent():
    y, (a, b), cluster = clustered(1)
    paired = roc(outcome=y, score={"a": a, "b": b}, cluster=cluster, cutoffs={})
    stacked = {"outcome": np.tile(y, 2), "score": np.r_[a, b], "cluster": np.tile(cluster, 2)}
    grouped = roc(**stacked, group=np.repeat(["a", "b"], len(y)), cutoffs={})
    assert grouped["a.vs.b.design"] == "shared clusters"
    assert grouped["a.vs.b.difference.se"] == approx(paired["a.vs.b.difference.se"], rel=0.03)


@pytest.mark.parametrize(
    "keys", [{"interval": "hanley-mcneil"}, {"proportions": "exact"}, {"permutation": True}]
)
def test_methods_for_independent_rows_refuse_clusters(keys):
    y, (a, _), cluster = clustered(0)
    with pytest.raises(InputError, match="assumes independent rows"):
        roc(outcome=y, score=a, cluster=cluster, **keys)


@pytest.mark.parametrize("paired", [True, False])
@pytest.mark.parametrize("decimals", [0, 6])
def test_the_permutation_test_holds_its_level(paired, decimals):
    def p(seed):
        random = np.random.default_rng(seed)
        y = np.arange(70) % 3 == 0
        shared = random.normal(size=70) * paired
        a, b = ((y + shared + random.normal(size=70)).round(decimals) for _ in "ab")
        samples = {
            "a": {"outcome": y, "score": a},
            "b": {"outcome": y[:50], "score": np.exp(b[:50])},
        }
        keys = {"outcome": y, "score": {"a": a, "b": np.exp(b)}} if paired else {"samples": samples}
        return roc(**keys, permutation=True, resamples=59, seed=seed, cutoffs={})[
            "a.vs.b.permutation.p"
        ]

    assert np.mean([p(seed) <= 0.1 for seed in range(250)]) == approx(0.1, abs=0.057)  # three SEs


@pytest.mark.parametrize("paired", [True, False])
def test_the_permutation_test_sees_crossing_curves_of_equal_auc(paired):
    random = np.random.default_rng(0)
    y = np.arange(400) % 2
    scores = {
        "a": random.normal(y, np.where(y, 2, 0.5)),
        "b": random.normal(y, np.where(y, 0.5, 2)),
    }
    samples = {name: {"outcome": y, "score": score} for name, score in scores.items()}
    result = roc(
        **({"outcome": y, "score": scores} if paired else {"samples": samples}),
        permutation=True,
        resamples=200,
    )
    assert result["a.vs.b.p"] > 0.05 > 0.01 > result["a.vs.b.permutation.p"]


def test_many_cases_in_few_clusters_are_a_small_group():
    y, cluster = np.repeat([1, 0], [60, 100]), np.r_[np.arange(60) // 20, np.arange(3, 103)]
    [note] = roc(outcome=y, score=np.arange(160) % 7 + y, cluster=cluster, cutoffs={}).notes
    assert "3 clusters with cases" in note.text


def test_a_result_can_go_to_another_process():
    y, scores = three_scores()
    result = roc(outcome=y, score=scores, direction=["lower", "higher", "higher"])
    copy = pickle.loads(pickle.dumps(result))
    assert copy.record() == result.record() and copy.inputs.direction == result.inputs.direction
    flagged = [
        name for name, own in copy.curves.items() if "direction" in {n.code for n in own.notes}
    ]
    assert flagged == ["a"]
