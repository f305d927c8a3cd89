"""What is not defined, what is refused, and what an unpublished file publishes."""

from itertools import pairwise

import numpy as np
import pandas as pd
import pytest

from roc_engine import InputError, time_dependent
from tests.engine.data.loading import file
from tests.engine.methods.time_dependent import cohorts
from tests.engine.methods.time_dependent.cohorts import KEYS, cohort

SIX = {"time": [1, 2, 3, 4, 6, 7], "outcome": [1, 0, 1, 1, 0, 1], "score": [9, 5, 7, 2, 3, 1]}


@pytest.mark.parametrize(
    ("horizon", "reason", "code"),
    [
        (0.5, "nobody has had the event", "no-event"),
        (7, "nobody is followed beyond", "past-follow-up"),
        (70, "nobody is followed beyond", "past-follow-up"),
    ],
)
def test_a_horizon_without_an_estimate_says_why_and_keeps_its_names(horizon, reason, code):
    keys = SIX | {"score": {"a": SIX["score"], "b": SIX["time"]}, "cutoffs": {"c": 4}}
    result = time_dependent(**keys, horizons={"h": horizon})
    assert list(result) == list(time_dependent(**keys, horizons={"h": 5}))
    for name in ("a.at.h.auc", "a.at.h.at.c.specificity", "a.vs.b.at.h.p", "a.concordance.uno"):
        assert reason in result.reason(name)
    assert [note.code for note in result.notes] == [code]
    assert result["a.concordance"] == 0.9
    assert not any(result.record().series.values())


def test_a_frame_or_its_series_name_the_scores():
    frame = pd.DataFrame({"a": SIX["score"], "b": SIX["time"]})
    for score in (frame, [frame["a"], frame["b"]]):
        result = time_dependent(**SIX | {"score": score}, horizons=5)
        assert (result["a.concordance"], result["b.concordance"]) == (0.9, 0)


def test_no_event_at_all():
    result = time_dependent(**SIX | {"outcome": [0] * 6}, horizons=5)
    assert (result.events, result.concordance, result.at["5"].auc) == (0, None, None)


def test_one_case_has_no_interval():
    result = time_dependent(**SIX, horizons=2)
    assert result["at.2.auc"] == 1 and "fewer than two cases" in result.reason("at.2.auc.low")


def test_a_perfect_score_is_exactly_one_and_has_no_false_interval():
    data = cohort(0, 500)
    score = {"a": -data["time"], "b": -2 * data["time"]}
    result = time_dependent(data, **KEYS, score=score, horizons=1, cutoffs={"c": {"a": -1}})
    for name in ("a.at.1.auc", "a.concordance", "a.concordance.uno"):
        assert result[name] == 1 and "variance is zero" in result.reason(f"{name}.se")
    assert result["a.concordance.low"] is None and 0.95 < result["a.at.1.auc.low"] < 1
    assert "all but fix who is censored" in result.notes[0].text
    assert (result["a.vs.b.at.1.difference"], result["a.vs.b.at.1.p"]) == (0, None)
    assert result["a.at.1.at.c.sensitivity"] == 1 > result["a.at.1.at.c.sensitivity.low"] > 0.9
    assert "b.at.1.at.c.sensitivity" not in result


def test_a_reversed_score_is_pointed_out():
    result = time_dependent(cohort(0, 300), **KEYS, score="a", direction="lower", horizons=1)
    assert [note.code for note in result.notes] == ["direction"]


ROWS = "t,end,x\n1,dead,5\n2,moved,4\n3,alive,3\n4,dead,2\n5,alive,1\n"


@pytest.mark.parametrize(
    ("text", "keys", "message"),
    [
        (ROWS, {}, "line 3, `end` has `moved`, which may be a competing event or censoring"),
        (ROWS, {"positive": None}, "Say with `positive` which means the event"),
        (ROWS, {"competing": "movd"}, "`competing` names `movd`"),
        (ROWS, {"competing": "Dead"}, "can only be one of"),
        (ROWS, {"competing": "moved", "negative": "moved"}, "can only be one of"),
        (ROWS.replace("\n2,", "\n-2,"), {"competing": "moved"}, "line 3, `t` has `-2`, but a time"),
        (ROWS, {"horizons": {}}, "at least one time"),
        (ROWS, {"horizons": [2, 2.0]}, "Give each horizon once"),
        (ROWS, {"competing": "moved", "cutoffs": {"c": {"y": 1}}}, "`y`, which is no score"),
    ],
)
def test_bad_input(text, keys, message):
    usual = {"time": "t", "outcome": "end", "positive": "dead", "score": "x", "horizons": 4}
    with pytest.raises(InputError, match=message):
        time_dependent(file(text), **usual | keys)


def test_several_outcomes_may_mean_censored():
    keys = {"time": "t", "outcome": "end", "positive": "dead", "score": "x", "horizons": 4}
    result = time_dependent(file(ROWS + ",dead,1\n"), **keys, negative=["alive", "moved"])
    assert (result.censored, result.competing, result["excluded.time"]) == (3, 0, 1)


def private(data, **keys):
    lines = [",".join(data), *(",".join(map(str, row)) for row in zip(*data.values(), strict=True))]
    return time_dependent(
        file("\n".join(lines)),
        **KEYS,
        score="a",
        censoring="kaplan-meier",
        smallest_group=5,
        **keys,
    )


@pytest.mark.parametrize("seed", range(5))
def test_each_step_of_a_private_figure_spans_five_people(seed):
    data = cohort(seed, 150)
    series = private(data, horizons={"h": 1, "close": 1.001, "early": 0.02}).record().series
    cases, controls = (w[np.argsort(-data["a"])] for w in cohorts.weights(data, 1))
    is_known = (cases + controls) > 0
    exact = np.array([np.append(0, w[is_known].cumsum() / w.sum()) for w in (controls, cases)]).T
    points = np.array([series["at.h.curve"]["x"], series["at.h.curve"]["y"]]).T
    distances = abs(points[:, None] - exact).max(axis=2)
    assert distances.min(axis=1).max() <= 0.0005
    assert len(points) > 8 and np.diff(distances.argmin(axis=1)).min() >= 5

    events = data["time"][data["status"] == 1]
    times = series["over_time"]["x"]
    assert len(times) > 5
    for start, end in [*pairwise([0, *times]), (0.02, min(t for t in times if t > 0.02))]:
        assert np.sum((start < events) & (events <= end)) >= 5


def test_too_few_private_cases_are_not_drawn():
    data = cohort(0, 150)
    fourth = np.sort(data["time"][data["status"] == 1])[3]
    result = private(data, horizons={"h": float(fourth)})
    assert result["at.h.cases"] == 4 and not any(result.record().series.values())
    assert "withheld" in [note.code for note in result.notes]
