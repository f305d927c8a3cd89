"""Round a value for print, and cut a private score down to the digits that are printed."""

import re
from collections.abc import Collection
from decimal import Decimal
from functools import cache

from msgspec.structs import replace

from roc_docs_plugin.compute.computed import NotStoredError
from roc_engine.errors import InputError
from roc_engine.results.record import Printable, Value
from roc_engine.results.rounding import places_of, rounded

# Python's format specification, less the parts that depend on the locale or could be huge.
_FORMAT = re.compile(r"[-+ ]?0?\d{0,2}[,_]?(?:\.(?P<precision>\d{1,2}))?(?P<type>[deEfFgG%]?)")
_UNPRINTED = "the data are not published, and no page prints it"


def cut_to(value: Value, formats: Collection[str]) -> Value:
    """Keep only what a score prints as in these formats. With none, nothing of it is left."""
    numbers = {spec: printed_number(value, spec) for spec in sorted(formats)}
    places = {spec: places_in(value, spec) for spec in numbers if numbers[spec] is not None}
    most = max(places.values(), default=0)
    if value.given:
        return replace(value, alike=None, printable=Printable(numbers, most))
    if not places:
        return Value(None, value.kind, _UNPRINTED, withheld=True, printable=Printable(numbers, 0))
    finest = numbers[max(places, key=places.__getitem__)]
    text = value.text if "" in places else None
    kept = Value(finest, value.kind, text=text, printable=Printable(numbers, most))
    # Fewer digits must never need the data, and the kept ones cannot always tell them.
    shorter = (f".{fewer}f" for fewer in range(most))
    extra = {s: printed_number(value, s) for s in shorter if knows(value, s) and not knows(kept, s)}
    return replace(kept, printable=Printable(numbers | extra, most))


def knows(value: Value, spec: str) -> bool:
    """Tell whether a format is sound, and enough of a score is left to print in it."""
    try:
        printed_number(value, spec)
    except InputError:
        return False
    return True


def printed_number(value: Value, spec: str) -> int | float | None:
    """Return the number that a finite value prints as; None if a threshold would be another."""
    number, stored = value.value, value.printable
    if stored is not None and spec in stored.numbers:
        return stored.numbers[spec]
    if not isinstance(number, int | float):
        raise NotStoredError
    if not spec and value.text is not None:
        return number if isinstance(number, int) else float(value.text)
    places = places_in(value, spec)
    short = rounded(number, places)
    shown = int(short) if isinstance(number, int) else float(short)
    if stored is None:
        return shown if value.classifies_alike(shown) else None
    if (same_places := f".{places}f") in stored.numbers:
        return stored.numbers[same_places]
    if value.kind == "threshold":
        is_known = bool(spec) and shown == number and (value.given or places <= stored.places)
    else:
        # A stored half may have been just below one, or just above.
        is_half = abs(short - Decimal(repr(number))).scaleb(places) == Decimal("0.5")
        is_known = value.given or (places <= stored.places and not is_half)
    if not is_known:
        raise NotStoredError
    return shown


def places_in(value: Value, spec: str) -> int:
    """Count the decimals to which a format rounds a finite value."""
    number = value.value
    assert isinstance(number, int | float)
    if not spec and value.text is not None:
        return places_of(value.text)
    kind, precision = type_and_precision(spec or usual_format(value))
    if not kind and not (isinstance(number, int) and spec in (",", "_")):
        raise InputError(
            f"the format `{spec}` has no type, so it would not print what you mean. "
            "Use one such as `.2f` for decimals, `.1%` or `,d`."
        )
    if kind == "d" and number % 1:
        raise InputError(f"the format `{spec}` is for whole numbers. Try `.3f`.")
    if kind in ("e", "g"):
        after_first_digit = precision if kind == "e" else max(precision, 1) - 1
        return after_first_digit - Decimal(repr(number)).adjusted()
    return {"f": precision, "%": precision + 2}.get(kind, 0)


@cache
def type_and_precision(spec: str) -> tuple[str, int]:
    """Read a format, or refuse it."""
    if not (form := _FORMAT.fullmatch(spec)):
        raise InputError(f"`{spec}` is not a number format. Use one such as `.3f`, `.1%` or `,d`.")
    return form["type"].lower(), int(form["precision"] or 6)


def usual_format(value: Value) -> str:
    """Choose the format of a value that is quoted without one."""
    if isinstance(value.value, int):
        return "d"
    return ".12g" if value.kind == "setting" else ".4f"
