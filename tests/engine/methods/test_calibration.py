import numpy as np
import pytest

from roc_engine import InputError, calibration, simulate

GLM = """
y <- input$outcome; x <- qlogis(input$score); tight <- glm.control(1e-14, 100)
refit <- function(model) update(model, start = coef(model))
line <- refit(glm(y ~ x, binomial, control = tight))
shift <- refit(glm(y ~ 1, binomial, offset = x, control = tight))
knots <- round(quantile(x, input$quantiles), 1)
smooth <- refit(glm(y ~ splines::ns(x, knots = knots[-c(1, length(knots))],
                                    Boundary.knots = range(knots)), binomial, control = tight))
at <- predict(smooth, data.frame(x = qlogis(input$grid)), se.fit = TRUE)
sums <- rowsum(model.matrix(line) * (y - fitted(line)), input$cluster)
sandwich <- vcov(line) %*% crossprod(sums) %*% vcov(line) * nrow(sums) / (nrow(sums) - 1)
robust <- vcov(shift) * sqrt(sum((y - fitted(shift))^2) * length(y) / (length(y) - 1))
list(robust = coef(shift) + qnorm(c(0.025, 0.975)) * c(robust),
     by_t = coef(line)[2] + qt(0.975, nrow(sums) - 1) * sqrt(sandwich[2, 2]),
     slope = c(coef(line)[2], confint.default(line)[2, ]),
     joint_intercept = c(coef(line)[1], confint.default(line)[1, ]),
     intercept = c(coef(shift), confint.default(shift)), clustered = sqrt(sandwich[2, 2]),
     y = unname(plogis(at$fit)), low = unname(plogis(at$fit - qnorm(0.975) * at$se.fit)))
"""


def risks(seed=1, **keys):
    defaults = {"seed": seed, "n": 300, "prevalence": 0.3, "auc": 0.8, "distribution": "risk"}
    return simulate(**defaults | keys).values()


def bins(result, name):
    return [result[f"bin.{number}.{name}"] for number in range(1, result.bins + 1)]


@pytest.mark.parametrize(
    ("keys", "quantiles"),
    [
        ({"slope": 0.6, "intercept": -0.4}, [0.1, 0.5, 0.9]),
        ({"n": 900, "slope": 0.4, "intercept": 4}, [0.05, 0.35, 0.65, 0.95]),
    ],
)
def test_the_fits_are_those_of_glm(rscript, keys, quantiles):
    outcome, score = risks(**keys)
    cluster = np.arange(len(score)) // 7
    result = calibration(outcome=outcome, score=score, robust=False)
    smooth = result.record().series["smooth"]
    columns = {"outcome": outcome, "score": score, "cluster": cluster}
    data = {name: column.tolist() for name, column in columns.items()}
    expected = rscript(GLM, data | {"grid": smooth["x"], "quantiles": quantiles})
    for name in ("slope", "intercept", "joint_intercept"):
        found = getattr(result, name)
        assert [found, found.low, found.high] == pytest.approx(expected[name], abs=1e-8)
    assert smooth["y"] == pytest.approx(expected["y"], abs=1e-8)
    assert smooth["low"] == pytest.approx(expected["low"], abs=1e-8)
    clustered, default = calibration(**columns).slope, calibration(outcome=outcome, score=score)
    assert [clustered.se, clustered.high] == pytest.approx(
        [expected["clustered"], expected["by_t"]], abs=1e-8
    )
    assert [default.intercept.low, default.intercept.high] == pytest.approx(expected["robust"])
    assert default.slope.low == result.slope.low


@pytest.mark.parametrize("copies", [1, 3])
def test_the_intervals_cover(copies):
    keys = {"slope": 1, "sizes": "random", "n": 400}
    _, population = risks(0, **keys | {"n": 400_000})
    truths = {"brier": np.mean(population * (1 - population)), "observed_expected": 1}
    truths |= {"slope": 1, "intercept": 0}
    covered = dict.fromkeys([*truths, "bin"], 0)
    cluster = np.arange(400).repeat(copies) if copies > 1 else None
    for seed in range(1, 301):
        outcome, score = (column.repeat(copies) for column in risks(seed, **keys))
        result = calibration(outcome=outcome, score=score, cluster=cluster, bins=3)
        for name, truth in truths.items():
            covered[name] += result[f"{name}.low"] <= truth <= result[f"{name}.high"]
        predicted = result["bin.2.predicted"]
        covered["bin"] += result["bin.2.observed.low"] <= predicted <= result["bin.2.observed.high"]
    # Three Monte Carlo errors of 300 studies.
    assert covered == pytest.approx(dict.fromkeys(covered, 285), abs=11)


