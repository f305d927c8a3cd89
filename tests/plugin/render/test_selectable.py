"""Every number tells its name and full value, and leads to its settings."""

import pytest

from tests.plugin.sites import RATINGS, STUDY, block, study_csv, words


def named(element):
    return [(span.text, *span["title"].split(" = ")) for span in element.select("span[title]")]


@pytest.mark.parametrize("part", ["table", ".roc-prose"])
def test_generated_numbers_have_their_names_and_full_values(site, part):
    content = site.page(block(RATINGS, "show: [summary, report]")).built()
    # Hanley and McNeil's ratings put 2,642 of their 2,958 pairs in order.
    assert ("0.893", "auc", f"{2642 / 2958:.12g}") in named(content.select_one(part))
    assert ("51", "cases", "51") in named(content.select_one(part))
    assert "\ufdd2" not in str(content)


def test_equal_numbers_keep_their_own_names(site):
    keys = ["method: accuracy", "table: {tp: 45, fp: 10, fn: 5, tn: 90}", "show: [summary, report]"]
    content = site.page(block(*keys)).built()
    for part in (content.table, content.select_one(".roc-prose")):
        found = [name for text, name, _ in named(part) if text == "90.0%"]
        assert found[:2] == ["sensitivity", "specificity"]


def test_a_private_score_has_no_more_digits_than_print(site):
    site.write("data/study.csv", study_csv())
    keys = ["method: describe", *STUDY, "columns: [marker]"]
    text, _, full = named(site.page(block(*keys)).built().tbody)[0]
    assert full == f"{float(text):.12g}, with further digits private"


def test_a_hidden_block_has_its_settings_at_the_foot(site):
    site.configure({"validation_page": None})
    site.page("It is `roc:index.md#h.auc`.", name="other.md")
    hidden = block("id: h", RATINGS, "level: 0.9", "derive: {twice: 2 * auc}", "show: []")
    content = site.page("It is `roc:h.twice`.\n", hidden).built()
    settings = content.select_one(content.select_one(".roc-value")["href"])
    assert all(line in words(settings) for line in (RATINGS, "level: 0.9", "twice: 2 * auc"))
    assert site.html("other/index.html").select_one(".roc-value")["href"] == f"../#{settings['id']}"


def test_a_cut_off_keeps_its_name_among_words(site):
    content = site.page(block(RATINGS, "cutoffs: {doubtful: 3}", "show: [cutoffs]")).built()
    assert named(content.tbody.th) == [("3", "at.doubtful.threshold", "3")]


def test_a_number_in_a_label_is_not_taken_for_a_value(site):
    keys = ["cutoffs: {doubtful: 3}", "labels: {unit: on scale 3}", "show: [cutoffs]"]
    heading = site.page(block(RATINGS, *keys)).built().tbody.th
    assert words(heading).startswith("≥ 3 on scale 3")
    assert named(heading) == []


def test_paragraphs_keep_their_names_beside_a_choice_of_columns(site):
    keys = ["tables: {columns: [AUC]}", "show: [summary, report]"]
    prose = site.page(block(RATINGS, *keys)).built().select_one(".roc-prose")
    assert ("51", "cases", "51") in named(prose)
