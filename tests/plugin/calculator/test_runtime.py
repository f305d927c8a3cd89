"""`roc-docs runtime`."""

import json
import shutil
import subprocess
import tomllib
from hashlib import sha256
from pathlib import Path

import pytest
from packaging.requirements import Requirement


@pytest.mark.xdist_group("calculator")
def test_the_lock_names_each_wheel_with_its_checksum(runtime):
    packages = json.loads((runtime / "pyodide-lock.json").read_text())["packages"]
    assert {entry["file_name"]: entry["sha256"] for entry in packages.values()} == {
        wheel.name: sha256(wheel.read_bytes()).hexdigest() for wheel in runtime.glob("*.whl")
    }


def test_pip_is_installed_with_us_even_by_an_installer_that_has_none():
    project = tomllib.loads((Path(__file__).parents[3] / "pyproject.toml").read_text("utf-8"))
    assert "pip" in [Requirement(line).name for line in project["project"]["dependencies"]]


def test_without_npm_it_says_what_to_install(site, monkeypatch):
    monkeypatch.setattr(shutil, "which", lambda _: None)
    assert "Node.js" in site.cli("runtime", "copy", status=2).output


def test_a_failed_download_is_reported_and_writes_nothing(site, monkeypatch):
    failed = subprocess.CompletedProcess([], 1, "", "no network")
    monkeypatch.setattr(shutil, "which", lambda name: name)
    monkeypatch.setattr(subprocess, "run", lambda *_, **__: failed)
    assert "no network" in site.cli("runtime", "copy", status=2).output
    assert not (site.root / "copy").exists()
