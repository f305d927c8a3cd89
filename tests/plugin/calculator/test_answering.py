"""The code that a browser runs, here on this machine's Python."""

import io
import json
import os
import subprocess
import sys
from pathlib import Path

import openpyxl
import pytest
from msgspec import to_builtins

from roc_docs_plugin.calculator.answering import answer
from roc_docs_plugin.calculator.lists import cells
from roc_engine.tables.formats import delimited
from roc_engine.tables.formats.body import Body
from tests.plugin.calculator.reading import assert_as_printed, letters, run_copied, soup
from tests.plugin.sites import STUDY, block, study_csv, words

LOOK = {"show": ["summary", "curve", "cutoffs", "comparison", "explorer", "report", "checks"]}
PICKS = {"outcome": "status", "positive": ["ill"], "scores": [{"column": "marker"}]}
# Of the six pairs of a case and a control, the case is higher in five.
ROWS = [["well", 1.5], ["ill", 2.5], ["well", 3.5], ["ill", 4.5], ["ill", 5.5]]
CLEAN = "status,marker\n" + "".join(f"{status},{score}\n" for status, score in ROWS)
FAMILIES = [
    "where: {family: [C9000, C9001, C9002, C9003]}",
    "positive: [c9000, c9001]",
    "negative: [c9002, c9003]",
]
FILES = Path(__file__).parents[2] / "engine/tables/files"


@pytest.fixture(autouse=True)
def without_arrow(monkeypatch):
    monkeypatch.setattr(delimited, "_body_type", lambda: Body)


def ask(upload=b"", look=LOOK, **form):
    return json.loads(answer(json.dumps({"form": to_builtins(form), "look": look}), upload))


def auc(found):
    assert found["result"], found
    return words(soup(found["result"]).select_one(".roc-table td"))


def refusal(found):
    assert not found["result"]
    return words(soup(found["error"]))


def workbook(**sheets):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(saved)
    return saved.getvalue()


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace(",", "\t").replace(".", ","),
        CLEAN.replace(",", ";").replace(".", ",").replace("\n", "\r\n"),
        CLEAN.replace(",", "   "),
        CLEAN.replace(",", ", "),
        f"Our study of the marker\n\n{CLEAN}\n* measured twice\n",
        "Our study\t\n" + CLEAN.replace(",", "\t"),
        "Wave,2,\n" + CLEAN.replace("\n", ",note\n"),
        ",status,marker\n" + "".join(f"{n},{a},{b}\n" for n, (a, b) in enumerate(ROWS)),
        '"status" "marker"\n' + "".join(f'"{n}" "{a}" {b}\n' for n, (a, b) in enumerate(ROWS)),
        CLEAN.replace("\n", ",note,note\n"),
        "\ufeff" + CLEAN.replace("marker", "marker,é").replace("5\n", "5,#REF!\n"),
    ],
)
def test_a_table_as_people_paste_it_offers_its_columns_and_gives_its_auc(text):
    offered = {choice["name"]: choice["values"] for choice in ask(text=text)["choices"]}
    assert {"ill", "well"} <= {*offered["status"]} and "marker" in offered
    assert auc(ask(text=text, **PICKS)) == "0.833"


def test_a_table_without_names_is_numbered_once_the_reader_says_so():
    text = CLEAN.partition("\n")[2]
    assert "The columns have names" in refusal(ask(text=text))
    picks = {"outcome": "1", "positive": ["ill"], "scores": [{"column": "2"}]}
    assert auc(ask(text=text, has_header=False, **picks)) == "0.833"


def test_what_is_beyond_doubt_is_picked_and_the_rest_is_asked():
    assert ask(text=CLEAN)["ask"] == "Choose the value that means a case, and compute again."
    assert auc(ask(text=CLEAN.replace("well", "0").replace("ill", "1"))) == "0.833"
    assert "the outcome" in ask(text=study_csv(), outcome="diagnosis", positive=["ill"])["ask"]
    assert "does not have" in ask(text=study_csv(), outcome="patient")["ask"]


@pytest.mark.parametrize(
    "form",
    [
        {"cutoffs": "youden, 21 22.5", "prevalence": "7%"},
        {"scores": [{"column": "other", "direction": "lower"}, {"column": "marker"}]},
        {"group": "site", "cutoffs": "closest"},
        {"group": "site", "cutoffs": "youden"},
        {"more": "band: true\nresamples: 50\ncluster: family\nlabels: {unit: U/L}"},
        {"source": "lists", "cases": "3\n4.5\nNA\n2", "controls": "1, 2, 3", "direction": "lower"},
        {
            "source": "counts",
            "ratings": "no, not sure, yes",
            "control_counts": "9 3 1",
            "case_counts": "1,2,8",
            "cutoffs": "not sure",
        },
    ],
)
def test_the_copied_block_prints_what_the_calculator_showed(site, form):
    site.write("data/pasted.txt", study_csv())
    found = ask(**{"text": study_csv(), **PICKS, **form})
    assert_as_printed(found["result"], run_copied(site, found["result"]))


