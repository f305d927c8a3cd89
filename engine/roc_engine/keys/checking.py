"""Check what an author or a caller gave against declared keys, and report every fault.

msgspec alone stops at the first fault, cannot say under which mapping key it lies, and offers no
nearest name. Nor can it read `Yes` as a label in one key and as a boolean in another.
"""

import math
import operator
import os
import re
import sys
from collections.abc import Iterable, Mapping
from functools import cache, cached_property
from numbers import Integral, Real
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, TypeVar, Union, get_args, get_origin

from msgspec import Meta, Struct, structs

from roc_engine.errors import Fault, InputError, KeyPath, did_you_mean, listed, suggestion
from roc_engine.keys.declaring import Keys

K = TypeVar("K", bound=Keys)

BOUNDS = {
    "gt": (operator.gt, "above"),
    "ge": (operator.ge, "at least"),
    "lt": (operator.lt, "below"),
    "le": (operator.le, "at most"),
}
_BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
# Keys whose absence would bias a result, so that a near miss is no suggestion to make.
ONLY_FOR = {
    "sampling_weight": "Only blocks of `roc`, `accuracy`, `calibration`, `decision-curve` and "
    "`describe` can allow for sampling weights, and results without them would be biased.",
    "verification": "Only blocks of `roc` and `accuracy` can correct for partial verification.",
    "time": "Only blocks of `time-dependent`, `calibration` and `decision-curve` can allow for "
    "censoring, and results that ignore it would be biased.",
}
_NUMBER = re.compile(r"[-+]?((\d+(_\d{3})*\.?\d*|\.\d+)(e[-+]?\d+)?|\.?inf(inity)?)", re.I | re.A)


class Bare(str):
    """Text typed without quotes, which its key reads as a number, a boolean or a word."""

    __slots__ = ()

    def number(self) -> int | float | None:
        if len(self) > 100 or not _NUMBER.fullmatch(self):
            return None
        if self.lstrip("+-").replace("_", "").isdigit():
            return int(self)
        return float(self.lower().replace(".inf", "inf"))


class KeyShape(Struct, frozen=True, dict=True):
    """One alternative of an annotation: `base` is a class or `Literal`."""

    base: Any
    arguments: tuple[Any, ...]
    metas: tuple[Meta, ...]

    def constraint(self, name: str) -> Any:
        for meta in self.metas:
            if (value := getattr(meta, name)) is not None:
                return value
        return None

    @cached_property
    def bounds(self) -> dict[str, Any]:
        """Return the `BOUNDS` that it sets, by name."""
        return {name: at for name in BOUNDS if (at := self.constraint(name)) is not None}

    @cached_property
    def items(self) -> list[list["KeyShape"]]:
        """Return the alternatives for each argument of a list, a tuple or a dict."""
        return list(map(shapes, self.arguments))

    def extra(self, name: str) -> Any:
        """Return what `about`, `column` or another `Meta` says under this name, or None."""
        for meta in self.metas:
            if meta.extra and (found := meta.extra.get(name)):
                return found
        return None

    def allows(self, flag: str) -> bool:
        return bool(self.extra(flag))

    @property
    def description(self) -> str:
        return next((meta.description for meta in self.metas if meta.description), "")

    @property
    def is_keys(self) -> bool:
        return isinstance(self.base, type) and issubclass(self.base, Keys)


def shapes(annotation: Any, metas: tuple[Meta, ...] = ()) -> list[KeyShape]:
    """Return the alternatives that an annotation allows, in order."""
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return shapes(arguments[0], arguments[:0:-1] + metas)
    if origin in (Union, UnionType):
        return [shape for choice in arguments for shape in shapes(choice, metas)]
    return [KeyShape(origin or annotation, arguments, metas)]


@cache
def fields(keys: type[Keys]) -> dict[str, structs.FieldInfo]:
    """Return the declared keys, by the name that an author types."""
    return {field.encode_name: field for field in structs.fields(keys)}


