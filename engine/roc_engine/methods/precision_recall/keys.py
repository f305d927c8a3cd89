"""Declare the keys of `method: precision-recall`."""

from typing import Annotated, ClassVar

from roc_engine.authoring import (
    DEFAULT_SEED,
    Level,
    Probability,
    Resamples,
    Seed,
    StudyKeys,
    VerifiedOnly,
    about,
    refuse_partial,
)


class PrecisionRecallKeys(StudyKeys, frozen=True, kw_only=True):
    """Precision-recall curves and their average precision."""

    imputed_sets: ClassVar[str] = "pooled"
    ranks_scores: ClassVar[bool] = True

    prevalence: Annotated[
        Probability | None, about("The prevalence for precision, instead of the sample's.")
    ] = None
    verification: VerifiedOnly = None
    level: Level = 0.95
    resamples: Resamples = 2000
    seed: Seed = DEFAULT_SEED

    def __post_init__(self) -> None:
        super().__post_init__()
        refuse_partial(self.verification)
