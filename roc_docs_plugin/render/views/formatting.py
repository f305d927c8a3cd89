"""How a value prints. Prose, tables, figures and the terminal all use this one formatter."""

import math
import re
from collections.abc import Mapping
from decimal import Decimal
from functools import cache

from msgspec import field

from roc_docs_plugin.render.views.typesetting import MINUS, Printed, interval_text, style, typeset
from roc_engine.errors import InputError, suggestion
from roc_engine.results.record import Value
from roc_engine.results.rounding import places_of, rounded

NOT_DEFINED, WITHHELD = "not defined", "withheld"

# Python's format specification, less the parts that depend on the locale or could be huge.
_FORMAT = re.compile(r"[-+ ]?0?\d{0,2}[,_]?(?:\.(?P<precision>\d{1,2}))?(?P<type>[deEfFgG%]?)")
_DEFAULT = ".4f"


class NotStoredError(InputError):
    """These digits of a private value did not pass the gate, so only its data could give them."""

    def __init__(self) -> None:
        super().__init__("it prints a value, or digits of one, that no page printed before.")


class Watched(Value, frozen=True, array_like=True):
    """A value that notes each format in which it is printed."""

    formats: set[str] = field(default_factory=set)


def quotable(values: Mapping[str, Value]) -> list[str]:
    """Every name that prose can quote."""
    names = []
    for name in values:
        has_both = name.endswith(".high") and f"{name[:-5]}.low" in values
        names += [name, f"{name[:-5]}.ci"] if has_both else [name]
    return names


def parts(values: Mapping[str, Value], name: str) -> list[str]:
    """The values behind a quoted name: itself, or both limits of `X.ci`."""
    if name in values:
        return [name]
    limits = [f"{name[:-3]}.low", f"{name[:-3]}.high"]
    if name.endswith(".ci") and all(limit in values for limit in limits):
        return limits
    raise InputError(f"there is no value `{name}`. {suggestion(name, quotable(values))}")


def quoted(values: Mapping[str, Value], name: str, spec: str = "") -> str:
    """A named value as a sentence has it."""
    found = [values[part] for part in parts(values, name)]
    texts = [in_prose(value, spec) for value in found]
    lacking = next((value for value in found if value.value is None), None)
    if lacking:
        return f"{printed(lacking)} ({lacking.reason})"
    return interval_text(*texts) if len(texts) == 2 else texts[0]


def in_prose(value: Value, spec: str = "") -> str:
    """Without a format, a house style makes prose print as tables do."""
    own = style()
    digits = {"p": own.p_digits, **dict.fromkeys(("proportion", "risk"), own.percent_digits)}
    is_styled = own.digits is not None or digits.get(value.kind) is not None
    return tabled(value) if is_styled and not spec else printed(value, spec)


def check_format(spec: str) -> None:
    _type_and_precision(spec)


@cache
def _type_and_precision(spec: str) -> tuple[str, int]:
    if not (form := _FORMAT.fullmatch(spec)):
        raise InputError(f"`{spec}` is not a number format. Use one such as `.3f`, `.1%` or `,d`.")
    return form["type"].lower(), int(form["precision"] or 6)


def printed(value: Value, spec: str = "") -> str:
    """A value in a Python format, or else as its kind prints."""
    check_format(spec)
    if isinstance(value, Watched):
        value.formats.add(spec)
    number = value.plain
    if value.is_unprinted:
        assert value.printable is not None
        raise _misclassifies(spec) if spec in value.printable.numbers else NotStoredError()
    if number is None:
        return WITHHELD if value.withheld else NOT_DEFINED
    if isinstance(number, str | bool):
        if spec:
            raise InputError(f"this value is text, so it takes no format. Remove `:{spec}`.")
        return str(number)
    if isinstance(value.value, str):
        return "∞" if number > 0 else f"{MINUS}∞"
    if not spec and value.text is not None:
        return typeset(value.text, value.kind)
    shown = printed_number(value, spec)
    if shown is None:
        raise _misclassifies(spec)
    return typeset(_text(value, number, shown, spec or _usual_format(value)), value.kind)


def _misclassifies(spec: str) -> InputError:
    return InputError(
        f"printed with `{spec}`, this threshold would classify some rows differently, so the "
        f"counts beside it would be false. Remove `:{spec}`, or give more digits."
    )


def _usual_format(value: Value) -> str:
    if isinstance(value.value, int):
        return "d"
    return ".12g" if value.kind == "setting" else _DEFAULT


