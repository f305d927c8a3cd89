"""Declare the keys of `method: decision-curve`."""

from decimal import Decimal
from typing import Annotated

from msgspec import Meta, field

from roc_engine.authoring import (
    InputError,
    Level,
    Probability,
    RiskKeys,
    SampledInStratum,
    SamplingWeight,
    StrataColumn,
    VerifiedOnly,
    about,
    check_weighting,
    named_numbers,
    refuse_partial,
)

Threshold = Annotated[float, Meta(ge=1e-9, lt=1)]
Bound = Annotated[float, Meta(ge=0, lt=1)]


class DecisionCurveKeys(RiskKeys, frozen=True, kw_only=True):
    """The net benefit of treating by predicted risk, against treating all and treating none."""

    thresholds: Annotated[
        list[Threshold] | dict[str, Threshold] | Threshold,
        about(
            "The risks from which treating is worthwhile: name to risk, or a list, "
            "in which 0.25 is named `25` and 0.075 `7_5`."
        ),
    ] = field(default_factory=lambda: [0.05, 0.1, 0.2, 0.3, 0.5])
    range: Annotated[
        tuple[Bound, Bound] | None,
        about("The thresholds that the figure spans. Default from 0 to past the highest one."),
    ] = None
    prevalence: Annotated[
        Probability | None,
        about("The population's prevalence, if cases and controls were sampled separately."),
    ] = None
    sampling_weight: SamplingWeight = None
    strata: StrataColumn = None
    sampled_in_stratum: SampledInStratum = None
    verification: VerifiedOnly = None
    level: Level = 0.95

    def __post_init__(self) -> None:
        super().__post_init__()
        refuse_partial(self.verification)
        check_weighting(self)
        if not self.named_thresholds:
            raise InputError("`thresholds` needs at least one risk.", "thresholds")
        if self.prevalence and self.time is not None:
            raise InputError(
                "`prevalence` is for cases and controls that were sampled separately, and `time` "
                "for a cohort. Keep one.",
                "prevalence",
            )
        if self.prevalence and self.sampling_weight is not None:
            message = "`sampling_weight` gives the population's prevalence. Remove `prevalence`."
            raise InputError(message, "prevalence")
        if self.range and self.range[0] == self.range[1]:
            raise InputError("`range` is empty. Give two different limits.", "range")

    @property
    def named_thresholds(self) -> dict[str, float]:
        return named_numbers(
            self.thresholds, "threshold", lambda risk: f"{Decimal(repr(risk)).scaleb(2):f}"
        )

    @property
    def span(self) -> tuple[float, float]:
        if self.range:
            return min(self.range), max(self.range)
        highest = max(self.named_thresholds.values())
        return 0.0, min(2 * highest, max(highest, min(0.99, (1 + highest) / 2)))
