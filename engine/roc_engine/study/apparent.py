"""Find the curves whose score is the risk from a model that was fitted to their own rows."""

import numpy as np
from msgspec.structs import replace

from roc_engine.footprints import share_people
from roc_engine.stats.intervals import expit
from roc_engine.stats.sample import Sample, Study

# Far above what rounding the equation leaves of a sum that is zero, and far below chance.
_BALANCED = 1e-6


def with_apparent(study: Study) -> Study:
    """Mark each curve that has people to whom its model was fitted."""

    def marked(sample: Sample) -> Sample:
        if (model := sample.model) is None:
            return sample
        every_group = [other for other in study.samples if other.model == model]
        is_apparent = (
            sample.curve.name in model.apparent_in
            or any(
                isinstance(own, Sample) and share_people(sample, own) for own in model.fitted_rows
            )
            or _is_best_fit([sample])
            or _is_best_fit(every_group)
        )
        return replace(sample, curve=replace(sample.curve, is_apparent=is_apparent))

    return replace(study, samples=list(map(marked, study.samples)))


def _is_best_fit(samples: list[Sample]) -> bool:
    """Tell from the equation alone whether these are the model's rows, give or take one.

    Only in its own rows do the residuals sum to zero, both as they are and weighted by the log
    odds. With one row more or less, the sums are that row's residual, and that times its log odds.
    """
    risks = np.concatenate([sample.scores for sample in samples])
    residuals = np.concatenate([sample.is_case for sample in samples]) - risks
    inside = risks.clip(1e-300, 1 - 1e-16)
    plain, weighted = residuals.sum(), residuals @ np.log(inside / (1 - inside))
    slack = _BALANCED * (risks @ (1 - risks))
    if max(abs(plain), abs(weighted)) < slack:
        return True
    if not slack < abs(plain) < 1:
        return False
    risk = float(expit(weighted / plain))
    return bool(min(abs(abs(plain) - miss) for miss in (risk, 1 - risk)) < slack)
