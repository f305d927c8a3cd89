"""Pooling over the imputed sets of one table."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats
from scipy.special import expit

import roc_engine
from roc_engine import InputError, accuracy, calibration, decision_curve, describe, model, roc

PEOPLE, SETS = 150, 4
KEYS = {"outcome": "ill", "imputation": ".imp"}


def stacked(seed=0):
    """The rows before imputation, and then each set, as mice's long format has them."""
    random = np.random.default_rng(seed)
    ill = 1 * (random.random(PEOPLE) < 0.4)
    rows = pd.DataFrame({"ill": ill, "a": random.normal(ill), "b": random.normal(0.8 * ill)})
    rows["site"] = random.choice(["east", "north", "west"], PEOPLE)
    lacks = random.random(PEOPLE) < 0.3
    copies = [rows.assign(a=rows.a.mask(lacks), site=rows.site.mask(lacks))]
    for _ in range(SETS):
        sites = random.choice(["east", "north", "west"], PEOPLE)
        copies.append(
            rows.assign(a=rows.a.mask(lacks, random.normal(ill)), site=rows.site.mask(lacks, sites))
        )
    data = pd.concat([own.assign(**{".imp": at}) for at, own in enumerate(copies)])
    return data.assign(risk=expit(data.a - 0.9)).reset_index(drop=True)


DATA = stacked()
IMPUTED = DATA[DATA[".imp"] > 0]
EACH = [own.drop(columns=".imp") for _, own in IMPUTED.groupby(".imp")]

ORACLE = """
    library(mice); library(pROC)
    sets <- split(as.data.frame(input), input$.imp)
    fits <- lapply(sets, function(set) glm(ill ~ a + site, binomial, set, epsilon = 1e-13))
    table <- summary(pool(fits), conf.int = TRUE)
    scalar <- function(q, u) with(pool.scalar(q, u, n = nrow(sets[[1]])), list(
      limits = qbar + c(0, -1, 1) * qt(0.975, df) * sqrt(t), p = 2 * pt(-abs(qbar) / sqrt(t), df)))
    curves <- lapply(sets, function(set) roc(ill ~ a + b, set, direction = "<"))
    area <- sapply(curves, function(own) own$a$auc + 0)
    spread <- sapply(curves, function(own) var(own$a))
    gap <- sapply(curves, function(own) own$a$auc - own$b$auc)
    z <- sapply(curves, function(own) roc.test(own$a, own$b)$statistic)
    columns <- c("estimate", "2.5 %", "97.5 %", "std.error", "p.value")
    list(a = unlist(table[2, columns], use.names = FALSE), gap = scalar(gap, (gap / z)^2),
         auc = scalar(qlogis(area), spread / (area * (1 - area))^2))"""


def test_against_mice(rscript, require_r):
    require_r("mice")
    theirs = rscript(ORACLE, IMPUTED.to_dict("list"))
    fitted = model(DATA, **KEYS, predictors=["a", "site"], resamples=20)
    parts = ("", ".low", ".high")
    assert [fitted[f"coefficient.a{p}"] for p in (*parts, ".se", ".p")] == approx(theirs["a"], 1e-5)
    assert [fitted[f"odds_ratio.a{p}"] for p in parts] == approx(np.exp(theirs["a"][:3]), 1e-5)
    assert float(fitted.risk.split(" * a")[0].split()[-1]) == approx(theirs["a"][0])
    assert fitted["term.a.p"] == approx(theirs["a"][4], 1e-5)
    result = roc(DATA, **KEYS, score=["a", "b"])
    assert [result[f"a.auc{p}"] for p in parts] == approx(expit(theirs["auc"]["limits"]))
    assert [result[f"a.vs.b.difference{p}"] for p in parts] == approx(theirs["gap"]["limits"])
    assert [result["a.auc.p"], result["a.vs.b.p"]] == approx(
        [theirs[n]["p"] for n in ("auc", "gap")]
    )


D1 = """
    sets <- split(as.data.frame(input), input$.imp)
    fits <- lapply(sets, function(set) glm(ill ~ a + site, binomial, set, epsilon = 1e-13))
    q <- t(sapply(fits, coef))[, 3:4]; m <- length(fits); t <- 2 * (m - 1)
    inverse <- solve(Reduce(`+`, lapply(fits, vcov))[3:4, 3:4] / m)
    r <- (1 + 1 / m) * sum(diag(var(q) %*% inverse)) / 2
    f <- drop(colMeans(q) %*% inverse %*% colMeans(q)) / (2 * (1 + r))
    c(2 * f, pf(f, 2, 4 + (t - 4) * (1 + (1 - 2 / t) / r)^2, lower.tail = FALSE))"""