@cache
def choices_of(keys: type[Keys], name: str) -> list[KeyShape]:
    """Return the alternatives that a declared key allows."""
    return shapes(fields(keys)[name].type)


@cache
def _required(keys: type[Keys]) -> list[str]:
    return [name for name, field in fields(keys).items() if field.required]


def describe(choices: list[KeyShape]) -> str:
    """Say in words what a key takes."""
    choices = [shape for shape in choices if shape.base is not NoneType]
    if any(shape.base is float for shape in choices):
        choices = [shape for shape in choices if shape.base is not int]
    return " or ".join(dict.fromkeys(map(_describe, choices)))


def _describe(shape: KeyShape) -> str:
    if shape.base is Literal:
        return ("one of " if len(shape.arguments) > 1 else "") + listed(shape.arguments)
    if shape.is_keys:
        return f"a mapping with the keys {listed(fields(shape.base))}"
    if shape.base in (int, float):
        bounds = [f"{BOUNDS[name][1]} {bound:,}" for name, bound in shape.bounds.items()]
        noun = "a whole number" if shape.base is int else "a number"
        return f"{noun} {' and '.join(bounds)}".strip()
    if shape.base is tuple:
        return f"a list of {len(shape.arguments)} values"
    if shape.base is list and get_origin(shape.arguments[0]) is Literal:
        return f"a list from {listed(get_args(shape.arguments[0]))}"
    if shape.base is str and (longest := shape.constraint("max_length")):
        return f"text of at most {longest:,} characters"
    return {bool: "`true` or `false`", str: "text", list: "a list", dict: "a mapping"}[shape.base]


def check(keys: type[K], given: Mapping[str, object], *, arrays: bool = False) -> K:
    """Build `keys` from `given`, or raise `InputError`. `arrays` is for callers in Python."""
    checker = _Checker(arrays)
    checked: K = checker.keys(keys, given, ())
    if checker.faults:
        raise InputError.of(checker.faults)
    return checked


_UNFIT: Any = object()


class _Checker:
    def __init__(self, arrays: bool) -> None:
        self.arrays = arrays
        self.faults: list[Fault] = []

    def fail(self, message: str, path: KeyPath) -> Any:
        self.faults.append(Fault(message, path))
        return _UNFIT

    def keys(self, keys: type[Keys], given: Mapping[str, object], path: KeyPath) -> Any:
        declared, checked, faults_before = fields(keys), {}, len(self.faults)
        for name, value in given.items():
            if name not in declared:
                inside = f" in `{_dotted(path)}`" if path else ""
                hint = ONLY_FOR.get(name) or suggestion(str(name), declared)
                self.fail(f"unknown key `{name}`{inside}. {hint}", (*path, name))
            elif value is not None:
                choices = choices_of(keys, name)
                checked[declared[name].name] = self.value(choices, value, (*path, name))
        for name in _required(keys):
            if declared[name].name not in checked:
                needs = f"`{_dotted(path)}` needs" if path else "this needs"
                self.fail(f"{needs} the key `{name}`: {describe(choices_of(keys, name))}.", path)
        if len(self.faults) > faults_before:
            return _UNFIT
        try:
            return keys(**checked)
        except InputError as error:
            self.faults += error.under(*path).faults
            return _UNFIT

    def value(self, choices: list[KeyShape], value: object, path: KeyPath) -> Any:
        if self.arrays and choices[0].allows("arrays"):
            return value
        if isinstance(value, Mapping):
            mappings = [shape for shape in choices if shape.is_keys or shape.base is dict]
            if mappings:
                return self.mapping(mappings, value, path)
        elif isinstance(value, Iterable) and not isinstance(value, str | bytes):
            for shape in choices:
                if shape.base in (list, tuple):
                    return self.sequence(shape, list(value), path)
        else:
            for shape in sorted(choices, key=lambda shape: shape.base is str):
                if (scalar := _scalar(shape, value)) is not _UNFIT:
                    return scalar
        return self.fail(_mismatch(choices, value, path), path)

    def mapping(self, choices: list[KeyShape], given: Mapping[Any, object], path: KeyPath) -> Any:
        # Where both are allowed, a mapping that uses any declared key means those keys.
        meant = (s for s in choices if s.is_keys and not fields(s.base).keys().isdisjoint(given))
        shape = next(meant, choices[-1])
        if shape.is_keys:
            return self.keys(shape.base, given, path)
        items = shape.items[1]
        return {str(key): self.value(items, item, (*path, key)) for key, item in given.items()}

    def sequence(self, shape: KeyShape, given: list[object], path: KeyPath) -> Any:
        if shape.base is list:
            kinds = shape.items * len(given)
        elif len(given) == len(shape.arguments):
            kinds = shape.items
        else:
            return self.fail(f"`{_dotted(path)}` takes {_describe(shape)}, not {len(given)}.", path)
        if len(given) < (shape.constraint("min_length") or 0):
            least = shape.constraint("min_length")
            return self.fail(f"`{_dotted(path)}` needs a list of at least {least}.", path)
        return shape.base(self.value(kinds[i], item, (*path, i)) for i, item in enumerate(given))


