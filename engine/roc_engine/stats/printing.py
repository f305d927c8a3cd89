"""Read a threshold as it is given, and choose the digits with which it prints."""

import math
from collections.abc import Sequence
from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_UP, Context, Decimal

from msgspec.structs import replace

from roc_engine.errors import InputError, suggestion
from roc_engine.keys.spelling import as_number, meaning, tidy
from roc_engine.results.findings import stored
from roc_engine.results.record import Value
from roc_engine.results.rounding import rounded
from roc_engine.stats.ranking import Ranking

_FEWEST_DIGITS = 3
_RECORDED_DIGITS = 6  # a score with no more digits was written down so, and is never cut short


def given_score(
    value: float | str, ranking: Ranking, *key: str, rules: Sequence[str] = ()
) -> float:
    """Return a number as it is, or the place of a grade among the levels.

    `rules` are the other words that the key takes, for an error to suggest.
    """
    levels = ranking.sample.levels or ()
    if not levels and (number := as_number(value) if isinstance(value, str) else value) is not None:
        return number
    meant = [meaning(tidy(level)) for level in levels]
    if (asked := meaning(tidy(str(value)))) in meant:
        return meant.index(asked) + 1
    kinds = ("not a level of the score" if levels else "no number") + ", and no rule" * bool(rules)
    hint = suggestion(str(value), [*levels, *rules])
    raise InputError(f"`{value}` is {kinds}. {hint}".strip(), *key)


def score_text(score: float, levels: tuple[str, ...] | None = None) -> str:
    """Return a score in full, or its word if it is a rating."""
    if math.isinf(score):
        return "∞" if score > 0 else "-∞"
    if levels and score in range(1, len(levels) + 1):
        return levels[int(score) - 1]
    return repr(score + 0).removesuffix(".0")


def threshold_value(
    threshold: float, rankings: Sequence[Ranking], printed: str | None = None, given: bool = False
) -> Value:
    """Return a threshold as it is published. A rating's is its grade, not that grade's place.

    It prints as `printed` if that classifies every row alike. One that was chosen among private
    scores is replaced by the shortest number that does, since it is somebody's own score.
    """
    if levels := rankings[0].sample.levels:
        return stored(score_text(threshold, levels), "text")
    value = replace(stored(threshold, "threshold"), alike=_alike(threshold, rankings), given=given)
    is_private = any(ranking.sample.curve.is_private for ranking in rankings)
    if is_private and not given and math.isfinite(threshold):
        short = _shortest_in_gap(threshold, value)
        return replace(value, value=short, text=score_text(short))
    asked = as_number(printed or "")
    # Only a rounding of the threshold may stand for it.
    is_near = asked is not None and math.isclose(asked, threshold, rel_tol=0.011)
    if asked is not None and is_near and value.classifies_alike(asked):
        return replace(value, text=printed)
    return replace(value, text=_shortest(threshold, value, rankings[0].sample.direction))


def midpoint_value(midpoint: float, ranking: Ranking) -> Value:
    """Return a midpoint with four decimals, or more if those would classify differently."""
    value = replace(stored(midpoint, "threshold"), alike=_alike(midpoint, [ranking]))
    roundings = (rounded(midpoint, places) + 0 for places in range(4, 17))
    alike = (f"{short:f}" for short in roundings if value.classifies_alike(float(short)))
    return replace(value, text=next(alike, score_text(midpoint)))


def _alike(threshold: float, rankings: Sequence[Ranking]) -> tuple[float | None, float | None]:
    lows, highs = [-math.inf], [math.inf]
    for ranking in rankings:
        negative, positive = ranking.neighbours(threshold)
        is_higher = ranking.sample.direction == "higher"
        if positive is not None:
            (highs if is_higher else lows).append(positive)
        if negative is not None:
            # A threshold at the negative score itself would call it positive.
            beside = math.nextafter(negative, math.inf if is_higher else -math.inf)
            (lows if is_higher else highs).append(beside)
    low, high = max(lows), min(highs)
    return low if math.isfinite(low) else None, high if math.isfinite(high) else None


def _shortest_in_gap(score: float, value: Value) -> float:
    """Return the number with the fewest digits that classifies every row as this score does.

    Of several, it is the nearest to the middle of the gap. The score itself is the last choice.
    """
    exact = Decimal(repr(score))
    # Beyond the last score there is no gap, so one is made that is as wide as its first digit.
    reach = Decimal(1).scaleb(exact.adjusted())
    below, above = value.alike or (None, None)
    low = exact - reach if below is None else Decimal(repr(below))
    high = exact + reach if above is None else Decimal(repr(above))
    middle, first = (low + high) / 2, max(abs(low), abs(high)).adjusted() + 1
    for place in range(first, -1 if isinstance(score, int) else first - 20, -1):
        unit = Decimal(1).scaleb(place)
        floor = (middle / unit).to_integral_value(ROUND_FLOOR) * unit
        near = sorted((floor, floor + unit), key=lambda n: (n == exact, abs(n - middle)))
        for number in (type(score)(each) + 0 for each in near if low <= each <= high):
            if value.classifies_alike(number):
                return number
    return score


def _shortest(threshold: float, value: Value, direction: str) -> str:
    """Round to the fewest digits, from three, that classify every row as the threshold does."""
    if math.isinf(threshold) or threshold % 1 == 0:
        return score_text(threshold)
    exact = Decimal(repr(threshold))
    length = len(exact.as_tuple().digits)
    roundings = [ROUND_HALF_UP]
    if length > _RECORDED_DIGITS:
        roundings.append(ROUND_FLOOR if direction == "higher" else ROUND_CEILING)
    for digits in range(max(_FEWEST_DIGITS, exact.adjusted() + 1), length):
        for rounding in roundings:
            if value.classifies_alike(short := float(Context(digits, rounding).plus(exact))):
                return score_text(short)
    return score_text(threshold)
