"""What the drift report says, and what it leaves out."""

import cProfile
import json
import pstats
import re
import shutil

import pytest

from tests.plugin.sites import RATINGS, STUDY, Folder, block, study_csv


def locked_otherwise(site, **values):
    """Lock a site, and then give the lock other values of its block `ct`."""
    site.cli("lock")
    lock = json.loads((site.root / "roc.lock").read_text("utf-8"))
    lock["blocks"]["index.md#ct"]["values"] |= values
    site.write("roc.lock", json.dumps(lock))


@pytest.fixture
def edited(site):
    """One cell has changed since the lock."""
    site.write("data/study.csv", study_csv())
    site.page(
        "Of `roc:a.n`, `roc:a.cases` were ill, and the AUC was `roc:a.auc:.3f`.\n",
        "Still `roc:a.auc:.0f`.\n",
        block("id: a", *STUDY),
    )
    site.cli("lock")
    shutil.copy("roc.lock", "old.lock")
    site.edit("data/study.csv", "P7001,ill", "P7001,well")
    return site


# At 4 or above, the positive likelihood ratio is (44/51) / (13/58) = 3.849.
@pytest.mark.parametrize(
    ("show", "old", "verdict"),
    [
        ("cutoffs", 3.8449, "printed digits changed: 3.84 → 3.85"),
        ("cutoffs", 3.8451, "printed digits unchanged"),
        ("summary", 9.0, "not printed"),
    ],
)
def test_it_compares_what_is_really_printed(site, show, old, verdict):
    site.page(block("id: ct", RATINGS, "cutoffs: {x: 4}", f"show: [{show}]"))
    locked_otherwise(site, **{"at.x.lr_positive": old})
    assert f"({verdict})" in site.cli("check", status=1).output


def test_a_house_style_and_a_tables_digits_count(site):
    site.configure({"style": {"digits": 2}})
    site.page(block("id: ct", RATINGS, "show: [summary]", "tables: {digits: 1}"), "`roc:ct.auc`")
    locked_otherwise(site, auc=0.88)
    report = site.cli("check", status=1).output
    assert "read 0.88, now reads 0.89" in report and "changed: 0.88 → 0.89" in report


def test_each_sentence_comes_once_and_last(edited):
    values, sentences = edited.cli("check", status=1).output.split("Sentences that quote them:\n")
    assert "were ill" not in values
    lines = sentences.splitlines()
    assert [line.split(": ")[0] for line in lines if line[0] != " "] == [
        "docs/index.md:1",
        "docs/index.md:3",
    ]
    assert "  roc:a.cases: read 40, now reads 39" in lines and lines[-1].endswith("still reads 1")


def test_values_that_no_page_prints_are_only_counted(edited):
    report = edited.cli("check", status=1).output
    assert "  auc: " in report and "not printed" not in report and "(figure)" not in report
    rest = re.search(r"Also changed: (\d+) values that no page prints, and the figures\.", report)
    assert int(rest[1]) > 5
    assert rest[0] in edited.cli("check", "--markdown", status=1).output


def test_markdown_starts_with_a_summary(edited):
    start = edited.cli("check", "--markdown", status=1).output.split("###")[0]
    assert len(start.strip().splitlines()) <= 8 and "Changed: 1 block" in start
    assert "and 1 sentence." in start and "Why: the data changed." in start


def test_a_page_of_what_changed_between_two_locks(edited):
    assert "is not current" in edited.cli("check", "--since", "old.lock", status=1).output
    edited.cli("lock")
    assert "read 40, now reads 39" in edited.cli("check", "--since", "old.lock").output
    edited.write("docs/news.md", edited.cli("check", "--since", "old.lock", "--markdown").output)
    [sentence] = edited.built("news/index.html").select("li")
    assert sentence.text.startswith("Of 80, 40 39 were ill") and sentence.ins.text == "39"
    edited.cli("check")
    assert "No number has changed" in edited.cli("check", "--since", "roc.lock").output


def test_other_digits_of_a_private_score_are_no_drift(site):
    site.write("data/study.csv", study_csv())
    site.page(block("id: a", *STUDY, "derive: {double: 2 * at.youden.threshold}")).cli("lock")
    site.page("`roc:index.md#a.at.youden.threshold:.7f`", name="b.md")
    report = site.failure()
    assert "is now printed with other digits" in report and "drift" not in report.lower()
    assert "  double: " in report and "  at.youden.threshold: " not in report


@pytest.mark.parametrize("edit", ["", "\n"], ids=["moved", "moved and with new data"])
def test_the_work_after_pages_have_moved_is_linear(tmp_path, edit):
    def calls(pages):
        site = Folder(tmp_path / str(pages))
        site.write("data/study.csv", study_csv(rows=20))
        for number in range(pages):
            shown = block("id: a", *STUDY, f"cutoffs: {{x: 20.{number:03}}}", "show: []")
            site.page(shown, "`roc:a.auc`", name=f"old/{number}.md")
        config = ("-f", str(site.root / "mkdocs.yml"))
        site.configure({"concurrency": 1})
        site.cli("lock", *config)
        (site.root / "docs/old").rename(site.root / "docs/new")
        site.write("data/study.csv", study_csv(rows=20) + edit)
        site.cli("check", *config, status=1)
        with cProfile.Profile() as profile:
            report = site.cli("check", *config, status=1).output
        assert all(f"new/{n}.md#a: it was locked as old/{n}.md#a" in report for n in range(pages))
        return pstats.Stats(profile).total_calls

    few, more, many = map(calls, (4, 24, 64))
    assert (many - more) / 40 < 1.05 * (more - few) / 20
