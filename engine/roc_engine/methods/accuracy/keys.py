"""Keys of `method: accuracy`."""

from typing import Annotated

from roc_engine.authoring import (
    DEFAULT_SEED,
    ClusterInterval,
    Count,
    InputError,
    Keys,
    Level,
    Prevalence,
    Proportions,
    Resamples,
    Seed,
    YesNoKeys,
    about,
    fields,
    refuse_with_cluster,
)


class TwoByTwo(Keys, frozen=True, kw_only=True):
    """The four counts of a yes/no test."""

    tp: Annotated[Count, about("Cases that test positive.")]
    fp: Annotated[Count, about("Controls that test positive.")]
    fn: Annotated[Count, about("Cases that test negative.")]
    tn: Annotated[Count, about("Controls that test negative.")]

    def __post_init__(self) -> None:
        if not (self.tp + self.fn and self.fp + self.tn):
            raise InputError("`table` needs a case (`tp` or `fn`) and a control (`fp` or `tn`).")
        if max(self.tp, self.fp, self.fn, self.tn) > 10**9:
            raise InputError("a count in `table` is past the limit of 10⁹.")


class AccuracyKeys(YesNoKeys, frozen=True, kw_only=True):
    """The accuracy of a yes/no test."""

    table: Annotated[TwoByTwo | None, about("The four counts, instead of rows.")] = None
    level: Level = 0.95
    proportions: Proportions = "auto"
    cluster_interval: ClusterInterval = "design-effect"
    prevalence: Prevalence = None
    resamples: Resamples = 2000
    seed: Seed = DEFAULT_SEED

    def __post_init__(self) -> None:
        refuse_with_cluster(self.cluster, proportions=self.proportions == "exact")
        if self.table is None:
            if self.test is None:
                raise InputError("`method: accuracy` needs a `test` column or a `table` of counts.")
            super().__post_init__()
            return
        for key, field in fields(YesNoKeys).items():
            if getattr(self, key) is not field.default and key not in ("publish", "missing"):
                raise InputError(f"`table` gives the counts itself. Remove `{key}`.", key)
