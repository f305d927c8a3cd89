"""Values that would give back a withheld number, and how a page reads without them."""

import numpy as np
import pytest

from tests.plugin.privacy.study import as_csv
from tests.plugin.privacy.test_small_sets import CUT, OUTCOME, hidden, page_of, released, study
from tests.plugin.sites import block, words

BY_SEX = CUT | {"subgroups": "sex", "interval": "delong"}


def cases_that_fit(values, shown, other):
    """Solve DeLong's test of two levels for the other one's number of cases.

    With m cases and n controls, its AUC and its variance are fractions with known denominators.
    """
    auc, se, statistic, size = (
        values[f"subgroup.sex.{name}"].value
        for name in (f"{shown}.auc", f"{shown}.auc.se", "statistic", f"{other}.n")
    )
    found = set()
    for m in range(2, size - 1):
        n = size - m
        variance = (np.arange(2 * m * n + 1) / (2 * m * n) - auc) ** 2 / statistic - se**2
        whole = variance[(variance > 0) & (variance < 0.05)] * 4 * (m * n) ** 2 * (m - 1) * (n - 1)
        found |= {m} if (abs(whole - whole.round()) < 1e-5).any() else set()
    return found


def test_a_test_of_heterogeneity_goes_with_a_level_that_it_would_give_back():
    columns = study(blank=[3])  # a case
    columns["status"][[7, 11, 15]] = "well"
    exact = released(columns, BY_SEX, publish="exact").values
    # The total less the women leaves 27 cases: the men's, and perhaps the blank.
    assert cases_that_fit(exact, "F", "M") & {26, 27} == {26}
    assert {"subgroup.sex.statistic", "subgroup.sex.p"} <= hidden(released(columns, BY_SEX))


def test_it_stays_if_it_leaves_out_every_level_that_is_withheld():
    columns = study(Rome=[0, 1, 2], Oslo=[3, 4, 5])
    record = released(columns, CUT | {"subgroups": "site"})
    assert "subgroup.site.Rome.auc" in hidden(record) and record.values["subgroup.site.p"].value


@pytest.mark.parametrize(("treated", "is_withheld"), [([1], True), ([1, 3], True), ([1, 3, 5], 0)])
def test_a_mean_and_sd_do_not_give_the_only_values_that_differ(treated, is_withheld):
    columns = study() | {"dose": np.zeros(120)}
    columns["dose"][treated] = 37.5
    keys = OUTCOME | {"method": "describe", "columns": ["dose"]}
    names = {f"{at}dose.{name}" for at in ("", "cases.") for name in ("mean", "sd")}
    assert hidden(released(columns, keys)) == (names if is_withheld else set())
    assert not hidden(released(columns, keys, publish="exact"))


def test_a_table_says_once_why_it_withholds(site):
    page = page_of(site, study(Rome=[1]), "score: marker", "subgroups: site", "show: [subgroups]")
    assert words(page).count("Withheld") == 1
    assert (
        "Withheld: the data are not published, and it is about fewer than 5 people, "
        "or subtraction would tell of fewer than 5 people."
    ) in words(page)


def test_a_table_of_samples_says_nothing_false_of_a_small_one(site):
    site.write("data/study.csv", as_csv(study(Rome=[0, 1])))
    samples = [f"  {name}: {{where: {{site: {name}}}}}" for name in ("York", "Rome", "Leeds")]
    keys = ["id: t", "method: describe", "data: data/study.csv", "columns: [sex]", "samples:"]
    text = words(site.page(block(*keys, *samples), "[`roc:t.Rome.rows`] [`roc:t.Rome.n`]").built())
    assert "of 120 participants, we selected the 40 whose site was “York”." in text
    assert "We selected participants whose site was “Rome” for the Rome sample." in text
    assert "without a value" not in text and "[withheld" in text and text.endswith("[<5]")
