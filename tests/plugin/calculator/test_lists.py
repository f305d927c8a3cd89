"""What the boxes of “Two lists” and “Counts of ratings” make of a paste, and what messages say."""

import re

import pytest
import yaml

from tests.plugin.calculator.reading import soup
from tests.plugin.calculator.test_answering import CLEAN, PICKS, ROWS, ask, refusal, workbook
from tests.plugin.sites import study_csv

LISTS = {"source": "lists", "cases": "3\n4\n5", "controls": "1\n2\n3"}
COUNTS = {
    "source": "counts",
    "ratings": "1, 2, 3",
    "case_counts": "1, 2, 3",
    "control_counts": "3, 2, 1",
}
THREE = {"text": "status,marker\na,1\nb,2\nc,3\na,4\nb,2", "positive": ["a"]}


def copied(found):
    assert found["result"], found["error"]
    return yaml.safe_load(soup(found["result"]).select_one(".roc-copied").get_text()[11:-3])


@pytest.mark.parametrize(
    ("text", "scores"),
    [
        ("1 200\n950\n2 400", [1200, 950, 2400]),
        ("1\u202f200; 950; 2'400", [1200, 950, 2400]),
        ("2,5\n1,204\n0,75", [2.5, 1.204, 0.75]),
        ("1.204,5\n950\n", [1204.5, 950]),
        ("1,204.5\r\n950\r\n", [1204.5, 950]),
        ("\n\n3\t\n\n4\t\nNA\n\n", [3, 4, None]),
        ("12, 15,\n18, 20,\n22", [12, 15, 18, 20, 22]),
        ("95,120,88", [95, 120, 88]),
        ("300 450 610", [300, 450, 610]),
        ("95 120 1300", [95, 120, 1300]),
        ("1.25 120 −3", [1.25, 120, -3]),
        ("7", [7]),
    ],
)
def test_a_list_has_the_numbers_that_were_meant(text, scores):
    assert copied(ask(**LISTS | {"cases": text}))["cases"] == scores


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("12, 15, 18,20, 22", "18,20 may be one number or two"),
        ("12 15 18,20 22", "18,20 may be one number or two"),
        ("1 200 950 2 400", "1 200 may be one number or two"),
        ("1,020,950", "1,020 may be one number or two"),
        *(
            (f"1{mark}12.5\n2{mark}15.1\n3{mark}18.0", "line 1 has more than one value")
            for mark in ("\t", ";", ",", ", ", " ", "   ")
        ),
        ("1;12;\n2;15;", "line 1 has more than one value"),
        ("P1\t12\nP2\t15", "line 1 has more than one value"),
        ("2,12\n5,15\n6,18", "an id and a score"),
        ("1 120\n2 150\n3 180", "an id and a score"),
        ("3\n\n999\n4\n999\n5\n999", "line 3 has 999, which recurs"),
        ("3; <2; 4", "value 2 has <2, which is not a number"),
        ("1,204\n950", "may have decimals or thousands"),
        ("1.5\n2,5\n3.5", "the other decimal mark"),
        ('3\n"4\n5', 'line 2 has "4,'),
        ("3.1\n4.7\n5.3\n9.9\n6.2\n\n5.84\n2.535350", "looks like a summary"),
        ("NA\nNA", "is missing"),
        (" \n", "is empty"),
    ],
)
@pytest.mark.parametrize(("box", "other"), [("cases", "controls"), ("controls", "cases")])
def test_a_list_that_could_be_misread_is_refused_at_its_box(text, said, box, other):
    found = ask(**{"source": "lists", box: text, other: "1\n2\n3"})
    assert said in refusal(found) and f"“Scores of the {box}”" in refusal(found)
    assert found["control"] == box


@pytest.mark.parametrize(
    ("text", "more", "scores"),
    [
        ("3\n999\n999\n999", "missing_codes: 999", [3, None, None, None]),
        ("3\n999\n999\n999", "missing_codes: []", [3, 999, 999, 999]),
        ("3\nnot done", "missing_codes: not done", [3, None]),
        ("2,12\n5,15\n6,18", "decimal: comma", [2.12, 5.15, 6.18]),
        ("1,204\n950", "decimal: point", [1204, 950]),
    ],
)
def test_the_remedy_that_a_message_gives_works(text, more, scores):
    assert copied(ask(**LISTS | {"cases": text, "more": more}))["cases"] == scores