def test_several_coefficients_are_tested_by_d1(rscript):
    theirs = rscript(D1, IMPUTED.to_dict("list"))
    fitted = model(DATA, **KEYS, predictors=["a"], added=["site"], resamples=20)
    for test in ("term.site", "added"):
        assert [fitted[f"{test}.statistic"], fitted[f"{test}.p"]] == approx(theirs, 1e-5)


def test_one_added_predictor_has_the_test_of_its_odds_ratio():
    fitted = model(DATA, **KEYS, predictors=["b"], added=["a"], resamples=20)
    assert fitted["added.p"] == approx(fitted["coefficient.a.p"])


def test_a_chosen_cutoff_is_one_number_whose_counts_are_the_sets_means():
    result = roc(DATA, **KEYS, score="a")
    printed = float(result.record().values["at.youden.threshold"].text)
    youden = [np.diff((IMPUTED.a >= cut).groupby(IMPUTED.ill).mean())[0] for cut in IMPUTED.a]
    assert ((IMPUTED.a >= printed) == (IMPUTED.a >= IMPUTED.a.iloc[np.argmax(youden)])).all()
    hits = np.array([((own.a >= printed) & (own.ill == 1)).sum() for own in EACH])
    cases = EACH[0].ill.sum()
    assert abs(result["at.youden.tp"] - hits.mean()) <= 0.5
    assert result["at.youden.tp"] + result["at.youden.fn"] == result["cases"] == cases
    assert result["at.youden.sensitivity"] == approx(expit(np.log(hits / (cases - hits)).mean()))


def test_counts_are_of_people_and_add_up():
    result = roc(DATA, **KEYS, score="a", subgroups="site", where={"b": {"min": -1}})
    kept = (EACH[0].b >= -1).sum()
    assert [result[n] for n in ("rows", "n", "filtered", "imputations")] == [
        PEOPLE,
        kept,
        PEOPLE - kept,
        SETS,
    ]
    for count in ("n", "cases", "controls"):
        levels = (result[f"subgroup.site.{site}.{count}"] for site in ("east", "north", "west"))
        assert sum(levels) == result[count]
    for row in result.record().tables["thresholds"]:
        assert sum(row[cell].value for cell in ("tp", "fp", "fn", "tn")) == kept


def test_a_test_of_several_curves_is_pooled_as_d2():
    keys = {"outcome": "ill", "score": "a", "subgroups": "site", "interval": "delong"}
    each = np.array([roc(own, **keys)["subgroup.site.statistic"] for own in EACH])
    increase = (1 + 1 / SETS) * np.sqrt(each).var(ddof=1)
    f = (each.mean() / 2 - (SETS + 1) / (SETS - 1) * increase) / (1 + increase)
    df = 2 ** (-3 / SETS) * (SETS - 1) * (1 + 1 / increase) ** 2
    assert roc(DATA, **keys | KEYS)["subgroup.site.p"] == approx(stats.f.sf(f, 2, df))


def test_sets_that_agree_give_the_estimates_of_one():
    copies = pd.concat([EACH[0].assign(set=number) for number in (1, 2, 3)])
    for method in (calibration, decision_curve):
        alone = method(EACH[0], outcome="ill", score="risk")
        pooled = method(copies, outcome="ill", score="risk", imputation="set")
        for name, value in alone.items():
            # Only the pooled limits have Student's t.
            is_limit = name.endswith((".low", ".high"))
            assert pooled[name] == approx(
                value, abs=0.04 * max(abs(value), 1) if is_limit else 1e-12
            ), name


def test_the_smooth_curve_is_pooled_point_by_point():
    series = calibration(DATA, **KEYS, score="risk").record().series["smooth"]
    each = [calibration(own, outcome="ill", score="risk").record().series["smooth"] for own in EACH]
    y, low = (
        stats.logistic.ppf([np.interp(series["x"][40], own["x"], own[n]) for own in each])
        for n in ("y", "low")
    )
    total = np.mean(((y - low) / 1.959964) ** 2) + (1 + 1 / SETS) * y.var(ddof=1)
    df = (SETS - 1) * (total / (1 + 1 / SETS) / y.var(ddof=1)) ** 2
    assert series["y"][40] == approx(expit(y.mean()))
    assert series["low"][40] == approx(expit(y.mean() - stats.t.ppf(0.975, df) * total**0.5), 1e-3)


