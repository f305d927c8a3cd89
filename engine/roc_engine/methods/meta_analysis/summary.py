"""Derive a group's summary accuracy, its ratios and its regions from the fitted model."""

import math

import numpy as np
from msgspec import Struct, structs

from roc_engine.authoring import Columns, Findings, Interval, Undefined
from roc_engine.methods.meta_analysis.fitting import StudiesFit
from roc_engine.methods.meta_analysis.model import MEASURES, ReviewModel
from roc_engine.stats.distributions import critical_t
from roc_engine.stats.intervals import expit
from roc_engine.stats.ranking import Floats

_OUTLINE_POINTS = 200
_ERRORS = ("false negatives", "false positives")
# The errors whose rate, as it nears 0, takes each ratio to 0 or to infinity.
_RESTS_ON = {"lr_positive": _ERRORS[1:], "lr_negative": _ERRORS[:1], "odds_ratio": _ERRORS}


class StudiesSummary(Struct, frozen=True):
    """What the model says of one group of studies, which may be all of them."""

    review: ReviewModel
    group: int

    def model(self, *names: str) -> StudiesFit | Undefined:
        """Return the group's model if it has these measures, or else why it has not."""
        lacking = self.review.lacking[self.group]
        if self.review.found is None or lacking.keys() & names:
            return next(lacking[name] for name in names if name in lacking)
        model, factors = self.review.found.of_group(self.group), self.review.inflation
        return structs.replace(model, between=model.between * np.outer(factors, factors))

    def add_measure(self, findings: Findings, name: str, level: float) -> None:
        """Add one measure's summary and its prediction interval."""
        if isinstance(model := self.model(name), Undefined):
            findings.estimate(name, model, model, "proportion")
            findings.estimate(f"logit.{name}", model, model, se=True)
            _add_prediction(findings, name, model)
            return
        at = list(MEASURES).index(name)
        mean, se = model.mean[at], math.sqrt(model.uncertainty[at, at])
        margin = self.review.critical(level, name) * se
        logits = Interval(mean - margin, mean + margin, se)
        low, high = expit(np.array(logits[:2])).tolist()
        findings.estimate(name, float(expit(mean)), Interval(low, high), "proportion")
        findings.estimate(f"logit.{name}", mean, logits, se=True)
        if model.is_singular:
            _add_prediction(findings, name, Undefined("the fit is at a boundary"))
            return
        # Groups leave less variation between studies, whose SD is then known less well.
        doubt = model.doubt * self.review.uses_t * (self.review.fitted[:, at].sum() > 1)
        spread = math.sqrt((model.between + model.uncertainty + doubt)[at, at])
        reach = critical_t(level, self.review.df(name) - 1) * spread
        _add_prediction(findings, name, Interval(*expit(mean + np.array([-reach, reach])).tolist()))

    def add_ratios(self, findings: Findings, level: float) -> None:
        """Add the ratios at the summary point, by the delta method on the log scale."""
        if isinstance(model := self.model(*MEASURES), Undefined):
            for name in _RESTS_ON:
                findings.estimate(name, model, model)
            return
        (found, cleared), (missed, alarmed) = expit(model.mean), expit(-model.mean)
        ratios = {
            "lr_positive": (found / alarmed, np.array([missed, cleared])),
            "lr_negative": (missed / cleared, np.array([-found, -alarmed])),
            "odds_ratio": (math.exp(model.mean.sum()), np.ones(2)),
        }
        critical, studies = self.review.critical(level, *MEASURES), self.review.studies
        errors = studies.members[:, self.group] @ studies.totals * [missed, alarmed]
        unseen = [kind for kind, count in zip(_ERRORS, errors, strict=True) if count < 0.5]
        for name, (ratio, slopes) in ratios.items():
            if rare := [kind for kind in _RESTS_ON[name] if kind in unseen]:
                why = Undefined(
                    f"it rests on a rate of {rare[0]} too low for these studies to show"
                )
                findings.estimate(name, why, why)
                continue
            factor = math.exp(critical * math.sqrt(slopes @ model.uncertainty @ slopes))
            findings.estimate(name, ratio, Interval(ratio / factor, ratio * factor))

    def region(self, level: float, *, of_new_study: bool) -> Columns:
        """Return the outline in ROC space of an ellipse on the logit scale."""
        model = self.model(*MEASURES)
        if isinstance(model, Undefined) or model.is_singular:
            return {}
        df = self.review.df(*MEASURES) - 1
        covariance = model.uncertainty + model.between if of_new_study else model.uncertainty
        if self.review.uses_t:
            # The last factor is Hotelling's, for a covariance that was itself estimated.
            covariance = (covariance + model.doubt * of_new_study) * (df + 1) / df
        # Twice the quantile of F(2, df), which has this closed form.
        radius = math.sqrt(df * ((1 - level) ** (-2 / df) - 1))
        turns = np.linspace(0, math.tau, _OUTLINE_POINTS, endpoint=False)
        circle: Floats = radius * np.array([np.cos(turns), np.sin(turns)])
        sensitivity, specificity = expit(
            model.mean[:, None] + np.linalg.cholesky(covariance) @ circle
        )
        return {"x": 1 - specificity, "y": sensitivity}


def _add_prediction(findings: Findings, name: str, limits: Interval | Undefined) -> None:
    for side in ("low", "high"):
        limit = limits if isinstance(limits, Undefined) else getattr(limits, side)
        findings.add(f"prediction.{name}.{side}", limit, "proportion")
