import numpy as np
import pytest
from scipy import integrate, optimize, special, stats

from benchmarks.designs import GLMER
from data.simulate_studies import studies
from roc_engine import InputError, meta_analysis
from roc_engine.results.tolerance import agree

FOUR = {"tp": [10, 29, 37, 55], "fp": [3, 2, 0, 16], "fn": [5, 13, 6, 3], "tn": [57, 68, 26, 60]}
SPARSE = {"accuracy": (0.9, 0.97), "sds": (1.2, 1.2), "largest": 30}


@pytest.fixture(scope="module")
def glmer(rscript, require_r):
    require_r("lme4")
    return lambda tables: rscript(GLMER, {cell: list(map(int, tables[cell])) for cell in tables})


def said(result):
    return {note.code: note.text for note in result.notes}


def refusal(**keys):
    with pytest.raises(InputError) as error:
        meta_analysis(**keys)
    return str(error.value)


@pytest.mark.parametrize(
    ("tables", "boundary"), [(studies(1, 30), 0), (studies(2, 15, **SPARSE), 0), (FOUR, 1)]
)
def test_the_fit_agrees_with_glmer(glmer, tables, boundary):
    expected, result = glmer(tables), meta_analysis(**tables, interval="wald")
    assert {name: result[name] for name in expected} == pytest.approx(expected, abs=1e-4)
    assert result.boundary == boundary


def slow_loss(tables, mean, factor):
    """Minus the log of Laplace's approximation, one study at a time."""
    correct = np.column_stack([tables["tp"], tables["tn"]])
    totals = correct + np.column_stack([tables["fn"], tables["fp"]])
    loss = 0
    for y, n in zip(correct, totals, strict=True):

        def inner(u, y=y, n=n):
            return u @ u / 2 - stats.binom.logpmf(y, n, special.expit(mean + factor @ u)).sum()

        mode = optimize.minimize(inner, [0, 0])
        p = special.expit(mean + factor @ mode.x)
        loss += (
            mode.fun + np.log(np.linalg.det(np.eye(2) + factor.T * n * p * (1 - p) @ factor)) / 2
        )
    return loss


def test_the_higher_of_two_maxima_is_found():
    tables = {
        "tp": [8, 7, 6, 76, 59],
        "fp": [4, 0, 0, 14, 16],
        "fn": [24, 5, 8, 5, 131],
        "tn": [18, 48, 68, 426, 442],
    }
    # Where a search ends that starts with little variation: the mean and a root of the covariance.
    lesser_mean, lesser_factor = [0.1685, 3.3539], [[1.3379, 0.0861], [0.0861, 0.0055]]
    result = meta_analysis(**tables)
    rho, mean = result.correlation, [result["logit.sensitivity"], result["logit.specificity"]]
    sds = [[result["sd.sensitivity"]], [result["sd.specificity"]]]
    found = slow_loss(tables, mean, sds * np.array([[1, 0], [rho, (1 - rho**2) ** 0.5]]))
    assert found < slow_loss(tables, lesser_mean, np.array(lesser_factor)) - 0.01


@pytest.mark.parametrize("settings", [{}, SPARSE, {"largest": 10**8, "sds": (0.01, 2)}])
def test_the_fit_is_tight_enough_for_a_lock(settings):
    """Another order of summation stands in for another machine."""
    for seed in range(15):
        tables = studies(seed, 3 + seed, **settings)
        first = meta_analysis(**tables)
        second = meta_analysis(**{cell: counts[::-1] for cell, counts in tables.items()})
        assert "converge" not in str(said(first))
        for name in (name for name in first if not name.startswith("study.")):
            assert agree(first[name], second[name], "number"), name


