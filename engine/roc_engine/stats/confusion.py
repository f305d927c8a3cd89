"""The measures of a two-by-two table, with their intervals."""

import math
from typing import Any, Literal, NamedTuple

import numpy as np
from msgspec import Struct

from roc_engine.results.findings import Findings, Interval, Undefined
from roc_engine.results.record import Kind
from roc_engine.results.result import Estimate, Estimated, Named, Values
from roc_engine.stats import intervals
from roc_engine.stats.distributions import critical_t
from roc_engine.stats.independence import too_few
from roc_engine.stats.ranking import Floats, Ranking
from roc_engine.stats.resampling import Draw, Resampler, Units

ZERO_CELL = Undefined("a cell of the table is zero")

# Each measure's kind, and why it would not exist.
MEASURES: dict[str, tuple[Kind, str]] = {
    "sensitivity": ("proportion", "there are no cases"),
    "specificity": ("proportion", "there are no controls"),
    "ppv": ("proportion", "nobody tests positive"),
    "npv": ("proportion", "nobody tests negative"),
    "accuracy": ("proportion", "there are no rows"),
    "youden": ("bounded", "a group is empty"),
    "lr_positive": ("number", "no control tests positive"),
    "lr_negative": ("number", "no control tests negative"),
    "odds_ratio": ("number", "there is no false positive or no false negative"),
    "f1": ("bounded", "there are no cases"),
    "mcc": ("bounded", "everybody has the same result"),
}


class Confusion(NamedTuple):
    """The four counts of a two-by-two table, or arrays of them."""

    tp: Any
    fp: Any
    tn: Any
    fn: Any

    @classmethod
    def of(cls, ranking: Ranking, fn: Any, tn: Any) -> "Confusion":
        """Make a sample's table from the cases and controls that test negative."""
        return cls(ranking.m - fn, ranking.n - tn, tn, fn)

    def measures(self, prevalence: float | None) -> dict[str, Floats]:
        """Return every measure, which is not finite where it does not exist."""
        tp, fp, tn, fn = np.array(self, float)
        with np.errstate(divide="ignore", invalid="ignore"):
            m, n = tp + fn, fp + tn
            # What one case counts for, beside one control, at the stated prevalence.
            weight = 1 if prevalence is None else prevalence / (1 - prevalence) * n / m
            return {
                "sensitivity": tp / m,
                "specificity": tn / n,
                "ppv": weight * tp / (weight * tp + fp),
                "npv": tn / (tn + weight * fn),
                "accuracy": (tp + tn) / (m + n),
                "youden": (tp * n - fp * m) / (m * n),
                "lr_positive": tp * n / (fp * m),
                "lr_negative": fn * n / (tn * m),
                "odds_ratio": tp * tn / (fp * fn),
                "f1": 2 * tp / (2 * tp + fp + fn),
                "mcc": (tp * tn - fp * fn) / np.sqrt(m * n * (tp + fp) * (tn + fn)),
            }


def measure_or_reason(name: str, value: Any) -> float | Undefined:
    return float(value) if math.isfinite(value) else Undefined(MEASURES[name][1])


def _matthews_interval(table: Confusion, mcc: float, level: float) -> Interval | Undefined:
    """Return the interval on Fisher's z scale, with the delta method's variance."""
    tp, fp, tn, fn = table
    if not (tp + tn and fp + fn and tp + fp and tn + fn):
        return ZERO_CELL
    # How far from even the outcomes are, and the results.
    outcomes = (tp + fn - fp - tn) / math.sqrt((tp + fn) * (fp + tn))
    results = (tp + fp - fn - tn) / math.sqrt((tp + fp) * (fn + tn))
    variance = 1 - mcc**2 + (mcc + mcc**3 / 2) * outcomes * results
    variance -= 0.75 * mcc**2 * (outcomes**2 + results**2)
    se = math.sqrt(max(variance, 0) / (tp + fp + tn + fn)) / (1 - mcc**2)
    low, high, _ = intervals.wald(math.atanh(mcc), se, level)
    return Interval(math.tanh(low), math.tanh(high))


