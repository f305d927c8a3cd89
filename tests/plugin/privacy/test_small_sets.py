"""The one rule for small sets of people: nothing of them is shown, or left to subtraction."""

import csv
import io
import json
import re
import shutil
from pkgutil import resolve_name

import msgspec
import numpy as np
import pytest
import yaml

from roc_docs_plugin.config.methods import keys_of, method_named
from roc_docs_plugin.privacy.small_sets import without_small_sets
from roc_docs_plugin.render.views import view_of
from roc_engine import DataFile, roc
from roc_engine.authoring import Findings, Result, TableKeys
from roc_engine.results.record import Record
from tests.plugin.compute.test_released import RELEASED
from tests.plugin.methods.reading import table_rows
from tests.plugin.privacy.solving import Reader, draw_study
from tests.plugin.privacy.study import METHODS_OF_FILES, as_csv, remove_data, stored_records
from tests.plugin.privacy.test_curious_reader import all_that_leaves
from tests.plugin.sites import block, words

OUTCOME = {"outcome": "status", "positive": "ill"}
MARKER, RISK = OUTCOME | {"score": "marker"}, OUTCOME | {"score": "risk"}
CUT = MARKER | {"cutoffs": {"g": 21}}
TEST = OUTCOME | {"method": "accuracy", "test": "test", "test_positive": "yes"}
UNCLEAR = TEST | {"indeterminate": "unclear"}
TABLE = {"method": "describe", "columns": ["age", "sex", "stage"]}
BY_SITE, FEW = {"group": "site"}, {"resamples": 20}
# Each way in which a label picks people out, in each method that has it.
SPLIT = {
    "subgroups": CUT | {"subgroups": ["sex", "site", "stage"]},
    "nested": CUT | {"subgroups": ["site", "region"]},
    "both": CUT | {"group": "region", "subgroups": ["sex"]},
    "groups": CUT | BY_SITE,
    "pairwise": CUT | {"score": ["marker", "other"], "missing": "pairwise"},
    "accuracy": TEST | BY_SITE,
    "rates": TEST | {"subgroups": ["sex", "site", "stage"]},
    "tests": TEST | {"test": ["test", "retest"], "missing": "pairwise"},
    "margin": TEST | {"test": ["test", "retest"], "missing": "pairwise", "margin": 0.1},
    "unclear": UNCLEAR | {"test": "seldom", "subgroups": ["sex"]},
    "unclear_groups": UNCLEAR | {"test": "seldom", "group": "region"},
    "unclear_tests": UNCLEAR | {"test": ["often", "again"], "missing": "pairwise"},
    "weighted": CUT | BY_SITE | {"sampling_weight": "share"},
    "recall": MARKER | BY_SITE | FEW | {"method": "precision-recall"},
    "calibration": RISK | BY_SITE | {"method": "calibration"},
    "risks": RISK | {"method": "calibration", "subgroups": ["sex", "site", "stage"]},
    "decision": RISK | BY_SITE | {"method": "decision-curve", "thresholds": [0.5]},
    "table": TABLE | OUTCOME | {"columns": ["age", "sex", "stage", "site", "region"]},
    "listed": TABLE | OUTCOME | {"categories": {"stage": ["early", "late", "odd", "queer"]}},
    "standardized": TABLE | OUTCOME | {"standardized": True},
    "by_site": TABLE | BY_SITE,
}
# These only exclude the rows with blanks.
WHOLE = {
    "model": OUTCOME | FEW | {"method": "model", "predictors": ["marker"]},
    "classes": FEW
    | {"method": "multiclass", "outcome": "grade", "score": "marker"}
    | {"classes": ["mild", "moderate", "severe"]},
    "follow_up": MARKER | {"method": "time-dependent", "time": "years", "horizons": {"four": 4}},
    "readings": MARKER
    | {"method": "readers", "data": "data/readings.csv", "subject": "patient"}
    | {"reader": "reader", "modality": "modality"},
}


def released(columns, keys, **more):
    """Return a block's record as it leaves."""
    keys = keys | more
    analyse = resolve_name(method_named(keys.pop("method", "roc")).compute)
    result = analyse(DataFile("study.csv", as_csv(columns).encode()), smallest_group=5, **keys)
    return without_small_sets(result.record(["curve"]), result.inputs)


