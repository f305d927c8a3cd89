"""Compute the Obuchowski-Rockette analysis of variance, with Hillis's degrees of freedom.

A covariance of two readers' accuracies is a sum of products over the subjects that both read. The
test needs only averages of covariances, which follow from sums over the readers, so no matrix of
all pairs is ever formed.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from roc_engine.authoring import Interval, Undefined
from roc_engine.methods.readers.design import ReaderDesign
from roc_engine.stats.delong import Placements
from roc_engine.stats.distributions import critical_t, f_tail
from roc_engine.stats.intervals import expit
from roc_engine.stats.ranking import Counts, Floats, Ranking

TOO_FEW = Undefined("it needs at least two cases and two controls")
NO_VARIATION = Undefined("the data show no variation to estimate it from")
_NOISE = 1e-28  # a variance below this is rounding error
# Hillis's degrees of freedom square D / MS. On one or two, MS is so often near 0 by chance that his
# test rejects up to 12% and 8% of true nulls. These powers bring that under 7%.
_LOWER_POWERS = {1: 0.5, 2: 1}

# A measure gives a reader's score of each case, and of each control, as whole numbers, with the
# most that each can be. Either may be empty. The accuracy is the mean of either.
Measure = Callable[[Ranking], list[tuple[Counts, int]]]


def area(ranking: Ranking) -> list[tuple[Counts, int]]:
    placed = Placements.of(ranking)
    return [(placed.cases[0], 2 * ranking.n), (placed.controls[0], 2 * ranking.m)]


class Error(NamedTuple):
    """A variance with its degrees of freedom, which may be infinite."""

    variance: float
    df: float

    def interval(self, estimate: float, level: float, lowest: float) -> Interval:
        """Return the t interval, cut off where an accuracy or a difference of two must end."""
        se = math.sqrt(self.variance)
        margin = critical_t(level, self.df) * se
        return Interval(max(estimate - margin, lowest), min(estimate + margin, 1.0), se)

    def logit_interval(self, auc: float, level: float) -> Interval:
        """Return the t interval of an AUC on the logit scale."""
        se = math.sqrt(self.variance)
        margin = critical_t(level, self.df) * se / (auc * (1 - auc))
        centre = math.log(auc / (1 - auc))
        return Interval(float(expit(centre - margin)), float(expit(centre + margin)), se)

    def p(self, statistic: float, numerator_df: int = 1) -> float:
        """Return the upper tail of F."""
        return f_tail(statistic, numerator_df, self.df)


class Accuracies(Struct, frozen=True):
    """Each reader's AUC, sensitivity or specificity, with each subject's part in its error."""

    values: Floats  # by modality and reader
    # By modality, and by each of the design's pairs of a reader and a subject. The squares add up
    # to a variance. It is NaN for a reader who has too few cases or controls.
    influence: Floats
    design: ReaderDesign

    @classmethod
    def of(cls, design: ReaderDesign, measure: Measure, covariance: str) -> "Accuracies":
        values = np.zeros((len(design.modalities), len(design.readers)))
        influence = np.zeros((len(values), len(design.subject)))
        for way, who in np.ndindex(values.shape):
            ranking, places = design.rankings[way][who], design.places[way][who]
            sides = ranking.sample.is_case, ~ranking.sample.is_case
            for side, (scores, most) in zip(sides, measure(ranking), strict=True):
                if not (size := len(scores)):
                    continue
                total = int(scores.sum(dtype=np.int64))
                values[way, who] = total / (size * most)
                # Leaving out a subject moves the accuracy by its deviation / (size − 1).
                share = 1 - 1 / (len(places) if covariance == "jackknife" else size)
                scale = math.sqrt(share) / (size - 1) / (size * most) if size > 1 else math.nan
                influence[way, places[side]] = (size * scores.astype(np.int64) - total) * scale
        return cls(values, influence, design)

    def __getitem__(self, way: int) -> "Accuracies":
        """Return those of one modality."""
        return replace(self, values=self.values[way][None], influence=self.influence[way][None])

    def __sub__(self, other: "Accuracies") -> "Accuracies":
        return Accuracies(self.values - other.values, self.influence - other.influence, self.design)

    @property
    def mean(self) -> float:
        mean = float(self.values.mean())
        return mean if mean**2 > _NOISE else 0.0

    def of_readers(self) -> list[tuple[float, Error | Undefined]]:
        """Return each reader's value in one modality, and its error with only subjects random."""
        variances = np.bincount(self.design.reader, self.influence[0] ** 2).tolist()
        errors = [_why_undefined(each) or Error(each, math.inf) for each in variances]
        return list(zip(self.values[0].tolist(), errors, strict=True))

    def mean_error(self, rule: str) -> Error | Undefined:
        """Return the error of one modality's mean, from MS(R) and Cov2."""
        return self._error(1, rule)

    def difference_error(self, rule: str) -> Error | Undefined:
        """Return the error of a difference of two means, from MS(TR) and Cov2 - Cov3."""
        values, influence = (part - part.mean(axis=0) for part in (self.values, self.influence))
        error = Accuracies(values, influence, self.design)._error(len(values) - 1, rule)
        return error if isinstance(error, Undefined) else Error(2 * error.variance, error.df)

    def _error(self, contrasts: int, rule: str) -> Error | Undefined:
        """Return the error of a mean over readers. `rule` is the key `degrees_of_freedom`.

        Each block is a study of its own, and counts by its share of the readers.
        """
        design, readers = self.design, len(self.design.readers)
        sizes = np.bincount(design.block)
        weights = (sizes / (sizes - 1) / readers / contrasts)[design.block]
        mean_square = together = 0.0
        parts = self.influence * np.sqrt(weights)[design.reader]
        for values, own in zip(self.values, parts, strict=True):
            means = np.bincount(design.block, values) / sizes
            mean_square += float(weights @ (values - means[design.block]) ** 2)
            together += float(np.square(np.bincount(design.subject, own)).sum())
        if math.isnan(apart := float(np.square(parts).sum())):
            return TOO_FEW
        # A negative covariance counts as 0, and so does rounding noise.
        total = mean_square + (together - apart if together > apart * (1 + 1e-12) else 0.0)
        if why := _why_undefined(total):
            return why
        if mean_square < _NOISE:
            return Error(total / readers, math.inf)
        df = contrasts * (readers - len(sizes))
        power = _LOWER_POWERS.get(df, 2) if rule == "auto" else 2
        return Error(total / readers, df * (total / mean_square) ** power)


def _why_undefined(variance: float) -> Undefined | None:
    return TOO_FEW if math.isnan(variance) else NO_VARIATION if variance < _NOISE else None
