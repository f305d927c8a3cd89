"""How a value prints. Prose, tables, figures and the terminal all use this one formatter."""

import math
from collections.abc import Mapping
from itertools import combinations, pairwise

from msgspec.structs import replace

from roc_docs_plugin.compute.computed import NotStoredError
from roc_docs_plugin.privacy.digits import (
    knows,
    places_in,
    printed_number,
    type_and_precision,
    usual_format,
)
from roc_docs_plugin.render.views.citing import Cited, citation
from roc_docs_plugin.render.views.typesetting import MINUS, Printed, interval_text, style, typeset
from roc_engine.errors import InputError, suggestion
from roc_engine.results.record import Value
from roc_engine.results.rounding import rounded

NOT_DEFINED, WITHHELD = "not defined", "withheld"

_MOST_DECIMALS = 12
_LEAST_GROUPED = 10_000  # so that a year has no comma


def quotable(values: Mapping[str, Value]) -> list[str]:
    """List every name that prose can quote."""
    names = []
    for name in values:
        has_both = name.endswith(".high") and f"{name[:-5]}.low" in values
        names += [name, f"{name[:-5]}.ci"] if has_both else [name]
    return names


def parts(values: Mapping[str, Value], name: str) -> list[str]:
    """Name the values behind a quoted name: itself, or both limits of `X.ci`."""
    if name in values:
        return [name]
    limits = [f"{name[:-3]}.low", f"{name[:-3]}.high"]
    if name.endswith(".ci") and all(limit in values for limit in limits):
        return limits
    raise InputError(f"there is no value `{name}`. {suggestion(name, quotable(values))}")


def quoted(values: Mapping[str, Value], name: str, spec: str = "") -> str:
    """Print a named value as a sentence has it."""
    names = parts(values, name)
    found = [values[part] for part in names]
    texts = [in_prose(value, spec, with_limits(values, names[0])) for value in found]
    lacking = next((value for value in found if value.value is None), None)
    if lacking and not lacking.text:  # a small count prints as "<5"
        return f"{printed(lacking)} ({lacking.reason})"
    return interval_text(*texts) if len(texts) == 2 else texts[0]


def with_limits(values: Mapping[str, Value], name: str) -> list[float]:
    """List the estimate and the limits that a value belongs to, as these share their digits.

    Scores are left out, since the privacy gate settles the digits of each by itself.
    """
    estimate = name.rpartition(".")[0] if name.endswith((".low", ".high")) else name
    value, high = values[name], values.get(f"{estimate}.high")
    is_measure = value.kind in ("proportion", "bounded", "number")
    if not is_measure or not isinstance(value.value, float) or high is None:
        return []
    found = (values.get(estimate), values.get(f"{estimate}.low"), high)
    return [own.value for own in found if own and isinstance(own.value, float)]


def shared_format(numbers: list[float], spec: str, kind: str) -> str:
    """Add decimals to a format until it tells these numbers apart, and from 0 and 1."""
    letter, first = type_and_precision(spec)
    shift = 2 * (letter == "%")
    unit = 10.0 ** -(first + shift)
    if min([b - a for a, b in pairwise(sorted([0, 1, *numbers]))]) >= unit:
        return spec
    width = max(numbers) - min(numbers)
    # An estimate that all but touches a limit is not worth more digits.
    pairs = [(a, b) for a, b in combinations(numbers, 2) if abs(a - b) > width / 100]
    # Nor is the end of an interval that spans most of its scale, which prints as ">0.999".
    ends = numbers if width < 0.5 or min(numbers) < 0 else []
    if kind == "number":  # a slope may well be 1.00, but which side of 1 a limit is on matters
        ends = [min(numbers), max(numbers)]
    pairs += [(a, b) for a in ends for b in (0, 1) if abs(a - b) > unit / 2000]
    close = [(a, b) for a, b in pairs if abs(a - b) < unit]
    for places in range(first, _MOST_DECIMALS + 1):
        if all(rounded(a, places + shift) != rounded(b, places + shift) for a, b in close):
            return f".{places}{letter}"
    return spec


def in_prose(value: Value, spec: str = "", shared: list[float] | None = None) -> str:
    """Print a value in a sentence. Unless it has a format, it has the digits of `shared`."""
    if _prints_as_in_tables(value, spec):
        return _tabled(value, _grouped(value, table_formats(value, shared=shared)[-1]))
    if shared and not spec:
        return _tabled(value, shared_format(shared, usual_format(value), value.kind))
    return printed(value, spec)


def prose_formats(value: Value, spec: str) -> list[str]:
    """List the formats whose digits `in_prose` needs."""
    return table_formats(value) if _prints_as_in_tables(value, spec) else [spec]


