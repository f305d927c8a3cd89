"""Weight the verified participants to stand for all who were tested.

Participants are divided into classes by their results, and a verified one stands for its class's
size over the number verified in it. For yes/no tests that is Begg and Greenes's (1983) correction.
For a score it is inverse probability weighting (Alonzo and Pepe, 2005), and the classes assume no
shape for the chance of verification.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from roc_engine.results.findings import Findings
from roc_engine.stats.differences import fisher_p
from roc_engine.stats.ranking import Floats, run_starts
from roc_engine.stats.sample import Indices, Mask, Scores
from roc_engine.stats.sampling import Sampling

MOST_GRADES = 10  # a score with no more values than this has a class for each
FEWEST_IN_CLASS, MOST_CLASSES = 10, 100  # of any other score; the first counts the verified
# The likelihood-ratio χ² of a step in the chance of verification, and of a step down to none.
CLEAR_STEP, CLEAR_GAP = 15.0, 25.0

DEPENDENCE_P = 0.001
_LEAST_RATIO = 1.05  # of two chances of verification; it moves a sensitivity by about a point
_CUTS = np.array([0.01, 0.05, 0.2, 0.35, 0.5, 0.65, 0.8, 0.95, 0.99])


class NobodyVerifiedError(Exception):
    """Nobody in some range of results is verified. Its argument is how many are in it."""


class Verification(Sampling, frozen=True, kw_only=True):
    """Weights that were estimated from everybody's results.

    `units` and `classes` cover the verified rows and then the unverified.
    """

    classes: Indices

    def describe(self, findings: Findings) -> None:
        findings.add("verified.n", len(self.weights), "count")
        findings.add("unverified", len(self.classes) - len(self.weights), "count")
        findings.add("verification.classes", self.classes.max() + 1, "count")

    def opposite_weights(self, is_case: Mask) -> Floats:
        return self.weights

    def errors(self, terms: Floats) -> Floats:
        """Return the errors of a two-phase sample: of the participants, and then of the verified.

        Everybody has the mean term of their class, and the verified also their own departure.
        """
        weights, own = self.weights, self.classes[: len(terms)]
        verified, unweighted = np.bincount(own), terms / weights
        mean = np.bincount(own, unweighted) / verified
        verified = verified[own]
        # The only verified member of a class has nobody to depart from, so departs from 0.
        departures = unweighted - mean[own] * ((verified > 1) | (weights == 1))
        stretch = weights + weights * (weights - 1) * verified / np.maximum(verified - 1, 1)
        everybody = mean[self.classes]
        everybody[: len(terms)] += departures * np.sqrt(stretch)
        return super().errors(everybody)


def classes_of(scores: Sequence[Scores], is_verified: Mask) -> Indices:
    """Number each row's class, by splitting the rows in two again and again."""
    fewest = max(FEWEST_IN_CLASS, int(np.count_nonzero(is_verified)) // MOST_CLASSES)
    grades = [np.unique(score, return_inverse=True)[1] for score in scores]
    least = [1 if own.max() < MOST_GRADES else fewest for own in grades]
    classes, count = np.zeros(len(is_verified), np.intp), 0
    waiting = [np.arange(len(is_verified))]
    while waiting:
        rows = waiting.pop()
        lower = _best_split([own[rows] for own in grades], is_verified[rows], least)
        if lower is None:
            classes[rows], count = count, count + 1
        else:
            waiting += [rows[lower], rows[~lower]]
    return classes


def _best_split(scores: list[Indices], is_verified: Mask, least: list[int]) -> Mask | None:
    """Split where the chance of verification clearly steps, or else as evenly as possible.

    A step leaves a verified row on each side, and an even split at least `least` of them.
    """
    size, verified = len(is_verified), int(np.count_nonzero(is_verified))
    steps, halves = [], []  # the merit, score and threshold of each score's best split
    for at, score in enumerate(scores if verified < size else ()):
        ordered = np.sort(score)
        below = run_starts(ordered)[1:]
        hits = np.sort(score[is_verified]).searchsorted(cuts := ordered[below])
        _refuse_gap(below, hits, size, verified)
        _refuse_gap(size - below[::-1], verified - hits[::-1], size, verified)
        fewer, merit = np.minimum(hits, verified - hits), _step(below, hits, size, verified)
        if len(allowed := np.flatnonzero((fewer > 0) & (merit > CLEAR_STEP))):
            best = allowed[merit[allowed].argmax()]
            steps.append((merit[best], -at, cuts[best]))
        if len(allowed := np.flatnonzero(fewer >= least[at])):
            best = allowed[abs(2 * below[allowed] - size).argmin()]
            halves.append((merit[best], -at, cuts[best]))
    if not (steps or halves):
        return None
    _, at, cut = max(steps or halves)
    return np.asarray(scores[-at] < cut)


def _refuse_gap(below: Indices, hits: Indices, size: int, verified: int) -> None:
    """Raise if none of the first rows is verified, clearly unlike as many rows after them."""
    if count := int(hits.searchsorted(1)):
        gap = int(below[count - 1])
        at = below.searchsorted(2 * gap)
        rows, among = (below[at], hits[at]) if at < len(below) else (size, verified)
        if _step(gap, 0, rows, among) > CLEAR_GAP:
            raise NobodyVerifiedError(gap)


def _step(below: Any, hits: Any, size: Any, verified: Any) -> Any:
    """Return the likelihood-ratio χ² of `hits` verified among the first `below` of `size` rows."""

    def fit(some: Any, rows: Any) -> Any:
        return sum(n * np.log(np.maximum(n, 1) / rows) for n in (some, rows - some))

    gain = fit(hits, below) + fit(verified - hits, size - below) - fit(verified, size)
    return np.round(2 * gain, 6)  # so that equally good splits tie on every machine


def dependence(verified: Scores, unverified: Scores, tests: int = 1) -> tuple[float, float] | None:
    """Return the shares verified below and above some cut, if those clearly differ.

    It is Fisher's exact test at several cuts, with Bonferroni's correction for those and for
    other `tests`, so chance alone gives a finding in at most `DEPENDENCE_P` of studies.
    """
    ordered, lacking = np.sort(np.concatenate([verified, unverified])), np.sort(unverified)
    marks, size = ordered[(_CUTS * len(ordered)).astype(np.intp)], len(ordered)
    # Both sides of each mark, so that a rare result of a yes/no test is cut off too.
    below = np.unique([ordered.searchsorted(marks, side) for side in ("left", "right")])
    below = below[(below > 0) & (below < size)]
    below = below[np.diff(below, prepend=-1) > 1]
    found = []
    for rows in below.tolist():
        misses = int(lacking.searchsorted(ordered[rows]))
        sides = (misses, len(lacking) - misses)
        hits = (rows - sides[0], size - rows - sides[1])
        shares = hits[0] / rows, hits[1] / (size - rows)
        if max(shares) > _LEAST_RATIO * min(shares):
            found.append((fisher_p(hits, sides), shares))
    p, shares = min(found, default=(1.0, (1.0, 1.0)))
    return shares if p * len(below) * tests < DEPENDENCE_P and found else None
