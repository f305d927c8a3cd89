"""Encodings, saved weights, codes labelled as missing and merged ids: read, or refused by cause."""

import io
import struct

import pandas as pd
import pyreadstat
import pytest

from roc_engine import describe, roc
from tests.engine.data.loading import file, refusal, sample, split
from tests.engine.tables.tables import fetched, saved
from tests.engine.tables.test_workbooks import workbook

KEYS = {"outcome": "y", "score": "x"}
ROWS = {"y": [0, 1, 0, 1], "x": [1.0, 2, 3, 4]}
FORMATS = ["sav", "dta", "xport"]


@pytest.fixture
def written(tmp_path):
    def write(kind, columns, **options):
        path = tmp_path / "study"
        getattr(pyreadstat, f"write_{kind}")(pd.DataFrame(ROWS | columns), path, **options)
        return path.read_bytes()

    return write


def towns(content, **keys):
    result = roc(file(content), **KEYS, group="town", **keys)
    return [curve.label for curve in result.record().curves]


def with_town(content, name, encoding):
    """The file with other bytes in place of a town of the same length."""
    stored = name.encode(encoding)
    assert b"Q" * len(stored) in content
    return content.replace(b"Q" * len(stored), stored)


@pytest.mark.parametrize("kind", FORMATS)
def test_a_latin_label_on_an_unused_column_leaves_the_rest_as_it_is(written, kind):
    columns = {"town": ["Köln", "Köln", "Łódź", "Łódź"], "height": [1, 2, 3, 4]}
    content = written(kind, columns, column_labels={"height": "GrQQe"})
    content = content.replace(b"GrQQe", "Größe".encode("latin-1"))
    assert towns(content) == ["Köln", "Łódź"]
    assert fetched(file(content), score="height")[1]["score"].variable_label == "Größe"


@pytest.mark.parametrize("version", [114, 117])
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_an_old_stata_file_is_read_as_a_text_file_is(version, encoding):
    stored = "Köln".encode(encoding).decode("latin-1")
    for town in (list, pd.Categorical):  # as text, and as a value label
        frame = pd.DataFrame(ROWS | {"town": town([stored, stored, "York", "York"])})
        frame.to_stata(content := io.BytesIO(), version=version)
        assert towns(content.getvalue()) == ["Köln", "York"]


@pytest.mark.parametrize("kind", [*FORMATS, "csv"])
@pytest.mark.parametrize(("town", "encoding"), [("Łódź", "windows-1250"), ("東京", "shift_jis")])
def test_encoding_names_the_character_set(written, kind, town, encoding):
    columns = {"town": ["QQQQ", "QQQQ", "Bath", "Bath"]}
    as_text = pd.DataFrame(ROWS | columns).to_csv().encode()
    content = with_town(as_text if kind == "csv" else written(kind, columns), town, encoding)
    assert towns(content, encoding=encoding) == ["Bath", town]
    assert "not in ascii" in refusal(towns, content=content, encoding="ascii")
    assert "`klingon`" in refusal(towns, content=content, encoding="klingon")


def test_one_file_may_be_read_in_two_encodings():
    data = file("y,x\na,1\nŁ,2\n".encode("cp1250"))
    for encoding, label in [(None, "£"), ("cp1250", "Ł"), (None, "£")]:
        assert sample(data=data, **KEYS, positive="a", encoding=encoding).curve.negative == label


def test_text_in_no_usual_encoding_is_refused_only_where_it_is_used(written):
    content = with_town(written("dta", {"town": ["QQQQ"] * 4}), "東京", "shift_jis")
    content = content.replace(b"\x93\x8c", b"\x81\x8c")
    assert split(sample(data=file(content), **KEYS)) == ([1, 3], [2, 4])
    assert "`encoding`" in refusal(towns, content=content)


def test_encoding_is_refused_where_it_would_do_nothing():
    assert "no use" in refusal(data=saved("study.xlsx"), **KEYS, encoding="cp1250")
    assert "needs a file" in refusal(data=ROWS, **KEYS, encoding="cp1250")


def test_a_rare_character_set_is_named_as_the_cause():
    content = saved("study.sas7bdat").content
    keys = {"data": file(content[:70] + b"\xfa" + content[71:]), "outcome": "status"}
    keys |= {"score": "marker", "positive": 2}
    assert "character set" in refusal(**keys)
    assert split(sample(**keys, encoding="latin1")) == ([0.7, 3, 0.1], [2.5, 1.25, 4])