def test_studies_that_agree_give_the_pooled_proportions_and_no_region():
    result = meta_analysis(
        tp=[8, 16, 40], fn=[2, 4, 10], fp=[1, 2, 5], tn=[9, 18, 45], interval="wald"
    )
    assert (result.sensitivity, result.specificity) == pytest.approx((0.8, 0.9))
    assert result["logit.sensitivity.se"] == pytest.approx((1 / 64 + 1 / 16) ** 0.5)
    # The usual log intervals of one pooled table.
    for ratio, value, variance in (
        (result.lr_positive, 8, 1 / 64 - 1 / 80 + 1 / 8 - 1 / 80),
        (result.lr_negative, 2 / 9, 1 / 16 - 1 / 80 + 1 / 72 - 1 / 80),
        (result.odds_ratio, 36, 1 / 64 + 1 / 16 + 1 / 8 + 1 / 72),
    ):
        limits = np.exp(stats.norm.interval(0.95, np.log(value), variance**0.5))
        assert (ratio, ratio.low, ratio.high) == pytest.approx((value, *limits))
    assert result.correlation is None and result["prediction.sensitivity.low"] is None
    assert "is estimated as 0" in said(result)["boundary"]
    assert result.record().series == {"confidence": {}, "prediction": {}}


def test_the_regions_reach_as_far_as_their_formula_says():
    result = meta_analysis(**studies(1, 30), level=0.9, interval="wald")
    series, radius = result.record().series, (2 * stats.f.ppf(0.9, 2, 28)) ** 0.5
    for kind, between in (("confidence", 0), ("prediction", 1)):
        outline = special.logit([series[kind]["y"], 1 - np.array(series[kind]["x"])])
        for logits, name in zip(outline, ("sensitivity", "specificity"), strict=True):
            spread = np.hypot(result[f"logit.{name}.se"], between * result[f"sd.{name}"])
            assert logits.max() - result[f"logit.{name}"] == pytest.approx(radius * spread, 1e-3)
        assert np.corrcoef(outline)[0, 1] * result.correlation > 0


def test_what_cannot_be_fitted_is_said_and_keeps_its_names():
    two = meta_analysis(**{cell: counts[:2] for cell, counts in FOUR.items()})
    assert two.sensitivity is None and "at least 3 studies" in said(two)["no-summary"]
    assert two["study.2.sensitivity"] == 29 / 42
    perfect = meta_analysis(**FOUR | {"fp": [0] * 4})
    assert "specificity of 100%" in perfect.reason("lr_positive")
    assert list(perfect) == list(meta_analysis(**FOUR)) and set(two) < set(perfect)


def test_a_measure_that_is_fitted_alone_agrees_with_glmer(glmer, rscript):
    expected = rscript(
        """
        rows <- data.frame(input, study = 1:4)
        fit <- lme4::glmer(cbind(tp, fn) ~ (1 | study), rows, binomial,
                           control = lme4::glmerControl("bobyqa", tolPwrss = 1e-13))
        c(lme4::fixef(fit), sqrt(vcov(fit)[1]), lme4::getME(fit, "theta"))
        """,
        FOUR,
    )
    result = meta_analysis(**FOUR | {"fp": [0] * 4}, interval="wald")
    names = "logit.sensitivity", "logit.sensitivity.se", "sd.sensitivity"
    assert [result[name] for name in names] == pytest.approx(expected, abs=1e-4)


def test_a_study_of_cases_alone_counts_towards_sensitivity(glmer):
    tables = studies(3, 12)
    tables["fp"][0] = tables["tn"][0] = 0
    result = meta_analysis(**tables)
    assert result.reason("study.1.specificity") == "the study has no controls"
    assert result["logit.sensitivity"] == pytest.approx(
        glmer(tables)["logit.sensitivity"], abs=1e-4
    )


def test_every_row_is_a_study_whatever_its_name():
    result = meta_analysis(FOUR | {"by": ["Li 2020", "Li 2020", None, "?"]}, study="by")
    names = [name for name in result if name.startswith("study.") and name.endswith(".tp")]
    assert names == ["study.Li_2020.tp", "study.Li_2020_2.tp", "study.3.tp", "study.4.tp"]
    assert any("(Li 2020)" in note.advice for note in result.notes)
    assert result.sensitivity == meta_analysis(**FOUR).sensitivity


