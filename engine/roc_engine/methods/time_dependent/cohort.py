"""Read the rows of a follow-up study, and put them in order of time."""

from collections.abc import Mapping
from functools import cached_property
from typing import TypeVar

import numpy as np
from msgspec import Struct, structs

from roc_engine.authoring import (
    CompleteRows,
    Curve,
    Limits,
    asked_scores,
    by_name,
    curve_names,
    directions,
    load_rows,
    positive_outcome,
    read_endings,
    rows_per_person,
    with_apparent,
)
from roc_engine.methods.time_dependent.keys import TimeDependentKeys
from roc_engine.stats.censoring import Censoring
from roc_engine.stats.dropout import normal_scores
from roc_engine.stats.horizon import Horizon
from roc_engine.stats.ranking import Floats
from roc_engine.stats.sample import Indices, Mask, Sample, Study

T = TypeVar("T")


class RankedScore(Struct, frozen=True, dict=True):
    """One score. Its sample's cases are the rows with the event, at whatever time."""

    sample: Sample

    @cached_property
    def grades(self) -> Indices:
        """Return each row's rank among the distinct scores, with the highest risk last."""
        return np.unique(self.sample.oriented(self.sample.scores), return_inverse=True)[1]


class Cohort(Struct, frozen=True, dict=True):
    """The rows in order of time. At a tied time, the rows with the event come first."""

    rows: CompleteRows  # in the source's order
    is_event: Mask
    censoring: Censoring
    clusters: Indices | None  # numbered from 0 without gaps
    scores: list[RankedScore]
    competing: list[str]  # those outcomes, as the data spell them
    covariates: Floats  # each score's normal scores, for a model of censoring
    weighting: str  # the key `censoring`
    copies: int  # of each person, where the rows are several imputed sets

    def at(self, time: float) -> Horizon:
        return Horizon.at(
            time, self.censoring, self.is_event, self.covariates, self.weighting, self.copies
        )

    @cached_property
    def samples(self) -> dict[str, Sample]:
        """Return each score's sample, by the name that keys give it."""
        samples = (score.sample for score in self.scores)
        return {sample.curve.name or sample.curve.score: sample for sample in samples}

    def by_score(self, given: T | Mapping[str, T], key: str) -> dict[str, T]:
        """Map each score's name to its part of a setting that is for all scores or for some."""
        if not isinstance(given, Mapping):
            return dict.fromkeys(self.samples, given)
        aliases = [(name, sample.curve.score) for name, sample in self.samples.items()]
        each = zip(self.samples, by_name(dict(given), aliases, key), strict=True)
        return {name: own for name, own in each if own is not None}


def load_cohort(keys: TimeDependentKeys, limits: Limits) -> Cohort:
    asked = asked_scores(keys.score, limits)
    # A data frame, or a list of series, names its scores as a mapping does.
    named = {
        path[1]: given for path, given in asked.items() if isinstance(path[-1], str) and path[1:]
    }
    rows = load_rows(structs.replace(keys, score=named) if named else keys, limits)
    time, positive = rows["time"], positive_outcome(rows.read, keys)
    endings = read_endings(rows.read, positive, keys.negative, keys.competing)
    is_event, is_censored = endings.is_event[rows.picks], endings.is_censored[rows.picks]
    order = np.lexsort((~is_event, time.values))
    is_event, clusters = is_event[order], None
    if "cluster" in rows:
        clusters = np.unique(rows["cluster"].values[order], return_inverse=True)[1]

    columns = [(path, column) for path, column in rows.by_path.items() if path[0] == "score"]
    aliases = [
        (path[1] if path[1:] and isinstance(path[1], str) else column.name, column.name)
        for path, column in columns
    ]
    names = [""]
    if len(columns) > 1:
        remedy = "Give `score` as a mapping of short name to column."
        names = curve_names([short for short, _ in aliases], "score", remedy)
    samples, identity = [], rows.read.identity_at(np.arange(len(rows.read))[rows.picks][order])
    ways = directions(keys.direction, aliases)
    for name, (path, column), way in zip(names, columns, ways, strict=True):
        sides = " or ".join(endings.events), " or ".join(endings.censored)
        curve = Curve(name, column.name, column.name, *sides, rows.smallest_group)
        sample = Sample(curve, column.values[order], is_event, way, clusters=clusters)
        samples.append(structs.replace(sample, rows=identity, model=rows.model_of(path)))
    scores = list(map(RankedScore, with_apparent(Study(samples)).samples))
    censoring = Censoring(time.values[order], is_censored[order])
    covariates = np.array([normal_scores(score.grades) for score in scores])
    return Cohort(
        rows,
        is_event,
        censoring,
        clusters,
        scores,
        endings.competing,
        covariates,
        keys.censoring,
        rows_per_person(keys),
    )