def test_one_list_settles_the_decimal_mark_of_the_other():
    assert copied(ask(**LISTS | {"cases": "1,204\n3", "controls": "0,5\n2"}))["cases"] == [1.204, 3]


def test_counts_may_have_thousands_and_cases_come_first():
    counts = copied(ask(**COUNTS | {"case_counts": "1 200\n2,400\n3"}))["counts"]
    assert list(counts.items())[1:] == [("cases", [1200, 2400, 3]), ("controls", [3, 2, 1])]


@pytest.mark.parametrize(
    ("form", "values"),
    [
        ({"cutoffs": ">=4"}, [4]),
        ({"cutoffs": "≥ 4, >= 2.5 youden"}, [4, 2.5, "youden"]),
        ({"cutoffs": "<=−1; ≤3", "direction": "lower"}, [-1, 3]),
        (COUNTS | {"ratings": "<5\n5-10\n> 10", "cutoffs": "> 10"}, ["> 10"]),
        (COUNTS | {"ratings": "no\nnot sure\nyes", "cutoffs": ">= not sure"}, ["not sure"]),
    ],
)
def test_a_cut_off_may_have_its_sign(form, values):
    assert list(copied(ask(**LISTS | form))["cutoffs"].values()) == values


@pytest.mark.parametrize(
    ("form", "control", "said"),
    [
        (THREE, "outcome", "ticked neither as a case nor as a control"),
        (THREE | {"negative": ["a", "b", "c"]}, "negative", "ticked both"),
        ({"text": "status,marker\nill,NA\nwell,2"}, "outcome", "1 with no score"),
        ({"text": CLEAN + "ill,positive"}, "scores", "has positive, which is not a number"),
        ({"text": "status,marker\n"}, "text", "Your table has no rows"),
        ({"text": study_csv(), "group": "status"}, "group", "“A curve for each group of” takes"),
        ({"cutoffs": ">4"}, "cutoffs", "lowest positive value"),
        ({"cutoffs": "<=4"}, "cutoffs", "higher in cases"),
        ({"cutoffs": "1 200"}, "cutoffs", "one number or several"),
        ({"cutoffs": "abc"}, "cutoffs", "abc"),
        ({"prevalence": "10"}, "prevalence", "10%"),
        ({"more": "bnad: true"}, "more", "band"),
        (COUNTS | {"ratings": ""}, "ratings", "“Ratings” is empty"),
        (COUNTS | {"ratings": "1, 1, 2"}, "ratings", "“Ratings” lists a rating twice"),
        (COUNTS | {"case_counts": "1, 2"}, "case_counts", "which is 3, but has 2"),
        (COUNTS | {"case_counts": "0, 0, 0"}, "case_counts", "above 0"),
        (COUNTS | {"control_counts": "1\n1.000\n2"}, "control_counts", "line 2 has 1.000"),
    ],
)
def test_a_message_names_a_control_and_no_key_that_the_form_gives(form, control, said):
    found = ask(**{"text": CLEAN, **PICKS, **form})
    assert said in refusal(found) and found["control"] == control
    keys = r"(?<!has )<code>(outcome|scores?|positive|negative|group|counts|cases|controls)\b"
    assert not re.search(keys, found["error"]) and "pasted.txt" not in found["error"]


def test_a_column_that_is_spelled_like_a_key_keeps_its_name():
    picks = {"outcome": "outcome", "positive": ["ill"], "scores": [{"column": "score"}]}
    assert "line 3, score has x" in refusal(ask(text="outcome,score\nwell,1\nill,x", **picks))


def test_a_workbook_opens_on_its_data():
    notes = [["Read me"], ["Version", 2], ["status", "ill or well"], ["marker", "in U/L"]]
    content = workbook(notes=notes, data=[["status", "marker"], *ROWS], more=[["a", "b"], [1, 2]])
    assert ask(content, file_name="a.xlsx")["form"]["sheet"] == "data"
    assert ask(content, file_name="a.xlsx", sheet="more")["form"]["sheet"] == "more"
