"""Estimate how well a model will do in new people: its corrected AUC and calibration slope."""

import math

import numpy as np

from roc_engine.authoring import Findings, Interval, Undefined
from roc_engine.methods.model.optimism import Refits
from roc_engine.stats import delong, intervals
from roc_engine.stats.auc_intervals import newcombe
from roc_engine.stats.ranking import Floats, Ranking

_UNSTABLE = Undefined("the model cannot be fitted to too many of the resamples")
_SEPARATED = Undefined("the refitted models separate the cases from the controls")
_NO_SIGNAL = Undefined("the model does no better than chance would, so the slope is only noise")
_ERRATIC = Undefined("the slope swings too widely between the resamples")
_DRAWN = 0.632  # the share of the rows that a resample holds


def add_performance(
    findings: Findings, ranking: Ranking, refits: Refits, overall_p: float, level: float
) -> None:
    """Add the apparent and corrected figures. `overall_p` tests the model against none."""
    apparent, corrected = _apparent_interval(ranking, level), mean_of(ranking.auc - refits.optimism)
    interval = _corrected_interval(ranking, corrected, apparent, refits, level)
    findings.estimate("corrected.auc", corrected, interval, "bounded")
    findings.add("corrected.slope", _slope(refits, overall_p), "number")
    findings.estimate("auc", ranking.auc, apparent, "bounded", se=True)
    findings.add("optimism", mean_of(refits.optimism), "bounded")
    findings.add("failed.resamples", np.count_nonzero(np.isnan(refits.optimism)), "count")


def mean_of(resampled: Floats) -> float | Undefined:
    """Average over the resamples, unless the model could not be fitted to too many."""
    usable = intervals.usable(resampled)
    return _UNSTABLE if isinstance(usable, Undefined) else float(usable.mean())


def _slope(refits: Refits, overall_p: float) -> float | Undefined:
    """Average the refits' slopes. Each is a ratio, whose divisor is near 0 in a weak model."""
    if isinstance(slope := mean_of(refits.slope), Undefined):
        return slope if isinstance(mean_of(refits.optimism), Undefined) else _SEPARATED
    if overall_p >= 0.05:
        return _NO_SIGNAL
    return _ERRATIC if np.nanstd(refits.slope) > 1 else slope


def _apparent_interval(ranking: Ranking, level: float) -> Interval | Undefined:
    variance = delong.variance(ranking)
    if isinstance(variance, Undefined) or variance <= 0:
        return Undefined("the estimated variance is zero")
    low, high, se = intervals.wald(ranking.auc, math.sqrt(variance), level)
    return Interval(max(low, 0.0), min(high, 1.0), se)


def _corrected_interval(
    ranking: Ranking,
    corrected: float | Undefined,
    apparent: Interval | Undefined,
    refits: Refits,
    level: float,
) -> Interval | Undefined:
    """Shift the apparent AUC's logit interval to the corrected AUC (Noma and others 2021).

    The correction is too small for a model that is mostly noise, so the lower limit is shifted to
    the .632+ estimate if that is lower. For a high AUC, Newcombe's interval may reach further.
    """
    if isinstance(corrected, Undefined):
        return corrected
    if isinstance(apparent, Undefined) or apparent.se is None:
        return apparent
    logit_se = apparent.se / (ranking.auc * (1 - ranking.auc))
    centres = corrected, min(corrected, _cautious(ranking.auc, float(np.nanmean(refits.left_out))))
    limits = [intervals.on_logit_scale(centre, logit_se, level) for centre in centres]
    limits.append(newcombe(corrected, ranking.m, ranking.n, level))
    return Interval(min(each.low for each in limits), max(each.high for each in limits))


def _cautious(apparent: float, left_out: float) -> float:
    """Return the .632+ estimate (Efron and Tibshirani 1997), from the AUC in rows not drawn."""
    drop = apparent - max(left_out, 0.5)
    if not drop > 0:
        return apparent
    overfitting = drop / (apparent - 0.5)
    return apparent - drop * _DRAWN / (1 - (1 - _DRAWN) * overfitting)
