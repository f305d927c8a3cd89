"""Where a value falls along an axis, and which values get ticks."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from itertools import count, takewhile

from roc_docs_plugin.render.figures.chart import Axis, FigureStyle

Scale = Callable[[float], float]
Ticks = Sequence[tuple[float, str]]

_FAR = 1e6  # lengths of the axis; stands in for infinity, so that lines can be clipped
_SLACK = 1e-9


def scale(axis: Axis, start: float, end: float) -> Scale:
    """Map an axis to the page, with its low end at `start` and its high end at `end`."""
    if axis.log and axis.low <= 0:
        raise ValueError(f"the log axis `{axis.label}` must start above 0, not at {axis.low}")
    transform = _log if axis.log else float
    low, span = transform(axis.low), transform(axis.high) - transform(axis.low)

    def place(value: float) -> float:
        share = (transform(value) - low) / span
        return start + (end - start) * (math.copysign(_FAR, share) if abs(share) > _FAR else share)

    return place


def _log(value: float) -> float:
    return -math.inf if value <= 0 else math.log10(value)


def ticks(axis: Axis, look: FigureStyle, fit: Callable[[Ticks], bool]) -> Ticks:
    """Choose the axis's own ticks, or else the closest round numbers that `fit`."""
    if axis.ticks is not None:
        return axis.ticks
    choices = _log_choices(axis) if axis.log else _linear_choices(axis)
    labelled = (_labelled(axis, values, look) for values in choices)
    return next(choice for choice in labelled if len(choice) <= 2 or fit(choice))


def _linear_choices(axis: Axis) -> Iterator[list[Decimal]]:
    for power in count(math.floor(math.log10(axis.high - axis.low)) - 1):
        for factor in (1, 2, 5):
            step = Decimal(factor).scaleb(power)
            first = math.ceil(axis.low / float(step) - _SLACK)
            last = math.floor(axis.high / float(step) + _SLACK)
            yield [k * step for k in range(first, last + 1)]


def _log_choices(axis: Axis) -> Iterator[list[Decimal]]:
    """Yield sets of ticks for a log axis, each with one at 1 if the axis reaches it."""
    powers = range(math.floor(math.log10(axis.low)), math.ceil(math.log10(axis.high)) + 1)

    def multiples(factors: Sequence[int], every: int = 1) -> list[Decimal]:
        values = (
            Decimal(f).scaleb(power) for power in powers for f in factors if power % every == 0
        )
        return [v for v in values if axis.low * (1 - _SLACK) <= v <= axis.high * (1 + _SLACK)]

    if len(multiples((1, 2, 5))) < 3:  # so short an axis is close to linear
        for values in takewhile(len, _linear_choices(axis)):
            if 1 in values or not axis.low <= 1 <= axis.high:
                yield [value for value in values if value > 0]
    yield multiples((1, 2, 5))
    yield multiples((1, 3))
    for every in count(1):
        yield multiples((1,), every)


def _labelled(axis: Axis, values: list[Decimal], look: FigureStyle) -> Ticks:
    def text(value: Decimal) -> str:
        number = value.scaleb(2) if axis.percent else value
        if axis.log:
            number = number.normalize()
        digits = f"{number:f}" if -6 <= number.adjusted() <= 6 else f"{float(number):.15g}"
        if not look.leading_zero and not axis.percent and axis.is_bounded:
            digits = re.sub(r"(?<!\d)0\.", ".", digits) if value else "0"
        digits = digits.replace("-", "−").replace(".", look.decimal_mark)
        return f"{digits}%" if axis.percent else digits

    return [(float(value), text(value)) for value in values]
