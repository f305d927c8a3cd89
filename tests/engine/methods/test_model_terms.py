"""Splines and interactions against rms, Firth's penalty against brglm2, and an existing model."""

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import expit, logit

from roc_engine import InputError, calibration, model, roc
from roc_engine.keys.equation import Equation, Term
from roc_engine.methods.model.splines import default_knots
from roc_engine.stats.resampling import draw_counts
from roc_engine.stats.streams import Stream
from tests.engine.methods.test_model import cohort, lists

D = cohort(size=400)
KEYS = {"outcome": "y", "resamples": 20}


def test_splines_and_interactions_are_those_of_rms(rscript, require_r):
    require_r("rms")
    new = cohort(3)
    theirs = rscript(
        """
        suppressMessages(library(rms))
        d <- as.data.frame(input$data); d$l <- log(d$ca)
        fit <- lrm(y ~ rcs(age, c(45, 55, 65, 75)) * stage + l * stage, d, eps = 1e-12, maxit = 50)
        tests <- anova(fit)
        row <- function(start) unname(tests[which(startsWith(rownames(tests), start))[1], ])
        ratio <- function(a, b) with(contrast(fit, a, b), unname(exp(c(Contrast, Lower, Upper))))
        at <- function(age = 62, stage = "I", ca = 20) list(age = age, stage = stage, l = log(ca))
        list(tests = c(row("age "), row(" Nonlinear"), row("stage "), row("age * stage")),
             spline = unname(coef(fit)[2:4]),
             ratios = c(ratio(at(75, "III"), at(62, "III")),
                        ratio(at(stage = "II"), at()), ratio(at(ca = 40), at())),
             risks = unname(plogis(predict(fit, transform(as.data.frame(input$new), l = log(ca))))))
        """,
        {"data": lists(D), "new": lists(new)},
    )
    listed = ["spline(age, 45, 55, 65, 75)", "stage", "log(ca)", "age:stage", "stage:log(ca)"]
    result = model(D, predictors=listed, at={"age": 62, "ca": 20}, per={"ca": 2}, **KEYS)
    tests = ("age", "age.nonlinear", "stage", "age_stage")
    ratios = ("age.III.knot.4", "stage.II", "log_ca")
    names = {
        "tests": [f"term.{test}.{part}" for test in tests for part in ("statistic", "df", "p")],
        "spline": [f"coefficient.age.{number}" for number in (1, 2, 3)],
        "ratios": [f"odds_ratio.{name}{end}" for name in ratios for end in ("", ".low", ".high")],
    }
    for part, own in names.items():
        assert [result[name] for name in own] == pytest.approx(theirs[part], rel=1e-5, abs=1e-9)
    applied = calibration(new, outcome="y", score=str(result.risk))
    assert applied.samples[0].scores == pytest.approx(theirs["risks"], rel=1e-6)
    curve = result.record(["curve"]).series["term.age.III.curve"]
    assert np.exp([curve[end][-1] for end in ("y", "low", "high")]) == pytest.approx(
        theirs["ratios"][:3], rel=1e-5
    )


@pytest.mark.parametrize("seed", range(20))
def test_default_knots_are_near_the_quantiles_and_are_nobodys_value(seed):
    random = np.random.default_rng(seed)
    size, fewest = int(random.choice([60, 200, 3000])), int(random.choice([5, 11]))
    values = np.sort(random.lognormal(random.normal(0, 4), 1, size))
    knots = default_knots(values, 4, fewest)
    below = np.searchsorted(values, knots)
    assert not np.isin(knots, values).any() and fewest <= below[0] < below[-1] <= size - fewest
    expected = np.clip(np.array([0.05, 0.35, 0.65, 0.95]) * size, 1.5 * fewest, size - 1.5 * fewest)
    assert below == pytest.approx(expected, abs=max(fewest, size / 100 + 2))
    # Moving the most extreme people changes nothing.
    values[:3], values[-3:] = 0, 1e12
    assert default_knots(values, 4, fewest) == knots


def test_the_knots_of_one_result_can_be_given_to_another():
    result = model(D, predictors=["spline(log(ca))", "age", "age:ca"], **KEYS)
    stated = result.inputs.settled_by(result)
    other = model(cohort(5), predictors=stated.predictors, at=stated.at, **KEYS)
    settings = [name for name in result if name.startswith("term.") and ".knot." in name]
    settings += ["term.age.at", "term.log_ca.at"]
    assert len(settings) == 6 and all(other[name] == result[name] for name in settings)