def test_the_form_becomes_the_keys_that_it_means():
    scores = [{"column": "other", "direction": "lower"}, {"column": "marker"}]
    form = PICKS | {"scores": scores, "cutoffs": "1.5; Youden", "prevalence": "7 %"}
    copied = soup(ask(text=study_csv(), **form)["result"]).select_one(".roc-copied").get_text()
    for line in (
        "score: [other, marker]",
        "direction: [lower, higher]",
        "cutoffs: {cutoff_1: 1.5, youden: youden}",
        "prevalence: 0.07",
    ):
        assert line in copied.splitlines()


@pytest.mark.parametrize("cell", ["<2", "12%", "#DIV/0!", "1,234", '"3.5'])
def test_a_bad_cell_has_the_words_of_the_command_line(site, cell):
    text = CLEAN.replace(",", "\t").replace("3.5", cell)
    site.write("pasted.txt", text)
    site.write("block.yml", "\n".join(["data: pasted.txt", *STUDY[1:]]))
    printed = site.cli("run", "block.yml", status=2).output
    assert "line 4" in printed
    said = printed.partition(": ")[2].replace("pasted.txt", "your table")
    assert letters(said) in letters(refusal(ask(text=text, **PICKS)))


@pytest.mark.parametrize(
    ("form", "said"),
    [
        ({"text": " \n"}, "no data yet"),
        ({"text": "1\n2\n3"}, "two columns or more"),
        ({"prevalence": "10"}, "or as 10%"),
        ({"cutoffs": "2,5"}, "one number or several"),
        ({"more": "band: true\nlevel 0.9"}, "“More settings”, line 2"),
        ({"more": "bnad: true"}, "band"),
        ({"more": "score: other"}, "already gives the setting “score”"),
        (
            {"source": "lists", "cases": "1\nhigh", "controls": "1"},
            "“Scores of the cases”, line 2 has high",
        ),
        ({"source": "lists"}, "case"),
        (
            {"source": "counts", "ratings": "1", "case_counts": "2000000", "control_counts": "1"},
            "past the limit of 1,000,000. For more, run roc-docs on your own computer.",
        ),
    ],
)
def test_bad_input_is_refused_with_its_cause(form, said):
    assert said in refusal(ask(**{"text": CLEAN, **PICKS, **form}))


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("1,2,3", ["1", "2", "3"]),
        ("1.5, 2.5,\n3, 4,", ["1.5", "2.5", "3", "4"]),
        ("1,5\n2,5", ["1,5", "2,5"]),
        ("1,5 2,5", ["1,5", "2,5"]),
        ("−1\t2;3", ["-1", "2", "3"]),
    ],
)
def test_typed_values_are_split_as_they_were_meant(text, values):
    assert [cell.replace("−", "-") for cell in cells(text, "cases").values()] == values


def test_a_readers_words_stay_text():
    name = "<img src=x> `a`"
    text = CLEAN.replace("marker", name).replace("ill", "<b>")
    picks = {"outcome": "status", "positive": ["<b>"], "scores": [{"column": name}]}
    for html in (ask(text=text, **picks)["result"], ask(text=f"{text}<b>,<i>", **picks)["error"]):
        assert "<img src=x>" in soup(html).get_text() and not soup(html).select("img, b, i")


def test_a_workbook_offers_its_sheets():
    table = [["A title"], [], ["status", "marker"], *ROWS, ["ill", None]]
    content = workbook(notes=[["Read me"]], data=table)
    assert ask(content, file_name="a.xlsx")["sheets"] == ["notes", "data"]
    assert auc(ask(content, file_name="a.xlsx", sheet="data", **PICKS)) == "0.833"


@pytest.mark.parametrize("kind", ["xlsx", "xls", "ods"])
def test_a_workbook_error_never_passes_for_an_empty_cell(kind):
    picks = {"outcome": "y", "positive": ["ill"], "scores": [{"column": "error"}]}
    found = ask((FILES / f"study.{kind}").read_bytes(), file_name="a", sheet="data", **picks)
    assert "#DIV/0!" in refusal(found)


def test_a_statistics_package_is_refused_by_name():
    assert "as CSV" in refusal(ask((FILES / "study.sav").read_bytes(), file_name="study.sav"))


def test_the_older_libraries_of_pyodides_own_distribution_will_do(tmp_path):
    older = ["python-calamine==0.6.2", "msgspec==0.20.0"]
    install = ["pip", "install", "--no-deps", "--target", tmp_path, *older]
    tests = ["pytest", __file__, "-k", "workbook or copied_block"]
    for command in (install, tests):
        ended = subprocess.run(
            [sys.executable, "-m", *command],
            env=os.environ | {"PYTHONPATH": str(tmp_path)},
            capture_output=True,
            text=True,
        )
        assert ended.returncode == 0, ended.stdout + ended.stderr


