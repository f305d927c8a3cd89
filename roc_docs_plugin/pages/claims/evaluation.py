"""Evaluate parsed claims and derivations."""

import math
import operator
from collections.abc import Callable, Mapping
from typing import Any

from roc_docs_plugin.pages.claims.syntax import Node
from roc_engine.errors import InputError
from roc_engine.results.findings import Undefined, stored
from roc_engine.results.record import Value

BARE_EQUALITY = 1e-9

_OPERATORS: dict[str, Callable[..., Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "**": math.pow,
    "negative": operator.neg,
    "abs": abs,
    "sqrt": math.sqrt,
    "min": lambda *numbers: min(numbers),
    "max": lambda *numbers: max(numbers),
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "and": operator.and_,
    "or": operator.or_,
}


class NotDefinedError(Exception):
    """The expression has no value. The message completes "not defined: …"."""


def derived(node: Node, values: Mapping[str, Value]) -> Value:
    if node.kind == "name":
        return values[node.text]
    try:
        result = evaluate(node, values)
    except NotDefinedError as error:
        return stored(Undefined(str(error)), "number")
    if isinstance(result, str):
        return Value(result, "text")
    # A p-value, adjusted or picked from several, must still never print as zero.
    is_p = bool(values) and all(value.kind == "p" for value in values.values()) and 0 <= result <= 1
    return stored(result, "count" if isinstance(result, int) else "p" if is_p else "number")


def evaluate(node: Node, values: Mapping[str, Value]) -> Any:
    if node.kind == "number":
        if node.text.isdigit() and len(node.text) < 20:
            return int(node.text)
        return float(node.text.rstrip("%")) / (100 if node.text.endswith("%") else 1)
    if node.kind == "text":
        return node.text[1:-1]
    if node.kind == "name":
        if values[node.text].value is None:
            raise NotDefinedError(values[node.text].reason)
        return values[node.text].plain
    if node.kind == "series":
        result = evaluate(node.operands[0], values)
        for step in node.operands[1:]:
            result = _apply(step.kind, result, evaluate(step.operands[0], values))
        return result
    operands = [evaluate(operand, values) for operand in node.operands]
    if node.kind == "chain":
        return all(operands)
    if node.kind in ("==", "!="):
        return _equal(*operands) == (node.kind == "==")
    return _apply(node.kind, *operands)


def _equal(left: Any, right: Any, tolerance: Any = BARE_EQUALITY) -> bool:
    if isinstance(left, str) and isinstance(right, str):
        return left == right
    _require_numbers(left, right, tolerance)
    # Without the slack, 0.8 would miss 0.7 ± 0.1 by rounding alone.
    return bool(left == right or abs(left - right) <= tolerance * (1 + 1e-12))


def _apply(name: str, *operands: Any) -> Any:
    _require_numbers(*operands)
    try:
        result = _OPERATORS[name](*operands)
        result = float(result) if abs(result) >= 2**63 else result
    except ZeroDivisionError:
        raise NotDefinedError("it divides by zero") from None
    except (OverflowError, ValueError):
        result = math.nan
    if math.isnan(result):
        raise NotDefinedError("its arithmetic has no real result")
    return result


def _require_numbers(*operands: Any) -> None:
    for operand in operands:
        if isinstance(operand, str):
            raise InputError(
                f"`{operand}` is text. It can only be compared with `==` or `!=` to text."
            )
