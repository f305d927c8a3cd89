"""Declare the keys of `method: readers`."""

from typing import Annotated, ClassVar, Literal

from msgspec import field

from roc_engine.authoring import (
    CRITERIA,
    InputError,
    Label,
    Level,
    SampleKeys,
    Score,
    about,
    column,
    identifiers,
    suggestion,
)

_WITHOUT_READERS = ("dataset", "simulate", "counts", "cases", "controls", "weight")


class ReadersKeys(SampleKeys, frozen=True, kw_only=True):
    """Several readers who each score subjects in every modality, one reading in each row."""

    takes_weights: ClassVar[bool] = False
    ranks_scores: ClassVar[bool] = True

    reader: Annotated[str, column("The column that says who read.", "label")]
    modality: Annotated[
        str, column("The column that says how the subject was read, such as CT or MRI.", "label")
    ]
    subject: Annotated[str, column("The column that says who or what was read.", "id")]
    cutoffs: Annotated[
        dict[str, Score | Label],
        about("Name to the score or rating from which a reading is positive, such as `recall: 3`."),
    ] = field(default_factory=dict)
    chosen: Annotated[
        list[str],
        about(
            "Names the cut-offs that were chosen from these data, so that the page warns of it. "
            "A reference to another block sets it for you."
        ),
    ] = field(default_factory=list)
    covariance: Annotated[
        Literal["jackknife", "delong"],
        about("How the covariances of the readers' accuracies are estimated."),
    ] = "jackknife"
    interval: Annotated[
        Literal["auto", "wald"],
        about("For AUCs and mean rates. `auto` holds near 1 too; `wald` is always symmetric."),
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
        for name in self.chosen:
            if name not in self.cutoffs:
                message = f"there is no cut-off `{name}`. {suggestion(name, self.cutoffs)}"
                raise InputError(message, "chosen")
        for name, cutoff in self.cutoffs.items():
            if cutoff in CRITERIA:
                raise InputError(
                    "a reader study chooses no cut-off, as each reader would have another. Give "
                    "the score or rating from which a reading is positive.",
                    "cutoffs",
                    name,
                )

    @property
    def named_cutoffs(self) -> dict[str, Score | Label]:
        names = identifiers(self.cutoffs, "cutoffs", "Rename the cut-off.")
        return dict(zip(names, self.cutoffs.values(), strict=True))
