"""A private site that an earlier release locked, under today's code."""

import json
import shutil
import subprocess
import sys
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


def add_data(site):
    shutil.copytree(RELEASED / "data", site.root / "data")


def edit_lock(site, block, **values):
    lock = json.loads((site.root / "roc.lock").read_text("utf-8"))
    lock["blocks"][block]["values"] |= values
    site.write("roc.lock", json.dumps(lock))


def test_check_passes_and_lists_the_results_whose_method_has_changed(clone):
    report = clone.cli("check").output
    assert "the lock is current" in report and "run `roc-docs lock` where the data are" in report
    first = changes_of("roc")[0]
    listed = report.partition(f"in release {first.release}: {first.reason}\n")[2]
    assert "index.md#study" in listed.partition("\n")[0]
    assert "#public" not in report and "imported.md" not in report


def test_check_names_the_results_that_hold_too_much_until_they_are_locked_again(clone):
    said = clone.cli("check").output.partition("An earlier release stored ids")[2]
    assert "#withdrawn" in said and "roc.md#b2" in said and "roc.md#b4" not in said
    clone.cli("lock")
    assert "An earlier release stored" not in clone.cli("check").output


@pytest.mark.parametrize("block", ["index.md#public", "index.md#study"])
def test_its_lock_still_guards_its_values(clone, block):
    edit_lock(clone, block, auc=0.6)
    assert f"drift in {block}" in clone.cli("check", status=1).output


def test_a_sentence_that_todays_privacy_rules_change_is_shown_but_is_no_drift(clone):
    stored = stored_values(clone)["roc.md#b2"]
    withheld = [
        line.split()[0]
        for line in clone.cli("values", "roc.md").output.splitlines()
        if line.startswith("roc:b2.") and ("withheld" in line or "<5" in line)
    ]
    name = next(n[7:] for n in withheld if stored.get(n[7:], [None])[0] is not None)
    clone.page(f"It was `roc:roc.md#b2.{name}`.", name="new.md")
    report = clone.cli("check", status=1).output
    assert (
        "docs/new.md:1: It was" in report and "less of its private data is now published" in report
    )
    assert "drift" not in report.lower()
    clone.cli("lock")
    clone.cli("check")


@pytest.mark.parametrize("is_relocked", [False, True], ids=["at once", "after a lock without data"])
def test_the_upgrade_where_the_data_are(clone, is_relocked):
    if is_relocked:
        clone.cli("lock")
    add_data(clone)
    report = clone.cli("check", status=1).output
    assert changes_of("roc")[0].reason in report and "nothing known changed" not in report
    assert "Stored " in clone.cli("lock").output
    shutil.rmtree(clone.root / "data")
    assert "Stored before that" not in clone.cli("check").output
    assert f"This is from roc-docs {__version__}." in words(clone.built())


def test_the_zips_that_were_made_without_the_data_pass_with_them(clone, tmp_path_factory):
    clone.built()
    folder, ran, failed = tmp_path_factory.mktemp("reader"), 0, {}
    for path in (clone.root / "site").rglob("*.zip"):
        shutil.unpack_archive(path, folder / path.stem)
    for script in folder.glob("*/*/reproduce.py"):
        files = [
            each for each in (RELEASED / "data").iterdir() if each.name in script.read_text("utf-8")
        ]
        command = [sys.executable, script, *files]
        ended = subprocess.run(command, cwd=script.parent, capture_output=True, text=True)
        ran += 1
        if ended.returncode:
            differing = [line for line in ended.stdout.splitlines() if "DIFFERS" in line]
            failed[script.parent.name] = "\n".join([*differing, ended.stderr])
    # That block leaves out one patient, whose id no zip may hold.
    assert "Ask the authors which `patient`" in failed.pop("withdrawn")
    assert ran == len(stored_files(clone)) + 1 and not failed


def test_a_pages_script_goes_on_after_a_block_whose_id_it_lacks(clone, tmp_path_factory):
    folder = unzipped_page_of(clone, "withdrawn", tmp_path_factory)
    command = [sys.executable, "reproduce.py", "--only", "withdrawn", RELEASED / "data/study.csv"]
    ended = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert ended.returncode == 2 and "Traceback" not in ended.stderr
    assert "Ask the authors" in ended.stderr and "Not recomputed: withdrawn." in ended.stderr


def test_r_says_why_a_value_of_the_earlier_release_differs(clone, tmp_path_factory, r_with_proc):
    folder = unzipped_page_of(clone, "b2", tmp_path_factory, "subgroup.") / "b2"
    export = [sys.executable, "reproduce.py", RELEASED / "data/study.csv", "--export"]
    subprocess.run(export, cwd=folder, capture_output=True, check=True)
    listed = folder / "published.csv"

    def after_moving(name):
        row = f'"{name}","count","'
        listed.write_text(listed.read_text("utf-8").replace(row, f"{row}9"), "utf-8")
        command = [r_with_proc, "reproduce.R"]
        return subprocess.run(command, cwd=folder, capture_output=True, text=True)

    ended = after_moving("subgroup.site.missing")
    assert ended.returncode == 0 and "computes it differently" in ended.stdout
    assert after_moving("cases").returncode == 1


def unzipped_page_of(site, block, tmp_path_factory, value=""):
    """Unpack the zip of the page that has this block, with a value of such a name."""
    site.built()
    for path in (site.root / "site").rglob("*.zip"):
        shutil.unpack_archive(path, folder := tmp_path_factory.mktemp("reader"))
        listed = folder / block / "published.csv"
        if listed.exists() and value in listed.read_text("utf-8"):
            return folder
    raise AssertionError(f"no zip has {block}")
