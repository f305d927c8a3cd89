"""Compare two yes/no tests by sensitivity, specificity and predictive values.

A *test* is a sample whose scores are true for a positive result.
"""

import math
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from msgspec import Struct

from roc_engine.results.findings import Findings, Interval, Undefined
from roc_engine.stats import differences, intervals
from roc_engine.stats.confusion import ZERO_CELL, Confusion, Measurer
from roc_engine.stats.differences import NO_VARIANCE, OneSided
from roc_engine.stats.distributions import t_tail
from roc_engine.stats.ranking import Floats
from roc_engine.stats.sample import Mask, Sample, Study
from roc_engine.stats.sampling import WeightedEstimate
from roc_engine.stats.weighted_table import weighted_differences

# Each measure is a share: the cell of its hits, then that of its misses.
CELLS = {
    "sensitivity": ("tp", "fn"),
    "specificity": ("tn", "fp"),
    "ppv": ("tp", "fp"),
    "npv": ("tn", "fn"),
}
# The other cell of the same outcome.
_OPPOSITE = {"tp": "fn", "fn": "tp", "tn": "fp", "fp": "tn"}

NO_SHARED_ROWS = Undefined("the scores have no case or no control in common")
_ONE_CLUSTER = Undefined("it rests on fewer than two clusters")

Exceeds = Callable[[float], OneSided]  # tests that a difference exceeds the given value
# An interval and a p-value, and for sensitivity and specificity a one-sided test.
Inference = (
    tuple[Interval | Undefined, float | Undefined] | tuple[Interval | Undefined, float, Exceeds]
)


class Difference(NamedTuple):
    value: float | Undefined
    interval: Interval | Undefined
    p: float | Undefined
    exceeds: Exceeds | None = None


Differences = dict[str, Difference]  # by measure


def add_differences(
    findings: Findings,
    study: Study,
    tests: list[Sample | Undefined | None],
    measurer: Measurer,
    under: str = "",
    revise: Callable[[int, int, Differences], Differences] = lambda first, second, found: found,
    margins: Mapping[str, float] | None = None,
) -> None:
    """Add `A.vs.B.UNDER.MEASURE.…` for each pair. A curve without such a test has None.

    `revise` may replace a pair's intervals and tests. It is given the two curves' places.
    Each measure that has one of the `margins` is also tested for non-inferiority.
    """
    found = []
    for i, j in study.pairs():
        first, second, pair = tests[i], tests[j], (study.samples[i], study.samples[j])
        if first is not None and second is not None:
            own = findings.under(f"{pair[0].curve.name}.vs.{pair[1].curve.name}").under(under)
            found.append((own, revise(i, j, compare(first, second, study.design(*pair), measurer))))
    for name in CELLS:
        adjusted = intervals.holm([compared[name].p for _, compared in found])
        for (own, compared), p_holm in zip(found, adjusted, strict=True):
            value, interval, p, _ = compared[name]
            own.estimate(f"{name}.difference", value, interval, "proportion")
            own.add(f"{name}.p", p, "p")
            own.add(f"{name}.p_holm", p_holm, "p")
        if margins and name in margins:
            each = [(own.under(f"{name}.noninferiority"), both[name]) for own, both in found]
            _add_noninferiority(each, margins[name])


def _add_noninferiority(compared: list[tuple[Findings, Difference]], margin: float) -> None:
    def test(difference: Difference) -> tuple[float | Undefined, float | Undefined]:
        if difference.exceeds:
            return difference.exceeds(-margin)
        assert isinstance(difference.p, Undefined)
        return difference.p, difference.p

    tests = [test(difference) for _, difference in compared]
    adjusted = intervals.holm([p for p, _ in tests])
    for (own, _), (p, statistic), p_holm in zip(compared, tests, adjusted, strict=True):
        own.add("margin", margin, "setting")
        own.add("statistic", statistic, "number")
        own.add("p", p, "p")
        own.add("p_holm", p_holm, "p")


