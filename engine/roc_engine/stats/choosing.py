"""Choose a cut-off by a rule, in every curve of a batch.

Only a case's score can be the best cut-off: any other loses specificity and gains nothing.
"""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

import numpy as np
from msgspec import Struct

from roc_engine.keys.cutoffs import Rule
from roc_engine.stats.ranking import Counts, Staircase
from roc_engine.stats.sample import Indices

# The criterion to maximise: a polynomial in (tp, tn, m, n), so it is exact on Python's integers.
Merit = Callable[[Any, Any, Any, Any], Any]


class Choice(Struct, frozen=True):
    """The step chosen on each curve: one past the last if nobody is to be positive."""

    step: Indices
    tp: Counts
    tn: Counts
    equals: Counts  # how many cut-offs are just as good, this one included


def choose(curves: Staircase, rule: Rule, prevalence: float | None = None) -> Choice:
    """Apply `rule`. Of equally good cut-offs the most sensitive wins."""
    allowed = curves.cases > 0
    if rule.specificity is not None:
        allowed &= curves.below >= _at_least(rule.specificity, curves.n)
    if rule.sensitivity is not None:
        allowed &= curves.tp >= _at_least(rule.sensitivity, curves.m)
    merit = _merit(rule, rule.prevalence or prevalence)
    step, equals = _best(curves, merit, allowed)
    rows, m, n = np.arange(len(step)), curves.m[:, 0], curves.n[:, 0]
    tp, tn = curves.tp[rows, step], curves.below[rows, step]
    nobody = ~allowed[rows, step]
    if rule.miss_cost is not None:
        sizes = m.astype(object), n.astype(object)
        nobody |= merit(0, sizes[1], *sizes) > merit(tp.astype(object), tn.astype(object), *sizes)
    return Choice(
        np.where(nobody, allowed.shape[1], step),
        np.where(nobody, 0, tp),
        np.where(nobody, n, tn),
        equals if rule.rule or rule.miss_cost else np.ones_like(equals),
    )


def _fraction(number: float) -> Fraction:
    """Return the ratio that a float stands for, be it 0.9 or 45/58."""
    simple = Fraction(number).limit_denominator(10**8)
    return simple if float(simple) == number else Fraction(str(number))


def _at_least(share: float, totals: Counts) -> Counts:
    """Return ⌈share × totals⌉, without rounding error."""
    ratio = _fraction(share)
    return np.array(-(-totals.astype(object) * ratio.numerator // ratio.denominator), np.int64)


def _merit(rule: Rule, prevalence: float | None) -> Merit:
    if rule.specificity is not None:
        return lambda tp, tn, m, n: tp + 0 * m
    if rule.sensitivity is not None:
        return lambda tp, tn, m, n: tn + 0 * m
    if rule.rule == "closest":
        return lambda tp, tn, m, n: -(((m - tp) * n) ** 2) - ((n - tn) * m) ** 2
    if rule.miss_cost is None:
        return lambda tp, tn, m, n: tp * n + tn * m
    cost = _fraction(rule.miss_cost)
    if prevalence is None:
        return lambda tp, tn, m, n: _weighed(cost, tp + 0 * m, tn)
    odds = _fraction(prevalence) / (1 - _fraction(prevalence))
    return lambda tp, tn, m, n: _weighed(cost * odds, tp * n, tn * m)


def _weighed(ratio: Fraction, hits: Any, clears: Any) -> Any:
    if hits.dtype == object:
        return hits * ratio.numerator + clears * ratio.denominator
    return hits * float(ratio / (1 + ratio)) + clears * float(1 / (1 + ratio))


def _best(curves: Staircase, merit: Merit, allowed: Any) -> tuple[Indices, Counts]:
    """Find each curve's best step, and count those that tie with it exactly."""
    rough = merit(curves.tp, curves.below, curves.m.astype(float), curves.n.astype(float))
    if not allowed.all():
        rough = np.where(allowed, rough, -np.inf)
    top = rough.max(axis=1, keepdims=True)
    rows, steps = np.divmod(np.flatnonzero(rough >= top - 1e-12 * abs(top)), rough.shape[1])
    if len(rows) > len(rough):
        counts = curves.tp[rows, steps], curves.below[rows, steps], *curves.m[rows].T
        exact = merit(*(count.astype(object) for count in (*counts, curves.n[rows, 0])))
        wins = exact == np.maximum.reduceat(exact, rows.searchsorted(range(len(rough))))[rows]
        rows, steps = rows[wins], steps[wins]
    return steps[rows.searchsorted(range(len(rough)))], np.bincount(rows).astype(np.int64)
