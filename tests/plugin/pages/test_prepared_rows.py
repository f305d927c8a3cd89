"""From a raw workbook and a second file to a locked page."""

import datetime
import shutil
import subprocess
import sys

import numpy as np
import pytest

from tests.engine.tables.test_preparing import workbook
from tests.plugin.calculator.test_answering import ask, auc, refusal
from tests.plugin.sites import STUDY, block, study_csv, words

RAW = [
    "data: data/raw.xlsx",
    "stack: {status: {cancer: {sheet: Cases}, benign: {sheet: Controls}}}",
    "join: {data: data/registry.csv, by: patient}",
    "define:",
    "  ratio: free_psa / total_psa",
    "  dead5: vital == 'dead' and days(visit, seen) <= 1826",
    "  age_band: {cut: age, at: [60], labels: [younger, older]}",
    "  spread: {recode: stage, to: {early: [1, 2a], late: [2b, 3]}}",
    "  late: visit >= '2015-06-01'",
    "one_row: {per: patient, last: visit}",
    "where: {age: {min: 42}}",
    "outcome: status",
    "positive: cancer",
    "score: ratio",
    "direction: lower",
]
PAPER = [
    block("id: main", *RAW, "subgroups: [age_band]", "show: [summary, flow, report, subgroups]"),
    block("id: death", "from: main", "outcome: dead5", "positive: true", "show: [summary]"),
    block("id: one", "from: main", "method: describe", "columns: [age, age_band, spread, late]"),
    block(
        "id: logged",
        "from: main",
        "define: {logged: log2(ratio)}",
        "score: logged",
        "direction: lower",
        "derive: {odds: 'if(auc > 0.5 and direction == \"lower\", logit(auc), 0)'}",
        "expect: auc == roc:main.auc",
    ),
]


def raw_files(site):
    random, sheets, registry = np.random.default_rng(5), {}, ["patient;vital;seen;stage"]
    for title, ids in (("Cases", range(7000, 7060)), ("Controls", range(7060, 7150))):
        sheets[title] = [["patient", "visit", "age", "free_psa", "total_psa"]]
        for number in ids:
            age = int(random.integers(40, 80))
            for visit in range(1 + number % 2):
                total = round(random.gamma(4) + 1, 3)
                free = round(total * random.beta(3, 14 if title == "Cases" else 9), 4)
                day = datetime.date(2015, 1, 1) + datetime.timedelta(number % 300 + 40 * visit)
                sheets[title].append([f"P{number}", day, age, free, total])
    for number in range(7004, 7153):
        seen = datetime.date(2017, 1, 1) + datetime.timedelta(int(random.integers(2000)))
        vital, stage = random.choice(["dead", "alive"]), random.choice(["1", "2a", "2b", "3"])
        registry.append(f"P{number};{vital};{seen:%d/%m/%Y};{stage}")
    site.write("data/raw.xlsx", workbook(**sheets).content)
    site.write("data/registry.csv", "\n".join(registry) + "\n")
    return sheets


def published(*blocks):
    text = "\n".join(blocks).replace("raw.xlsx\n", "raw.xlsx\npublish: true\n")
    return text.replace("by: patient}", "by: patient, publish: true}")


def run(folder, *command):
    ended = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    return ended.returncode, ended.stdout + ended.stderr


