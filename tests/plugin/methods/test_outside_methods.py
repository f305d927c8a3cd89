"""Methods of other shapes than the example's, each in a package of its own."""

import csv
import subprocess
import sys
from textwrap import indent

import pytest

from tests.plugin.methods.outside import installed, reproduced, run
from tests.plugin.methods.reading import table_rows
from tests.plugin.sites import STUDY, block, words

ANALYSIS = """
from typing import Annotated
from roc_engine.authoring import *

METHOD = Method(keys="own:OwnKeys", compute="own:own", view="own_view:VIEW")

class OwnKeys(StudyKeys, frozen=True, kw_only=True):
    covariate: Annotated[str, column("What to adjust for.", "number")]
    time: Annotated[str, column("Days of follow-up.", "number")]

@takes(OwnKeys)
def own(keys, limits):
    study, findings = load_study(keys, limits), Findings("own")
    study.describe(findings)
    [sample] = study.samples
    sample.describe(findings)
    covariate, time = (sample.variables[key].values for key in ("covariate", "time"))
    findings.add("total", ((sample.scores - covariate) * time)[sample.is_case].sum(), "number")
    return Result(findings)
"""
VIEW = """
from roc_docs_plugin.api import Output, Table, View, exclusions

def summary(subject):
    rows = [["Total", subject.text("total")]]
    return [Table("own", "Own", ["Name", "Value"], rows, exclusions(subject))]

VIEW = View({"summary": Output("The total.", summary)}, ["summary"])
"""
# (5 − 1) × 10 + (7 − 2) × 30 = 190. One case has no time.
ROWS = "ill,marker,age,days\n1,5,1,10\n1,7,2,30\n1,9,3,\n0,1,4,40\n0,2,5,50\n"
PARENT = block("id: study", "data: data/rows.csv", "outcome: ill", "score: marker", "show: []")
OWN = ["id: total", "from: study", "method: own", "covariate: age", "time: days"]


@pytest.fixture
def own(site, tmp_path_factory):
    """Install the method, with one edit if asked, and write a page that uses it."""

    def install(old="", new="", requires=(), keys=()):
        assert old in ANALYSIS
        site.write("data/rows.csv", ROWS)
        site.page(PARENT, block(*OWN, *keys))
        files = {"own.py": ANALYSIS.replace(old, new, 1), "own_view.py": VIEW}
        return installed(tmp_path_factory.mktemp("packages"), "own", "own:METHOD", files, requires)

    return install


def test_a_published_study_with_a_covariate_and_a_time(site, own, tmp_path_factory):
    packages = own(keys=["publish: true"])
    site.edit("docs/index.md", "show: []", "show: []\npublish: true")
    run(site, packages, "build", "--strict")
    assert table_rows(site.html())["Total"] == ["190"]
    assert "1 participant without a value for days" in words(site.html())
    folder = site.unzip(tmp_path_factory.mktemp("download"))
    with (folder / "total/data.csv").open() as file:
        assert set(next(csv.reader(file))) == {"ill", "marker", "age", "days"}
    assert "Every value matches" in reproduced(folder)


def test_the_same_study_unpublished(site, own):
    packages = own()
    run(site, packages, "lock")
    assert "0 failed" in run(site, packages, "verify", "--only", "python")
    (site.root / "data/rows.csv").unlink()
    run(site, packages, "build", "--strict")
    assert table_rows(site.html())["Total"] == ["190"]


def test_a_method_that_needs_pandas_has_it_pinned(site, own):
    import pandas

    packages = own(
        "sample.variables[key].values",
        "__import__('pandas').Series(sample.variables[key].values)",
        ["roc-docs", "pandas>=2", "nothing-of-the-kind; extra == 'test'"],
    )
    run(site, packages, "build", "--strict")
    assert table_rows(site.html())["Total"] == ["190"]
    [pins] = [text for name, text in site.output().items() if name.endswith("requirements.txt")]
    assert f"pandas=={pandas.__version__}".encode() in pins and b"roc-docs" not in pins


def test_an_entry_point_that_does_not_load_is_reported_at_the_block(site, own):
    packages = own("from typing", "import nothing_of_the_kind\nfrom typing")
    site.page(block("method: own"))
    report = run(site, packages, "check", status=2)
    assert "docs/index.md:2: the method `own` of own does not load" in report
    assert "nothing_of_the_kind" in report
    site.page(PARENT)
    run(site, packages, "build", "--strict")


def test_a_method_that_raises_is_reported_at_the_block(site, own):
    report = run(site, own("    [sample] =", "    1 / 0\n    [sample] ="), "check", status=2)
    assert "docs/index.md:9: `method: own` itself failed" in report
    assert "ZeroDivisionError" in report


def test_its_own_input_error_is_reported_at_the_key(site, own):
    packages = own("    [sample] =", "    raise InputError('too late.', 'time')\n    [sample] =")
    assert "docs/index.md:14: too late." in run(site, packages, "check", status=2)


def test_declaring_keys_and_a_view_loads_no_large_library():
    code = (
        "import sys, roc_docs_plugin.api\n"
        "from roc_engine.authoring import Method, StudyKeys, column\n"
        "print(*{'numpy', 'matplotlib'} & sys.modules.keys())"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""


def test_a_single_module_may_make_its_view_in_a_function(site, own, tmp_path_factory):
    packages = own("own_view:VIEW", "own:view")
    with (packages / "own.py").open("a") as module:
        module.write(f"def view():{indent(VIEW, '    ')}    return VIEW\n")
    (packages / "own_view.py").unlink()
    run(site, packages, "build", "--strict")
    assert table_rows(site.html())["Total"] == ["190"]
    folder = site.unzip(tmp_path_factory.mktemp("download"))
    assert "Every value matches" in reproduced(folder, site.root / "data/rows.csv")


@pytest.mark.parametrize("address", ["own:OwnKeys", "own_view:VIEW"])
def test_a_part_that_does_not_load_fails_only_its_own_blocks(site, own, address):
    packages = own(address, "own:absent")
    report = run(site, packages, "check", status=2)
    assert "docs/index.md:12: `own:absent` of the method `own` does not load" in report
    site.page(block(*STUDY, "colour: red"))
    assert "unknown key `colour`" in run(site, packages, "check", status=2)
    site.page(PARENT, "<!-- roc-docs: reference -->")
    run(site, packages, "build")
    run(site, packages, "schema")
