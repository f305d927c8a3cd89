from fractions import Fraction

import numpy as np
import pytest
from pytest import approx

from roc_engine import roc
from roc_engine.methods.roc.band import sensitivities
from roc_engine.results.record import Curve
from roc_engine.stats import delong, resampling, threads
from roc_engine.stats.ranking import Ranking
from roc_engine.stats.sample import Sample
from roc_engine.stats.streams import Stream
from tests.engine.methods.roc import slow


@pytest.mark.parametrize("seed", range(10))
def test_counts_give_what_the_drawn_rows_give(seed):
    cases, controls = slow.random_study(seed, (3, 20))
    is_case = np.arange(len(cases) + len(controls)) < len(cases)
    ranking = Ranking(Sample(Curve("", ""), np.r_[cases, controls], is_case))
    units = resampling.Units.of([ranking])
    [draw] = units.draws(resampling.draw_counts(Stream(seed, "test"), units.strata, 0, 3))
    for row in range(3):
        a, b = ranking.cases.repeat(draw.cases[row]), ranking.controls.repeat(draw.controls[row])
        assert (len(a), len(b)) == (len(cases), len(controls))
        psi, curve = slow.wins(a, b), slow.points(a, b)
        variance = psi.mean(axis=1).var(ddof=1) / len(a) + psi.mean(axis=0).var(ddof=1) / len(b)
        assert [draw.staircase.auc[row], delong.variances(draw.staircase)[row]] == approx(
            [psi.mean(), variance]
        )
        expected = [float(slow.sensitivity_at(curve, Fraction(k, 100))) for k in range(101)]
        assert sensitivities(draw.staircase)[row] == approx(expected)


def test_draws_are_the_streams_half_words_scaled():
    """The layout that every user's lock depends on."""
    stream, strata = Stream(7, "bootstrap"), [2, 3]
    words = stream.words(0, 12).tolist()
    for resample in range(4):
        halves = [
            half
            for word in words[3 * resample : 3 * resample + 3]
            for half in (word % 2**32, word >> 32)
        ]
        picks = [h * 2 >> 32 for h in halves[:2]] + [2 + (h * 3 >> 32) for h in halves[2:5]]
        counts = resampling.draw_counts(stream, strata, resample, 1)[0]
        assert counts.tolist() == [picks.count(unit) for unit in range(5)]


def test_neither_chunks_nor_threads_matter(monkeypatch):
    keys = {"dataset": "wdbc", "score": ["mean_texture", "mean_symmetry"], "interval": "bootstrap"}
    keys |= {"band": True, "optimism": "cross-validation", "permutation": True, "resamples": 50}
    expected = dict(roc(**keys))
    monkeypatch.setattr(resampling, "CHUNK_CELLS", 4000)
    monkeypatch.setattr("roc_engine.stats.ranking.SEARCHED_AT_ONCE", 7)
    monkeypatch.setattr("roc_engine.stats.ranking.PICKED_AT_ONCE", 50)
    monkeypatch.setattr(threads, "THREADED_FROM", 0)
    monkeypatch.setattr(threads, "core_count", lambda: 3)
    assert dict(roc(**keys)) == expected
    assert roc(**keys, seed=2)["mean_texture.auc.low"] != expected["mean_texture.auc.low"]


def test_a_curves_bootstrap_is_the_same_alone_and_among_others():
    keys = {"dataset": "wdbc", "interval": "bootstrap", "resamples": 50}
    together = roc(**keys, score=["mean_radius", "mean_texture"])
    assert together["mean_texture.auc.low"] == roc(**keys, score="mean_texture")["auc.low"]
