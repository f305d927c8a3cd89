"""Summarize a column of numbers by its mean, SD and quartiles."""

import math

import numpy as np

from roc_engine.authoring import (
    CompleteRows,
    Findings,
    InputError,
    Undefined,
    Withheld,
    is_named_like_an_id,
)
from roc_engine.stats.independence import independent_units
from roc_engine.stats.ranking import Floats
from roc_engine.stats.sample import Indices, Mask
from roc_engine.stats.sampling import Sampling
from roc_engine.stats.variables import Variable

Summary = dict[str, float | Undefined]

NO_VALUES = Undefined("nobody has a value")
_EXTREME = Withheld("the data are not published, and it would give the lowest or highest value")

_QUARTILES = {"median": 0.5, "q1": 0.25, "q3": 0.75}
# With fewer values than this, a statistic and those before it could be solved for the extremes.
_FEWEST_VALUES = {"mean": 3, "sd": 3, "median": 4, "q1": 6, "q3": 6}


def add_measurements(
    findings: Findings,
    name: str,
    variable: Variable,
    rows: CompleteRows,
    groups: dict[str, Mask],
    clusters: Indices | None,
    sampling: Sampling | None,
) -> None:
    """Add a column's summary in each group.

    `groups` are the rows of each group that have a value. The one named "" is all.
    """
    values, is_private = variable.values.astype(np.float64), rows.smallest_group > 0
    if len(infinite := np.flatnonzero(np.isinf(values) & groups[""])):
        raise rows.error(variable, infinite[0], "which has no mean. Mend the cell.")
    if is_private and is_named_like_an_id(variable.name):
        raise InputError(
            f"`{variable.name}` looks like a column of ids, and its median would be somebody's. "
            "Take it out of `columns`.",
            "columns",
        )
    is_telling = {
        group: is_private and _is_nearly_constant(values[among], rows.smallest_group)
        for group, among in groups.items()
    }
    is_telling[""] = any(is_telling.values())  # the whole less the other groups would tell too
    for group, among in groups.items():
        summary = _summary(np.sort(values[among]))
        if sampling and among.any() and summary["min"] != summary["max"]:
            summary |= _weighted_summary(values[among], sampling.weights[among])
        if is_private:
            summary = _without_extremes(summary, values, among, clusters, rows.smallest_group)
        if is_telling[group]:
            summary |= dict.fromkeys(("mean", "sd"), _EXTREME)
        own = findings.under(group).under(name)
        for statistic, value in summary.items():
            own.add(statistic, value, "score")
        if not group:
            own.add("decimals", _decimals(summary["sd"]), "setting")


def _summary(ordered: Floats) -> Summary:
    if not (n := len(ordered)):
        return dict.fromkeys(("mean", "sd", *_QUARTILES, "min", "max"), NO_VALUES)
    is_constant = ordered[0] == ordered[-1]
    sd = 0.0 if is_constant else float(ordered.std(ddof=1))
    return {
        "mean": float(ordered[0] if is_constant else ordered.mean()),
        "sd": sd if n > 1 else Undefined("there is only one value"),
        # NumPy's default is R's, type 7.
        **{name: float(np.quantile(ordered, share)) for name, share in _QUARTILES.items()},
        "min": float(ordered[0]),
        "max": float(ordered[-1]),
    }


def _weighted_summary(values: Floats, weights: Floats) -> Summary:
    """Estimate the population's. A quartile is the lowest value that enough weight reaches."""
    order = values.argsort()
    values, shares = values[order], weights[order] / weights.sum()
    mean, reached = float(shares @ values), shares.cumsum().round(12)
    sd = math.sqrt(shares @ (values - mean) ** 2 * len(values) / (len(values) - 1))
    quartiles = {name: float(values[reached.searchsorted(at)]) for name, at in _QUARTILES.items()}
    return {"mean": mean, "sd": sd, **quartiles}


def _without_extremes(
    summary: Summary, values: Floats, among: Mask, clusters: Indices | None, fewest: int
) -> Summary:
    """Drop the minimum and maximum, and withhold what would give one that few people have."""
    extremes = [summary["min"], summary["max"]] if among.any() else []
    rare = [x for x in extremes if independent_units(among & (values == x), clusters) < fewest]

    def tells(name: str) -> bool:
        is_extreme = name != "sd" and summary[name] in rare
        return is_extreme or 0 < int(among.sum()) < _FEWEST_VALUES[name]

    return {name: _EXTREME if tells(name) else summary[name] for name in _FEWEST_VALUES}


def _is_nearly_constant(values: Floats, fewest: int) -> bool:
    """Tell whether all but one or two share a value, so that the mean and SD would give theirs."""
    alike = np.count_nonzero(values == np.median(values)) if len(values) else 0
    return bool(alike >= fewest and 0 < len(values) - alike < min(fewest, _FEWEST_VALUES["sd"]))


def _decimals(sd: float | Undefined) -> int:
    """Return the decimals that give the overall SD three significant digits."""
    if isinstance(sd, Undefined) or sd == 0:
        return 1
    return min(max(2 - math.floor(math.log10(float(f"{sd:.3g}"))), 0), 12)
