"""Decide whether two runs give the same value."""

import math

from roc_engine.results.record import Kind, Scalar

# Far above the last-digit differences between machines and libraries, and far below print.
RELATIVE = 1e-9
ABSOLUTE = 1e-12


def agree(first: Scalar, second: Scalar, kind: Kind) -> bool:
    if first == second:
        return True
    if not isinstance(first, int | float) or not isinstance(second, int | float):
        return False
    if isinstance(first, int) and isinstance(second, int):
        return False
    # P-values and scores can be tiny and still matter.
    absolute = 1e-300 if kind in ("p", "threshold") else ABSOLUTE
    return math.isclose(first, second, rel_tol=RELATIVE, abs_tol=absolute)