def test_every_method_that_takes_people_is_tried():
    takers = {name for name in METHODS_OF_FILES if issubclass(keys_of(name), TableKeys)}
    tried = {keys.get("method", "roc") for keys in (SPLIT | WHOLE).values()}
    assert tried == {name for name in takers if keys_of(name).rows_are_people}


@pytest.mark.parametrize("name", SPLIT)
def test_no_small_set_can_be_solved_for(name):
    """With `publish: exact` the same reader does solve for them, so the search is a real one."""
    unprotected = []
    for seed in range(12):
        people, columns = draw_study(seed)
        values = released(columns, SPLIT[name]).values
        assert Reader(people, SPLIT[name], values).found_out() == [], f"seed {seed}"
        if not unprotected:
            exact = released(columns, SPLIT[name], publish="exact").values
            unprotected = Reader(people, SPLIT[name], exact).found_out()
    assert unprotected


def all_values(site, name):
    """Gather a block's values from its stored result, the lock and the zip."""
    values = msgspec.convert(stored_records(site)[name], Record).named()
    [listed] = (text for at, text in site.output().items() if at.endswith(f"/{name}/published.csv"))
    others = {row["name"]: row["value"] for row in csv.DictReader(io.StringIO(listed.decode()))}
    locked = json.loads((site.root / "roc.lock").read_text("utf-8"))["blocks"][f"index.md#{name}"]
    others |= {n: v for n, v in locked["values"].items() if v is not None and n[0] != "("}
    assert not [n for n in others if n not in values or values[n].withheld]
    return values


def test_nor_from_all_that_a_site_builds_and_commits(site):
    people, columns = draw_study(5)
    site.write("data/study.csv", as_csv(columns))
    readings = {name: np.tile(columns[name], 4) for name in ("status", "marker")}
    readings["marker"] = [
        x and round(float(x) + np.sin(i), 3) for i, x in enumerate(readings["marker"])
    ]
    readings |= {"patient": np.tile(range(120), 4), "reader": np.repeat([*"ABAB"], 120)}
    site.write("data/readings.csv", as_csv(readings | {"modality": np.repeat(["x", "y"], 240)}))
    blocks = []
    for name, keys in (SPLIT | WHOLE).items():
        show = [own for own in view_of(keys.get("method", "roc")).outputs if own != "calculator"]
        keys = {"id": name, "data": "data/study.csv", **keys, "show": show}
        blocks.append(block(yaml.safe_dump(keys, sort_keys=False)))
    site.page(*blocks).cli("lock")
    page = str(site.built())
    for name, keys in (SPLIT | WHOLE).items():
        values = all_values(site, name)
        if name == "readings":  # its `n` counts each person four times
            del values["n"]
        assert Reader(people, keys, values).found_out() == [], name
    assert not re.search(r"None|\bnan\b", words(site.html().select_one("[role=main]")))
    remove_data(site)
    assert str(site.built()) == page


def study(**labels):
    """Return 120 people, of whom every other one is ill. Each label is given with its rows."""
    random, rows = np.random.default_rng(1), np.arange(120)
    columns = {
        "status": np.where(rows % 2, "ill", "well"),
        "marker": random.normal(20 + 3 * (rows % 2), 3).round(2),
        "site": np.array(["Leeds"] * 30 + ["York"] * 40 + ["Paris"] * 50, object),
        "sex": np.array(["F", "F", "M", "M"] * 30, object),
        "family": rows // 3,
    }
    for label, picked in labels.items():
        columns["sex" if label == "blank" else "site"][picked] = "" if label == "blank" else label
    return columns


def hidden(record):
    return {name for name, value in record.values.items() if value.withheld}


def page_of(site, columns, *keys):
    site.write("data/study.csv", as_csv(columns))
    return site.page(
        block("data: data/study.csv", "outcome: status", "positive: ill", *keys)
    ).built()


def test_a_study_without_small_sets_loses_nothing():
    for keys in (CUT | {"subgroups": ["sex", "site"]}, CUT | BY_SITE):
        assert not hidden(released(study(), keys))


