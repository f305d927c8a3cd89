"""Declare the keys of `method: calibration`."""

from typing import Annotated

from msgspec import Meta

from roc_engine.authoring import Level, Proportions, StudyKeys, about

FEWEST_IN_BIN = 5  # so that no bin shows one person's risk


class CalibrationKeys(StudyKeys, frozen=True, kw_only=True):
    """Whether predicted risks match the outcomes. Each score is a probability of being a case."""

    bins: Annotated[
        int,
        Meta(ge=1, le=100),
        about("How many bins of about equal size. Ties and small samples leave fewer."),
    ] = 10
    robust: Annotated[
        bool,
        about(
            "Whether intervals allow for a slope other than 1, and for few clusters. "
            "`false` gives plain Wald intervals."
        ),
    ] = True
    proportions: Proportions = "auto"
    level: Level = 0.95
