"""Keys of `method: accuracy`."""

from typing import Annotated, ClassVar

from msgspec import field

from roc_engine.authoring import (
    DEFAULT_SEED,
    ClusterInterval,
    Count,
    Indeterminate,
    InputError,
    Keys,
    Level,
    Margin,
    Margins,
    Prevalence,
    Proportions,
    Resamples,
    SampledInStratum,
    SamplingWeight,
    Seed,
    StrataColumn,
    SubgroupColumns,
    SubgroupOrder,
    VerificationChoice,
    YesNoKeys,
    about,
    check_subgroup_order,
    check_weighting,
    fields,
    refuse_with_cluster,
)


class IndeterminateCounts(Keys, frozen=True, kw_only=True):
    """The third row of a test's table."""

    cases: Annotated[Count, about("Cases whose result is indeterminate.")]
    controls: Annotated[Count, about("Controls whose result is indeterminate.")]


class TwoByTwo(Keys, frozen=True, kw_only=True):
    """The four counts of a yes/no test."""

    tp: Annotated[Count, about("Cases that test positive.")]
    fp: Annotated[Count, about("Controls that test positive.")]
    fn: Annotated[Count, about("Cases that test negative.")]
    tn: Annotated[Count, about("Controls that test negative.")]
    indeterminate: Annotated[
        IndeterminateCounts | None, about("Those who test neither positive nor negative.")
    ] = None

    def __post_init__(self) -> None:
        if not (self.tp + self.fn and self.fp + self.tn):
            raise InputError("`table` needs a case (`tp` or `fn`) and a control (`fp` or `tn`).")
        unclear = self.indeterminate or IndeterminateCounts(cases=0, controls=0)
        if max(self.tp, self.fp, self.fn, self.tn, unclear.cases, unclear.controls) > 10**9:
            raise InputError("a count in `table` is past the limit of 10⁹.")


class AccuracyKeys(YesNoKeys, frozen=True, kw_only=True):
    """The accuracy of a yes/no test."""

    imputed_sets: ClassVar[str] = "pooled"

    table: Annotated[TwoByTwo | None, about("The four counts, instead of rows.")] = None
    indeterminate: Indeterminate = None
    sampling_weight: SamplingWeight = None
    strata: StrataColumn = None
    sampled_in_stratum: SampledInStratum = None
    verification: VerificationChoice = None
    level: Level = 0.95
    proportions: Proportions = "auto"
    cluster_interval: ClusterInterval = "design-effect"
    prevalence: Prevalence = None
    subgroups: SubgroupColumns = None
    subgroup_order: SubgroupOrder = field(default_factory=dict)
    margin: Margin = None
    resamples: Resamples = 2000
    seed: Seed = DEFAULT_SEED

    def __post_init__(self) -> None:
        check_weighting(self)
        refuse_with_cluster(self.cluster, proportions=self.proportions == "exact")
        check_subgroup_order(self.subgroups, self.subgroup_order)
        if isinstance(self.margin, Margins) and self.margin.auc:
            raise InputError("a yes/no test has no AUC. Remove its margin.", "margin", "auc")
        if self.table is None:
            if self.test is None:
                raise InputError("`method: accuracy` needs a `test` column or a `table` of counts.")
            super().__post_init__()
            return
        if self.indeterminate is not None:
            raise InputError(
                "give the counts inside `table`, as `indeterminate: {cases: 4, controls: 12}`.",
                "indeterminate",
            )
        for key in (*fields(YesNoKeys), "subgroups"):
            is_given = getattr(self, key) is not fields(AccuracyKeys)[key].default
            if is_given and key not in ("publish", "missing"):
                raise InputError(f"`table` gives the counts itself. Remove `{key}`.", key)
