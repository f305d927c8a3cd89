"""Work out formulas at named points, and along a range to draw them."""

import math
from functools import cache, partial

from roc_engine.authoring import (
    Columns,
    Findings,
    InputError,
    Limits,
    Node,
    Result,
    Undefined,
    Value,
    derived,
    stored,
    takes,
)
from roc_engine.methods.formula.keys import FormulaKeys

_STEPS = 300
# How far along the range each drawn point is. They crowd at the ends, where a ROC curve or a
# predictive value is steepest.
_INNER = [(1 - math.cos(math.pi * step / _STEPS)) / 2 for step in range(1, _STEPS)]
_SHARES = [0, 1e-9, *_INNER, 1 - 1e-9, 1]


@takes(FormulaKeys)
def formula(keys: FormulaKeys, limits: Limits) -> Result:
    """Evaluate formulas of one variable, such as a predictive value against the prevalence.

    References
    ----------
    Altman and Bland (1994), BMJ 309:102, for the predictive values of the example.

    >>> bayes = "0.9 * p / (0.9 * p + 0.1 * (1 - p))"
    >>> result = formula(variable="p", range=[0, 1], define={"ppv": bayes}, at={"rare": 0.1})
    >>> round(result["at.rare.ppv"], 12)
    0.5
    """
    limits.require("curves", len(keys.varying), "formulas that vary", "define")
    limits.require("cutoffs", len(keys.define), "definitions", "define")
    limits.require("cutoffs", len(keys.points), "points", "at")
    findings, formulas, varying = Findings("formula"), keys.formulas, keys.varying
    constants = _evaluated({k: node for k, node in formulas.items() if k not in varying}, {})
    formulas = {name: formulas[name] for name in varying}

    def values_at(x: float) -> dict[str, Value]:
        return _evaluated(formulas, constants | {keys.variable: stored(x, "setting")})

    def add(own: Findings, name: str, value: Value) -> None:
        if keys.is_percent(name):
            value = Value(
                None if value.value is None else float(value.value), "proportion", value.reason
            )
        own.put(name, value)

    for name in keys.names:
        if name in constants:
            add(findings, name, constants[name])
    for point, x in keys.points.items():
        values = values_at(x)
        for name in keys.names:
            add(findings.under(f"at.{point}"), name, values[name])

    @cache
    def along() -> list[dict[str, Value]]:
        return [values_at(keys.along(share)) for share in _SHARES]

    def curve(name: str) -> Columns:
        """Return the points at which a name is defined. A gap in their `step` breaks the line."""
        steps = [step for step, values in enumerate(along()) if values[name].value is not None]
        if not steps:
            reason = along()[_STEPS // 2][name].reason
            raise InputError(f"`{name}` has no value in `range`: {reason}.", "define", name)
        x, y = ([along()[step][own].value for step in steps] for own in (keys.variable, name))
        return {"x": x, "y": y, "step": steps}

    for name in keys.plot or varying:
        findings.under(name).draw("curve", partial(curve, name), aggregate=True)
    return Result(findings)


def _evaluated(formulas: dict[str, Node], known: dict[str, Value]) -> dict[str, Value]:
    """Add each formula's value to those that are known, in order."""
    for name, node in formulas.items():
        try:
            value = derived(node, known)
        except InputError as error:
            raise error.under("define", name) from None
        if isinstance(value.value, str):
            value = stored(Undefined("it is too large to be a number"), "number")
        known[name] = value
    return known
