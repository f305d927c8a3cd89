"""Cells such as `<0.5` and `2a` keep their people in the analysis."""

import pytest

from roc_engine import calibration, describe, model, precision_recall, roc, time_dependent
from tests.engine.tables.test_preparing import csv, refusal

ROWS = "ill,x,t|0,<0.5,9|1,< 0.5,1|0,0.5,8|1,3,2|0,4,7|1,1000,3|1,>1000,1|0,<0.1,9"
RANKS = {
    "ill": [0, 1, 0, 1, 0, 1, 1, 0],
    "x": [1, 1, 2, 3, 4, 5, 6, 1],
    "t": [9, 1, 8, 2, 7, 3, 1, 9],
}
KEYS = {"outcome": "ill", "score": "x"}


@pytest.mark.parametrize(
    ("method", "keys", "name"),
    [
        (roc, {}, "auc"),
        (precision_recall, {}, "average_precision"),
        (time_dependent, {"time": "t", "horizons": {"h": 5}}, "at.h.auc"),
    ],
)
def test_rank_based_methods_read_limits_and_count_them(method, keys, name):
    result = method(csv(ROWS), **KEYS, **keys)
    assert result[name] == method(RANKS, **KEYS, **keys)[name]
    notes = " ".join(note.text for note in result.notes)
    assert "3 values of x were “<0.5”" in notes and "1 value of x was “>1000”" in notes


def test_limits_in_lists_are_judged_against_both():
    assert roc(cases=[">10", 3], controls=["<1", 10])["auc"] == 0.75
    assert "rank is unknown" in refusal(roc, cases=[">10", 3], controls=[1, 11])


@pytest.mark.parametrize("rows", ["0,<0.5|1,0.4|1,2", "0,≤0.5|1,0.5|1,2", "1,>5|0,6|0,1"])
def test_a_limit_among_measured_values_has_no_rank(rows):
    message = refusal(roc, csv(f"ill,x|{rows}"), **KEYS)
    assert "line 2" in message and "define" in message and "missing_codes" not in message


def test_a_cutoff_must_lie_in_the_measured_range():
    at = roc(csv(ROWS), **KEYS, cutoffs={"low": 0.5})
    assert (at["at.low.tp"], at["at.low.fp"]) == (3, 2)
    for keys in ({"cutoffs": {"c": 0.3}}, {"cutoffs": {"c": 2000}}, {"bands": [0.2, 3]}):
        assert "either side" in refusal(roc, csv(ROWS), **KEYS, **keys)
    keys = {"time": "t", "horizons": [5], "cutoffs": {"c": 0.3}}
    assert "either side" in refusal(time_dependent, csv(ROWS), **KEYS, **keys)


def test_where_a_number_is_needed_the_error_shows_how_to_define_one():
    for message in (
        refusal(model, csv(ROWS), outcome="ill", predictors=["x"]),
        refusal(describe, csv(ROWS.replace("<0.1", "7")), columns=["x"]),
        refusal(calibration, csv(ROWS), **KEYS),
    ):
        assert "if(x == '<0.5', VALUE, x)" in message and "missing_codes" not in message


@pytest.mark.parametrize("cell", ["2a", "not detected", "<LOD", '"1,204"', "±"])
def test_no_remedy_drops_a_person_who_has_a_value(cell):
    assert "missing_codes" not in refusal(roc, cases=[cell.strip('"'), 3], controls=[1, 2])


def test_the_remedy_for_a_number_with_a_comma_works():
    assert roc(cases=["1,204", 3], controls=[1, 2], decimal="point")["auc"] == 1


def test_a_logarithm_of_zero_in_a_model_drops_nobody():
    table = {"ill": [0, 1, 0, 1], "pgr": [0, 1, 5, 3]}
    message = refusal(model, table, outcome="ill", predictors=["log(pgr)"])
    assert "log(pgr + 1)" in message and "missing_codes" not in message


def test_grades_are_categories():
    table = {
        "stage": ["1", "1", "1", "3", "2a", "2b"] * 3,
        "count": ["0", "0", "1", "1", "0", "2+"] * 3,
        "dip": ["-", "±", "+", "-", "-", "±"] * 3,
    }
    result = describe(table, columns=list(table))
    assert (result["stage.2a.n"], result["count.2.n"], result["dip.plus_minus.n"]) == (3, 3, 6)
    assert "not a number" in refusal(describe, {"x": ["12", "15", "31", "4a"]}, columns=["x"])
    rated = roc(outcome=[0, 1, 1, 0], score=["-", "±", "+", "±"], levels=["-", "±", "+"])
    assert rated["auc"] == 0.875