def by_student(
    difference: float, se: float, level: float, df: float, score_test: Exceeds | None = None
) -> Inference:
    """Return the t interval of a difference between proportions, and its tests.

    Where tests rarely disagree, a small loss has a small standard error too, and the one-sided t
    test passes too often. So `score_test` must agree with it.
    """

    def exceeds(null: float) -> OneSided:
        own = OneSided.of((difference - null) / se, df)
        return max(own, score_test(null)) if score_test else own

    low, high, _ = intervals.student(difference, se, level, df)
    interval, p = Interval(max(low, -1.0), min(high, 1.0)), 2 * t_tail(abs(difference) / se, df)
    return interval, p, exceeds


def compare(
    first: Sample | Undefined, second: Sample | Undefined, design: str, measurer: Measurer
) -> dict[str, Difference]:
    """Subtract the second test's measures from the first's, with intervals and p-values."""

    def undefined(why: Undefined) -> dict[str, Difference]:
        return dict.fromkeys(CELLS, Difference(why, why, why))

    if isinstance(first, Undefined):
        return undefined(first)
    if isinstance(second, Undefined):
        return undefined(second)
    if first.sampling:
        gaps = weighted_differences(first, second, measurer, CELLS)
        plain = _plain(first, second, design, measurer)
        return {name: _weighted(gap, name, plain) for name, gap in gaps.items()}
    if design == "paired":
        first, second = first.shared_with(second), second.shared_with(first)
        if first.is_case.all() or not first.is_case.any():
            return undefined(NO_SHARED_ROWS)
    plain = _plain(first, second, design, measurer)
    # Newcombe's interval is built from Wilson's, whichever the tests' own tables show.
    wilson = Measurer(measurer.level, "wilson", measurer.prevalence)
    each = [wilson.estimates(table) for table in plain.tables]
    pair: _Independent | _Paired | _Clustered = plain
    if first.clusters is not None:
        pair = _Clustered.of(first, second, design != "unpaired", plain)

    def difference(name: str) -> Difference:
        (a, a_limits), (b, b_limits) = each[0][name], each[1][name]
        if isinstance(a, Undefined) or isinstance(b, Undefined):
            why = a if isinstance(a, Undefined) else b
            assert isinstance(why, Undefined)
            why = Undefined(f"on one side, {why.reason}")
            return Difference(why, why, why)
        return Difference(a - b, *pair.infer(name, _Estimates((a, b), (a_limits, b_limits))))

    return {name: difference(name) for name in CELLS}


def _weighted(
    gap: WeightedEstimate | Undefined, name: str, plain: "_Independent | _Paired"
) -> Difference:
    if isinstance(gap, Undefined):
        return Difference(gap, gap, gap)
    if isinstance(why := gap.se, Undefined):
        return Difference(gap.value, why, why)
    level, se, df = plain.measurer.level, gap.spread, gap.df
    score_test = partial(_at_effective_size, plain, name, se, df)
    return Difference(gap.value, *by_student(gap.value, se, level, df, score_test))


def _plain(
    first: Sample, second: Sample, design: str, measurer: Measurer
) -> "_Independent | _Paired":
    """Set up the comparison as if the rows were independent."""
    tables = _table(first.scores, first), _table(second.scores, second)
    if design == "paired":
        return _Paired(tables, _agreements(first, second), measurer)
    return _Independent(tables, measurer)


def _table(is_positive: Mask, sample: Sample) -> Confusion:
    """Count each cell. Weighted cases, and controls, add up to Kish's effective number."""
    is_case = sample.is_case
    if sample.sampling:
        weights = sample.sampling.weights
        worth = np.bincount(is_case, weights) / np.bincount(is_case, weights**2)
        tn, fp, fn, tp = np.bincount(2 * is_case + is_positive, weights, 4) * worth.repeat(2)
        return Confusion(tp, fp, tn, fn)
    tp, positives, cases = (
        int(np.count_nonzero(rows)) for rows in (is_positive & is_case, is_positive, is_case)
    )
    return Confusion(tp, positives - tp, len(is_case) - positives - cases + tp, cases - tp)