def test_a_list_of_names_is_no_list_of_columns():
    assert meta_analysis(**FOUR, study=["A", "B", "C", "D"])["study.C.tp"] == 37
    assert "no rows" in refusal(tp=[], fp=[], fn=[], tn=[])


def test_what_is_no_table_of_counts_is_refused():
    assert "row 3, `fp` has `0.5`, but a count" in refusal(**FOUR | {"fp": [3, 2, 0.5, 16]})
    assert "`-3`, but a count" in refusal(**FOUR | {"fp": [-3, 2, 0, 16]})
    assert "`fp` has 3 values, but `tp` has 4" in refusal(**FOUR | {"fp": [3, 2, 0]})
    assert "`tn` needs a list" in refusal(**FOUR | {"tn": None})
    assert "both sources" in refusal(**FOUR, data=FOUR)
    assert "nobody" in refusal(**{cell: [*counts, 0] for cell, counts in FOUR.items()})
    assert "row of totals" in refusal(**{c: [*counts, sum(counts)] for c, counts in FOUR.items()})
    assert "row of totals" in refusal(data=FOUR | {"by": ["A", "B", "C", "Total:"]}, study="by")
    assert "If each row is a person" in refusal(**{cell: [1] * 10_001 for cell in FOUR})


def test_a_list_of_columns_as_names_is_explained():
    data = FOUR | {"author": list("ABCD"), "year": [1, 2, 3, 4]}
    assert "give one column, as in `study: author`" in refusal(data=data, study=["author", "year"])
    assert meta_analysis(data, study=list("WXYZ"))["study.Y.tp"] == 37


def test_very_large_studies_give_the_t_interval_of_their_logits():
    tables = studies(4, 6, largest=10**7)
    logits = np.log(tables["tp"] / tables["fn"])
    result, expected = meta_analysis(**tables), stats.ttest_1samp(logits, 0).confidence_interval()
    limits = [result[f"logit.sensitivity.{side}"] for side in ("low", "high")]
    assert limits == pytest.approx(expected, abs=1e-4)


LOPSIDED = {
    "tp": [20, 31, 18, 40, 25, 33, 12, 28, 45, 19],
    "fn": [4, 2, 7, 3, 9, 1, 5, 6, 2, 8],
    "fp": [0, 0, 0, 0, 0, 0, 0, 0, 9, 14],
    "tn": [60, 45, 80, 52, 70, 38, 66, 90, 51, 60],
}


def test_a_sparse_measure_has_the_maximum_of_its_exact_likelihood():
    def likelihood(tn, fp, mean, sd):
        def density(z):
            return (
                np.exp(-z * z / 2)
                * special.expit(mean + sd * z) ** tn
                * special.expit(-mean - sd * z) ** fp
            )

        return integrate.quad(density, -8, 8, points=[-mean / sd], epsabs=0)[0]

    def loss(parameters):
        counts = zip(LOPSIDED["tn"], LOPSIDED["fp"], strict=True)
        return -sum(np.log(likelihood(*own, *parameters)) for own in counts)

    exact, result = optimize.minimize(loss, [7, 4]).x, meta_analysis(**LOPSIDED)
    assert [result["logit.specificity"], result["sd.specificity"]] == pytest.approx(exact, abs=2e-3)
    alone = meta_analysis(**LOPSIDED | {"fp": [0] * 10})
    assert result.sensitivity == alone.sensitivity and "sparse" in result.reason("correlation")
    assert "fitted separately" in said(result)["sparse"]


def test_no_ratio_rests_on_a_rate_that_the_studies_cannot_show():
    result = meta_analysis(**LOPSIDED)
    assert (1 - result.specificity) * result.controls < 0.5
    for name in ("lr_positive", "odds_ratio"):
        assert "rate of false positives too low" in result.reason(name)
    assert result.lr_negative == pytest.approx((1 - result.sensitivity) / result.specificity)