def test_bins_keep_ties_whole_and_hold_five_rows():
    score = np.repeat([0.1, 0.2, 0.3, 0.4, 0.9], [50, 2, 8, 38, 2])
    result = calibration(outcome=np.arange(100) % 2, score=score)
    assert bins(result, "n") == [50, 10, 40]
    assert bins(result, "predicted") == pytest.approx([0.1, 0.28, 0.425])
    assert bins(result, "cases") == [25, 5, 20]


def test_a_large_tie_at_the_top_does_not_swallow_the_rest():
    result = calibration(outcome=np.arange(100) % 2, score=np.repeat([0.1, 0.8], [7, 93]))
    assert bins(result, "n") == [7, 93]


def test_row_order_and_weights_change_nothing():
    outcome, score = risks(round=2)
    weight, cluster = np.arange(300) % 3 + 1, np.arange(300) % 40
    columns = {"outcome": outcome, "score": score, "cluster": cluster}
    repeated = calibration(**{name: column.repeat(weight) for name, column in columns.items()})
    turned = calibration(**{name: c[::-1] for name, c in columns.items()}, weight=weight[::-1])
    record = turned.record()
    assert record.values.pop("excluded.weight").value == 0
    assert record == repeated.record()


def test_certain_risks_that_prove_right_are_the_limit_of_nearly_certain_ones():
    outcome, score = risks()
    outcome = np.r_[outcome, 0, 1]
    certain = calibration(outcome=outcome, score=np.r_[score, -0.0, 1])
    nearly = calibration(outcome=outcome, score=np.r_[score, 1e-15, 1 - 1e-15])
    assert certain["certain"] == 2
    for name in ("slope", "intercept", "slope.low", "brier"):
        assert certain[name] == pytest.approx(nearly[name], abs=1e-9)


@pytest.mark.parametrize(
    ("controls", "cases", "reason"),
    [
        ([0.1, 0.6], [0.0, 0.4, 0.7], "proved wrong"),
        ([0.1, 0.4], [0.4, 0.7], "separate"),
        ([0.6, 0.9], [0.1, 0.2], "separate"),
        ([0.3, 0.3], [0.3, 0.3], "do not vary"),
        ([0, 0], [1, 1], "exactly 0 or 1"),
        ([0, 0], [0, 0], "proved wrong"),
        ([1, 1], [0, 0], "proved wrong"),
    ],
)
def test_a_slope_that_does_not_exist_says_why(controls, cases, reason):
    result = calibration(controls=controls, cases=cases)
    assert reason in result.reason("slope")
    squares = [risk**2 for risk in controls] + [(1 - risk) ** 2 for risk in cases]
    assert result.record().values["brier"].value == pytest.approx(np.mean(squares))


@pytest.mark.parametrize("risk", [1e-200, 1e-30, 0.5, 1 - 1e-15])
def test_the_intercept_is_found_however_far_off_the_risks_are(risk):
    result = calibration(controls=[risk] * 9, cases=[risk] * 3)
    assert result.intercept == pytest.approx(np.log(3 / 9) - np.log(risk / (1 - risk)))


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"score": [10, 20, 30, 40]}, "percentages"),
        ({"score": [-0.1, 0.2, 0.3, 0.4]}, "outside 0 to 1 in 1 of 4"),
        ({"score": [0.1, 0.2, 0.3, 0.4], "direction": "lower"}, "cannot be `lower`"),
        ({"score": ["a", "a", "a", "a"], "levels": ["a", "b"]}, "rating"),
    ],
)
def test_scores_that_are_no_risks_are_refused(keys, message):
    with pytest.raises(InputError, match=message):
        calibration(outcome=[0, 1, 0, 1], **keys)
