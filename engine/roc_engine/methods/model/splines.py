"""Place the knots of a restricted cubic spline, and work out its terms."""

import math
from collections.abc import Sequence

import numpy as np

from roc_engine.authoring import Term, term_values
from roc_engine.stats.ranking import Floats

# By their number, the share of the people below the first knot, as R's rms has it.
_OUTER = {3: 0.1, 4: 0.05, 5: 0.05, 6: 0.05, 7: 0.025}


def default_knots(values: Floats, count: int, fewest: int) -> tuple[float, ...]:
    """Return round numbers near Harrell's quantiles. Where many values tie, there are fewer."""
    shares = np.linspace(_OUTER[count], 1 - _OUTER[count], count)
    return tuple(sorted(set(round_quantiles(values, shares.tolist(), fewest))))


def round_quantiles(values: Floats, shares: Sequence[float], fewest: int) -> list[float]:
    """Round quantiles, so that none gives away a person's value or comes near the extremes.

    Each is the roundest number in a window of more than `fewest` values, or of 2% of them, and
    has at least `fewest` on either side.
    """
    ordered, last = np.sort(values), len(values) - 1
    reach = min(max((fewest + 1) // 2, len(values) // 100), last // 2)
    margin = min(reach + fewest - 1, last // 2)
    places = (min(max(math.floor(share * last + 0.5), margin), last - margin) for share in shares)
    return [_roundest(*ordered[[at - reach, at, at + reach]].tolist()) for at in places]


def _roundest(low: float, value: float, high: float) -> float:
    if low <= 0 <= high:
        return 0.0
    coarsest = -math.floor(math.log10(abs(value)))
    rounded = (round(value, digits) for digits in range(coarsest - 1, coarsest + 16))
    return next((each for each in rounded if low <= each <= high), value)


def spline_columns(term: Term, knots: Sequence[float], numbers: Floats) -> Floats:
    """Return the straight term and the curved ones, a row each, on the scale of R's rms."""
    values, places = term_values(term, numbers), term_values(term, np.array(knots))
    # Past the last knot the cubes cancel, so the straight line there is worked out as one.
    excess = np.maximum(np.minimum(values, places[-1]) - places[:, None], 0)
    cubes = excess**2 * (excess + 3 * np.maximum(values - places[-1], 0))
    return np.vstack([values, np.array(_restrictions(places.tolist())) @ cubes])


def spline_terms(term: Term, knots: Sequence[float]) -> list[dict[Term, float]]:
    """Write each of `spline_columns` as a weighted sum of an equation's terms."""
    # Rounded, so that the last digit of a logarithm cannot change the equation's text.
    places = [round(math.log(knot), 12) for knot in knots] if term.is_log else knots
    cubes = [term._replace(knot=knot) for knot in knots]
    return [{term: 1.0}, *(dict(zip(cubes, row, strict=True)) for row in _restrictions(places))]


def _restrictions(knots: Sequence[float]) -> list[list[float]]:
    """Return for each curved term the weights of the knots' cubes that leave its end straight."""
    *inner, before, last = knots
    scale, gap = (last - knots[0]) * (last - knots[0]), last - before
    return [
        [*((other == knot) / scale for other in inner), *(w / gap / scale for w in ends)]
        for knot in inner
        for ends in [(knot - last, before - knot)]
    ]
