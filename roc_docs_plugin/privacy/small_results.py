"""Apply the rule for small sets to a test's indeterminate results."""

from roc_docs_plugin.privacy.small_rule import Screen
from roc_engine.results.record import Curve


def has_few_indeterminate(screen: Screen, curve: Curve) -> bool:
    return curve.is_coarse and screen.is_small(f"{curve.prefix}indeterminate.n")


def screen_indeterminate(screen: Screen) -> None:
    """Withhold the outcomes of a few people without a clear result. Their number stays."""
    for curve in screen.original.curves:
        if has_few_indeterminate(screen, curve):
            outcomes = r"indeterminate\.(cases|controls)|(at\.\w+\.)?(worst|best)\..*"
            screen.withhold(curve.prefix, screen.too_few, only=outcomes)
