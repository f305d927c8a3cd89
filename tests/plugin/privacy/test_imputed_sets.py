"""Stacking a file's rows many times must not make a few people look like many."""

import re

import numpy as np
import pytest

from tests.plugin.privacy.study import COLUMNS, IS_ILL, MEASURED, PEOPLE, as_csv, stored_records
from tests.plugin.privacy.test_curious_reader import all_that_leaves, recovered
from tests.plugin.sites import block, words

SETS = 5
FILE = ["data: data/sets.csv", "imputation: set", "outcome: status", "positive: ill"]


@pytest.fixture
def site(site):
    """Six people lack a risk, and take a donor's in each set. One has no site either."""
    columns = {name: np.tile(own, (SETS, 1)) for name, own in COLUMNS.items()}
    columns["risk"][:, 50:56] = np.random.default_rng(1).choice(MEASURED["risk"][:50], (SETS, 6))
    columns["site"][:3, 5] = "east"
    columns["set"] = np.arange(1, SETS + 1).repeat(PEOPLE)
    site.write("data/sets.csv", as_csv({name: own.ravel() for name, own in columns.items()}))
    return site


def test_no_step_or_bin_has_only_a_few_people_and_no_score_leaves(site):
    shown = "show: [curve, cutoffs, thresholds, counts, explorer]"
    site.page(
        block("id: a", *FILE, "score: risk", shown),
        block("id: b", *FILE, "score: risk", "method: calibration", "show: [curve, bins]"),
    ).cli("lock")
    page, records = str(site.built()), stored_records(site)
    assert not recovered(all_that_leaves(site))
    curve, values = records["a"]["series"]["curve"], records["b"]["values"]
    below = [IS_ILL.sum() * (2 - x - y) for x, y in zip(curve["x"], curve["y"], strict=True)]
    below += [PEOPLE * share for share in records["b"]["series"]["distribution"]["below"]]
    assert len(set(np.round(below, 6))) > 4 and np.diff(np.unique(np.round(below, 6))).min() >= 5
    sizes = [values[f"bin.{number + 1}.n"][0] for number in range(values["bins"][0])]
    assert min(sizes) >= 5 and sum(sizes) == PEOPLE
    (site.root / "data/sets.csv").unlink()
    assert str(site.built()) == page


def test_a_level_of_nearly_five_people_is_withheld(site):
    keys = [*FILE, "score: risk", "subgroups: site", "cutoffs: {}", "show: [subgroups]"]
    site.page(block("id: a", *keys)).cli("lock")
    values = stored_records(site)["a"]["values"]
    assert values["subgroup.site.east.n"][0] is None is values["subgroup.site.east.auc"][0]


def test_a_few_cases_in_every_set_are_still_a_few(site):
    few = "where: {patient: [P7000, P7001, P7002, P7003, P7004, P7006, P7008]}"
    content = site.page(
        block("id: a", *FILE, "score: marker", few, "show: [curve, cutoffs]")
    ).built()
    assert "fewer than 5 cases" in words(content) and not content.select("svg")


@pytest.mark.parametrize(
    "keys",
    [
        ["score: marker", "subgroups: site"],
        ["score: marker", "where: {site: [east, south]}"],
        ["score: risk", "where: {patient: {not: [P7050, P7051]}}"],
        ["score: [risk, marker]", "subgroups: site"],
    ],
    ids=["a level", "a filter", "four of the six", "one of two scores"],
)
def test_sets_that_differ_in_a_few_people_are_refused(site, keys):
    assert "differ in fewer than 5 people" in site.page(block("id: a", *FILE, *keys)).failure()


def test_the_pooled_rates_would_show_the_outcome_of_one_imputed_person(site):
    keys = [*FILE, "score: risk", "cutoffs: {g: 0.5}"]
    one = "where: {patient: {not: [P7050, P7052, P7053, P7054, P7055]}}"  # P7051 is a case
    site.page(block("id: a", *keys, one, "publish: exact")).cli("lock")
    values = {name: value[0] for name, value in stored_records(site)["a"]["values"].items()}
    assert values["at.g.specificity"] * values["controls"] == pytest.approx(values["at.g.tn"])
    assert values["at.g.sensitivity"] * values["cases"] != pytest.approx(values["at.g.tp"])

    none = "where: {patient: {not: [P7050, P7051, P7052, P7053, P7054, P7055]}}"
    site.page(block("id: a", *keys, none)).cli("lock")


@pytest.fixture
def coded(site):
    """Forty people in twelve sets, with ids in a column whose name does not say so."""
    columns = {name: np.tile(COLUMNS[name][:40], 12) for name in ("status", "marker")}
    columns |= {"code": np.tile(range(73100, 73140), 12), ".imp": np.arange(12).repeat(40)}
    site.write("data/sets.csv", as_csv(columns))
    return site


CODED = ["id: a", "data: data/sets.csv", *FILE[2:], "score: marker"]


@pytest.mark.parametrize(
    "keys",
    [["imputation: .imp", "where: {code: {not: 73107}}"], ["where: {.imp: 0, code: {not: 73107}}"]],
    ids=["pooled", "before imputation"],
)
def test_an_id_is_hidden_though_every_set_repeats_it(coded, keys):
    coded.page(block(*CODED, *keys)).cli("lock")
    coded.built()
    assert not re.search(r"(?<![\w.])73107\b", all_that_leaves(coded))


@pytest.mark.parametrize("test", ["code == 73107", "code == 'K73107'"])
def test_and_is_refused_in_a_formula(coded, test):
    if "K" in test:
        coded.edit("data/sets.csv", ",731", ",K731")
    keys = [*CODED, "imputation: .imp", f'define: {{left: "{test}"}}', "where: {left: 0}"]
    assert "looks like a column of ids" in coded.page(block(*keys)).failure()
