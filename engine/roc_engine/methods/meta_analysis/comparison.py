"""Compare groups of studies: all of them by the likelihood ratio, and each pair by t."""

import math
from itertools import combinations

import numpy as np

from roc_engine.authoring import Findings, Interval, Undefined
from roc_engine.methods.meta_analysis.model import FEWEST_IN_GROUP, MEASURES, ReviewModel
from roc_engine.stats.distributions import f_tail
from roc_engine.stats.intervals import expit, holm
from roc_engine.stats.ranking import Floats


def add_comparisons(findings: Findings, model: ReviewModel, level: float) -> None:
    test = _likelihood_ratio(model)
    statistic, df, p = (test, test, test) if isinstance(test, Undefined) else test
    findings.add("statistic", statistic, "number")
    findings.add("df", df, "count")
    findings.add("p", p, "p")
    pairs = {
        f"{first.name}.vs.{second.name}": (a, b)
        for (a, first), (b, second) in combinations(enumerate(model.studies.groups), 2)
    }
    for name in MEASURES:
        p_values = [
            _add_difference(findings.under(pair), model, name, groups, level)
            for pair, groups in pairs.items()
        ]
        for pair, own_p, adjusted in zip(pairs, p_values, holm(p_values), strict=True):
            findings.add(f"{pair}.{name}.p", own_p, "p")
            findings.add(f"{pair}.{name}.p_holm", adjusted, "p")


def _likelihood_ratio(model: ReviewModel) -> tuple[float, int, float] | Undefined:
    """Test that the groups have one sensitivity and one specificity. Return χ², its df, and p."""
    if model.found is None:
        return next(iter(model.lacking[0].values()))
    # A group without a single error takes part. Its own mean is infinite, and its likelihood is 1.
    tested = (model.studies.sizes >= FEWEST_IN_GROUP) & model.fitted.any(axis=0)
    each = np.maximum(tested.sum(axis=0) - 1, 0)
    if not (df := int(each.sum())):
        return Undefined(f"it needs two groups of at least {FEWEST_IN_GROUP} studies")
    alike = model.refit(tested, np.ones((len(model.studies.labels), 1), bool))
    if isinstance(alike, Undefined):
        return alike
    statistic = max(2 * (alike.loss - model.found.loss), 0)
    if not model.uses_t:
        return statistic, df, f_tail(statistic / df, df, math.inf)
    # With few studies χ² rejects too often. For large ones, exp(−χ² / k) is Wilks's Λ, whose
    # distribution is known exactly.
    measures = np.count_nonzero(each)
    count = (model.studies.sizes * tested).sum(axis=0)[each > 0].min()
    spare = int(measures * (count - each.max() - measures))
    ratio = math.expm1(min(statistic / (measures * count), 700))
    return statistic, df, f_tail(ratio * spare / df, df, spare)


def _add_difference(
    findings: Findings, model: ReviewModel, name: str, groups: tuple[int, int], level: float
) -> float | Undefined:
    """Add two groups' difference in a measure and in its logit, and return its p-value."""
    reasons = [model.lacking[group][name] for group in groups if name in model.lacking[group]]
    if reasons or model.found is None:
        why = Undefined(f"one of the groups has no summary {name}")
        findings.estimate(f"{name}.difference", why, why, "proportion")
        findings.estimate(f"logit.{name}.difference", why, why, se=True)
        return why
    places = 2 * np.array(groups) + list(MEASURES).index(name)
    mean, covariance = model.found.mean[places], model.found.uncertainty[np.ix_(places, places)]
    critical, signs = model.critical(level, name), np.array([1, -1])
    limits = _range_of_difference(mean, critical * np.linalg.cholesky(covariance))
    findings.estimate(f"{name}.difference", float(signs @ expit(mean)), limits, "proportion")
    gap, se = float(signs @ mean), math.sqrt(signs @ covariance @ signs)
    limits = Interval(gap - critical * se, gap + critical * se, se)
    findings.estimate(f"logit.{name}.difference", gap, limits, se=True)
    return f_tail((gap / se) ** 2, 1, model.df(name) if model.uses_t else math.inf)


def _range_of_difference(logits: Floats, axes: Floats) -> Interval:
    """Return the least and greatest difference of two proportions, on an ellipse of their logits.

    Unlike the delta method's interval, this holds 0 exactly when the logits' t interval does.
    """
    best, signs = np.zeros((2, 1)), np.array([[-1], [1]])
    for reach in math.pi / 32.0 ** np.arange(5):  # each search is around the last one's best
        turns = best + np.linspace(-reach, reach, 65)
        points = np.stack([np.cos(turns), np.sin(turns)], axis=2) @ axes.T + logits
        differences = expit(points) @ [1, -1]
        best = np.take_along_axis(turns, (signs * differences).argmax(axis=1)[:, None], axis=1)
    return Interval(float(differences[0].min()), float(differences[1].max()))