def _prints_as_in_tables(value: Value, spec: str) -> bool:
    """Tell whether a house style makes a quote without a format print as tables do."""
    own = style()
    digits = {"p": own.p_digits, **dict.fromkeys(("proportion", "risk"), own.percent_digits)}
    return not spec and (own.digits is not None or digits.get(value.kind) is not None)


def printed(value: Value, spec: str = "") -> str:
    """Print a value in a Python format, or else as its kind prints."""
    type_and_precision(spec)
    number = value.plain
    if value.is_unprinted:
        raise _misclassifies(spec) if knows(value, spec) else NotStoredError()
    if number is None:
        return (value.text or WITHHELD) if value.withheld else NOT_DEFINED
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
    return typeset(_text(value, number, shown, spec or usual_format(value)), value.kind)


def _misclassifies(spec: str) -> InputError:
    return InputError(
        f"printed with `{spec}`, this threshold would classify some rows differently, so the "
        f"counts beside it would be false. Remove `:{spec}`, or give more digits."
    )


def _text(value: Value, number: float, shown: float, spec: str) -> str:
    """Format a number, but never as a false 0 or 1: it is then said to be just short of that."""
    try:
        text = format(int(shown) if spec.endswith("d") else shown + 0, spec)
    except ValueError:
        raise InputError(f"the format `{spec}` does not suit this value. Try `.3f`.") from None
    if shown not in (0, 1):
        return text
    is_share = value.kind in ("proportion", "risk") or spec.endswith("%")
    unit = 10.0 ** -places_in(value, spec)
    if shown == 0 and value.kind == "p":
        return "< " + (format(unit, spec).strip() if spec[-1] in "fF%" else "1e-300")
    if is_share and 0 < number < 1 and unit < 1 and value.kind != "threshold":
        sign, bound = ("<", unit) if shown == 0 else (">", 1 - unit)
        return sign + format(bound, spec).strip()
    return text


def tabled(value: Value, decimals: int = 3, shared: list[float] | None = None) -> Printed:
    """Print a value as tables and legends do: proportions as percentages, and never a false 1."""
    formats = table_formats(value, decimals, shared)
    try:
        text = _tabled(value, _grouped(value, formats[-1]))
    except NotStoredError:
        text = WITHHELD  # in a column that is hidden, or else the gate would have kept the digits
    if isinstance(value, Cited):
        text += citation(value, formats)
    return Printed(text, {"": value}, [(text, value)])


def table_formats(value: Value, decimals: int = 3, shared: list[float] | None = None) -> list[str]:
    """List the formats that a table tries for a value. It prints in the last."""
    number, own = value.plain, style()
    if value.kind == "count" and isinstance(number, int):
        return [",d"]
    if not isinstance(number, float) or value.kind in ("threshold", "setting"):
        return [""]
    if value.kind in ("proportion", "risk"):
        kind, first = "%", 1 if own.percent_digits is None else own.percent_digits
    else:
        # What asks for more than the usual three, as a standard error does, keeps its lead.
        kind, first = "f", decimals if own.digits is None else own.digits + max(decimals - 3, 0)
    tried = [f".{first}{kind}"]
    if shared:
        return [shared_format(shared, tried[0], value.kind)]
    if not 0 < min(abs(number), abs(number - 1)) < 10.0**-first:  # it cannot round to 0 or 1
        return tried
    while knows(value, tried[-1]) and printed_number(value, tried[-1]) in (0, 1):
        if len(tried) == 4:
            return [*tried, tried[0]]
        tried.append(f".{first + len(tried)}{kind}")
    return tried


def _grouped(value: Value, spec: str) -> str:
    """Add marks between the thousands to the format of a large measurement."""
    is_large = isinstance(value.value, float) and abs(value.value) >= _LEAST_GROUPED
    return f",{spec}" if is_large and spec.endswith("f") else spec


def _tabled(value: Value, spec: str) -> str:
    if value.kind == "p" and isinstance(value.value, float):
        return _p_value(value, value.value)
    # As a proportion does, an AUC that would round to 1 prints as just short of it.
    value = replace(value, kind="proportion") if value.kind == "bounded" else value
    return printed(value, spec)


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
    """Print all the digits that there are to show."""
    if value.value is None:
        return (value.text or WITHHELD) if value.withheld else NOT_DEFINED
    return f"{value.value:.12g}" if isinstance(value.value, float) else str(value.value)


def percent(share: float) -> str:
    """Print a setting, such as the level, as it was given: 95%, 97.5%."""
    return typeset(f"{share * 100:.10g}%")


def chance() -> str:
    """Print the AUC of a useless test."""
    return typeset("0.5", "bounded")


def constant(number: float) -> str:
    """Print a number of our own words or of the settings, such as 2.5 or 2,000."""
    return typeset(f"{number:,.10g}" if isinstance(number, float) else f"{number:,}")
