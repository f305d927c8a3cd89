"""Pages with indeterminate results, covariates, margins, a simultaneous band and subgroups."""

import numpy as np
import pytest
import yaml

from roc_docs_plugin.render.views import view_of
from tests.plugin.methods.reading import table_rows
from tests.plugin.privacy.study import as_csv, stored_records
from tests.plugin.sites import block, words

ROWS = np.arange(200)
ILL = ROWS % 5 < 2
RANDOM = np.random.default_rng(7)
AGE = RANDOM.normal(60, 10, 200).round()
X, Z = (RANDOM.normal(1.4 * ILL + 6, size=(2, 200)) + (AGE - 60) / 10).round(3)
# The first 20 have no clear result: 8 cases and 12 controls.
COLUMNS = {
    "status": np.where(ILL, "ill", "well"),
    "x": np.where(ROWS < 20, "failed", X.astype(str)),
    "z": np.where((ROWS > 12) & (ROWS < 40), "-1", Z.astype(str)),
    "few": np.where(ROWS < 3, "failed", X.astype(str)),
    "grade": np.where(
        ROWS < 20, "failed", np.array(["low", "mid", "high"])[np.digitize(X, [6, 7])]
    ),
    "rapid": np.where(ROWS < 20, "failed", np.where(X > 6.6, "pos", "neg")),
    "lab": np.where(Z > 6.6, "pos", "neg"),
    "plain": X,
    "age": AGE,
    "sex": np.where(ROWS % 2, "F", "M"),
    "site": np.where(ROWS > 197, "Rome", np.array(["Leeds", "York", "Paris"])[ROWS % 3]),
}
STUDY = {"data": "data/study.csv", "outcome": "status", "positive": "ill"}
UNCLEAR = STUDY | {"indeterminate": ["failed", -1]}
SCORE = UNCLEAR | {"score": "x", "cutoffs": {"usual": 6.6}, "resamples": 40}
TEST = UNCLEAR | {"method": "accuracy", "test": "rapid", "test_positive": "pos"}
MARGINS = {"margin": {"sensitivity": 0.1, "specificity": 0.15}}
BLOCKS = [
    TEST | {"subgroups": ["sex", "site"]},
    TEST | MARGINS | {"test": ["rapid", "lab"], "group": "sex", "publish": True},
    TEST
    | {"define": {"zone": {"cut": "plain", "at": [6, 7], "labels": ["neg", "failed", "pos"]}}}
    | {"test": "zone", "publish": True},
    {"method": "accuracy"}
    | {
        "table": {
            "tp": 45,
            "fp": 10,
            "fn": 5,
            "tn": 90,
            "indeterminate": {"cases": 3, "controls": 9},
        }
    },
    SCORE | {"adjust": ["age", "sex"], "subgroups": "sex"},
    SCORE | {"band": "simultaneous", "publish": True, "direction": "lower"},
    SCORE | MARGINS | {"score": ["x", "z"], "cutoffs": {"usual": 6.6, "best": "youden"}},
    SCORE | {"score": "grade", "levels": ["low", "mid", "high"], "cutoffs": {"top": "high"}},
    SCORE | {"samples": {sex: {"where": {"sex": sex}} for sex in "FM"}},
]


@pytest.fixture
def site(site):
    site.write("data/study.csv", as_csv(COLUMNS))
    return site


def of(keys, **more):
    return block(yaml.safe_dump(keys | more, sort_keys=False))


def test_every_output_builds_and_both_scripts_agree(site, r_with_proc):
    def outputs(keys):
        return [name for name in view_of(keys.get("method", "roc")).outputs if name != "calculator"]

    blocks = [of(keys, id=f"b{at}", show=outputs(keys)) for at, keys in enumerate(BLOCKS)]
    table = of({"from": "b4", "method": "describe", "columns": ["age"]})
    text = words(site.page(*blocks, table).built())
    assert "All (n = 200)" in text
    assert "passed, 0 failed, 0 skipped." in site.cli("verify").output


def test_the_third_row_and_the_third_branch(site):
    content = site.page(of(TEST, show=["confusion", "flow", "summary"])).built()
    assert table_rows(content)["Indeterminate"] == ["8", "12"]
    flow = " ".join(content.svg["aria-label"].split())
    assert "Participants (n = 200)" in flow and "Excluded" not in flow
    assert (
        "Test indeterminate (n = 20). Reference standard; Cases (n = 8); Controls (n = 12)" in flow
    )
    worst = ((X > 6.6) & ILL)[20:].sum() / 80
    assert table_rows(content)["Worst case: all wrong"][0].startswith(f"{worst:.1%}")


def test_another_method_does_not_drop_the_key(site):
    site.page(of(SCORE, id="a", score="z"), of({"from": "a", "method": "precision-recall"}))
    assert "`indeterminate`" in site.failure()


def withheld(site, keys):
    site.page(of(keys, id="a")).cli("lock")
    site.built()
    values = stored_records(site)["a"]["values"]
    return {name for name, value in values.items() if value[0] is None}


def test_the_outcomes_of_a_few_indeterminate_results_stay_private(site):
    names = {"indeterminate.cases", "indeterminate.controls", "at.usual.worst.sensitivity.low"}
    show = {"show": ["flow", "confusion", "rates", "report"]}
    hidden = withheld(site, SCORE | show | {"score": "few"})
    assert names <= hidden and "indeterminate.n" not in hidden
    assert not names & withheld(site, SCORE | {"score": "few", "publish": "exact"})


@pytest.mark.parametrize("other", ["plain", "x"])
def test_nor_can_they_be_had_from_another_scores_totals(site, other):
    hidden = withheld(site, SCORE | {"score": ["few", other]})
    assert "few.indeterminate.cases" in hidden and hidden & {"few.cases", f"{other}.cases"}


def test_a_small_subgroup_and_the_next_are_withheld_with_their_tests(site):
    hidden = withheld(site, TEST | {"subgroups": "site"})
    for rate in ("sensitivity", "specificity"):
        levels = [
            n for n in ("Rome", "Leeds", "York", "Paris") if f"subgroup.site.{n}.{rate}" in hidden
        ]
        assert levels[0] == "Rome" and len(levels) == 2 and f"subgroup.site.{rate}.p" in hidden


def test_further_lines_add_no_cut_to_the_coarse_curve(site):
    site.page(of(SCORE, id="a", adjust="sex", band="simultaneous", show=["curve"])).cli("lock")
    record = stored_records(site)["a"]
    pooled, adjusted, band = (
        {axis: np.array(own) for axis, own in record["series"][name].items()}
        for name in ("curve", "adjusted.curve", "band")
    )
    people = [set((108 * c["x"] + 72 * c["y"]).round()) for c in (pooled, adjusted)]
    assert len(people[1]) > 10 and people[1] <= people[0]
    up, across = (record["values"][f"band.shift.{n}"][0] for n in ("sensitivity", "specificity"))
    shifted = np.interp(band["x"] + across, pooled["x"], pooled["y"]) + up
    assert band["high"] == pytest.approx(shifted.clip(0, 1))
