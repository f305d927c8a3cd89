"""The typed attributes of an ROC analysis."""

from typing import NamedTuple

from roc_engine.authoring import CountedResult, Estimate, Estimated, Named, Values
from roc_engine.stats.confusion import Measures
from roc_engine.stats.ranking import Floats
from roc_engine.stats.sample import Scores


class CurvePoints(NamedTuple):
    """A curve's points, one for each distinct score, from that at which all are positive."""

    thresholds: Scores  # with `levels`, their places from 1
    sensitivity: Floats
    specificity: Floats


class Cutoff(Measures):
    threshold = Named[float | str | None]()  # a rating in words has its word
    midpoint = Named[float | None]()
    origin = Named[str]()


class Comparison(Values):
    difference = Estimated[Estimate | None]()
    statistic = Named[float | None]()
    p = Named[float | None]()
    p_holm = Named[float | None]()
    n = Named[int]()
    design = Named[str]()


class RocResult(CountedResult):
    """The values of an ROC analysis. With several curves, each has its own in `curves[NAME]`."""

    seed = Named[int]()
    direction = Named[str]()
    interval = Named[str]()
    auc = Estimated[Estimate]()
    partial_auc = Estimated[Estimate]()

    @property
    def at(self) -> dict[str, Cutoff]:
        """Return the cut-offs, by name."""
        return self._at(Cutoff)

    @property
    def comparisons(self) -> dict[tuple[str, str], Comparison]:
        """Return each pair of curves, by their names."""
        return self._pairs(Comparison)

    @property
    def curve(self) -> CurvePoints:
        if self._prefix not in self._findings.curve_points:
            raise AttributeError("there are several curves: use `curves[NAME].curve`")
        points: CurvePoints = self._findings.curve_points[self._prefix]()
        return points
