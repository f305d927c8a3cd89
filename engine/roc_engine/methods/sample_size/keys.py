"""Keys of `method: sample-size`."""

from typing import Annotated

from msgspec import Meta

from roc_engine.authoring import InputError, Keys, Probability, Proportion, about

MOST_IN_GROUP = 10**12

Auc = Annotated[float, Meta(ge=0.5, lt=1)]
GroupSize = Annotated[int, Meta(ge=2, le=MOST_IN_GROUP)]


class SampleSizeKeys(Keys, frozen=True, kw_only=True):
    """The size that a study needs, or what a size achieves. It reads no data."""

    auc: Annotated[Auc | None, about("The AUC that you expect.")] = None
    against: Annotated[
        Auc | None, about("A second score's AUC, to plan for the difference of the two.")
    ] = None
    correlation: Annotated[
        Annotated[float, Meta(gt=-1, lt=1)] | None,
        about("Of the two scores within cases and within controls. Needed with `against`."),
    ] = None
    sensitivity: Annotated[Probability | None, about("The expected value, instead of `auc`.")] = (
        None
    )
    specificity: Annotated[Probability | None, about("The expected value, instead of `auc`.")] = (
        None
    )
    power: Annotated[
        Annotated[float, Meta(ge=0.5, lt=1)] | None,
        about("Finds the size with this power to tell `auc` from 0.5, or from `against`."),
    ] = None
    width: Annotated[
        Probability | None,
        about("Finds the size whose interval is this wide in all: 0.1 for ±0.05."),
    ] = None
    cases: Annotated[GroupSize | None, about("Finds the power and width with this many cases.")] = (
        None
    )
    controls: Annotated[GroupSize | None, about("How many controls go with `cases`.")] = None
    ratio: Annotated[
        Annotated[float, Meta(ge=1e-6, le=1e6)] | None, about("Controls for each case. Default 1.")
    ] = None
    prevalence: Annotated[
        Annotated[float, Meta(ge=1e-6, lt=1)] | None,
        about("The share of cases among those recruited, instead of `ratio`."),
    ] = None
    level: Annotated[
        Annotated[float, Meta(gt=0.5, lt=1)],
        about("The confidence level. The test's significance level is 1 minus this."),
    ] = 0.95
    sides: Annotated[int, Meta(ge=1, le=2), about("Whether the test has one side or two.")] = 2
    cluster_size: Annotated[
        Annotated[float, Meta(ge=1, le=1e6)] | None, about("Rows in each cluster, with `icc`.")
    ] = None
    icc: Annotated[Proportion | None, about("The correlation of two rows in one cluster.")] = None

    def __post_init__(self) -> None:
        if bool(self.auc) == bool(self.sensitivity or self.specificity):
            raise InputError(
                "`method: sample-size` needs either the `auc` that you expect, "
                "or a `sensitivity`, a `specificity` or both."
            )
        if bool(self.cases) == bool(self.power or self.width):
            raise InputError(
                "give either a `power` or a `width` to find the size for, "
                "or the `cases` to find them for."
            )
        for key, needed in _NEEDS:
            if getattr(self, key) is not None and getattr(self, needed) is None:
                raise InputError(f"`{key}` needs `{needed}` beside it.", key)
        shares = [key for key in ("controls", "ratio", "prevalence") if getattr(self, key)]
        if len(shares) > 1:
            first, second = shares[:2]
            raise InputError(f"`{first}` and `{second}` both set the controls. Keep one.", second)
        if self.power and self.auc == (self.against or 0.5):
            raise InputError(f"no size can tell an AUC of {self.auc} from {self.auc}.", "auc")

    @property
    def controls_per_case(self) -> float:
        if self.cases and self.controls:
            return self.controls / self.cases
        return (1 - self.prevalence) / self.prevalence if self.prevalence else self.ratio or 1.0


_NEEDS = (
    ("power", "auc"),
    ("against", "auc"),
    ("against", "correlation"),
    ("correlation", "against"),
    ("controls", "cases"),
    ("cluster_size", "icc"),
    ("icc", "cluster_size"),
)
