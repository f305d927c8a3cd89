"""The engine's own distributions, held to SciPy's and to closed forms."""

import math
from itertools import product

import numpy as np
import pytest
from scipy import special

from roc_engine.stats import distributions as ours
from roc_engine.stats.streams import Stream

DFS = [0.3, 1, 1.7, 2, 5, 19.99, 40, 41.3, 567, 1e4 + 0.5, 2e6, 1e9, math.inf]
LEVELS = [0.01, 0.5, 0.8, 0.95, 0.99, 0.999999]


def close(expected):
    return pytest.approx(expected, rel=2e-12, abs=1e-300)


def test_the_normal_distribution():
    z = np.r_[-np.inf, np.linspace(-37, 9, 2000), np.inf].reshape(2, -1)
    assert ours.normal_cdf(z) == close(special.ndtr(z))
    assert ours.normal_cdf(0) == 0.5


def test_normal_quantiles_are_the_streams_to_the_last_digits():
    edges = [0, 0.5, 1, math.exp(-2), 1 - math.exp(-2), 1 - 2**-53, np.nan, -1, 2]
    shares = np.r_[Stream(1, "test").uniform(0, 100_000), np.logspace(-300, -1, 991), edges]
    shares = shares.reshape(-1, 4).T
    np.testing.assert_allclose(ours.normal_quantile(shares), special.ndtri(shares), rtol=1e-15)
    assert ours.normal_quantile(0.975) == close(1.959963984540054)
    assert ours.normal_quantile([]).size == 0


@pytest.mark.parametrize("df", DFS)
def test_t(df):
    for t in [-math.inf, -30, -2, 0, 1e-3, 0.3, 0.999, 1, 1.001, 1.96, 4, 12, 35, 1e8, math.inf]:
        assert ours.t_tail(t, df) == close(special.stdtr(df, -t))
    for level in LEVELS:
        assert 2 * special.stdtr(df, -ours.critical_t(level, df)) == close(1 - level)


def test_t_with_one_degree_of_freedom_is_cauchys():
    for level in LEVELS:
        assert ours.critical_t(level, 1) == close(1 / math.tan(math.pi * (1 - level) / 2))


@pytest.mark.parametrize("df", [1, 2, 3, 4, 7, 30, 199, 1000])
def test_chi_squared_and_f(df):
    for ratio in [0, 1e-9, 0.2, 0.97, 1, 1.1, 2, 6, 300, math.inf]:
        assert ours.chi_squared_tail(ratio * df, df) == close(special.chdtrc(df, ratio * df))
        assert ours.f_tail(ratio, df, math.inf) == close(special.chdtrc(df, ratio * df))
        for below in DFS[:-3]:
            assert ours.f_tail(ratio, df, below) == close(special.fdtrc(df, below, ratio))


def test_beta_quantiles():
    sizes = [0.5, 1, 2, 3.7, 15, 134, 5000]
    for a, b, share in product(sizes, sizes, [5e-7, 0.025, 0.4, 0.5, 0.975, 0.9995]):
        assert ours.beta_quantile(share, a, b) == close(special.betaincinv(a, b, share))
    assert ours.beta_quantile(0.025, 4e6, 6e6) == close(special.betaincinv(4e6, 6e6, 0.025))
    assert ours.beta_quantile(0.975, 1, 1e9) == close(-math.expm1(math.log(0.025) / 1e9))
    assert (ours.beta_quantile(0.025, 0, 5), ours.beta_quantile(0.975, 5, 0)) == (0, 1)


def test_what_is_not_a_number_stays_so():
    nan = math.nan
    found = ours.t_tail(nan, 3), ours.t_tail(1, nan), ours.critical_t(0.95, nan)
    assert np.isnan([*found, ours.chi_squared_tail(nan, 2), ours.f_tail(nan, 2, 3)]).all()
