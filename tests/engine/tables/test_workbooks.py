import datetime
import io
import re
import zipfile

import openpyxl
import pytest
import xlrd

from tests.engine.data.loading import file, refusal, sample, split
from tests.engine.tables.tables import fetched, saved, words

ROWS = [["id", "y", "x"], [1, "well", 1.234], [2, "ill", 7], [3, "ill", None], [4, "well", -2]]
KEYS = {"outcome": "y", "score": "x", "positive": "ill"}
RIGHT = ([1.234, -2], [7])


def workbook(change=None, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    if change:
        change(book)
    book.save(written := io.BytesIO())
    return file(written.getvalue(), "study.xlsx")


def with_scores(*scores):
    return [ROWS[0], *([*row[:2], score] for row, score in zip(ROWS[1:], scores, strict=True))]


def rewritten(data, old, new):
    """The workbook as another program would have stored it."""
    source, written = zipfile.ZipFile(io.BytesIO(data.content)), io.BytesIO()
    assert any(old in source.read(name) for name in source.namelist())
    with zipfile.ZipFile(written, "w", zipfile.ZIP_DEFLATED) as target:
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(old, new))
    return file(written.getvalue(), data.name)


@pytest.mark.parametrize(
    "rows",
    [
        ROWS,
        [
            ["A title"],
            [],
            *([None, *row] for row in ROWS[:3]),
            [" "],
            *([None, *r] for r in ROWS[3:]),
        ],
        with_scores(1.234, " 7 ", "NA", "−2"),
        with_scores(1.234, 7, "#N/A", -2),
        with_scores("1,2340", "7,0", "", "-2"),
    ],
)
def test_a_sheet_as_people_keep_it(rows):
    loaded = sample(data=workbook(notes=[["Read me"]], data=rows), **KEYS)
    assert split(loaded) == RIGHT
    assert loaded.excluded == {"score": 1}


@pytest.mark.parametrize(
    ("cell", "why"),
    [
        ("#DIV/0!", "spreadsheet's error"),
        ("=1+1", "never calculated"),
        (datetime.date(2024, 2, 3), "date"),
        (datetime.time(1, 30), "date or time"),
        ("<0.01", "not a number"),
    ],
)
def test_a_bad_cell_is_named_by_excels_row(cell, why):
    message = refusal(data=workbook(a=[["Title"], [], *with_scores(1, cell, 2, 3)]), **KEYS)
    assert "study.xlsx, row 5" in message
    assert why in message


def test_a_formula_gives_its_stored_result_unless_that_is_a_placeholder():
    data = workbook(a=with_scores(1.234, "=3+4", None, -2))
    assert split(sample(data=rewritten(data, b"</f><v />", b"</f><v>7</v>"), **KEYS)) == RIGHT
    zero = rewritten(data, b"</f><v />", b"</f><v>0</v>")
    assert "never calculated" in refusal(data=zero, **KEYS)
    assert split(sample(data=rewritten(zero, b'fullCalcOnLoad="1"', b""), **KEYS))[1] == [0]


def test_a_formula_whose_result_is_empty_text_is_missing():
    data = workbook(a=with_scores(1.234, 7, '=""', -2))
    assert split(sample(data=rewritten(data, b'r="C4"', b'r="C4" t="str"'), **KEYS)) == RIGHT


def test_a_wrong_stated_size_cuts_no_rows():
    assert split(sample(data=rewritten(workbook(a=ROWS), b"A1:C5", b"A1:C3"), **KEYS)) == RIGHT


def test_thousands_in_text_need_the_decimal_key():
    rows = [["y", "x", "bmi"], ["well", "35", "21,5"], ["ill", "1.200", "30,1"]]
    assert "decimals or thousands" in refusal(data=workbook(a=rows), **KEYS)
    assert split(sample(data=workbook(a=rows), **KEYS, decimal="comma")) == ([35], [1200])


def test_merged_outcomes_are_refused():
    data = workbook(lambda book: book["a"].merge_cells("B3:B4"), a=ROWS)
    assert "B3:B4" in refusal(data=data, **KEYS)


def test_sheets_are_never_guessed_between():
    data = workbook(first=with_scores(1, 2, 3, 4), second=ROWS)
    assert "`sheet`" in refusal(data=data, **KEYS)
    assert "Did you mean `second`?" in refusal(data=data, sheet="secnd", **KEYS)
    assert split(sample(data=data, sheet="Second", **KEYS)) == RIGHT


