"""Results that are neither positive nor negative."""

import numpy as np
import pandas as pd
import pyreadstat
import pytest

from roc_engine import InputError, accuracy, describe, roc

RATES = [f"{rate}{end}" for rate in ("sensitivity", "specificity") for end in ("", ".low", ".high")]
RANDOM = np.random.default_rng(3)
SICK = np.arange(240) % 3 == 0
SCORES = RANDOM.normal(SICK * 1.5, size=(2, 240)).round(2)
UNCLEAR = RANDOM.random((2, 240)) < 0.15
RESULTS = np.where(UNCLEAR, "equivocal", np.where(SCORES >= 0.7, "pos", "neg"))
WRITTEN = np.where(UNCLEAR, "equivocal", SCORES.astype(str))
FAMILY = np.arange(240) // 4
TEST = {"outcome": SICK, "test_positive": "pos", "indeterminate": "equivocal"}


def refusal(function, **keys):
    with pytest.raises(InputError) as caught:
        function(**keys)
    return str(caught.value)


def test_a_three_by_two_table_by_hand():
    rows = {"y": [1, 1, 1, 0, 0, 0], "t": ["+", "?!", "-"] * 2, "w": [45, 10, 5, 10, 30, 90]}
    keys = {"outcome": "y", "test": "t", "weight": "w", "test_positive": "+"}
    table = {"tp": 45, "fn": 5, "fp": 10, "tn": 90, "indeterminate": {"cases": 10, "controls": 30}}
    expected = {
        "rows": 190,
        "n": 150,
        "excluded": 0,
        "sensitivity": 45 / 50,
        "specificity": 90 / 100,
        "indeterminate.cases": 10,
        "indeterminate.controls": 30,
        "indeterminate.share": 4 / 19,
        "worst.sensitivity": 45 / 60,
        "worst.specificity": 90 / 130,
        "best.sensitivity": 55 / 60,
        "best.specificity": 120 / 130,
    }
    for result in accuracy(rows, **keys, indeterminate="?!"), accuracy(table=table):
        assert {name: result[name] for name in expected} == pytest.approx(expected)


@pytest.mark.parametrize("keys", [{}, {"cluster": FAMILY}, {"proportions": "exact", "level": 0.9}])
def test_the_extremes_are_the_results_filled_in(keys):
    result = accuracy(**TEST, test=RESULTS[0], **keys)
    scored = roc(SICK, WRITTEN[0], indeterminate="equivocal", cutoffs={"c": 0.7}, **keys)
    for case, is_right in (("worst", False), ("best", True)):
        filled = np.where(UNCLEAR[0], is_right == SICK, SCORES[0] >= 0.7)
        expected = accuracy(outcome=SICK, test=filled, **keys)
        for name in RATES:
            assert result[f"{case}.{name}"] == pytest.approx(expected[name])
            assert scored[f"at.c.{case}.{name}"] == pytest.approx(expected[name])


def test_each_score_keeps_its_own_clear_results():
    keys = {"outcome": SICK, "cutoffs": {"c": 0.7}}
    result = roc(**keys, score=dict(zip("ab", WRITTEN, strict=True)), indeterminate="Equivocal")
    blanks = dict(zip("ab", np.where(UNCLEAR, np.nan, SCORES), strict=True))
    expected = roc(**keys, score=blanks, missing="pairwise")
    same = [name for name in expected if "excluded" not in name]
    assert {name: result[name] for name in same} == {name: expected[name] for name in same}
    assert result["b.indeterminate.cases"] == (UNCLEAR[1] & SICK).sum()
    assert result["excluded"] == result["a.excluded"] == 0


def test_a_row_that_lacks_something_else_is_excluded_and_groups_count_their_own():
    outcome = np.where(np.arange(240) < 30, np.nan, SICK)
    group = np.array(["x", "y"])[np.arange(240) % 2]
    result = accuracy(**TEST | {"outcome": outcome}, test=RESULTS[0], group=group)
    for name in "xy":
        assert result[f"{name}.indeterminate.n"] == (UNCLEAR[0] & (group == name))[30:].sum()
        assert result[f"{name}.n"] + result[f"{name}.indeterminate.n"] == 105
    assert result["excluded.outcome"] == 30