def test_every_set_has_the_same_knots():
    fitted = model(DATA, **KEYS, predictors=["spline(a)"], resamples=20)
    knots = [fitted[name] for name in fitted if name.startswith("term.a.knot.")]
    term = f"spline(a, {', '.join(map(str, knots))})"
    each = [model(own, outcome="ill", predictors=[term], resamples=20) for own in EACH]
    assert fitted["coefficient.intercept"] == approx(
        np.mean([own["coefficient.intercept"] for own in each])
    )
    assert "fitted to these" in calibration(DATA, **KEYS, score=fitted.risk).reason("slope")


def test_a_proportion_of_1_in_some_sets_still_has_an_interval():
    rows = {"set": [1] * 20 + [2] * 20, "ill": [1, 0] * 20, "test": [1, 0] * 19 + [0, 0]}
    result = accuracy(rows, outcome="ill", test="test", imputation="set")
    assert result["sensitivity"] == 0.95 and 0.4 < result["sensitivity.low"] < 0.7
    assert result["sensitivity.high"] == 1


def test_table_1_is_of_the_rows_before_imputation():
    table = describe(DATA, **KEYS, score="a", columns=["a"])
    assert (table["n"], table["a.missing"]) == (PEOPLE, DATA.a.isna().sum())
    with pytest.raises(InputError, match="rows as they were before imputation"):
        describe(IMPUTED, **KEYS, columns=["a"])


@pytest.mark.parametrize("name", [".imp", "Imputation_", "_mi_m", "_mj", "_Imputation_", "imp"])
def test_a_file_of_imputed_sets_needs_the_key(name):
    data = DATA.rename(columns={".imp": name})
    with pytest.raises(InputError, match=f"count many times. Add `imputation: {name}`"):
        roc(data, outcome="ill", score="b")
    assert roc(data, outcome="ill", score="b", where={name: 1})["rows"] == PEOPLE


def test_spss_may_write_the_label_of_set_0(tmp_path):
    labelled = DATA.assign(**{".imp": DATA[".imp"].astype(str).replace("0", "Original data")})
    labelled.to_csv(file := tmp_path / "sets.csv", index=False)
    assert roc(file, **KEYS, score="a").auc == approx(roc(DATA, **KEYS, score="a").auc)


def test_a_column_that_only_has_such_a_name_is_left_alone():
    assert (
        roc(EACH[0].assign(imputation=1 * (EACH[0].b > 1)), outcome="ill", score="a")["n"] == PEOPLE
    )


@pytest.mark.parametrize(
    ("data", "keys", "message"),
    [
        (DATA[DATA[".imp"] < 2], {}, "numbers 1 imputed set"),
        (
            DATA[DATA.a.isna().reindex(DATA.index % PEOPLE).values | (DATA[".imp"] == 0)],
            {},
            "flong",
        ),
        (DATA.assign(**{".imp": DATA[".imp"] / 2}), {}, "needs the number of its imputed set"),
        (
            DATA.assign(site=DATA.site.mask(DATA.index == 200, "isle")),
            {"subgroups": "site"},
            "isle",
        ),
        (DATA, {"band": True}, "`band` cannot go with `imputation`"),
        (DATA, {"sampling_weight": "risk"}, "cannot allow for"),
    ],
)
def test_what_cannot_be_pooled_is_refused(data, keys, message):
    with pytest.raises(InputError, match=message):
        roc(data, **KEYS, score="a", **keys)


def test_imputed_sets_are_stacked_joined_and_cut_to_one_row_each(tmp_path):
    people = DATA.assign(id=DATA.index % PEOPLE, visit=2)
    visits = pd.concat([people, people.assign(a=people.b, visit=1)]).drop(columns="ill")
    files = {name: str(tmp_path / f"{name}.csv") for name in ("early", "late", "outcomes")}
    visits[visits.id < 60].to_csv(files["early"], index=False)
    visits[visits.id >= 60].to_csv(files["late"], index=False)
    people[["id", "ill"]][10:PEOPLE].to_csv(files["outcomes"], index=False)
    keys = KEYS | {
        "score": "a",
        "stack": {"period": {name: {"data": files[name]} for name in ("early", "late")}},
        "join": {"data": files["outcomes"], "by": "id"},
    }
    prepared = roc(**keys, one_row={"per": "id", "last": "visit"})
    plain = roc(people[people.id >= 10], **KEYS, score="a")
    for name in ("n", "auc", "auc.low", "at.youden.threshold", "at.youden.sensitivity.high"):
        assert prepared[name] == approx(plain[name])
    assert (prepared["rows"], prepared["join.unmatched"]) == (2 * PEOPLE, 20)
    with pytest.raises(InputError, match="would count twice"):
        roc(**keys)


def test_a_method_that_does_not_pool_says_so():
    with pytest.raises(InputError, match="cannot pool imputed sets"):
        roc_engine.multiclass(DATA, outcome="site", score="a", imputation=".imp")
