"""`model` against glm, rms and a slow bootstrap, and its equation as another analysis's score."""

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import expit, logit, ndtr, ndtri
from scipy.stats import chi2

from roc_engine import InputError, calibration, decision_curve, model, roc
from roc_engine.keys.equation import Equation, Term
from roc_engine.methods.model.likelihood_ratio import _excess
from roc_engine.stats.auc_intervals import newcombe
from roc_engine.stats.resampling import draw_counts
from roc_engine.stats.streams import Stream

KEYS = {"outcome": "y", "predictors": ["age", "log(ca)"], "added": ["stage"], "resamples": 20}


def cohort(seed=0, size=200):
    random = np.random.default_rng(seed)
    age, ca = random.normal(60, 10, size).round(), random.lognormal(3, 1, size).round(1)
    stage = random.integers(3, size=size)
    y = random.random(size) < expit(0.04 * (age - 60) + 0.8 * (np.log(ca) - 3) + 0.5 * stage - 1)
    return {"y": y.astype(int), "age": age, "ca": ca, "stage": np.array(["I", "II", "III"])[stage]}


def lists(data):
    return {name: values.tolist() for name, values in data.items()}


def test_the_asah_data_give_the_values_of_glm_and_rms(rscript):
    data = rscript("data(aSAH, package = 'pROC'); as.list(aSAH)")
    keys = {"predictors": ["age", "s100b"], "added": ["ndka"], "resamples": 2000}
    result = model(data, outcome="outcome", positive="Poor", **keys)
    names = [f"coefficient.{name}" for name in ("intercept", "age", "s100b", "ndka")]
    expected = [-3.458582637, 0.02202193602, 5.046619565, 0.03130863295]
    expected += [0.7750677507, 3.881256937, 0.04882798907]
    found = [result[name] for name in (*names, "auc", "added.statistic", "added.p")]
    assert found == pytest.approx(expected, rel=1e-9)
    assert result["corrected.auc"] == pytest.approx(0.7573, abs=0.002)
    assert result["corrected.slope"] == pytest.approx(0.899, abs=0.02)


@pytest.mark.parametrize("seed", range(3))
def test_fit_test_and_validation_are_those_of_glm(rscript, seed):
    data, new = cohort(seed), cohort(seed + 10)
    theirs = rscript(
        """
        d <- as.data.frame(input$data); new <- as.data.frame(input$new)
        d$stage <- relevel(factor(d$stage), "II")
        peak <- function(f, d) coef(glm(f, binomial, d, epsilon = 1e-14))
        fit <- function(f, d) glm(f, binomial, d, start = peak(f, d))
        base <- fit(y ~ age + log(ca), d); full <- fit(y ~ age + log(ca) + stage, d)
        new$x <- predict(full, new)
        list(table = c(t(coef(summary(full))[, -3])),
             ratio = exp(confint.default(full)["stageI", ]),
             test = unlist(anova(base, full, test = "Chisq")[2, 3:5], use.names = FALSE),
             auc = c(pROC::ci.auc(d$y, fitted(full))), base = c(pROC::auc(d$y, fitted(base))),
             new = c(pROC::auc(new$y, new$x), coef(fit(y ~ x, new))[[2]], mean(plogis(new$x))))
        """,
        {"data": lists(data), "new": lists(new)},
    )
    result = model(data, **KEYS, reference={"stage": "II"})
    terms = ("intercept", "age", "log_ca", "stage.I", "stage.III")
    names = {
        "table": [f"coefficient.{term}{part}" for term in terms for part in ("", ".se", ".p")],
        "ratio": ["odds_ratio.stage.I.low", "odds_ratio.stage.I.high"],
        "test": ["added.df", "added.statistic", "added.p"],
        "auc": ["auc.low", "auc", "auc.high"],
    }
    for part, own in names.items():
        assert [result[name] for name in own] == pytest.approx(theirs[part], rel=1e-7)
    assert result["added.gain"] == pytest.approx(theirs["auc"][1] - theirs["base"])
    calibrated = calibration(new, outcome="y", score=result.risk)
    found = [roc(new, outcome="y", score=result.risk).auc, calibrated.slope, calibrated.mean_risk]
    assert found == pytest.approx(theirs["new"], rel=1e-7)