def opened(site, *keys):
    """A built calculator, and the form that it opens with."""
    site.write("data/study.csv", study_csv())
    page = site.page(block(*keys, "show: [calculator]")).built().select_one("roc-calculator")
    setup = json.loads(page["data-setup"])
    text = page.select_one("[name=text]").get_text().removeprefix("\n")
    return page, setup["form"] | {"text": text}, setup["look"]


def numbers(page):
    return [words(cell) for cell in page.select(".roc-table td")]


@pytest.mark.parametrize(
    "keys",
    [
        ["dataset: hanley1982"],
        [
            "dataset: wdbc",
            "score: {a: mean_radius, b: mean_texture}",
            "direction: {a: higher, b: lower}",
        ],
        ["simulate: {seed: 1, n: 80, prevalence: 0.4, auc: 0.8}", "cutoffs: {}", "level: 0.9"],
        [*STUDY, "publish: true", "group: site", "cutoffs: {a: {sensitivity: 0.9}}"],
        [*STUDY, "publish: true", "cluster: family", "where: {site: north}", "prevalence: 0.1"],
        [*STUDY[:3], "publish: true", "score: [marker, other]", "missing: pairwise"],
        [STUDY[0], "publish: true", "cases: marker", "controls: other"],
        [STUDY[0], "publish: true", "outcome: family", "score: marker", *FAMILIES],
        ["cases: [.inf, 2, null]", "controls: [-.inf, 1e-7, 3]"],
        ["cases: [b, c]", "controls: [a, b]", "levels: [a, b, c]", "cutoffs: {high: b}"],
        ["cases: [2, 3, 5]", "controls: [1, 2, 4]", "direction: lower", "cutoffs: {a: 2}"],
        ["counts: {scores: [low, rather high], controls: [5, 2], cases: [1, 6]}"],
    ],
)
def test_computing_the_example_gives_the_numbers_that_the_page_opened_with(site, keys):
    page, form, look = opened(site, *keys)
    found = ask(look=look, **form)
    assert numbers(page) and numbers(soup(found["result"])) == numbers(page), found


def test_a_private_example_has_its_settings_and_no_rows(site):
    page, form, look = opened(site, *STUDY, "direction: lower", "cutoffs: {a: 21}")
    assert (form["text"], form["outcome"], form["positive"]) == ("", "status", ["ill"])
    built = b"".join(site.output().values())
    for row in study_csv().splitlines()[1:]:
        patient, _, marker, *_ = row.split(",")
        assert patient.encode() + b"," not in built and marker.encode() not in built
    own = ask(look=look, **form | {"text": study_csv()})
    assert numbers(page) and numbers(soup(own["result"])) == numbers(page)


def test_a_readers_own_rows_stand_before_the_privacy_gate():
    found = ask(text=CLEAN, look={"show": [*LOOK["show"], "thresholds"]}, **PICKS)
    stops = json.loads(soup(found["result"]).select_one("roc-explorer")["data-stops"])
    assert len(stops["rows"]) >= len(ROWS) and "withheld" not in found["result"].lower()


def test_a_chosen_cut_off_is_corrected_without_a_setting(site):
    page, form, look = opened(site, "dataset: hanley1982")
    assert not form["more"] and "corrected" in words(page).lower()
    assert "corrected" in words(soup(ask(look=look, **form)["result"])).lower()


def test_several_samples_open_with_no_rows(site):
    samples = "samples: {a: {dataset: hanley1982}, b: {cases: [2, 3], controls: [1, 2]}}"
    page, form, _ = opened(site, samples)
    assert numbers(page) and not form["text"] and "not in the form" in words(page)


def test_the_authors_words_are_not_said_of_the_readers_data(site):
    labels = "labels: {population: sailors}"
    cutoffs = "cutoffs: {a: {value: 4, prespecified: true}, b: {specificity: 0.9}}"
    page, form, look = opened(site, "dataset: hanley1982", labels, cutoffs)
    result = words(soup(ask(look=look, **form)["result"]))
    for claim in ("sailors", "in advance"):
        assert claim in words(page) and claim not in result


def test_the_runtime_is_pyodides_own_by_default(site):
    page, _, _ = opened(site, "dataset: hanley1982")
    assert page["data-runtime"] == "https://cdn.jsdelivr.net/pyodide/v314.0.8/full/"
    assert "from cdn.jsdelivr.net" in words(page)


def test_a_site_without_a_calculator_has_none_of_its_files(site):
    site.page(block("dataset: hanley1982")).built()
    assert not [name for name in site.output() if "calculator" in name]
