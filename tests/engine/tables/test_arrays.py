import subprocess
import sys

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from tests.engine.data.loading import refusal, sample, split, study

Y = [0, 1, 1, 0]
X = [1, 4, None, 2]
WORDS = ["well", "ill", None, "well"]


@pytest.mark.parametrize(
    "score",
    [
        X,
        tuple(X),
        [1, 4, float("nan"), 2],
        [1, 4.0, pd.NA, 2],
        ["1", " 4", "NA", "2.0"],
        np.array(X, object),
        np.array(X, float).reshape(4, 1),
        np.ma.array([1, 4, 99, 2], mask=[0, 0, 1, 0]),
        pd.array(X, "Int64"),
        *(pd.Series(X, dtype=kind) for kind in ("Int8", "UInt64", "Float32", "category", object)),
        pd.Series(X, dtype="int64[pyarrow]"),
        *(pl.Series(X).cast(kind) for kind in (pl.Int16, pl.Int128, pl.Float32, pl.Decimal(9, 2))),
        pa.array(X),
        pa.chunked_array([X[:1], X[1:]]),
    ],
    ids=lambda score: f"{type(score).__name__}-{getattr(score, 'dtype', '')}",
)
def test_every_kind_of_score(score):
    loaded = sample(outcome=Y, score=score)
    assert split(loaded) == ([1, 2], [4])
    assert loaded.excluded == {"score": 1}


@pytest.mark.parametrize(
    ("outcome", "positive"),
    [
        ([False, True, None, False], None),
        (np.array([0, 1, np.nan, 0]), None),
        (np.array([-1, 1, np.nan, -1]), 1),
        (pd.Series([False, True, None, False], dtype="boolean"), 1),
        (pl.Series([False, True, None, False]), True),
        (pa.array([False, True, None, False]), None),
        (["TRUE", "false", "", "True"], False),
        (np.array(["well", "ill", "", "Well "]), "ILL"),
        (np.ma.array(["well", "ill", "x", "well"], mask=[0, 0, 1, 0]), "ill"),
        *((pd.Series(WORDS, dtype=kind), "ill") for kind in (object, "string", "category")),
        (pd.Categorical(WORDS, ["unused", "ill", "well"]), "ill"),
        (pl.Series(WORDS), "ill"),
        (pl.Series(WORDS, dtype=pl.Categorical), "ill"),
        (pa.array(WORDS).dictionary_encode(), "ill"),
    ],
)
def test_every_kind_of_outcome(outcome, positive):
    loaded = sample(outcome=outcome, score=[1, 4, 3, 2], positive=positive)
    assert split(loaded) == ([1, 2], [4])
    assert loaded.excluded == {"outcome": 1}


@pytest.mark.parametrize("frame", [dict, pd.DataFrame, pl.DataFrame, pl.LazyFrame, pa.table])
def test_frames_and_arrays_mix(frame):
    loaded = study(data=frame({"y": Y, "x": X}), outcome="y", score={"a": "x", "b": [5, 6, 7, 8]})
    assert [split(each) for each in loaded.samples] == [([1, 2], [4]), ([5, 8], [6])]


def test_clean_arrays_are_neither_copied_nor_changed():
    outcome, score = np.array(Y), np.array([1.0, 4, 3, 2])
    outcome.flags.writeable = score.flags.writeable = False
    assert np.shares_memory(sample(outcome=outcome, score=score).scores, score)
    assert split(sample(outcome=outcome, score=score, missing_codes=3)) == ([1, 2], [4])


@pytest.mark.parametrize("kind", [list, np.array, pd.Series, pl.Series, pa.array])
def test_float32_stays_float32(kind):
    assert sample(outcome=[0, 1], score=kind(np.float32([0.1, 0.7]))).scores.dtype == np.float32


@pytest.mark.parametrize("low", [2**53, 2**63 - 1, 2**64 - 2])
@pytest.mark.parametrize("gap", [None, float("nan"), "NA"])
def test_large_integers_in_lists_keep_their_order(low, gap):
    assert split(sample(outcome=[0, 1, 1], score=[low, low + 1, gap])) == ([low], [low + 1])
    assert split(sample(controls=[low], cases=[low + 1, gap])) == ([low], [low + 1])


def test_a_float32_ties_with_the_same_float64():
    assert split(sample(controls=np.float32([0.7]), cases=[0.7])) == ([0.7], [0.7])


def test_text_in_a_frame_follows_the_decimal_key():
    score = pd.Series(["1.200", "0,5"])
    assert split(sample(outcome=[0, 1], score=score, decimal="comma")) == ([1200], [0.5])


def test_series_are_not_matched_by_position_against_their_indexes():
    frame = pd.DataFrame({"y": Y, "x": [1, 4, 3, 2]})
    assert "indexes" in refusal(outcome=frame.y, score=frame.x.sort_values())
    assert "indexes" in refusal(data=frame, outcome="y", score=frame.x.sort_values())
    assert "indexes" in refusal(data={"y": frame.y, "x": frame.x[::-1]}, outcome="y", score="x")
    halves = {"controls": frame.x[frame.y == 0], "cases": frame.x[frame.y == 1]}
    assert split(sample(**halves)) == ([1, 2], [4, 3])


@pytest.mark.parametrize(
    ("keys", "why"),
    [
        ({"outcome": Y, "score": [1, 2]}, "2 values"),
        ({"outcome": Y, "score": np.ones((4, 2))}, "shape (4, 2)"),
        ({"outcome": Y, "score": [[1, 2]] * 4}, "one number or word"),
        ({"outcome": Y, "score": 3}, "not int"),
        ({"outcome": Y, "score": [1j] * 4}, "not a number"),
        ({"outcome": Y, "score": np.arange(4).astype("M8[D]")}, "date"),
        ({"outcome": Y, "score": "x"}, "no table"),
        ({"outcome": Y}, "needs `score`"),
        ({"score": Y}, "needs `outcome`"),
        ({"outcome": [], "score": []}, "no cases"),
        ({"data": Y, "outcome": "y", "score": "x"}, "not list"),
        ({"cases": [1]}, "add `controls`"),
        ({"cases": [1], "controls": []}, "no controls"),
        ({}, "nothing to analyse"),
    ],
)
def test_bad_input(keys, why):
    assert why in refusal(**keys)


def test_only_files_load_further_libraries():
    script = """
import sys
from tests.engine.data.loading import *
from roc_engine.study.clean import clean_copy
heavy = lambda: {"pyarrow", "python_calamine", "scipy", "pandas", "bs4"} & set(sys.modules)
for keys in (
    dict(dataset="hanley1982"),
    dict(outcome=["a", "b", None], score=[1, 2.5, "NA"], positive="a"),
    dict(counts=dict(scores=["low", "high"], controls=[2, 1], cases=[1, 2])),
):
    clean_copy(keys_for(**keys), Limits())
assert not heavy(), heavy()
study(simulate=dict(seed=1, cases=5, controls=5, auc=0.7))
assert not heavy(), heavy()
"""
    root = __file__.rpartition("tests")[0]
    subprocess.run([sys.executable, "-c", script], check=True, cwd=root)
