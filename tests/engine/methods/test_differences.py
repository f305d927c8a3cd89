"""Differences in sensitivity, specificity and predictive values."""

import numpy as np
import pytest
from scipy.stats import binom, norm

from roc_engine import InputError, accuracy, roc
from roc_engine.stats import differences
from roc_engine.tables.file import DataFile

MEASURES = ("sensitivity", "specificity", "ppv", "npv")


def weiner(**keys):
    """Weiner et al. (1979): chest pain and an exercise test for coronary disease."""
    data = {
        "y": [0, 0, 0, 0, 1, 1, 1, 1],
        "pain": [0, 0, 1, 1, 0, 0, 1, 1],
        "exercise": [0, 1, 0, 1, 0, 1, 0, 1],
        "n": [151, 46, 44, 22, 25, 29, 81, 473],
    }
    return accuracy(data, outcome="y", test=["pain", "exercise"], weight="n", **keys)


def test_weiners_counts():
    pair = weiner().comparisons["pain", "exercise"]
    assert (pair["design"], pair["n"]) == ("paired", 871)
    assert pair["sensitivity.difference"] == pytest.approx(52 / 608)
    assert pair["sensitivity.p"] == pytest.approx(7.293567965e-7, rel=1e-9)
    assert pair["sensitivity.difference.low"] == pytest.approx(0.05278115291, rel=1e-9)
    assert pair["sensitivity.difference.high"] == pytest.approx(0.1196552603, rel=1e-9)
    for name, statistic in (("ppv", 0.8070579210), ("npv", 22.50225408)):  # from DTComPair
        assert norm.isf(pair[f"{name}.p"] / 2) ** 2 == pytest.approx(statistic, rel=1e-9)


@pytest.mark.parametrize(
    ("counts", "limits"),
    [
        ((0, 0, 10), (-0.2775328, 0.2775328)),
        ((0, 5, 20), (-0.4687009, -0.0485936)),
        ((7, 0, 7), (0.2913389, 1)),
        ((3, 12, 40), (-0.4018093, -0.0388829)),
        ((1, 1, 2), (-0.8109376, 0.8109376)),
    ],
)
def test_tangos_interval_is_that_of_propcis(counts, limits):
    assert differences.tango(*counts, 0.95)[:2] == pytest.approx(limits, abs=3e-7)


def test_newcombes_published_example():
    """56 of 70 against 48 of 80, in Newcombe (1998)."""
    data = {"y": [1, 1, 0] * 2, "t": [1, 0, 0] * 2, "g": [*"aaabbb"], "n": [56, 14, 9, 48, 32, 9]}
    result = accuracy(data, outcome="y", test="t", group="g", weight="n")
    limits = [result[f"a.vs.b.sensitivity.difference.{end}"] for end in ("low", "high")]
    assert limits == pytest.approx([0.0524, 0.3339], abs=5e-5)


def test_exact_tests_are_those_of_r(rscript):
    random = np.random.default_rng(0)
    tables = [random.integers([1, 0, 0, 1], top) for top in (3, 10, 60, 900) * 25]
    tables = [table.tolist() for table in tables] + [[50_200, 49_800, 49_700, 50_300]]
    theirs = rscript(
        "lapply(input, function(x) c(binom.test(x[1], x[1] + x[2])$p.value,"
        " fisher.test(matrix(x, 2), conf.int = FALSE)$p.value))",
        tables,
    )
    for (a, b, c, d), expected in zip(tables, theirs, strict=True):
        ours = differences.mcnemar_p(a, b), differences.fisher_p((a, b), (c, d))
        assert ours == pytest.approx(expected, rel=1e-9, abs=1e-300)


def two_tests(random, cases, controls, shifts=(1.5, 1.5), size=1):
    """Correlated results, in clusters of `size` that share an outcome and part of their noise."""
    y = np.repeat([1, 0], [cases, controls]).repeat(size)
    shared = random.normal(size=len(y))
    noise = [random.normal(size=cases + controls).repeat(size) for _ in shifts]
    tests = [
        shift * y + (shared + own) / 2**0.5 > 0.7 for shift, own in zip(shifts, noise, strict=True)
    ]
    return y, *tests


def test_clustered_differences_are_those_of_geepack(rscript, require_r):
    require_r("geepack")
    random = np.random.default_rng(1)
    y, a, b = two_tests(random, 150, 150, (1.6, 1.2))
    cluster = random.integers(0, 12, 300)  # so large that each counts in every measure
    ours = accuracy(outcome=y, test={"a": a, "b": b}, cluster=cluster, resamples=20)
    theirs = rscript(
        """long <- with(input, data.frame(y, id = cluster, t = c(a, b), a = rep(1:0, each = 300)))
        long <- long[order(long$id), ]
        lapply(with(long, list(y == 1, y == 0, t == 1, t == 0)), function(rows) {
          fit <- geepack::geeglm(I(0 + (y == t)) ~ a, id = id, data = long[rows, ])
          unlist(summary(fit)$coefficients[2, 1:2], use.names = FALSE)
        })""",
        {
            "y": y.tolist(),
            "a": (a + 0).tolist(),
            "b": (b + 0).tolist(),
            "cluster": cluster.tolist(),
        },
    )
    for name, (difference, se) in zip(MEASURES, theirs, strict=True):
        reach = 2.200985160091638 * se * (12 / 11) ** 0.5  # t with 11 degrees of freedom
        assert ours[f"a.vs.b.{name}.difference"] == pytest.approx(difference)
        assert ours[f"a.vs.b.{name}.difference.high"] == pytest.approx(difference + reach)


