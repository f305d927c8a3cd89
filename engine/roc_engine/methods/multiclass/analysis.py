"""AUCs for several classes: each pair's, their mean (Hand and Till 2001), and against the rest."""

from functools import partial
from itertools import combinations, permutations

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from roc_engine.entry import takes
from roc_engine.errors import InputError, listed
from roc_engine.keys.data import Direction
from roc_engine.keys.limits import Limits
from roc_engine.methods.multiclass.keys import MulticlassKeys
from roc_engine.results.checks import SMALL_GROUP, verdict
from roc_engine.results.findings import Columns, Findings, Undefined, Withheld
from roc_engine.results.record import Curve
from roc_engine.results.result import Estimate, Estimated, Named, Result
from roc_engine.stats import intervals
from roc_engine.stats.coarsening import Coarsening, note_withheld
from roc_engine.stats.independence import independent_units
from roc_engine.stats.ranking import Floats, Ranking, Staircase
from roc_engine.stats.resampling import Resampler, Units, cluster_units
from roc_engine.stats.sample import Indices, Sample, add_exclusions, count_clusters
from roc_engine.stats.thinning import thinned
from roc_engine.study import Classes, load_classes

Pair = tuple[int, int]  # the class that counts as cases, then the one that counts as controls


class MulticlassResult(Result):
    """A class's `n` and its `auc` against the rest are on `curves[NAME]`."""

    n = Named[int]()
    classes = Named[int]()
    excluded = Named[int]()
    level = Named[float]()
    direction = Named[str]()
    auc = Estimated[Estimate]()
    macro_auc = Estimated[Estimate]()


class _Design(Struct, frozen=True):
    """Every AUC here follows from the wins of one class over another."""

    classes: Classes
    direction: Direction

    @property
    def ordered(self) -> bool:
        return len(self.classes.scores) == 1

    @property
    def places(self) -> range:
        return range(len(self.classes.names))

    @property
    def pairs(self) -> list[Pair]:
        return [(a, b) for a, b in permutations(self.places, 2) if a > b or not self.ordered]

    def sides(self, place: int) -> tuple[list[int], list[int]]:
        """The classes that are the cases, and the controls, of a class's own curve."""
        if self.ordered:
            return list(self.places[place:]), list(self.places[:place])
        return [place], [other for other in self.places if other != place]

    def sample(self, cases: list[int], controls: list[int]) -> tuple[Sample, Indices]:
        """These classes' rows by the cases' score, and where they stand among all rows."""
        index = self.classes.index
        rows = np.flatnonzero(np.isin(self.places, cases + controls)[index])
        scores = self.classes.scores[0 if self.ordered else cases[0]][rows]
        is_case = np.isin(self.places, cases)[index[rows]]
        return Sample(Curve("", ""), scores, is_case, self.direction), rows

    def units(self) -> Units:
        index = self.classes.index
        if self.classes.clusters is None:
            strata = np.bincount(index).tolist()
            scores = (
                Sample(Curve("", ""), own, index > 0, self.direction).oriented(own)
                for own in self.classes.scores
            )
            unit_of = np.lexsort([*scores, index]).argsort()
        else:
            strata, of_cluster = cluster_units(self.classes.clusters, index)
            unit_of = of_cluster[self.classes.clusters]
        members: list[tuple[Ranking, Indices | slice, Indices | slice]] = []
        for first, second in self.pairs:
            sample, rows = self.sample([first], [second])
            cases = unit_of[rows[sample.is_case]][sample.cases.argsort()]
            controls = unit_of[rows[~sample.is_case]][sample.controls.argsort()]
            members.append((Ranking(sample), cases, controls))
        return Units(strata, members)

    def aucs(self, tallies: Floats) -> dict[str, tuple[Floats, list[int]]]:
        """Each AUC in every resample, with the classes that it rests on."""
        column = {pair: at for at, pair in enumerate(self.pairs)}
        names, everyone = self.classes.names, list(self.places)

        def auc(cases: list[int], controls: list[int]) -> Floats:
            pooled = tallies[:, [column[a, b] for a in cases for b in controls]].sum(axis=1)
            with np.errstate(invalid="ignore"):
                return np.asarray(pooled[:, 0] / pooled[:, 1])

        pairs = {
            f"{names[a]}.vs.{names[b]}.auc": (
                auc([b], [a]) if self.ordered else (auc([a], [b]) + auc([b], [a])) / 2,
                [a, b],
            )
            for a, b in combinations(self.places, 2)
        }
        suffix = "or_later.auc" if self.ordered else "auc"
        own = {
            f"{names[place]}.{suffix}": (auc(*self.sides(place)), everyone)
            for place in self.places[self.ordered :]
        }
        means = {"auc": pairs} if self.ordered else {"auc": pairs, "macro_auc": own}
        overall = {
            name: (np.mean([values for values, _ in parts.values()], axis=0), everyone)
            for name, parts in means.items()
        }
        return overall | own | pairs

    def curve(self, place: int) -> Columns:
        sample, _ = self.sample(*self.sides(place))
        curve = Curve("", "", smallest_group=self.classes.smallest_group)
        ranking = Ranking(replace(sample, curve=curve, clusters=self.classes.clusters))
        if curve.is_coarse:
            return Coarsening(ranking).curve()
        false = np.r_[0, 1 - ranking.pooled.controls_below[::-1] / ranking.n]
        return thinned(false, np.r_[0, 1 - ranking.pooled.cases_below[::-1] / ranking.m])


