"""`method: describe` on a site."""

import re
from math import sqrt
from pathlib import Path
from statistics import mean, variance

import pytest

from tests.plugin.methods.reading import table_rows
from tests.plugin.privacy.study import remove_data
from tests.plugin.sites import block, words

# Ages 41 to 59 with 50 missing, and then a case who has no marker.
AGES = [*range(41, 50), "", *range(51, 60), 50.123456, 99]
BANDS = ["=40", "<40"]
ROWS = ["ill,marker,age,sex,band"] + [
    f"{int(at >= 10)},{'' if at == 20 else at * 7 % 11},{age},{'FFM'[at % 3]},{BANDS[at % 2]}"
    for at, age in enumerate(AGES)
]
STUDY = ["id: study", "data: data/rows.csv", "outcome: ill", "score: marker", "show: []"]
TABLE = ["id: who", "from: study", "method: describe", "columns: [age, sex, marker]"]
LABELS = "labels: {columns: {age: Age, sex: Sex}, units: {age: years}, cases: patients}"


@pytest.fixture
def study(site):
    site.write("data/rows.csv", "\n".join(ROWS))
    return site


def test_it_describes_the_rows_that_the_study_uses(study):
    parent, own = block(*STUDY, "direction: lower"), [LABELS, "publish: exact"]
    page = study.page(parent, block(*TABLE, *own, "expect: n == roc:study.n")).built()
    rows = table_rows(page)
    assert rows["Characteristic"] == ["All (n = 20)", "Patients (n = 10)", "Controls (n = 10)"]
    # The SD of nine whole numbers in a row is √7.5.
    assert rows["Age (years), mean (SD)"][2] == "45.00 (2.74)"
    assert rows["Missing"] == ["1", "0", "1"]
    assert rows["M"] == ["6 (30.0%)", "3 (30.0%)", "3 (30.0%)"]
    assert "We excluded 1 participant without a score." in words(page)


def test_one_blank_is_counted_but_not_by_outcome(study):
    rows = table_rows(study.page(block(*STUDY), block(*TABLE)).built())
    assert rows["Missing"] == ["1", "<5", "<5"]
    # The three means would give the groups' sizes.
    assert rows["Age, mean (SD)"] == ["50.01 (5.63)", "54.51 (3.01)", "withheld"]


def test_labels_change_without_the_data(study):
    study.page(block(*STUDY), block(*TABLE, "tables: {medians: [age]}")).cli("lock")
    (study.root / "data/rows.csv").unlink()
    study.page(block(*STUDY), block(*TABLE, LABELS, "tables: {medians: [age]}"))
    rows = table_rows(study.built())
    assert rows["Age (years), median (quartiles)"][2] == "45.00 (43.00 to 47.00)"
    # One person's age is the overall median.
    kept = [study.root / "roc.lock", *(study.root / "roc.results").iterdir()]
    left = b"".join([*study.output().values(), *(path.read_bytes() for path in kept)])
    assert b"50.12" in left and b"50.123" not in left


@pytest.mark.parametrize("publish", ["true", "false"])
@pytest.mark.parametrize(
    "keys", [[], ["group: band", "columns: [age, band, ill]"], ["outcome: null", *TABLE[3:]]]
)
def test_both_scripts_agree(study, r_with_proc, publish, keys):
    own = [*TABLE[:3], *(keys or TABLE[3:]), f"publish: {publish}"]
    output = study.page(block(*STUDY), block(*own)).cli("verify").output
    assert "4 passed, 0 failed" in output


def test_a_data_set_is_split_by_its_own_outcome(site):
    keys = ["method: describe", "dataset: wdbc", "columns: {area: mean_area}", "show: [report]"]
    page = site.page(block(*keys, "labels: {units: {area: mm²}}")).built()
    assert (
        "There were 569 participants: 212 cases and 357 controls. "
        "The mean area was 655 mm² (SD 352)." in words(page)
    )


def test_a_withheld_cell_says_why(study):
    page = study.page(block(*STUDY, "where: {age: {max: 52}}"), block(*TABLE)).built()
    assert table_rows(page)["Age, mean (SD)"][1:] == ["withheld", "withheld"]
    assert "about fewer than 5 people" in words(page) and "subtraction would" in words(page)


