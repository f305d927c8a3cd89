"""The phrases that an ROC analysis' tables, figure and paragraph share."""

import re
from functools import cached_property

from msgspec import Struct

from roc_docs_plugin.api import (
    Subject,
    auc_method_words,
    by_label,
    capitalized,
    constant,
    grouping,
    joined,
    measures,
    percent,
    reporting,
    weighting,
    worded,
)
from roc_engine.authoring import CRITERIA, ORIGINS, Curve, Rule, identifier
from roc_engine.methods.roc.keys import RocKeys

Analysis = Subject[RocKeys]

# A name that only repeats the kind of rule, perhaps with a number, tells a reader nothing.
_PLAIN_NAME = re.compile(r"(youden|closest|cutoff|cost|sensitivity|specificity)[_\d]*")
# Nor does a short name, such as `from5` or `sens`. Whole words do: `rule_out`, `manufacturer`.
_WORDS = re.compile(r".* .*|[^\W\d]{5,}")


class Cut(Struct, frozen=True, dict=True):
    """One cut-off on one curve."""

    analysis: Analysis
    curve: Curve
    name: str
    rule: Rule

    @cached_property
    def prefix(self) -> str:
        return f"{self.curve.prefix}at.{identifier(self.name)}."

    @property
    def exists(self) -> bool:
        return self.analysis.record.values[f"{self.prefix}tp"].value is not None

    @property
    def score(self) -> float:
        """Return the threshold on the axis of scores, where a grade has its place."""
        name = f"{self.prefix}threshold"
        if self.curve.levels:
            return self.curve.levels.index(self.analysis.text(name)) + 1
        return self.analysis.number(name) or 0.0

    @property
    def printed_score(self) -> float:
        text = self.analysis.record.values[f"{self.prefix}threshold"].text
        return float(text) if text and "∞" not in text else self.score

    @property
    def is_halfway(self) -> bool:
        """Tell whether it prints as its midpoint, as only one chosen on this curve can."""
        if self.analysis.table.threshold != "midpoint" or f"{self.prefix}ties" not in self.analysis:
            return False
        midpoint = self.analysis.record.values[f"{self.prefix}midpoint"]
        return midpoint.value is not None or midpoint.is_unprinted

    @cached_property
    def condition(self) -> str:
        """Write the positive side of the cut-off, such as `≥ 13.5 ng/mL`."""
        text = self.analysis.text(self.prefix + ("midpoint" if self.is_halfway else "threshold"))
        return condition(self.analysis, self.curve, text) if self.exists else text

    @property
    def origin(self) -> str:
        origin = self.analysis.text(f"{self.prefix}origin")
        if origin == "carried" and self.rule.chosen_in:
            curve = self.analysis.keys.chooser(self.name, self.curve, self.analysis.curves)
            return f"carried from {grouping.group(self.analysis, curve)}"
        return ORIGINS[origin]

    @property
    def is_chosen(self) -> bool:
        return self.analysis.text(f"{self.prefix}origin") == "chosen"

    @property
    def is_corrected(self) -> bool:
        name = f"{self.prefix}corrected.youden"
        return self.exists and name in self.analysis

    def uncorrected(self, where: str = "") -> list[str]:
        """Give the rates without the correction for partial verification, if there is one."""
        names = [f"at.{identifier(self.name)}.{rate}" for rate in ("sensitivity", "specificity")]
        return weighting.uncorrected(self.analysis, self.curve.prefix, names, where)

    @property
    def title(self) -> str:
        """Name it for the reader: by the author's name or else its rule, if it has either."""
        rule = self.rule
        if _WORDS.fullmatch(self.name) and not _PLAIN_NAME.fullmatch(self.name):
            return self.name.replace("_", " ")
        if rule.sensitivity is not None:
            return f"sensitivity of at least {percent(rule.sensitivity)}"
        if rule.specificity is not None:
            return f"specificity of at least {percent(rule.specificity)}"
        if rule.miss_cost is not None:
            return f"a miss costs {_false_alarms(rule.miss_cost)}"
        return self.criterion

    @property
    def criterion(self) -> str:
        """Say what the rule looks for, or nothing for a given value."""
        rule = self.rule
        if rule.rule:
            return CRITERIA[rule.rule]
        if rule.sensitivity is not None:
            return f"highest specificity at a sensitivity of at least {percent(rule.sensitivity)}"
        if rule.specificity is not None:
            return f"highest sensitivity at a specificity of at least {percent(rule.specificity)}"
        if rule.miss_cost is None:
            return ""
        prevalence = rule.prevalence or self.analysis.keys.prevalence
        whose = "estimated" if weighting.is_weighted(self.analysis) else "sample's"
        at = f"a prevalence of {percent(prevalence)}" if prevalence else f"the {whose} prevalence"
        return f"lowest cost at {at} if a miss costs {_false_alarms(rule.miss_cost)}"


