"""Estimate a curve's AUC and rates in each level of other columns, and compare the AUCs."""

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from roc_engine.authoring import (
    SMALL_GROUP,
    Findings,
    InputError,
    Interval,
    Limits,
    Undefined,
    add_nesting,
    add_size,
    asked_columns,
    curve_names,
    meaning,
    natural_order,
    suggestion,
    tidy,
    verdict,
    without_zeros,
)
from roc_engine.methods.roc.area import interval_by_keys
from roc_engine.methods.roc.comparison import equality_method, equality_test
from roc_engine.methods.roc.cutoffs import Thresholds
from roc_engine.methods.roc.design import Design
from roc_engine.methods.roc.keys import RocKeys
from roc_engine.stats import intervals
from roc_engine.stats.auc_intervals import AucInterval
from roc_engine.stats.confusion import Measurer
from roc_engine.stats.independence import independent_units
from roc_engine.stats.ranking import Ranking
from roc_engine.stats.resampling import Resampler
from roc_engine.stats.sample import Mask, Sample, Study
from roc_engine.stats.variables import Variable

# Each rate, with the outcome of the rows that it is a share of.
_RATES = {"sensitivity": True, "specificity": False}
_SIDES = {True: "cases", False: "controls"}


class _Level(Struct):
    label: str
    rows: Mask  # of the whole sample
    sample: Sample
    ranking: Ranking | None  # if it has cases and controls
    # Why it has no estimates for cases (True) or for controls (False).
    lacking: dict[bool, Undefined]

    def units(self, is_case: bool) -> int:
        return independent_units(self.sample.is_case == is_case, self.sample.clusters)

    @property
    def without_auc(self) -> Undefined | None:
        return next(iter(self.lacking.values()), None)


