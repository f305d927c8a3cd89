import numpy as np
import pytest

from roc_engine import DataFile, roc
from tests.engine.methods.roc import slow


def as_file(cases, controls):
    rows = [f"{y},{x!r}" for y, group in ((1, cases), (0, controls)) for x in group.tolist()]
    return {
        "data": DataFile("x.csv", "\n".join(["y,x", *rows]).encode()),
        "outcome": "y",
        "score": "x",
        "smallest_group": 5,
    }


@pytest.mark.parametrize("direction", ["higher", "lower"])
@pytest.mark.parametrize("publish", [True, False])
@pytest.mark.parametrize("seed", range(8))
def test_each_listed_threshold_has_the_right_counts(seed, publish, direction):
    cases, controls = slow.random_study(seed)
    record = roc(**as_file(cases, controls), publish=publish, direction=direction).record()
    sign, rows = 1 if direction == "higher" else -1, record.tables["thresholds"]
    for row in rows:
        expected = slow.counts(sign * cases, sign * controls, sign * float(row["threshold"].text))
        assert (row["tp"].value, row["tn"].value) == expected
    if publish:
        assert {row["threshold"].value for row in rows} == {*cases, *controls}
    assert sum(row["cases"].value for row in record.tables["counts"]) == len(cases)


def test_private_scores_are_never_listed():
    random = np.random.default_rng(1)
    cases, controls = random.normal(11, 2, 40).round(5), random.normal(9, 2, 50).round(5)
    record = roc(**as_file(cases, controls), cutoffs={}).record()
    assert len(record.tables["thresholds"]) < 20
    cells = [cell.value for rows in record.tables.values() for row in rows for cell in row.values()]
    listed = repr([cells, record.series, record.notes])
    assert not any(str(score) in listed for score in (*cases, *controls))


def test_counts_of_a_private_file_are_binned_by_round_numbers():
    cases, controls = np.arange(20.5, 40), np.arange(10.5, 30)
    rows = roc(**as_file(cases, controls)).record().tables["counts"]
    listed = {row["score"].value: (row["controls"].value, row["cases"].value) for row in rows}
    assert listed["< 15"] == (5, 0) and listed["25 to < 30"] == (5, 5) and listed["≥ 35"] == (0, 5)


def test_a_long_curve_is_thinned_without_visible_change():
    random = np.random.default_rng(0)
    result = roc(cases=random.normal(1, 1, 60_000), controls=random.normal(0, 1, 90_000))
    drawn = {
        axis: np.array(column) for axis, column in result.record(["curve"]).series["curve"].items()
    }
    x, y = 1 - result.curve.specificity, result.curve.sensitivity
    # Both coordinates rise, so their sum says how far along the curve a point is.
    along = np.interp(x + y, drawn["x"] + drawn["y"], drawn["y"])
    assert len(drawn["x"]) < 1100 and abs(along - y).max() < 1 / 800
