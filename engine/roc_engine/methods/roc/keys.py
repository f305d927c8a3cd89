"""Keys of `method: roc`."""

from typing import Annotated, ClassVar, Literal

from msgspec import field

from roc_engine.authoring import (
    DEFAULT_SEED,
    ClusterInterval,
    Curve,
    Indeterminate,
    InputError,
    Keys,
    Label,
    Level,
    Margin,
    Margins,
    OneRule,
    Prevalence,
    Proportion,
    Proportions,
    Resamples,
    Rule,
    SampledInStratum,
    SamplingWeight,
    Score,
    Seed,
    StrataColumn,
    StudyKeys,
    SubgroupColumns,
    SubgroupOrder,
    VerificationChoice,
    about,
    aliases,
    as_rule,
    check_subgroup_order,
    check_weighting,
    column,
    refuse_with_cluster,
    score_name,
)

MOST_THRESHOLDS = 1000  # rows in the table of thresholds


class Partial(Keys, frozen=True, kw_only=True):
    """The range of a partial AUC, on one of the two axes."""

    specificity: Annotated[tuple[Proportion, Proportion] | None, about("From, to.")] = None
    sensitivity: Annotated[tuple[Proportion, Proportion] | None, about("From, to.")] = None

    def __post_init__(self) -> None:
        if (self.specificity is None) == (self.sensitivity is None):
            raise InputError("`partial` takes exactly one of `specificity` and `sensitivity`.")
        if self.range[0] == self.range[1]:
            raise InputError("the range of `partial` is empty. Give two different limits.")

    @property
    def axis(self) -> str:
        return "specificity" if self.specificity else "sensitivity"

    @property
    def range(self) -> tuple[float, float]:
        limits = getattr(self, self.axis)
        return min(limits), max(limits)


class RocKeys(StudyKeys, frozen=True, kw_only=True):
    """ROC curves, their AUCs, cut-offs and comparisons."""

    imputed_sets: ClassVar[str] = "pooled"
    ranks_scores: ClassVar[bool] = True

    indeterminate: Indeterminate = None
    adjust: Annotated[
        str | list[str] | None,
        column("Adds the curve and the AUC adjusted for these covariates.", "number or label"),
    ] = None
    sampling_weight: SamplingWeight = None
    strata: StrataColumn = None
    sampled_in_stratum: SampledInStratum = None
    verification: VerificationChoice = None
    level: Level = 0.95
    interval: Annotated[
        Literal["auto", "delong", "logit", "hanley-mcneil", "bootstrap"],
        about("The interval for the AUC. `auto` is DeLong's, unless that would be too narrow."),
    ] = "auto"
    proportions: Proportions = "auto"
    cluster_interval: ClusterInterval = "design-effect"
    cutoffs: Annotated[
        dict[str, OneRule | dict[str, OneRule]],
        about("Name to rule, or name to one rule for each curve."),
    ] = field(default_factory=lambda: {"youden": "youden"})
    prevalence: Prevalence = None
    partial: Annotated[Partial | None, about("Adds the partial AUC over this range.")] = None
    band: Annotated[
        bool | Literal["pointwise", "simultaneous"],
        about(
            "Adds a confidence band. `true` is `pointwise`, which holds at any one specificity. "
            "`simultaneous` holds for the whole curve."
        ),
    ] = False
    optimism: Annotated[
        bool | Literal["quick", "bootstrap", "cross-validation"] | None,
        about(
            "Corrects the figures at chosen cut-offs, and their comparisons. `true` is the "
            "bootstrap, and `quick` a short one, which a page that prints a cut-off gets unasked."
        ),
    ] = None
    smooth: Annotated[
        bool | Literal["binormal", "maximum-likelihood"],
        about("Adds the binormal curve; `true` and `binormal` fit it by least squares."),
    ] = False
    bands: Annotated[
        list[Score | Label] | dict[str, list[Score | Label]] | None,
        about("Adds likelihood ratios for the bands between these scores, for all curves or each."),
    ] = None
    folds: Annotated[
        str | None,
        column("A column of cross-validation folds. The AUC is then the folds' mean.", "label"),
    ] = None
    subgroups: SubgroupColumns = None
    subgroup_order: SubgroupOrder = field(default_factory=dict)
    permutation: Annotated[
        bool, about("Adds Venkatraman's permutation test of two whole curves, for each pair.")
    ] = False
    margin: Margin = None
    resamples: Resamples = 2000
    seed: Seed = DEFAULT_SEED

    def __post_init__(self) -> None:
        super().__post_init__()
        check_weighting(self)
        self.refuse_unsound(self.cluster)
        check_subgroup_order(self.subgroups, self.subgroup_order)
        if isinstance(self.adjust, list) and not self.adjust:
            raise InputError("`adjust` needs at least one column.", "adjust")
        if isinstance(self.margin, Margins) and not self.cutoffs:
            for rate in ("sensitivity", "specificity"):
                if getattr(self.margin, rate):
                    raise InputError(f"a margin for {rate} needs `cutoffs`.", "margin", rate)
        if self.folds is not None:
            self._refuse_with_folds()

    def _refuse_with_folds(self) -> None:
        unfit = {
            "interval": self.interval not in ("auto", "delong", "logit"),
            "missing": self.missing == "pairwise",
            "subgroups": self.subgroups is not None,
            "adjust": self.adjust is not None,
            "indeterminate": self.indeterminate is not None,
            "optimism": self.optimism not in (None, False, "quick"),
        }
        pooling = ("partial", "band", "smooth", "permutation")
        for key, is_unfit in (unfit | {key: getattr(self, key) for key in pooling}).items():
            if is_unfit:
                raise InputError(
                    f"this `{key}` is not worked out over folds. "
                    "Remove it, or remove `folds` to pool the predictions.",
                    key,
                )

    def refuse_unsound(self, cluster: object) -> None:
        refuse_with_cluster(
            cluster,
            interval=self.interval == "hanley-mcneil",
            proportions=self.proportions == "exact",
            permutation=self.permutation,
            smooth=self.smooth == "maximum-likelihood",
        )

    def bands_for(self, curve: Curve) -> list[Score | str]:
        """Return the limits of one curve's bands, if it has any."""
        if not isinstance(self.bands, dict):
            return self.bands or []
        return next((self.bands[name] for name in aliases(curve) if name in self.bands), [])

    def rule_for(self, cutoff: str, curve: Curve) -> Rule | None:
        """Return the rule that a cut-off has for one curve, if it has one."""
        rules = self.cutoffs[cutoff]
        if not isinstance(rules, dict):
            return as_rule(rules)
        own = next((rules[name] for name in aliases(curve) if name in rules), None)
        return None if own is None else as_rule(own)

    @property
    def chooses_cutoff(self) -> bool:
        """Tell whether any cut-off is chosen by a rule."""
        given = self.cutoffs.values()
        rules = (
            rule for own in given for rule in (own.values() if isinstance(own, dict) else [own])
        )
        return any(as_rule(rule).value is None for rule in rules)

    def chooser(self, cutoff: str, curve: Curve, curves: list[Curve]) -> Curve:
        """Return the curve on which this one's cut-off is chosen, which `chosen_in` can set."""
        rule = self.rule_for(cutoff, curve)
        source = rule.chosen_in if rule else None
        same_score = (other for other in curves if score_name(other) == score_name(curve))
        return next((other for other in same_score if source in aliases(other)), curve)
