"""The accuracy of yes/no tests, and their differences."""

from msgspec.structs import replace

from roc_engine.authoring import (
    CountedResult,
    Curve,
    Exclusions,
    Findings,
    InputError,
    Limits,
    Values,
    add_counts,
    add_subgroups,
    advise_on_missing_codes,
    check_group_sizes,
    load_test,
    margins_of,
    takes,
    verdict,
)
from roc_engine.methods.accuracy.keys import AccuracyKeys, TwoByTwo
from roc_engine.methods.accuracy.subgroups import add_levels
from roc_engine.stats.confusion import Confusion, Measurer, Measures
from roc_engine.stats.extremes import add_extremes, add_extremes_at
from roc_engine.stats.ranking import Ranking
from roc_engine.stats.rates import RATES
from roc_engine.stats.resampling import Resampler
from roc_engine.stats.sample import Study, add_indeterminate_counts, add_row_counts
from roc_engine.stats.two_tests import add_differences
from roc_engine.stats.weighted_table import measurer_for


class AccuracyResult(CountedResult, Measures):
    """A test's measures and row counts. With several, each has them on `curves[NAME]`."""

    @property
    def comparisons(self) -> dict[tuple[str, str], Values]:
        """Return each pair of tests or groups, by their names."""
        return self._pairs(Values)


@takes(AccuracyKeys)
def accuracy(keys: AccuracyKeys, limits: Limits) -> AccuracyResult:
    """Estimate a yes/no test's sensitivity, specificity, predictive values and ratios.

    Several tests are compared on the same rows, and a test's groups as independent samples.

    References
    ----------
    Wilson (1927), JASA 22:209, and Brown, Cai and DasGupta (2001), Stat Sci 16:101, for
    proportions. Zou and Donner (2008), Stat Med 27:1693, for ratios of small counts.
    Newcombe (1998), Stat Med 17:873, and Tango (1998), Stat Med 17:891, for differences.
    Mercaldo, Lau and Zhou (2007), Stat Med 26:2170, and Kosinski (2013), Stat Med 32:964, for
    predictive values. Donner (1989), Biometrics 45:605, for subgroups of clustered rows.
    Begg and Greenes (1983), Biometrics 39:207, for partial verification.

    >>> accuracy(table={"tp": 45, "fp": 10, "fn": 5, "tn": 90})["sensitivity"]
    0.9
    """
    findings = Findings("accuracy")
    measurer = measurer_for(keys)
    if table := keys.table:
        _add_table(findings, table, measurer)
    else:
        study, resampler = load_test(keys, limits), Resampler(keys.resamples, keys.seed, limits)
        is_resampled = keys.cluster is not None and keys.cluster_interval == "bootstrap"
        if is_resampled:
            passes = 1 + len(study.samples[0].variables.each("subgroups"))
            passes += 2 * (keys.indeterminate is not None)
            resampler.require(passes * sum(len(sample.scores) for sample in study.samples))
        for sample in study.samples:
            own, ranking = sample.describe(findings), Ranking(sample)
            measurer.add_at(own, ranking, 1, resampler)
            add_extremes_at(own, ranking, 1, measurer, resampler)
            if keys.verification == "partial":
                plain = Ranking(replace(sample, sampling=None))
                Measurer.of(keys).add_at(own.under("verified"), plain, 1, resampler)
            if keys.subgroups is not None:
                for column, levels in add_subgroups(own, sample, keys, limits):
                    add_levels(column, levels, measurer, resampler)
        study.describe(findings)
        advise_on_missing_codes(findings, keys, study)
        _add_comparisons(findings, study, measurer, margins_of(keys.margin, *RATES))
        if is_resampled:
            findings.add("seed", keys.seed, "setting")
            findings.add("resamples", keys.resamples, "count")
    if keys.margin and len(findings.curves) == 1:
        raise InputError("`margin` compares tests or groups, and there is only one.", "margin")
    findings.add("level", keys.level, "setting")
    weighted = {each.curve.name: each.prevalence for each in findings.samples if each.sampling}
    for curve in findings.curves:
        found = AccuracyResult(findings, curve.prefix)
        prevalence = keys.prevalence or weighted.get(curve.name) or found.cases / found.n
        findings.add(f"{curve.prefix}prevalence", prevalence, "proportion")
        check_group_sizes(findings, curve)
        _check_direction(findings, curve, found["youden.high"])
    return AccuracyResult(findings)


def _add_table(findings: Findings, table: TwoByTwo, measurer: Measurer) -> None:
    findings.curves.append(Curve("", "Test"))
    cells = Confusion(table.tp, table.fp, table.tn, table.fn)
    unclear = (row.cases, row.controls) if (row := table.indeterminate) else (0, 0)
    none = Exclusions({"where": 0, "outcome": 0, "score": 0}, used=sum(cells) + sum(unclear))
    add_row_counts(findings, table.tp + table.fn, table.fp + table.tn, none)
    add_counts(findings, none.of_source())
    measurer.add(findings, cells)
    if row:
        add_indeterminate_counts(findings, *unclear, determinate=sum(cells))
        add_extremes(findings, cells, *unclear, measurer)


def _add_comparisons(
    findings: Findings, study: Study, measurer: Measurer, margins: dict[str, float]
) -> None:
    for i, j in study.pairs():
        first, second = study.samples[i], study.samples[j]
        own = findings.under(f"{first.curve.name}.vs.{second.curve.name}")
        own.add("design", study.design(first, second), "text")
        if study.are_paired(first, second):
            own.add("n", len(first.shared_with(second).scores), "count")
        else:
            own.add("n", len(first.scores) + len(second.scores), "count")
    tests = (replace(sample, scores=sample.scores > 0) for sample in study.samples)
    add_differences(findings, study, list(tests), measurer, margins=margins)


def _check_direction(findings: Findings, curve: Curve, youden_high: float | None) -> None:
    findings.notes.append(
        verdict(
            "direction",
            curve,
            youden_high is not None and youden_high < 0,
            "The test is clearly worse than chance.",
            "The test is not clearly worse than chance.",
            advice="Check which result and outcome are positive.",
        )
    )
