"""Build every AUC of several classes from the wins of one class over another."""

from functools import cached_property
from itertools import combinations, permutations
from typing import Any

import numpy as np
from msgspec import Struct
from msgspec.structs import replace
from numpy.typing import NDArray

from roc_engine.authoring import Classes, Columns, Curve, Direction
from roc_engine.stats.coarsening import Coarsening
from roc_engine.stats.delong import Placements
from roc_engine.stats.ranking import Floats, Ranking, Staircase
from roc_engine.stats.resampling import Units, cluster_units
from roc_engine.stats.sample import Indices, Sample
from roc_engine.stats.thinning import thinned

Pair = tuple[int, int]  # the class that counts as cases, then the one that counts as controls
Sides = tuple[list[int], list[int]]  # the same for several classes


class ClassPairs(Struct, frozen=True, dict=True):
    """The pairs of classes that are compared, and the AUCs that follow from them."""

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

    def sides(self, place: int) -> Sides:
        """List the classes that are the cases, and the controls, of a class's own curve."""
        if self.ordered:
            return list(self.places[place:]), list(self.places[:place])
        return [place], [other for other in self.places if other != place]

    def sample(self, cases: list[int], controls: list[int]) -> tuple[Sample, Indices]:
        """Return these classes' rows by the cases' score, and where they stand among all rows."""
        index = self.classes.index
        rows = np.flatnonzero(np.isin(self.places, cases + controls)[index])
        scores = self.classes.scores[0 if self.ordered else cases[0]][rows]
        is_case = np.isin(self.places, cases)[index[rows]]
        return Sample(Curve("", ""), scores, is_case, self.direction), rows

    @cached_property
    def rankings(self) -> list[tuple[Ranking, Indices]]:
        """Rank each pair's rows, and say where they stand among all rows."""
        samples = (self.sample([first], [second]) for first, second in self.pairs)
        return [(Ranking(sample), rows) for sample, rows in samples]

    @cached_property
    def observed(self) -> Floats:
        return tallies_of([ranking.staircase for ranking, _ in self.rankings])

    def variances(self, held: list[int]) -> dict[str, float]:
        """Return DeLong's variance of each AUC. `held` counts each class's rows or clusters.

        Each AUC is a weighted sum of the pairs', so a row's deviation is the same sum of its own.
        """
        classes, totals = self.classes, self.observed[0, :, 1]
        # A pair's weight is what the AUC would be if that pair alone had any wins.
        alone = np.stack(np.broadcast_arrays(np.diag(totals), totals), axis=2)
        sizes = np.array(held)
        scale = np.sqrt(sizes / np.maximum(sizes - 1, 1))[classes.index]
        deviations = []
        for ranking, rows in self.rankings:
            is_case = ranking.sample.is_case
            places = np.append(rows[is_case], rows[~is_case])
            deviations.append((places, np.hstack(Placements.of(ranking).deviations())[0]))

        def variance(weights: Floats) -> float:
            total: NDArray[Any] = np.zeros(len(scale))
            for pair in np.flatnonzero(weights):
                places, own = deviations[pair]
                total[places] += weights[pair] * own
            total *= scale
            if classes.clusters is not None:
                total = np.bincount(classes.clusters, total)
            # Sorted, so that the table's order cannot change the last digits.
            summed = float(np.sort(total * total).sum())
            return summed if summed > 1e-24 else 0.0

        return {name: variance(weights) for name, (weights, *_) in self.aucs(alone).items()}

    def units(self) -> Units:
        """Group the rows into what a bootstrap draws."""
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
        for ranking, rows in self.rankings:
            sample = ranking.sample
            cases = unit_of[rows[sample.is_case]][sample.cases.argsort()]
            controls = unit_of[rows[~sample.is_case]][sample.controls.argsort()]
            members.append((ranking, cases, controls))
        return Units(strata, members)

    def aucs(self, tallies: Floats) -> dict[str, tuple[Floats, Sides | None]]:
        """Return each AUC in every resample, with the classes that it compares, or None."""
        column = {pair: at for at, pair in enumerate(self.pairs)}
        names = self.classes.names

        def auc(cases: list[int], controls: list[int]) -> Floats:
            pooled = tallies[:, [column[a, b] for a in cases for b in controls]].sum(axis=1)
            with np.errstate(invalid="ignore"):
                return np.asarray(pooled[:, 0] / pooled[:, 1])

        pairs = {
            f"{names[a]}.vs.{names[b]}.auc": (
                auc([b], [a]) if self.ordered else (auc([a], [b]) + auc([b], [a])) / 2,
                ([b], [a]),
            )
            for a, b in combinations(self.places, 2)
        }
        suffix = "or_later.auc" if self.ordered else "auc"
        own = {
            f"{names[place]}.{suffix}": (auc(*self.sides(place)), self.sides(place))
            for place in self.places[self.ordered :]
        }
        means: dict[str, dict[str, Any]] = (
            {"auc": pairs} if self.ordered else {"auc": pairs, "macro_auc": own}
        )
        overall = {
            name: (np.mean([values for values, _ in parts.values()], axis=0), None)
            for name, parts in means.items()
        }
        return {**overall, **own, **pairs}

    def curve(self, place: int) -> Columns:
        sample, _ = self.sample(*self.sides(place))
        curve = Curve("", "", smallest_group=self.classes.smallest_group)
        ranking = Ranking(replace(sample, curve=curve, clusters=self.classes.clusters))
        if curve.is_coarse:
            return Coarsening(ranking).curve()
        false = np.r_[0, 1 - ranking.pooled.controls_below[::-1] / ranking.n]
        return thinned(false, np.r_[0, 1 - ranking.pooled.cases_below[::-1] / ranking.m])


def tallies_of(curves: list[Staircase]) -> Floats:
    """Count, by resample and pair of classes, the doubled wins and the most there could be."""
    tallies = [(curve.doubled_wins, 2 * (curve.m * curve.n)[:, 0]) for curve in curves]
    return np.array(tallies, float).transpose(2, 0, 1)
