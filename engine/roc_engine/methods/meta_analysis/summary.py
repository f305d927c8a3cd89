"""The summary accuracy, its ratios and its regions, from the fitted model."""

import math

import numpy as np
from msgspec import Struct

from roc_engine.methods.meta_analysis.fitting import NEGLIGIBLE_SD, Fit, fit
from roc_engine.methods.meta_analysis.studies import Studies
from roc_engine.results.findings import Columns, Findings, Interval, Undefined
from roc_engine.stats.distributions import critical_t
from roc_engine.stats.intervals import expit, on_log_scale, wald
from roc_engine.stats.ranking import Floats

MEASURES = {"sensitivity": "cases", "specificity": "controls"}
FEWEST_STUDIES = 3
_OUTLINE_POINTS = 200


class Summary(Struct, frozen=True):
    studies: Studies
    fitted: list[str]  # the measures that `model` has, in its order
    model: Fit | None
    lacking: dict[str, Undefined]  # why each of the others is not in it

    @classmethod
    def of(cls, studies: Studies) -> "Summary":
        """If only one measure can be fitted, it is fitted alone."""
        lacking = {name: why for name in MEASURES if (why := _obstacle(studies, name))}
        fitted = [name for name in MEASURES if name not in lacking]
        if not fitted:
            return cls(studies, [], None, lacking)
        model = fit(studies.correct, studies.totals, np.isin(list(MEASURES), fitted))
        if isinstance(model, Undefined):
            return cls(studies, [], None, dict.fromkeys(fitted, model) | lacking)
        return cls(studies, fitted, model, lacking)

    @property
    def is_at_boundary(self) -> bool:
        return self.model is not None and self.model.is_singular

    def joint(self) -> Fit | Undefined:
        """The model of both measures."""
        if self.model is None or self.lacking:
            return next(iter(self.lacking.values()))
        return self.model

    def add_measure(self, findings: Findings, name: str, level: float) -> None:
        if self.model is None or name in self.lacking:
            why = self.lacking[name]
            findings.estimate(name, why, why, "proportion")
            findings.estimate(f"logit.{name}", why, why, se=True)
            findings.add(f"sd.{name}", why, "number")
            _add_prediction(findings, name, why)
            return
        at = self.fitted.index(name)
        mean, between = self.model.mean[at], self.model.between[at, at]
        logits = wald(mean, math.sqrt(self.model.uncertainty[at, at]), level)
        low, high = expit(np.array(logits[:2])).tolist()
        findings.estimate(name, float(expit(mean)), Interval(low, high), "proportion")
        findings.estimate(f"logit.{name}", mean, logits, se=True)
        findings.add(f"sd.{name}", _sd(between), "number")
        if self.is_at_boundary:
            _add_prediction(findings, name, Undefined("the fit is at a boundary"))
            return
        count = np.count_nonzero(self.studies.totals[:, list(MEASURES).index(name)])
        spread = math.sqrt(between + self.model.uncertainty[at, at])
        reach = critical_t(level, count - 2) * spread
        _add_prediction(findings, name, Interval(*expit(mean + np.array([-reach, reach])).tolist()))

    def correlation(self) -> float | Undefined:
        if isinstance(model := self.joint(), Undefined):
            return model
        sds = list(map(_sd, model.between.diagonal()))
        if not all(sds):
            return Undefined("an SD between studies is 0")
        correlation = float(model.between[0, 1]) / math.prod(sds)
        return math.copysign(1, correlation) if model.is_singular else correlation

    def add_ratios(self, findings: Findings, level: float) -> None:
        """At the summary point, by the delta method on the log scale."""
        if isinstance(model := self.joint(), Undefined):
            for name in ("lr_positive", "lr_negative", "odds_ratio"):
                findings.estimate(name, model, model)
            return
        (found, cleared), (missed, alarmed) = expit(model.mean), expit(-model.mean)
        ratios = {
            "lr_positive": (found / alarmed, np.array([missed, cleared])),
            "lr_negative": (missed / cleared, np.array([-found, -alarmed])),
            "odds_ratio": (math.exp(model.mean.sum()), np.ones(2)),
        }
        for name, (ratio, slopes) in ratios.items():
            log_se = math.sqrt(slopes @ model.uncertainty @ slopes)
            findings.estimate(name, ratio, on_log_scale(ratio, log_se, level))

    def region(self, level: float, *, of_new_study: bool) -> Columns:
        """An ellipse on the logit scale, as an outline in ROC space."""
        model = self.joint()
        if isinstance(model, Undefined) or model.is_singular:
            return {}
        covariance = model.uncertainty + model.between if of_new_study else model.uncertainty
        df = int(np.count_nonzero(self.studies.totals, axis=0).min()) - 2
        # Twice the quantile of F(2, df), which has this closed form.
        radius = math.sqrt(df * ((1 - level) ** (-2 / df) - 1))
        turns = np.linspace(0, math.tau, _OUTLINE_POINTS, endpoint=False)
        circle: Floats = radius * np.array([np.cos(turns), np.sin(turns)])
        sensitivity, specificity = expit(
            model.mean[:, None] + np.linalg.cholesky(covariance) @ circle
        )
        return {"x": 1 - specificity, "y": sensitivity}


def _obstacle(studies: Studies, name: str) -> Undefined | None:
    """Why the likelihood has no maximum in this measure, or too few studies to find one."""
    at = list(MEASURES).index(name)
    correct, totals = studies.correct[:, at], studies.totals[:, at]
    if np.count_nonzero(totals) < FEWEST_STUDIES:
        which = "" if len(totals) < FEWEST_STUDIES else f" with {MEASURES[name]}"
        return Undefined(f"the model needs at least {FEWEST_STUDIES} studies{which}")
    if ((correct > 0) & (correct < totals)).any():
        return None
    ends = {"0%": (correct < totals).any(), "100%": correct.any()}
    found = " or ".join(end for end, occurs in ends.items() if occurs)
    return Undefined(f"every study has a {name} of {found}, which the model cannot fit")


def _sd(variance: float) -> float:
    return math.sqrt(variance) if variance >= NEGLIGIBLE_SD**2 else 0.0


def _add_prediction(findings: Findings, name: str, limits: Interval | Undefined) -> None:
    for side in ("low", "high"):
        limit = limits if isinstance(limits, Undefined) else getattr(limits, side)
        findings.add(f"prediction.{name}.{side}", limit, "proportion")
