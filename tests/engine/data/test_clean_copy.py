import random

import numpy as np
import pytest

from roc_engine import InputError
from roc_engine.keys.data import ClassKeys, StudyKeys
from roc_engine.keys.limits import Limits
from roc_engine.methods.accuracy.keys import AccuracyKeys
from roc_engine.study import load_classes, load_study, load_test
from roc_engine.study.clean import clean_copy
from tests.engine.data.loading import file, keys_for


@pytest.fixture
def round_trip(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(keys, declared=StudyKeys, load=load_study):
        checked = keys_for(declared, **keys)
        copy = clean_copy(checked, Limits())
        for name, content in copy.files.items():
            (tmp_path / name).write_bytes(content)
        return load(checked, Limits()), load(keys_for(declared, **copy.arguments), Limits())

    return run


def passing(excluded):
    """A copy has only the rows that pass `where`."""
    return {reason: rows for reason, rows in excluded.items() if reason != "where"}


def facts(study):
    """All that a value can depend on."""
    samples = [
        (
            (each.curve.name, each.direction, each.levels, passing(each.excluded)),
            list(map(str, each.scores)),
            [
                None if a is None else a.tolist()
                for a in (each.is_case, each.present, each.clusters)
            ],
        )
        for each in study.samples
    ]
    return samples, study.paired, study.clusters_shared, passing(study.excluded), study.left_out


def test_only_what_is_used_is_written():
    data = file(
        "name;id;=y;x;site\nAda;z9;+;1,5;A\nBob;k2;-;2;A\nCy;k2;;777;A\n"
        "Di;z9;+;Inf;A\nEd;;;888;A\nFlo;a1;+;999;B\n"
    )
    keys = {"outcome": "=y", "score": "x", "positive": "+", "cluster": "id", "where": {"site": "A"}}
    copy = clean_copy(keys_for(data=data, **keys), Limits())
    assert copy.files == {"data.csv": b"'=y,id,x\n'+,2,1.5\n'-,1,2.0\n,1,\n'+,2,Inf\nNA,,\n"}
    (source,) = copy.sources
    assert (source.outcome, source.positive, source.cluster) == ("'=y", ["'+"], "id")


def test_a_rating_table_stays_small():
    counts = {"scores": [1, 2], "controls": [10**6, 1], "cases": [0, 5]}
    written = clean_copy(keys_for(counts=counts), Limits()).files["data.csv"]
    assert written == b"outcome,count,score\ncontrol,1000000,1\ncontrol,1,2\ncase,5,2\n"


SIMULATED = {"seed": 1, "cases": 9, "controls": 9, "auc": 0.7}


@pytest.mark.parametrize(
    "keys",
    [
        {
            "dataset": "wdbc",
            "score": ["mean radius", "worst_area"],
            "direction": ["lower", "higher"],
        },
        {"simulate": SIMULATED},
        {"outcome": ["0,5", "1,5"], "score": [1.234, 2.345], "positive": 1.5},
        {"samples": {"a": {"simulate": SIMULATED}, "A": {"dataset": "hanley1982"}}},
        {"counts": {"scores": ["-", "+", "++"], "controls": [3, 0, 1], "cases": [0, 1, 2]}},
        {"controls": [2**63, None], "cases": [2**63 + 1]},
        {"controls": [5e-324, -np.inf, 1e22], "cases": [1 + 2**-52, 1.234]},
        {"outcome": [True, False], "score": np.float32([0.7, 1e-8])},
        {"outcome": ['a, "b"', "'=1+1", "@c"], "score": [1, 2, 3], "positive": ["@c", "'=1+1"]},
    ],
)
def test_every_source_reads_back(keys, round_trip):
    before, after = round_trip(keys)
    assert facts(after) == facts(before)


def test_untidy_tables_read_back(round_trip):
    chance, compared = random.Random(1), 0
    values = {
        "y": ["ill", "Ill", "well", "well", "mild"],
        "a": [1, 2.5, 3, -99],
        "b": ["low", "high"],
        "g": ["x", "x", "x", "y", "y", "y", "y", "z"],
        "c": list("pqrstuvw"),
        "w": [0, 1, 1, 2],
    }
    designs = [
        {"score": "a"},
        {"score": "a", "group": "g"},
        {"score": ["a", "b"], "levels": {"b": ["low", "high"]}},
        {"score": {"p": "a", "q": "a", "r": "w"}, "missing": "pairwise"},
        {"score": "a", "samples": {"X": {"where": {"g": "x"}}, "Y": {"where": {"g": "y"}}}},
    ]
    for design in designs * 16:
        data = {name: chance.choices([*pool, None], k=50) for name, pool in values.items()}
        keys = {"data": data, "outcome": "y", "positive": "ill", "negative": ["well", "mild"]}
        keys |= {"missing_codes": -99, "cluster": chance.choice(["c", None])}
        try:
            load_study(keys_for(**(keys := keys | design | {"weight": "w"})), Limits())
        except InputError:
            continue
        before, after = round_trip(keys)
        assert facts(after) == facts(before)
        compared += 1
    assert compared > 50


@pytest.mark.parametrize("results", [["+", "-", "?", "-"], ["-", "?", "-", "+"]])
def test_a_yes_no_test_reads_back(results, round_trip):
    keys = {"outcome": [1, 0, 1, None], "test": results}
    keys |= {"test_positive": "+", "test_negative": ["-", "?"]}
    before, after = round_trip(keys, AccuracyKeys, load_test)
    assert facts(after) == facts(before)


@pytest.mark.parametrize("score", ["p", {"b": "p", "a": "q", "c": "p"}])
def test_classes_read_back(score, round_trip):
    data = {"y": list("abcabcc"), "p": [1, 2, 3, 4, 5, 6, None], "q": [0.5] * 7}
    keys = {"data": data, "outcome": "y", "score": score}
    before, after = round_trip(keys, ClassKeys, load_classes)
    assert (after.names, after.excluded) == (before.names, before.excluded)
    assert np.array_equal([after.index, *after.scores], [before.index, *before.scores])


def test_a_cluster_column_that_is_also_a_predictor_keeps_its_values(round_trip):
    data = {"y": [0, 1, 0, 1, 1, 0], "ward": [30, 30, 70, 70, 50, 50], "x": [1, 2, 3, 4, 5, 6]}
    score = "logistic(-2 + 0.02 * ward + 0.1 * x)"
    before, after = round_trip({"data": data, "outcome": "y", "score": score, "cluster": "ward"})
    assert after.samples[0].scores.tolist() == before.samples[0].scores.tolist()
    assert after.samples[0].clusters.tolist() == before.samples[0].clusters.tolist()
