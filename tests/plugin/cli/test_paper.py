"""`roc-docs init --paper`."""

import shutil
import subprocess
from pathlib import Path

import pytest

from tests.plugin.sites import Folder, words

ROOT = Path(__file__).parents[3]


@pytest.fixture
def paper(tmp_path, monkeypatch, program):
    program("pandoc")
    folder = Folder(tmp_path)
    folder.cli("init", "--paper", str(tmp_path / "paper"))
    folder.root = tmp_path / "paper"
    monkeypatch.chdir(folder.root)
    return folder


def test_our_example_has_the_same_data(paper):
    data = "data/simulated-paper.csv"
    assert (paper.root / data).read_text("utf-8") == (ROOT / data).read_text("utf-8")


def test_no_edit_of_the_block_leaves_a_false_word(paper):
    manuscript, score = (paper.root / "docs/index.md").read_text("utf-8"), "score: marker\n"
    for old, new, claim in (
        (score, f"{score}direction: lower\n", "direction =="),
        ("{value: 12, prespecified: true}", "youden", "at.protocol.origin =="),
        (score, f"{score}proportions: exact\n", "keys.proportions =="),
        (score, f"{score}interval: logit\n", "keys.interval =="),
        (score, f"{score}cluster: age\n", "missing(keys.cluster)"),
    ):
        paper.write("docs/index.md", manuscript.replace(old, new))
        assert f"the claim `{claim}" in paper.cli("check", status=1).output


def test_the_prose_takes_its_words_from_the_block(paper):
    paper.edit("docs/index.md", "marker: marker X\n  unit: ng/mL", "marker: CA-125\n  unit: kU/L")
    paper.edit("docs/index.md", "score: marker\n", "score: marker\nprevalence: 0.05\n")
    paper.cli("lock")
    text = words(paper.built())
    assert "132 (29.8%) had the disease" in text
    assert "12 kU/L or above" in text and "marker X" not in text and "ng/mL" not in text


def test_a_clone_passes_its_checks_and_builds(paper):
    subprocess.run(["git", "init", "-q"], check=True)
    subprocess.run(["git", "clean", "-qfdX"], check=True)
    assert (paper.root / "data/simulated-paper.csv").exists()
    assert "typed" not in paper.cli("check").output
    text = words(paper.built())
    assert "Figure 3" in text and "Table 4" in text and "P = ." in text
    assert "4. DeLong ER, DeLong DM, Clarke-Pearson DL. Comparing" in text


def test_ones_own_file_takes_one_edit_and_stays_private(paper):
    shutil.move(paper.root / "data/simulated-paper.csv", paper.root / "data/own.csv")
    paper.edit("docs/index.md", "data/simulated-paper.csv", "data/own.csv")
    paper.cli("lock")
    (paper.root / "data/own.csv").unlink()
    assert "Assessed for eligibility (n = 480)" in words(paper.built())
    assert not [name for name in paper.output() if name.endswith("data.csv")]
