"""`stack`, `join`, `define` and `one_row`, against R, pandas and values worked out by hand."""

import datetime
import io

import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import pytest

from roc_engine import DataFile, InputError, describe, meta_analysis, model, roc, time_dependent
from roc_engine.expressions.as_r import as_r
from roc_engine.expressions.syntax import parse_column
from roc_engine.keys.checking import check
from roc_engine.keys.data import TableKeys
from roc_engine.keys.limits import Limits
from roc_engine.tables.fetching import fetch


def csv(text, name="a.csv"):
    return DataFile(name, text.replace("|", "\n").encode())


def workbook(merged=(), **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    for cells in merged:
        book.worksheets[0].merge_cells(cells)
    book.save(file := io.BytesIO())
    return DataFile("raw.xlsx", file.getvalue())


def column(name, **keys):
    return fetch(check(TableKeys, keys, arrays=True), {("x",): name}, Limits())[1]["x",]


def numbers(data, formula, **keys):
    values, absent = column("new", data=data, define={"new": formula}, **keys).numbers()
    return [
        None if absent is not None and absent[at] else v for at, v in enumerate(values.tolist())
    ]


def labels(name, **keys):
    read = column(name, **keys).labels()
    return [read.words[code] if code >= 0 else None for code in read.codes]


def refusal(call, *arguments, **keys):
    with pytest.raises(InputError) as caught:
        call(*arguments, **keys)
    return str(caught.value)


# Each formula, and the same as a person would write it in R.
FORMULAS = {
    "a / b - 2 * -p": "a / b - 2 * -p",
    "-b ^ 2 + 2 ** -a": "-b^2 + 2^-a",
    "log(b) + log2(b) + log10(b) + exp(a) + sqrt(b) + abs(a)": (
        "log(b) + log2(b) + log10(b) + exp(a) + sqrt(b) + abs(a)"
    ),
    "round(a / b, 2)": "round(a / b, 2)",
    "logit(p) + expit(a)": "qlogis(p) + plogis(a)",
    "pnorm(a) + qnorm(p) + dnorm(a)": "pnorm(a) + qnorm(p) + dnorm(a)",
    "min(a, b) + max(a, p, 50%)": "pmin(a, b) + pmax(a, p, 0.5)",
    "a > 0 and b > 1": "a > 0 & b > 1",
    "a > 0 or b > 1 and p < 0.5": "a > 0 | b > 1 & p < 0.5",
    "not a > 0 or not missing(p)": "!(a > 0) | !is.na(p)",
    "0 < a <= b": "0 < a & a <= b",
    "if(a > 0, log(a), b)": "suppressWarnings(ifelse(a > 0, log(a), b))",
    "a > 0 and log(a) > 0": "suppressWarnings(a > 0 & log(a) > 0)",
    "if(missing(a), b, a) + (p != 0.5)": "ifelse(is.na(a), b, a) + (p != 0.5)",
    "if(a > 1, NA, true)": "ifelse(a > 1, NA, TRUE)",
}


def test_formulas_and_their_translations_agree_with_r(rscript):
    random = np.random.default_rng(1)
    table = {"a": random.normal(size=60), "b": random.gamma(2, size=60), "p": random.random(60)}
    for values in table.values():
        values[random.random(60) < 0.25] = np.nan
    translated = [as_r(parse_column(formula), lambda name, _: name) for formula in FORMULAS]
    script = "same <- `==`; " + "".join(
        f"{name} <- c({', '.join(map(repr, values.tolist())).replace('nan', 'NA')});"
        for name, values in table.items()
    )
    each = ", ".join(
        f"as.numeric(suppressWarnings({c}))" for c in [*FORMULAS.values(), *translated]
    )
    expected = np.array(rscript(f"{script} list({each})"), object)
    expected = np.where(np.isin(expected, [None, "NA", "NaN"]), np.nan, expected).astype(float)
    ours = np.array([numbers(table, formula) for formula in FORMULAS], float)
    np.testing.assert_allclose(np.vstack([ours, ours]), expected, rtol=1e-9)


PGR = csv("id,ill,pgr,b|1,1,5,1|2,0,0,2|3,1,9,0|4,0,2,4|5,1,1,1")


@pytest.mark.parametrize(
    ("formula", "problem"),
    [
        ("log(pgr)", "in a.csv, line 3, `x` takes the logarithm of 0"),
        ("pgr / b", "in a.csv, line 4, `x` divides by zero"),
        ("sqrt(pgr - 1)", "line 3"),
        ("logit(pgr / 9)", "line 3"),
        ("exp(pgr * 100)", "line 4"),
        ("pgr and b", "needs true or false"),
        ("pgr == NA", "Write `missing(COLUMN)`"),
        ("pgr = 1", "Did you mean `==`?"),
        ("prg + 1", "Did you mean `pgr`?"),
        ("x + 1", "made from itself"),
        ("days(pgr, b)", "not a date"),
        ("__import__('os')", "no function"),
        ("roc:a.auc * pgr", "cannot quote"),
    ],
)
def test_a_formula_without_a_value_is_an_error_that_drops_nobody(formula, problem):
    message = refusal(roc, PGR, outcome="ill", score="x", define={"x": formula})
    assert problem in message and "missing_codes" not in message


def test_only_the_rows_in_use_need_a_value():
    result = roc(PGR, outcome="ill", score="x", define={"x": "log(pgr)"}, where={"id": {"not": 2}})
    assert (result["n"], result["auc"]) == (4, pytest.approx(2 / 3))


def test_a_definition_does_not_replace_a_column():
    assert "already has" in refusal(roc, PGR, outcome="ill", score="b", define={"b": "pgr + 1"})


def test_codes_for_missing_belong_to_the_source_columns():
    data = csv("a,b|-99,1|1,100|3,5")
    assert numbers(data, "a - b", missing_codes=[-99]) == [None, -99, -2]
    rows = "|".join(f"{at % 2},{-99 if at < 3 else at},2" for at in range(30))
    keys = {"outcome": "ill", "score": "x", "define": {"x": "a / b"}}
    assert "`a` has `-99`" in refusal(roc, csv(f"ill,a,b|{rows}"), **keys)


def test_labels_compare_as_in_where_and_must_exist():
    data = csv("status,CA-125|Dead,4|alive,<0.5|,8|dead ,2")
    assert numbers(data, "status == 'dead'") == [1, 0, None, 1]
    assert numbers(data, "if(`CA-125` == '<0.5', 0.25, `CA-125`)") == [4, 0.25, 8, 2]
    assert "Did you mean `dead`" in refusal(numbers, data, "status == 'daed'")
    assert "line 3" in refusal(numbers, data, "`CA-125` * 2")


def test_bands_and_recoding():
    data = csv("age,stage|39.9,1|40,2a|,2B|60,3")
    define = {
        "plain": {"cut": "age", "at": [40, 60]},
        "named": {"cut": "age", "at": [40, 60], "labels": ["young", "middle", "old"]},
        "spread": {"recode": "stage", "to": {"early": [1, "2a"], "late": ["2b", 3]}},
        "short": {"recode": "stage", "to": {"early": [1, "2a"], "late": 3}},
        "zero": {"recode": "spread", "to": {"1": "early", "0": "late"}},
    }
    keys = {"data": data, "define": define}
    assert labels("plain", **keys) == ["<40", "40 to <60", None, "≥60"]
    assert labels("named", **keys) == ["young", "middle", None, "old"]
    assert labels("spread", **keys) == ["early", "early", "late", "late"]
    assert column("zero", **keys).numbers().values.tolist() == [1, 1, 0, 0]
    assert "line 4, `stage` has `2B`" in refusal(labels, "short", **keys)


def test_groups_come_in_the_order_of_their_definition():
    data = {"ill": [0, 1] * 6, "x": range(12), "age": [30] * 4 + [50] * 4 + [70] * 4}
    define = {"band": {"cut": "age", "at": [40, 60], "labels": ["young", "middle", "old"]}}
    curves = roc(data, outcome="ill", score="x", group="band", define=define).curves
    assert list(curves) == ["young", "middle", "old"]


@pytest.mark.parametrize(
    "dates",
    [
        "2020-02-25|2020-03-04",
        "2020-02-25T23:59:00Z|2020-03-04 00:01",
        "25/02/2020|04/03/2020",
        "2/25/2020 1:30 PM|3/4/2020",
        "25.2.2020|4.3.2020",
        "25FEB2020|04mar2020",
        '25 February 2020|"March 4, 2020"',
        "20200225|20200304",
    ],
)
def test_dates_in_text(dates):
    data = csv("seen,n|" + ",1|".join(dates.split("|")) + ",1|,1")
    assert numbers(data, "days('2020-02-24', seen)") == [1, 9, None]


def test_a_date_that_may_be_either_way_round():
    data = csv("a,b|2020-01-01,03/04/2020|2020-01-01,05/05/2020")
    message = refusal(numbers, data, "days(a, b)")
    assert "line 2" in message and "`dates: day-first`" in message
    assert numbers(data, "days(a, b)", dates="day-first") == [93, 125]
    assert numbers(data, "days(a, b)", dates="month-first") == [63, 125]
    assert "other way round" in refusal(numbers, csv("a,n|25/03/2020,1|03/25/2020,1"), "days(a, a)")
    assert "in full" in refusal(numbers, csv("a,n|25/03/20,1|26/03/20,1"), "days(a, a)")


@pytest.mark.parametrize("kind", ["xlsx", "sav", "dta", "xpt", "parquet", "frame"])
def test_stored_dates(kind, tmp_path):
    day = datetime.date
    frame = pd.DataFrame(
        {
            "start": [day(2019, 12, 31), day(1955, 1, 1), day(2020, 1, 1)],
            "stop": pd.to_datetime(["2020-03-01 08:30", "1956-01-01 00:00", None]),
        }
    )
    path = tmp_path / f"dates.{kind}"
    writers = {"sav": pyreadstat.write_sav, "dta": pyreadstat.write_dta}
    writers |= {"xpt": pyreadstat.write_xport, "parquet": pd.DataFrame.to_parquet}
    writers |= {"xlsx": lambda table, file: table.to_excel(file, index=False)}
    if kind in writers:
        writers[kind](frame, path)
    assert numbers(path if kind in writers else frame, "days(start, stop)") == [61, 365, None]


def test_a_column_compares_with_a_typed_date():
    data = csv("seen,n|31/12/2021 23:00,1|01/01/2022 09:30,1|02/01/2022,1|,1")
    assert numbers(data, "seen > '2022-01-01'") == [0, 0, 1, None]
    assert numbers(data, "'2022-01-01' == seen") == [0, 1, 0, None]
    assert "real date" in refusal(numbers, data, "seen > '2022-02-30'")


def test_long_chains_of_definitions_end_quickly():
    keys = {"data": csv("y,c0|0,1|1,2"), "outcome": "y", "score": "c30"}
    define = {f"c{at + 1}": f"if(true, c{at}, c{at})" for at in range(60)}
    assert "past the limit" in refusal(roc, **keys, define=define)
    assert roc(**keys, define=dict(list(define.items())[:45]))["auc"] == 1


def test_defined_labels_are_a_score_only_with_levels():
    keys = {"outcome": "ill", "score": "x", "define": {"x": {"cut": "pgr", "at": 3}}}
    message = refusal(roc, PGR, **keys)
    assert "`levels`" in message and "missing_codes" not in message
    assert roc(PGR, **keys, levels=["<3", "≥3"])["auc"] == pytest.approx(5 / 6)


def test_dates_pass_through_if_and_min():
    data = csv("start,died,seen|2020-01-01,2020-01-05,2020-01-03|2020-01-01,,2021-01-01")
    define = {"end": "if(missing(died), seen, died)", "new": "days(start, min(end, '2020-01-31'))"}
    assert column("new", data=data, define=define).numbers().values.tolist() == [4, 30]


SHEETS = {
    "Cases": [["id", "psa", "stage"], [1, 9, "2a"], [2, 4.5, 3]],
    "Controls": [["Title"], ["PSA", "ID"], [1, 3], [5, 4], [2, 5]],
}
STACK = {"status": {"cancer": {"sheet": "Cases"}, "benign": {"sheet": "Controls"}}}
STACKED = {"outcome": "status", "positive": "cancer", "score": "psa"}


def test_stacked_sheets_and_files():
    assert roc(workbook(**SHEETS), stack=STACK, **STACKED)["auc"] == pytest.approx(5 / 6)
    files = {
        "cancer": {"data": csv("psa;n|9;1|4,5;1")},
        "benign": {"data": csv("psa,n|1,1|4.75,1")},
    }
    assert roc(stack={"status": files}, **STACKED)["auc"] == 0.75


def test_errors_give_a_stacked_row_its_own_sheet_and_line():
    book = workbook(**SHEETS | {"Controls": [*SHEETS["Controls"], ["high", 6]]})
    assert "in raw.xlsx, sheet Controls, row 6," in refusal(roc, book, stack=STACK, **STACKED)


def test_a_stack_loses_and_doubles_nobody_unasked():
    keys = {"data": workbook(**SHEETS), "stack": STACK}
    assert "under `lacks`" in refusal(labels, "stage", **keys)
    lacking = {"status": STACK["status"] | {"benign": {"sheet": "Controls", "lacks": "stage"}}}
    result = describe(keys["data"], stack=lacking, columns=["stage", "psa"])
    assert (result["stage.n"], result["stage.missing"]) == (2, 3)
    twice = {"status": {"cancer": {"sheet": "Cases"}, "benign": {"sheet": "cases"}}}
    assert "twice" in refusal(roc, keys["data"], stack=twice, **STACKED)
    assert "left out" in refusal(roc, **keys, sheet="Cases", **STACKED)


def test_a_code_labelled_missing_is_no_number_in_a_stack_or_a_formula(tmp_path):
    frame, path = pd.DataFrame({"age": [40, 99]}), tmp_path / "a.sav"
    pyreadstat.write_sav(frame, path, variable_value_labels={"age": {99: "Missing"}})
    stack = {"wave": {"a": {"data": path}, "b": {"data": csv("age,n|50,1|60,1")}}}
    assert "missing_codes: {age: [99]}" in refusal(describe, stack=stack, columns=["age"])
    assert "missing_codes: {age: [99]}" in refusal(numbers, path, "age / 10")
    assert describe(stack=stack, columns=["age"], missing_codes=99)["age.mean"] == 50


def test_a_mean_under_a_stacked_sheet_is_no_person():
    cases = [
        ["id", "psa", "b"],
        *([at, at * at, at + 1] for at in range(1, 6)),
        [],
        ["Mean", 11, 4],
    ]
    controls = [["id", "psa", "b"], [7, 1, 1], [8, 2, 1]]
    keys = STACKED | {"score": "ratio", "define": {"ratio": "psa / b"}, "stack": STACK}
    assert "Cases, row 8" in refusal(roc, workbook(Cases=cases, Controls=controls), **keys)


@pytest.mark.parametrize("size", [40, 9000])  # Python's reader, and Arrow's
@pytest.mark.parametrize(
    "spell", [str, "P{}".format, "P{:05}".format, "A{0}-{0}".format, "p {:05}".format]
)
def test_joining_and_picking_agree_with_pandas(size, spell):
    random = np.random.default_rng(size)
    visits = pd.DataFrame(
        {
            "patient": list(map(spell, random.integers(1, size, 2 * size))),
            "day": random.permutation(2 * size),
            "x": random.normal(size=2 * size).round(4),
        }
    )
    ids = random.permutation(size + 5)[: size - 3] + 1
    truth = pd.DataFrame({"patient": list(map(spell, ids)), "ill": random.integers(0, 2, len(ids))})
    truth["padding"] = "a few more bytes"
    result = roc(
        csv(visits.to_csv(index=False)),
        join={"data": csv(truth.to_csv(index=False), "b.csv"), "by": "patient"},
        where={"x": {"min": -1}},
        one_row={"per": "patient", "last": "day"},
        outcome="ill",
        score="x",
    )
    merged = visits.merge(truth, "left", "patient")
    passing = merged[merged.x >= -1]
    last = passing.sort_values("day").groupby("patient").tail(1)
    expected = roc(last, outcome="ill", score="x")
    assert [result[name] for name in ("auc", "n", "excluded.outcome")] == [
        expected[name] for name in ("auc", "n", "excluded.outcome")
    ]
    assert result["rows"] == len(visits) == result["filtered"] + result["excluded"] + result["n"]
    assert result["filtered.one_row"] == len(passing) - len(last)
    assert result["join.unmatched"] == merged.ill.isna().sum() > 0
    assert result["join.unused"] == (~truth.patient.isin(visits.patient)).sum() > 0


OURS = csv("id,site,x|1,a,5|2,a,6|1,b,7|,b,8")


def test_joins_by_several_columns_and_in_turn():
    first = {"data": csv("nr,site,lab|001,A,L1|1,b,L2|,b,L3".replace("001", "1.0"), "b.csv")}
    joins = [
        first | {"by": {"id": "nr", "site": "site"}},
        {"data": workbook(S=[["lab", "x"], ["L2", 20]]), "by": "lab", "columns": {"y": "x"}},
    ]
    assert labels("lab", data=OURS, join=joins) == ["L1", None, "L2", None]
    assert labels("y", data=OURS, join=joins) == [None, None, "20", None]


@pytest.mark.parametrize(
    ("other", "problem"),
    [
        ("id,y|1,0|2,1|1,1", "in b.csv, line 4, `id` has `1`, as does line 2"),
        ("id,y|7,0|8,1", "no value in common"),
        ("id,y,x|1,0,0|2,1,0", "`x` is a column of both"),
        ("id,y|1,0|01,1", "may be the same id"),
        ("nr,y|1,0|2,1", "no column `id` in b.csv"),
        ("id,y|2,1|1,#REF!", "in b.csv, line 3"),
    ],
)
def test_a_doubtful_join_is_refused(other, problem):
    join = {"data": csv(other, "b.csv"), "by": "id"}
    assert problem in refusal(roc, OURS, join=join, outcome="y", score="x", cluster="id")


def test_a_joined_person_counts_twice_only_if_the_keys_say_so():
    keys = {
        "join": {"data": csv("id,y|1,0|2,1", "b.csv"), "by": "id"},
        "outcome": "y",
        "score": "x",
    }
    assert "a.csv, line 4, `id` has `1`, as does line 2" in refusal(roc, OURS, **keys)
    assert roc(OURS, **keys, where={"site": "a"})["n"] == 2
    assert roc(OURS, **keys, cluster="id")["n"] == 3
    centres = {"data": csv("site,y|a,0|b,1", "b.csv"), "by": "site"}
    assert roc(OURS, **keys | {"join": centres})["n"] == 4


def test_merged_ids_are_joined_and_picked_by():
    visits = [["patient", "seen", "x"], ["A", "2020-02-01", 1], [None, "2020-01-01", 9]]
    visits += [["B", None, 5]]
    book = workbook(["A2:A3"], Visits=visits, Truth=[["patient", "ill"], ["B", 0], ["A", 1]])
    keys = {"join": {"sheet": "Truth", "by": "patient"}, "outcome": "ill", "score": "x"}
    assert roc(book, one_row={"per": "patient", "first": "seen"}, **keys)["auc"] == 1
    assert roc(book, one_row={"per": "patient", "last": "seen"}, **keys)["auc"] == 0


@pytest.mark.parametrize(
    ("rows", "problem"),
    [
        ("1,3|1,3|2,1", "line 3, `day` has `3`, as does line 2"),
        ("1,3|1,|2,1", "line 3, `day` has no value"),
        ("1,3|,4|2,1", "line 3, `id` has no value"),
    ],
)
def test_the_order_of_a_file_never_picks_a_row(rows, problem):
    keys = {"one_row": {"per": "id", "last": "day"}, "columns": ["day"]}
    assert problem in refusal(describe, csv(f"id,day|{rows}"), **keys)


def test_other_methods_take_prepared_rows():
    random = np.random.default_rng(3)
    table = {"a": random.gamma(2, size=80), "t": random.gamma(2, size=80), "y": [0, 1] * 40}
    ready, define = table | {"x": np.log(table["a"])}, {"x": "log(a)"}
    for method, keys in [
        (model, {"outcome": "y", "predictors": ["x"], "resamples": 20}),
        (time_dependent, {"outcome": "y", "time": "t", "score": "x", "horizons": [2]}),
    ]:
        assert dict(method(table, define=define, **keys)) == dict(method(ready, **keys))
    studies = {"tp": [9, 20, 31], "ill": [12, 25, 40], "fp": [3, 9, 4], "tn": [30, 41, 50]}
    assert dict(meta_analysis(studies, define={"fn": "ill - tp"})) == dict(
        meta_analysis(studies | {"fn": [3, 5, 9]})
    )


def test_samples_share_definitions_but_not_another_files_join():
    join = {"data": csv("id,ill|1,0|2,1", "b.csv"), "by": "id"}
    samples = {"old": {}, "new": {"data": csv("id,a,ill|1,1,1|2,2,0")}}
    keys = {"join": join, "define": {"x": "a * 2"}, "outcome": "ill", "score": "x"}
    result = roc(csv("id,a|1,1|2,2"), samples=samples, **keys)
    assert (result["old.auc"], result["new.auc"]) == (1, 0)
