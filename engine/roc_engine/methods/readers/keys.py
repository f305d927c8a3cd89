"""Declare the keys of `method: readers`."""

from typing import Annotated, ClassVar, Literal

from roc_engine.authoring import InputError, Level, SampleKeys, about, column

_WITHOUT_READERS = ("dataset", "simulate", "counts", "cases", "controls", "weight")


class ReadersKeys(SampleKeys, frozen=True, kw_only=True):
    """Several readers who each score every subject in every modality, one reading in each row."""

    takes_weights: ClassVar[bool] = False
    ranks_scores: ClassVar[bool] = True

    reader: Annotated[str, column("The column that says who read.", "label")]
    modality: Annotated[
        str, column("The column that says how the subject was read, such as CT or MRI.", "label")
    ]
    subject: Annotated[str, column("The column that says who or what was read.", "id")]
    covariance: Annotated[
        Literal["jackknife", "delong"],
        about("How the covariances of the readers' AUCs are estimated."),
    ] = "jackknife"
    interval: Annotated[
        Literal["auto", "wald"],
        about("The intervals of the AUCs. `auto` holds near 1 too; `wald` is always symmetric."),
    ] = "auto"
    degrees_of_freedom: Annotated[
        Literal["auto", "hillis"],
        about("`auto` is Hillis's, lowered with two or three readers, for whom they are too many."),
    ] = "auto"
    level: Level = 0.95

    def __post_init__(self) -> None:
        super().__post_init__()
        for key in _WITHOUT_READERS:
            if getattr(self, key) is not None:
                raise InputError(
                    f"`{key}` has no use in a reader study, which needs `data` with one row for "
                    "each reading. Remove it.",
                    key,
                )
        if self.cluster is not None:
            raise InputError(
                "`method: readers` takes its subjects as independent, and cannot allow for "
                "clusters of them. If this column says who was read, give it as `subject`.",
                "cluster",
            )