def _combined_matthews(table: Confusion, sensitivity: Interval, specificity: Interval) -> Interval:
    """Square and add how far the coefficient moves as each rate goes to its limit."""
    tp, fp, tn, fn = table
    m, n = tp + fn, fp + tn
    found = np.array([tp, sensitivity.low * m, tp, sensitivity.high * m, tp])
    cleared = np.array([tn, tn, specificity.low * n, tn, specificity.high * n])
    mcc, *moved = Confusion(found, n - cleared, cleared, m - found).measures(None)["mcc"].tolist()
    down, up = (math.dist(pair, (mcc, mcc)) for pair in (moved[:2], moved[2:]))
    return Interval(max(mcc - down, -1.0), min(mcc + up, 1.0))


def _combined_ratio(top: Floats, bottom: Floats) -> Interval:
    """Return the interval of a ratio, from two independent estimates each with its two limits.

    The distances to the limits are squared and added on the log scale (Zou and Donner, 2008).
    An estimate of zero or infinity has no such distance, so the outer limits are divided instead.
    """
    with np.errstate(divide="ignore", invalid="ignore"):
        (a, a_low, a_high), (b, b_low, b_high) = np.log([top, bottom]).tolist()
    if not math.isfinite(a - b):
        return Interval(math.exp(a_low - b_high), math.exp(a_high - b_low))
    down, up = math.hypot(a - a_low, b_high - b), math.hypot(a_high - a, b - b_low)
    return Interval(math.exp(a - b - down), math.exp(a - b + up))


class Measures(Values):
    """The values of one cut-off, or of a yes/no test."""

    tp = Named[int | None]()
    fp = Named[int | None]()
    tn = Named[int | None]()
    fn = Named[int | None]()
    sensitivity = Estimated[Estimate | None]()
    specificity = Estimated[Estimate | None]()
    ppv = Estimated[Estimate | None]()
    npv = Estimated[Estimate | None]()
    accuracy = Estimated[Estimate | None]()
    youden = Estimated[Estimate | None]()
    lr_positive = Estimated[Estimate | None]()
    lr_negative = Estimated[Estimate | None]()
    odds_ratio = Estimated[Estimate | None]()
    f1 = Estimated[Estimate | None]()
    mcc = Estimated[Estimate | None]()


