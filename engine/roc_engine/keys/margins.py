"""The key `margin`: by how much a test may be worse than another, and still count as good."""

from typing import Annotated

from msgspec import structs

from roc_engine.errors import InputError
from roc_engine.keys.declaring import Keys, Probability, about


class Margins(Keys, frozen=True, kw_only=True):
    """A margin for each measure that is tested."""

    auc: Annotated[Probability | None, about("For the AUC, in `roc`.")] = None
    sensitivity: Annotated[Probability | None, about("0.05 is five percentage points.")] = None
    specificity: Annotated[Probability | None, about("0.05 is five percentage points.")] = None

    def __post_init__(self) -> None:
        if not any(structs.astuple(self)):
            raise InputError("`margin` needs a number, or `auc`, `sensitivity` or `specificity`.")


Margin = Annotated[
    Probability | Margins | None,
    about(
        "Tests non-inferiority: whether the first of each pair is less than this much worse than "
        "the second. A plain number is for the AUC in `roc`, and for both rates in `accuracy`."
    ),
]


def margins_of(given: float | Margins | None, *usual: str) -> dict[str, float]:
    """Return the margin of each measure that has one. A plain number is that of the `usual` ones.

    >>> margins_of(Margins(sensitivity=0.05))
    {'sensitivity': 0.05}
    """
    if isinstance(given, Margins):
        return {name: margin for name, margin in structs.asdict(given).items() if margin}
    return dict.fromkeys(usual, given) if given else {}
