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
ADDRESS = "https://example.org/study/"
# Stands in for GitHub's command. A request for a build notes the commit that would be served.
GH = """\
#!/bin/sh
case "$*" in
  "api repos/a/study/pages --jq "*) jq -r "$4" "$ORIGIN/pages.json";;
  "api --method POST repos/a/study/pages/builds") git -C "$ORIGIN" branch -f served gh-pages;;
  *) exit 1;;
esac
"""


class Repository:
    """The author's folder and its remote. Each job runs in a fresh clone, as on a runner."""

    def __init__(self, bash, root, folders):
        self.bash, self.root, self.folders = bash, root, folders
        self.origin = folders.mktemp("origin")
        self.programs = folders.mktemp("programs")
        path = [self.programs, Path(sys.executable).parent, os.environ["PATH"]]
        self.variables = os.environ | {
            "PATH": os.pathsep.join(map(str, path)),
            "GITHUB_ACTOR": "publisher",
            "GITHUB_REPOSITORY": "a/study",
            "ORIGIN": str(self.origin),
        }
        self.add_program(self.programs / "gh", GH)
        self.serve_pages_from("gh-pages")
        self.run(f"git init -qb main --bare {self.origin} && git init -qb main")
        self.push()

    def add_program(self, path, script):
        path.write_text(script)
        path.chmod(0o755)

    def serve_pages_from(self, branch):
        pages = {"build_type": "legacy", "source": {"branch": branch}, "html_url": ADDRESS}
        (self.origin / "pages.json").write_text(json.dumps(pages))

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

    def job(self, name, status=0, folder=None, **variables):
        steps = yaml.safe_load((self.root / WORKFLOW).read_text())["jobs"][name]["steps"]
        scripts = [s["run"] for s in steps if "run" in s and s["name"] != "Install"]
        script = "".join(f'(\n{each}\n)\nset -a; . "$GITHUB_ENV"; set +a\n' for each in scripts)
        folder = folder or self.clone()
        Path(f"{folder}.env").touch()
        files = {"GITHUB_STEP_SUMMARY": f"{folder}.md", "GITHUB_ENV": f"{folder}.env"}
        return self.run(script, folder, status, **files, **variables)

    def release(self, tag, is_early=False, **settings):
        return self.job("publish", TAG=tag, PRERELEASE=str(is_early).lower(), **settings)

    @property
    def versions(self):
        return json.loads((self.clone("served") / "versions.json").read_text())

    @property
    def latest(self):
        return next(
            (each["version"] for each in self.versions if "latest" in each["aliases"]), None
        )


@pytest.fixture
def repository(site, program, tmp_path_factory):
    program("jq")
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
    served = repository.clone("served")
    page = (served / "1.0/study/index.html").read_text("utf-8")
    assert ">80</a> people" in page
    assert f'<link rel="canonical" href="{ADDRESS}1.0/study/">' in page
    assert "../../1.0/study/" in (served / "latest/study/index.html").read_text("utf-8")
    assert not any(path.is_symlink() for path in served.rglob("*"))


@pytest.fixture
def plain(site, repository):
    """The repository of a site that builds quickly."""
    (site.root / "docs/validation.md").unlink()
    site.page("No blocks.").cli("lock")
    repository.push()
    return repository


def test_the_first_release_makes_the_branch_and_says_how_to_serve_it(plain):
    (plain.origin / "pages.json").unlink()
    assert "Settings > Pages" in plain.release("1.0", status=1)
    assert (plain.clone("gh-pages") / "index.html").exists()
    plain.serve_pages_from("main")
    assert "Settings > Pages" in plain.release("1.0", status=1)


def test_a_release_that_another_overtakes_is_still_published(plain):
    plain.release("2.0")
    # The remote gains 2.0 only as this runner is about to push.
    plain.run("git branch -f faster gh-pages && git branch -f gh-pages gh-pages~", plain.origin)
    assert "versions.json" not in plain.run("git ls-tree gh-pages", plain.origin)
    runner = plain.clone()
    hook = 'git -C "$ORIGIN" --git-dir=. branch -f gh-pages faster; rm "$0"'
    plain.add_program(runner / ".git/hooks/pre-push", f"#!/bin/sh\n{hook}\n")
    assert "rejected" in plain.release("1.9", folder=runner)
    assert {each["version"] for each in plain.versions} == {"1.9", "2.0"}
    assert plain.latest == "2.0"


@pytest.mark.skipif(not os.environ.get("CI"), reason="set CI=true to download packages")
def test_a_release_hosts_the_calculators_python(site, plain, program):
    program("npm")
    site.edit("mkdocs.yml", "formulas: mathml", "runtime: runtime")
    plain.push()
    plain.release("1.0")
    assert (plain.clone("served") / "1.0/runtime/pyodide.asm.wasm").stat().st_size > 10**6


@pytest.mark.parametrize("address", ["https://example.org/r", "/r", "../r", "null"])
def test_a_runtime_outside_the_site_is_not_downloaded(site, address):
    site.edit("mkdocs.yml", "formulas: mathml", f"runtime: {address}")
    assert "Nothing to download" in site.cli("runtime").output


def test_latest_is_the_highest_version_that_is_no_prerelease(plain):
    for version, is_early, latest in [
        ("0.9", True, None),
        ("v1.9", False, "v1.9"),
        ("1.10", False, "1.10"),
        ("v1.9.1", False, "1.10"),
        ("2.0rc1", False, "1.10"),
        ("2.0", False, "2.0"),
        ("2.1", True, "2.0"),
        ("docs/1.11", False, "2.0"),
    ]:
        plain.release(version, is_early)
        assert plain.latest == latest, version
    assert len(plain.versions) == 8


@pytest.mark.usefixtures("r_with_proc")
def test_an_intended_change_to_the_engine_goes_through_the_release_steps(site, repository, release):
    site.write("data/study.csv", study_csv())
    site.page(block("id: study", *STUDY), name="study.md").cli("lock")
    repository.push()
    repository.release("1.0")
    site.write("old.lock", (site.root / "roc.lock").read_bytes())

    engine = release()  # whose intervals of the AUC are wider
    said = repository.job("check", status=1, **engine)
    assert "the engine changed" in said and "is not here" not in said
    repository.run("roc-docs lock", **engine)
    repository.push()
    said = repository.job("check", status=1, **engine)
    assert "docs/validation.md:3" in said and "intended_changes" in said.replace("&#95;", "_")
    said = repository.run("roc-docs verify", status=1, **engine)
    assert "R failed" in said and "`intended_changes`" in said

    change = {"values": ["se", "low", "high", "statistic", "p*"], "reason": "A wider interval."}
    changes = json.dumps([change | {"method": m} for m in method_names()])
    site.edit("mkdocs.yml", "formulas: mathml", f"intended_changes: {changes}")
    news = repository.run("roc-docs check --since old.lock --markdown", **engine)
    assert "<del>" in news
    site.write("docs/changes.md", news)
    repository.push()
    repository.job("check", **engine)
    repository.release("2.0", **engine)

    pages, printed = repository.clone("served"), set()
    assert "A wider interval." in (pages / "2.0/validation/index.html").read_text("utf-8")
    for version in ("1.0", "2.0"):
        page = (pages / version / "index.html").read_text("utf-8")
        archive = re.search(r"assets/roc-docs/\w+-reproduce.zip", page)[0]
        script = f"python -m zipfile -e {archive} z; cd z; python reproduce.py"
        low = float(re.search(r"auc\.low +(\S+)", repository.run(script, pages / version))[1])
        assert f">{low:.3f} to " in page
        printed.add(f"{low:.3f}")
    assert len(printed) == 2
