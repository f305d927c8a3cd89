"""Compare curves: each pair, and all at once."""

import math

import numpy as np

from roc_engine.authoring import Findings, Interval, Undefined, equal_sets, margins_of
from roc_engine.methods.roc.area import partial_areas
from roc_engine.methods.roc.auc_difference import add_auc_difference
from roc_engine.methods.roc.design import Design, of_differences
from roc_engine.methods.roc.keys import Partial, RocKeys
from roc_engine.methods.roc.permutation import venkatraman
from roc_engine.stats import intervals
from roc_engine.stats.auc_intervals import newcombe_variance
from roc_engine.stats.distributions import f_tail, t_tail
from roc_engine.stats.independence import too_few
from roc_engine.stats.ranking import Floats, Ranking
from roc_engine.stats.resampling import Draw, Resampler


def add_comparisons(
    findings: Findings, design: Design, rankings: list[Ranking], keys: RocKeys, resampler: Resampler
) -> None:
    pairs = [(rankings[i], rankings[j]) for i, j in design.study.pairs()]
    if margin := margins_of(keys.margin, "auc").get("auc"):
        findings.add("margin", margin, "setting")
    # For each kind of test, where its p-values stand and what they are, for Holm's adjustment.
    families: dict[str, list[tuple[Findings, float | Undefined]]] = {}
    for first, second in pairs:
        own = findings.under(f"{first.sample.curve.name}.vs.{second.sample.curve.name}")
        pair, rows = design.comparable([first, second])
        own.add("design", design.name(first, second), "text")
        own.add("n", rows, "count")
        p_values = add_auc_difference(own, design, pair, keys)
        if keys.partial:
            p_values["partial"] = _test_partial(own, design, pair, keys.partial, keys, resampler)
        if keys.permutation:
            paired = design.is_paired([first, second])
            test = pair if isinstance(pair, Undefined) else venkatraman(pair, paired, resampler)
            statistic, p_values["permutation"] = (
                (test, test) if isinstance(test, Undefined) else test
            )
            own.add("permutation.statistic", statistic, "number")
        for family, p in p_values.items():
            own.under(family).add("p", p, "p")
            families.setdefault(family, []).append((own.under(family), p))
    for tests in families.values():
        for (own, _), adjusted in zip(tests, intervals.holm([p for _, p in tests]), strict=True):
            own.add("p_holm", adjusted, "p")
    for name, members in equal_sets([ranking.sample.curve for ranking in rankings]).items():
        _test_all_equal(findings.under(name), design, [rankings[i] for i in members])


def _test_partial(
    findings: Findings,
    design: Design,
    pair: list[Ranking] | Undefined,
    partial: Partial,
    keys: RocKeys,
    resampler: Resampler,
) -> float | Undefined:
    """Test the difference of raw partial AUCs by its bootstrap standard error."""

    def areas(draw: Draw) -> Floats:
        return partial_areas(draw.staircase, partial)

    difference: float | Undefined
    spread: Interval | Undefined
    if isinstance(pair, Undefined):
        difference = spread = pair
    else:
        first, second = (float(partial_areas(each.staircase, partial)[0]) for each in pair)
        difference = first - second
        if design.name(*pair) == "unpaired":
            a, b = (resampler.bootstrap([pair[i]], areas, f"comparison/{i}") for i in (0, 1))
            resampled = a - b
        else:
            resampled = resampler.bootstrap(pair, lambda a, b: areas(a) - areas(b), "comparison")
        lacking = too_few(pair[0].sample) or too_few(pair[1].sample)
        spread = lacking or intervals.percentile(resampled, keys.level)
    if isinstance(spread, Undefined):
        findings.estimate("partial.difference", difference, spread, "bounded", se=True)
        findings.add("partial.statistic", spread, "number")
        return spread
    assert isinstance(pair, list) and isinstance(difference, float) and spread.se
    df = design.robust_df(pair)
    interval = intervals.student(difference, spread.se, keys.level, df)
    findings.estimate("partial.difference", difference, interval, "bounded", se=True)
    findings.add("partial.statistic", difference / spread.se, "number")
    return 2 * t_tail(abs(difference) / spread.se, df)


def _test_all_equal(findings: Findings, design: Design, rankings: list[Ranking]) -> None:
    curves, rows = design.comparable(rankings)
    statistic, p = (
        (curves, curves) if isinstance(curves, Undefined) else equality_test(design, curves)
    )
    findings.add("n", rows, "count")
    findings.add("statistic", statistic, "number")
    findings.add("df", len(rankings) - 1, "count")
    findings.add("p", p, "p")
    method = design.method if isinstance(curves, Undefined) else equality_method(design, curves)
    findings.add("method", method, "text")


def equality_method(design: Design, rankings: list[Ranking]) -> str:
    """Name the form of the test that every AUC is the same."""
    if design.is_small(rankings) and not design.is_paired(rankings):
        return "logit"
    return "f" if design.robust_df(rankings) < math.inf else design.method


def equality_test(
    design: Design, rankings: list[Ranking]
) -> tuple[float | Undefined, float | Undefined]:
    """Return the χ² statistic of the test that every AUC is the same, and its p-value."""
    aucs, df = np.array(list(map(design.auc, rankings))), len(rankings) - 1
    if equality_method(design, rankings) == "logit":
        aucs, covariance = _on_logit_scale(design, rankings, aucs)
    else:
        covariance = design.covariance(rankings)
    if not isinstance(covariance, Undefined) and np.linalg.matrix_rank(covariance, rtol=1e-10) < df:
        covariance = Undefined("a difference between the curves has no estimated variance")
    if isinstance(covariance, Undefined):
        return covariance, covariance
    differences = aucs[0] - aucs[1:]
    statistic = float(differences @ np.linalg.solve(covariance, differences))
    return statistic, f_tail(statistic / df, df, design.robust_df(rankings))


def _on_logit_scale(
    design: Design, rankings: list[Ranking], aucs: Floats
) -> tuple[Floats, Floats | Undefined]:
    """Return the AUCs' logits, and the covariance of the first one's differences from the rest.

    A high AUC's estimated variance is often far too small, so Newcombe's is its floor. An AUC of
    0 or 1 is moved in by half a pair.
    """
    matrix = design.unpaired_covariance(rankings)
    if isinstance(matrix, Undefined):
        return aucs, matrix
    m, n = np.array([(each.m, each.n) for each in rankings], float).T
    aucs = aucs.clip(0.5 / m / n, 1 - 0.5 / m / n)
    np.fill_diagonal(matrix, np.maximum(matrix.diagonal(), newcombe_variance(aucs, m, n)))
    slopes = 1 / (aucs * (1 - aucs))
    return np.log(aucs / (1 - aucs)), of_differences(matrix * np.outer(slopes, slopes))
