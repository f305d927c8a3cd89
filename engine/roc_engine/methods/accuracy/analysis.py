"""The accuracy of yes/no tests, and their differences."""

from msgspec.structs import replace

from roc_engine.authoring import (
    CountedResult,
    Curve,
    Exclusions,
    Findings,
    Limits,
    Values,
    add_counts,
    check_group_sizes,
    load_test,
    takes,
    verdict,
)
from roc_engine.methods.accuracy.keys import AccuracyKeys
from roc_engine.stats.confusion import Confusion, Measurer, Measures
from roc_engine.stats.ranking import Ranking
from roc_engine.stats.resampling import Resampler
from roc_engine.stats.sample import Study, add_row_counts
from roc_engine.stats.two_tests import add_differences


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
    predictive values.

    >>> accuracy(table={"tp": 45, "fp": 10, "fn": 5, "tn": 90})["sensitivity"]
    0.9
    """
    findings = Findings("accuracy")
    measurer = Measurer.of(keys)
    if table := keys.table:
        findings.curves.append(Curve("", "Test"))
        cases, controls = table.tp + table.fn, table.fp + table.tn
        none = Exclusions({"where": 0, "outcome": 0, "score": 0}, used=cases + controls)
        add_row_counts(findings, cases, controls, none)
        add_counts(findings, none.of_source())
        measurer.add(findings, Confusion(table.tp, table.fp, table.tn, table.fn))
    else:
        study, resampler = load_test(keys, limits), Resampler(keys.resamples, keys.seed, limits)
        is_resampled = keys.cluster is not None and keys.cluster_interval == "bootstrap"
        if is_resampled:
            resampler.require(sum(len(sample.scores) for sample in study.samples))
        for sample in study.samples:
            measurer.add_at(sample.describe(findings), Ranking(sample), 1, resampler)
        study.describe(findings)
        _add_comparisons(findings, study, measurer)
        if is_resampled:
            findings.add("seed", keys.seed, "setting")
            findings.add("resamples", keys.resamples, "count")
    findings.add("level", keys.level, "setting")
    for curve in findings.curves:
        own = AccuracyResult(findings, curve.prefix)
        prevalence = keys.prevalence or own.cases / own.n
        findings.add(f"{curve.prefix}prevalence", prevalence, "proportion")
        check_group_sizes(findings, curve)
        _check_direction(findings, curve, own["youden.high"])
    return AccuracyResult(findings)


def _add_comparisons(findings: Findings, study: Study, measurer: Measurer) -> None:
    for i, j in study.pairs():
        first, second = study.samples[i], study.samples[j]
        own = findings.under(f"{first.curve.name}.vs.{second.curve.name}")
        own.add("design", study.design(first, second), "text")
        if study.are_paired(first, second):
            own.add("n", len(first.shared_with(second).scores), "count")
        else:
            own.add("n", len(first.scores) + len(second.scores), "count")
    tests = (replace(sample, scores=sample.scores > 0) for sample in study.samples)
    add_differences(findings, study, list(tests), measurer)


def _check_direction(findings: Findings, curve: Curve, youden_high: float | None) -> None:
    findings.notes.append(
        verdict(
            "direction",
            curve,
            youden_high is not None and youden_high < 0,
            "The test is clearly worse than chance. Check which result and outcome are positive.",
            "The test is not clearly worse than chance.",
        )
    )
