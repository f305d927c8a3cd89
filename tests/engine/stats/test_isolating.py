"""The search for columns that set a few people apart, against trying every small set."""

from itertools import combinations

import numpy as np

from roc_engine.stats.isolating import isolates_a_few


def by_trying_every_set(columns, fewest):
    """Some people are set apart if the columns lose rank without them."""
    terms = np.c_[np.ones(len(columns)), columns]
    sets = np.array(list(combinations(range(len(terms)), len(terms) - fewest + 1)))
    return bool(np.linalg.matrix_rank(terms[sets]).min() < np.linalg.matrix_rank(terms))


def test_it_finds_what_trying_every_set_finds():
    random, found = np.random.default_rng(4), []
    for _ in range(150):
        columns = np.c_[random.lognormal(0, 1, 22), random.random((22, 2)) < 0.5]
        # The last column is a sum of the others, but for one to six people.
        apart = np.where(np.arange(22) < random.integers(1, 7), random.lognormal(0, 2, 22), 0)
        columns = np.c_[columns, columns @ random.integers(-1, 2, 3) + apart]
        found.append(isolates_a_few(columns, 4))
        assert found[-1] == by_trying_every_set(columns, 4)
    assert 50 < sum(found) < 100


def test_the_rows_of_a_cluster_are_one_person():
    level = (np.arange(120) < 12)[:, None].astype(float)
    assert not isolates_a_few(level, 5) and not isolates_a_few(level, 5, np.arange(120) // 2)
    assert isolates_a_few(level, 5, np.arange(120) // 3)


def test_an_outlier_a_constant_and_a_copy_set_nobody_apart():
    marker = np.append(np.random.default_rng(1).lognormal(0, 1, 99), 20000)
    assert not isolates_a_few(np.c_[marker, np.ones(100), 2 * marker], 5)
