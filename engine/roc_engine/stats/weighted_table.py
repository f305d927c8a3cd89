"""The measures of a weighted two-by-two table, and their differences, with design-based intervals.

A cell without participants has no estimated variance, though a few heavily weighted people may
have been missed. So an interval also covers the table that has a few people in that cell.
"""

import math
from collections.abc import Iterable
from functools import cached_property
from typing import Any

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from roc_engine.errors import InputError
from roc_engine.keys.sampling import weighting_key
from roc_engine.results.findings import Findings, Interval, Undefined
from roc_engine.results.record import Kind
from roc_engine.stats import intervals
from roc_engine.stats.confusion import MEASURES, Confusion, Measurer, measure_or_reason
from roc_engine.stats.ranking import Floats, Ranking
from roc_engine.stats.resampling import Resampler
from roc_engine.stats.sample import Indices, Mask, Sample
from roc_engine.stats.sampling import NO_DEGREES, Sampling, Scale, WeightedEstimate
from roc_engine.stats.weighted_curve import design_df

_SCALES: dict[Kind, Scale] = {"proportion": "logit", "number": "log", "bounded": "atanh"}
_LEAST_DF = 10  # a logit or a logarithm already allows for the skew of a small count
_STEP = 1e-5  # of the numerical derivative, as a share of a cell