def cuts(analysis: Analysis, curve: Curve | None = None) -> list[Cut]:
    return [
        Cut(analysis, own, name, rule)
        for own in ([curve] if curve else analysis.curves)
        for name in analysis.keys.cutoffs
        if (rule := analysis.keys.rule_for(name, own))
    ]


def direction(analysis: Analysis, curve: Curve) -> str:
    return analysis.text(f"{curve.prefix}direction")


def condition(analysis: Analysis, curve: Curve, threshold: str) -> str:
    sign = "≥" if direction(analysis, curve) == "higher" else "≤"
    return worded(f"{sign}\xa0{threshold} {unit(analysis, curve)}".strip(), threshold)


def unit(analysis: Analysis, curve: Curve) -> str:
    """Return the column's own unit, or else the marker's, which need not fit several scores."""
    shared = None if grouping.has_several_scores(analysis) else analysis.labels.unit
    return "" if curve.levels else analysis.score_unit(curve) or shared or ""


def directions(analysis: Analysis) -> str:
    by_direction: dict[str, list[str]] = {}
    for curve in analysis.curves:
        label = grouping.mention(analysis, curve)
        by_direction.setdefault(direction(analysis, curve), []).append(label)
    if len(by_direction) == 1:
        return f"{next(iter(by_direction)).capitalize()} values counted as positive."
    ways = [f"{way} values for {joined(labels)}" for way, labels in by_direction.items()]
    return f"{capitalized(' and '.join(ways))} counted as positive."


def clipping(analysis: Analysis, curve: Curve) -> str:
    """Say `interval capped at 1`, if the AUC's was."""
    found = (note for note in analysis.record.notes if note.severity == "warning")
    if not any(note.code == "clipped" and (note.curve or "") == curve.name for note in found):
        return ""
    limits = {"0": analysis.number(f"{curve.prefix}auc.low")}
    limits["1"] = analysis.number(f"{curve.prefix}auc.high")
    return f"interval capped at {joined([end for end, at in limits.items() if at == int(end)])}"


def bootstrap(analysis: Analysis, curve: Curve, count: str = "") -> str:
    """Describe the resamples: the block's, or `count` of them."""
    count = count or constant(analysis.keys.resamples)
    if f"{curve.prefix}clusters" in analysis:
        return f"{count} bootstrap resamples of whole clusters"
    return f"{count} bootstrap resamples stratified by outcome"


def used(analysis: Analysis, name: str) -> str:
    """Return the method that the default `interval` picked, or nothing under another."""
    return analysis.text(name) if analysis.keys.interval == "auto" else ""


def auc_method(analysis: Analysis, curve: Curve, prefix: str | None = None) -> str:
    """Name the method of the curve's interval, or of the one under `prefix`, after "by"."""
    method = used(analysis, f"{prefix or curve.prefix}auc.method") or analysis.keys.interval
    if method == "bootstrap":
        return f"percentiles of {bootstrap(analysis, curve)}"
    if weighting.is_weighted(analysis):
        return auc_method_words(method, weighting.variance(analysis))
    clustered = f"{curve.prefix}clusters" in analysis
    variance = "Obuchowski's method for clustered data" if clustered else "DeLong's method"
    if analysis.keys.folds:
        variance = "LeDell's method for clustered data" if clustered else "LeDell's method"
        if used(analysis, f"{curve.prefix}auc.variance") == "nadeau-bengio":
            variance += " with Nadeau and Bengio's correction"
    on_t = " (with Student's t)" if clustered and analysis.keys.interval == "auto" else ""
    return auc_method_words(method, variance) + on_t