def test_the_whole_sample_and_the_larger_levels_stay_exact():
    columns, keys = study(Rome=[1], blank=[3]), CUT | {"subgroups": ["sex", "site"]}
    record, exact = released(columns, keys), released(columns, keys, publish="exact")
    levels = {tuple(name.split(".")[1:3]) for name in hidden(record)}
    tests = {(column, name) for column in ("sex", "site") for name in ("statistic", "p")}
    assert levels == {("sex", "M"), ("site", "Rome"), ("site", "Leeds"), *tests}
    assert not hidden(exact)
    kept = record.values.keys() - hidden(record)
    assert {name: record.values[name] for name in kept} == {n: exact.values[n] for n in kept}


def test_a_levels_few_cases_cost_only_what_rests_on_cases():
    record = released(study(Rome=[*range(0, 14, 2), 1, 3]), CUT | {"subgroups": "site"})
    estimates = {re.sub(r"subgroup.site.|\.(low|high|se|method)$", "", n) for n in hidden(record)}
    assert estimates == {"Rome.auc", "Rome.at.g.sensitivity", "Leeds.at.g.sensitivity"}


def test_people_are_counted_by_their_clusters():
    keys = CUT | {"subgroups": "site", "resamples": 20}
    columns = study(Rome=range(12))  # four families
    assert not hidden(released(columns, keys))
    assert "subgroup.site.Rome.cases" in hidden(released(columns, keys, cluster="family"))


def test_another_packages_method_gets_the_rule_by_its_names():
    findings = Findings("weights")
    for prefix, size in {"": 60, "ward.A.": 2, "ward.B.": 20, "ward.C.": 38, "odd.": 3}.items():
        findings.add(f"{prefix}label", prefix, "text")
        findings.add(f"{prefix}n", size, "count")
        findings.add(f"{prefix}total_weight", 70.5 * size, "number")
    findings.add("ward.missing", 0, "count")
    record = without_small_sets(Result(findings).record(), TableKeys(data="x", smallest_group=5))
    weights = {name for name in hidden(record) if name.endswith("weight")}
    assert weights == {"ward.A.total_weight", "ward.B.total_weight", "odd.total_weight"}


def test_a_tiny_level_prints_as_fewer_than_five(site):
    page = page_of(site, study(Rome=[1]), "score: marker", "subgroups: site", "show: [subgroups]")
    rows = table_rows(page)
    assert rows["Site: Rome"][-3:-1] == ["<5", "<5"] and rows["Site: Paris"][-3:-1] == ["25", "25"]
    assert rows["Site: Leeds"][-3:-1] == ["withheld", "withheld"]
    assert "it is about fewer than 5 people" in words(page) and "Not defined" not in words(page)


def test_a_tiny_group_is_left_out_alike_whatever_its_outcomes(site):
    left = []
    for rome in ([1, 3], [1, 2]):
        page = page_of(site, study(Rome=rome), "score: marker", "group: site")
        left.append(re.findall(r"Groups with[^.]*|We excluded[^.]*", words(page)))
        assert "Rome" not in str(page)
    assert left[0] == left[1] and len(left[0]) == 2


@pytest.mark.parametrize(
    "keys",
    [
        ["score: marker", "where: {site: Rome}"],
        ["method: describe", "columns: [sex]", "where: {site: Rome}"],
        ["score: marker", "samples: {a: {where: {site: Rome}}}"],
    ],
)
def test_a_block_about_a_few_people_shows_only_why_it_is_withheld(site, keys):
    page = page_of(site, study(Rome=[0, 1, 3]), *keys)
    assert "These results are withheld" in words(page) and not page.select("table, svg")


def test_a_tiny_sample_is_left_out_of_the_comparisons(site):
    samples = {name: {"where": {"site": name}} for name in ("Leeds", "Rome", "York", "Paris")}
    show = [name for name in view_of("roc").outputs if name != "calculator"]
    keys = ["id: a", "score: marker", f"samples: {samples}", f"show: {show}"]
    page = page_of(site, study(Rome=[0, 1, 3]), *keys)
    site.cli("lock")
    values = all_values(site, "a")
    assert all(v.withheld or v.kind == "setting" for n, v in values.items() if "Rome." in n)
    assert values["all_equal.p"].withheld and values["Leeds.vs.York.p_holm"].withheld
    assert values["Leeds.vs.York.p"].value and "are left out" in words(page)