def test_imputed_sets_repeat_people_and_so_bring_no_knot_nearer_to_them():
    data = cohort(size=80) | {"ca": np.random.default_rng(1).lognormal(size=80)}
    sets = {name: np.tile(own, 20) for name, own in data.items()} | {"m": np.arange(1600) // 80 + 1}
    result = model(sets, predictors=["spline(ca)"], imputation="m", **KEYS)
    knots, ordered = [result[f"term.ca.knot.{at}"] for at in (1, 2, 3, 4)], np.sort(data["ca"])
    assert not np.isin(knots, ordered).any() and ordered[4] <= knots[0] < knots[3] <= ordered[-5]


def test_per_is_the_same_as_another_unit():
    result = model(D, predictors=["age", "log(ca)"], per={"age": 10, "ca": 2}, **KEYS)
    scaled = model(
        D | {"age": D["age"] / 10, "ca": np.log2(D["ca"])}, predictors=["age", "ca"], **KEYS
    )
    for ours, theirs in (("age", "age"), ("log_ca.low", "ca.low")):
        assert result[f"odds_ratio.{ours}"] == pytest.approx(scaled[f"odds_ratio.{theirs}"])


def separated():
    data = cohort(size=80)
    return data | {"stage": np.where(data["y"] & (data["age"] > 62), "IV", data["stage"])}


def test_firths_penalty_is_that_of_brglm2(rscript, require_r):
    require_r("brglm2")
    data, listed = separated(), ["age", "log(ca)", "stage"]
    with pytest.raises(InputError, match="add `penalty: firth`"):
        model(data, predictors=listed, **KEYS)
    theirs = rscript(
        """
        fit <- glm(y ~ age + log(ca) + stage, binomial, as.data.frame(input),
                   method = brglm2::brglmFit, type = "AS_mean", epsilon = 1e-12, maxit = 1000)
        c(t(coef(summary(fit))[-1, -3]))
        """,
        lists(data),
    )
    result = model(data, predictors=listed, penalty="firth", **KEYS)
    terms = ("age", "log_ca", "stage.II", "stage.III", "stage.IV")
    found = [result[f"coefficient.{term}{part}"] for term in terms for part in ("", ".se", ".p")]
    assert found == pytest.approx(theirs, rel=1e-7)
    assert result.samples[0].scores.mean() == pytest.approx(data["y"].mean())


def test_the_penalized_test_and_bootstrap_are_those_of_a_slow_fit():
    data = cohort(size=50)
    order = np.lexsort([data["age"], data["ca"], data["y"]])
    x = np.c_[np.ones(50), data["age"] / 10 - 6, np.log(data["ca"]) - 3][order]
    y = data["y"][order]

    def fit(x, y, free=3):
        def deviance(b):
            p = expit(x[:, :free] @ b)
            penalty = np.linalg.slogdet(x.T * (p * (1 - p)) @ x)[1]
            return -2 * np.log(np.where(y, p, 1 - p)).sum() - penalty

        return minimize(deviance, np.zeros(free), tol=1e-9)

    def auc(score, y):
        return np.sign(score[y == 1, None] - score[y == 0]).mean() / 2 + 0.5

    original, optimism = x @ fit(x, y).x, []
    for counts in draw_counts(Stream(1, "model"), [50], 0, 20):
        rows = np.repeat(np.arange(50), counts)
        score = x @ fit(x[rows], y[rows]).x
        luck = auc(original[rows], y[rows]) - auc(original, y)
        optimism.append(auc(score[rows], y[rows]) - auc(score, y) - luck)
    result = model(data, predictors=["age"], added=["log(ca)"], penalty="firth", **KEYS)
    assert result["added.statistic"] == pytest.approx(fit(x, y, 2).fun - fit(x, y).fun)
    assert result["optimism"] == pytest.approx(np.mean(optimism))


def test_an_existing_model_enters_as_its_log_odds():
    old = model(cohort(1), predictors=["spline(age, 3)", "stage"], **KEYS)
    data = {name: values[D["stage"] != "III"] for name, values in D.items()}
    column = logit(calibration(data, outcome="y", score=old.risk).samples[0].scores)
    plain = model(data | {"existing": column}, predictors=["existing"], added=["stage"], **KEYS)
    result = model(data, predictors=[old.risk], added=["stage"], **KEYS)
    for name in ("coefficient.existing", "coefficient.intercept", "added.p", "corrected.auc"):
        assert result[name] == pytest.approx(plain[name])
    assert np.sort(result.samples[0].scores) == pytest.approx(np.sort(plain.samples[0].scores))
    with pytest.raises(InputError, match="`III`, a level that the model never saw"):
        roc(D, outcome="y", score=result.risk)
    with pytest.raises(InputError, match="fitted to some or all of these people"):
        model(cohort(1), predictors=[str(old.risk)], **KEYS)


def test_an_equation_of_products_and_knots_reads_back():
    cube, level = Term("a * b", knot=-2.5), Term("max", level="x, 0)^3")
    terms = [cube, cube._replace(times=level), Term("c", True, knot=1e-07, times=cube)]
    equation = Equation(1.0, dict(zip(terms, [1e-20, -3.0, 2.0], strict=True)))
    assert Equation.parse(str(equation)) == equation


def test_a_column_may_have_a_colon():
    result = model(D | {"ca:age": D["ca"] / D["age"]}, predictors=["age", "ca:age"], **KEYS)
    assert Equation.parse(result.risk).columns == ["age", "ca:age"]


@pytest.mark.parametrize(
    ("listed", "keys", "message"),
    [
        (["spline(stage)"], {}, "is a category, so it has no spline"),
        (["spline(age, 2)"], {}, "3 to 7 knots"),
        (["spline(age, 60, 50, 70)"], {}, "from the lowest up"),
        (["spline(age, 50, 200, 300)"], {}, "0 of the rows between its knots 200 and 300"),
        (["spline(log(ca), -1, 2, 3)"], {}, "above 0"),
        (["spline(grade)"], {}, "too few different values"),
        (["spline(grade, 0, 0.5, 1.5, 2)"], {}, "too few different values"),
        (["age", "spline(age)"], {}, "twice"),
        (["age", "ca", "age:ca", "ca:age"], {}, "twice"),
        (["age", "age:stage"], {}, "list each of its two predictors"),
        (["age", "age:age"], {}, "needs two predictors"),
        (["age", "ca", "age:log(ca)"], {}, "Write `age:ca`"),
        (["age", "age:ca"], {"added": ["ca"]}, "only in `added`"),
        (["stage", "late", "stage:late"], {}, "nobody has one of the combinations"),
        (["stage"], {"per": {"stage": 2}}, "no `per`"),
        (["spline(age)"], {"per": {"age": 2}}, "no one odds ratio"),
        (["log(ca)"], {"per": {"ca": 0.5}}, "a ratio above 1"),
        (["age"], {"per": {"agee": 2}}, "Did you mean `age`"),
        (["age"], {"at": {"age": 50}}, "in no spline or interaction"),
    ],
)
def test_a_term_that_makes_no_sense_is_explained(listed, keys, message):
    data = D | {"grade": np.arange(400) % 3, "late": (D["stage"] != "I") * 1}
    with pytest.raises(InputError, match=message):
        model(data, predictors=listed, **KEYS, **keys)


def test_many_rows_are_refitted_as_a_few_are(monkeypatch):
    """Large data are fitted in blocks of rows, a resample at a time, on several threads."""
    usual = model(D, predictors=["age", "log(ca)"], **KEYS)
    monkeypatch.setattr("roc_engine.stats.logistic._BLOCK", 64)
    monkeypatch.setattr("roc_engine.methods.model.optimism._ROWS_AT_ONCE", 1)
    monkeypatch.setattr("roc_engine.stats.threads.THREADED_FROM", 0)
    again = model(D, predictors=["age", "log(ca)"], **KEYS)
    for name in ("coefficient.age", "optimism", "corrected.slope", "corrected.auc.low"):
        assert again[name] == pytest.approx(usual[name], rel=1e-9)


def test_complete_separation_has_a_penalized_fit_and_no_slope():
    result = model(
        D | {"x": D["y"] * 3 + D["age"] / 100}, predictors=["x"], penalty="firth", **KEYS
    )
    assert result.auc == 1 and 1 < result["odds_ratio.x.low"] < result["odds_ratio.x.high"] < np.inf
    assert "separate the cases" in result.reason("corrected.slope")
