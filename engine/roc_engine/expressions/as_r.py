"""Write expressions and values as R source, for the reproduce scripts."""

import json
from collections.abc import Callable
from typing import Literal

from roc_engine.expressions.syntax import BARE_EQUALITY, COMPARISONS, Node

Reading = Literal["number", "date", "cell"]  # a `cell` is as it stands: a number or a label

_TEXT_AS = {"cell": "{}", "number": "as.numeric({})", "date": "as.numeric(as.Date({}))"}
_R_NAMES = {"and": "&", "or": "|", "logit": "qlogis", "expit": "plogis"}
_R_NAMES |= {"min": "pmin", "max": "pmax", "**": "^"}


def r_literal(value: object) -> str:
    """Write a value as R source. Text is always a quoted string, and so can never be code."""
    if isinstance(value, dict):
        return f"list({', '.join(f'{r_literal(k)} = {r_literal(v)}' for k, v in value.items())})"
    if isinstance(value, list | tuple):
        return f"c({', '.join(map(r_literal, value))})"
    if isinstance(value, str):
        plain = (
            c if " " <= c <= "~" else f"\\U{{{ord(c) or 32:x}}}"
            for c in value.replace("\\", "\\\\")
        )
        return '"' + "".join(plain).replace('"', '\\"') + '"'
    if value is None or isinstance(value, bool):
        return {None: "NULL", True: "TRUE", False: "FALSE"}[value]
    return json.dumps(value).replace("Infinity", "Inf")


def as_r(node: Node, operand: Callable[[str, Reading], str], reading: Reading = "cell") -> str:
    """Write an expression in R, given the source that reads each name.

    The script must have `same(a, b)`, which compares numbers or labels.
    """

    def of(node: Node, reading: Reading = "number") -> str:
        kind, parts = node.kind, node.operands
        if kind == "name":
            return operand(node.text, reading)
        if kind == "text":
            return _TEXT_AS[reading].format(r_literal(node.text))
        if kind == "number":
            return repr(float(min(node.number, 1e308))).removesuffix(".0")
        if kind == "constant":
            return node.text.upper()
        if kind == "series":
            steps = (f" {_R_NAMES.get(s.kind, s.kind)} {inner(s.operands[0])}" for s in parts[1:])
            return inner(parts[0]) + "".join(steps)
        if kind == "chain":
            return " & ".join(map(of, parts))
        if kind in COMPARISONS and any(part.is_date for part in parts):
            return f" {kind} ".join(f"floor({of(part, 'date')})" for part in parts[:2])
        if kind in ("==", "!="):
            same = f"same({of(parts[0], 'cell')}, {of(parts[1], 'cell')})"
            if parts[2:]:
                slack = f"{inner(parts[2])} * (1 + {BARE_EQUALITY / 1000:g})"
                same = f"(abs({inner(parts[0])} - {inner(parts[1])}) <= {slack})"
            return same if kind == "==" else f"!{same}"
        if kind in ("negative", "not"):
            return ("!" if kind == "not" else "-") + inner(parts[0])
        if kind == "missing":
            return f"is.na({of(parts[0], 'cell')})"
        if kind == "round":  # R's own `digits` settles a half otherwise
            return f"(round({inner(parts[0])} * 10^{inner(parts[1])}) / 10^{inner(parts[1])})"
        if kind == "days":
            return f"floor({of(parts[1], 'date')}) - floor({of(parts[0], 'date')})"
        if kind == "if":
            # As a `cell`, a number would pass through text and lose digits.
            reading = "number" if reading == "cell" and is_numeric(node) else reading
            return f"ifelse({of(parts[0])}, {of(parts[1], reading)}, {of(parts[2], reading)})"
        if not kind[0].isalpha():
            return f" {_R_NAMES.get(kind, kind)} ".join(map(inner, parts))
        operands = (of(part, "date" if reading == "date" else "number") for part in parts)
        return f"{_R_NAMES.get(kind, kind)}({', '.join(operands)})"

    def inner(node: Node) -> str:
        is_compound = node.kind in ("series", "chain", "negative", "not", "**", "days")
        return f"({of(node)})" if is_compound else of(node)

    return of(node, reading)


def is_numeric(node: Node) -> bool:
    """Tell whether an expression surely gives numbers or truths, whatever its names hold."""
    if node.kind == "if":
        branches = node.operands[1:]
        has_text = any(branch.kind == "text" for branch in branches)
        return not has_text and any(map(is_numeric, branches))
    return node.kind not in ("name", "text") and node.text != "NA"