def test_raw_files_go_to_a_locked_page_that_builds_without_them(site, tmp_path, r_with_proc):
    raw_files(site)
    text = words(site.page(*PAPER).built())
    for sentence in (
        "We combined the records of the sheet Cases (“cancer”) and the sheet Controls (“benign”).",
        "to registry.csv by patient: 6 records had no match there, and 3 records there matched",
        "We defined ratio as free_psa / total_psa.",
        "dead5 as true if vital was “dead” and the number of days from visit to seen was at most",
        "Of these, not found in registry.csv (n = 6)",
        "We defined late as true if visit was on or after 2015-06-01.",
        "kept the last by visit for each patient, which left",
    ):
        assert sentence in text
    site.cli("lock")
    site.cli("verify")
    built, downloads = site.output(), site.downloads()
    stored = [path.read_bytes() for path in site.root.glob("roc.results/*")]
    assert not any(b"P70" in content for content in [*built.values(), *stored])

    folder = site.unzip(tmp_path / "reader")
    files = site.root / "data/raw.xlsx", site.root / "data/registry.csv"
    assert run(folder, sys.executable, "reproduce.py", *files, "--export")[0] == 0
    script = folder / "main/reproduce.R"
    assert 'number("free_psa") / number("total_psa")' in script.read_text("utf-8")
    for right, wrong in (('") / number("', '") * number("'), ('"last")', '"first")')):
        script.write_text(script.read_text("utf-8").replace(right, wrong), "utf-8")
        status, output = run(folder, r_with_proc, "reproduce.R", "main")
        assert status == 1 and "DIFFERS from the clean CSV" in output
        script.write_text(script.read_text("utf-8").replace(wrong, right), "utf-8")

    site.edit("data/registry.csv", "P7152", "P7153")
    assert "data changed" in site.cli("check", status=1).output
    shutil.rmtree(site.root / "data")
    shutil.rmtree(site.root / ".cache", ignore_errors=True)
    assert words(site.built()) == text
    assert site.downloads() == downloads
    site.cli("check")
    site.edit("docs/index.md", "free_psa / total_psa", "total_psa / free_psa")
    assert "`define`" in site.failure()


def test_published_rows_need_every_sources_consent(site):
    raw_files(site)

    def rows():
        site.built()
        return {n.split(".zip/")[1]: c for n, c in site.output().items() if n.endswith("data.csv")}

    site.page(published(*PAPER).replace(", publish: true}", "}"))
    assert rows() == {}
    site.page(published(*PAPER).replace("\npublish: true", ""))
    assert rows() == {}
    site.page(published(*PAPER))
    # The other blocks use columns that the first does not publish.
    assert list(rows()) == ["main/data.csv"]
    site.cli("verify")


def test_a_published_definition_shows_its_sources_but_no_date_or_id(site):
    raw_files(site)
    keys = [line.replace("outcome: status", "outcome: dead5") for line in RAW]
    site.page(published(block("id: a", *keys).replace("positive: cancer\n", ""))).built()
    [source] = (c.decode() for name, c in site.output().items() if name.endswith("source-1-1.csv"))
    assert source.startswith("vital,visit,seen,free_psa,total_psa,") and "1970-01-01" in source
    assert "2015-" not in source and "P70" not in source
    site.cli("verify")


def test_a_joined_file_is_guarded_as_any_data_file_is(site):
    raw_files(site)
    shutil.copy(site.root / "data/registry.csv", site.root / "registry.csv")
    site.page(PAPER[0]).write("docs/copy.csv", (site.root / "registry.csv").read_bytes())
    assert "copy.csv" in site.failure()
    (site.root / "docs/copy.csv").unlink()
    site.page(PAPER[0].replace("data/registry.csv", "../registry.csv"))
    assert "docs/index.md:5:" in site.failure()


@pytest.mark.parametrize(
    "definition",
    [
        "patient == 'P7003'",
        "{recode: patient, to: {a: P7003, b: P7004}}",
        "patient",
        "family != 'C9003'",
        "\"if(marker > 0, nr, 'x') == 'N7003'\"",
    ],
)
def test_a_definition_cannot_name_a_person(site, definition):
    lines = study_csv().splitlines()
    rows = [f"{line},{'nr' if at == 0 else f'N{7000 + at}'}" for at, line in enumerate(lines)]
    site.write("data/study.csv", "\n".join(rows))
    site.page(block(*STUDY, "cluster: family", "define:", f"  odd: {definition}"))
    assert "looks like a column of ids" in site.failure()


