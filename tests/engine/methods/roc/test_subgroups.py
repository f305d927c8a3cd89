"""Results by subgroup."""

import numpy as np
import pytest

from roc_engine import InputError, roc

ROWS = np.arange(300)
DATA = {
    "y": ROWS % 2,
    "x": np.random.default_rng(0).normal(ROWS % 2),
    "age": np.array(["80+", "<40", "40-79"])[ROWS % 3],
    "sex": [None if i < 7 else "FM"[i // 2 % 2] for i in ROWS],
    "family": ROWS // 5,
}
KEYS = {"data": DATA, "outcome": "y", "score": "x"}


@pytest.mark.parametrize(
    "keys", [{}, {"cluster": "family", "resamples": 50}, {"interval": "logit"}]
)
def test_levels_are_groups_at_the_overall_cutoff(keys):
    result, plain = roc(**KEYS, **keys, subgroups=["sex", "age"]), roc(**KEYS, **keys)
    assert {name: result[name] for name in plain} == dict(plain)
    assert (result["subgroup.sex.missing"], result["subgroup.age.missing"]) == (7, 0)
    groups = roc(**KEYS, **keys, group="age", cutoffs={"youden": plain["at.youden.threshold"]})
    assert [level for column, level in result.subgroups if column == "age"] == list(groups.curves)
    for level, curve in groups.curves.items():
        own = result.subgroups["age", level]
        assert all(own[name] == curve[name] for name in own if name != "label")
    assert result["subgroup.age.p"] == groups["all_equal.p"]


def test_heterogeneity_is_cochrans_q_of_procs_aucs(rscript):
    expected = rscript(
        """curves <- lapply(split(as.data.frame(input), input$age),
                            function(rows) pROC::roc(rows$y, rows$x, direction = "<"))
        auc <- sapply(curves, pROC::auc)
        w <- 1 / sapply(curves, pROC::var)
        pchisq(sum(w * (auc - weighted.mean(auc, w))^2), 2, lower.tail = FALSE)""",
        {name: DATA[name].tolist() for name in ("y", "x", "age")},
    )
    result = roc(**KEYS, subgroups="age", interval="delong")
    assert result["subgroup.age.p"] == pytest.approx(expected)


def test_a_level_without_controls_keeps_its_sensitivity():
    site = np.where((ROWS < 40) & (ROWS % 2 == 1), "ward", np.array([*"ab"])[ROWS // 150])
    result = roc(**KEYS, subgroups={"site": site}, cutoffs={"x": 0}, subgroup_order={"site": ["b"]})
    assert [level for _, level in result.subgroups] == ["b", "a", "ward"]
    ward = result.subgroups["site", "ward"]
    assert ward["at.x.sensitivity"] == np.mean(DATA["x"][site == "ward"] >= 0)
    assert ward.reason("auc") == ward.reason("at.x.specificity") == "the subgroup has no controls"
    assert result["subgroup.site.df"] == 1


@pytest.mark.parametrize(
    ("keys", "why"),
    [
        ({"subgroups": "family"}, "past the limit"),
        ({"subgroups": ["sex", "sex"]}, "twice"),
        ({"subgroups": "sex", "subgroup_order": {"sex": ["X"]}}, "no level `X`"),
        ({"subgroups": "sex", "subgroup_order": {"age": ["<40"]}}, "not in `subgroups`"),
    ],
)
def test_refusals(keys, why):
    with pytest.raises(InputError, match=why):
        roc(**KEYS, **keys)


def size(repeats, each=50, levels=3):
    random, rows = np.random.default_rng(1), np.arange(2 * each * levels)
    keys = {"outcome": rows % 2, "subgroups": {"g": rows // 2 % levels}, "cutoffs": {}}
    draws = (random.normal(1.2 * (rows % 2)) for _ in range(repeats))
    return np.mean([(roc(score=score, **keys)["subgroup.g.p"] or 1) < 0.05 for score in draws])


def test_size():
    assert 0.025 < size(600) < 0.08