class Subgroups(Struct, frozen=True):
    keys: RocKeys
    limits: Limits
    resampler: Resampler
    thresholds: Thresholds

    def add(self, findings: Findings, whole: Ranking) -> None:
        sample, is_small = whole.sample, False
        columns, sets = self._columns(sample), {}
        for name in self.keys.subgroup_order:
            if name not in columns:
                message = f"`{name}` is not in `subgroups`. {suggestion(name, columns)}"
                raise InputError(message, "subgroup_order", name)
        remedy = "Give `subgroups` as a mapping of short name to column."
        for name, asked in zip(curve_names(columns, "subgroups", remedy), columns, strict=True):
            column, own = columns[asked], findings.under(f"subgroup.{name}")
            levels = self._levels(sample, column, asked)
            own.add("label", column.name, "text")
            own.add("missing", np.count_nonzero(column.missing), "count")
            labels = [without_zeros(level.label) for level in levels]
            names = curve_names(labels, "subgroups", f"Recode it in `{column.name}`.")
            for level_name, level in zip(names, levels, strict=True):
                self._add_level(own.under(level_name), level, whole)
                sets[f"{own.prefix}{level_name}.n"] = level.rows
            _add_heterogeneity(own, levels, sample.curve.smallest_group, self.keys)
            is_small |= any(0 < level.units(s) <= SMALL_GROUP for level in levels for s in _SIDES)
        if sample.curve.is_coarse:
            add_nesting(findings, sets)
        warning = (
            f"Some subgroups have no more than {SMALL_GROUP} cases or controls. Their estimates "
            "are rough, and the test of heterogeneity may well miss a real difference."
        )
        passed = f"Each subgroup has more than {SMALL_GROUP} cases and controls."
        findings.notes.append(verdict("small-subgroup", sample.curve, is_small, warning, passed))

    def _columns(self, sample: Sample) -> dict[str, Variable]:
        """Return the columns by their short names, or else as the keys spell them."""
        columns = {}
        for path, (given, *_) in asked_columns(self.keys).items():
            if path[0] == "subgroups":
                column = sample.variables.by_path[path]
                column = replace(column, name=given) if isinstance(given, str) else column
                name = path[1] if path[1:] and isinstance(path[1], str) else column.name
                if name in columns:
                    raise InputError(f"`subgroups` lists `{name}` twice.", *path)
                columns[name] = column
        return columns

    def _levels(self, sample: Sample, column: Variable, asked: str) -> list[_Level]:
        labels = column.labels or []
        self.limits.require("curves", len(labels), f"levels of `{column.name}`", "subgroups")
        meant, first = list(map(meaning, labels)), []
        for label in self.keys.subgroup_order.get(asked, []):
            if meaning(tidy(label)) not in meant:
                message = f"`{column.name}` has no level `{label}`. {suggestion(label, labels)}"
                raise InputError(message, "subgroup_order", asked)
            first.append(meant.index(meaning(tidy(label))))
        levels = []
        for code in natural_order(labels, first + column.first):
            if (rows := column.values == code).any():
                own = sample.take(rows)
                absent = [side for side in _SIDES if side not in own.is_case]
                lacking = {
                    side: Undefined(f"the subgroup has no {_SIDES[side]}") for side in absent
                }
                levels.append(
                    _Level(labels[code], rows, own, None if absent else Ranking(own), lacking)
                )
        if len(levels) > 2 and np.median([len(level.sample.scores) for level in levels]) <= 2:
            raise InputError(
                f"most levels of `{column.name}` have only one or two rows. "
                "`subgroups` takes columns with a few large groups.",
                "subgroups",
            )
        return levels

    def _add_level(self, findings: Findings, level: _Level, whole: Ranking) -> None:
        findings.add("label", level.label, "text")
        is_case = level.sample.is_case
        for name, rows in {"n": is_case | True, "cases": is_case, "controls": ~is_case}.items():
            add_size(findings, name, rows, level.sample.clusters)
        if why := level.without_auc:
            AucInterval(why, why, "delong").add_to(findings, why)
        elif level.ranking:
            interval = interval_by_keys(level.ranking, self.keys, self.resampler)
            interval.add_to(findings, level.ranking.auc)
        for cutoff, thresholds in self.thresholds.items():
            if whole in thresholds:
                for rate, estimate in self._rates(level, whole, thresholds[whole]).items():
                    findings.estimate(f"at.{cutoff}.{rate}", *estimate, "proportion")

    def _rates(
        self, level: _Level, whole: Ranking, threshold: float | Undefined
    ) -> dict[str, tuple[float | Undefined, Interval | Undefined]]:
        keys, sample = self.keys, level.sample
        if isinstance(threshold, Undefined):
            return dict.fromkeys(_RATES, (threshold, threshold))
        rates: dict[str, tuple[float | Undefined, Interval | Undefined]] = {}
        if level.ranking:
            measurer = Measurer(keys.level, keys.proportions, None, keys.cluster_interval)
            rates = measurer.estimates(
                *measurer.tables_at(level.ranking, threshold, self.resampler)
            )
        else:
            side = bool(sample.is_case[0])
            hits = int(np.count_nonzero(whole.positives(threshold)[level.rows] == side))
            interval: Interval | Undefined = Undefined("clusters of one outcome are not resampled")
            if sample.clusters is None:
                interval = intervals.binomial(
                    hits, len(sample.scores), keys.level, keys.proportions
                )
            rates["sensitivity" if side else "specificity"] = hits / len(sample.scores), interval
        return {
            rate: (why, why) if (why := level.lacking.get(side)) else rates[rate]
            for rate, side in _RATES.items()
        }


def _add_heterogeneity(
    findings: Findings, levels: list[_Level], fewest: int, keys: RocKeys
) -> None:
    """Add the test that the AUCs are equal, over the levels with enough cases and controls."""
    rankings = [
        level.ranking
        for level in levels
        if level.ranking and min(map(level.units, _SIDES)) >= max(fewest, 2)
    ]
    statistic: float | Undefined
    p: float | Undefined
    study = Study([ranking.sample for ranking in rankings], clusters_shared=True)
    design, method = Design(study, is_default=keys.interval == "auto"), "delong"
    if len(rankings) < 2:
        statistic = p = Undefined("fewer than two levels have enough cases and controls")
    elif not design.is_default and any(ranking.auc in (0, 1) for ranking in rankings):
        statistic = p = Undefined("a level has no overlap, so its estimated variance is zero")
    else:
        statistic, p = equality_test(design, rankings)
        method = equality_method(design, rankings)
    findings.add("statistic", statistic, "number")
    findings.add("df", max(len(rankings) - 1, 0), "count")
    findings.add("p", p, "p")
    findings.add("method", method, "text")
