"""Row weights with their design-based variance, by Taylor linearization.

An estimate's error is about a sum of one term for each row. `Sampling.errors` turns those terms
into a vector whose squares sum to the variance. All vectors of one analysis are comparable, so
the errors of a difference are the difference of the errors, whether or not the rows are the same.
"""

import math
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np
from msgspec import Struct, field
from msgspec.structs import replace
from numpy.typing import NDArray

from roc_engine.results.findings import Findings, Interval, Undefined, Withheld
from roc_engine.stats.distributions import critical_t, t_tail

_Floats = NDArray[np.float64]
_Indices = NDArray[np.intp]
_Mask = NDArray[np.bool_]

# The range of an estimate, which decides the scale on which its interval is symmetric.
Scale = Literal["plain", "log", "logit", "atanh"]

NO_VARIANCE = Undefined("the estimated variance is zero")
NO_DEGREES = Undefined("too few participants or clusters were sampled to estimate a variance")
TELLING = Withheld("the data are not published, and the weights could identify a few people")
_ROUNDING_NOISE = 1e-9


def are_few(units: _Indices, fewest: int) -> bool:
    """Tell whether some rows are of under `fewest` units. The first rows mostly settle it."""
    return all(0 < len(np.unique(rows)) < fewest for rows in (units[: 20 * fewest], units))


class Strata(Struct, frozen=True):
    """The strata in which a study's units were sampled. A unit is a cluster, or else a row."""

    of_unit: _Indices
    sampled: _Indices  # each stratum's units, with those that have no row in the analysis
    rows: int  # in the whole analysis

    def errors(self, totals: _Floats) -> _Floats:
        """Centre the units' totals in their strata. A stratum of one unit is left uncentred."""
        sampled, count = self.sampled, len(self.sampled)
        mean = np.bincount(self.of_unit, totals, count) / sampled * (sampled > 1)
        stretch = np.sqrt(sampled / np.maximum(sampled - 1, 1))
        absent = sampled - np.bincount(self.of_unit, minlength=count)
        centred = (totals - mean[self.of_unit]) * stretch[self.of_unit]
        return np.append(centred, np.repeat(-mean * stretch, absent))  # those have a total of 0


class Sampling(Struct, frozen=True, dict=True):
    """The weights of one sample's rows, and how those rows were drawn."""

    weights: _Floats
    units: _Indices
    strata: Strata
    first: int  # the number of the first row, among those of the whole analysis
    # If the weights could tell people apart: the fewest whose weights may be published as a sum.
    fewest: int = 0
    published: list[_Mask] = field(default_factory=list)  # see `withheld`

    def take(self, rows: Any) -> "Sampling":
        return replace(self, weights=self.weights[rows], units=self.units[rows], published=[])

    def describe(self, findings: Findings) -> None:
        findings.add("population", self.weights.sum(), "number")
        findings.add("effective_n", self.effective_size(), "number")
        findings.add("design_df", self.df, "count")

    def errors(self, terms: _Floats) -> _Floats:
        """Return the errors of the sum of `terms`, in which each row's weight is included."""
        totals = np.bincount(self.units, terms, len(self.strata.of_unit))
        return self.strata.errors(totals.astype(float, copy=False))

    @cached_property
    def df(self) -> int:
        """Return the design's degrees of freedom: the units of these rows, less their strata."""
        held = self.strata.of_unit[np.flatnonzero(np.bincount(self.units))]
        return len(held) - int(np.count_nonzero(np.bincount(held)))

    @cached_property
    def effective_units(self) -> float:
        """Return Kish's effective number of units, by the totals of their weights."""
        totals = np.bincount(self.units[: len(self.weights)], self.weights)
        return float(totals.sum() ** 2 / (totals @ totals))

    def effective_size(self, rows: Any = slice(None)) -> float:
        """Return Kish's effective sample size: how many equal weights would be as precise."""
        weights = self.weights[rows]
        return float(weights.sum() ** 2 / (weights @ weights))

    def typical_weight(self, rows: Any = slice(None)) -> float:
        return float(self.weights[rows].sum()) / self.effective_size(rows)

    def opposite_weights(self, is_case: _Mask) -> _Floats:
        """Return what each row would weigh, or less, if it had the other outcome.

        The lightest case and the lightest control show how far sampling went by the outcome.
        """
        ratio = self.weights[is_case].min() / self.weights[~is_case].min()
        return np.asarray(self.weights * np.where(is_case, min(1 / ratio, 1), min(ratio, 1)))

    def missed(self, is_case: _Mask, results: _Indices | int = 0) -> _Floats:
        """Spread the weight of a case and a control that the sample may have missed over its rows.

        A few heavily weighted people can dominate a variance, and a sample without them looks
        most precise when it is most wrong. So for each of the `results`, one more person is taken
        to be like a row at random, but with the other outcome. Only their weight beyond that of
        the people who were seen counts. The squares sum to it.
        """
        cells, weights = 2 * results + is_case, self.weights
        totals = np.bincount(cells, weights, cells.max() + 2)
        seen, unseen = (
            np.bincount(cells, weights * own, len(totals)) / np.where(totals > 0, totals, 1)
            for own in (weights, self.opposite_weights(is_case))
        )
        excess = unseen[cells] ** 2 - (1 + 1e-9) * seen[cells ^ 1] ** 2
        return np.asarray(np.sqrt(excess.clip(0) * weights / totals[cells]))

    def placed(self, values: _Floats) -> _Floats:
        """Put a value for each of these rows among zeros for the other rows of the analysis."""
        after = self.strata.rows - self.first - len(values)
        return np.concatenate([np.zeros(self.first), values, np.zeros(after)])

    def is_telling(self, rows: _Mask) -> bool:
        """Tell whether the sum of these rows' weights is that of a few people, or clusters."""
        return are_few(self.units[rows], self.fewest)

    def withheld(self, is_case: _Mask, is_positive: _Mask) -> Withheld | None:
        """Say why the weighted results of a split cannot be published, or else record the split.

        Two splits can be subtracted. If they differ by a few cases or controls, whoever knows the
        weights could tell who those are.
        """
        if not self.fewest:
            return None
        for other in (False, True, *self.published):
            if any(self.is_telling(side & (is_positive != other)) for side in (is_case, ~is_case)):
                return TELLING
        self.published.append(is_positive)
        return None