def test_a_workbook_is_measured_unpacked():
    data = rewritten(workbook(a=ROWS), b"<sheetData>", b"<sheetData>" + b" " * 10**6)
    assert len(data.content) < 10**5
    assert "once unpacked" in refusal(data=data, limits={"file_bytes": 10**5}, **KEYS)


SAVED = ["study.xlsx", "study.xls", "study.ods"]  # see files/workbooks.py


@pytest.mark.parametrize("name", SAVED)
def test_each_kind_as_libreoffice_saves_it(name):
    assert split(sample(data=saved(name), **KEYS)) == RIGHT
    table, columns = fetched(saved(name), outcome="y", cluster="id")
    assert words(columns["cluster"]) == ["1", "2", "3", "4"]
    assert (table.after_gaps, table.hidden) == ([2], [1])


@pytest.mark.parametrize("name", SAVED)
@pytest.mark.parametrize(
    ("score", "why"),
    [
        ("error", "row 5, `error` has `#DIV/0!`"),
        ("date", "row 5, `date` has `2024-02-03"),
        ("merged", "F7:F8"),
    ],
)
def test_each_kind_keeps_the_refusals(name, score, why):
    assert why in refusal(data=saved(name), **KEYS | {"score": score})


@pytest.mark.parametrize("name", SAVED)
def test_a_file_cut_short(name):
    content = saved(name).content
    assert "damaged" in refusal(data=file(content[: len(content) // 2]), **KEYS)


def test_hidden_rows_of_an_xls_are_those_that_xlrd_sees():
    content, seen = bytearray(saved("study.xls").content), set()
    row_records = re.finditer(rb"\x08\x02\x10\x00", content)
    [flags] = [found.end() + 12 for found in row_records if content[found.end() + 12] & 0x20]
    for content[flags] in range(0, 256, 17):
        book = xlrd.open_workbook(file_contents=bytes(content), formatting_info=True)
        seen.add(is_hidden := any(r.hidden for sheet in book for r in sheet.rowinfo_map.values()))
        table, _ = fetched(file(bytes(content)), outcome="y")
        assert table.hidden == ([1] if is_hidden else [])
    assert seen == {False, True}


def test_an_uncalculated_formula_in_ods():
    result = (
        b' office:value-type="float" office:value="7" calcext:value-type="float"><text:p>7</text:p>'
    )
    data = rewritten(saved("study.ods"), result, b">")
    assert "row 5, `x` has a formula that was never" in refusal(data=data, **KEYS)


def test_uncalculated_formulas_past_the_last_value():
    rows = [*ROWS, [None, '="ill"', "=1+1"]]
    assert "row 6, `y` has a formula" in refusal(data=workbook(a=rows), **KEYS)


def test_strict_ooxml():
    data = workbook(lambda book: setattr(book["a"].row_dimensions[3], "hidden", True), a=ROWS)
    for part in (b"spreadsheetml/%bmain", b"officeDocument/%brelationships"):
        old = b"http://schemas.openxmlformats.org/" + part % b"2006/"
        data = rewritten(data, old, b"http://purl.oclc.org/ooxml/" + part % b"")
    assert split(sample(data=data, **KEYS)) == RIGHT
    assert fetched(data, outcome="y")[0].hidden == [1]


def test_only_values_count_towards_a_sheets_size():
    def style(book):
        for row in (2, 3, 1_000_000):
            book["a"].cell(row, 16_384).number_format = "0.0"

    assert split(sample(data=workbook(style, a=ROWS), limits={"cells": 100}, **KEYS)) == RIGHT
    stray = workbook(lambda book: book["a"].cell(10_000, 16_384, "x"), a=ROWS)
    assert "163,840,000 cells up to the last value" in refusal(data=stray, **KEYS)


def test_a_sheet_without_a_header():
    data = workbook(a=[["A title"], [], *ROWS[1:]])
    assert split(sample(data=data, header=False, outcome="2", score="3", positive="ill")) == RIGHT
    assert "from 1 to 3" in refusal(data=data, header=False, **KEYS)
    message = refusal(data=data, outcome="well", score="1.2340", positive="ill")
    assert "row 3" in message
    assert "`header: false`" in message


def test_a_footnote_may_be_merged_or_stand_under_the_scores():
    rows = [*ROWS, [None, None, "measured in ng/ml"], [], ["Source: registry"]]
    data = workbook(lambda book: book["a"].merge_cells("A8:C9"), a=rows)
    assert words(fetched(data, outcome="y")[1]["outcome"]) == ["well", "ill", "ill", "well"]