def test_the_median_of_a_category_is_an_error_at_its_line(study):
    study.page(block(*STUDY), block(*TABLE, "tables: {medians: [sex]}"))
    assert "docs/index.md:14: `sex` is not a column of numbers" in study.failure()


LABELLED = ["method: describe", "columns: [age, pain, bare]", "group: arm"]


@pytest.fixture(params=["sav", "dta"])
def labelled(request, site):
    """One person has the worst pain, and `ward` is not described."""
    name = f"labelled.{request.param}"
    site.write(
        f"data/{name}", (Path(__file__).parents[2] / "engine/tables/files" / name).read_bytes()
    )
    return lambda *keys: site.page(block(f"data: data/{name}", *LABELLED, *keys))


def test_the_files_labels_head_the_rows_and_codes_order_the_levels(labelled):
    site = labelled()
    site.cli("lock")
    page = site.built()
    rows = table_rows(page)
    assert list(rows) == [
        *("Characteristic", "Age at entry <years>, mean (SD)", "Pain at rest, n (%)"),
        *("none", "mild", "severe", "Rare levels", "Bare, mean (SD)"),
    ]
    assert rows["Characteristic"][1:] == ["Placebo (n = 20)", "Active (n = 20)"]
    # As R's table() counts them.
    assert [rows[level][0].split()[0] for level in ("none", "mild", "severe")] == ["20", "12", "7"]
    assert "by Study arm" in words(page)

    kept = [site.root / "roc.lock", *(site.root / "roc.results").iterdir()]
    left = b"".join([*site.output().values(), *(path.read_bytes() for path in kept)])
    assert not re.search(rb"agonising|unbearable|Ward of admission", left)
    remove_data(site)
    assert str(site.built()) == str(page)


def test_the_authors_labels_and_order_come_first(labelled):
    keys = "labels: {columns: {pain: Ache, arm: treatment}}", "publish: true"
    page = labelled(*keys, "categories: {pain: [agonising, severe, mild, none]}").built()
    assert list(table_rows(page))[2:7] == ["Ache, n (%)", "agonising", "severe", "mild", "none"]
    assert "by treatment" in words(page)


@pytest.mark.parametrize("publish", ["true", "false"])
def test_both_scripts_agree_on_a_labelled_file(labelled, r_with_proc, publish):
    assert "2 passed, 0 failed" in labelled(f"publish: {publish}").cli("verify").output


def test_levels_take_labels(study):
    labels = "labels: {columns: {ill: illness}, levels: {ill: {0: Well, 1.0: Ill}}}"
    own = ["method: describe", "data: data/rows.csv", "publish: true", labels]
    rows = table_rows(study.page(block(*own, "columns: [ill]")).built())
    assert (rows["Well"], rows["Ill"]) == (["10 (47.6%)"], ["11 (52.4%)"])
    rows = table_rows(study.page(block(*own, "columns: [age]", "group: ill")).built())
    assert rows["Characteristic"][1:] == ["Well (n = 10)", "Ill (n = 11)"]


def test_standardized_differences_are_quoted_and_recomputed(study, r_with_proc):
    own = [*TABLE[:3], "columns: [age, band, sex]", "standardized: true", "publish: exact"]
    own.append("tables: {digits: 1}")  # for the means: a difference keeps two decimals
    page = study.page("By `roc:who.age.smd:.3f`.\n", block(*STUDY), block(*own)).built()
    cases, controls = [*range(51, 60), 50.123456], range(41, 50)
    by_hand = (mean(cases) - mean(controls)) / sqrt((variance(cases) + variance(controls)) / 2)
    assert f"By {by_hand:.3f}." in words(page)
    assert table_rows(page)["Age, mean (SD)"][-1] == f"{by_hand:.2f}"
    assert "4 passed, 0 failed" in study.cli("verify").output


def test_a_standardized_difference_is_withheld_with_its_mean(study):
    page = study.page(block(*STUDY), block(*TABLE, "standardized: true")).built()
    assert table_rows(page)["Age, mean (SD)"][2:] == ["withheld", "withheld"]


def test_standardized_differences_need_two_groups(study):
    study.page(
        block("method: describe", "data: data/rows.csv", "columns: [age]", "standardized: true")
    )
    assert "compare two groups, and this table has none" in study.failure()