class WeightedEstimate(NamedTuple):
    """An estimate with its `Sampling.errors`, and the design's degrees of freedom."""

    value: float
    errors: _Floats
    design_df: float
    # The errors that `Sampling.missed` people would add, which are no part of `se`.
    allowance: _Floats = np.zeros(0)
    least_df: float = 1  # below which Satterthwaite's do not go

    def minus(self, other: "WeightedEstimate") -> "WeightedEstimate":
        df = min(self.design_df, other.design_df)
        value, allowance = round(self.value - other.value, 14), self.allowance - other.allowance
        return WeightedEstimate(value, self.errors - other.errors, df, allowance)

    @property
    def se(self) -> float | Undefined:
        if self.design_df < 1:
            return NO_DEGREES
        se = math.sqrt(self.errors @ self.errors)
        return se if se > _ROUNDING_NOISE * max(abs(self.value), 1e-3) else NO_VARIANCE

    @property
    def spread(self) -> float:
        """Return the standard error with the allowance, raised as a jackknife's is in few units."""
        variance = self.errors @ self.errors + self.allowance @ self.allowance
        return math.sqrt(variance * (1 + 1 / max(self.design_df, 1)))

    @property
    def df(self) -> float:
        """Return the design's degrees of freedom, or Satterthwaite's if a few units dominate."""
        squares = self.errors * self.errors
        total = squares.sum()
        unevenness = squares @ squares - total**2 / len(squares)
        own = 2 * total**2 / unevenness if unevenness > 0 else math.inf
        return float(max(min(self.design_df, max(own, self.least_df)), 1))

    def interval(self, level: float, scale: Scale = "plain") -> Interval | Undefined:
        """Return the t interval on a scale, with the estimate's own standard error."""
        if isinstance(se := self.se, Undefined):
            return se
        value, reach = self.value, critical_t(level, self.df) * self.spread
        if scale == "plain":
            return Interval(value - reach, value + reach, se)
        if scale == "log":
            factor = math.exp(min(reach / value, 100))
            return Interval(value / factor, value * factor, se)
        least = 0.0 if scale == "logit" else -1.0
        above, below = value - least, 1 - value
        factor = math.exp(min(reach * (1 - least) / (above * below), 100))
        low, high = (1 - (1 - least) * below / (below + above * f) for f in (1 / factor, factor))
        return Interval(low, high, se)

    @property
    def p(self) -> float | Undefined:
        """Test that the true value is 0."""
        se = self.se
        return (
            se if isinstance(se, Undefined) else 2 * t_tail(abs(self.value) / self.spread, self.df)
        )
