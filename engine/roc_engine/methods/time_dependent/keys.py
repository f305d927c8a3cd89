"""Declare the keys of `method: time-dependent`."""

from decimal import Decimal
from typing import Annotated, ClassVar, Literal

from msgspec import field

from roc_engine.authoring import (
    CensoringModel,
    Competing,
    Direction,
    InputError,
    Label,
    Level,
    OutcomeKeys,
    Positive,
    Score,
    TimeUnit,
    about,
    column,
    identifiers,
    named_numbers,
    suggestion,
    time_words,
)

Origin = Literal["carried", "chosen"]


class TimeDependentKeys(OutcomeKeys, frozen=True, kw_only=True):
    """How well a score at the start of follow-up predicts an event, when some are censored."""

    imputed_sets: ClassVar[str] = "pooled"
    takes_risk: ClassVar[bool] = True
    ranks_scores: ClassVar[bool] = True
    OTHER_OUTCOMES: ClassVar[tuple[str, ...]] = ("negative", "competing")

    time: Annotated[
        str, column("The column of times from the score to the event or last contact.", "number")
    ]
    outcome: Annotated[str | None, column("The column of how follow-up ended.", "label")] = None
    positive: Annotated[
        Label | list[Label] | None,
        about("The outcome that means the event. Needed unless it is 0/1.", reading=True),
    ] = None
    competing: Competing = None
    negative: Annotated[
        Label | list[Label] | None,
        about("The outcomes that mean censored. Needed if there is more than one.", reading=True),
    ] = None
    score: Annotated[
        str | list[str] | dict[str, str],
        column("A column, a list of columns, or a mapping of short name to column.", "number"),
    ]
    direction: Annotated[
        Direction | list[Direction] | dict[str, Direction] | None,
        about("Which scores predict the event, for all scores or for each. Default `higher`."),
    ] = None
    horizons: Annotated[
        dict[str, Positive] | list[Positive] | Positive,
        about(
            "The times by which the event counts, in the unit of `time`: name to time, or a "
            "list, in which 5 is named `5` and 2.5 `2_5`."
        ),
    ]
    time_unit: TimeUnit = None
    cutoffs: Annotated[
        dict[str, Score | dict[str, Score]],
        about("Name to cut-off, or name to one cut-off for each score that has one."),
    ] = field(default_factory=dict)
    origins: Annotated[
        dict[str, Origin | dict[str, Origin]],
        about(
            "Says of a cut-off, for all scores or for each, that it was chosen in another sample "
            "or from these data. A reference to another block sets it for you."
        ),
    ] = field(default_factory=dict)
    censoring: CensoringModel = "auto"
    interval: Annotated[
        Literal["auto", "wald"],
        about("For the AUC, concordance and differences. `auto` holds with few events too."),
    ] = "auto"
    level: Level = 0.95

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.named_horizons:
            raise InputError("`horizons` needs at least one time.", "horizons")
        if self.competing and self.positive is None:
            raise InputError(
                "with `competing`, say with `positive` which is the event.", "competing"
            )
        for name, cutoff in self.named_cutoffs.items():
            if cutoff == {}:
                raise InputError(f"the cut-off `{name}` needs a value.", "cutoffs")
        for name in self.origins:
            if name not in self.cutoffs:
                message = f"there is no cut-off `{name}`. {suggestion(name, self.cutoffs)}"
                raise InputError(message, "origins", name)

    @property
    def named_horizons(self) -> dict[str, float]:
        """Return the horizons by name, in order of time."""
        horizons = named_numbers(
            self.horizons, "horizon", lambda time: f"{Decimal(repr(time)).normalize():f}"
        )
        return dict(sorted(horizons.items(), key=lambda named: named[1]))

    @property
    def named_cutoffs(self) -> dict[str, Score | dict[str, Score]]:
        names = identifiers(self.cutoffs, "cutoffs", "Rename the cut-off.")
        return dict(zip(names, self.cutoffs.values(), strict=True))

    def time_words(self, time: float) -> str:
        return time_words(time, self.time_unit)
