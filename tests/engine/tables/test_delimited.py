import hashlib
import pickle
import random

import pytest

from roc_engine import InputError
from roc_engine.tables.file import DataFile
from roc_engine.tables.formats import arrow_body, body, delimited
from tests.engine.data.loading import file, refusal, sample, split

pytestmark = pytest.mark.usefixtures("each_splitter")

CLEAN = "id,status,dose µg\n1,bénin,0.5\n2,grave,1234.5\n3,bénin,-2.25\n4,grave,\n5,grave,7\n"
KEYS = {"outcome": "status", "score": "dose µg", "positive": "grave"}
GERMAN = CLEAN.replace(",", ";").replace(".", ",")
HEADER, BODY = CLEAN.split("\n", 1)
R_ROWS = '"1" 1 "bénin" 0.5\n"2" 2 "grave" 1234.5\n"3" 3 "bénin" -2.25\n"4" 4 "grave" NA\n"5" 5 "grave" 7\n'  # noqa: E501

SAVED = {
    "clean": CLEAN,
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "windows-1252": CLEAN.encode("cp1252"),
    "decomposed accents": CLEAN.replace("é", "e\u0301"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "no last newline": CLEAN.rstrip(),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "aligned": """\
id  status  dose µg
 1  bénin       0.5
 2  grave    1234.5

 3  bénin     -2.25
 4  grave        NA
 5  grave         7
""",
    "aligned, as R prints it": """\
  id status dose.µg
1  1  bénin    0.50
2  2  grave 1234.50
3  3  bénin   -2.25
4  4  grave      NA
5  5  grave    7.00
""",
    "aligned under a plain header": "id status dose_µg\n"
    + BODY.replace("grave,\n", "grave,.\n").replace(",", "   "),
    "single spaces and an empty cell": "id status dose_µg\n" + BODY.replace(",", " "),
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": GERMAN,
    "thousands points": GERMAN.replace("1234", "1.234"),
    "thousands spaces": GERMAN.replace("1234", "1\u00a0234"),
    "thousands commas": CLEAN.replace("1234.5", '"1,234.5"'),
    "excel's separator line": "sep=;\n" + GERMAN,
    "title": 'The "status" by dose µg, 2024\n\n' + CLEAN,
    "title with a lone quote": '"Draft\n' + CLEAN,
    "blank rows": CLEAN.replace("\n3", "\n\n,,\n  \n,\n3") + ",,\n\n",
    "padding": CLEAN.replace(",", " ,\u00a0"),
    "invisible characters": CLEAN.replace("grave,7", "gra\u200bve,\u200e7"),
    "letter case": CLEAN.replace("status", "STATUS").replace("5,grave", "5,Grave"),
    "underscores": CLEAN.replace("dose µg", "dose_µg"),
    "wrapped header": CLEAN.replace("dose µg", '"dose\nµg"'),
    "true minus, plus and exponent": CLEAN.replace("-", "−").replace(",7", ",+0.7E+1"),
    "separator after each row": HEADER + "\n" + BODY.replace("\n", ",\n"),
    "separator after the header": HEADER + ",\n" + BODY,
    "a note of several lines": CLEAN.replace("\n3,", '\n"tired, pale, thin\nseen in May, June",'),
    "a bad cell in another column": CLEAN.replace("\n3,", "\n#REF!,"),
    "write.csv": '"","id","status","dose.µg"\n' + R_ROWS.replace(" ", ","),
    "write.csv2": '"";"id";"status";"dose.µg"\n' + R_ROWS.replace(" ", ";").replace(".", ","),
    "write.table": '"id" "status" "dose µg"\n' + R_ROWS,
    "write.table, a quote in a cell": '"id" "status" "dose µg"\n'
    + R_ROWS.replace('" 3 ', r'" "a \"b\" c" '),
    "write.table, a subset": "id\tstatus\tdose µg\n"
    + R_ROWS.replace(" ", "\t").replace('"5"', "9").replace('"', ""),
    "write.table, tabs": "id\tstatus\tdose µg\n" + R_ROWS.replace(" ", "\t").replace('"', ""),
    **{
        f"missing as {word!r}": CLEAN.replace("grave,\n", f"grave,{word}\n")
        for word in ("NA", "N/A", "n/a", "NaN", "NAN", ".", "#N/A", " ", "#NULL!", "NULL")
    },
}


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
def test_a_file_as_people_save_it_gives_the_clean_rows(content):
    loaded = sample(data=file(content), **KEYS)
    assert split(loaded) == ([0.5, -2.25], [1234.5, 7])
    assert loaded.excluded == {"score": 1}
    assert (loaded.curve.positive, loaded.curve.negative) == ("grave", "bénin")


FAULTS = [
    (
        CLEAN.replace("-2.25", "<0.01"),
        "line 4, `dose µg` has `<0.01`",
        "if(dose_µg == '<0.01', VALUE, dose_µg)",
    ),
    (CLEAN.replace("-2.25", "high"), "line 4, `dose µg` has `high`", "levels"),
    (CLEAN.replace("-2.25", "#DIV/0!"), "line 4, `dose µg` has `#DIV/0!`", "spreadsheet"),
    (CLEAN.replace("-2.25", "3-Feb"), "line 4", "date"),
    (CLEAN.replace("-2.25", "0x1F"), "line 4", "not a number"),
    (CLEAN.replace("-2.25", '"2,25"'), "line 4", "other decimal mark"),
    (CLEAN.replace("-2.25", '"2,250"'), "line 4", "`decimal: point`"),
    (CLEAN.replace("5,grave", "5,unclear"), "line 6, `status` has `unclear`", "`negative`"),
    (CLEAN.replace("bénin", "#REF!"), "line 2, `status` has `#REF!`", "spreadsheet"),
    (CLEAN.replace("grave", "graves"), "`positive` names `grave`", "Did you mean `graves`?"),
    (CLEAN.replace("id", "status"), "columns 1 and 2", "Rename"),
    (CLEAN.replace("-2.25", "-2,25"), "line 4", "has 4"),
    (CLEAN.replace("3,bénin,", "3,"), "line 4", "has 2"),
    (CLEAN.replace("\n3,", '\n"3,'), "line 4", "quote"),
    (CLEAN.replace("\n2,", '\n"2,').replace("\n4,", '\n4",'), "line 3", "quote"),
    ("Title\n\n" + CLEAN.replace("\n2,", '\n\n,,\n"a\nb",').replace("-2.25", "x"), "line 9", "`x`"),
    ("id  status  dose µg\n1   grave   2\n2           3\n3   bénin   4\n", "line 3", "NA"),
    (HEADER, "no rows", "header"),
    ("", "empty", "empty"),
    (CLEAN.encode("utf-16-le"), "not text", "UTF-8"),
    (b"\xd0\xcf\x11\xe0rest", "damaged", "xlsx"),
]


@pytest.mark.parametrize(("content", "where", "why"), FAULTS)
def test_a_fault_is_named_with_its_line(content, where, why):
    message = refusal(data=file(content), **KEYS)
    assert "study.csv" in message
    assert where in message
    assert why in message


def test_a_stray_quote_in_the_last_unused_column_cannot_swallow_rows():
    content = 'y,x,note\n0,1,ok\n1,2,ok\n0,3,"5 inch\n1,4,ok\n0,5,ok\n'
    assert "line 4, a quote" in refusal(data=file(content), outcome="y", score="x")


def test_numbered_rows_split_at_a_decimal_comma_are_not_taken_for_row_names():
    content = "id,y,x\n1,0,1,5\n2,1,0,25\n"
    assert "line 2" in refusal(data=file(content), outcome="y", score="x")


@pytest.mark.parametrize(
    ("content", "decimal", "cases"),
    [
        ('y,x\n0,9\n1,"1,234"\n', "point", [1234]),
        ('y,x\n0,9\n1,"1,234"\n', "comma", [1.234]),
        ('y,x\n0,"0,5"\n1,"1,234"\n', None, [1.234]),
        ('y,x\n0,"1,234,567"\n1,"1,234"\n', None, [1234]),
        ("y,x\n0,9\n1,1.234\n", None, [1.234]),
        ("y;x\n0;9\n1;1,234\n", None, [1.234]),
        ("y;x\n0;9\n1;1.234\n", "comma", [1234]),
        ("y;x;bmi\n0;9;21.5\n1;1.234;30.1\n", None, [1.234]),
    ],
)
def test_three_digits_after_a_mark_are_settled_by_the_file_or_the_key(content, decimal, cases):
    assert split(sample(data=file(content), outcome="y", score="x", decimal=decimal))[1] == cases


@pytest.mark.parametrize(
    "content",
    [
        'y,x\n0,9\n1,"1,234"\n',
        "y;x\n0;9\n1;1.234\n",
        'y,x,z\n0,9,"1,2"\n1,1.234,3\n',
        'y,x,bmi\n0,9,21.5\n1,"1,234",30.1\n',
        "y;x;bmi\n0;9;21,5\n1;1.234;30,1\n",
    ],
)
def test_unsettled_they_are_refused(content):
    assert "`decimal: comma`" in refusal(data=file(content), outcome="y", score="x")


@pytest.mark.parametrize("word", ["é", "ß", "µg", "Größe", "naïve", "€", "œ", "Å", "’s", "°C"])
@pytest.mark.parametrize("encoding", ["cp1252", "utf-8"])
def test_the_smallest_files_are_decoded_rightly(word, encoding):
    content = f"y,x\na,1\n{word},2\n".encode(encoding)
    assert sample(data=file(content), outcome="y", score="x", positive="a").curve.negative == word


@pytest.mark.parametrize("low", [2**53, -(2**63), 2**64 - 2])
@pytest.mark.parametrize("gap", ["", "n/a", "NAN"])
def test_large_integers_keep_their_order(low, gap):
    loaded = sample(data=file(f"y,x\n0,{low}\n1,{low + 1}\n1,{gap}\n"), outcome="y", score="x")
    assert split(loaded) == ([low], [low + 1])


def test_large_integers_that_would_tie_among_fractions_are_refused():
    content = f"y,x\n0,{2**53}\n1,{2**53 + 1}\n1,0.5\n"
    assert "too many digits" in refusal(data=file(content), outcome="y", score="x")


def test_infinite_scores_and_numeric_labels():
    loaded = sample(data=file("y,x\n2.0,Inf\n1,-inf\n2,3\n"), outcome="y", score="x", positive=2)
    assert split(loaded) == ([-float("inf")], [float("inf"), 3])


def test_all_unknown_columns_are_reported_at_once():
    message = refusal(data=file(CLEAN), outcome="statsu", score="dose mg", positive="grave")
    assert "`status`?" in message
    assert "`dose µg`?" in message


def test_a_file_without_a_header_does_not_show_its_first_row():
    assert "Smith" not in refusal(data=file("Smith,1,2.5\nJones,0,1\n"), outcome="y", score="x")


def test_a_file_is_parsed_once(monkeypatch):
    data = file(CLEAN)
    sample(data=data, **KEYS)
    monkeypatch.delattr(body.Body, "parse")
    assert split(sample(data=data, **KEYS | {"score": "id"})) == ([1, 3], [2, 4, 5])
    assert pickle.loads(pickle.dumps(data)) == data


def test_a_long_file_is_read_in_chunks(monkeypatch):
    monkeypatch.setattr(arrow_body, "_BLOCK_BYTES", 64)
    monkeypatch.setattr(delimited, "_KEEP_ALL_BYTES", 0)
    content = "y;x\n" + "".join(f"{i % 2};{i}\n;\n" for i in range(200)) + "1;0,5\n"
    loaded = sample(data=file(content), outcome="y", score="x", where={"x": {"max": 150}})
    assert split(loaded) == (list(range(0, 151, 2)), [*range(1, 151, 2), 0.5])


def test_opening_checks_the_path_the_digest_and_the_size(tmp_path):
    path = tmp_path / "study.csv"
    path.write_bytes(CLEAN.encode())
    assert DataFile.open(path, hashlib.sha256(CLEAN.encode()).hexdigest()).content == CLEAN.encode()
    assert "SHA-256" in refusal(DataFile.open, path=path, sha256="0" * 64)
    assert "Did you mean `study.csv`?" in refusal(data=tmp_path / "stduy.csv", **KEYS)
    assert "is a folder" in refusal(data=tmp_path, **KEYS)
    assert "`file_bytes`" in refusal(data=path, limits={"file_bytes": 10}, **KEYS)
    assert "`rows`" in refusal(data=path, limits={"rows": 4}, **KEYS)
    assert sample(data=str(path), smallest_group=5, **KEYS).curve.is_coarse
    assert not sample(data=path, publish=True, smallest_group=5, **KEYS).curve.is_coarse


def test_a_mangled_file_is_read_or_refused_but_never_crashes():
    chance, outcomes = random.Random(5), set()
    for _ in range(400):
        content = bytearray(CLEAN.encode())
        for _ in range(chance.randint(1, 4)):
            at = chance.randrange(len(content))
            content[at : at + chance.randint(0, 2)] = chance.choices(b'",;\n\r\t .1e\xff\x81', k=1)
        try:
            outcomes.add(len(sample(data=file(bytes(content)), **KEYS).scores) <= 5)
        except InputError:
            outcomes.add("refused")
    assert outcomes == {True, "refused"}
