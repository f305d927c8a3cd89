"""Count what became of a source's rows: each is filtered, excluded or used."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from roc_engine.results.detection import DetectionLimit, note_limits
from roc_engine.results.findings import Findings


@dataclass(frozen=True, eq=False)
class Exclusions(Mapping[str, int]):
    """A mapping of each reason that excluded any rows to their number. Weights are repeats."""

    counts: dict[str, int] = field(default_factory=dict)  # every possible reason, even with 0
    used: int = 0
    filtered: int | None = 0  # None for a group, which is known only among the rows that pass
    uses_hidden: bool = False  # whether its workbook hides a row that is used
    by_test: dict[str, int] = field(default_factory=dict)  # the filtered rows of one `where`
    of_joins: dict[str, int] = field(default_factory=dict)  # `join.unmatched` and the like
    limits: Sequence[DetectionLimit] = ()  # those that the scores of the used rows lie beyond

    def __getitem__(self, reason: str) -> int:
        return self.counts[reason]

    def __iter__(self) -> Iterator[str]:
        return (reason for reason, rows in self.counts.items() if rows)

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def of_source(self) -> dict[str, int]:
        """Return `rows`, `filtered`, each `filtered.COLUMN` and `selected`, if they are known."""
        if self.filtered is None:
            return {}
        rows = self.filtered + sum(self.counts.values()) + self.used
        selected = rows - self.filtered - self.counts.get("where", 0)
        by_test = {f"filtered.{name}": count for name, count in self.by_test.items()}
        counts = {"rows": rows, "filtered": self.filtered, **by_test, "selected": selected}
        return counts | self.of_joins

    def by_reason(self) -> dict[str, int]:
        """Return `excluded` and each `excluded.REASON`."""
        reasons = {f"excluded.{reason}": rows for reason, rows in self.counts.items()}
        return {"excluded": sum(self.counts.values())} | reasons

    def named(self) -> dict[str, int]:
        return self.of_source() | self.by_reason()


def add_counts(findings: Findings, counts: Mapping[str, int]) -> None:
    for name, rows in counts.items():
        findings.add(name, rows, "count")


def add_exclusions(findings: Findings, excluded: Exclusions) -> None:
    """Enter `rows`, `filtered`, `selected`, `excluded` and each `excluded.REASON`."""
    add_counts(findings, excluded.named())
    note_doubtful_rows(findings, excluded)


def note_doubtful_rows(findings: Findings, excluded: Exclusions) -> None:
    note_limits(findings, excluded.limits)
    if excluded.uses_hidden:
        advice = (
            "The analysis includes rows that are hidden in the workbook. "
            "Unhide them, or leave them out with `where`."
        )
        findings.note("hidden-rows", "", advice=advice)
