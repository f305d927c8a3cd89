"""A model's risk in the rows that it was fitted to."""

import numpy as np
import pandas
import pyreadstat
import pytest

from roc_engine import InputError, calibration, decision_curve, model, roc
from roc_engine.footprints import share_people
from roc_engine.results.record import Curve
from roc_engine.stats.sample import Sample
from tests.engine.methods.test_model import KEYS, cohort

DATA = cohort(size=400) | {"site": np.repeat(["a", "b"], 200), "other": np.arange(400) % 7}
FIT = model(DATA, **KEYS, where={"site": "a"})
COPY = {name: values[199::-1] for name, values in DATA.items()}


def apparent(result):
    return [note.curve or "" for note in result.notes if note.code == "apparent"]


@pytest.mark.parametrize("analyse", [roc, calibration, decision_curve])
@pytest.mark.parametrize(
    ("data", "keys", "expected"),
    [
        (DATA, {"where": {"site": "a"}}, [""]),
        (DATA, {"where": {"site": "b"}}, []),
        (DATA, {"where": {"stage": "I"}}, [""]),
        (DATA, {"group": "site"}, ["a"]),
        (COPY, {}, [""]),
        (COPY, {"group": "stage"}, ["I", "II", "III"]),
        (None, {"samples": {"old": {"data": COPY}, "new": {"data": cohort(9)}}}, ["old"]),
    ],
)
def test_curves_with_any_of_its_rows_are_apparent(analyse, data, keys, expected):
    assert apparent(analyse(data, outcome="y", score=FIT.risk, **keys)) == expected


def test_a_model_is_compared_only_in_new_rows():
    scores = {"full": FIT.risk, "base": FIT["base.risk"], "ca": "ca", "other": "other"}
    result = roc(DATA, outcome="y", score=scores, group="site", permutation=True, resamples=20)
    for pair in ("full.vs.X.base", "full.vs.X.ca", "base.vs.X.ca"):
        own, new = (f"X.{pair}".replace("X", site) for site in "ab")
        assert "likelihood-ratio" in result.reason(f"{own}.p") and result[f"{new}.p"] > 0
        assert result[f"{own}.difference.low"] is result[f"{own}.permutation.p"] is None
    assert result["all_equal.in.a.p"] is result["a.full.vs.a.other.p"] is None
    assert result["a.ca.vs.a.other.p"] > 0


@pytest.mark.parametrize(
    ("analyse", "names", "series"),
    [
        (calibration, ["slope", "intercept", "brier", "observed_expected"], "smooth"),
        (decision_curve, ["at.20.net_benefit", "at.20.interventions_avoided"], "curve"),
    ],
)
def test_risks_are_judged_only_in_new_rows(analyse, names, series):
    result = analyse(DATA, outcome="y", score=FIT.risk, group="site")
    for name in (*names, *(f"{name}.low" for name in names)):
        assert (
            "even a useless one" in result.reason(f"a.{name}") and result[f"b.{name}"] is not None
        )
    drawn = result.record().series
    assert not drawn[f"a.{series}"] and drawn[f"b.{series}"]


def test_a_net_benefit_is_not_compared_with_one_in_its_own_rows():
    data = COPY | {"guess": np.linspace(0.01, 0.99, 200)}
    result = decision_curve(data, outcome="y", score={"own": FIT.risk, "guess": "guess"})
    assert result["own.vs.guess.at.20.difference"] is None
    assert result["guess.at.20.net_benefit"] is not None


@pytest.mark.parametrize("name", ["risk", "base.risk"])
@pytest.mark.parametrize(
    ("rows", "by_rows", "by_equation"),
    [
        (np.r_[1:200], [""], [""]),
        (np.r_[:199], [""], [""]),
        (np.r_[:201], [""], [""]),
        (np.r_[:200, 7], [""], [""]),
        (np.r_[30:210], [""], []),
        (np.r_[160:400], [""], []),
        (np.r_[200:400], [], []),
    ],
)
def test_an_edited_copy_is_recognized(name, rows, by_rows, by_equation):
    copy = {column: values[rows] for column, values in DATA.items()}
    assert apparent(roc(copy, outcome="y", score=FIT[name])) == by_rows
    assert apparent(roc(copy, outcome="y", score=str(FIT[name]))) == by_equation


@pytest.mark.parametrize("distinct", [3, 30, 300, 3000])
def test_new_people_with_tied_scores_are_not_taken_for_a_copy(distinct):
    random = np.random.default_rng(distinct)

    def people():
        return Sample(Curve("", ""), random.integers(distinct, size=150), random.random(150) < 0.05)

    assert not any(share_people(people(), people()) for _ in range(500))


def test_a_code_for_missing_in_a_predictor_is_refused(tmp_path):
    ages = np.where(np.arange(400) < 4, -99, DATA["age"])
    rows = zip(DATA["y"], ages, DATA["ca"], strict=True)
    (tmp_path / "new.csv").write_text("y,age,ca\n" + "".join(f"{y},{a},{c}\n" for y, a, c in rows))
    keys = {"outcome": "y", "score": FIT["base.risk"]}
    with pytest.raises(InputError, match="`age` has `-99"):
        roc(tmp_path / "new.csv", **keys)
    assert roc(tmp_path / "new.csv", missing_codes=-99, **keys)["excluded.score"] == 4


def test_labelled_codes_are_a_category(tmp_path):
    coded = pandas.DataFrame(DATA | {"stage": np.char.str_len(DATA["stage"]) * 1.0})
    labels = {"stage": {1: "I", 2: "II", 3: "III"}, "age": {60: "sixty"}}
    pyreadstat.write_sav(coded, tmp_path / "study.sav", variable_value_labels=labels)
    assert model(tmp_path / "study.sav", **KEYS, where={"site": "a"}).risk == FIT.risk
