"""Decide what the studies can support, and fit that."""

import math
from functools import reduce

import numpy as np
from msgspec import Struct, structs

from roc_engine.authoring import Undefined
from roc_engine.methods.meta_analysis.fitting import NEGLIGIBLE_SD, NO_FIT, StudiesFit, fit
from roc_engine.methods.meta_analysis.quadrature import fit_alone
from roc_engine.methods.meta_analysis.studies import StudyTables
from roc_engine.stats.distributions import critical_t
from roc_engine.stats.ranking import Counts, Floats
from roc_engine.stats.sample import Mask

MEASURES = {"sensitivity": "cases", "specificity": "controls"}
FEWEST_STUDIES = 3
FEWEST_IN_GROUP = 2
# Laplace's approximation is poor once SD × the share of studies at 0% or 100% passes this.
_SPARSE_FROM = 1.5
_APART = Undefined("the studies are too sparse to fit sensitivity and specificity together")


class ReviewModel(Struct, frozen=True):
    """A mean of each measure in each group, and one covariance between studies for them all."""

    studies: StudyTables
    lacking: list[dict[str, Undefined]]  # for each group, why a measure has no summary
    uses_t: bool
    found: StudiesFit | None = None
    sparse: list[str] = []  # the measures that were fitted alone by quadrature

    @classmethod
    def of(cls, studies: StudyTables, interval: str) -> "ReviewModel":
        """Fit the measures together or, if one is sparse or cannot be fitted, each alone."""
        model = cls(studies, _obstacles(studies), interval == "t")
        if not (fitted := model.fitted).any():
            return model
        correct, totals = model.counts(fitted)
        found = fit(correct, totals, studies.members)
        sds = [math.inf] * 2 if isinstance(found, Undefined) else found.between.diagonal() ** 0.5
        extreme = ((totals > 0) & ((correct == 0) | (correct == totals))).sum(axis=0)
        shares = extreme / np.maximum(np.count_nonzero(totals, axis=0), 1)
        pairs = zip(MEASURES, shares, sds, strict=True)
        if sparse := [name for name, share, sd in pairs if share and share * sd > _SPARSE_FROM]:
            model = structs.replace(model, sparse=sparse)
            found = model.refit(fitted, studies.members)
        if isinstance(found, Undefined):
            lacking = [dict.fromkeys(MEASURES, found) | own for own in model.lacking]
            return cls(studies, lacking, model.uses_t)
        return structs.replace(model, found=model._widened(found) if model.uses_t else found)

    @property
    def fitted(self) -> Mask:
        """Tell which means the model has, by group and measure."""
        return np.array([[name not in own for name in MEASURES] for own in self.lacking])

    @property
    def is_at_boundary(self) -> bool:
        return self.found is not None and self.found.is_singular

    def counts(self, cells: Mask) -> tuple[Counts, Counts]:
        """Return the correct results and the totals of these groups and measures. Others are 0."""
        used = self.studies.members @ cells
        return self.studies.correct * used, self.studies.totals * used

    def refit(self, cells: Mask, members: Mask) -> StudiesFit | Undefined:
        """Fit these groups' measures as this model's were, with a mean for each of `members`."""
        if not self.sparse:
            return fit(*self.counts(cells), members)
        found = [
            (fit_alone if name in self.sparse else fit)(*self.counts(cells & alone), members)
            for name, alone in zip(MEASURES, np.eye(2, dtype=bool), strict=True)
            if (cells & alone).any()
        ]
        models = [model for model in found if isinstance(model, StudiesFit)]
        return reduce(StudiesFit.beside, models) if len(models) == len(found) else NO_FIT

    def df(self, *names: str) -> int:
        """Count the studies less the groups, for whichever of these measures has fewest."""
        spare = ((self.studies.sizes - 1) * self.fitted).sum(axis=0)
        return min(int(spare[list(MEASURES).index(name)]) for name in names)

    def critical(self, level: float, *names: str) -> float:
        """Return how many standard errors the interval of these measures reaches."""
        return critical_t(level, self.df(*names) if self.uses_t else math.inf)

    def sd(self, name: str) -> float | Undefined:
        """Return the SD between studies of a measure's logit."""
        at = list(MEASURES).index(name)
        if self.found is None or not self.fitted[:, at].any():
            return self.lacking[0][name]
        variance = self.found.between[at, at]
        return math.sqrt(variance) if variance >= NEGLIGIBLE_SD**2 else 0.0

    def correlation(self) -> float | Undefined:
        first, second = map(self.sd, MEASURES)
        if isinstance(first, Undefined) or isinstance(second, Undefined):
            return first if isinstance(first, Undefined) else second
        if self.sparse or self.found is None:
            return _APART
        if not first * second:
            return Undefined("an SD between studies is 0")
        correlation = float(self.found.between[0, 1]) / (first * second)
        return math.copysign(1, correlation) if self.found.is_singular else correlation

    @property
    def inflation(self) -> Floats:
        """Return the factor on each measure's SDs that makes up for fitting several groups' means.

        Maximum likelihood divides the spread of k studies in g groups by k, as it would for one
        group. For g groups, that is too little by a further (k − 1) / (k − g).
        """
        df = np.array([max(self.df(name), 1) for name in MEASURES])
        factors: Floats = np.sqrt(1 + self.uses_t * (self.fitted.sum(axis=0) - 1) / df)
        return factors

    def _widened(self, found: StudiesFit) -> StudiesFit:
        """Add to the means' covariance what maximum likelihood leaves out."""
        # It divides the spread between k studies by k, where k − 1 is unbiased.
        sizes = self.studies.sizes * self.fitted
        scales = np.maximum(sizes * (sizes.sum(axis=0) - 1), 1).ravel() ** -0.5 * self.fitted.flat
        added = np.kron(np.eye(len(sizes)), found.between) * np.outer(scales, scales)
        factors = np.tile(self.inflation, len(sizes))
        widened = (found.uncertainty + added) * np.outer(factors, factors)
        return structs.replace(found, uncertainty=widened)


def _obstacles(studies: StudyTables) -> list[dict[str, Undefined]]:
    """Say, for each group, why a measure has no most likely mean, or too few studies for one."""
    lacking: list[dict[str, Undefined]] = [{} for _ in studies.groups]
    for name, correct, totals in zip(MEASURES, studies.correct.T, studies.totals.T, strict=True):
        used = np.zeros(len(totals), bool)
        for own, rows in zip(lacking, studies.members.T, strict=True):
            if len(lacking) > 1 and (why := _obstacle(name, correct[rows], totals[rows], True)):
                own[name] = why
            else:
                used |= rows
        if used.any() and (why := _obstacle(name, correct[used], totals[used], False)):
            for own in lacking:
                own.setdefault(name, why)
    return lacking


def _obstacle(name: str, correct: Counts, totals: Counts, is_group: bool) -> Undefined | None:
    whose, fewest = ("a group", FEWEST_IN_GROUP) if is_group else ("the model", FEWEST_STUDIES)
    if np.count_nonzero(totals) < fewest:
        which = "" if len(totals) < fewest else f" with {MEASURES[name]}"
        return Undefined(f"{whose} needs at least {fewest} studies{which}")
    ends = {"0%": (correct < totals).any(), "100%": correct.any()}
    # A group's mean needs only some of each result, but the SD needs a study that has both.
    if all(ends.values()) if is_group else ((correct > 0) & (correct < totals)).any():
        return None
    found = " or ".join(end for end, occurs in ends.items() if occurs)
    return Undefined(f"every study has a {name} of {found}, which the model cannot fit")