def places_in(value: Value, spec: str) -> int:
    """To how many decimals a format rounds a finite value."""
    number = value.value
    assert isinstance(number, int | float)
    if not spec and value.text is not None:
        return places_of(value.text)
    kind, precision = _type_and_precision(spec or _usual_format(value))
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


def printed_number(value: Value, spec: str) -> int | float | None:
    """The number that a finite value prints as; None if a threshold would then be another."""
    number, stored = value.value, value.printable
    assert isinstance(number, int | float)
    if stored is not None and spec in stored.numbers:
        return stored.numbers[spec]
    if not spec and value.text is not None:
        return number if isinstance(number, int) else float(value.text)
    places = places_in(value, spec)
    short = rounded(number, places)
    shown = int(short) if isinstance(number, int) else float(short)
    if stored is None:
        return shown if value.classifies_alike(shown) else None
    if value.kind == "threshold":
        is_known = bool(spec) and shown == number and (value.given or places <= stored.places)
    else:
        # A stored half may have been just below one, or just above.
        is_half = abs(short - Decimal(repr(number))).scaleb(places) == Decimal("0.5")
        is_known = places <= stored.places and not is_half
    if not is_known:
        raise NotStoredError
    return shown


def _text(value: Value, number: float, shown: float, spec: str) -> str:
    """Never a false 0 or 1: what is not quite all or none is said to be just short of it."""
    try:
        text = format(int(shown) if spec.endswith("d") else shown + 0, spec)
    except ValueError:
        raise InputError(f"the format `{spec}` does not suit this value. Try `.3f`.") from None
    is_share = value.kind in ("proportion", "risk") or spec.endswith("%")
    unit = 10.0 ** -places_in(value, spec)
    if shown == 0 and value.kind == "p":
        return "< " + (format(unit, spec).strip() if spec[-1] in "fF%" else "1e-300")
    if is_share and 0 < number < 1 and shown in (0, 1) and unit < 1 and value.kind != "threshold":
        sign, bound = ("<", unit) if shown == 0 else (">", 1 - unit)
        return sign + format(bound, spec).strip()
    return text


def tabled(value: Value, decimals: int = 3) -> Printed:
    """A value as tables and legends have it: proportions as percentages, and never a false 1."""
    return Printed(_tabled(value, decimals), {"": value})


def _tabled(value: Value, decimals: int) -> str:
    number, own = value.plain, style()
    if not isinstance(number, float) or value.kind in ("threshold", "setting"):
        return printed(value)
    if value.kind == "p":
        return _p_value(value, number)
    if value.kind in ("proportion", "risk"):
        kind, first = "%", 1 if own.percent_digits is None else own.percent_digits
    else:
        # What asks for more than the usual three, as a standard error does, keeps its lead.
        kind, first = "f", decimals if own.digits is None else own.digits + max(decimals - 3, 0)
    for places in range(first, first + 4):
        text = printed(value, spec := f".{places}{kind}")
        if number in (0, 1) or isinstance(value.value, str):
            return text
        if printed_number(value, spec) not in (0, 1):
            return text
    return printed(value, f".{first}{kind}")


def _p_value(value: Value, p: float) -> str:
    own = style()
    if own.p_digits is None:
        return printed(value, ".4f" if p < 0.01 else ".3f")
    most = max(round(-math.log10(own.p_smallest)), 2)
    if p < 10.0**-most:
        return "< " + typeset(f"{10.0**-most:.{most}f}", "p")
    places = min(own.p_digits + (p < 0.01), most)
    # Never zero, and never on the other side of 0.05.
    while not (short := float(rounded(p, places))) or (p < 0.05 <= short and places < 8):
        places += 1
    if short == 1:
        return "> " + typeset(f"{1 - 10.0**-places:.{places}f}", "p")
    return printed(value, f".{places}f")


def in_full(value: Value) -> str:
    """All the digits that there are to show."""
    if value.value is None:
        return WITHHELD if value.withheld else NOT_DEFINED
    return f"{value.value:.12g}" if isinstance(value.value, float) else str(value.value)


def percent(share: float) -> str:
    """A setting, such as the level, as it was given: 95%, 97.5%."""
    return typeset(f"{share * 100:.10g}%")


def chance() -> str:
    """The AUC of a useless test."""
    return typeset("0.5", "bounded")


def constant(number: float) -> str:
    """A number of our own words or of the settings, such as 2.5 or 2,000."""
    return typeset(f"{number:,.10g}" if isinstance(number, float) else f"{number:,}")
