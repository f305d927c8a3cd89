"""Codes for missing that nobody declared."""

import re

import numpy as np
import pytest

from roc_engine import InputError, multiclass
from roc_engine.keys.limits import Limits
from roc_engine.study.clean import clean_copy
from roc_engine.study.sentinels import find_sentinel
from roc_engine.tables.cells import Numbers
from tests.engine.data.loading import csv, file, keys_for, refusal, sample, split


def coded(code, values):
    scores = [*values[:3], *[code] * 7, *values[3:]]
    return csv([["y", "x"], *([at % 2, x] for at, x in enumerate(scores))])


@pytest.mark.parametrize("code", [-1, -9, -99, -999, -99.9, 99, 999, 9999])
def test_a_repeated_code_is_refused_until_it_is_declared(code):
    values = np.random.default_rng(2).normal(12, 3, 40).round(1).tolist()
    keys = {"data": coded(code, values), "outcome": "y", "score": "x"}
    assert re.search(r"line 5\b.*`missing_codes", refusal(**keys))
    assert "missing_codes" in refusal(**keys, missing_codes={"y": []})
    assert sample(**keys, missing_codes=code).scores.tolist() == values
    for real in ([], {"X": []}):
        assert len(sample(**keys, missing_codes=real).scores) == 47


def test_codes_are_found_in_every_numeric_column_of_a_file():
    data = csv([["y", "a", "b"], *([at % 2, at, 999 if at > 26 else 20 + at] for at in range(30))])
    assert "line 29" in refusal(data=data, controls="a", cases="b")
    assert "line 29" in refusal(data=data, outcome="y", score="a", where={"b": {"min": 25}})
    with pytest.raises(InputError, match="line 29"):
        multiclass(data, outcome="y", score="b")
    assert len(sample(data=data, outcome="y", score="b", where={"b": {"max": 99}}).scores) == 27


def test_a_clean_copy_keeps_real_values_that_look_like_codes():
    keys = keys_for(controls=[-99, -99, 1, 2], cases=[3, 4, 5])
    copy = clean_copy(keys, Limits())
    again = sample(**copy.arguments | {"data": file(copy.files["data.csv"])})
    assert split(again) == ([-99, -99, 1, 2], [3, 4, 5])


SHAPES = {
    "percentages": lambda r, n: (100 * r.beta(5, 0.7, n)).round().clip(0, 99),
    "bimodal percentages": lambda r, n: (100 * r.beta(0.3, 0.3, n)).round().clip(1, 99),
    "ages": lambda r, n: r.normal(75, 14, n).round().clip(18, 99),
    "z-scores": lambda r, n: r.normal(0, 1, n).round(),
    "z-scores to a decimal": lambda r, n: r.normal(0.5, 1, n).round(1),
    "changes": lambda r, n: r.normal(0, 5, n).round(),
    "ratings": lambda r, n: r.integers(-1, 4, n),
    "signs": lambda r, n: r.choice([-1, 1, 2], n),
    "counts": lambda r, n: r.negative_binomial(0.5, 0.02, n),
    "skewed marker": lambda r, n: r.lognormal(3, 1.5, n).round(),
    "marker with a ceiling": lambda r, n: r.lognormal(4, 1.5, n).round().clip(1, 999),
    "percent change": lambda r, n: r.normal(-40, 40, n).round().clip(-99, None),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_ordinary_values_are_no_codes(shape):
    chance = np.random.default_rng(3)
    for size in [10, 20, 50, 200, 2000] * 40:
        assert find_sentinel(Numbers(SHAPES[shape](chance, size))) is None
