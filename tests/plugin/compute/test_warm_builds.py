"""A build that has the last one's cache, against one that starts from nothing."""

import random
import shutil

import pytest
from mkdocs.exceptions import Abort

from roc_docs_plugin.site import runner
from tests.plugin.sites import RATINGS, STUDY, Folder, block, study_csv

PAGES = {
    "index.md": [
        "---\nnumbering: false\n---\n# Study\n",
        block("id: a", *STUDY, "figure: {title: Own *words*}"),
        "The AUC is `roc:a.auc`, and p = `roc:a.auc.p`.\n",
        block("id: b", "from: a", "level: 0.9", "show: []"),
        "From `roc:b.auc.low`.\n",
    ],
    "ratings.md": [block("id: ct", RATINGS, "expect: auc > 0.8"), '--8<-- "parts/note.md"\n'],
    "labelled.md": [block(RATINGS, "labels: {columns: {other: Other}}", "show: [summary]")],
    "open.md": [block("data: data/open.csv", *STUDY[1:3], "score: other", "publish: true")],
    "quoting.md": ["`roc:index.md#a.n` people, and `roc:ratings.md#ct.auc`.\n"],
    "plain.md": ["Only prose.\n"],
}
# Each replaces one text with another, and then back again.
EDITS = {
    "prose": ("docs/index.md", "# Study", "# Study\n\nMore\nlines."),
    "a format": ("docs/index.md", "`roc:a.auc`", "`roc:a.auc:.2f`"),
    "numbering": ("docs/index.md", "numbering: false", "numbering: true"),
    "a title": ("docs/index.md", "Own *words*", "Other words"),
    "a parent": ("docs/index.md", "score: marker", "score: marker\ndirection: lower"),
    "publishing": ("docs/open.md", "publish: true", "publish: false"),
    "a column that another page labels": ("docs/open.md", "score: other", "score: marker"),
    "a block that another page quotes": ("docs/ratings.md", RATINGS, f"{RATINGS}\nlevel: 0.8"),
    "a false claim": ("docs/ratings.md", "auc > 0.8", "auc > 0.99"),
    "a fence": ("docs/ratings.md", "```roc-run", "```roc-run title"),
    "a snippet": ("parts/note.md", "ct.auc.low", "ct.auc.high"),
    "private digits, from afar": ("docs/quoting.md", "a.n`", "a.at.youden.threshold:.5f`"),
    "a new loan": (
        "docs/plain.md",
        "Only prose.",
        block("method: panels", "panels: [index.md#b.curve, ratings.md#ct.curve]"),
    ),
    "a pasted file": ("docs/plain.md", "prose.\n", "prose.\n\n" + study_csv(1)),
    "private data": ("data/study.csv", "P7000,well", "P7000,ill"),
    "public data": ("data/open.csv", "P7001,ill", "P7001,well"),
    "an option": ("mkdocs.yml", "smallest_group: 5", "smallest_group: 9"),
    "an exclusion": ("mkdocs.yml", "site_name: Test", "site_name: Test\nexclude_docs: index.md"),
}


@pytest.fixture
def study(site):
    site.configure({"smallest_group": 5})
    site.write("data/study.csv", study_csv(1))
    site.write("data/open.csv", study_csv(2))
    site.write("parts/note.md", "At least `roc:ct.auc.low`.\n")
    for name, parts in PAGES.items():
        site.page(*parts, name=name)
    assert site.build() == ""
    return site


def outcome(site):
    """What a build says, and what it leaves."""
    try:
        said = site.build()
    except Abort:
        said = "\n".join(site.logged)
    files = {name: content.split(b"Build Date")[0] for name, content in site.output().items()}
    return said, files


def assert_as_from_nothing(site, tmp_path_factory):
    fresh = Folder(tmp_path_factory.mktemp("fresh"))
    unwanted = shutil.ignore_patterns(".cache", "site")
    shutil.copytree(site.root, fresh.root, ignore=unwanted, dirs_exist_ok=True)
    (said, files), (expected_words, expected) = outcome(site), outcome(fresh)
    assert said == expected_words
    assert [name for name in files | expected if files.get(name) != expected.get(name)] == []


@pytest.mark.parametrize("edit", EDITS)
def test_each_edit_and_its_undoing(study, edit, tmp_path_factory):
    before, (file, old, new) = outcome(study), EDITS[edit]
    study.edit(file, old, new)
    assert_as_from_nothing(study, tmp_path_factory)
    assert outcome(study) != before
    study.edit(file, new, old)
    assert outcome(study) == before


@pytest.mark.parametrize("seed", range(2))
def test_edits_that_pile_up_on_a_locked_site(study, seed, tmp_path_factory):
    harmless = ["prose", "a format", "numbering", "a parent", "publishing", "a snippet"]
    harmless += ["private digits, from afar", "private data", "public data", "an option"]
    for edit in random.Random(seed).sample(harmless, 4):
        study.cli("lock")
        assert study.build() == ""
        study.edit(*EDITS[edit])
        assert_as_from_nothing(study, tmp_path_factory)


def test_a_lock_that_is_edited_is_compared_again(study):
    study.cli("lock")
    assert study.build() == ""
    study.edit("roc.lock", '"n": 109', '"n": 110')
    assert "110" in study.failure()


def test_stored_results_that_change_are_read_again(study, tmp_path_factory):
    study.cli("lock")
    shutil.copytree(study.root / "roc.results", study.root / "first")
    study.edit(*EDITS["private data"])
    study.cli("lock")
    for name in ("data/study.csv", "roc.lock"):
        (study.root / name).unlink()
    second = outcome(study)
    shutil.copytree(study.root / "first", study.root / "roc.results", dirs_exist_ok=True)
    assert_as_from_nothing(study, tmp_path_factory)
    assert second[0] == "" and outcome(study) != second


def test_after_an_edit_of_prose_nothing_is_computed_or_rendered(study, monkeypatch):
    study.configure({"validation_page": "validation.md"})
    study.cli("lock")
    study.built()
    study.edit(*EDITS["prose"])
    monkeypatch.setattr(runner, "perform", None)
    assert "More" in study.built().text


def test_a_macros_reference_to_another_page_follows_it(study):
    study.configure(plugins=["macros", "roc-docs"], extra={"low": "roc:ratings.md#ct.auc.low"})
    study.page("`{{ low }}`", name="plain.md")
    assert study.built("plain/index.html").select_one(".roc-value").text == "0.8330"
    study.edit(*EDITS["a block that another page quotes"])
    # 0.893171 - 1.281552 × DeLong's standard error of 0.030724.
    assert study.built("plain/index.html").select_one(".roc-value").text == "0.8538"


def test_a_copy_of_a_private_file_is_found_when_all_is_remembered(study):
    study.write("docs/copy.csv", study_csv(1))
    assert "docs/index.md:6: `docs/copy.csv` has the same content" in study.failure()


def test_downloads_that_were_damaged_or_left_behind_do_not_stay(study):
    before = outcome(study)
    folder = study.root / "site/assets/roc-docs"
    for file in folder.iterdir():
        file.write_bytes(file.read_bytes()[:-1])
    study.write("site/assets/roc-docs/0123456789abcdef/reproduce.zip", "old rows")
    study.write("site/assets/roc-docs/old.csv", "old rows")
    study.write("site/.roc-docs/killed.csv", "old rows")
    assert outcome(study) == before


def test_a_failed_build_keeps_no_download(study):
    study.edit(*EDITS["a false claim"])
    study.failure()
    assert not list((study.root / "site").rglob("*"))
