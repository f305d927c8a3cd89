"""Stacking a file's rows many times must not make a few people look like many."""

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
    keys = [*FILE, "score: marker", "subgroups: site", "cutoffs: {}", "show: [subgroups]"]
    site.page(block("id: a", *keys)).cli("lock")
    values = stored_records(site)["a"]["values"]
    assert values["subgroup.site.east.n"][0] is None is values["subgroup.site.east.auc"][0]


def test_a_few_cases_in_every_set_are_still_a_few(site):
    few = "where: {patient: [P7000, P7001, P7002, P7003, P7004, P7006, P7008]}"
    content = site.page(
        block("id: a", *FILE, "score: marker", few, "show: [curve, cutoffs]")
    ).built()
    assert "fewer than 5 cases" in words(content) and not content.select("svg")
