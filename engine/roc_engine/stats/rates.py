"""Sensitivity and specificity in parts of a sample, and the test that the parts are alike."""

import numpy as np

from roc_engine.results.findings import Interval, Undefined
from roc_engine.stats import intervals
from roc_engine.stats.confusion import Measurer
from roc_engine.stats.distributions import chi_squared_tail
from roc_engine.stats.ranking import Ranking
from roc_engine.stats.resampling import Resampler
from roc_engine.stats.sample import Indices, Mask, Sample

# Each rate, with the outcome of the rows that it is a share of.
RATES = {"sensitivity": True, "specificity": False}

_LEAST_EXPECTED = 5 - 1e-9  # Cochran's rule, and rounding must not decide an expected count of 5
_ONE_OUTCOME = Undefined("clusters of one outcome are not resampled")

Rate = tuple[float | Undefined, Interval | Undefined]


def rates_of(test: Sample, measurer: Measurer, resampler: Resampler) -> dict[str, Rate]:
    """Return the rates of a test whose scores are 1 and 0. With one outcome, it has one rate."""
    if test.clusters is not None and test.is_case.any() and not test.is_case.all():
        estimates = measurer.estimates(*measurer.tables_at(Ranking(test), 1, resampler))
        return {rate: estimates[rate] for rate in RATES}
    rates: dict[str, Rate] = {}
    for rate, side in RATES.items():
        rows = test.is_case == side
        if size := int(np.count_nonzero(rows)):
            hits = int(np.count_nonzero(rows & (test.scores == side)))
            interval = intervals.binomial(hits, size, measurer.level, measurer.proportions)
            rates[rate] = hits / size, interval if test.clusters is None else _ONE_OUTCOME
    return rates


def equal_shares(
    parts: list[tuple[Mask, Indices | None]],
) -> tuple[float | Undefined, float | Undefined]:
    """Return Pearson's χ² and p for equal shares, given each part's hits and their clusters.

    Where a count is expected to be small, that rejects far too often, so the likelihood-ratio χ²
    stands if it is less. With clusters, each part's counts are divided by its design effect
    (Donner, 1989).
    """
    hits, sizes = np.array([(np.count_nonzero(own), len(own)) for own, _ in parts], float).T
    share = hits.sum() / sizes.sum()
    if share in (0, 1):
        return (Undefined("every result is right, or every one wrong"),) * 2
    variance, pairs, products = share * (1 - share), np.zeros(len(parts)), 0.0
    for at, (own, clusters) in enumerate(parts):
        if clusters is not None:
            members, errors = np.bincount(clusters).astype(float), own - share
            pairs[at] = members @ (members - 1)
            products += np.square(np.bincount(clusters, errors)).sum() - errors @ errors
    correlation = min(max(products / (variance * pairs.sum()), 0), 1) if pairs.any() else 0
    effects = 1 + correlation * pairs / sizes
    counts = np.array([hits, sizes - hits]) / effects
    expected = np.outer([share, 1 - share], sizes / effects)
    statistic = float(((counts - expected) ** 2 / expected).sum())
    if expected.min() < _LEAST_EXPECTED:
        ratios = np.where(counts > 0, counts / expected, 1)
        statistic = min(statistic, max(2 * float((counts * np.log(ratios)).sum()), 0.0))
    return statistic, chi_squared_tail(statistic, len(parts) - 1)
