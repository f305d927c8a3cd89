"""What the drift report says, and what it leaves out."""

import cProfile
import json
import pstats
import re
import shutil

import pytest
from bs4 import BeautifulSoup
from markdown import markdown

from roc_docs_plugin.config.changes import changes_of
from tests.plugin.sites import CT, RATINGS, STUDY, Folder, block, study_csv, words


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
    ("show", "old", "is_printed"),
    [("cutoffs", 3.8449, True), ("cutoffs", 3.8451, False), ("summary", 9.0, False)],
)
def test_it_compares_what_is_really_printed(site, show, old, is_printed):
    site.page(block("id: ct", RATINGS, "cutoffs: {x: 4}", f"show: [{show}]"))
    locked_otherwise(site, **{"at.x.lr_positive": old})
    report = site.cli("check", status=1).output
    assert bool(re.search(r"≥ 4.*, LR\+: 3\.84 \(.*\) → 3\.85 \(", report)) == is_printed
    assert ("One is at.x.lr_positive of index.md#ct" in report) != is_printed


def test_a_house_style_and_a_tables_digits_count(site):
    site.configure({"style": {"digits": 3}})
    site.page(block("id: ct", RATINGS, "show: [summary]", "tables: {digits: 2}"), "`roc:ct.auc`")
    locked_otherwise(site, auc=0.888)
    report = site.cli("check", status=1).output
    assert "read 0.888, now reads 0.893" in report and "Table" not in report  # 0.89, as before
    locked_otherwise(site, auc=0.84)
    assert "AUC: 0.84 → 0.89" in site.cli("check", status=1).output


@pytest.mark.parametrize("flags", [[], ["--markdown"]])
def test_sentences_come_first_and_the_rest_is_one_count(edited, flags):
    report = edited.cli("check", *flags, status=1).output
    assert report.count("were ill") == 1 and "Still" not in report
    steps = ["read 40, now reads 39", "the data changed", "Table “", "Figure “", "In all, "]
    assert sorted(steps, key=report.index) == steps
    assert int(re.search(r"In all, (\d+) values changed, in 1 block\.", report)[1]) > 20
    assert "at.youden" not in report and "(figure)" not in report


def test_a_caption_is_quoted_alone(site):
    caption = "figure:", "  caption: >", "    Its area", "    is `roc:ct.auc:.2f`."
    locked_otherwise(site.page(block("id: ct", RATINGS, *caption, "show: [curve]")), auc=0.5)
    assert "docs/index.md:5: Its area is `roc:ct.auc:.2f`.\n" in site.cli("check", status=1).output


def test_a_figure_is_named_if_only_its_series_moved(site):
    site.page(block("id: ct", RATINGS, "show: [summary, curve, distribution]"))
    locked_otherwise(site, **{"(figure) curve.y": 0.5})
    [figure] = re.findall("(?:Table|Figure) “.*", site.cli("check", status=1).output)
    assert "ROC curve" in figure


