"""examples/bland-altman, installed with pip and used as its author would."""

import json
import re
import shutil
import statistics
import subprocess
import sys
from pathlib import Path

import pytest

from tests.plugin.methods.outside import reproduced, run
from tests.plugin.methods.reading import table_rows
from tests.plugin.sites import block, study_csv, words

ROOT = Path(__file__).parents[3]
EXAMPLE = ROOT / "examples" / "bland-altman"
PRIVATE = [
    "id: m",
    "method: bland-altman",
    "data: data/study.csv",
    "first: marker",
    "second: other",
]


@pytest.fixture(scope="module")
def pip_target(tmp_path_factory):
    target = tmp_path_factory.mktemp("target")
    command = [sys.executable, "-m", "pip", "install", "--no-deps", "--target", target, EXAMPLE]
    ended = subprocess.run(command, capture_output=True, text=True)
    assert ended.returncode == 0, ended.stderr
    return target


@pytest.fixture
def packages(pip_target, tmp_path_factory):
    """An installation that a test may edit."""
    return shutil.copytree(pip_target, tmp_path_factory.mktemp("packages"), dirs_exist_ok=True)


@pytest.fixture
def example(site):
    for folder in ("docs", "data"):
        shutil.copytree(EXAMPLE / folder, site.root / folder)
    shutil.copy(EXAMPLE / "mkdocs.yml", site.root)
    return site


def edit(path, old, new):
    assert old in path.read_text("utf-8")
    path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")


def test_the_site_builds_and_its_download_needs_no_package(example, packages, tmp_path_factory):
    run(example, packages, "build", "--strict")
    page = example.html().select_one("article")
    assert "at −2.1 l/min" in words(page) and "from −78 to 74 l/min" in words(page)
    assert "One person" in words(page.select_one("figure"))
    assert "bland-altman 1.0.0" in words(page.select_one(".roc-reproduce"))
    folder = example.unzip(tmp_path_factory.mktemp("download"))
    source = "bland_altman/analysis.py"
    assert (folder / source).read_text("utf-8") == (EXAMPLE / source).read_text("utf-8")
    assert "Every value matches" in reproduced(folder)


def test_both_scripts_verify(example, packages, r_with_proc):
    assert "Scripts: 2 passed, 0 failed, 0 skipped." in run(example, packages, "verify")


def test_its_reference_values_are_on_the_validation_page(example, packages):
    example.page("# Validation\n", "<!-- roc-docs: validation -->\n", name="validation.md")
    run(example, packages, "build")
    assert table_rows(example.html("validation/index.html"))["Bias"] == ["−2.1", "−2.118", "agrees"]


def test_an_edit_of_its_source_passes_the_cache_and_is_drift(example, packages):
    run(example, packages, "lock")
    lock = (example.root / "roc.lock").read_text("utf-8")
    assert '"bland-altman": "1.0.0"' in lock and '"bland-altman source"' in lock
    run(example, packages, "check")
    edit(packages / "bland_altman/analysis.py", "ddof=1", "ddof=0")
    report = run(example, packages, "check", status=1)
    assert "bland-altman changed (its source, still at 1.0.0)" in report, report
    # The upper limit is −2.118 + 1.96 × 38.765, and the SD is now 38.765 × √(16/17).
    assert re.search(r"73\.86.* → 71\.59", report), report


def test_a_new_version_passes_the_cache(example, packages):
    run(example, packages, "build")
    edit(packages / "bland_altman-1.0.0.dist-info/METADATA", "Version: 1.0.0", "Version: 1.1.0")
    run(example, packages, "build")
    assert "bland-altman 1.1.0" in words(example.html().select_one(".roc-reproduce"))


def test_a_private_file_loses_its_plot_and_its_unprinted_digits(site, packages, tmp_path_factory):
    site.write("data/study.csv", rows := study_csv())
    site.page(block(*PRIVATE), "The SD is `roc:m.sd:.1f`.")
    cells = [line.split(",")[2:4] for line in rows.splitlines()[1:]]
    differences = [float(first) - float(second) for first, second in cells]
    bias, sd = statistics.mean(differences), statistics.stdev(differences)
    run(site, packages, "lock")
    moved = shutil.move(site.root / "data/study.csv", tmp_path_factory.mktemp("elsewhere"))
    run(site, packages, "build", "--strict")

    page = site.html().select_one("[role=main]")
    assert "could show single participants" in words(page) and not page.select("figure")
    assert table_rows(page)["Bias"][0] == f"{bias:.3f}" and f"The SD is {sd:.1f}." in words(page)
    [stored] = (site.root / "roc.results").iterdir()
    record = json.loads(stored.read_text("utf-8"))["result"]["record"]
    assert record["series"] == {}
    assert (record["values"]["bias"][0], record["values"]["sd"][0]) == (
        round(bias, 3),
        round(sd, 1),
    )
    left = b"".join([*site.output().values(), (site.root / "roc.lock").read_bytes()])
    for number in [bias, sd, *differences]:
        assert str(number)[:8].encode() not in left
    assert "Every value matches" in reproduced(site.unzip(tmp_path_factory.mktemp("zip")), moved)


def test_the_manual_quotes_the_example_as_it_is():
    page = (ROOT / "docs/manual/own-methods.md").read_text("utf-8")
    quoted = re.findall(r'(?s)```\w+ title="([^"]+)"\n(.*?)```', page)
    assert len(quoted) >= 5
    for name, code in quoted:
        source = (EXAMPLE / name).read_text("utf-8")
        assert all(line.strip() in source for line in code.splitlines() if line.strip() != "..."), (
            name
        )
