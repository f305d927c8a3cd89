"""A few people whom no label names, but whom a fit, a design or a weight would set apart."""

import numpy as np
import pytest

from roc_engine.errors import InputError
from tests.plugin.privacy.test_small_sets import (
    CUT,
    FEW,
    MARKER,
    OUTCOME,
    TEST,
    UNCLEAR,
    hidden,
    released,
    study,
)

ROWS = np.arange(120)
MODEL = OUTCOME | FEW | {"method": "model", "penalty": "firth"}
READERS = MARKER | {"method": "readers", "reader": "reader", "modality": "way", "subject": "id"}


def only_when_exact(columns, keys, problem):
    """Check that a private file is refused. Return the values that `publish: exact` shows."""
    with pytest.raises(InputError, match=problem):
        released(columns, keys)
    return {name: v.value for name, v in released(columns, keys, publish="exact").values.items()}


def doses(*rows):
    dose = np.zeros(120)
    dose[list(rows)] = 10 + np.arange(len(rows))
    return study() | {"dose": dose}


@pytest.mark.parametrize(("rows", "sign"), [((1, 3), 1), ((0, 2), -1)])
def test_a_coefficient_is_not_the_outcome_of_the_only_two_with_a_dose(rows, sign):
    keys = MODEL | {"predictors": ["dose", "sex"]}
    shown = only_when_exact(doses(*rows), keys, "`dose` sets fewer than 5 people apart")
    assert np.sign(shown["coefficient.dose"]) == sign
    assert not hidden(released(doses(0, 1, 2, 3, 4), keys))


def test_nor_of_the_one_in_whom_two_predictors_differ():
    columns = study() | {"tall": np.where((ROWS % 4 > 1) | (ROWS == 1), "yes", "no")}
    only_when_exact(columns, MODEL | {"predictors": ["sex", "tall", "marker"]}, "`tall` sets")


def test_nor_of_the_one_woman_with_a_dose():
    keys = MODEL | {"predictors": ["dose", "sex", "dose:sex"]}
    only_when_exact(doses(1, 2, 3, 6, 7, 10, 11), keys, "sets fewer than 5")


@pytest.mark.parametrize("row", [0, 1])
@pytest.mark.parametrize("covariate", ["site", "dose"])
def test_whether_an_adjusted_auc_exists_does_not_tell_an_outcome(covariate, row):
    columns = doses(row) | {"site": study(Rome=[row, 2])["site"]}
    shown = only_when_exact(columns, CUT | FEW | {"adjust": covariate}, "covariates set fewer")
    assert (shown["adjusted.auc"] is None) == (columns["status"][row] == "ill")


def readings(**subjects):
    random = np.random.default_rng(2)
    rows = [(who, way, at) for who, own in subjects.items() for way in "xy" for at in own]
    reader, way, ids = map(np.array, zip(*rows, strict=True))
    marker = random.normal(ids % 2).round(3)
    status = np.where(ids % 2, "ill", "well")
    return {"reader": reader, "way": way, "id": ids, "status": status, "marker": marker}


@pytest.mark.parametrize(
    "subjects",
    [
        {"A": range(60), "B": range(59), "C": range(60)},
        {"A": range(31), "B": range(31), "C": range(30, 60), "D": range(30, 60)},
    ],
    ids=["one unread", "one in both blocks"],
)
def test_readers_cannot_be_subtracted(subjects):
    only_when_exact(readings(**subjects), READERS, "subjects differ by fewer than 5 people")


def test_readers_whose_subjects_differ_by_five_are_shown():
    assert not hidden(released(readings(A=range(60), B=range(55), C=range(60)), READERS))


def lesions():
    """Return six rows for each person, who has a weight of their own."""
    people = study() | {"id": ROWS, "weight": np.random.default_rng(0).uniform(1, 2, 120).round(4)}
    people["test"] = np.where((ROWS % 2 == 1) & (ROWS != 1) | (ROWS % 10 == 0), "yes", "no")
    return {name: np.repeat(column, 6) for name, column in people.items()}


def test_the_rows_of_one_cluster_do_not_share_a_weight():
    columns, design = lesions(), {"cluster": "id", "sampling_weight": "weight"}
    shown = only_when_exact(columns, TEST | design, "would show who a few people are")
    missed = shown["population"] * shown["prevalence"] * (1 - shown["sensitivity"])
    assert missed / 6 == pytest.approx(columns["weight"][6])

    columns["site"][6:12] = "Rome"
    table = released(columns, design | {"method": "describe", "columns": ["site"]})
    assert "site.York.share" in hidden(table)

    curve = released(columns, MARKER | design | {"cutoffs": {}}).series["curve"]
    for axis, status in (("y", "ill"), ("x", "well")):
        weights = np.sort(columns["weight"][::6][columns["status"][::6] == status])
        steps = np.diff(curve[axis])
        assert steps[steps > 0].min() > weights[:5].sum() / weights.sum() - 0.001


def test_a_weight_that_no_sum_can_hide_is_refused():
    columns = study() | {"weight": np.where(ROWS == 1, 4317, 1)}
    keys = CUT | {"sampling_weight": "weight"}
    shown = only_when_exact(columns, keys, "larger than the next 4 together")
    assert shown["population"] * (1 - shown["prevalence"]) < 4317  # so that person is a case
    assert not hidden(released(columns | {"weight": np.where(ROWS == 1, 4, 1)}, keys))


@pytest.mark.parametrize(("column", "lone"), [("site", [1, 2]), ("sex", [0])])
def test_two_tests_indeterminate_results_cannot_be_subtracted_in_a_subgroup(column, lone):
    """Leeds loses one person for each test. Those without a sex lose one for the first."""
    columns = study(blank=[0, *range(10, 20)])
    result = np.where(columns["marker"] > 21, "yes", "no")
    columns["a"] = np.where(np.isin(ROWS, [*lone[:1], *range(30, 42)]), "unclear", result)
    columns["b"] = np.where(np.isin(ROWS, [*lone[1:], *range(50, 94)]), "unclear", result)
    keys = UNCLEAR | {"test": ["a", "b"]}
    assert len(released(columns, keys).curves) == 2
    assert len(released(columns, keys, subgroups=column).curves) == 1
