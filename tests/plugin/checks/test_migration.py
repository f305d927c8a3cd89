"""The lock in private-format-1/ was written by roc-docs 0.1.0, for made-up data."""

import csv
import json
import shutil
from pathlib import Path

import pytest

from tests.plugin.checks.moved import moved_since_the_lock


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
    # Its data are here, so it takes each change to a method. Nothing else may count,
    # but that the people of a group too small to show are counted as excluded.
    moved = moved_since_the_lock(site)
    unrecorded = [(block, name) for block, own in moved.items() for name in own if not own[name]]
    assert unrecorded == [("index.md#sites", "excluded")]
    assert "Locked 9 blocks" in site.cli("lock").output
    assert json.loads((site.root / "roc.lock").read_text("utf-8"))["format"] == 2
    assert not scores_in_lock(site)
    shutil.rmtree(site.root / "data")
    assert site.build() == "" and "the lock is current" in site.cli("check").output


def test_it_still_guards_its_values(site):
    site.edit("roc.lock", '"auc": 0.74,', '"auc": 0.75,')
    report = site.failure()
    assert "drift in index.md#a" in report and "read 0.750, now reads 0.740" in report


def test_a_sentence_that_the_gate_changes_is_shown_but_is_no_drift(site):
    # Releases since have moved some intervals, which is drift. Take those out of the lock.
    lock = json.loads((site.root / "roc.lock").read_text("utf-8"))
    for name in moved_since_the_lock(site)["index.md#a"]:
        del lock["blocks"]["index.md#a"]["values"][name]
    (site.root / "roc.lock").write_text(json.dumps(lock), "utf-8")
    site.edit("docs/index.md", "The AUC", "Twice it is `roc:a.double:.2f`. The AUC")
    report = site.failure()
    assert "index.md#a: less of its private data is now published" in report
    assert "read 46.88, now reads 46.80" in report and "drift in index.md#a" not in report


def test_check_asks_for_a_lock_without_private_scores(site):
    site.cli("lock")
    site.edit("roc.lock", '"format": 2', '"format": 1')
    assert "format 1, which holds private scores" in site.cli("check").output