class Measurer(Struct, frozen=True):
    """Works out a table's measures and their intervals under an analysis' settings."""

    level: float
    proportions: intervals.BinomialMethod
    prevalence: float | None
    cluster_interval: Literal["design-effect", "bootstrap"] = "design-effect"

    @classmethod
    def of(cls, keys: Any) -> "Measurer":
        """Take the settings from the keys of `roc` or `accuracy`."""
        return cls(keys.level, keys.proportions, keys.prevalence, keys.cluster_interval)

    def add(
        self,
        findings: Findings,
        table: Confusion | Undefined,
        parts: Confusion | Undefined | None = None,
    ) -> None:
        """Add the table's counts and its `estimates`."""
        for cell in Confusion._fields:
            count = table if isinstance(table, Undefined) else getattr(table, cell)
            findings.add(cell, count, "count")
        for name, (value, interval) in self.estimates(table, parts).items():
            findings.estimate(name, value, interval, MEASURES[name][0])

    def estimates(
        self, table: Confusion | Undefined, parts: Confusion | Undefined | None = None
    ) -> dict[str, tuple[float | Undefined, Interval | Undefined]]:
        """Return each measure with its interval. `parts` are from `tables_between`."""
        if isinstance(table, Undefined):
            return dict.fromkeys(MEASURES, (table, table))
        measures = {name: float(value) for name, value in table.measures(self.prevalence).items()}
        if parts is None:
            bounds = self._formulas(table, measures)
        elif isinstance(parts, Undefined):
            bounds = dict.fromkeys(MEASURES, parts)
        elif self.cluster_interval == "bootstrap":
            spread = parts.measures(self.prevalence)
            bounds = {name: intervals.percentile(spread[name], self.level) for name in MEASURES}
        else:
            bounds = {
                name: self._formulas(Confusion(*(cell / effect for cell in table)), measures)[name]
                for name, effect in self._design_effects(parts).items()
            }
        return {name: (measure_or_reason(name, measures[name]), bounds[name]) for name in MEASURES}

    def _design_effects(self, by_cluster: Confusion) -> dict[str, float]:
        """Return how many clustered rows are worth one independent row, for each measure.

        It is the ratio of the jackknife variances over clusters and over rows, raised as by Korn
        and Graubard (1998) for the few degrees of freedom of the first.
        """
        cells = np.array(by_cluster, float)
        total = cells.sum(axis=1, keepdims=True)
        without_cluster = Confusion(*(total - cells)).measures(self.prevalence)
        without_row = Confusion(*np.maximum(total - np.eye(4), 0)).measures(self.prevalence)
        cases, controls = cells[0] + cells[3], cells[1] + cells[2]
        rests_on = {"sensitivity": [cases], "specificity": [controls]}
        clusters, effects = np.sign(cases + controls), {}
        for name, (kind, _) in MEASURES.items():
            groups = rests_on.get(name, [cases, controls])
            between = _jackknife(without_cluster[name], clusters, kind == "number")
            within = _jackknife(without_row[name], total[:, 0], kind == "number")
            # If the rows of a cluster always agree, as must be assumed where nothing varies.
            most = max(sizes @ sizes / sizes.sum() for sizes in groups)
            effect = max(between / within, 1) if between and within else most
            df = int(min(map(np.count_nonzero, groups))) - 1
            widening = critical_t(self.level, df) / intervals.critical_z(self.level)
            effects[name] = float(effect * widening**2)
        return effects

    def _formulas(self, table: Confusion, value: dict[str, Any]) -> dict[str, Interval | Undefined]:
        tp, fp, tn, fn = table
        m, n, level = tp + fn, fp + tn, self.level

        def proportion(hits: int, total: int) -> Interval:
            return intervals.binomial(hits, total or 1, level, self.proportions)

        def ratio_se(cases: int, controls: int) -> float:
            return math.sqrt(1 / cases - 1 / m + (1 / controls - 1 / n)) if cases * controls else 0

        is_sparse = self.proportions == "auto" and min(table) < intervals.FEW
        sparse = self._sparse_ratios(table, value) if is_sparse else {}

        def ratio(name: str, se: float) -> Interval | Undefined:
            if name in sparse:
                return sparse[name]
            return intervals.on_log_scale(value[name], se, level) if se else ZERO_CELL

        def predictive(name: str, hits: int, misses: int, se: float) -> Interval | Undefined:
            if self.prevalence is None:
                return proportion(hits, hits + misses)
            if likelihood := sparse.get("lr_positive" if name == "ppv" else "lr_negative"):
                odds = self.prevalence / (1 - self.prevalence)
                # The chance of being a control, at each limit of the likelihood ratio.
                most, least = (
                    1 / (1 + odds * limit) for limit in (likelihood.low, likelihood.high)
                )
                return Interval(1 - most, 1 - least) if name == "ppv" else Interval(least, most)
            # Mercaldo's interval: the logit is the log likelihood ratio plus a constant.
            defined = se and 0 < value[name] < 1
            return intervals.on_logit_scale(value[name], se, level) if defined else ZERO_CELL

        sensitivity, specificity = proportion(tp, m), proportion(tn, n)
        # Newcombe's interval for a sum of two independent proportions.
        down = math.hypot(tp / m - sensitivity.low, tn / n - specificity.low)
        up = math.hypot(sensitivity.high - tp / m, specificity.high - tn / n)
        odds_se = math.sqrt(sum(1 / cell for cell in table)) if all(table) else 0
        # F1 is 2J / (1 + J), where Jaccard's J is a plain proportion.
        low, high, _ = proportion(tp, tp + fp + fn)
        mcc = _matthews_interval(table, value["mcc"], level)
        if is_sparse and math.isfinite(value["mcc"]):
            combined = _combined_matthews(table, sensitivity, specificity)
            mcc = combined if isinstance(mcc, Undefined) else intervals.outer(mcc, combined)
        return {
            "sensitivity": sensitivity,
            "specificity": specificity,
            "ppv": predictive("ppv", tp, fp, ratio_se(tp, fp)),
            "npv": predictive("npv", tn, fn, ratio_se(fn, tn)),
            "accuracy": proportion(tp + tn, m + n),
            "youden": Interval(value["youden"] - down, value["youden"] + up),
            "lr_positive": ratio("lr_positive", ratio_se(tp, fp)),
            "lr_negative": ratio("lr_negative", ratio_se(fn, tn)),
            "odds_ratio": ratio("odds_ratio", odds_se),
            "f1": Interval(2 * low / (1 + low), 2 * high / (1 + high)),
            "mcc": mcc,
        }

    def _sparse_ratios(self, table: Confusion, value: dict[str, Any]) -> dict[str, Interval]:
        """Return the intervals of the ratios that rest on a cell too small for a log interval."""
        tp, fp, tn, fn = table

        def share(hits: float, others: float) -> Floats:
            low, high, _ = intervals.binomial(hits, hits + others, self.level, "auto")
            return np.array([hits / (hits + others), low, high])

        found, missed, alarms, cleared = share(tp, fn), share(fn, tp), share(fp, tn), share(tn, fp)
        opposite = [0, 2, 1]  # a share's lower limit goes with its complement's upper one
        with np.errstate(divide="ignore"):
            ratios = {
                "lr_positive": (min(tp, fp), found, alarms),
                "lr_negative": (min(fn, tn), missed, cleared),
                "odds_ratio": (min(table), found / missed[opposite], alarms / cleared[opposite]),
            }
        return {
            name: _combined_ratio(top, bottom)
            for name, (least, top, bottom) in ratios.items()
            if least < intervals.FEW and not math.isnan(value[name])
        }

    def add_at(
        self, findings: Findings, ranking: Ranking, threshold: float, resampler: Resampler
    ) -> None:
        """Add the table that a threshold makes of a sample, by the sample's design."""
        self.add(findings, *self.tables_at(ranking, threshold, resampler))

    def tables_at(
        self, ranking: Ranking, threshold: float, resampler: Resampler
    ) -> tuple[Confusion, Confusion | Undefined | None]:
        """Return `tables_between` for the rows that a threshold calls positive."""
        everybody = ranking.m, ranking.n
        return self.tables_between(ranking, ranking.negatives(threshold), everybody, resampler)

    def tables_between(
        self, ranking: Ranking, start: tuple[int, int], end: tuple[int, int], resampler: Resampler
    ) -> tuple[Confusion, Confusion | Undefined | None]:
        """Return the table that calls a stretch of the sorted cases and controls positive.

        With it come the tables of the clusters, or of their resamples, if the rows are clustered.
        """

        def cells(draw: Draw) -> Any:
            cases, controls = draw.cases_before, draw.controls_before
            tp = cases[:, end[0]] - cases[:, start[0]]
            fp = controls[:, end[1]] - controls[:, start[1]]
            return np.c_[tp, fp, controls[:, -1] - fp, cases[:, -1] - tp]

        tp, fp = end[0] - start[0], end[1] - start[1]
        table = Confusion(tp, fp, ranking.n - fp, ranking.m - tp)
        if ranking.sample.clusters is None:
            return table, None
        if why := too_few(ranking.sample):
            return table, why
        if self.cluster_interval == "bootstrap":
            return table, Confusion(*resampler.bootstrap([ranking], cells).T)
        units: Any = Units.of([ranking])
        _, cases, controls = units.members[0]
        rows = cases[start[0] : end[0]], controls[start[1] : end[1]], controls, cases
        hits, alarms, n, m = (np.bincount(each, minlength=sum(units.strata)) for each in rows)
        return table, Confusion(hits, alarms, n - alarms, m - hits)


def _jackknife(left_out: Floats, weights: Floats, is_ratio: bool) -> float:
    """Return the variance from a measure's values without each unit: 0 if it has none."""
    values, weights = left_out[weights > 0], weights[weights > 0]
    with np.errstate(divide="ignore", invalid="ignore"):
        values = np.log(values) if is_ratio else values
        spread = weights @ (values - weights @ values / weights.sum()) ** 2
    return float(spread * (1 - 1 / weights.sum())) if spread > 1e-26 else 0.0
