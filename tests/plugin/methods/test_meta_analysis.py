import pytest

from data.simulate_studies import grouped_studies, studies
from tests.engine.methods.test_meta_analysis import LOPSIDED
from tests.plugin.sites import block, words

EVERYTHING = "show: [forest, curve, summary, heterogeneity, studies, report]"
FILE = ["id: review", "method: meta-analysis", "data: data/studies.csv", "study: author"]
FOUR = {"tp": [10, 29, 37, 55], "fp": [3, 2, 0, 16], "fn": [5, 13, 6, 3], "tn": [57, 68, 26, 60]}


def typed(tables, *lines):
    lists = (f"{cell}: {list(map(int, counts))}" for cell, counts in tables.items())
    return block("method: meta-analysis", *lists, *lines)


def studies_csv():
    authors = ["<b>Åberg</b>", "=Li 2020", "=Li 2020", "", *(f"Team {n}" for n in range(8))]
    rows = [",".join(map(str, row)) for row in zip(authors, *studies(1, 12).values(), strict=True)]
    return "\n".join(["Author,TP,FP,FN,TN", "Lost,4,,1,9", *rows, ""])


def test_an_unpublished_file_shows_every_study_and_builds_without_the_file(site):
    site.write("data/studies.csv", studies_csv())
    site.page(block(*FILE), "Found `roc:review.study.Team_0.tp`.").cli("lock")
    page = words(site.built())
    assert f"Found {studies(1, 12)['tp'][4]}." in page and "Withheld" not in page
    for shown in ("<b>Åberg</b>", "95% prediction region", "1 study without a"):
        assert shown in page
    [table] = [text for name, text in site.output().items() if name.endswith("heterogeneity.csv")]
    assert b"95% prediction interval lower" in table
    (site.root / "data/studies.csv").unlink()
    assert words(site.built()) == page


def test_a_boundary_is_said_and_draws_no_region(site):
    page = words(site.page(typed(FOUR)).built())
    assert "The fit is at a boundary" in page and "are t intervals" in page
    assert "95% confidence region" not in page and "95% prediction region" not in page


def test_studies_are_named_by_a_typed_list(site):
    site.page(typed(FOUR, "id: a", "study: [Li 2020, 1999, No, <40]"), "Found `roc:a.study.No.tp`.")
    page = words(site.built())
    assert "Found 37." in page and "Li 2020" in page and "the values given in the page" in page
    assert "1 passed, 0 failed" in site.cli("verify", "--only", "python").output


def test_the_command_runs_a_file(site):
    site.write("data/studies.csv", studies_csv())
    site.write("block.yml", "\n".join(FILE))
    assert "Positive likelihood ratio" in site.cli("run", "block.yml").output


@pytest.mark.usefixtures("r_with_proc")
def test_both_scripts_reproduce_ordinary_and_degenerate_reviews(site):
    site.write("data/studies.csv", studies_csv())
    blocks = [
        block(*FILE, "publish: true", "level: 0.9", "proportions: exact", EVERYTHING),
        typed(FOUR, EVERYTHING, "interval: wald"),
        typed(LOPSIDED, EVERYTHING),
        typed(FOUR | {"fn": [0] * 4}, EVERYTHING),
        typed(FOUR | {"fp": [0, 2, 0, 16], "tn": [0, 68, 26, 60]}, EVERYTHING),
        typed({cell: counts[:1] for cell, counts in FOUR.items()}, EVERYTHING),
        typed({cell: counts[:1] * 3 for cell, counts in FOUR.items()}, EVERYTHING),
    ]
    assert "Scripts: 14 passed, 0 failed, 0 skipped." in site.page(*blocks).cli("verify").output


def grouped(*counts, labels=("<40", "=ER+", "2.0"), **changed):
    tables = grouped_studies(1, counts, [(0.8, 0.9)] * len(counts)) | changed
    group = [labels["ABC".index(letter)] for letter in tables.pop("group")]
    return typed(tables, f"group: {group}", EVERYTHING.replace("]", ", comparison]"))


def test_groups_have_their_own_summaries_and_a_test(site):
    page = words(site.page(grouped(8, 9, labels=("Clinic", "Hospital"))).built())
    for shown in ("Clinic (8 studies)", "Sensitivity, Clinic − Hospital", "gave χ²(2) ="):
        assert shown in page
    assert "95% prediction region, for Hospital" in page


@pytest.mark.usefixtures("r_with_proc")
def test_both_scripts_reproduce_groups(site):
    blocks = [
        grouped(4, 1, 5),
        grouped(3, 4, fp=[0, 0, 0, 5, 9, 1, 20]),
        grouped(4, 6, **LOPSIDED | {"fp": [9, 0, 0, 0, 0, 0, 0, 0, 0, 14]}),
    ]
    assert "Scripts: 6 passed, 0 failed" in site.page(*blocks).cli("verify").output