def test_the_correction_is_that_of_rms(rscript, require_r):
    require_r("rms")
    data = cohort(4, 120)
    optimism, slope = rscript(
        """
        set.seed(1)
        fit <- rms::lrm(y ~ age + log(ca) + stage, as.data.frame(input), x = TRUE, y = TRUE)
        v <- rms::validate(fit, B = 300)
        c(v["Dxy", "optimism"] / 2, v["Slope", "index.corrected"])
        """,
        lists(data),
    )
    result = model(data, outcome="y", predictors=["age", "log(ca)", "stage"], resamples=2000)
    # Three standard errors of the two bootstraps.
    assert result["optimism"] == pytest.approx(optimism, abs=0.008)
    assert result["corrected.slope"] == pytest.approx(slope, abs=0.04)


@pytest.mark.parametrize("columns", [["age", "ca"], ["old"]])
def test_each_resample_is_refitted(columns):
    data = cohort(size=160)
    data["old"] = (data["ca"] > 20) * 1.0
    order = np.lexsort([*(data[name] for name in columns), data["y"]])
    x, y = np.array([data[name][order] for name in columns]).T, data["y"][order]

    def fit(x, y):
        design = np.c_[np.ones(len(y)), x]

        def loss(b):
            return np.logaddexp(0, design @ b).sum() - y @ design @ b

        def gradient(b):
            return (expit(design @ b) - y) @ design

        return minimize(loss, np.zeros(design.shape[1]), jac=gradient, tol=1e-10).x[1:]

    def auc(score, y):
        return np.sign(score[y == 1, None] - score[y == 0]).mean() / 2 + 0.5

    optimism, slopes, left_out, original = [], [], [], (x * fit(x, y)).sum(axis=1)
    for counts in draw_counts(Stream(7, "model"), [160], 0, 20):
        rows = np.repeat(np.arange(160), counts)
        score = (x * fit(x[rows], y[rows])).sum(axis=1)
        luck = auc(original[rows], y[rows]) - auc(original, y)
        optimism.append(auc(score[rows], y[rows]) - auc(score, y) - luck)
        left_out.append(auc(score[counts == 0], y[counts == 0]))
        slopes.append(fit(score, y)[0])
    result = model(data, outcome="y", predictors=columns, resamples=20, seed=7)
    assert result["corrected.auc"] == pytest.approx(auc(original, y) - np.mean(optimism))
    assert result["corrected.slope"] == pytest.approx(np.mean(slopes), rel=1e-5)

    apparent, corrected, z = result["auc"], result["corrected.auc"], ndtri(0.975)
    overfitting = np.clip((apparent - np.mean(left_out)) / (apparent - 0.5), 0, 1)
    weight = 0.632 / (1 - 0.368 * overfitting)
    lowest = min(corrected, (1 - weight) * apparent + weight * np.mean(left_out))
    reach = z * result["auc.se"] / (apparent * (1 - apparent))
    score = newcombe(corrected, y.sum(), (1 - y).sum(), 0.95)
    expected = (
        min(expit(logit(lowest) - reach), score.low),
        max(expit(logit(corrected) + reach), score.high),
    )
    assert (result["corrected.auc.low"], result["corrected.auc.high"]) == pytest.approx(expected)


def test_size_coverage_and_bias():
    random, found = np.random.default_rng(1), []
    for _ in range(300):
        y = random.random(300) < 0.3
        # In binormal data of variance 1, a marker's coefficient is its shift.
        data = {"y": y, "a": random.normal(0.9 * y), "noise": random.normal(size=300)}
        result = model(data, outcome="y", predictors=["a"], added=["noise"], resamples=20)
        a, noise = result["coefficient.a"], result["coefficient.noise"]
        true_auc = ndtr(0.9 * a / np.sqrt(2 * (a * a + noise * noise)))
        found.append(
            [
                result["added.p"] < 0.05,
                result["odds_ratio.a.low"] < np.exp(0.9) < result["odds_ratio.a.high"],
                result["corrected.auc.low"] < true_auc < result["corrected.auc.high"],
                result["corrected.auc"] - true_auc,
            ]
        )
    size, of_ratio, of_auc, bias = np.mean(found, axis=0)
    assert 0.02 < size < 0.085 and 0.915 < of_ratio < 0.98 and 0.92 < of_auc < 0.98
    assert abs(bias) < 0.005