def _agreements(first: Sample, second: Sample) -> Confusion:
    """Count the rows that both tests put in each cell."""
    both = _table(first.scores & second.scores, first)
    either = _table(first.scores | second.scores, first)
    return Confusion(both.tp, both.fp, either.tn, either.fn)


class _Estimates(NamedTuple):
    values: tuple[float, float]
    limits: tuple[Interval | Undefined, Interval | Undefined]

    def combined(self, correlation: float = 0.0) -> Interval | Undefined:
        first, second = self.limits
        if isinstance(first, Undefined) or isinstance(second, Undefined):
            return ZERO_CELL
        return differences.newcombe(self.values, (first, second), correlation)


def _is_at_prevalence(name: str, measurer: Measurer) -> bool:
    return measurer.prevalence is not None and name in ("ppv", "npv")


def _counts(tables: tuple[Confusion, Confusion], cell: str) -> tuple[int, int]:
    return getattr(tables[0], cell), getattr(tables[1], cell)


def _log_ratio_covariance(name: str, first: Confusion, second: Confusion, both: Confusion) -> float:
    """Return the covariance of the log likelihood ratios behind two paired predictive values."""
    return math.fsum(
        getattr(both, cell) / (getattr(first, cell) * getattr(second, cell))
        - 1 / (getattr(first, cell) + getattr(first, _OPPOSITE[cell]))
        for cell in CELLS[name]
    )


class _Independent(Struct, frozen=True):
    tables: tuple[Confusion, Confusion]
    measurer: Measurer

    def exceeds(self, name: str, null: float) -> OneSided:
        hits, misses = (_counts(self.tables, cell) for cell in CELLS[name])
        return differences.newcombe_test(hits, misses, null)

    def variance(self, name: str) -> float:
        counts = zip(*(_counts(self.tables, cell) for cell in CELLS[name]), strict=True)
        return sum(hits * misses / (hits + misses) ** 3 for hits, misses in counts)

    def infer(self, name: str, estimates: _Estimates) -> Inference:
        interval = estimates.combined()
        if not _is_at_prevalence(name, self.measurer):
            p = differences.fisher_p(*(_counts(self.tables, cell) for cell in CELLS[name]))
            return interval, p, partial(self.exceeds, name)
        if isinstance(interval, Undefined):
            return interval, interval
        # At one prevalence, predictive values differ just if the likelihood ratios do.
        first, second = (math.log(value / (1 - value)) for value in estimates.values)
        variance = sum(_log_ratio_covariance(name, table, table, table) for table in self.tables)
        return interval, intervals.two_sided_p((first - second) / math.sqrt(variance))


class _Paired(Struct, frozen=True):
    tables: tuple[Confusion, Confusion]
    both: Confusion
    measurer: Measurer

    def _discordant(self, name: str) -> tuple[int, int, int]:
        """Count the pairs in which only the first is right, only the second, and all the pairs."""
        hits, misses = (_counts(self.tables, cell) for cell in CELLS[name])
        shared = getattr(self.both, CELLS[name][0])
        return hits[0] - shared, hits[1] - shared, hits[0] + misses[0]

    def exceeds(self, name: str, null: float) -> OneSided:
        return differences.tango_test(*self._discordant(name), null)

    def variance(self, name: str) -> float:
        first, second, pairs = self._discordant(name)
        return (first + second - (first - second) ** 2 / pairs) / pairs**2

    def infer(self, name: str, estimates: _Estimates) -> Inference:
        hits, misses = (_counts(self.tables, cell) for cell in CELLS[name])
        shared_hits, shared_misses = (getattr(self.both, cell) for cell in CELLS[name])
        if name in ("sensitivity", "specificity"):
            counts = self._discordant(name)
            interval = differences.tango(*counts, self.measurer.level)
            return interval, differences.mcnemar_p(*counts[:2]), partial(self.exceeds, name)
        if set(hits) == {shared_hits} and set(misses) == {shared_misses}:
            return NO_VARIANCE, NO_VARIANCE
        # Predictive values that are equal at one prevalence are equal at all, so one test serves.
        chi2 = differences.kosinski_statistic(hits, misses, shared_hits, shared_misses)
        p = chi2 if isinstance(chi2, Undefined) else intervals.two_sided_p(math.sqrt(chi2))
        if not all(hits + misses):
            return estimates.combined(), p
        first, second = self.tables
        covariance = self._covariance(name, first, second, self.both)
        variances = math.prod(self._covariance(name, table, table, table) for table in self.tables)
        return estimates.combined(covariance / math.sqrt(variances) if variances else 0.0), p

    def _covariance(self, name: str, first: Confusion, second: Confusion, both: Confusion) -> float:
        """Return the covariance of two predictive values' logits."""
        if self.measurer.prevalence is not None:
            return _log_ratio_covariance(name, first, second, both)
        return math.fsum(
            getattr(both, cell) / (getattr(first, cell) * getattr(second, cell))
            for cell in CELLS[name]
        )


