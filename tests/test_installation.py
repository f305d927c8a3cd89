"""Install as a user would, in a clean environment. This downloads packages, so only CI runs it."""

import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

PROJECT = Path(__file__).parents[1]
# Between them, these use each library that we depend on.
TELLING_TESTS = [
    "tests/engine/tables",
    "tests/plugin/cli/test_commands.py",
    "tests/plugin/cli/test_paper.py",
    "tests/plugin/cli/test_report.py",
    "tests/plugin/pages/test_placement.py",
]

pytestmark = pytest.mark.skipif(not os.environ.get("CI"), reason="set CI=true to download packages")


def run(*command, cwd=None):
    variables = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    ended = subprocess.run(command, cwd=cwd, env=variables, capture_output=True, text=True)
    assert ended.returncode == 0, ended.stdout + ended.stderr
    return ended.stdout


def environment(python, folder, *requirements):
    run(python, "-m", "venv", folder)
    run(folder / "bin/pip", "install", "--quiet", "--no-compile", *requirements)
    return folder / "bin"


def committed_copy(folder):
    """The working tree as a repository. The lock and the stored results belong to that code."""
    listed = run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=PROJECT)
    for name in (name for name in listed.split("\0") if (PROJECT / name).is_file()):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(PROJECT / name, folder / name)
    author = "-c", "user.name=a", "-c", "user.email=a@example.org"
    for command in (["init"], ["add", "--all", "--force"], [*author, "commit", "-m", "Copy"]):
        run("git", *command, cwd=folder)
    return folder


@pytest.mark.parametrize(("python", "source"), [("python3.11", "wheel"), ("python3.13", "git")])
def test_a_new_site_builds_and_its_zip_runs_without_roc_docs(program, tmp_path, python, source):
    if source == "git":
        requirement = f"git+{committed_copy(tmp_path / 'repository').as_uri()}"
    else:
        run(sys.executable, "-m", "pip", "wheel", "--no-deps", "-w", tmp_path, PROJECT)
        [requirement] = tmp_path.glob("*.whl")
    tools = environment(program(python), tmp_path / "author", requirement)
    run(tools / "roc-docs", "init", "site", cwd=tmp_path)
    run(tools / "mkdocs", "build", "--strict", cwd=tmp_path / "site")
    assert "0.937517" in (tmp_path / "site/site/validation/index.html").read_text("utf-8")
    assert len(list(tmp_path.glob("author/lib/*/site-packages/roc_*/py.typed"))) == 2
    # The lock that this project keeps holds on that Python, with the newest libraries for it.
    run(tools / "roc-docs", "check", "-f", PROJECT / "mkdocs.yml")

    [archive] = (tmp_path / "site/site").rglob("*reproduce.zip")
    run(sys.executable, "-m", "zipfile", "-e", archive, tmp_path / "zip")
    reader = environment(
        program(python), tmp_path / "reader", "-r", tmp_path / "zip/requirements.txt"
    )
    assert "values match" in run(reader / "python", "reproduce.py", cwd=tmp_path / "zip")


def test_the_lowest_declared_versions_work(program, tmp_path):
    declared = tomllib.loads((PROJECT / "pyproject.toml").read_text())["project"]["dependencies"]
    assert all(">=" in need for need in declared)
    lowest = [need.replace(">=", "==") for need in declared]
    for_tests = ["pytest", "jsonschema", "openpyxl", "pandas", "polars"]
    tools = environment(program("python3.11"), tmp_path / "old", PROJECT, *lowest, *for_tests)
    # This also shows that the project's own lock holds.
    run(tools / "mkdocs", "build", "--strict", "-d", tmp_path / "site", cwd=PROJECT)
    run(tools / "python", "-m", "pytest", "-q", "--tb=short", *TELLING_TESTS, cwd=PROJECT)