@takes(MulticlassKeys)
def multiclass(keys: MulticlassKeys, limits: Limits) -> MulticlassResult:
    """Hand and Till's AUC, from a score for each class or from one score and ordered `classes`.

    >>> grades = ["low", "low", "mid", "mid", "high", "high"]
    >>> result = multiclass(outcome=grades, score=[1, 3, 2, 4, 5, 6], classes=grades[::2])
    >>> result["low.vs.mid.auc"], round(result["auc"], 4)
    (0.75, 0.9167)
    """
    classes = load_classes(keys, limits)
    design = _Design(classes, keys.direction)
    if design.ordered and keys.classes is None:
        raise InputError(
            f"one score needs `classes`: list {listed(classes.labels)} from lowest to highest. "
            "The order is never guessed. For classes without an order, map each to its own score.",
            "score",
        )
    resampler = Resampler(keys.resamples, keys.seed, limits)
    rows = len(classes.index) * len(design.pairs) * 2 // len(classes.names)
    resampler.require(rows)
    findings = Findings("multiclass")
    held = [independent_units(classes.index == place, classes.clusters) for place in design.places]
    _describe(findings, design, held)

    units = design.units()
    observed = design.aucs(_tallies([ranking.staircase for ranking, _, _ in units.members]))
    drawn = resampler.bootstrap_units(units, lambda *draws: _tallies([d.staircase for d in draws]))
    resampled = design.aucs(drawn)
    few = Undefined(f"a class has fewer than two {'rows' if keys.cluster is None else 'clusters'}")
    for name, (auc, places) in observed.items():
        enough = min(held[place] for place in places) > 1
        interval = intervals.percentile(resampled[name][0], keys.level) if enough else few
        findings.estimate(name, auc[0], interval, "bounded", se=True)
    _check_direction(findings, list(observed))
    findings.add("direction", keys.direction, "text")
    findings.add("level", keys.level, "setting")
    findings.add("seed", keys.seed, "setting")
    findings.add("resamples", keys.resamples, "count")
    return MulticlassResult(findings)


def _tallies(curves: list[Staircase]) -> Floats:
    """By resample and pair of classes: the doubled wins, and the most that there could be."""
    tallies = [(curve.doubled_wins, 2 * (curve.m * curve.n)[:, 0]) for curve in curves]
    return np.array(tallies, float).transpose(2, 0, 1)


def _describe(findings: Findings, design: _Design, held: list[int]) -> None:
    classes = design.classes
    findings.add("n", len(classes.index), "count")
    findings.add("classes", len(classes.names), "count")
    add_exclusions(findings, classes.excluded)
    if classes.clusters is not None:
        findings.add("clusters", count_clusters(classes.clusters), "count")
    # One small class could be found by subtracting the other classes' curves.
    if is_withheld := min(held) < classes.smallest_group:
        units = "rows" if classes.clusters is None else "clusters"
        why = f"the data are not published, and a class has fewer than {classes.smallest_group}"
        note_withheld(findings, "", "the drawn curves", Withheld(f"{why} {units}"))
    for place, size in enumerate(np.bincount(classes.index)):
        column = classes.columns[0 if design.ordered else place]
        curve = Curve(
            classes.names[place],
            classes.labels[place],
            column,
            smallest_group=classes.smallest_group,
        )
        findings.curves.append(curve)
        own = findings.under(curve.name)
        own.add("n", size, "count")
        if place or not design.ordered:
            own.draw("curve", dict if is_withheld else partial(design.curve, place), aggregate=True)
        noun = "rows" if classes.clusters is None else "clusters"
        warning = f"With {SMALL_GROUP} {noun} or fewer in a class, the estimates are rough."
        passed = f"Each class has more than {SMALL_GROUP} {noun}."
        small = held[place] <= SMALL_GROUP
        if small or min(held) > SMALL_GROUP:
            findings.notes.append(verdict("small-group", curve, small, warning, passed))


def _check_direction(findings: Findings, names: list[str]) -> None:
    limits = ((findings.values[name], findings.values[f"{name}.high"]) for name in names)
    findings.notes.append(
        verdict(
            "direction",
            Curve("", ""),
            any(auc.value == 0 or float(high.value or 1) < 0.5 for auc, high in limits),
            "An AUC is clearly below 0.5. Check the direction, the order of the classes and "
            "which score is whose; none of them is ever changed for you.",
            "No AUC is clearly below 0.5.",
        )
    )