@pytest.mark.parametrize("seed", range(3))
def test_a_slope_that_is_only_noise_is_not_defined(seed):
    data = cohort() | {"noise": np.random.default_rng(5).normal(size=200)}
    result = model(data, outcome="y", predictors=["noise"], added=["log(ca)"], seed=seed)
    assert "only noise" in result.reason("base.corrected.slope")
    assert 0.8 < result["corrected.slope"] < 1.1
    # This one passes the test, but some refits have a coefficient near 0.
    weak = model(
        data | {"weak": data["noise"] + 0.18 * data["y"]},
        outcome="y",
        predictors=["weak"],
        seed=seed,
    )
    assert weak["coefficient.weak.p"] < 0.05 and "swings" in weak.reason("corrected.slope")


def test_bartletts_factor_is_that_of_a_two_by_two_table():
    # Williams's (1976) factor for the G test of independence, from the table's margins.
    y, x = np.repeat([0, 1, 0, 1], [14, 3, 5, 2]), np.repeat([0, 1], [17, 7])
    williams = 1 + (24 / 19 + 24 / 5 - 1) * (24 / 17 + 24 / 7 - 1) / (6 * 24)
    risks, constant = np.full(24, y.mean()), np.ones((1, 24))
    excess = _excess(np.vstack([constant, x]), risks) - _excess(constant, risks)
    assert 1 + excess == pytest.approx(williams)


def test_a_large_bias_moves_the_interval_and_the_test():
    # In a 2 × 2 table each group's log odds has the bias (p − ½) / (n p (1 − p)).
    y, x = np.repeat([0, 1, 0, 1], [19, 1, 1, 9]), np.repeat([0, 1], [20, 10])
    bias = 0.4 / (10 * 0.09) + 0.45 / (20 * 0.0475)
    se, size = np.sqrt(1 / 19 + 2 + 1 / 9), np.log(19 * 9)
    result = model({"y": y, "x": x}, outcome="y", predictors=["x"], resamples=20)
    found = [result[f"coefficient.x{part}"] for part in ("", ".bias", ".low", ".p")]
    expected = [size, bias, size - bias - ndtri(0.975) * se, 2 * ndtr((bias - size) / se)]
    assert found == pytest.approx(expected)


def test_only_a_test_that_would_reject_too_often_is_corrected():
    plain, small = model(cohort(), **KEYS), model(cohort(size=40), **KEYS)
    assert (plain["added.bartlett"], plain["added.p"]) == (1, plain["added.uncorrected.p"])
    assert small["added.bartlett"] > 1 + 0.1 / 2**0.5
    assert small["added.p"] == pytest.approx(
        chi2.sf(small["added.statistic"] / small["added.bartlett"], 2)
    )
    assert small["added.uncorrected.p"] == pytest.approx(chi2.sf(small["added.statistic"], 2))


def test_row_order_weights_and_units_change_nothing():
    data = cohort()
    result = model(data, **KEYS)
    assert dict(model({name: values[::-1] for name, values in data.items()}, **KEYS)) == {**result}
    counts = np.arange(200) % 3
    repeated = {name: values.repeat(counts) for name, values in data.items()}
    weighted = model(data | {"w": counts}, weight="w", **KEYS)
    assert dict(weighted) == {**model(repeated, **KEYS), "excluded.weight": 0}
    dated = data | {"age": 2e10 + 1e5 * data["age"]}
    again = model(dated, **KEYS)
    for name in ("auc", "corrected.auc", "corrected.slope", "added.p", "coefficient.age.p"):
        assert again[name] == pytest.approx(result[name], rel=1e-9)
    expected = calibration(dated, outcome="y", score=again.risk).expected
    assert expected == pytest.approx(data["y"].sum(), abs=1e-6)


def test_noise_in_the_last_digits_leaves_the_equation_as_it_is():
    for seed in range(20):
        data = cohort(seed)
        noisy = data | {"ca": np.nextafter(data["ca"], np.inf)}
        assert model(noisy, **KEYS).risk == model(data, **KEYS).risk


def test_both_models_use_the_rows_that_have_every_predictor():
    data = lists(cohort())
    data["stage"][:10], data["age"][10:13] = [None] * 10, [None] * 3
    result = model(data, **KEYS)
    assert (result.n, result["excluded.added"], result["excluded.predictors"]) == (187, 10, 3)
    assert roc(data, outcome="y", score=result.risk)["excluded.score"] == 13
    assert roc(data, outcome="y", score=result["base.risk"])["excluded.score"] == 3


def test_numbers_are_a_category_if_they_have_a_reference():
    data = cohort()
    coded = data | {"stage": np.char.str_len(data["stage"]) * 1.0}
    result = model(coded, **KEYS, reference={"stage": 1})
    assert result["coefficient.stage.3"] == model(data, **KEYS)["coefficient.stage.III"]
    assert roc(coded, outcome="y", score=result.risk).auc == result.auc


