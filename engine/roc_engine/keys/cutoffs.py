"""Keys of a cut-off, and of the measures at it."""

from typing import Annotated, Literal, cast, get_args

from roc_engine.errors import InputError, listed
from roc_engine.keys.declaring import Keys, Label, Positive, Probability, Proportion, Score, about

Criterion = Literal["youden", "closest"]
CRITERIA = {"youden": "highest Youden's J", "closest": "least distance to the top left"}
ORIGINS = {
    "given": "given",
    "prespecified": "fixed in advance",
    "carried": "carried from another sample",
    "chosen": "chosen from these data",
}
CHOSEN_WARNING = (
    "A cut-off chosen from these data tends to look better here than in new data, and "
    "the usual intervals at it ignore the choice."
)
Proportions = Annotated[
    Literal["auto", "wilson", "exact"],
    about("The interval for a proportion. `auto` is Wilson's, modified for counts of 3 or less."),
]
ClusterInterval = Annotated[
    Literal["design-effect", "bootstrap"],
    about("With `cluster`, how the intervals of a two-by-two table's measures allow for it."),
]
Indeterminate = Annotated[
    Label | list[Label] | None,
    about(
        "The results that are neither positive nor negative, such as `equivocal`. They are "
        "counted by outcome, and give a worst and a best case.",
        reading=True,
    ),
]
Prevalence = Annotated[
    Probability | None, about("The prevalence for predictive values, instead of the sample's.")
]


class Rule(Keys, frozen=True, kw_only=True):
    """A cut-off: by one of `value`, `rule`, `sensitivity`, `specificity` and `miss_cost`."""

    value: Annotated[Score | str | None, about("This score, or this word of a rating.")] = None
    prespecified: Annotated[bool, about("Declares that `value` was fixed in advance.")] = False
    origin: Annotated[
        Literal["carried", "chosen"] | None,
        about(
            "Says that `value` was chosen in another sample, or from these data. "
            "A reference to another block sets it for you."
        ),
    ] = None
    printed: Annotated[
        str | None,
        about("How `value` prints, if that classifies these rows alike. A reference sets it too."),
    ] = None
    rule: Annotated[
        Criterion | None, about("The highest Youden's J, or the point nearest the top left.")
    ] = None
    sensitivity: Annotated[Proportion | None, about("At least this sensitivity.")] = None
    specificity: Annotated[Proportion | None, about("At least this specificity.")] = None
    miss_cost: Annotated[
        Positive | None, about("The lowest cost, when a missed case costs this many false alarms.")
    ] = None
    prevalence: Annotated[
        Probability | None, about("The prevalence for `miss_cost`, instead of the block's.")
    ] = None
    chosen_in: Annotated[
        str | None, about("Chooses in this sample or group, and carries the cut-off to the others.")
    ] = None

    def __post_init__(self) -> None:
        ways = ("value", "rule", "sensitivity", "specificity", "miss_cost")
        if sum(getattr(self, way) is not None for way in ways) != 1:
            raise InputError(f"a cut-off takes exactly one of {listed(ways)}.")
        needs = {
            "prespecified": "value",
            "origin": "value",
            "printed": "value",
            "prevalence": "miss_cost",
        }
        for key, needed in needs.items():
            if getattr(self, key) and getattr(self, needed) is None:
                raise InputError(f"`{key}` applies only to a cut-off with `{needed}`.", key)
        if self.chosen_in is not None and self.value is not None:
            raise InputError("`chosen_in` needs a rule to choose by, not a `value`.", "chosen_in")
        if self.prespecified and self.origin == "chosen":
            raise InputError(
                "this cut-off was chosen from these same rows, so it was not fixed in advance. "
                "Remove `prespecified`.",
                "prespecified",
            )


OneRule = Score | Criterion | Label | Rule


def as_rule(short: OneRule) -> Rule:
    if isinstance(short, Rule):
        return short
    is_criterion = short in get_args(Criterion)
    return Rule(rule=cast(Criterion, short)) if is_criterion else Rule(value=short)


def refuse_with_cluster(cluster: object, **used: bool) -> None:
    """Refuse the keys whose setting in use assumes independent rows."""
    for key, is_used in used.items():
        if cluster is not None and is_used:
            raise InputError(
                f"this `{key}` assumes independent rows, and `cluster` says otherwise. Remove it.",
                key,
            )
