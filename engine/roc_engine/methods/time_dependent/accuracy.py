"""The cumulative/dynamic AUC, sensitivity and specificity at one horizon."""

import numpy as np
from msgspec.structs import replace

from roc_engine.methods.time_dependent.censoring import Horizon
from roc_engine.methods.time_dependent.cohort import Cohort, RankedScore
from roc_engine.methods.time_dependent.inference import Inference, Linearized
from roc_engine.results.findings import Undefined
from roc_engine.stats.ranking import Floats, Ranking
from roc_engine.stats.sample import Mask

PAST_FOLLOW_UP = Undefined("nobody is followed beyond the horizon")
NO_EVENT = Undefined("nobody has had the event by the horizon")


def why_undefined(horizon: Horizon) -> Undefined | None:
    if not horizon.followed:
        return PAST_FOLLOW_UP
    return None if horizon.is_case.any() else NO_EVENT


def inference_at(horizon: Horizon, cohort: Cohort, level: float) -> Inference:
    groups = {"cases": horizon.is_case, "controls": horizon.is_control}
    return Inference.between(groups, level, cohort.clusters)


def ranking_at(horizon: Horizon, score: RankedScore) -> Ranking:
    """Every row in order of score, the censored ones too."""
    return Ranking(replace(score.sample, is_case=horizon.is_case))


def shares_by_grade(horizon: Horizon, score: RankedScore) -> list[Floats]:
    """The share of the cases, and of the controls, that have each distinct score."""
    return [np.bincount(score.grades, shares).astype(float) for shares in horizon.shares]


def auc(horizon: Horizon, score: RankedScore) -> Linearized:
    cases, controls = shares_by_grade(horizon, score)
    controls_below = controls.cumsum() - controls / 2
    cases_above = 1 - cases.cumsum() + cases / 2
    area = _without_noise((cases * controls_below).sum() / (cases.sum() * controls.sum()))
    of_cases, of_controls = horizon.shares
    terms = of_cases * (controls_below - area)[score.grades]
    terms += of_controls * (cases_above - area)[score.grades]
    return Linearized(area, horizon.influence(terms))


def weighted_share(horizon: Horizon, shares: Floats, hits: Mask) -> Linearized:
    """The share of hits among the cases or the controls, whose `shares` these are."""
    share = _without_noise(shares[hits].sum() / shares.sum())
    return Linearized(share, horizon.influence(shares * (hits - share)))


def positives(score: RankedScore, ranking: Ranking, threshold: float) -> Mask:
    """The rows at or beyond a cut-off."""
    negatives = sum(ranking.negatives(threshold))
    rows_up_to = np.bincount(score.grades).cumsum()
    return np.asarray(score.grades >= rows_up_to.searchsorted(negatives, "right"))


def _without_noise(share: float) -> float:
    """So that a perfect score has exactly 1, however its weights were summed."""
    return min(max(round(float(share), 13), 0.0), 1.0)