@pytest.mark.parametrize(("kind", "form"), [("sav", "DATE11"), ("dta", "%td"), ("xport", "DATE9")])
def test_a_date_out_of_range_matters_only_in_a_column_in_use(written, kind, form):
    data = file(written(kind, {"seen": [1e13, 1, 1, 1]}, variable_format={"seen": form}))
    assert split(sample(data=data, **KEYS)) == ([1, 3], [2, 4])
    assert "`seen` in study.csv has a date outside" in refusal(data=data, **KEYS, cluster="seen")


def test_a_workbook_with_a_time_out_of_range():
    def as_time(book):
        book["a"]["C2"].number_format = "[h]:mm:ss"

    data = workbook(as_time, a=[["y", "x", "time"], [0, 1, -1e9], [1, 2, 1]])
    assert "out of range" in refusal(data=data, **KEYS)


def test_a_password_is_named_as_the_cause():
    content = struct.pack("<q", 28) + b"ENCRYPTEDSAV\x15" + bytes(15) + bytes(range(256))
    assert "SPSS file with a password" in refusal(data=file(content), **KEYS)


@pytest.mark.parametrize("name", ["weighted.sav", "weighted.por"])  # see files/weighted.sps
def test_a_saved_weight_is_an_error_until_the_keys_say_what_is_meant(name):
    assert "add `weight: patients`" in refusal(data=saved(name), **KEYS).lower()
    weighted = roc(saved(name), **KEYS, weight="patients")
    # Of 100 × 100 pairs, 20 × 80 + 70 × 95 are won and 10 × 80 + 20 × 15 + 70 × 5 tied.
    assert (weighted.n, weighted.auc) == (200, pytest.approx(0.8975))
    once = roc(saved(name), **KEYS, unweighted=True)
    assert (once.n, once.auc) == (6, 0.5)


@pytest.mark.parametrize("kind", ["sav", "dta"])
@pytest.mark.parametrize("label", ["Missing", "Don't know", "not recorded", "NA"])
def test_a_number_labelled_missing_is_an_error_until_the_keys_say_what_is_meant(
    written, kind, label
):
    labels = {"age": {99: label, 98: "Refused"}}
    data = file(written(kind, {"age": [70, 80, 99, 90]}, variable_value_labels=labels))
    keys = {"data": data, "outcome": "y", "score": "age"}
    assert f"row 3, `age` has `{label}`, the file's label for 99" in refusal(**keys)
    assert "`missing_codes: {age: [99]}`" in refusal(describe, data=data, columns=["age"])
    assert "label for 99" in refusal(data=data, **KEYS, where={"age": {"min": 75}})
    assert split(sample(**keys, missing_codes={"age": [99]})) == ([70], [80, 90])
    assert split(sample(**keys, missing_codes={"age": []})) == ([70, 99], [80, 90])
    assert split(sample(**keys, where={"x": {"not": 3}})) == ([70], [80, 90])


def test_other_labels_on_numbers_are_no_error(written):
    content = written("sav", {}, variable_value_labels={"x": {4: "4 or more", 1: "Dismissing"}})
    assert split(sample(data=file(content), **KEYS)) == ([1, 3], [2, 4])


def test_an_id_in_merged_cells_belongs_to_each_row_that_they_span():
    def merge(book):
        book["a"].merge_cells("A2:A5")
        book["a"].merge_cells("A7:A8")

    rows = [["P1", 0, 1], [None, 1, 2], [], [None, 0, 3], ["P2", 1, 4], ["P3", 0, 5], [None, 1, 6]]
    data = workbook(merge, a=[["id", "y", "x"], *rows])
    assert sample(data=data, **KEYS, cluster="id").clusters.tolist() == [0, 0, 0, 1, 2, 2]
    others = sample(data=data, **KEYS, cluster="id", where={"id": {"not": "P1"}})
    assert split(others) == ([5], [4, 6])
    assert "of `id` are merged" in refusal(data=data, outcome="y", score="id")


@pytest.mark.parametrize("cell", ["<0.5", "2a", "12%", "3-Mar"])
def test_no_error_advises_leaving_out_someone_who_was_measured(cell):
    assert "missing_codes" not in refusal(data=file(f"y,x\n0,1\n1,{cell}\n"), **KEYS)
    assert "missing_codes" in refusal(data=file("y,x\n0,1\n1,lost\n"), **KEYS)
