"""`roc-docs init --tripod`."""

import shutil
import subprocess
from pathlib import Path

import pytest

from roc_docs_plugin.cli.cohort import model_cohorts
from tests.plugin.sites import Folder, words

ROOT = Path(__file__).parents[3]


@pytest.fixture
def paper(tmp_path, monkeypatch, program):
    program("pandoc")
    folder = Folder(tmp_path)
    folder.cli("init", "--tripod", str(tmp_path / "paper"))
    folder.root = tmp_path / "paper"
    monkeypatch.chdir(folder.root)
    return folder


def test_our_guide_has_the_same_data():
    for name, text in model_cohorts().items():
        assert (ROOT / name).read_text("utf-8") == text


def test_a_clone_passes_its_checks_and_no_edit_leaves_a_false_word(paper):
    subprocess.run(["git", "init", "-q"], check=True)
    subprocess.run(["git", "clean", "-qfdX"], check=True)
    assert all((paper.root / name).exists() for name in model_cohorts())
    assert "typed" not in paper.cli("check").output
    manuscript = (paper.root / "docs/index.md").read_text("utf-8")
    for old, new, claim in (
        ("platelets]\nper", "platelets, age:sex]\nper", "coefficients =="),
        ("\nper:", "\npenalty: firth\nper:", "missing(keys.penalty)"),
    ):
        paper.write("docs/index.md", manuscript.replace(old, new))
        assert f"the claim `{claim}" in paper.cli("check", status=1).output


def test_ones_own_files_stay_private(paper):
    for name in model_cohorts():
        shutil.move(paper.root / name, paper.root / name.replace("simulated", "own"))
    paper.edit("docs/index.md", "data/simulated-", "data/own-")
    paper.cli("lock")
    shutil.rmtree(paper.root / "data")
    text = words(paper.built())
    assert "Assessed for eligibility (n = 1,800)" in text and "Risk = logistic(" in text
    assert "Figure 5" in text and "1. Collins GS" in text and "model (apparent)" not in text
    assert not [name for name in paper.output() if name.endswith("data.csv")]
