"""Read the rows of a follow-up study, and put them in order of time."""

from collections.abc import Mapping
from functools import cached_property
from typing import TypeVar

import numpy as np
from msgspec import Struct, structs

from roc_engine.authoring import (
    ColumnLabels,
    CompleteRows,
    Curve,
    InputError,
    Limits,
    asked_scores,
    by_name,
    curve_names,
    directions,
    is_binary,
    listed,
    load_rows,
    positive_outcome,
)
from roc_engine.methods.time_dependent.censoring import Censoring
from roc_engine.methods.time_dependent.horizon import Horizon
from roc_engine.methods.time_dependent.keys import TimeDependentKeys
from roc_engine.stats.distributions import normal_quantile
from roc_engine.stats.ranking import Floats
from roc_engine.stats.sample import Indices, Mask, Sample

T = TypeVar("T")


class RankedScore(Struct, frozen=True, dict=True):
    """One score. Its sample's cases are the rows with the event, at whatever time."""

    sample: Sample

    @cached_property
    def grades(self) -> Indices:
        """Return each row's rank among the distinct scores, with the highest risk last."""
        return np.unique(self.sample.oriented(self.sample.scores), return_inverse=True)[1]

    def normal_scores(self) -> Floats:
        """Return Φ⁻¹((rank − ½) / n) for each row. Tied rows share their mean rank."""
        counts = np.bincount(self.grades)
        return normal_quantile((counts.cumsum() - counts / 2) / len(self.grades))[self.grades]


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

    def at(self, time: float) -> Horizon:
        return Horizon.at(time, self.censoring, self.is_event, self.covariates, self.weighting)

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
    time = rows["time"]
    if not (is_valid := np.isfinite(time.values) & (time.values >= 0)).all():
        problem = "but a time of follow-up is finite, and 0 or more. Mend it or the dates behind "
        remedy = "it. List it under `missing_codes` only if it is a code for no time."
        raise rows.error(time, int(is_valid.argmin()), problem + remedy)
    outcome = rows.read.outcome
    events, competing, censored = _endings(outcome, positive_outcome(rows.read, keys), keys)
    is_event, is_censored = (
        outcome.among(outcome.named(words))[rows.picks] for words in (events, censored)
    )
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
    scores, identity = [], rows.read.identity_at(np.arange(len(rows.read))[rows.picks][order])
    ways = directions(keys.direction, aliases)
    for name, (_, column), way in zip(names, columns, ways, strict=True):
        sides = " or ".join(events), " or ".join(censored)
        curve = Curve(name, column.name, column.name, *sides, rows.smallest_group)
        sample = Sample(
            curve, column.values[order], is_event, way, clusters=clusters, rows=identity
        )
        scores.append(RankedScore(sample))
    censoring = Censoring(time.values[order], is_censored[order])
    covariates = np.array([score.normal_scores() for score in scores])
    return Cohort(
        rows, is_event, censoring, clusters, scores, competing, covariates, keys.censoring
    )


def _endings(
    outcome: ColumnLabels, positive: str | list[str] | None, keys: TimeDependentKeys
) -> tuple[list[str], list[str], list[str]]:
    """List the outcomes that mean the event, a competing event and censoring."""
    if not positive and not is_binary(outcome):
        raise InputError(
            f"{outcome.column.title} has {outcome.summary()}. Say with `positive` which means the "
            "event, and with `competing` which, if any, rule it out.",
            "outcome",
        )
    events = outcome.named(positive or "1")
    competing, censored = outcome.named(keys.competing), outcome.named(keys.negative)
    outcome.require(outcome.named(positive), "positive")
    outcome.require(competing, "competing")
    for key, own, others in (
        ("competing", competing, events | censored),
        ("negative", censored, events),
    ):
        if both := [label for meant, label in own.items() if meant in others]:
            raise InputError(
                f"{listed(both)} can only be one of `positive`, `competing` and `negative`.", key
            )
    rest = [code for code, meant in enumerate(outcome.meanings) if meant not in events | competing]
    strays = [code for code in rest if outcome.meanings[code] not in censored]
    if strays and (censored or len(rest) > 1):
        raise outcome.column.error(
            outcome.row_of_rarest(strays),
            f"which may be a competing event or censoring. The column has {outcome.summary()}. "
            "List the events that rule the event out under `competing`, and every outcome that "
            "means censored under `negative`.",
        )
    spelled = dict(zip(outcome.meanings, outcome.words, strict=True))
    return (
        [spelled.get(meant, label) for meant, label in events.items()],
        [spelled[meant] for meant in competing],
        [outcome.words[code] for code in rest],
    )
