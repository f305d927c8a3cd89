"""Find the curves whose score is the risk from a model that was fitted to their own rows."""

import numpy as np
from msgspec.structs import replace

from roc_engine.keys.equation import Equation
from roc_engine.stats.sample import RowIdentity, Sample, Study

# Far above what rounding the equation leaves of a sum that is zero, and far below chance.
_BALANCED = 1e-6


def with_apparent(study: Study) -> Study:
    def marked(sample: Sample) -> Sample:
        if (model := sample.model) is None:
            return sample
        every_group = [other for other in study.samples if other.model == model]
        is_apparent = (
            sample.curve.name in model.apparent_in
            or _has_fitted_rows(sample, model)
            or _is_best_fit([sample])
            or _is_best_fit(every_group)
        )
        return replace(sample, curve=replace(sample.curve, is_apparent=is_apparent))

    return replace(study, samples=list(map(marked, study.samples)))


def _has_fitted_rows(sample: Sample, model: Equation) -> bool:
    own, fitted = sample.rows, model.fitted_rows
    if own is None or not isinstance(fitted, RowIdentity) or own.table != fitted.table:
        return False
    return bool(np.isin(own.positions(), fitted.positions()).any())


def _is_best_fit(samples: list[Sample]) -> bool:
    """Whether these are the model's rows, from whatever file or frame.

    Only there do the residuals sum to zero, both as they are and weighted by the log odds.
    """
    risks = np.concatenate([sample.scores for sample in samples])
    residuals = np.concatenate([sample.is_case for sample in samples]) - risks
    inside = risks.clip(1e-300, 1 - 1e-16)
    sums = residuals.sum(), residuals @ np.log(inside / (1 - inside))
    return bool(np.abs(sums).max() < _BALANCED * (risks @ (1 - risks)))
