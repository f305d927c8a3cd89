"""Derive the summary accuracy, its ratios and its regions from the fitted model."""

import math
from functools import reduce

import numpy as np
from msgspec import Struct, structs

from roc_engine.authoring import Columns, Findings, Interval, Undefined
from roc_engine.methods.meta_analysis.fitting import NEGLIGIBLE_SD, NO_FIT, StudiesFit, fit
from roc_engine.methods.meta_analysis.quadrature import fit_alone
from roc_engine.methods.meta_analysis.studies import StudyTables
from roc_engine.stats.distributions import critical_t
from roc_engine.stats.intervals import expit
from roc_engine.stats.ranking import Floats

MEASURES = {"sensitivity": "cases", "specificity": "controls"}
FEWEST_STUDIES = 3
# Laplace's approximation is poor once SD × the share of studies at 0% or 100% passes this.
_SPARSE_FROM = 1.5
_OUTLINE_POINTS = 200
_ERRORS = ("false negatives", "false positives")
# The errors whose rate, as it nears 0, takes each ratio to 0 or to infinity.
_RESTS_ON = {"lr_positive": _ERRORS[1:], "lr_negative": _ERRORS[:1], "odds_ratio": _ERRORS}
_APART = Undefined("the studies are too sparse to fit sensitivity and specificity together")


class StudiesSummary(Struct, frozen=True):
    """The fitted model of the studies, and what it lacks."""

    studies: StudyTables
    fitted: list[str]  # the measures that `model` has, in its order
    model: StudiesFit | None
    lacking: dict[str, Undefined]  # why each of the others is not in it
    sparse: list[str] = []  # the measures that were fitted alone by quadrature
    uses_t: bool = False

    @classmethod
    def of(cls, studies: StudyTables, interval: str) -> "StudiesSummary":
        """Fit the measures together or, if one is sparse or cannot be fitted, each alone."""
        lacking = {name: why for name in MEASURES if (why := _obstacle(studies, name))}
        fitted = [name for name in MEASURES if name not in lacking]
        if not fitted:
            return cls(studies, [], None, lacking)
        model = fit(studies.correct, studies.totals, np.isin(list(MEASURES), fitted))
        sds = [math.inf] * 2 if isinstance(model, Undefined) else model.between.diagonal() ** 0.5
        sparse = [
            name for name, sd in zip(fitted, sds, strict=False) if _is_sparse(studies, name, sd)
        ]
        if sparse:
            model = _fit_apart(studies, fitted, sparse)
        if isinstance(model, Undefined):
            return cls(studies, [], None, dict.fromkeys(fitted, model) | lacking)
        if interval == "t":
            # Maximum likelihood divides the spread between k studies by k, where k − 1 is unbiased.
            counts = np.array([_count(studies, name) for name in fitted], float)
            scales = (counts * (counts - 1)) ** -0.5
            widened = model.uncertainty + model.between * np.outer(scales, scales)
            model = structs.replace(model, uncertainty=widened)
        return cls(studies, fitted, model, lacking, sparse, interval == "t")

    @property
    def is_at_boundary(self) -> bool:
        return self.model is not None and self.model.is_singular

    def joint(self) -> StudiesFit | Undefined:
        """Return the model of both measures, or why there is none."""
        if self.model is None or self.lacking:
            return next(iter(self.lacking.values()))
        return self.model

    def critical(self, level: float, *names: str) -> float:
        """Return how many standard errors the interval of these measures reaches."""
        df = min(_count(self.studies, name) for name in names) - 1
        return critical_t(level, df if self.uses_t else math.inf)

    def add_measure(self, findings: Findings, name: str, level: float) -> None:
        """Add one measure's summary, its SD between studies and its prediction interval."""
        if self.model is None or name in self.lacking:
            why = self.lacking[name]
            findings.estimate(name, why, why, "proportion")
            findings.estimate(f"logit.{name}", why, why, se=True)
            findings.add(f"sd.{name}", why, "number")
            _add_prediction(findings, name, why)
            return
        at = self.fitted.index(name)
        mean, between = self.model.mean[at], self.model.between[at, at]
        se = math.sqrt(self.model.uncertainty[at, at])
        margin = self.critical(level, name) * se
        logits = Interval(mean - margin, mean + margin, se)
        low, high = expit(np.array(logits[:2])).tolist()
        findings.estimate(name, float(expit(mean)), Interval(low, high), "proportion")
        findings.estimate(f"logit.{name}", mean, logits, se=True)
        findings.add(f"sd.{name}", _sd(between), "number")
        if self.is_at_boundary:
            _add_prediction(findings, name, Undefined("the fit is at a boundary"))
            return
        spread = math.sqrt(between + self.model.uncertainty[at, at])
        reach = critical_t(level, _count(self.studies, name) - 2) * spread
        _add_prediction(findings, name, Interval(*expit(mean + np.array([-reach, reach])).tolist()))

    def correlation(self) -> float | Undefined:
        if isinstance(model := self.joint(), Undefined):
            return model
        if self.sparse:
            return _APART
        sds = list(map(_sd, model.between.diagonal()))
        if not all(sds):
            return Undefined("an SD between studies is 0")
        correlation = float(model.between[0, 1]) / math.prod(sds)
        return math.copysign(1, correlation) if model.is_singular else correlation

    def add_ratios(self, findings: Findings, level: float) -> None:
        """Add the ratios at the summary point, by the delta method on the log scale."""
        if isinstance(model := self.joint(), Undefined):
            for name in _RESTS_ON:
                findings.estimate(name, model, model)
            return
        (found, cleared), (missed, alarmed) = expit(model.mean), expit(-model.mean)
        ratios = {
            "lr_positive": (found / alarmed, np.array([missed, cleared])),
            "lr_negative": (missed / cleared, np.array([-found, -alarmed])),
            "odds_ratio": (math.exp(model.mean.sum()), np.ones(2)),
        }
        critical = self.critical(level, *MEASURES)
        errors = self.studies.totals.sum(axis=0) * [missed, alarmed]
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
        model = self.joint()
        if isinstance(model, Undefined) or model.is_singular:
            return {}
        df = min(_count(self.studies, name) for name in MEASURES) - 2
        covariance = model.uncertainty + model.between if of_new_study else model.uncertainty
        if self.uses_t:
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


def _count(studies: StudyTables, name: str) -> int:
    """Count the studies that have anyone to estimate this measure from."""
    return int(np.count_nonzero(studies.totals[:, list(MEASURES).index(name)]))


def _is_sparse(studies: StudyTables, name: str, sd: float) -> bool:
    """Tell whether Laplace's approximation, which gave this SD, is too poor for the measure."""
    at = list(MEASURES).index(name)
    correct, totals = studies.correct[:, at], studies.totals[:, at]
    share = 1 - np.count_nonzero((correct > 0) & (correct < totals)) / _count(studies, name)
    return bool(share and share * sd > _SPARSE_FROM)


def _fit_apart(
    studies: StudyTables, fitted: list[str], sparse: list[str]
) -> StudiesFit | Undefined:
    """Fit each measure alone, the sparse ones by quadrature."""
    found = [
        fit_alone(studies.correct[:, at], studies.totals[:, at])
        if name in sparse
        else fit(studies.correct, studies.totals, np.arange(2) == at)
        for at, name in enumerate(MEASURES)
        if name in fitted
    ]
    models = [model for model in found if isinstance(model, StudiesFit)]
    return reduce(StudiesFit.beside, models) if len(models) == len(found) else NO_FIT


def _obstacle(studies: StudyTables, name: str) -> Undefined | None:
    """Say why the likelihood has no maximum in this measure, or too few studies to find one."""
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
