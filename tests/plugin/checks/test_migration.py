"""The lock in private-format-1/ was written by roc-docs 0.1.0, for made-up data."""

import csv
import json
import shutil
from pathlib import Path

import pytest


@pytest.fixture
def site(site):
    shutil.copytree(Path(__file__).with_name("private-format-1"), site.root, dirs_exist_ok=True)
    return site


def scores_in_lock(site):
    lock = (site.root / "roc.lock").read_text("utf-8")
    rows = csv.DictReader((site.root / "data/study.csv").read_text().splitlines())
    return [row["marker"] for row in rows if row["marker"] in lock]


def test_it_opens_and_migrates_without_drift(site):
    assert len(scores_in_lock(site)) >= 4
    assert site.build() == ""
    assert "format 1, which holds private scores" in site.cli("check").output
    assert site.cli("lock").output.startswith("Locked 9 blocks")
    assert json.loads((site.root / "roc.lock").read_text("utf-8"))["format"] == 2
    assert not scores_in_lock(site)
    shutil.rmtree(site.root / "data")
    assert site.build() == "" and "the lock is current" in site.cli("check").output


def test_it_still_guards_its_values(site):
    site.edit("roc.lock", '"auc": 0.74,', '"auc": 0.75,')
    report = site.failure()
    assert "drift in index.md#a" in report and "read 0.750, now reads 0.740" in report


def test_a_sentence_that_the_gate_changes_is_shown_but_is_no_drift(site):
    site.edit(
        "docs/index.md", "The AUC", "In the east, `roc:sites.east.at.youden.threshold`. The AUC"
    )
    report = site.failure()
    assert "less of its private data is now let out" in report and "now reads withheld" in report
    assert "drift" not in report.lower()
