import base64
import io
import shlex
import shutil
import zipfile

import pytest
import yaml
from bs4 import BeautifulSoup

from tests.plugin.export.word.reading import Docx, cells
from tests.plugin.sites import Folder, study_csv, words

MARKER = "--outcome status --positive ill --score marker"


@pytest.fixture
def report(site):
    site.write("data/study.csv", study_csv())

    def run(options, file="data/study.csv", status=0):
        result = site.cli("report", file, *shlex.split(options), "-o", "out.html", status=status)
        run.printed, run.said = result.stdout, result.stderr
        if status:
            assert not (site.root / "out.html").exists()
            return None
        run.keys = yaml.safe_load(result.stdout.removeprefix("```roc-run").strip("`\n"))
        return BeautifulSoup((site.root / "out.html").read_text("utf-8"), "html.parser")

    return run


def parts(page):
    return sorted(map(words, page.select(".roc-block > *")))


@pytest.mark.parametrize(
    "options",
    [
        MARKER,
        f"{MARKER} --score other --direction higher --direction lower --missing pairwise",
        f"{MARKER} --group site --cutoff 21.50 --cutoff youden --cutoff 20 --unit µg/L",
        f"{MARKER} --where site=north --set 'where={{other: {{min: -1}}}}' --set level=0.9",
        f"{MARKER} --set 'subgroups=[site]' --set 'bands=[20, 23]'",
        "--cases marker --controls other",
    ],
)
def test_it_stands_alone_and_prints_its_block(site, report, options):
    page = report(options)
    addresses = [tag.get("href") or tag["src"] for tag in page.select("[href], [src]")]
    assert all(address.startswith("data:") for address in addresses)
    archive = zipfile.ZipFile(io.BytesIO(base64.b64decode(addresses[-1].partition(",")[2])))
    assert "reproduce.py" in archive.namelist()
    assert not any(name.endswith(("data.csv", "study.csv")) for name in archive.namelist())
    assert page.svg and "Methods and results" in page.text and "Checks passed" in page.text
    assert parts(site.page(report.printed).built()) == parts(page)
    assert not any("cutoff" in words(part) for part in page.select(".roc-block > :not(details)"))


@pytest.mark.parametrize(
    ("options", "keys"),
    [
        ("--where site=north --where site=south", {"where": {"site": ["north", "south"]}}),
        ("--set 'cutoffs={safe: {sensitivity: 0.9}}'", {"cutoffs": {"safe": {"sensitivity": 0.9}}}),
        ("--unit mg --set 'labels={marker: CRP}'", {"labels": {"unit": "mg", "marker": "CRP"}}),
        ("--exact --prevalence 0.1", {"publish": "exact", "prevalence": 0.1}),
        ("--cutoff closest --set show=[curve]", {"show": ["curve"]}),
    ],
)
def test_options_become_keys(report, options, keys):
    report(f"{MARKER} {options}")
    assert keys.items() <= report.keys.items()


def test_each_score_has_its_own_cut_off_and_unit(report):
    page = report(
        f"{MARKER} --score other --cutoff marker=21.50 --cutoff other=0.3 --unit mg --unit mm "
        "--title '<b>Two</b> scores'"
    )
    assert report.keys["cutoffs"] == {"cutoff": {"marker": 21.5, "other": 0.3}}
    assert "≥ 21.50 mg" in words(page) and "≥ 0.3 mm" in words(page)
    assert page.h1.text == page.title.text == "<b>Two</b> scores"


@pytest.mark.parametrize("direction", ["higher", "lower"])
def test_a_wrong_direction_is_said_first_and_once(report, direction):
    page, warning = report(f"{MARKER} --direction {direction}"), "The AUC is clearly below 0.5"
    first = page.select_one(".roc-block > *")
    counts = [text.count(warning) for text in (report.said, first.text, page.text)]
    assert counts == [direction == "lower"] * 3


@pytest.mark.parametrize("file", ["study.csv", "new/data/study.csv", "new/docs/study.csv"])
def test_the_block_works_in_a_new_site(site, report, monkeypatch, file):
    (site.root / "mkdocs.yml").unlink()
    site.cli("init", "new")
    site.write(file, study_csv())
    page = report(MARKER, str(site.root / file))
    assert str(site.root) not in str(page) and report.keys["data"] == "data/study.csv"
    assert ("in the site's data/ folder" in report.said) == ("data/" not in file)
    shutil.move(site.root / file, site.root / "new/data/study.csv")
    monkeypatch.chdir(site.root / "new")
    new = Folder(site.root / "new")
    new.page(report.printed, name="mine.md").cli("lock")
    assert words(page.table) == words(new.built("mine/index.html").table)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--outcome status --score marker", "`positive`"),
        ("--outcome status --positive ill", "`score`"),
        (f"{MARKER} --set levl=0.9", "`level`"),
        (f"{MARKER} --set level", "KEY=VALUE"),
        (f"{MARKER} --set 'where={{a: '", "not valid YAML"),
        (f"{MARKER} --set score=other", "given twice"),
        (f"{MARKER} --set data=other.csv", "cannot be set"),
        (f"{MARKER} --where 'other>=1'", "{min: 18}"),
        (f"{MARKER} --cutoff markr=20", "markr"),
        (f"{MARKER} --score other --unit mg", "one for each score"),
    ],
)
def test_a_bad_option_is_explained(report, options, message):
    report(options, status=2)
    assert message in report.said


def test_a_claim_that_fails_stops_it(report):
    report(f"{MARKER} --set 'expect=auc > 0.99'", status=1)
    assert "auc > 0.99" in report.said


def test_in_word_it_has_the_same_tables(site, report, program):
    program("pandoc")
    page = report(options := f"{MARKER} --direction lower --title Ours")
    site.cli("report", "data/study.csv", *options.split(), "-o", "out.docx")
    paper = Docx(site.root / "out.docx")
    assert [row for table in paper.tables for row in cells(table)] == [
        list(map(words, row.select("th, td"))) for row in page.select("tr")
    ]
    assert paper.text.startswith("Ours From study.csv.") and "Reproduce" not in paper.text
    assert paper.text.index("clearly below 0.5") < paper.text.index("Accuracy at each")
    assert len(list(paper.pictures())) == len(page.select("figure"))