@pytest.mark.parametrize(
    "source",
    [
        {
            "cases": [3, "failed", 5, 2],
            "controls": [1, 2, "failed", -1],
            "indeterminate": ["failed", -1],
        },
        {
            "outcome": [1, 1, 1, 1, 0, 0, 0, 0],
            "score": [3, 0, 5, 2, 1, 2, 0, 0],
            "indeterminate": 0,
        },
        {
            "counts": {
                "scores": [1, 2, 3, 5, "x"],
                "cases": [0, 1, 1, 1, 1],
                "controls": [1, 1, 0, 0, 2],
            },
            "indeterminate": "x",
        },
        {
            "outcome": [1, 1, 1, 1, 0, 0, 0, 0],
            "score": ["high", "x", "high", "mid", "low", "mid", "x", "x"],
            "levels": ["low", "mid", "high"],
            "indeterminate": "x",
        },
    ],
)
def test_every_kind_of_source(source):
    result = roc(**source)
    assert (result["indeterminate.cases"], result["indeterminate.controls"]) == (1, 2)
    assert (result["auc"], result["rows"]) == (5.5 / 6, 8)


def test_none_is_a_count_of_zero():
    result = accuracy(outcome=SICK, test=SCORES[0] > 0, indeterminate="equivocal")
    assert result["indeterminate.n"] == 0
    assert result["worst.sensitivity"] == result["best.sensitivity"] == result["sensitivity"]


def test_table_1_has_everybody_who_was_tested():
    data = {"y": SICK, "x": np.where(np.arange(240) < 4, "", WRITTEN[0]), "age": SCORES[1]}
    result = describe(data, outcome="y", score="x", columns=["age"], indeterminate="equivocal")
    assert (result["n"], result["excluded.score"]) == (236, 4)


def test_the_author_is_told_if_such_results_are_called_missing():
    keys = {"outcome": SICK, "test": RESULTS[0], "test_positive": "pos"}
    for key, is_told in (("missing_codes", True), ("indeterminate", False)):
        notes = accuracy(**keys, **{key: "equivocal"}).record().notes
        assert any("`indeterminate`" in note.advice for note in notes) == is_told


@pytest.mark.parametrize("label", ["Failed", 9])
def test_a_label_of_an_spss_file_or_its_code(tmp_path, label):
    frame = pd.DataFrame({"y": [1, 1, 1, 0, 0, 0], "x": [2, 2, 9, 1, 9, 9.0]})
    names = {"x": {1: "No", 2: "Yes", 9: "Failed"}}
    pyreadstat.write_sav(frame, path := tmp_path / "study.sav", variable_value_labels=names)
    keys = {"outcome": "y", "indeterminate": label}
    for result in (
        roc(path, score="x", **keys),
        accuracy(path, test="x", test_positive="Yes", **keys),
    ):
        assert (result["n"], result["indeterminate.controls"]) == (3, 2)


def test_a_file_with_decimal_commas_that_ends_in_such_results(tmp_path):
    (path := tmp_path / "study.csv").write_text("y;x\n1;2,5\n0;1,5\n1;<0,5\n0;QNS\n1;qns\n")
    result = roc(path, outcome="y", score="x", indeterminate="QNS")
    assert (result["auc"], result["indeterminate.n"]) == (0.5, 2)


def test_errors_point_to_the_key():
    for function, keys in [
        (accuracy, {"test": RESULTS[0], "test_positive": "pos"}),
        (accuracy, {"test": RESULTS[0]}),
        (roc, {"score": WRITTEN[0]}),
        (roc, {"score": RESULTS[0], "levels": ["neg", "pos"]}),
    ]:
        message = refusal(function, outcome=SICK, **keys)
        assert "`indeterminate`" in message and "missing_codes" not in message


@pytest.mark.parametrize(
    ("keys", "problem"),
    [
        ({"missing_codes": "equivocal"}, "both `indeterminate` and `missing_codes`"),
        ({"test_negative": ["neg", "equivocal"]}, "both `test_negative` and `indeterminate`"),
        ({"indeterminate": ["equivocal", "NA"]}, "always means missing"),
    ],
)
def test_a_label_has_one_meaning(keys, problem):
    assert problem in refusal(accuracy, **TEST | keys, test=RESULTS[0])
