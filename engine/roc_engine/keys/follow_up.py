"""Declare the keys of an outcome that is an event by some time, and may be censored."""

from typing import Annotated, ClassVar, Literal

from msgspec import Meta

from roc_engine.errors import InputError
from roc_engine.keys.data import StudyKeys
from roc_engine.keys.declaring import Label, Positive, about, column

# When `censoring: auto` takes a Cox model. The test is lenient, since a needless model costs
# little, and a dependence that is missed is a bias.
FEWEST_FOR_COX = 10
DEPENDENCE_P = 0.1

Competing = Annotated[
    Label | list[Label] | None,
    about("The outcomes that rule the event out, such as another death.", reading=True),
]
TimeUnit = Annotated[
    Annotated[str, Meta(max_length=40)] | None,
    about("The unit of `time` in the plural, such as `days`, for tables and figures."),
]
CensoringModel = Annotated[
    Literal["auto", "kaplan-meier", "cox"],
    about(
        "The model behind the censoring weights. `auto` is a Cox model on the scores where "
        "censoring seems to depend on one, and otherwise Kaplan-Meier."
    ),
]


class FollowUpKeys(StudyKeys, frozen=True, kw_only=True):
    """Curves whose cases, if there is a `time`, are those with the event by a horizon."""

    OTHER_OUTCOMES: ClassVar[tuple[str, ...]] = ("negative", "competing")

    time: Annotated[
        str | None,
        column(
            "The column of times to the event or last contact, if some are censored. `outcome` "
            "then says how follow-up ended.",
            "number",
        ),
    ] = None
    horizon: Annotated[
        Positive | None, about("The time by which the risks predict the event.", reading=True)
    ] = None
    competing: Competing = None


class RiskKeys(FollowUpKeys, frozen=True, kw_only=True):
    """Predicted risks of an outcome, or of an event by a horizon."""

    imputed_sets: ClassVar[str] = "pooled"

    time_unit: TimeUnit = None
    censoring: CensoringModel = "auto"

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.time is not None and self.horizon is None:
            raise InputError(
                "`time` needs `horizon`: the time by which the risks predict the event.", "time"
            )
        given = {key: getattr(self, key) for key in ("horizon", "competing", "time_unit")}
        for key, value in (given | {"censoring": self.censoring != "auto"}).items():
            if value and self.time is None:
                raise InputError(f"`{key}` needs `time`: the column of follow-up times.", key)

    @property
    def horizon_words(self) -> str:
        return time_words(self.horizon or 0, self.time_unit)


def time_words(time: float, unit: str | None) -> str:
    """Word a time as `5 years`, `1 year`, or without a unit `time 5`."""
    if not unit:
        return f"time {time:.12g}"
    return f"{time:.12g} {(time == 1 and unit.removesuffix('s')) or unit}"
