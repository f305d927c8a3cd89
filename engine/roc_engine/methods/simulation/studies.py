"""Analyse a batch of simulated studies at once, each as `roc` would."""

import numpy as np
from msgspec import Struct

from roc_engine.authoring import Rule
from roc_engine.methods.roc.area import default_z
from roc_engine.stats import delong
from roc_engine.stats.buffers import Buffers
from roc_engine.stats.choosing import choose
from roc_engine.stats.ranking import Floats, Staircase
from roc_engine.stats.resampling import running_total
from roc_engine.stats.sample import Mask, Scores


class Studies(Struct, frozen=True):
    """A batch of studies, a row each, with a step for each score. The first of a tie holds all."""

    scores: Scores
    curves: Staircase
    ties: Floats  # the sum of t³ − t over each study's ties

    @classmethod
    def of(cls, scores: Scores, is_case: Mask, buffers: Buffers | None = None) -> "Studies":
        """Rank each study's scores. The result is valid until `buffers` are next used."""
        (count, size), buffers = scores.shape, buffers or Buffers()
        order = scores.argsort(axis=1)
        order += np.arange(0, count * size, size)[:, None]
        scores, cases = scores.take(order), buffers.empty("cases", count, size)
        cases[:] = is_case.take(order)
        cases_before = running_total(cases, buffers.empty("cases", count, size + 1))
        controls_before = buffers.empty("controls", count, size + 1)
        np.subtract(np.arange(size + 1), cases_before, out=controls_before)
        m, n, below = cases_before[:, -1:], controls_before[:, -1:], controls_before[:, :-1]
        differs = scores[:, 1:] != scores[:, :-1]
        if differs.all():
            curves = Staircase(cases, below, controls_before[:, 1:], m, n)
            return cls(scores, curves, np.zeros(len(scores)))
        edge = np.ones((len(scores), 1), bool)
        is_first, is_last = np.c_[edge, differs], np.c_[differs, edge]
        ends = np.where(is_last, np.arange(1, size + 1), size)
        ends = np.minimum.accumulate(ends[:, ::-1], axis=1)[:, ::-1]
        upto = np.take_along_axis(controls_before, ends, axis=1)
        cases = is_first * (np.take_along_axis(cases_before, ends, axis=1) - cases_before[:, :-1])
        tied = (is_first * (ends - np.arange(size))).astype(float)
        curves = Staircase(cases, np.where(is_first, below, upto), upto, m, n)
        return cls(scores, curves, (tied * tied * tied - tied).sum(axis=1))

    def areas(self) -> Floats:
        """Return each study's cases, controls, AUC, SE and z for `auc.p`, or NaN for none."""
        curves = self.curves
        m, n, auc = curves.m[:, 0], curves.n[:, 0], curves.auc
        variance = delong.variances(curves)
        se = np.sqrt(np.where((variance > 0) & (np.minimum(m, n) > 1), variance, np.nan))
        z = default_z(curves.doubled_wins, m, n, self.ties, se)
        varies = self.scores[:, 0] < self.scores[:, -1]
        return np.column_stack([m, n, auc, se, np.where(varies, z, np.nan)])

    def cutoff(self, rule: Rule) -> Floats:
        """Return each study's threshold, true positives and true negatives, or NaN for none."""
        curves = self.curves
        usable = (curves.m * curves.n)[:, 0] > 0
        if rule.value is None:
            choice = choose(curves, rule)
            last = self.scores.shape[1] - 1
            thresholds = self.scores[np.arange(len(usable)), np.minimum(choice.step, last)]
            tp, tn = choice.tp, choice.tn
            usable &= (tp > 0) & ((tn > 0) | (rule.rule is None))
        else:
            thresholds = np.full(len(usable), float(rule.value))
            positive = self.scores >= thresholds[:, None]
            tp = (curves.cases * positive).sum(axis=1)
            tn = (~positive).sum(axis=1) - (curves.m[:, 0] - tp)
        return np.where(usable[:, None], np.c_[thresholds, tp, tn], np.nan)
