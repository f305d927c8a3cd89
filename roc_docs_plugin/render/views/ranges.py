"""Apply `x_range` and `y_range` to a figure."""

from msgspec.structs import replace

from roc_docs_plugin.config.presentation import FigureKeys
from roc_docs_plugin.render.figures.chart import Axis, Chart, Panels
from roc_docs_plugin.render.views.parts import Part
from roc_engine.errors import InputError


def with_ranges(part: Part, keys: FigureKeys) -> Part:
    """Give a chart, or each of some panels, the author's ranges on the axes that can take them."""
    for side, limits in keys.ranges.items():
        charts = list(part.charts) if isinstance(part, Panels) else [part]
        axes = [each.scale(side) if isinstance(each, Chart) else None for each in charts]
        if not any(axes):
            message = f"this figure has no axis whose range `{side}_range` can set."
            raise InputError(message, "figure", f"{side}_range")
        ranged = [
            replace(chart, **{side: _ranged(axis, limits, side)}) if axis else chart
            for chart, axis in zip(charts, axes, strict=True)
        ]
        part = replace(part, charts=ranged) if isinstance(part, Panels) else ranged[0]
    return part


def _ranged(axis: Axis, limits: tuple[float, float], side: str) -> Axis:
    low, high = limits
    if axis.log and low <= 0:
        problem = "this axis is logarithmic, so its range must start above 0."
    elif high <= axis.low or axis.high <= low or (axis.is_share and high > 2):
        problem = (
            f"the figure runs from {axis.low:g} to {axis.high:g} on this axis. "
            "Give a range in those units, also on percent axes."
        )
    else:
        return axis.between(low, high)
    raise InputError(problem, "figure", f"{side}_range")
