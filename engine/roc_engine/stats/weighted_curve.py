"""The ROC curve of rows that are weighted for sampling, for verification or for censoring."""

import math

import numpy as np

from roc_engine.results.findings import Interval, Undefined
from roc_engine.stats.auc_intervals import NO_OVERLAP, AucInterval, newcombe, suits_delong
from roc_engine.stats.independence import group_units
from roc_engine.stats.intervals import outer
from roc_engine.stats.ranking import Floats, Ranking, Staircase
from roc_engine.stats.resampling import Draw
from roc_engine.stats.sample import Indices, Sample
from roc_engine.stats.sampling import WeightedEstimate


def weighted_area(
    grades: Indices, of_cases: Floats, of_controls: Floats
) -> tuple[float, Floats, Floats]:
    """Return the AUC, and how far from it each row's placement is as a case and as a control.

    `grades` number the distinct scores upwards. The others are each row's share of the cases'
    weight, and of the controls'.
    """
    cases, controls = np.bincount(grades, of_cases), np.bincount(grades, of_controls)
    controls_below = controls.cumsum() - controls / 2
    cases_above = 1 - cases.cumsum() + cases / 2
    area = without_noise((cases * controls_below).sum() / (cases.sum() * controls.sum()))
    return area, (controls_below - area)[grades], (cases_above - area)[grades]


def without_noise(share: float) -> float:
    """Round a share, so that a perfect score has exactly 1, however its weights were summed."""
    return min(max(round(float(share), 13), 0.0), 1.0)


def design_df(sample: Sample) -> float:
    """Return the degrees of freedom of an estimate that needs both cases and controls."""
    assert sample.sampling is not None
    effective = max(sample.sampling.effective_units - 1, 1)
    return min(sample.sampling.df, min(group_units(sample)) - 1, effective)


def weighted_auc(sample: Sample) -> WeightedEstimate:
    sampling, is_case = sample.sampling, sample.is_case
    assert sampling is not None
    grades = np.unique(sample.oriented(sample.scores), return_inverse=True)[1]
    cases, controls = sampling.weights * is_case, sampling.weights * ~is_case
    area, as_case, as_control = weighted_area(
        grades, cases / cases.sum(), controls / controls.sum()
    )
    as_case, as_control = as_case / cases.sum(), as_control / controls.sum()
    errors = sampling.errors(cases * as_case + controls * as_control)
    # Half a person, as a missed case would seldom score as low as a control does.
    missed = sampling.missed(is_case) * math.sqrt(0.5)
    allowance = sampling.placed(missed * np.where(is_case, as_control, as_case))
    return WeightedEstimate(area, errors, design_df(sample), allowance)


def weighted_auc_interval(auc: WeightedEstimate, sample: Sample, level: float) -> AucInterval:
    """Return the logit interval. Where few pairs are out of order, it reaches Newcombe's too."""
    assert sample.sampling is not None
    is_perfect = auc.value in (0, 1) and auc.design_df > 0
    se = NO_OVERLAP if is_perfect else auc.se
    limits: Interval | Undefined = se if isinstance(se, Undefined) else auc.interval(level, "logit")
    if is_perfect:
        m, n = map(sample.sampling.effective_size, (sample.is_case, ~sample.is_case))
        m, n = map(min, (m, n), group_units(sample))
        score = newcombe(auc.value, m, n, level)
        return AucInterval(score, se, "newcombe")
    cases = int(np.count_nonzero(sample.is_case))
    controls = len(sample.is_case) - cases
    if isinstance(limits, Undefined) or suits_delong(auc.value, cases, controls):
        return AucInterval(limits, se, "logit")
    score = newcombe(auc.value, cases, controls, level)
    return AucInterval(outer(limits, score), se, "logit-newcombe")


def weighed(draw: Draw) -> Draw:
    """Multiply a draw's counts by any weights, as whole numbers so that ties stay exact."""
    ranking = draw.ranking
    if (sampling := ranking.sample.sampling) is None:
        return draw
    scale = 2.0 ** (40 - math.frexp(sampling.weights.sum())[1])
    cases, controls = (np.ceil(own * scale).astype(np.int64) for own in ranking.weights)
    return Draw(ranking, draw.cases * cases, draw.controls * controls, draw.buffers)


def weighed_staircase(ranking: Ranking) -> Staircase:
    """Return the observed curve, in which any weights stand for the counts."""
    is_weighted = ranking.sample.sampling is not None
    return weighed(Draw.observed(ranking)).staircase if is_weighted else ranking.staircase
