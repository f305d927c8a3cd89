"""Pool what is drawn and listed. It is that of all the sets together, unless it has a band."""

from collections.abc import Callable
from typing import Any

import numpy as np
from msgspec.structs import replace

from roc_engine.results.findings import Columns
from roc_engine.results.record import Value
from roc_engine.stats.rubin import Pooled

_BANDED = ("y", "low", "high")
_COUNTS = ("tp", "fp", "tn", "fn")
# A band's degrees of freedom are those of a large sample: each set's limits allow for a small one.
_LARGE_SAMPLE = 1e9


def pooled_series(
    together: Callable[[], Columns], sets: list[Callable[[], Columns]], level: float
) -> Columns:
    """Pool a curve with a band point by point, at those x that every set reaches."""
    columns = dict(together())
    if "low" not in columns:
        counts = (name for name in _COUNTS if name in columns)
        return columns | {
            name: _of_people(np.array(columns[name]), name, len(sets)) for name in counts
        }
    each = [draw() for draw in sets]
    if not all(len(own.get("low", ())) for own in each):
        return {name: own for name, own in columns.items() if name not in ("low", "high")}
    x = np.asarray(columns["x"])
    x = x[(x >= max(own["x"][0] for own in each)) & (x <= min(own["x"][-1] for own in each))]
    points = np.array([[np.interp(x, own["x"], own[name]) for name in _BANDED] for own in each])
    # A curve that is no share leaves the range of one somewhere.
    is_share = bool(((points >= 0) & (points <= 1)).all())
    pooled = [
        Pooled.of(points[..., at], "logit" if is_share else "plain", level, _LARGE_SAMPLE)
        for at in range(len(x))
    ]
    found = np.array([(point.value, *point.limits(level)) for point in pooled]).reshape(-1, 3)
    return {"x": x} | dict(zip(_BANDED, (found.clip(0, 1) if is_share else found).T, strict=True))


def pooled_table(
    together: Callable[[], list[dict[str, Value]]], sets: int
) -> list[dict[str, Value]]:
    """Turn a table's counts of rows into counts of people."""

    def pooled(name: str, cell: Value) -> Value:
        if cell.kind == "count" and isinstance(cell.value, int):
            return replace(cell, value=_of_people(cell.value, name, sets))
        return cell

    return [{name: pooled(name, cell) for name, cell in row.items()} for row in together()]


def _of_people(rows: Any, name: str, sets: int) -> Any:
    """Round a mean count. A half counts as positive, so that the two sides still add up."""
    return (2 * rows + sets - (name in ("tn", "fn"))) // (2 * sets)
