"""Declare the keys of `method: calibration`."""

from typing import Annotated

from msgspec import Meta, field

from roc_engine.authoring import (
    Level,
    Proportions,
    RiskKeys,
    SampledInStratum,
    SamplingWeight,
    StrataColumn,
    SubgroupColumns,
    SubgroupOrder,
    about,
    check_subgroup_order,
    check_weighting,
)

FEWEST_IN_BIN = 5  # so that no bin shows one person's risk


class CalibrationKeys(RiskKeys, frozen=True, kw_only=True):
    """Whether predicted risks match the outcomes. Each score is a probability of being a case."""

    bins: Annotated[
        int,
        Meta(ge=1, le=100),
        about("How many bins of about equal size. Ties and small samples leave fewer."),
    ] = 10
    robust: Annotated[
        bool,
        about(
            "Whether intervals allow for a slope other than 1, and for few clusters or events. "
            "`false` gives plain Wald intervals."
        ),
    ] = True
    proportions: Proportions = "auto"
    subgroups: SubgroupColumns = None
    subgroup_order: SubgroupOrder = field(default_factory=dict)
    sampling_weight: SamplingWeight = None
    strata: StrataColumn = None
    sampled_in_stratum: SampledInStratum = None
    level: Level = 0.95

    def __post_init__(self) -> None:
        super().__post_init__()
        check_weighting(self)
        check_subgroup_order(self.subgroups, self.subgroup_order)
