"""Round numbers across a sample's scores, to bin and list them by."""

import math
from decimal import Decimal

import numpy as np

from roc_engine.stats.ranking import Ranking


def round_step(ranking: Ranking, bins: float) -> tuple[Decimal, Decimal, Decimal]:
    """Return the range of all but outlying scores, and a round step that gives such bins."""
    scores = ranking.sample.scores
    scores = scores[np.isfinite(scores)].astype(float)
    if not len(scores):
        return Decimal(0), Decimal(0), Decimal(1)
    quantiles = np.quantile(scores, [0.01, 0.25, 0.75, 0.99], method="nearest").tolist()
    low, q1, q3, high = (Decimal(f"{quantile:.6g}") for quantile in quantiles)
    if q1 < q3:
        low, high = max(low, q1 - 3 * (q3 - q1)), min(high, q3 + 3 * (q3 - q1))
    least = max(abs(low), abs(high)) / (10**4 if high > low else 2)
    width = max((high - low) / max(2, round(bins)), least)
    unit = Decimal(10) ** (width or Decimal(1)).adjusted()
    return low, high, next(unit * factor for factor in (1, 2, 5, 10) if unit * factor >= width)


def multiples(low: Decimal, high: Decimal, step: Decimal, direction: str) -> list[float]:
    """List the step's multiples, from a threshold below the whole range to one above it."""
    first, last = math.floor(low / step), math.floor(high / step) + 1
    if direction == "lower" and step * first == low:
        first -= 1
    edges = (float(step * k) for k in range(first, last + 1))
    return [edge for edge in edges if math.isfinite(edge)]