@pytest.mark.parametrize(
    "keys",
    [
        ["score: marker", "subgroups: [site, sex]"],
        ["score: [marker, other]", "missing: pairwise", "cutoffs: {y: youden}"],
        [
            "score: marker",
            "samples: {a: {where: {site: Paris}}, b: {where: {site: Rome}}}",
            "cutoffs: {y: youden, z: {rule: youden, chosen_in: b}}",
        ],
        ["method: describe", "columns: [sex, other]", "group: site", "cluster: family"],
    ],
    ids=["subgroups", "pairwise", "samples", "describe"],
)
def test_both_scripts_agree_with_what_is_left(site, r_with_proc, keys):
    columns = study(Rome=[0, 1, 3], blank=[5])
    columns["other"] = ["", *columns["marker"][:0:-1]]
    assert "the data are not published" in words(page_of(site, columns, *keys))
    assert "2 passed, 0 failed" in site.cli("verify").output


@pytest.mark.parametrize("size", [60, 6000])
def test_a_bands_point_is_never_a_few_people_from_a_vertex(size):
    is_ill = np.arange(size) % 2
    columns = {"status": is_ill, "marker": np.random.default_rng(2).normal(is_ill)}
    record = released(columns, {"outcome": "status", "score": "marker", "band": True} | FEW)
    vertices = (np.array(record.series["curve"]["x"]) + record.series["curve"]["y"]) * size / 2
    values = {at: record.values[f"band.{at}.sensitivity"].value for at in range(10, 100, 10)}
    shown = [(1 - at / 100 + value) * size / 2 for at, value in values.items() if value]
    apart = {round(abs(vertices - point).min()) for point in shown}
    assert shown and not apart & {1, 2, 3, 4}
    assert np.diff(sorted({0, *map(round, shown), size})).min() >= 5
    exact = roc(outcome=is_ill, score=columns["marker"], band=True, **FEW)
    assert all(value in (None, exact[f"band.{at}.sensitivity"]) for at, value in values.items())


@pytest.mark.parametrize(
    ("control", "case", "printed"),
    [
        (25.55, 25.65, "25.6"),
        (25.05, 25.93, "25.5"),
        (18.2, 31.7, "20"),
        (-0.4, 0.03, "0"),
        (20, 22, "21"),
        (24, 25, "25"),
        (0.00012, 0.00019, "0.00015"),
    ],
)
@pytest.mark.parametrize("sign", [1, -1])
def test_a_private_cutoff_is_the_shortest_number_in_its_gap(control, case, printed, sign):
    scores = [
        sign * x for x in (*(control - at for at in range(6)), *(case + at for at in range(6)))
    ]
    file = DataFile("study.csv", as_csv({"y": [0] * 6 + [1] * 6, "x": scores}).encode())
    keys = {"outcome": "y", "score": "x", "direction": "higher" if sign > 0 else "lower"}
    value = roc(file, smallest_group=5, **keys).record().values["at.youden.threshold"]
    assert value.value == float(value.text) and len(value.text.lstrip("-")) == len(printed)
    assert abs(value.value) == pytest.approx(float(printed), abs=1.1e-5)
    assert control < sign * value.value <= case
    assert roc(file, **keys)["at.youden.threshold"] == sign * case


def test_an_earlier_releases_results_obey_the_rule_without_their_data(site):
    shutil.copytree(RELEASED, site.root, ignore=shutil.ignore_patterns("data"), dirs_exist_ok=True)
    site.write("docs/validation.md", "# Nothing")
    before = {path.name: path.read_bytes() for path in (site.root / "roc.results").iterdir()}
    site.cli("lock")
    after = {path.name: path.read_bytes() for path in (site.root / "roc.results").iterdir()}
    assert len(after) == len(before)
    assert after["index_study-24717f8e.json"] == before["index_study-24717f8e.json"]
    page = site.built()
    assert "we excluded 1 individually" in words(page)
    assert table_rows(site.html("describe/index.html"))["Rare levels"] == ["4 (6.7%)", "<5", "<5"]
    assert table_rows(site.html("roc/index.html"))["Site: east"][-3:-1] == ["<5", "<5"]
    assert "east" not in str(site.html("calibration/index.html")).replace("least", "")
    text = all_that_leaves(site)
    old_hashes = [json.loads(t)["analysis"].get("where") for t in before.values() if b"P7011" in t]
    assert "P7011" not in text and old_hashes and not [mark for mark in old_hashes if mark in text]

    site.cli("lock")
    assert {path.name: path.read_bytes() for path in (site.root / "roc.results").iterdir()} == after
    assert str(site.built()) == str(page)
