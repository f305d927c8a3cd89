import json
import shutil
from pathlib import Path

import pytest

from tests.plugin.checks.moved import moved_since_the_lock
from tests.plugin.sites import CT, RATINGS, STUDY, block, study_csv


@pytest.fixture
def locked(site):
    site.write("data/study.csv", study_csv())
    site.page(
        "Some words. The area is `roc:ct.auc:.1f`, with\n"
        "an interval of `roc:ct.auc.ci:.3f`. More words.\n",
        CT,
        block("id: own", *STUDY),
        block(RATINGS, "interval: logit", "show: [curve]"),
    )
    site.page(
        "| Lower limit | `roc:index.md#ct.auc.low:.1f` |",
        block("id: next", RATINGS, "derive: {gap: auc - roc:index.md#own.auc}"),
        name="b.md",
    )
    site.cli("lock")
    return site


def lock_text(site):
    return (site.root / "roc.lock").read_text("utf-8")


def test_what_changes_no_value_changes_no_lock(locked):
    before = lock_text(locked)
    locked.edit("docs/index.md", CT, "")
    locked.edit(
        "docs/index.md",
        "id: own\n",
        "# a comment\nid: own\nfigure: {title: New}\nexpect: n == 80\n",
    )
    locked.write(
        "docs/index.md",
        (CT + "New prose.\n\n" + Path("docs/index.md").read_text()).replace("\n", "\r\n"),
    )
    locked.write("data/study.csv", study_csv().replace("\n", "\r\n"))
    locked.write("roc.lock", before.replace("\n", "\r\n"))
    assert locked.build() == "" and "the lock is current" in locked.cli("check").output
    locked.cli("lock")
    assert lock_text(locked) == before


@pytest.mark.parametrize(
    ("file", "old", "new", "cause"),
    [
        ("data/study.csv", "P7001,ill", "P7001,well", "index.md#own: the data changed"),
        ("data/study.csv", "P7001,ill", "P7001,well", "b.md#next: the data changed"),
        (
            "docs/index.md",
            "id: ct",
            "id: ct\nlevel: 0.9",
            "read 0.833 to 0.953, now reads 0.843 to 0.944",
        ),
        ("docs/index.md", "logit", "hanley-mcneil", "changed\n  Figure “ROC curve"),
    ],
)
def test_an_edit_that_moves_a_value_stops_the_build_until_it_is_locked(
    locked, file, old, new, cause
):
    locked.edit(file, old, new)
    assert cause in locked.failure() and cause in locked.cli("check", status=1).output
    assert "drift" not in locked.cli("lock").output
    assert locked.build() == ""


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("id: next", "id: renamed", "b.md#renamed: it was locked as b.md#next"),
        ("| Lower", block(RATINGS) + "| Lower", "the block is not in the lock"),
    ],
)
def test_an_edit_that_moves_none_warns_until_it_is_locked(locked, old, new, cause):
    locked.edit("docs/b.md", old, new)
    assert cause in locked.build() and cause in locked.cli("check", status=1).output
    locked.cli("lock")
    assert locked.build() == ""


@pytest.mark.parametrize(("factor", "is_drift"), [(1 + 1e-11, False), (1 + 1e-8, True)])
def test_the_tolerance(locked, factor, is_drift):
    lock = json.loads(lock_text(locked))
    lock["blocks"]["index.md#ct"]["values"]["auc"] *= factor
    lock["versions"]["numpy"] = "1.0"
    locked.write("roc.lock", json.dumps(lock))
    report = locked.failure() if is_drift else locked.build()
    assert (
        "a library changed (numpy 1.0 → " in report and "Each keeps its printed digits" in report
    ) == is_drift


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{\n"format": 1,\n<<<<<<< HEAD\n', "roc.lock:3: "),
        ('{"format": 3}', "Upgrade"),
        ("[]", "cannot be read"),
    ],
)
def test_a_lock_that_cannot_be_read_is_never_ignored_or_overwritten(locked, text, message):
    locked.write("roc.lock", text)
    assert message in locked.failure() and message in locked.cli("lock", status=2).output
    assert lock_text(locked) == text