class WeightedTable(Struct, frozen=True, dict=True):
    """Arrays are in the order of `Confusion`."""

    sampling: Sampling
    is_case: Mask
    cells: Indices  # of the rows
    totals: Floats  # of their weights
    errors: Floats  # of the totals, a row for each
    df: float
    measurer: Measurer

    @classmethod
    def of(cls, sample: Sample, is_positive: Mask, measurer: Measurer) -> "WeightedTable":
        sampling, is_case = sample.sampling, sample.is_case
        assert sampling is not None
        cells = np.where(is_positive, ~is_case, 2 + is_case)
        terms = [sampling.weights * (cells == cell) for cell in range(4)]
        totals, errors = np.sum(terms, axis=1), np.array(list(map(sampling.errors, terms)))
        return cls(sampling, is_case, cells, totals, errors, design_df(sample), measurer)

    def at_rates(self, sensitivity: float, specificity: float) -> "WeightedTable":
        """Return the table of the same study if it had these rates."""
        tp, fp, tn, fn = self.totals
        rates = [sensitivity, 1 - specificity, specificity, 1 - sensitivity]
        totals = np.multiply(rates, [tp + fn, fp + tn, fp + tn, tp + fn])
        growth = np.sqrt(totals / np.where(self.totals > 0, self.totals, 1))
        return replace(self, totals=totals, errors=self.errors * growth[:, None])

    @cached_property
    def _steps(self) -> Floats:
        return _STEP * np.where(self.totals > 0, self.totals, self.sampling.weights.min())

    @cached_property
    def _nudged(self) -> dict[str, Floats]:
        """Return each measure, then with each cell in turn a little larger, then smaller."""
        nudges = np.c_[np.zeros(4), np.diag(self._steps), -np.diag(self._steps)]
        return Confusion(*self.totals[:, None] + nudges).measures(self.measurer.prevalence)

    def value(self, name: str) -> float:
        return float(self._nudged[name][0])

    @cached_property
    def counts(self) -> Indices:
        return np.bincount(self.cells, minlength=4)

    @cached_property
    def _missed(self) -> Floats:
        """Return `Sampling.missed` for the cells that are not empty."""
        missed = self.sampling.missed(self.is_case, self.cells // 2)
        return np.asarray(missed * (self.counts > 0)[self.cells ^ 1])

    def linearized(self, name: str, missed: Floats) -> WeightedEstimate:
        """Return a measure that exists, with its errors and its allowance for missed people."""
        slopes = (self._nudged[name][1:5] - self._nudged[name][5:]) / (2 * self._steps)
        # The cell with the same result and the other outcome differs in its last bit.
        allowance = self.sampling.placed(missed * slopes[self.cells ^ 1])
        return WeightedEstimate(self.value(name), slopes @ self.errors, self.df, allowance)

    def _filled(self) -> "WeightedTable":
        """Put as many people in each empty cell as Wilson's interval allows for a count of none."""
        totals, opposite = self.totals.copy(), self.sampling.opposite_weights(self.is_case)
        for cell in np.flatnonzero(self.counts == 0):
            alike = opposite[self.cells == cell ^ 1]
            alike = alike if len(alike) else self.sampling.weights[self.cells == 3 - cell]
            totals[cell] += intervals.critical_z(self.measurer.level) ** 2 * (
                alike @ alike / alike.sum()
            )
        return replace(self, totals=totals)

    def _limits(self, name: str) -> Interval:
        value, scale = self.value(name), "logit" if name == "f1" else _SCALES[MEASURES[name][0]]
        least, most = {"logit": (0, 1), "log": (0, math.inf), "atanh": (-1, 1)}[scale]
        found = None
        if least + 1e-14 < value < most - 1e-14:
            estimate = self.linearized(name, self._missed)._replace(least_df=_LEAST_DF)
            found = estimate.interval(self.measurer.level, scale)
        return Interval(*found[:2]) if isinstance(found, Interval) else Interval(value, value)

    def estimates(self) -> dict[str, tuple[float | Undefined, Interval | Undefined]]:
        """Return each measure with its interval."""
        filled = None if self.counts.all() else self._filled()

        def interval(name: str) -> Interval | Undefined:
            if self.df < 1 or math.isnan(self.value(name)):
                return NO_DEGREES
            own = self._limits(name)
            return intervals.outer(own, filled._limits(name)) if filled else own

        return {n: (measure_or_reason(n, self.value(n)), interval(n)) for n in MEASURES}


def weighted_differences(
    first: Sample, second: Sample, measurer: Measurer, names: Iterable[str]
) -> dict[str, WeightedEstimate | Undefined]:
    """Subtract the second test's measures from the first's. A test's scores are true or false."""
    tables, missed = [WeightedTable.of(t, t.scores, measurer) for t in (first, second)], []
    for table in tables:
        is_paired = first.sampling is second.sampling
        results = 2 * first.scores + second.scores if is_paired else table.cells // 2
        missed.append(table.sampling.missed(table.is_case, results))

    def difference(name: str) -> WeightedEstimate | Undefined:
        for table in tables:
            if isinstance(why := measure_or_reason(name, table.value(name)), Undefined):
                return Undefined(f"on one side, {why.reason}")
        return tables[0].linearized(name, missed[0]).minus(tables[1].linearized(name, missed[1]))

    return {name: difference(name) for name in names}


class WeightedMeasurer(Measurer, frozen=True):
    """Reports the participants' own counts, and weighted measures."""

    def add_at(
        self, findings: Findings, ranking: Ranking, threshold: float, resampler: Resampler
    ) -> None:
        sample, is_positive = ranking.sample, ranking.positives(threshold)
        if sample.sampling and sample.sampling.withheld(sample.is_case, is_positive):
            raise InputError(
                f"the weighted results of `{sample.curve.score}` would show who a few people are: "
                f"fewer than {sample.sampling.fewest} cases or controls have one result, or differ "
                "from another test or cut-off. Add `publish: exact` if that may be shown.",
                "sampling_weight",
            )
        table = WeightedTable.of(sample, is_positive, self)
        for cell, count in zip(Confusion._fields, table.counts, strict=True):
            findings.add(cell, count, "count")
        for name, (value, interval) in table.estimates().items():
            findings.estimate(name, value, interval, MEASURES[name][0])


class VerificationMeasurer(WeightedMeasurer, frozen=True):
    """Also counts the unverified with each result."""

    def add(
        self,
        findings: Findings,
        table: Confusion | Undefined,
        parts: Confusion | Undefined | None = None,
    ) -> None:
        """Add the names of a cut-off that does not exist."""
        super().add(findings, table, parts)
        for side in ("positive", "negative"):
            findings.add(f"unverified.{side}", table, "count")

    def add_at(
        self, findings: Findings, ranking: Ranking, threshold: float, resampler: Resampler
    ) -> None:
        super().add_at(findings, ranking, threshold, resampler)
        everybody = Ranking(ranking.sample.with_unverified())
        negative = everybody.negatives(threshold)[1] - ranking.negatives(threshold)[1]
        findings.add("unverified.positive", everybody.n - ranking.n - negative, "count")
        findings.add("unverified.negative", negative, "count")


def measurer_for(keys: Any) -> Measurer:
    """Return the measurer for the keys of `roc` or `accuracy`, which may weight the rows."""
    kinds = {"sampling_weight": WeightedMeasurer, "verification": VerificationMeasurer}
    return kinds.get(weighting_key(keys) or "", Measurer).of(keys)
