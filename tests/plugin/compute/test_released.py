"""A private site that an earlier release locked, under today's code."""

import json
import shutil
from pathlib import Path

import pytest

from roc_docs_plugin.config.changes import changes_of
from roc_engine import __version__
from tests.plugin.privacy.study import METHODS_OF_FILES, stored_files
from tests.plugin.sites import words

# Written by 0.2.0, with every output of every method that reads a file. Never write it again.
RELEASED = Path(__file__).with_name("released") / "format-1"


@pytest.fixture
def clone(site):
    shutil.copytree(RELEASED, site.root, ignore=shutil.ignore_patterns("data"), dirs_exist_ok=True)
    return site


def stored_values(site):
    stored = (json.loads(path.read_text("utf-8")) for path in stored_files(site))
    return {each["block"]: each["result"]["record"]["values"] for each in stored}


def test_it_has_every_method_that_reads_a_file(clone):
    assert {block.partition(".md")[0] for block in stored_values(clone)} >= {*METHODS_OF_FILES}


def test_it_builds_as_it_was_computed(clone):
    (clone.root / "roc.lock").unlink()
    page = clone.built()
    study = stored_values(clone)["index.md#study"]
    auc, low, high = (study[name][0] for name in ("auc", "auc.low", "auc.high"))
    assert f"The AUC was {auc:.3f} (95% CI {low:.3f} to {high:.3f})" in words(page)
    assert "This is from roc-docs 0.2.0." in words(page) and "DeLong" in words(page)
    assert "Engine: roc-docs 0.2.0." in words(page)
    for method in METHODS_OF_FILES:
        assert "did not give it" not in words(clone.html(f"{method}/index.html"))
    validation = words(clone.html("validation/index.html"))
    assert "index.md#study roc not recomputed: stored by roc-docs 0.2.0" in validation
    assert f"here by roc-docs {__version__}" in validation
    assert all(" ".join(change.reason.split()) in validation for change in changes_of("roc"))
    readmes = [text for name, text in clone.output().items() if name.endswith("README.txt")]
    assert all(b"by roc-docs 0.2.0" in text for text in readmes) and readmes
