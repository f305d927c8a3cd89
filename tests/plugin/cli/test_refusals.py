"""What the system refuses, and what it would: a full disk, an open file, a reserved name."""

import errno
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.plugin.hosts.builders import PRIVATE, configure, stops
from tests.plugin.sites import CT, RATINGS, block

REPORT = ["report", "data/study.csv", "--outcome", "status", "--positive", "ill"]
REPORT += ["--score", "marker", "-o"]
FULL = "the disk is full. Free some space, and try again."


def fill_the_disk(monkeypatch, is_full=lambda path: True):
    """As on a real one, the file is made and left empty, and the error does not name it."""
    write = Path.write_bytes

    def fail(path, content):
        if not is_full(path):
            return write(path, content)
        write(path, b"")
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(Path, "write_bytes", fail)


def contents(site):
    files = (path for path in site.root.rglob("*") if path.is_file() and ".cache" not in path.parts)
    return {path: path.read_bytes() for path in files}


@pytest.mark.parametrize(
    ("command", "name"),
    [
        (["lock"], "roc.lock"),
        (["init", "new"], "new/mkdocs.yml"),
        (["check", "--fix"], "docs/index.md"),
        ([*REPORT, "out/a.html"], "out/a.html"),
        ([*REPORT, "a.docx"], "a.docx"),
    ],
)
def test_a_full_disk_gives_one_line_and_changes_no_file(site, monkeypatch, program, command, name):
    program("pandoc")
    configure(site).page(CT, "Its AUC was 0.893.")
    before = contents(site)
    fill_the_disk(monkeypatch)
    assert site.cli(*command, status=2).stderr == f"{name}: cannot be written: {FULL}\n"
    assert contents(site) == before


def test_init_can_be_run_again_once_there_is_space(site, monkeypatch):
    with monkeypatch.context() as patch:
        fill_the_disk(patch, lambda path: path.name.startswith("roc.lock"))
        assert site.cli("init", "new", status=2).stderr.startswith("new/roc.lock: ")
    site.cli("init", "new")


def test_a_build_on_a_full_disk_names_the_site_folder(site, monkeypatch, program):
    program("pandoc")
    site.page(CT)
    fill_the_disk(monkeypatch)
    assert site.failure().splitlines()[-1] == f"roc-docs: site: cannot be written: {FULL}"
    said = site.cli("export", "docs/index.md", "-o", "a.docx", status=2).stderr
    assert FULL in said and "a.docx" in said and "roc-docs-" not in said


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_output_that_is_redirected_to_a_full_disk():
    with Path("/dev/full").open("w") as full:
        command = [sys.executable, "-m", "roc_docs_plugin", "schema", "options"]
        ended = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (ended.returncode, ended.stderr) == (2, f"`roc-docs schema` could not finish: {FULL}\n")


def test_an_output_that_is_open_in_word(site, monkeypatch, program):
    def refuse(temporary, target):
        raise PermissionError(errno.EACCES, "Access is denied", str(temporary), 5, str(target))

    program("pandoc")
    configure(site).page(CT).write("a.docx", "open")
    before = contents(site)
    monkeypatch.setattr(Path, "replace", refuse)
    for command in (REPORT, ["export", "docs/index.md", "-o"]):
        [line] = site.cli(*command, "a.docx", status=2).stderr.splitlines()
        assert line.startswith("a.docx: cannot be written: it is open in another program")
    assert contents(site) == before


def test_no_folder_in_a_zip_has_a_name_that_windows_reserves(site, tmp_path_factory):
    names = ["aux", "CON", "Nul", "prn", "com1", "LPT9", "com10"]
    site.page(*(block(f"id: {name}", RATINGS, "show: [summary]") for name in names)).built()
    folder = site.unzip(tmp_path_factory.mktemp("zip"))
    folders = {script.parent.name for script in folder.glob("*/reproduce.py")}
    assert folders == {"aux-2", "CON-2", "Nul-2", "prn-2", "com1-2", "LPT9-2", "com10"}


def test_a_zensical_toml_stops_every_command_and_builder_that_can_see_it(site):
    configure(site).page(PRIVATE).cli("lock")
    site.write("zensical.toml", '[project]\nsite_name = "Test"\n')
    for command in ("check", "lock", "verify"):
        assert site.cli(command, status=2).stderr.startswith("zensical.toml:1: Zensical would")
    assert "zensical.toml:1: " in stops(site, "mkdocs")
    assert "zensical.toml:1: " in stops(site, "zensical", "-f", "mkdocs.yml")
    site.write("new/zensical.toml", "")
    assert "already has zensical.toml" in site.cli("init", "new", status=2).stderr
