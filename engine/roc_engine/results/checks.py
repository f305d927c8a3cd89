"""Checks that apply to more than one method."""

from roc_engine.results.findings import Findings
from roc_engine.results.record import Curve, Note

SMALL_GROUP = 30


def verdict(
    code: str, curve: Curve, found: bool, warning: str, passed: str, advice: str = ""
) -> Note:
    """Return the note of a check. Only the author sees `advice`, and only if it finds a fault."""
    if found:
        return Note(code, warning, "warning", curve.name or None, advice)
    return Note(code, passed, "passed", curve.name or None)


def check_group_sizes(findings: Findings, curve: Curve, more: str = "", advice: str = "") -> None:
    """Warn if a curve has few independent cases or controls. `more` is a further fact."""
    small = []
    for group in ("cases", "controls"):
        # What counts is how many are independent.
        clusters = findings.values.get(f"{curve.prefix}clusters.{group}")
        size = (clusters or findings.values[curve.prefix + group]).value
        if isinstance(size, int) and size <= SMALL_GROUP:
            units = "clusters" if clusters else group
            noun = units.removesuffix("s") if size == 1 else units
            small.append(f"{size} {noun} with {group}" if clusters else f"{size} {noun}")
    warning = f"With only {' and '.join(small)}, the estimates are rough. {more}".strip()
    passed = f"Each group has more than {SMALL_GROUP} members."
    findings.notes.append(verdict("small-group", curve, bool(small), warning, passed, advice))
