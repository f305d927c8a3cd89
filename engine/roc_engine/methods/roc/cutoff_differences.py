"""Compare curves at their cut-offs.

The usual tests take the cut-offs as fixed. Where one was chosen from the data, most of a
difference's spread comes from the choice, so each bootstrap resample chooses again.
"""

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from roc_engine.authoring import Findings, Rule, Undefined, margins_of
from roc_engine.methods.roc.cutoffs import Thresholds
from roc_engine.methods.roc.design import APPARENT, Design
from roc_engine.methods.roc.keys import RocKeys
from roc_engine.stats import intervals
from roc_engine.stats.choosing import choose
from roc_engine.stats.confusion import Confusion, Measurer
from roc_engine.stats.differences import NO_VARIANCE
from roc_engine.stats.independence import group_units, too_few
from roc_engine.stats.ranking import Floats, Ranking
from roc_engine.stats.resampling import Draw, Resampler, Units
from roc_engine.stats.sample import Sample
from roc_engine.stats.two_tests import CELLS, Difference, Differences, add_differences, by_student

_NOT_ASKED = Undefined("a cut-off was chosen from these data; `optimism=True` allows for that")
_WEIGHTED = Undefined(
    "a cut-off was chosen from these data, which a design-based test cannot allow for"
)
_NO_RULE = Undefined(
    "a cut-off was chosen from these data by another block; give its rule here, so that the test "
    "can allow for the choice"
)


def compare_at_cutoffs(
    findings: Findings,
    design: Design,
    rankings: list[Ranking],
    found: Thresholds,
    keys: RocKeys,
    resampler: Resampler,
) -> None:
    """Add each pair's differences in sensitivity, specificity and predictive values."""

    def as_test(ranking: Ranking, threshold: float | Undefined | None) -> Sample | Undefined | None:
        if threshold is None or isinstance(threshold, Undefined):
            return threshold
        if ranking.sample.curve.is_apparent:
            return APPARENT
        return replace(ranking.sample, scores=ranking.positives(threshold), direction="higher")

    margins = margins_of(keys.margin)
    for cutoff, (name, thresholds) in zip(keys.cutoffs, found.items(), strict=True):
        tests = [as_test(ranking, thresholds.get(ranking)) for ranking in rankings]
        choices = _Choices(findings, design, rankings, cutoff, name, thresholds, keys, resampler)
        add_differences(
            findings,
            design.study,
            tests,
            Measurer.of(keys),
            f"at.{name}",
            choices.allow_for,
            margins,
        )


class _Choices(Struct, frozen=True):
    """How one cut-off was set on each curve."""

    findings: Findings
    design: Design
    rankings: list[Ranking]
    cutoff: str
    name: str  # the cut-off's, as its values spell it
    thresholds: dict[Ranking, float | Undefined]
    keys: RocKeys
    resampler: Resampler

    def allow_for(self, first: int, second: int, found: Differences) -> Differences:
        """Replace a pair's intervals and tests, if either cut-off was chosen from its rows."""
        pair = [self.rankings[first], self.rankings[second]]
        origins = (f"{r.sample.curve.prefix}at.{self.name}.origin" for r in pair)
        chosen = [self.findings.values[name].value == "chosen" for name in origins]
        is_empty = all(isinstance(each.value, Undefined) for each in found.values())
        repeats = self.keys.optimism is not False and any(chosen)
        between = ".vs.".join(each.sample.curve.name for each in pair)
        method = "fixed" if not repeats else "none" if pair[0].sample.sampling else "bootstrap"
        self.findings.add(f"{between}.at.{self.name}.method", method, "text")
        if not repeats or is_empty:
            return found
        rules = [self.keys.rule_for(self.cutoff, each.sample.curve) for each in pair]
        if method == "none":
            resampled: Floats | Undefined = _WEIGHTED
        elif any(
            is_own and r and r.value is not None for is_own, r in zip(chosen, rules, strict=True)
        ):
            resampled = _NO_RULE
        else:
            resampled = self._resample(pair, rules) if self.keys.optimism else _NOT_ASKED
        df = min(min(group_units(each.sample)) for each in pair) - 1
        return {
            name: _tested(
                found[name],
                resampled if isinstance(resampled, Undefined) else resampled[:, column],
                self.keys.level,
                df,
            )
            for column, name in enumerate(CELLS)
        }

    def _resample(self, pair: list[Ranking], rules: list[Rule | None]) -> Floats | Undefined:
        """Return each resample's differences, with a column for each measure."""
        used, _ = self.design.comparable(pair)
        if isinstance(used, Undefined):
            return used
        if why := too_few(used[0].sample) or too_few(used[1].sample):
            return why
        curves, everyone = [r.sample.curve for r in pair], [r.sample.curve for r in self.rankings]

        def measures(side: int, draws: tuple[Draw, ...]) -> Floats:
            draw, rule, own = draws[side], rules[side], used[side]
            chooser = self.keys.chooser(self.cutoff, curves[side], everyone)
            if rule and rule.value is None and chooser in curves:
                source = draws[curves.index(chooser)]
                step = choose(source.staircase, rule, self.keys.prevalence).step
                fn, tn = (
                    np.r_[scores.searchsorted(source.ranking.steps), len(scores)][step]
                    for scores in (own.cases, own.controls)
                )
            else:
                threshold = self.thresholds[pair[side]]
                assert not isinstance(threshold, Undefined)
                fn, tn = map(np.array, own.negatives(threshold))
            rows, cases, controls = range(len(draw.cases)), draw.cases_before, draw.controls_before
            fn, tn = cases[rows, fn], controls[rows, tn]
            table = Confusion(cases[:, -1] - fn, controls[:, -1] - tn, tn, fn)
            found = table.measures(self.keys.prevalence)
            return np.column_stack([found[name] for name in CELLS])

        def differences(*draws: Draw) -> Floats:
            return measures(0, draws) - measures(1, draws)

        units = Units.of(used) if self.design.name(*pair) != "unpaired" else Units.apart(used)
        return self.resampler.bootstrap_units(units, differences, "comparison")


def _tested(fixed: Difference, resampled: Floats | Undefined, level: float, df: int) -> Difference:
    """Test a difference by the standard deviation of its resamples."""
    if isinstance(value := fixed.value, Undefined):
        return Difference(value, value, value)
    resampled = resampled if isinstance(resampled, Undefined) else intervals.usable(resampled)
    if isinstance(resampled, Undefined):
        return Difference(value, resampled, resampled)
    if (se := float(resampled.std(ddof=1))) < 1e-12:
        return Difference(value, NO_VARIANCE, NO_VARIANCE)
    return Difference(value, *by_student(value, se, level, df, fixed.exceeds))