def test_ids_in_where_are_hidden_when_only_the_stack_has_files(site):
    header, *rows = study_csv().splitlines()
    for name, own in (("a", rows[:40]), ("b", rows[40:])):
        site.write(f"data/{name}.csv", "\n".join([header, *own]))
    stack = "stack: {wave: {one: {data: data/a.csv}, two: {data: data/b.csv}}}"
    site.page(block("id: a", stack, *STUDY[1:], "where: {patient: {not: P7043}}")).built()
    assert not any(b"P7043" in content for content in site.output().values())
    site.cli("verify")


def test_a_small_defined_group_is_withheld(site):
    site.write("data/study.csv", study_csv())
    site.page(
        block(
            "method: describe",
            STUDY[0],
            "define: {top: marker > 28}",
            "group: top",
            "columns: [other]",
        )
    )
    assert "<5" in words(site.built())


def test_from_adds_to_define_and_a_new_meaning_needs_a_direction(site):
    site.write("data/study.csv", study_csv())
    parent = block(
        "id: a", *STUDY[:3], "define: {x: marker, y: -x}", "score: y", "direction: lower"
    )
    site.page(parent, block("from: a", "define: {z: x * 2}", "expect: auc == roc:a.auc")).built()
    assert "direction" in site.page(parent, block("from: a", "define: {x: other}")).failure()


def test_table_one_of_samples_and_of_ordered_groups(site):
    site.write("data/study.csv", study_csv())
    site.write("data/new.csv", study_csv(1, 40).replace("marker", "psa"))
    samples = (
        "samples: {old: {where: {site: north}}, new: {data: data/new.csv, define: {marker: psa}}}"
    )
    page = [
        block("id: a", *STUDY, samples, "show: []"),
        block(
            "from: a",
            "method: describe",
            "columns: [marker, site]",
            "expect: [old.n == roc:a.old.n == 40, new.n == 40, n == 80, new.site.south.n == 20]",
        ),
        block(
            "method: describe", STUDY[0], "columns: [other]", "group: site", "group_order: [south]"
        ),
    ]
    for text in ("\n".join(page), "\n".join(page).replace(".csv\n", ".csv\npublish: true\n")):
        text = text.replace("psa}}", "psa}, publish: true}") if "publish" in text else text
        first, second = (words(table.thead) for table in site.page(text).built().select("table"))
        assert first.lower().index("old") < first.lower().index("new")
        assert second.lower().index("south") < second.lower().index("north")
        site.cli("verify")
    twice = block("method: describe", STUDY[0], "columns: [other]", "samples: {a: {}, b: {}}")
    assert "count twice" in site.page(twice).failure()


def test_report_says_how_a_column_was_made(site):
    site.write("data/study.csv", study_csv())
    options = ["--outcome", "status", "--positive", "ill", "--score", "x", "-o", "report.html"]
    site.cli("report", "data/study.csv", "--define", "x=log(max(marker, 1))", *options)
    assert "the natural logarithm of" in (site.root / "report.html").read_text("utf-8")


def test_the_calculator_offers_prepared_columns():
    sheets = {"A": [["id", "x"], [1, 4], [2, 2]], "B": [["id", "x"], [3, 1], [4, 3]]}
    book = workbook(**sheets, C=[["id", "y"], [1, 1], [2, 1], [3, 1], [4, 6]]).content
    more = "stack: {status: {ill: {sheet: A}, well: {sheet: B}}}\njoin: {sheet: C, by: id}\n"
    form = {"file_name": "raw.xlsx", "outcome": "status", "positive": ["ill"]}
    found = ask(book, **form, scores=[{"column": "r"}], more=more + "define: {r: x / y}")
    assert [choice["name"] for choice in found["choices"]] == ["status", "id", "x", "y", "r"]
    assert auc(found).startswith("1.0")
    assert "one file" in refusal(ask(book, **form, more="join: {data: b.csv, by: id}"))