class _Clustered(Struct, frozen=True):
    """A t test with the sandwich variance, which sums each cluster's pull on the difference."""

    tables: list[Confusion]  # each cell has one count for each cluster
    is_linked: bool  # whether a cluster's number means the same cluster in both
    unclustered: _Independent | _Paired
    measurer: Measurer

    @classmethod
    def of(
        cls, first: Sample, second: Sample, is_linked: bool, unclustered: _Independent | _Paired
    ) -> "_Clustered":
        assert first.clusters is not None and second.clusters is not None
        width = max(first.clusters.max(), second.clusters.max()) + 1
        tables = []
        for test, clusters in ((first, first.clusters), (second, second.clusters)):
            cells = 4 * clusters + 2 * test.is_case + test.scores
            tn, fp, fn, tp = np.bincount(cells, minlength=4 * width).reshape(-1, 4).T
            tables.append(Confusion(tp, fp, tn, fn))
        return cls(tables, is_linked, unclustered, unclustered.measurer)

    def infer(self, name: str, estimates: _Estimates) -> Inference:
        pulls, clusters = [], []
        for table, value in zip(self.tables, estimates.values, strict=True):
            hits, misses = (getattr(table, cell) for cell in CELLS[name])
            if not _is_at_prevalence(name, self.measurer):
                pulls.append(_pulls(hits, hits + misses))
                clusters.append(int(np.count_nonzero(hits + misses)))
                continue
            if not 0 < value < 1:
                return ZERO_CELL, ZERO_CELL
            on_logit = []
            for cell in CELLS[name]:
                called = getattr(table, cell)
                rows = called + getattr(table, _OPPOSITE[cell])
                on_logit.append(_pulls(called, rows) * rows.sum() / called.sum())
                clusters.append(int(np.count_nonzero(rows)))
            pulls.append(value * (1 - value) * (on_logit[0] - on_logit[1]))
        if (df := min(clusters) - 1) < 1:
            return _ONE_CLUSTER, _ONE_CLUSTER
        se = float(np.linalg.norm(pulls[0] - pulls[1] if self.is_linked else pulls))
        if se < 1e-12:
            return NO_VARIANCE, NO_VARIANCE
        score_test = partial(_at_effective_size, self.unclustered, name, se, df)
        difference = estimates.values[0] - estimates.values[1]
        return by_student(difference, se, self.measurer.level, df, score_test)


def _at_effective_size(
    plain: _Independent | _Paired, name: str, se: float, df: float, null: float
) -> OneSided:
    """Make the score test for plain rows, and allow for a standard error that exceeds theirs."""
    effect = max(se * se / (plain.variance(name) or math.inf), 1)
    return OneSided.of(plain.exceeds(name, null).statistic / math.sqrt(effect), df)


def _pulls(hits: Any, rows: Any) -> Floats:
    """Return each cluster's influence on a share. Their squares sum to its variance."""
    clusters, total = int(np.count_nonzero(rows)), rows.sum()
    pulls: Floats = (hits - rows * (hits.sum() / total)) / total
    return pulls * math.sqrt(clusters / max(clusters - 1, 1))