def true_measures(shift, prevalence):
    hit, alarm = norm.sf(0.7 - shift), norm.sf(0.7)
    tp, fp = prevalence * hit, (1 - prevalence) * alarm
    return np.array([hit, 1 - alarm, tp / (tp + fp), (1 - prevalence - fp) / (1 - tp - fp)])


def simulated(design, shifts, repeats, prevalence=None, size=1, people=150):
    """For each measure, how often p is below 0.05, and how often the interval covers."""
    random, found = np.random.default_rng(2), []
    truth = np.subtract(*(true_measures(shift, prevalence or 0.4) for shift in shifts))
    for _ in range(repeats):
        sizes = random.binomial(people, 0.4, 2)
        y, a, b = two_tests(random, sizes[0], people - sizes[0], shifts, size)
        keys = {"outcome": y, "test": {"a": a, "b": b}}
        if design == "unpaired":
            z, _, b = two_tests(random, sizes[1], people - sizes[1], shifts, size)
            keys = {"outcome": np.r_[y, z], "test": np.r_[a, b]}
            keys["group"] = np.repeat(["a", "b"], len(y))
        if size > 1:
            keys |= {"cluster": np.arange(len(keys["outcome"])) // size, "resamples": 20}
        pair = accuracy(**keys, prevalence=prevalence).comparisons["a", "b"]
        parts = ("p", "difference.low", "difference.high")
        found.append([[pair[f"{name}.{part}"] for name in MEASURES] for part in parts])
    p, low, high = np.array(found, float).transpose(1, 0, 2)
    return (p < 0.05).mean(axis=0), ((low <= truth) & (truth <= high)).mean(axis=0)


@pytest.mark.parametrize("design", ["paired", "unpaired"])
@pytest.mark.parametrize("keys", [{}, {"prevalence": 0.1}, {"size": 3, "prevalence": 0.1}])
def test_size_and_coverage(design, keys):
    rejected, _ = simulated(design, (1.5, 1.5), 300, **keys)
    assert rejected.max() <= binom.ppf(0.999, 300, 0.05) / 300 and rejected.mean() > 0.02
    _, covered = simulated(design, (1.8, 1.2), 300, **keys)
    assert covered.min() >= binom.ppf(0.001, 300, 0.95) / 300 and covered.mean() < 0.98


def scores(seed=3, rows=200):
    random = np.random.default_rng(seed)
    y = np.arange(rows) % 2
    return y, random.normal(y).round(1), random.normal(-y).round(1)


def test_a_cutoff_is_compared_as_the_yes_no_test_that_it_makes():
    y, a, b = scores()
    cutoffs = {"x": {"a": 0.5, "b": -0.3}, "alone": {"a": 1}}
    curves = roc(outcome=y, score={"a": a, "b": b}, direction=["higher", "lower"], cutoffs=cutoffs)
    tests = accuracy(outcome=y, test={"a": a >= 0.5, "b": b <= -0.3}).comparisons["a", "b"]
    for name in set(tests) - {"n", "design"}:
        assert curves[f"a.vs.b.at.x.{name}"] == tests[name]
    assert "a.vs.b.at.alone.sensitivity.p" not in curves


def test_pairwise_differences_use_the_shared_rows():
    y, a, b = scores()
    a[:30], b[20:50] = np.nan, np.nan
    keys = {"outcome": y, "score": {"a": a, "b": b}, "cutoffs": {"x": 0}}
    own, shared = (roc(**keys, missing=missing) for missing in ("pairwise", "complete"))
    assert own["a.at.x.sensitivity"] != shared["a.at.x.sensitivity"]
    assert dict(own.comparisons["a", "b"]) == dict(shared.comparisons["a", "b"])


def test_holm_adjusts_each_measure_over_the_pairs():
    y, a, b = scores()
    result = accuracy(outcome=y, test={"a": a > 0, "b": a > 0.3, "c": b < -0.8})
    pairs = sorted(result.comparisons.values(), key=lambda pair: pair["sensitivity.p"])
    assert pairs[0]["sensitivity.p_holm"] == 3 * pairs[0]["sensitivity.p"]


def test_what_cannot_be_tested_says_why():
    y, a, _ = scores()
    same = accuracy(outcome=y, test={"a": a > 0, "b": a > 0, "never": a > 99})
    assert same["a.vs.b.sensitivity.p"] == 1
    assert "variance" in same.reason("a.vs.b.ppv.p")
    assert "nobody tests positive" in same.reason("a.vs.never.ppv.difference")
    rows = "".join(f"{y[i]},{a[i]},{'ab'[i < 6]}\n" for i in range(200))
    data = DataFile("study.csv", f"y,x,g\n{rows}".encode())
    private = roc(data, outcome="y", score="x", group="g", smallest_group=5).record()
    # Three cases and three controls are too few to show, alone or in a difference.
    assert not [name for name in private.values if name.startswith("b.") or ".vs." in name]
    assert "group-left-out" in {note.code for note in private.notes}


def test_each_test_may_have_its_own_words():
    data = {"y": [1, 1, 0, 0], "scan": ["seen", "seen", "clear", "seen"], "swab": [*"+--+"]}
    keys = {"outcome": "y", "test": ["scan", "swab"]}
    result = accuracy(data, **keys, test_positive={"scan": "seen", "swab": "+"})
    assert result["scan.vs.swab.sensitivity.difference"] == 0.5
    with pytest.raises(InputError, match="names `seen`"):
        accuracy(data, **keys, test_positive="seen")
