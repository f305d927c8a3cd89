"""Tell whether a number equals a statistic of others, and how easily it would by chance."""

import math
from collections.abc import Iterator

import numpy as np

from roc_engine.stats.sample import Scores

# Some person always has these values, so they say little.
ORDER_STATISTICS = frozenset({"median", "minimum", "maximum"})

# Rough chances that a person's value is one of those, or has more decimals than the others.
_CHANCE_OF_ORDER_STATISTIC = 0.5
_CHANCE_OF_EXTRA_DECIMALS = 0.03


def equal_statistics(value: float, above: Scores) -> Iterator[tuple[float, str]]:
    """Return the statistics that round to `value`, with the chance that a person's would."""
    above = above[np.isfinite(above)].astype(np.float64)
    if len(above) < 3:
        return
    with np.errstate(all="ignore"):
        usual = max(map(_decimals, above[-20:].tolist()))
        step = max(10.0 ** -max(usual, _decimals(value)), abs(value) * 1e-9)
        for name, statistic in _statistics(above).items():
            if not abs(statistic - value) <= step * 0.501:
                continue
            if name in ORDER_STATISTICS:
                yield _CHANCE_OF_ORDER_STATISTIC, name
                continue
            spread = max(above.std(), abs(value - above.mean()), step)
            chance = max(step / (2.5 * spread), np.mean(above == value))
            yield chance * (_CHANCE_OF_EXTRA_DECIMALS if _decimals(value) > usual else 1), name


def _statistics(values: Scores) -> dict[str, float]:
    # Sorting is several times as fast as `np.median`.
    ordered, count, sd = np.sort(values), len(values), values.std(ddof=1)
    return {
        "mean": values.mean(),
        "SD": sd,
        "population SD": values.std(),
        "standard error": sd / math.sqrt(count),
        "sum": values.sum(),
        "count": count,
        "median": (ordered[(count - 1) // 2] + ordered[count // 2]) / 2,
        "minimum": ordered[0],
        "maximum": ordered[-1],
    }


def _decimals(value: float) -> int:
    return len(np.format_float_positional(value, 12, trim="-").partition(".")[2])
