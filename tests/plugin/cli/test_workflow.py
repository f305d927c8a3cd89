"""The workflow that `init` writes, run on a local repository that has no private data."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from roc_docs_plugin.config.methods import method_names
from tests.plugin.sites import STUDY, block, study_csv

WORKFLOW = ".github/workflows/docs.yml"
COMMIT = "git add -A && git -c user.name=a -c user.email=a@example.org commit -qm update"


class Repository:
    """The author's folder and its remote. Each job runs in a fresh clone, as on a runner."""

    def __init__(self, bash, root, folders):
        self.bash, self.root, self.folders = bash, root, folders
        self.origin = folders.mktemp("origin")
        self.variables = os.environ | {
            "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
            "GITHUB_ACTOR": "publisher",
        }
        self.run(f"git init -qb main --bare {self.origin} && git init -qb main")
        self.push()

    def run(self, script, folder=None, status=0, **variables):
        ended = subprocess.run(
            [self.bash, "-eo", "pipefail", "-c", script],
            cwd=folder or self.root,
            env=self.variables | variables,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        )
        assert ended.returncode == status, ended.stdout
        return ended.stdout

    def push(self):
        self.run(f"{COMMIT} && git push -q {self.origin} main")

    def clone(self, branch="main"):
        self.run(f"git clone -qb {branch} {self.origin} .", folder := self.folders.mktemp("clone"))
        return folder

    def job(self, name, status=0, **variables):
        steps = yaml.safe_load((self.root / WORKFLOW).read_text())["jobs"][name]["steps"]
        script = "\n".join(s["run"] for s in steps if "run" in s and s["name"] != "Install")
        folder = self.clone()
        return self.run(script, folder, status, GITHUB_STEP_SUMMARY=f"{folder}.md", **variables)

    def release(self, version, is_early=False, **variables):
        self.job("publish", VERSION=version, PRERELEASE=str(is_early).lower(), **variables)

    @property
    def latest(self):
        versions = json.loads((self.clone("gh-pages") / "versions.json").read_text())
        return next((each["version"] for each in versions if "latest" in each["aliases"]), None)


@pytest.fixture
def repository(site, program, tmp_path_factory):
    return Repository(program("bash"), site.root, tmp_path_factory)


@pytest.fixture
def site(site):
    (site.root / "mkdocs.yml").unlink()
    site.cli("init", ".")
    return site


def test_actionlint(site, program):
    ended = subprocess.run([program("actionlint"), WORKFLOW], capture_output=True, text=True)
    assert ended.returncode == 0, ended.stdout


def test_getting_started_adds_a_block_to_the_first_page(site):
    text = (site.root / "docs/index.md").read_text("utf-8")
    site.write("data/study.csv", study_csv())
    site.page(text, block("id: study", *STUDY)).cli("lock")


@pytest.mark.usefixtures("r_with_proc")
def test_a_private_study_is_checked_and_published_without_its_data(site, repository):
    site.write("data/study.csv", study_csv())
    site.page(block("id: study", *STUDY), "`roc:study.n` people", name="study.md").cli("lock")
    repository.push()
    assert not (repository.clone() / "data/study.csv").exists()
    assert "Blocks not recomputed: 1." in repository.job("check")
    repository.release("1.0")
    page = (repository.clone("gh-pages") / "1.0/study/index.html").read_text("utf-8")
    assert ">80</a> people" in page


def test_latest_is_the_highest_version_that_is_no_prerelease(site, repository):
    (site.root / "docs/validation.md").unlink()
    site.page("No blocks.").cli("lock")
    repository.push()
    for version, is_early, latest in [
        ("0.9", True, None),
        ("v1.9", False, "v1.9"),
        ("1.10", False, "1.10"),
        ("v1.9.1", False, "1.10"),
        ("2.0rc1", False, "1.10"),
        ("2.0", False, "2.0"),
        ("2.1", True, "2.0"),
    ]:
        repository.release(version, is_early)
        assert repository.latest == latest, version
    assert len(json.loads((repository.clone("gh-pages") / "versions.json").read_text())) == 7


@pytest.mark.usefixtures("r_with_proc")
def test_an_intended_change_to_the_engine_goes_through_the_release_steps(site, repository, release):
    site.write("data/study.csv", study_csv())
    site.page(block("id: study", *STUDY), name="study.md").cli("lock")
    repository.push()
    repository.release("1.0")
    site.write("old.lock", (site.root / "roc.lock").read_bytes())

    engine = release()  # whose intervals of the AUC are wider
    said = repository.job("check", status=2, **engine)
    assert "the engine changed" in said and "its stored result is from another version" in said
    repository.run("roc-docs lock", **engine)
    repository.push()
    said = repository.job("check", status=1, **engine)
    assert "R failed" in said and "`intended_changes`" in said

    change = {"values": ["se", "low", "high", "statistic", "p*"], "reason": "A wider interval."}
    changes = json.dumps({"intended_changes": [change | {"method": m} for m in method_names()]})
    site.edit("mkdocs.yml", "- roc-docs\n", f"- roc-docs: {changes}\n")
    news = repository.run("roc-docs check --since old.lock --markdown", **engine)
    assert "<del>" in news
    site.write("docs/changes.md", news)
    repository.push()
    repository.job("check", **engine)
    repository.release("2.0", **engine)

    pages, printed = repository.clone("gh-pages"), set()
    assert "A wider interval." in (pages / "2.0/validation/index.html").read_text("utf-8")
    for version in ("1.0", "2.0"):
        page = (pages / version / "index.html").read_text("utf-8")
        archive = re.search(r"assets/roc-docs/\w+-reproduce.zip", page)[0]
        script = f"python -m zipfile -e {archive} z; cd z; python reproduce.py"
        low = float(re.search(r"auc\.low +(\S+)", repository.run(script, pages / version))[1])
        assert f">{low:.3f} to " in page
        printed.add(f"{low:.3f}")
    assert len(printed) == 2
