"""Report the scores that lie beyond an assay's limits, and refuse cut-offs out there."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from roc_engine.errors import InputError
from roc_engine.results.findings import Findings
from roc_engine.results.record import Value


class DetectionLimit(NamedTuple):
    """A limit as in `<0.5`, and how many analysed rows lie beyond it."""

    column: str
    side: int  # -1 for a lower limit, and 1 for an upper one
    edge: float
    is_strict: bool  # `<` and not `≤`
    stand_in: float  # the score that those rows are given
    rows: int = 0

    def __str__(self) -> str:
        return f"{'≤<≥>'[self.side + 1 + self.is_strict]}{self.edge:.14g}"

    def leaves_open(self, cutoff: Value) -> bool:
        """Tell whether the rows beyond the limit may be on either side of a cut-off."""
        if not isinstance(cutoff.value, int | float):
            return False
        past = self.side * (cutoff.value - self.edge)
        # One that was chosen just at the limit parts those rows from the measured ones.
        if not cutoff.given and past <= self.side * (self.stand_in - self.edge):
            return False
        return past > 0 or (past == 0 and not self.is_strict)


def note_limits(findings: Findings, limits: Iterable[DetectionLimit]) -> None:
    """Say how many scores were ranked by their limit alone."""
    totals = Counter[DetectionLimit]()
    for limit in limits:
        totals[limit._replace(rows=0)] += limit.rows
    findings.limits.extend(totals)
    for limit, rows in totals.items():
        values, were = ("value", "was") if rows == 1 else ("values", "were")
        findings.note(
            "detection-limit",
            f"{rows:,} {values} of {limit.column} {were} “{limit}”, and {were} ranked "
            f"{'below' if limit.side < 0 else 'above'} all measured values "
            f"(as {limit.stand_in:.14g}).",
        )


def refuse_cutoffs_beyond_limits(findings: Findings) -> None:
    """Refuse a cut-off such as 0.3 for scores of `<0.5`, which may be on either side of it."""
    by_curve = {sample.curve.name: sample.excluded.limits for sample in findings.samples}
    for curve in findings.curves if findings.limits else ():
        limits = by_curve.get(curve.name, findings.limits)
        for limit in (own for own in limits if own.column == curve.score):
            for name, value in findings.values.items():
                is_cutoff = value.kind == "threshold" and name.startswith(curve.prefix)
                if is_cutoff and limit.leaves_open(value):
                    raise InputError(
                        f"`{limit.column}` has values of `{limit}`, which may lie on either side "
                        f"of the cut-off {value.value:.14g}. Use one within the measured range.",
                        "bands" if "band" in name else "cutoffs",
                    )