D = cohort()
FIRST = np.arange(200) < 3


@pytest.mark.parametrize(
    ("change", "keys", "message"),
    [
        ({"age": D["y"] + D["age"] / 100}, {}, "`age` separates the cases from the controls"),
        ({"age": D["y"] * (D["age"] > 70)}, {}, "`age` separates"),
        ({"age": np.log(D["ca"]) + D["y"] / 100}, {}, r"together, `age`, `log\(ca\)`, `stage`"),
        (
            {"stage": np.where(D["y"] & (D["age"] > 70), "IV", D["stage"])},
            {},
            "no controls .* `IV`",
        ),
        ({"age": 3 - 2 * np.log(D["ca"])}, {}, r"`log\(ca\)` is collinear with `age`:"),
        ({"age": (D["stage"] == "II") * 1}, {}, "`stage` is collinear with `age`:"),
        ({"age": np.full(200, 0.1)}, {}, "`age` is the same in every row"),
        ({"y": FIRST}, {}, "too few events"),
        ({"y": np.zeros(200)}, {}, "too few events"),
        ({"ca": np.where(FIRST, 0, D["ca"])}, {}, "row 1, `ca` has `0`, but a logarithm"),
        ({"age": np.where(FIRST, np.inf, D["age"])}, {}, "not finite"),
        ({"stage": [f"P{i}" for i in range(200)]}, {}, "200 levels"),
        ({}, {"reference": {"stage": "IIII"}}, "Did you mean `III`"),
        ({}, {"reference": {"stag": "I"}}, "Did you mean `stage`"),
        ({}, {"added": ["log(stage)"]}, "is a category"),
        ({}, {"added": ["Age"]}, "twice"),
        ({}, {"added": "stage"}, "a list of the names"),
        ({}, {"cluster": "age"}, "independent rows"),
        ({}, {"resamples": 100_000, "limits": {"draws": 10**9}}, "past the limit"),
    ],
)
def test_what_cannot_be_fitted_is_explained(change, keys, message):
    with pytest.raises(InputError, match=message):
        model(D | change, **KEYS | keys)


def test_few_events_warn_and_failed_refits_give_no_number():
    assert not model(D, **KEYS).notes
    rare = D["stage"].astype(object)
    rare[[D["y"].argmax(), D["y"].argmin()]] = "IV"
    result = model(D | {"stage": rare}, **KEYS)
    assert result["corrected.auc"] is result["corrected.gain"] is None
    assert result["failed.resamples"] > 1 and result["base.corrected.auc"] > 0.5
    assert "penalty: firth" in result.notes[-1].advice
    assert model(cohort(size=60), **KEYS).notes[0].code == "few-events"


def test_an_equation_reads_back_whatever_its_names():
    terms = [Term('CA "125" \\ + 2 * x'), Term("log(a)", True), Term("é]", level="<40) - 1")]
    equation = Equation(-1e-12, dict(zip(terms, [1e-20, -3.0, 0.0], strict=True)), ("", "a.b"))
    assert Equation.parse(str(equation)) == equation
    assert Equation.parse("logistic(x)") is None


def test_a_typed_equation_gives_its_risks():
    score = "logistic(-1 + 0.5 * log(ca) + 0 * [stage = I] - 2 * [stage = ii] + 1 * [stage = III])"
    shifts = np.select([D["stage"] == "II", D["stage"] == "III"], [-2, 1])
    risks = expit(-1 + 0.5 * np.log(D["ca"]) + shifts)
    expected = decision_curve(outcome=D["y"], score=risks)
    assert dict(decision_curve(D, outcome="y", score=score)) == pytest.approx(dict(expected))


def test_only_rows_in_use_must_suit_the_model():
    risk, new = model(D, **KEYS).risk, lists(cohort(1))
    new["stage"][4], new["site"] = "IV", ["a"] * 5 + ["b"] * 195
    with pytest.raises(InputError, match="row 5, `stage` has `IV`, a level that the model never"):
        roc(new, outcome="y", score=risk)
    assert roc(new, outcome="y", score=risk, where={"site": "b"}).n == 195
    assert roc(new, outcome="y", score=risk, missing_codes={"stage": "IV"}).n == 199
    new["y"][4] = None
    assert roc(new, outcome="y", score=risk)["excluded.outcome"] == 1
    del new["ca"]
    with pytest.raises(InputError, match="no column `ca`"):
        roc(new, outcome="y", score=risk)
