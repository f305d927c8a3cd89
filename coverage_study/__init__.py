"""Simulate how often each default interval covers the truth, and each test rejects a true null.

Each file in `designs/` names its `METHOD` and lists its `DESIGNS`:

    def binormal(rng, size, auc):
        result = roc(controls=rng.normal(0, 1, size), cases=rng.normal(shift(auc), 1, size))
        return {"The AUC": covers(result, "auc", auc)}

    METHOD = "roc"
    DESIGNS = [Design("30 + 30, AUC 0.95", partial(binormal, size=30, auc=0.95), repeats=1000)]

The names that a study returns are the rows of the validation page's table.
"""

from collections.abc import Callable, Mapping
from typing import Any, Literal, NamedTuple

from numpy.random import Generator


class Verdict(NamedTuple):
    """What became of one interval or test in one simulated study."""

    kind: Literal["interval", "test"]
    numbers: list[float]  # the limits or the p-value; none if they are not defined
    is_hit: bool


class Design(NamedTuple):
    """One kind of study to simulate.

    Attributes:
        words: What the validation page calls it. They also seed its random numbers.
        study: Draws one study, analyses it with default keys, and judges each default.
    """

    words: str
    study: Callable[[Generator], Mapping[str, Verdict]]
    repeats: int = 1000


def covers(result: Mapping[str, Any], name: str, truth: float) -> Verdict:
    """Judge whether the interval from `name.low` to `name.high` holds the true value."""
    low, high = result[f"{name}.low"], result[f"{name}.high"]
    if low is None or high is None:
        return Verdict("interval", [], False)
    return Verdict("interval", [low, high], bool(low <= truth <= high))


def rejects(result: Mapping[str, Any], name: str) -> Verdict:
    """Judge whether the p-value of this name rejects its null hypothesis at 5%."""
    p = result[name]
    return Verdict("test", [], False) if p is None else Verdict("test", [p], p < 0.05)
