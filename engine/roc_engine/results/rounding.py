"""Round as a person does: the decimal number, with halves away from zero."""

from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache

# Past this many digits a computed float is noise, which must not decide a half.
_TRUE_DIGITS = 12
_EXACT = Context(prec=800, rounding=ROUND_HALF_UP)


@lru_cache(maxsize=1000, typed=True)  # a value prints in several places
def rounded(number: float, places: int) -> Decimal:
    """Round to this many decimals. 23/80 is 0.2875, so to three it is 0.288."""
    exact = Decimal(repr(number))
    if isinstance(number, float) and exact.adjusted() + places + 2 < _TRUE_DIGITS:
        exact = Decimal(f"{number:.{_TRUE_DIGITS}g}")
    return _EXACT.quantize(exact, Decimal(1).scaleb(-places))


def places_of(text: str) -> int:
    """Return how many decimals a printed number has."""
    return -int(Decimal(text).as_tuple().exponent)