def _scalar(shape: KeyShape, value: Any) -> Any:
    if hasattr(value, "dtype") and hasattr(value, "item"):
        # Through its text, a float32 0.7 stays 0.7.
        value = float(str(value)) if value.dtype.kind == "f" else value.item()
    if shape.base is NoneType:
        return None if value is None else _UNFIT
    if shape.base is Literal:
        return str(value) if isinstance(value, str) and value in shape.arguments else _UNFIT
    if shape.base is str:
        if shape.allows("label") and isinstance(value, Real):
            return str(value).lower()
        longest = shape.constraint("max_length") or math.inf
        fits = isinstance(value, str | os.PathLike) and len(str(value)) <= longest
        return str(value) if fits else _UNFIT
    if shape.base is bool:
        value = _BOOLEANS.get(value.lower()) if isinstance(value, Bare) else value
        return value if isinstance(value, bool) else _UNFIT
    if shape.base in (int, float):
        return _number(shape, value.number() if isinstance(value, Bare) else value)
    return _UNFIT


def _number(shape: KeyShape, value: Any) -> Any:
    if isinstance(value, bool) or not isinstance(value, Real):
        return _UNFIT
    number: Any = int(value) if isinstance(value, Integral) else float(value)
    if not abs(number) <= sys.float_info.max:
        return number if abs(number) == math.inf and shape.allows("infinite") else _UNFIT
    if shape.base is int and isinstance(number, float) and (number % 1 or abs(number) > 2**53):
        return _UNFIT
    for name, bound in shape.bounds.items():
        if not BOUNDS[name][0](number, bound):
            return _UNFIT
    return shape.base(number)


def _mismatch(choices: list[KeyShape], value: object, path: KeyPath) -> str:
    wanted = describe(choices)
    if isinstance(value, str | Real):
        found = f"`{str(value)[:60]}`"
    else:
        kind = "a mapping" if isinstance(value, Mapping) else "a list"
        found = "an empty value" if value is None else kind
    words = [word for shape in choices if shape.base is Literal for word in shape.arguments]
    hint = ""
    if isinstance(value, str):
        if Bare(value).number() is not None and not isinstance(value, Bare):
            hint = " Write the number without quotes."
        elif value.endswith("%"):
            hint = " Write a proportion as a decimal: 0.95, not 95%."
        else:
            hint = did_you_mean(value, words)
    return f"`{_dotted(path)}` takes {wanted}, not {found}.{hint}"


def _dotted(path: KeyPath) -> str:
    steps = (f"[{step + 1}]" if isinstance(step, int) else f".{step}" for step in path)
    return "".join(steps).lstrip(".")