def _false_alarms(cost: float) -> str:
    return "1 false alarm" if cost == 1 else f"{constant(cost)} false alarms"


def auc_methods(analysis: Analysis) -> str:
    """Name each curve's method, after "by"."""
    curves = analysis.curves
    return by_label({grouping.mention(analysis, c): auc_method(analysis, c) for c in curves})


def auc_tests(analysis: Analysis) -> str:
    """Name each curve's test against 0.5, after "from"."""

    def test(curve: Curve) -> str:
        if analysis.keys.folds and analysis.keys.interval == "auto":
            return "a Wald test with Nadeau and Bengio's correction"
        if used(analysis, f"{curve.prefix}auc.test") == "logit":
            return "a Wald test on the logit scale"
        is_wald = analysis.keys.folds or f"{curve.prefix}clusters" in analysis
        return "a Wald test" if is_wald else "the Mann-Whitney test"

    return by_label({grouping.mention(analysis, c): test(c) for c in analysis.curves}, "from")


def partial_methods(analysis: Analysis) -> str:
    """Name each curve's interval for the partial AUC, after "by"."""

    def method(curve: Curve) -> str:
        resampled = f"percentiles of {bootstrap(analysis, curve)}"
        if used(analysis, f"{curve.prefix}partial_auc.method") == "bootstrap-newcombe":
            return f"the outer limits of Newcombe's score method and {resampled}"
        return resampled

    return by_label({grouping.mention(analysis, c): method(c) for c in analysis.curves})


def folds(analysis: Analysis) -> str:
    """Describe the folds, as in `10 cross-validation folds`."""
    counts = {analysis.text(f"{curve.prefix}folds") for curve in analysis.curves}
    return f"{counts.pop() if len(counts) == 1 else 'the'} cross-validation folds"


def pooled_cutoffs(analysis: Analysis) -> list[str]:
    return ["Cut-offs apply to all folds together."] if analysis.keys.folds else []


def binormal_method(analysis: Analysis) -> str:
    """Complete "fitted by …"."""
    if analysis.keys.smooth == "maximum-likelihood":
        return "maximum likelihood, with the AUC's interval by the delta method on the probit scale"
    resamples = bootstrap(analysis, analysis.curves[0])
    return f"least squares, with the AUC's interval from percentiles of {resamples}"


def partial_range(analysis: Analysis) -> str:
    partial = analysis.keys.partial
    assert partial is not None
    return f"{partial.axis} {percent(partial.range[0])} to {percent(partial.range[1])}"


def optimism_method(analysis: Analysis, curve: Curve) -> str:
    if analysis.keys.optimism == "cross-validation":
        return "10-fold cross-validation with many splits"
    return repeats(analysis, curve)


def repeats(analysis: Analysis, curve: Curve) -> str:
    """Describe the resamples in which a cut-off was chosen again."""
    is_quick = analysis.keys.optimism == "quick"
    count = analysis.text(f"{curve.prefix}optimism.resamples") if is_quick else ""
    return bootstrap(analysis, curve, count)


def corrections(cuts: list[Cut]) -> list[str]:
    """Give the corrected rates, for an output that has no other place for them."""

    def sentence(cut: Cut) -> str:
        opening = reporting.lead_in(cut.analysis, cut.curve)
        rates = measures.rates_words(cut.analysis, f"{cut.prefix}corrected.")
        return capitalized(
            f"{opening}corrected for choosing {cut.condition} from these data, {rates}."
        )

    return [sentence(cut) for cut in cuts if cut.is_corrected]
