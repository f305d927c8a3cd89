"""Evaluate a claim or a formula of named values."""

import math
import operator
from collections.abc import Callable, Iterable, Mapping
from statistics import NormalDist
from typing import Any

from roc_engine.errors import InputError
from roc_engine.expressions.syntax import BARE_EQUALITY, KEYWORDS, Node
from roc_engine.results.findings import Undefined, stored
from roc_engine.results.record import Value

_OPERATORS: dict[str, Callable[..., Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "**": math.pow,
    "negative": operator.neg,
    "abs": abs,
    "sqrt": math.sqrt,
    "round": lambda x, places: round(x * math.pow(10, places)) / math.pow(10, places),
    "log": math.log,
    "log2": math.log2,
    "log10": math.log10,
    "exp": math.exp,
    "logit": lambda share: math.log(share / (1 - share)),
    "expit": lambda x: math.exp(min(x, 0)) / (1 + math.exp(-abs(x))),
    "pnorm": lambda z: math.erfc(-z / math.sqrt(2)) / 2,
    "qnorm": NormalDist().inv_cdf,
    "dnorm": lambda z: math.exp(-z * z / 2) / math.sqrt(math.tau),
    "min": lambda *numbers: min(numbers),
    "max": lambda *numbers: max(numbers),
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


class NotDefinedError(Exception):
    """The expression has no value. The message completes "not defined: …"."""


def derived(node: Node, values: Mapping[str, Value]) -> Value:
    """Return a formula's value, which says why if it is not defined."""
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
    return stored(result + 0, "count" if isinstance(result, int) else "p" if is_p else "number")


def evaluate(node: Node, values: Mapping[str, Value]) -> Any:
    """Return a number, text or truth, or raise `NotDefinedError`."""
    kind, parts = node.kind, node.operands
    if kind in ("number", "text"):
        return node.number if kind == "number" else node.text
    if kind == "name":
        if values[node.text].value is None:
            raise NotDefinedError(values[node.text].reason)
        return values[node.text].plain
    if kind == "missing":
        try:
            evaluate(parts[0], values)
        except NotDefinedError:
            return True
        return False
    if kind == "not":
        return not _truth(parts[0], values)
    if kind == "if":
        return evaluate(parts[1 if _truth(parts[0], values) else 2], values)
    if kind == "chain":
        return _settled_by(False, parts, values)
    if kind == "series" and parts[1].kind in KEYWORDS:
        tests = [parts[0], *(step.operands[0] for step in parts[1:])]
        return _settled_by(parts[1].kind == "or", tests, values)
    if kind == "series":
        result = evaluate(parts[0], values)
        for step in parts[1:]:
            result = _apply(step.kind, result, evaluate(step.operands[0], values))
        return result
    operands = [evaluate(operand, values) for operand in parts]
    if kind in ("==", "!="):
        return _equal(*operands) == (kind == "==")
    return _apply(kind, *operands)


def _truth(node: Node, values: Mapping[str, Value]) -> bool:
    if not isinstance(truth := evaluate(node, values), bool):
        raise InputError("`and`, `or`, `not` and `if` each need a comparison, such as `auc > 0.5`.")
    return truth


def _settled_by(decisive: bool, tests: Iterable[Node], values: Mapping[str, Value]) -> bool:
    """Apply `or`, which one true test settles, or `and`, even if another test is not defined."""
    truths, undefined = [], []
    for test in tests:
        try:
            truths.append(_truth(test, values))
        except NotDefinedError as error:
            undefined.append(error)
    if undefined and decisive not in truths:
        raise undefined[0]
    return decisive if decisive in truths else not decisive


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
