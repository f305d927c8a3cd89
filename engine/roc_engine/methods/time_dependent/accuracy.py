"""Estimate the cumulative/dynamic AUC, and the accuracy of a cut-off, at one horizon."""

import numpy as np
from msgspec.structs import replace

from roc_engine.authoring import Undefined
from roc_engine.methods.time_dependent.cohort import Cohort, RankedScore
from roc_engine.methods.time_dependent.inference import Inference
from roc_engine.methods.time_dependent.keys import TimeDependentKeys
from roc_engine.stats.horizon import Horizon
from roc_engine.stats.ranking import Floats, Ranking
from roc_engine.stats.sample import Mask
from roc_engine.stats.weighted import Linearized
from roc_engine.stats.weighted_curve import weighted_area, without_noise

PAST_FOLLOW_UP = Undefined("nobody is followed beyond the horizon")
NO_EVENT = Undefined("nobody has had the event by the horizon")


def why_undefined(horizon: Horizon) -> Undefined | None:
    if not horizon.followed:
        return PAST_FOLLOW_UP
    return None if horizon.is_case.any() else NO_EVENT


def inference_at(horizon: Horizon, cohort: Cohort, keys: TimeDependentKeys) -> Inference:
    groups = {"cases": horizon.is_case, "controls": horizon.is_control}
    return Inference.between(groups, keys, cohort.clusters)


def ranking_at(horizon: Horizon, score: RankedScore) -> Ranking:
    """Rank every row by its score, the censored ones too."""
    return Ranking(replace(score.sample, is_case=horizon.is_case))


def shares_by_grade(horizon: Horizon, score: RankedScore) -> list[Floats]:
    """Return the share of the cases, and of the controls, that have each distinct score."""
    return [np.bincount(score.grades, shares).astype(float) for shares in horizon.shares]


def auc(horizon: Horizon, score: RankedScore) -> Linearized:
    of_cases, of_controls = horizon.shares
    area, as_case, as_control = weighted_area(score.grades, of_cases, of_controls)
    return Linearized(area, horizon.influence(of_cases * as_case + of_controls * as_control))


def measures(horizon: Horizon, is_positive: Mask) -> dict[str, tuple[Mask, Mask]]:
    """Return, for each measure of a cut-off, the rows that it is a share of and its hits."""
    is_known = horizon.is_case | horizon.is_control
    return {
        "sensitivity": (horizon.is_case, is_positive),
        "specificity": (horizon.is_control, ~is_positive),
        "ppv": (is_known & is_positive, horizon.is_case),
        "npv": (is_known & ~is_positive, horizon.is_control),
    }


def weighted_share(horizon: Horizon, among: Mask, hits: Mask) -> Linearized:
    """Estimate the share of hits among these rows, of which there must be one."""
    shares = horizon.weights * among
    shares /= shares.sum()
    share = without_noise(shares[hits].sum() / shares.sum())
    return Linearized(share, horizon.influence(shares * (hits - share)))


def positives(score: RankedScore, ranking: Ranking, threshold: float) -> Mask:
    """Mark the rows at or beyond a cut-off."""
    negatives = sum(ranking.negatives(threshold))
    rows_up_to = np.bincount(score.grades).cumsum()
    return np.asarray(score.grades >= rows_up_to.searchsorted(negatives, "right"))