def test_a_lock_of_format_1_opens(site):
    site.page(block("id: a", "cases: [2, 3]", "controls: [1, 2]", "cutoffs: {}", "show: []"))
    shutil.copy(Path(__file__).with_name("format-1.lock"), "roc.lock")
    # Since it was written, only the default interval has changed.
    assert {"auc.low", "auc.high"} & moved_since_the_lock(site)["index.md#a"].keys()
    assert all(moved_since_the_lock(site)["index.md#a"].values())


def test_an_engine_release_names_the_sentences(locked, release):
    engine = release()
    assert locked.build() == ""  # which leaves the cache warm

    build = locked.run("mkdocs", "build", **engine)
    assert build.returncode == 1 and "Traceback" not in build.stdout
    for expected in (
        "docs/index.md:4: drift in index.md#ct: the engine changed",
        "0.833 to 0.953 → 0.82",
        "docs/index.md:2: The area is `roc:ct.auc:.1f`, with an interval of `roc:ct.auc.ci:.3f`.\n",
        "read 0.833 to 0.953, now reads 0.82",
    ):
        assert expected in build.stdout
    # The area has not moved, and the lower limit still prints as 0.8.
    assert "docs/index.md:1:" not in build.stdout and "docs/b.md:1:" not in build.stdout
    summary = locked.run("roc_docs_plugin", "check", "--markdown", **engine)
    assert summary.returncode == 1 and "<del>0.833</del> <ins>0.82" in summary.stdout
    assert locked.run("roc_docs_plugin", "lock", **engine).returncode == 0
    assert locked.run("mkdocs", "build", "--strict", **engine).returncode == 0


def test_a_renamed_page_still_shows_what_moved(locked):
    (locked.root / "docs/index.md").rename(locked.root / "docs/new.md")
    locked.edit("docs/b.md", "index.md", "new.md")
    locked.edit("docs/new.md", "id: ct", "id: ct\nlevel: 0.9")
    report = locked.cli("check", status=1).output
    assert (
        "new.md#ct: it was locked as index.md#ct; the block" in report
        and "now reads 0.843" in report
    )


def test_blocks_without_ids_are_compared_with_their_own_past(site):
    wdbc = "dataset: wdbc", "score: mean_radius"
    site.page(block(RATINGS), block(*wdbc)).cli("lock")
    report = site.page(block(*wdbc, "level: 0.9")).cli("check", status=1).output
    assert "roc.lock:1: index.md#~" in report and "no longer on the site" in report
    # Had it been compared with the other block, its area would have been 0.893.
    assert "90% CI: " in report and "0.893" not in report and "0.833" not in report


def test_the_report_names_the_section_of_a_snippet_that_is_used(
    site, monkeypatch, tmp_path_factory
):
    sections = (
        f"--8<-- [start:{name}]\n{name} `roc:ct.auc.low`\n--8<-- [end:{name}]\n"
        for name in ("unused", "used")
    )
    site.write("parts.md", "".join(sections))
    site.page('--8<-- "parts.md:used"\n', CT).cli("lock")
    site.edit("docs/index.md", "id: ct", "id: ct\nlevel: 0.9")
    monkeypatch.chdir(tmp_path_factory.mktemp("elsewhere"))
    report = site.cli("check", "-f", str(site.root / "mkdocs.yml"), status=1).output
    assert "parts.md:5: " in report and "parts.md:2: " not in report


def test_a_file_that_is_published_later_is_locked_with_all_its_digits(site):
    site.write("data/study.csv", study_csv())
    keys = "id: a", "method: describe", "data: data/study.csv", "columns: [marker]"
    site.page(block(*keys)).cli("lock")
    site.page(block(*keys, "publish: true")).cli("lock")
    assert site.build() == ""