def test_agresti_and_coulls_interval_in_place_of_wilsons(site, release):
    reason = "Our intervals are Agresti and Coull's."
    changes = [{"method": "calibration", "values": ["observed.*"], "reason": reason}]
    site.configure({"intended_changes": changes})
    risks = "simulate: {seed: 1, n: 300, prevalence: 0.2, distribution: risk, auc: 0.8}"
    site.page(
        "# Risks of the <40s\n",
        "The **lower** limit was `roc:ct.at.youden.sensitivity.low:.1%`.\n",
        block("id: plot", "method: calibration", risks, "show: [summary, curve]"),
        block("id: ct", RATINGS, "optimism: false", "show: [curve, cutoffs]"),
        block("id: both", "method: panels", "panels: [plot.curve, ct.curve]"),
    )
    site.page("# Unchanged\n", CT, name="b.md").cli("lock")
    shutil.copy("roc.lock", "old.lock")
    spread = "(hits + z * z / 2) * (total - hits + z * z / 2) / (total + z * z)"
    engine = release("stats/intervals.py", "hits * (total - hits) / total + z * z / 4", spread)

    report = site.run("roc_docs_plugin", "lock", **engine).stdout
    # Of 44 in 51, Wilson's lower limit is 74.3%, and Agresti and Coull's 74.0%.
    assert "read 74.3%, now reads 74.0%" in report and "Sensitivity: 86.3% (74.3% to " in report
    figures = re.findall(r"Figure “(.{15})", report)
    assert figures == ["Calibration: th", "(A) Calibration"]
    assert "b.md" not in report and reason in report and len(report.splitlines()) < 30

    news = site.run("roc_docs_plugin", "check", "--since", "old.lock", "--markdown", **engine)
    page = BeautifulSoup(markdown(news.stdout, extensions=["tables"]), "html.parser")
    assert [words(each) for each in page.select("h2")] == ["Why", "Risks of the <40s"]
    software = "The software that computes the results changed."
    assert [words(each) for each in page.select("ol li")] == [software, reason]
    assert words(page.select_one("ul li")) == "The lower limit was 74.3% 74.0%. (Reason 1.)"
    assert "predicted risk” has changed. (Reason 2.)" in words(page)
    assert "youden." not in words(page) and "index.md" not in words(page)


def test_the_readers_page_gives_a_releases_reason_for_what_it_covers(site):
    site.page(CT, "From `roc:ct.auc.low:.2f`. Of `roc:ct.n`.").cli("lock")
    lock = json.loads((site.root / "roc.lock").read_text("utf-8"))
    lock["versions"]["engine"] = "0.2.0"
    del (entry := lock["blocks"]["index.md#ct"])["revision"]
    entry["values"] |= {"auc.low": 0.7, "n": 100}
    site.write("old.lock", json.dumps(lock))
    news = site.cli("check", "--since", "old.lock", "--markdown").output
    assert f"1. {changes_of('roc')[0].reason}\n" in news
    assert "<ins>0.83</ins>. (Reason 1" in news and "<ins>109</ins>. (Reason 1" not in news


def test_the_readers_page_does_not_publish_what_is_now_withheld(site):
    site.write("data/study.csv", study_csv())
    sentence = "It was `roc:a.subgroup.site.south.auc:.3f`."
    site.page(block("id: a", *STUDY, "subgroups: [site]"), sentence).cli("lock")
    old = site.built().select_one(".roc-value").text
    shutil.copy("roc.lock", "old.lock")
    site.write("data/study.csv", "\n".join(study_csv().splitlines()[:45]))
    assert f"read {old}, now reads withheld" in site.cli("lock").output
    news = site.cli("check", "--since", "old.lock", "--markdown").output
    south = [line for line in news.splitlines() if "south" in line or "It was" in line]
    assert len(south) > 1 and "withheld" in south[0] and old not in "".join(south)


def test_a_page_of_what_changed_between_two_locks(edited):
    assert "is not current" in edited.cli("check", "--since", "old.lock", status=1).output
    edited.cli("lock")
    assert "read 40, now reads 39" in edited.cli("check", "--since", "old.lock").output
    edited.write("docs/news.md", edited.cli("check", "--since", "old.lock", "--markdown").output)
    sentence = edited.built("news/index.html").select_one("li")
    assert sentence.text.startswith("Of 80, 40 39 were ill") and sentence.ins.text == "39"
    edited.cli("check")
    assert "No number has changed" in edited.cli("check", "--since", "roc.lock").output


def test_other_digits_of_a_private_score_are_no_drift(site):
    site.write("data/study.csv", study_csv())
    table = "method: describe", *STUDY[:3], "columns: [marker]"
    site.page(block("id: a", *table, "derive: {double: 2 * marker.mean}")).cli("lock")
    site.page("`roc:index.md#a.marker.mean:.7f`", name="b.md")
    report = site.failure()
    assert "is now printed with other digits" in report and "drift" not in report.lower()
    assert "In all, 1 value changed" in report and "One is double of index.md#a" in report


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
